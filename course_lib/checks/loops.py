"""Driving a student's agent loop through a made-up support desk, and the rules that every such loop must keep."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ..language import tr
from ..scenarios.desk import Desk, Ticket
from ..scenarios.desk import policy as desk_policy
from ..scenarios.policies import among
from ..simulator.blocks import blocks_in, merged, of_type, text_in
from ..simulator.context import Policy
from ..simulator.wire import Json
from ..transcript import call_text
from .bench import Bench, shown
from .session import Script, Session

respond = among(desk_policy.respond)


@dataclass
class Job:
    """A task, its tools, and a log of what the student's loop did with them."""

    bench: Bench
    task: str
    tools: list[Json]
    carry_out: Callable[[str, Json], Any]
    ran: list[tuple[str, Json, Any]] = field(default_factory=list)  # name, arguments, and the value or the exception
    session: Session = field(init=False)

    def run(
        self, *more: Any, policy: Policy = respond, script: Script = lambda step, request: "ok", **options: Any
    ) -> Any:
        self.session = Session(self.bench, policy, script, self._audit)
        self.bench.given = f"{self.bench.given} {tr('Task')}: {self.task}".strip()
        result = self.bench.call(self.session.client, self.task, list(self.tools), self._run_tool, *more, **options)
        self.session.require_request()
        return result

    def results(self) -> list[Json]:
        """The `tool_result` blocks of the last request."""
        return blocks_in(self.session.requests[-1]["messages"], "tool_result")

    def require_finished(self) -> None:
        if self.session.replies[-1]["stop_reason"] == "tool_use":
            step = len(self.session.replies)
            self.bench.fail(
                "stopped-early",
                tr(
                    "Step {step}: `stop_reason` was `tool_use`, so the model was still at work, but your loop ended.",
                    step=step,
                ),
            )

    def require_steps(self, limit: int) -> None:
        if (made := len(self.session.requests)) != limit:
            self.bench.fail(
                "wrong-limit",
                tr(
                    "With max_steps={limit} your loop made {made} request(s). The limit counts requests to the model.",
                    limit=limit,
                    made=made,
                ),
            )

    def _run_tool(self, name: str, arguments: Json) -> Any:
        wanted = sum((call["name"], call["input"]) == (name, arguments) for call in self.session.calls())
        if sum(entry[:2] == (name, arguments) for entry in self.ran) >= wanted:
            self._refuse(name, arguments, repeated=wanted > 0)
        try:
            value = self.carry_out(name, arguments)
        except Exception as error:
            self.ran.append((name, arguments, error))
            raise
        self.ran.append((name, arguments, value))
        return value

    def _refuse(self, name: str, arguments: Json, repeated: bool) -> None:
        step, last = len(self.session.replies), (self.session.replies or [{}])[-1]
        text = call_text(name, arguments) if isinstance(arguments, dict) else f"{name}({arguments!r})"
        if (stop := last.get("stop_reason")) != "tool_use" and of_type(last.get("content"), "tool_use"):
            self.bench.fail(
                "ran-cut-call" if stop == "max_tokens" else "ran-unfinished-call",
                tr(
                    "Step {step}: the reply ended with `{stop}`, and you ran its call: {text}. "
                    "Only `tool_use` lets a call run.",
                    step=step,
                    stop=stop,
                    text=text,
                ),
            )
        if repeated:
            self.bench.fail("ran-twice", tr("Step {step}: you ran {text} twice.", step=step, text=text))
        self.bench.fail(
            "ran-unasked",
            tr(
                "You ran {text}, which the model had not asked for. Pass `run_tool` the call's `name` and `input`.",
                text=text,
            ),
        )

    def _audit(self, session: Session, request: Json) -> None:
        def fail(code: str, message: str) -> None:
            self.bench.fail(code, tr("Step {step}: {message}", step=session.step, message=message))

        turns = merged(request["messages"])
        blocks = [block for turn in turns for block in turn["content"]]
        if missing := {tool["name"] for tool in self.tools} - {tool["name"] for tool in request.get("tools") or []}:
            names = ", ".join(sorted(missing))
            fail("tools-missing", tr("the request does not offer {names}.", names=names))
        if not session.replies and len(turns) > 1:
            fail("stale-history", tr("the history holds messages of an earlier run."))
        if self.task not in text_in(turns[0]["content"]):
            fail("task-lost", tr("the history does not begin with the task."))
        kept = [call["id"] for call in of_type(blocks, "tool_use")]
        if len(kept) > len(set(kept)):
            fail("history-doubled", tr("an earlier exchange is in the history twice."))
        if lost := [call for call in session.calls() if call["id"] not in kept]:
            text = call_text(lost[0]["name"], lost[0]["input"])
            fail(
                "history-rebuilt" if kept else "call-not-kept",
                tr(
                    "the call {text} is not in the history. The model knows only what this request holds, so it will "
                    "ask again.",
                    text=text,
                ),
            )
        last = (session.replies or [{}])[-1]
        if last.get("stop_reason") == "tool_use":
            back = [block["type"] for turn in turns[-2:] if turn["role"] == "assistant" for block in turn["content"]]
            if dropped := sorted({block["type"] for block in last["content"]} - set(back)):
                fail(
                    "reply-trimmed",
                    tr(
                        "the model's reply went back without its `{dropped}` block. Append the whole of its content.",
                        dropped=dropped[0],
                    ),
                )
            self._audit_results(last, of_type(blocks, "tool_result"), fail)

    def _audit_results(self, reply: Json, results: list[Json], fail: Callable[[str, str], None]) -> None:
        sent = {result["tool_use_id"]: text_in(result.get("content")) for result in results}
        for call in of_type(reply["content"], "tool_use"):
            text, got = call_text(call["name"], call["input"]), sent.get(call["id"], "")
            values = [value for name, given, value in self.ran if (name, given) == (call["name"], call["input"])]
            if not got.strip():
                fail(
                    "empty-observation",
                    tr(
                        "the result of {text} is empty. The model learns nothing from it, and will ask again.",
                        text=text,
                    ),
                )
            if values and isinstance(values[-1], str) and values[-1][:1000].strip() not in got:
                fail(
                    "observation-lost",
                    tr("the result of {text} is not what `run_tool` returned. Send a string as it is.", text=text),
                )

    def require_ran(self, calls: list[Json]) -> None:
        for call in calls:
            if all(entry[:2] != (call["name"], call["input"]) for entry in self.ran):
                text = call_text(call["name"], call["input"])
                self.bench.fail(
                    "not-run", tr("The model asked for {text}, and you answered without calling `run_tool`.", text=text)
                )


def new_desk(bench: Bench, length: int) -> tuple[Desk, list[int]]:
    """A desk whose tickets form one chain of duplicates, with a fix at its end."""
    numbers = bench.random.sample(range(300, 999), length)
    subject = tr("Reader will not open a book")
    tickets = {number: Ticket(subject, duplicate_of=other) for number, other in zip(numbers, numbers[1:], strict=False)}
    patch = bench.random.randrange(1000, 9999)
    fix = tr("Install patch {patch}, and do not restart until it ends.", patch=patch)
    return Desk(tickets | {numbers[-1]: Ticket(subject, fix=fix)}), numbers


def fix_job(bench: Bench, length: int) -> Job:
    """Takes a request for each ticket of the chain, and one more for the answer."""
    desk, numbers = new_desk(bench, length)
    task = tr("What fixed ticket {numbers}?", numbers=numbers[0])
    return Job(bench, task, desk.schemas("read_ticket"), desk.run_tool)


def closing_job(bench: Bench, count: int) -> Job:
    """Takes a request for each ticket and one more, and says "I'm done" along the way."""
    desk, numbers = new_desk(bench, count)
    task = tr("Close tickets ") + ", ".join(map(str, numbers)) + "."
    return Job(bench, task, desk.schemas("close_ticket"), desk.run_tool)


def at_step(number: int, outcome: str) -> Script:
    return lambda step, request: outcome if step == number else "ok"


def require_status(bench: Bench, result: Any, wanted: str, code: str = "wrong-status") -> None:
    bench.require_keys(result, "status", "text")
    if result["status"] != wanted:
        bench.fail(
            "false-done" if result["status"] == "done" else code,
            tr(
                "You reported the status {status}. This run's status is {wanted!r}.",
                status=shown(result["status"]),
                wanted=wanted,
            ),
        )


def require_done(job: Job, result: Any) -> None:
    job.require_finished()
    require_status(job.bench, result, "done")
    if not isinstance(result["text"], str) or result["text"].strip() != job.session.text.strip():
        job.bench.fail(
            "wrong-text",
            tr(
                "The model's last reply says {text}, and you returned {returned}.",
                text=shown(job.session.text),
                returned=shown(result["text"]),
            ),
        )


def plain_run(bench: Bench, job: Job, **options: Any) -> None:
    result = job.run(**options)
    require_done(job, result)
    job.require_ran(job.session.calls())
