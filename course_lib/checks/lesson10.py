"""Checks for lesson 10, resume and fork."""

import copy
from typing import Any

from ..language import tr
from ..scenarios.post import Journal, Post, Power, PowerCut
from ..simulator.blocks import merged, of_type, text_in
from ..simulator.context import Context, Reply
from ..simulator.wire import Json
from ..transcript import as_text, lines_of, plain
from .bench import Bench, Case, shown
from .session import Session


def _chat(letters: str, mark: int) -> list[Json]:
    return [{"role": ("user", "assistant")[i % 2], "content": f"{each}{mark}"} for i, each in enumerate(letters)]


def fork_point(bench: Bench) -> None:
    trunk = "ABCDEFG"[: bench.random.randrange(3, 7)]
    by_value = tr("Count the equal messages before the first difference, comparing them by value.")
    prefix = tr("These histories never differ: one just ends, and all of it is shared.")
    again = tr("Messages that agree again after a difference are not part of the common start.")
    for first, second, wanted, code, why in (
        (trunk + "XY", trunk + "PQR", len(trunk), "wrong-result", by_value),
        ("XY", "PQ", 0, "wrong-result", by_value),
        ("ABXDE", "ABYDE", 2, "counts-past-the-fork", again),
        (trunk, trunk + "XY", len(trunk), "prefix", prefix),
        (trunk + "XYZ", trunk, len(trunk), "prefix", prefix),
        (trunk, trunk, len(trunk), "prefix", prefix),
        ("", trunk, 0, "prefix", prefix),
    ):
        mark = bench.random.randrange(10, 99)
        _require_point(bench, _chat(first, mark), _chat(second, mark), wanted, code, why)
    other = _chat("ABC", 1)
    other[1]["role"] = "user"
    why = tr("The second messages differ in their `role`.")
    _require_point(bench, _chat("ABC", 1), other, 1, "ignores-role", why)
    reordered = [dict(reversed(message.items())) for message in _chat("ABC", 1)]
    why = tr("Dicts are equal whatever the order of their keys.")
    _require_point(bench, _chat("ABC", 1), reordered, 3, "compares-as-text", why)


def _require_point(bench: Bench, first: list[Json], second: list[Json], wanted: int, code: str, why: str) -> None:
    texts = [[message["content"] for message in history] for history in (first, second)]
    bench.given = tr("Histories with the texts {} and {}.").format(*texts)

    def explain(error: BaseException) -> None:
        if code == "prefix" and isinstance(error, IndexError | StopIteration | ValueError):
            name = type(error).__name__
            bench.fail(code, tr("Your code raised {name}. {why}", name=name, why=why))

    if (result := bench.call(first, second, explain=explain)) != wanted:
        bench.fail(
            code,
            tr(
                "You returned {result}, and the answer is {wanted}. {why}", result=shown(result), wanted=wanted, why=why
            ),
        )


def _call(name: str, call_id: str, ticket: int) -> Json:
    return {"type": "tool_use", "id": call_id, "name": name, "input": {"ticket_id": ticket}}


def _result(call_id: str, text: str, **more: bool) -> Json:
    return {"type": "tool_result", "tool_use_id": call_id, "content": text, **more}


def _parts(value: Any) -> set[int]:
    """The identities of all the lists and dicts in a value."""
    if not isinstance(value, list | dict):
        return set()
    return {id(value)}.union(*map(_parts, value.values() if isinstance(value, dict) else value))


def branch_out(bench: Bench) -> None:
    ticket, *marks = bench.random.sample(range(100, 999), 4)
    ideas = [tr("Try plan {mark}.", mark=mark) for mark in marks]
    history: list[Json] = [
        {"role": "user", "content": tr("Read ticket {ticket}.", ticket=ticket)},
        {"role": "assistant", "content": [_call("read_ticket", "a", ticket)]},
        {"role": "user", "content": [_result("a", tr("The parcel is late."))]},
    ]
    original = copy.deepcopy(history)
    bench.given = tr("A history of 3 messages, and the ideas {ideas}.", ideas=ideas)

    def wanted(idea: str) -> list[Json]:
        return merged([*original, {"role": "user", "content": idea}])

    def echo(context: Context) -> Reply:
        return Reply(tr("Trying: ") + text_in(context.turns[-1]["content"]))

    def audit(session: Session, request: Json) -> None:
        seen = [idea for idea in ideas if any(idea in text_in(each["content"]) for each in request["messages"])]
        if len(seen) > 1:
            bench.fail(
                "contaminated",
                tr("Request {step} holds the ideas of several branches: {seen}.", step=session.step, seen=seen),
            )
        if not seen or merged(request["messages"]) != wanted(seen[0]):
            bench.fail(
                "wrong-history",
                tr("Request {step} must hold the whole history, unchanged, and then one idea.", step=session.step),
            )

    session = Session(bench, echo, audit=audit)
    branches = bench.call(session.client, history, list(ideas), [])
    session.require_request()
    if history != original:
        bench.fail(
            "original-changed", tr("The `history` that you were given is different after your function has run.")
        )
    replies = {text_in(reply["content"]): reply["content"] for reply in session.replies}
    if not isinstance(branches, list) or len(branches) != len(ideas):
        bench.fail(
            "wrong-branches",
            tr("There are {count} ideas, so the result must be a list of {count} histories.", count=len(ideas)),
        )
    for number, (idea, branch) in enumerate(zip(ideas, branches, strict=True), 1):
        *start, last = merged(plain(branch))
        answer = text_in(last["content"])
        if start != wanted(idea) or last["role"] != "assistant" or idea not in answer or answer not in replies:
            bench.fail(
                "wrong-branches",
                tr(
                    "Branch {number} must be the history, the idea {idea!r}, and the model's reply to it.",
                    number=number,
                    idea=idea,
                ),
            )
        if any(_parts(branch) & _parts(other) for other in [history, *branches[: number - 1]]):
            bench.fail(
                "still-shared",
                tr(
                    "The requests are right, but branch {number} shares a list or a dict with the original or with "
                    "another branch. Editing an old message in one would change the other.",
                    number=number,
                ),
            )


def effects_after(bench: Bench) -> None:
    read, *writing = bench.random.sample(["sync_ticket", "mark_ticket", "push_ticket", "stamp_ticket"], 3)
    ids = iter(bench.random.sample(range(100, 999), 99))
    ok, refused = tr("Done."), tr("There is no such ticket.")
    lost = "Interrupted: the outcome is unknown."
    odd_ok, odd_refused = "Interrupted upload: done.", "No such status: Interrupted."
    successes, refusals = (ok, odd_ok), (refused, odd_refused)
    why = {
        "wrong-result": tr("It writes, and its result is no error."),
        "counts-reads": tr("{read} is not in `writing`.", read=read),
        "wrong-step": tr("The fork keeps the first `step` replies of the model, and only later ones count."),
        "one-call-a-reply": tr("A reply can hold several calls."),
        "counts-refused": tr("The tool refused, so nothing changed."),
        "unanswered": tr("It has no result, but it may have run before the crash."),
        "interrupted": tr("Its error begins with `Interrupted`, so it may have run."),
        "word-misread": tr("`Interrupted` matters only in an error, and only at the start of its text."),
        "replies-miscounted": tr(
            "Every assistant message is a reply, even a plain string, and the roles need not alternate."
        ),
    }
    first, second = writing
    four_replies: list[list[tuple[str, str | None]] | None] = [[(first, ok)], [(second, ok)], [], [(first, ok)]]
    # For each reply, its calls: the tool, and the text of the result if there is one. None is a paused reply.
    trials: list[tuple[str, int, list[list[tuple[str, str | None]] | None]]] = [
        ("wrong-result", 0, [[(first, ok)]]),
        ("counts-reads", 0, [[(read, ok)], [(second, ok)]]),
        *(("wrong-step", step, four_replies) for step in range(5)),
        ("one-call-a-reply", 0, [[(first, ok), (second, ok), (first, ok)]]),
        ("wrong-step", 1, [[(first, ok), (second, ok)], [(first, ok)]]),
        ("counts-refused", 0, [[(first, refused), (second, ok)]]),
        ("unanswered", 0, [[(first, ok)], [(second, None)]]),
        ("unanswered", 0, [[(first, ok), (second, None)]]),
        ("interrupted", 0, [[(first, lost)], [(second, ok)]]),
        ("word-misread", 0, [[(first, odd_refused)], [(second, odd_ok)]]),
        ("replies-miscounted", 2, [None, None, [(first, ok)], [(second, ok)]]),
    ]
    for code, step, replies in trials:
        messages: list[Json] = [{"role": "user", "content": tr("Tidy the tickets.")}]
        wanted = {}
        for number, planned in enumerate(replies, 1):
            if planned is None:
                messages.append({"role": "assistant", "content": tr("One moment.")})
                continue
            calls = [(_call(name, f"call_{(n := next(ids))}", n), text) for name, text in planned]
            results = [
                _result(call["id"], text, **({} if text in successes else {"is_error": True}))
                for call, text in calls
                if text
            ]
            words = {"type": "text", "text": tr("Working.")}
            messages.append({"role": "assistant", "content": [words, *(call for call, _ in calls)]})
            if results or not calls:
                messages.append({"role": "user", "content": results[::-1] or tr("Go on.")})
            for call, text in calls:
                if number > step and call["name"] != read and text not in refusals:
                    wanted[call["id"]] = "done" if text in successes else "unknown"
        bench.given = f"step={step}, writing={writing}\n{as_text(lines_of(messages))}"
        _require_effects(bench, messages, step, writing, wanted, code, why[code])


def _require_effects(
    bench: Bench, messages: list[Json], step: int, writing: list[str], wanted: Json, code: str, why: str
) -> None:
    def explain(error: BaseException) -> None:
        if code == "unanswered" and isinstance(error, LookupError | StopIteration):
            said = repr(error)
            bench.fail(code, tr("Your code raised {said} on the last call. {why}", said=said, why=why))

    result = bench.call(copy.deepcopy(messages), step, list(writing), explain=explain)
    if result == wanted:
        return
    calls = [call for message in messages for call in of_type(message["content"], "tool_use")]
    if not isinstance(result, dict) or not result.keys() <= {call["id"] for call in calls}:
        bench.wrong_result(result, wanted)
    call = next(call for call in calls if result.get(call["id"], ...) != wanted.get(call["id"], ...))
    got, due = (shown(each[call["id"]]) if call["id"] in each else tr("no entry") for each in (result, wanted))
    name = f"{call['id']}, {call['name']}(ticket_id={call['input']['ticket_id']})"
    bench.fail(code, tr("{name}. Yours: {got}. Expected: {due}. {why}", name=name, got=got, due=due, why=why))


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
                self.bench.where = ""
                raise PowerCut

        try:
            self.result = self.bench.call(self.journal, self.post, letter_id, self.text, explain=explain)
        except PowerCut:
            self.result = None
        return self.power.moments[-1] if self.power.off else ""

    def require(self, letters: int, code: str, message: str) -> None:
        delivered = self.post.delivered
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


CASES: dict[str, list[Case]] = {
    "10.1": [fork_point],
    "10.2": [branch_out],
    "10.3": [effects_after],
    "10.4": [send_once, send_once_across_cuts],
}
