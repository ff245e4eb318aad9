"""The check of `research`."""

from collections.abc import Mapping
from typing import Any

from course_lib.checks.bench import Bench, Case, shown
from course_lib.checks.session import Session
from course_lib.language import tr
from course_lib.simulator import built_in, media  # noqa: F401 (loaded late, so a Stepik step would not carry them)
from course_lib.simulator.blocks import blocks_in, text_in
from course_lib.simulator.compose import ServerReply
from course_lib.simulator.context import Call, Context, Reply
from course_lib.simulator.wire import Answer, Json

_TOOLS = [
    {"type": "web_search_20250305", "name": "web_search"},
    {"name": "read_order", "input_schema": {"type": "object", "properties": {"order": {"type": "integer"}}}},
]


class _Session(Session):
    """Names two mistakes that the API's own error would not explain."""

    def answer(self, path: str, request: Json, headers: Mapping[str, str]) -> Answer:
        match request.get("messages"):
            case [*_, {"role": "assistant"}, {"role": "user", "content": added}] if added and not self.bench.diagnosis:
                if "srvtoolu_" in str(added):
                    said = tr("You sent a `tool_result` for a `server_tool_use` block. The server answers those.")
                    self.bench.fail("answered-server-call", said)
                if self.replies and self.replies[-1]["stop_reason"] == "pause_turn":
                    said = tr("You added a message after a paused reply. That reply must end the history.")
                    self.bench.fail("message-after-pause", said)
        return super().answer(path, request, headers)


def _replies(plan: list[str], number: int) -> list[Reply]:
    """A step of the plan is a stop reason, or "mixed": a call of ours, with a search that waits for its result."""
    replies: list[Reply] = []
    waiting: list[Json] = []
    for step, kind in enumerate(plan):
        blocks = [{"type": "web_search_tool_result", "tool_use_id": each["id"], "content": []} for each in waiting]
        blocks.append({"type": "text", "text": f"[{number + step}]"})
        search = {"type": "server_tool_use", "id": f"srvtoolu_{step}", "name": "web_search", "input": {"query": "post"}}
        waiting = [search] if kind in ("pause_turn", "mixed") else []
        calls = [Call("read_order", {"order": number + step})] if kind in ("tool_use", "mixed") else []
        replies.append(ServerReply(calls=calls, stop="tool_use" if calls else kind, blocks=blocks + waiting))
    return replies


def _run(bench: Bench, plan: list[str], **options: Any) -> tuple[Any, Session]:
    replies, ran = _replies(plan, bench.random.randrange(100, 900)), []

    def policy(context: Context) -> Reply:
        return replies[min(len(session.replies), len(replies) - 1)]

    def run_tool(name: str, arguments: Json) -> str:
        if name == "web_search":
            bench.fail("ran-server-call", tr("You gave `web_search` to `run_tool`. The server runs that tool itself."))
        ran.append(arguments)
        return f"{name}: {arguments}"

    def audit(session: Session, request: Json) -> None:
        if not session.replies:
            return
        last = session.replies[-1]
        if last["stop_reason"] not in ("tool_use", "pause_turn"):
            bench.fail("went-on", tr("You asked again after {reason}.", reason=last["stop_reason"]))
        for kind in ("server_tool_use", "web_search_tool_result"):
            if len(blocks_in(request["messages"], kind)) != len(blocks_in(session.replies, kind)):
                bench.fail(
                    "turn-lost",
                    tr("The history must hold each reply whole, once, with its `{kind}` blocks.", kind=kind),
                )

    session = _Session(bench, policy, audit=audit)
    bench.given = tr(
        "The replies, in order: {plan}.", plan=", ".join(plan).replace("mixed", "server_tool_use + tool_use")
    )
    result = bench.call(session.client, tr("Why is my parcel late?"), list(_TOOLS), run_tool, **options)
    session.require_request()
    if len(session.replies) < len(plan) and not options:
        reason = session.replies[-1]["stop_reason"]
        bench.fail("stopped-early", tr("You stopped at {reason}, when the model had not finished.", reason=reason))
    if ran != [call["input"] for call in session.calls()]:
        bench.fail(
            "own-calls", tr("Each call of our own tools must go to `run_tool` once. It got: {ran}.", ran=shown(ran))
        )
    return result, session


def finished_runs(bench: Bench) -> None:
    for steps in (["tool_use"], ["pause_turn"], ["mixed"], ["pause_turn", "pause_turn", "mixed", "tool_use"]):
        result, session = _run(bench, [*steps, "end_turn"])
        texts = [text_in(reply["content"]) for reply in session.replies]
        if result == texts[-1]:
            bench.fail(
                "last-text-only", tr("You returned only the last reply's text. The earlier ones held findings too.")
            )
        if not isinstance(result, str) or "".join(result.split()) != "".join(texts):
            bench.wrong_result(result, "".join(texts))


def unfinished_runs(bench: Bench) -> None:
    result, _ = _run(bench, ["pause_turn", bench.random.choice(["refusal", "model_context_window_exceeded"])])
    if result is not None:
        bench.wrong_result(result, None, "false-answer")
    limit = bench.random.randrange(3, 6)
    result, session = _run(bench, ["pause_turn"] * (limit + 1) + ["end_turn"], max_steps=limit)
    if len(session.requests) != limit:
        said = tr(
            "Requests made: {made}, with max_steps={limit}. A resend after a pause is a step too.",
            made=len(session.requests),
            limit=limit,
        )
        bench.fail("step-limit", said)
    if result is not None:
        bench.wrong_result(result, None, "false-answer")


CASES: list[Case] = [finished_runs, unfinished_runs]
