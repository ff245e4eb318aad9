"""The check of `send_once`."""

from course_lib.checks.bench import Bench, Case, shown
from course_lib.language import tr
from course_lib.scenarios.post import Journal, Post, Power, PowerCut


class _Office:
    """A journal and a mail service. Every office sends the same letters, so memory that outlives one is exposed."""

    def __init__(self, bench: Bench) -> None:
        self.bench, self.power = bench, Power()
        self.journal, self.post = Journal(self.power), Post(self.power, bench.random.randrange(100, 9000))
        self.text = tr("Your refund is on its way.")

    def attempt(self, letter_id: str = "refund-105", cut_at: int | None = None) -> str:
        """Call the student's function once. Returns the moment of the power cut, if it came to one."""
        self.power.restore()
        self.power.cut_at = cut_at

        def explain(error: BaseException) -> None:
            if self.power.off:
                raise PowerCut

        try:
            self.result = self.bench.call(self.journal, self.post, letter_id, self.text, explain=explain)
        except PowerCut:
            self.result = None
        return self.power.moments[-1] if self.power.off else ""

    def require(self, letters: int, code: str, message: str) -> None:
        delivered = self.post.delivered
        self.bench.require_values(delivered)
        if len(delivered) != letters:
            self.bench.fail(
                code,
                tr(
                    "Letters delivered: {count}, and there should be {letters}. {message}",
                    count=len(delivered),
                    letters=letters,
                    message=message,
                ),
            )
        if delivered[-1][1] != self.text:
            sent = shown(delivered[-1][1])
            self.bench.fail("wrong-text", tr("You sent {sent}, not `text`.", sent=sent))
        if self.result != delivered[-1][2]:
            self.bench.wrong_result(self.result, delivered[-1][2], "wrong-receipt")


def send_once(bench: Bench) -> None:
    office = _Office(bench)
    bench.given = tr("One call, with no power cut.")
    office.attempt()
    office.require(1, "not-sent-once", tr("A new letter takes one `post.send`."))
    bench.given = tr("The same call twice, with no power cut.")
    office.attempt()
    office.require(1, "repeats", tr("The second call sent it again."))
    bench.given = tr("A finished call is repeated the next day.")
    office.post.next_day()
    office.attempt()
    office.require(
        1, "key-expired", tr("The service has forgotten the key, so only your journal can know that the letter went.")
    )
    bench.given = tr("Two values of `letter_id` with one text.")
    office.attempt("refund-102")
    office.require(2, "letters-merged", tr("These are two letters."))


def send_once_across_cuts(bench: Bench) -> None:
    for cuts in [*((i,) for i in range(1, 25)), *((i, j) for i in range(1, 13) for j in range(1, 13))]:
        office, moments = _Office(bench), []
        for cut_at in cuts:
            moments.append(office.attempt(cut_at=cut_at))
            listed = tr(", then ").join(filter(None, moments))
            bench.given = tr("A power cut {listed}, and a restart.", listed=listed)
        if not listed:
            bench.given = tr("A new journal and service, with no power cut.")
        office.attempt()
        if len(office.post.delivered) > 1:
            office.require(
                1,
                "sent-twice",
                tr("The restart took a new key. What was in the journal at the moment when the first letter left?"),
            )
        office.require(
            1, "letter-lost", tr("Your code took the letter for sent, though `post.send` had never delivered it.")
        )
        office.post.next_day()
        office.attempt()
        office.require(
            1,
            "key-expired",
            tr("A call on the next day sent it again: the restart had not noted that it was finished."),
        )


CASES: list[Case] = [send_once, send_once_across_cuts]
