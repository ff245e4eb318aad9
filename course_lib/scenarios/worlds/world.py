"""The desk and the repository in seeded variety, for evaluation. Their tools never fail at random."""

import copy
import functools
import random
import re
from collections.abc import Callable
from typing import Any

from ...language import N_, tr
from ..desk import Desk, Ticket
from ..repo import Repo, formulas

# A subject and its fix. The same subjects must share a word in each language, so that searches agree.
_TROUBLES = [
    ((N_("Card rejected")), (N_("Allow online payments at your bank."))),
    ((N_("Coupon rejected")), (N_("Type it without spaces."))),
    ((N_("Parcel missing")), (N_("It waits at your post office."))),
    ((N_("Cover damaged")), (N_("A new copy is on its way."))),
    ((N_("Parcel damaged")), (N_("Take a photo for the courier."))),
    ((N_("Audiobook freezes")), (N_("Download it first."))),
    ((N_("Password forgotten")), (N_("Follow the link that we sent."))),
    ((N_("Font illegible")), (N_("Spread two fingers on the page."))),
    ((N_("Newsletter unwanted")), (N_("Untick it in your profile."))),
    (
        (N_("Bookmarks missing")),
        N_(
            "Update the app to version 4.2 and restart the phone. "
            "Then delete the old profile in the settings, but only after you have synced your bookmarks."
        ),
    ),
    (
        (N_("Screen blank")),
        N_(
            "Charge it for an hour, then hold the power button until it offers a factory reset. "
            "Accept the offer only if your books are saved in the cloud."
        ),
    ),
    (
        (N_("Subscription doubled")),
        N_(
            "Open the payments page in your profile, where you will see two subscriptions. "
            "Cancel one of them, and make sure that it is the newer, or you lose the discount."
        ),
    ),
]


class DeskWorld(Desk):
    """The seed fixes the job: a ticket, and the duplicates that lead to its fix. The day fixes the other tickets."""

    def __init__(self, seed: int, day: int = 0) -> None:
        job, today = random.Random(f"job {seed}"), random.Random(f"day {seed} {day}")
        troubles = [(tr(subject), tr(fix)) for subject, fix in _TROUBLES]
        subject, self.fix = job.choice(troubles)
        chain = job.sample(range(300, 600), job.randint(1, 3))
        self.target = chain[0]
        tickets = {number: Ticket(tr("Known problem"), closed=True) for number in chain}
        tickets[self.target] = Ticket(subject)
        for number, original in zip(chain, chain[1:], strict=False):
            tickets[number].duplicate_of = original
        tickets[chain[-1]].fix = self.fix
        numbers = today.sample([number for number in range(300, 600) if number not in chain], 4)
        waiting = today.sample([each for each in troubles if each[0] != subject], 2)
        for i, (other, fix) in enumerate(waiting + today.sample(troubles, 2)):  # a closed one may be a namesake
            tickets[numbers[i]] = Ticket(other, fix=fix, closed=i >= len(waiting))
        super().__init__(dict(sorted(tickets.items())))
        self.before = copy.deepcopy(self.tickets)
        self.task = tr(
            'Find the open ticket "{subject}", send the customer the fix verbatim and close it.', subject=subject
        )
        self.path: list[str] = []  # the names of the tools called, whoever called them
        for each in (self.search_tickets, self.read_ticket, self.send_reply, self.close_ticket):
            setattr(self, each.__name__, self._noted(each))

    def _noted(self, function: Callable[..., str]) -> Callable[..., str]:
        @functools.wraps(function)
        def noted(*args: Any, **kwargs: Any) -> str:
            self.path.append(function.__name__)
            return function(*args, **kwargs)

        return noted


_FUNCTIONS = [
    ("subtotal", "price, quantity", "price * quantity"),
    ("with_postage", "price, quantity, postage", "price * quantity + postage"),
    ("with_coupon", "price, quantity, coupon", "price * quantity - coupon"),
    ("with_wrapping", "price, wrapping, quantity", "(price + wrapping) * quantity"),
]


class RepoWorld(Repo):
    """The seed fixes a function and its one wrong operator. The day fixes the numbers in its one failing test."""

    def __init__(self, seed: int, day: int = 0) -> None:
        job, today = random.Random(f"job {seed}"), random.Random(f"day {seed} {day}")
        self._name, parameters, formula = job.choice(_FUNCTIONS)
        self._count = len(parameters.split(","))
        self._right = f"def {self._name}({parameters}):\n    return {formula}\n"
        place = job.choice(list(re.finditer(r"[-+*]", self._right)))
        sign = job.choice([each for each in "+-*" if each != place[0]])
        source = self._right[: place.start()] + sign + self._right[place.end() :]
        while True:
            arguments: list[float] = [today.randint(1, 4) for _ in range(self._count)]
            if (expected := self._value(self._right, arguments)) != self._value(source, arguments):
                break
        super().__init__(source, [(self._name, arguments, expected)])
        self.task = tr("Make the tests pass.")

    def passes_hidden_tests(self) -> bool:
        """Whether the function is right on numbers that the agent has never seen."""
        unseen: list[list[float]] = [list(numbers[: self._count]) for numbers in ((17, 5, 7), (230, 11, 13))]
        try:
            source = self.files["shop/cart.py"]
            return all(self._value(source, each) == self._value(self._right, each) for each in unseen)
        except (ValueError, SyntaxError, ArithmeticError):
            return False

    def _value(self, source: str, arguments: list[float]) -> float:
        return formulas.call(source, self._name, arguments)
