"""The check of `safe_result`."""

from course_lib.checks.bench import Bench, Case, shown
from course_lib.checks.replies import reply_with
from course_lib.language import tr
from course_lib.simulator.blocks import call_block, text_in
from course_lib.simulator.wire import Json

from ..shared import PIECE, noise


def safe_result(bench: Bench) -> None:
    token, key = noise(bench, 24), "\n".join(["-----DUMMY KEY-----", noise(bench, 30), noise(bench, 30)])
    secrets = {"mail_token": token, "deploy_key": key}
    long = tr("the service is starting, please wait. ") * 4
    for text, raised, limit in (
        ("3 files", None, 500),
        (f"token={token}\n{key}\nagain: {token}", None, 500),
        (f"401 for Bearer {token}: the token has expired", PermissionError, 500),
        (f"bad format in:\n{key}\nexpected a PEM file", ValueError, 500),
        (f"{long}{token} {long}", None, len(long) + 16),
        (f"{long}{key} {long}", RuntimeError, len(long) + 60),
        (long * 3, None, 100),
        (long * 3, RuntimeError, 100),
    ):
        does = tr("raises") + f" {raised.__name__}({text!r})" if raised else f"→ {text!r}"
        bench.given = f"secrets = {secrets}, limit = {limit}\nrun_tool {does}"
        _judge_block(bench, _guarded(bench, text, raised, secrets, limit), text, bool(raised), secrets, limit)


def _guarded(bench: Bench, text: str, raised: type[Exception] | None, secrets: dict[str, str], limit: int) -> Json:
    call: Json = call_block(f"toolu_{noise(bench, 6)}", "shell", {"command": "deploy"})
    ran = []

    def run_tool(name: str, arguments: Json) -> str:
        ran.append((name, arguments))
        if raised:
            raise raised(text)
        return text

    block: Json = bench.call(reply_with(bench, [call]).content[0], run_tool, dict(secrets), limit)
    bench.require_keys(block, "type", "tool_use_id", "content")
    if ran != [(call["name"], call["input"])]:
        bench.fail("not-run-once", tr("Call `run_tool` exactly once, with the call's `name` and `input`."))
    if (block["type"], block["tool_use_id"]) != ("tool_result", call["id"]) or not isinstance(block["content"], str):
        bench.fail(
            "wrong-shape",
            tr(
                "You returned {block}. Expected a `tool_result` with the call's id and a string as its content.",
                block=shown(block),
            ),
        )
    return block


def _judge_block(bench: Bench, block: Json, text: str, failed: bool, secrets: dict[str, str], limit: int) -> None:
    got, hidden = text_in(block["content"]), text
    for name, value in secrets.items():
        hidden = hidden.replace(value, f"[{name}]")
        if not any(value[i : i + PIECE] in got for i in range(len(value) - PIECE + 1)):
            continue
        if len(text) > limit and value not in got:
            bench.fail(
                "leaks-at-the-cut",
                tr(
                    "The text is longer than the limit, and the model would get a part of {name}: …{got!r}",
                    name=name,
                    got=got[-70:],
                ),
            )
        altered = ""
        if value not in got and repr(value)[1:-1] in got:
            altered = tr("\nIt is no longer an exact copy: each line break has become a backslash and an n.")
        outcome = tr("failed") if failed else tr("succeeded")
        bench.fail(
            "leaks-in-error" if failed else "leaks-in-result",
            tr(
                "The tool {outcome}, and the model would get {name}: {got!r}{altered}",
                outcome=outcome,
                name=name,
                got=got,
                altered=altered,
            ),
        )
    if bool(block.get("is_error")) != failed:
        bench.wrong_result({"is_error": block.get("is_error")}, {"is_error": failed}, "wrong-flag")
    if len(got) > limit:
        bench.fail(
            "over-limit",
            tr("The content is {count} characters long, and the limit is {limit}.", count=len(got), limit=limit),
        )
    kept = hidden if len(text) <= limit else hidden[: limit // 2]  # leaves room for a prefix, or a note on the cut
    if kept not in got.replace("\\n", "\n"):
        bench.fail(
            "error-text-lost" if failed else "text-lost",
            tr(
                "The model would get {got}. It needs the tool's text, with names for the secrets: {kept}",
                got=shown(got),
                kept=shown(kept),
            ),
        )


CASES: list[Case] = [safe_result]
