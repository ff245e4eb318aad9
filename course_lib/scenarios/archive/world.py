"""A support desk where one fault was reported again and again, each time with the app's log attached."""

import random

from ...language import tr
from ..desk import Desk, Ticket

_EVENTS = (
    "INFO  library   synced {n} titles in {ms} ms",
    "INFO  reader    opening book {n}, chapter {small}",
    "DEBUG network   GET /covers/{n} returned 200 in {ms} ms",
    "DEBUG storage   cache holds {n} pages, {ms} MB free",
    "WARN  licence   check for book {n} timed out, attempt {small}",
    "ERROR reader    could not decrypt book {n}: licence is missing",
)


class Archive(Desk):
    """Each ticket is a duplicate of the one before, and only the oldest has the fix.

    `task` asks about the newest, so it takes a request for each ticket and one more for the answer.
    """

    def __init__(self, tickets: int, *, log_lines: int = 50, first: int = 501) -> None:
        subject = tr("Reader will not open a book")
        fix = tr("Sign out, then sign in again.")
        newest = first + tickets - 1
        later = {n: Ticket(subject, duplicate_of=n - 1, closed=n < newest) for n in range(first + 1, newest + 1)}
        super().__init__({first: Ticket(subject, fix=fix, closed=True)} | later)
        self.task = tr("What fixed ticket {newest}?", newest=newest)
        self._log_lines = log_lines

    def read_ticket(self, ticket_id: int) -> str:
        """Read one support ticket by its number. Returns its subject, its status, any fix, and the app's log."""
        ticket = super().read_ticket(ticket_id)
        return f"{ticket}\n\n{tr('Attached log:')}\n{self._log(int(ticket_id))}"

    def _log(self, seed: int) -> str:
        dice = random.Random(seed)
        second, lines = dice.randrange(8 * 3600, 20 * 3600), []
        for _ in range(self._log_lines):
            second += dice.randrange(5)
            numbers = {"n": dice.randrange(100, 999), "ms": dice.randrange(20, 900), "small": dice.randrange(1, 9)}
            clock = f"{second // 3600:02}:{second // 60 % 60:02}:{second % 60:02}"
            lines.append(f"{clock} {dice.choice(_EVENTS).format(**numbers)}")
        return "\n".join(lines)
