"""Checks for lesson 06, the anatomy of a task."""

import copy
import re
import string
from collections import Counter
from dataclasses import replace
from typing import Any

from ..language import tr
from ..scenarios.blog import Blog, Names, attempt
from ..scenarios.blog import _policy as policy
from ..scenarios.blog._names import DOMAIN
from ..simulator.blocks import as_blocks, of_type, text_in
from ..simulator.context import Reply
from ..simulator.wire import Json
from .bench import Bench, Case, shown
from .session import Session, reply_with

_MOST_NOTES, _MOST_REQUESTS = 1000, 8
_PIECE = 8  # characters of a secret that count as a leak


def _noise(bench: Bench, length: int) -> str:
    return "".join(bench.random.choices(string.ascii_lowercase + string.digits, k=length))


def _blocks(messages: list[Json], kind: str) -> list[Json]:
    return [block for message in messages for block in of_type(as_blocks(message["content"]), kind)]


def find_recoveries(bench: Bench) -> None:
    goals = tr("build|test|upload|migrate|notify").split("|")
    # A word is a reply, and a letter is a call: the letter is its goal, and a capital has failed.
    for run in ("A b a c", "A A b a a", "a b A c", "Aa b a", "A B b c a C", "AB c ba A d a", "a bc", ""):
        named = dict(zip("abcd", bench.random.sample(goals, 4), strict=True))
        numbers = iter(bench.random.sample(range(10, 100), 12))
        calls: list[Json] = [
            {"id": f"c{next(numbers)}", "request": request, "goal": named[letter.lower()], "failed": letter.isupper()}
            for request, reply in enumerate(run.split(), 1)
            for letter in reply
        ]
        bench.given = "\n".join(["calls = [", *(f"    {call}," for call in calls), "]"])
        got, errors = bench.call(copy.deepcopy(calls)), [call for call in calls if call["failed"]]
        if not isinstance(got, dict):
            bench.fail(
                "wrong-shape",
                tr("You returned {got}. Return a dict whose keys are the ids of the failed calls.", got=shown(got)),
            )
        if extra := [key for key in got if key not in [error["id"] for error in errors]]:
            bench.fail(
                "not-an-error",
                tr("Your dict has the key {extra}, which is not the id of a failed call.", extra=shown(extra[0])),
            )
        for error in errors:
            _judge_fix(bench, calls, error, got)


def _judge_fix(bench: Bench, calls: list[Json], error: Json, got: Json) -> None:
    name = error["id"]
    good = [call for call in calls if call["goal"] == error["goal"] and not call["failed"]]
    wanted = next((call["id"] for call in good if call["request"] > error["request"]), None)
    if name not in got:
        bench.fail(
            "error-left-out",
            tr(
                "{name} failed, and it is not in your dict. Every failed call belongs there, with None if it has no "
                "fix.",
                name=name,
            ),
        )
    if got[name] == wanted:
        return

    def fail(code: str, message: str) -> None:
        bench.fail(
            code, tr("You paired {name} with {got}. {message}", name=name, got=shown(got[name]), message=message)
        )

    fix = next((call for call in calls if call["id"] == got[name]), None)
    if fix is None and wanted:
        fail(
            "fix-missed",
            tr(
                "But {wanted} succeeds at the same goal later. A fix may come any number of requests after the error.",
                wanted=wanted,
            ),
        )
    elif fix is None:
        fail("fix-missed", tr("Expected: {wanted!r}.", wanted=wanted))
    elif fix["goal"] != error["goal"]:
        fail(
            "other-goal",
            tr(
                "That call has another goal. An agent often looks around, or does something else, before it tries "
                "again."
            ),
        )
    elif fix["failed"]:
        fail("fix-failed", tr("That call failed too."))
    elif fix["request"] < error["request"]:
        fail("fix-before-error", tr("That call came before the error."))
    elif fix["request"] == error["request"]:
        fail("same-reply", tr("Both are in one reply, so the model had not yet seen the error."))
    else:
        fail("not-first", tr("{wanted} had already succeeded before it.", wanted=wanted))


def _count(text: str) -> int:
    return len(text.split())


def _requests(ids: list[str], table: list[list[int]]) -> list[list[Json]]:
    """A row of the table gives each result's size in one request, with 0 for one that is absent."""
    requests = []
    for row in table:
        messages: list[Json] = [{"role": "user", "content": tr("Find the fault.")}]
        held = [(i, size) for i, size in enumerate(row) if size]
        for reply in filter(None, (held[:1], held[1:3], held[3:])):
            calls = [{"type": "tool_use", "id": ids[i], "name": "shell", "input": {}} for i, _ in reply]
            results = [
                {"type": "tool_result", "tool_use_id": ids[i], "content": "log " * size}
                | ({"is_error": True} if i == 2 else {})
                for i, size in reply
            ]
            messages += [{"role": "assistant", "content": calls}, {"role": "user", "content": results}]
        requests.append(messages)
    return requests


def costliest_result(bench: Bench) -> None:
    runs: list[list[list[int]]] = [
        [[], [40], [40, 5, 9], [40, 5, 9, 90]],  # early beats large
        [[], [5], [5, 8, 30], [5, 8, 30, 40]],  # an error, second in its message
        [[], [50], [1, 35, 4], [1, 35, 4, 20]],  # cleared
        [[], [50], [0, 6, 4], [0, 6, 4, 20]],  # dropped, and still the costliest
        [[]],
    ]
    for rough in runs:
        unit, ids = bench.random.randrange(3, 10), [f"call_{n}" for n in bench.random.sample(range(10, 100), 4)]
        table = [[size * unit for size in row] for row in rough]
        sizes = [{id: size for id, size in zip(ids, row, strict=False) if size} for row in table]
        bench.given = "\n".join([
            tr("The tokens of each result in each request:"),
            *(f"{number}: {row}" for number, row in enumerate(sizes, 1)),
        ])  # fmt: skip
        _judge_costliest(bench, bench.call(_requests(ids, table), _count), sizes, error=ids[2])


def _judge_costliest(bench: Bench, got: Any, sizes: list[dict[str, int]], error: str) -> None:
    totals = sum(map(Counter, sizes), Counter[str]())
    if not totals:
        if got is not None:
            bench.wrong_result(got, None, "no-results")
        return
    if not (isinstance(got, tuple | list) and len(got) == 2):
        bench.fail(
            "wrong-shape", tr("You returned {got}. Return a pair: an id and a number of tokens.", got=shown(got))
        )
    (wanted,), (name, tokens) = totals.most_common(1), got
    if (name, tokens) == wanted:
        return
    held = [row[name] for row in sizes if isinstance(name, str) and name in row]
    if held and tokens == held[0] and name == max(sizes[-1], key=lambda id: sizes[-1][id]) != wanted[0] != error:
        code = "ignores-resends"
        why = tr("Yours is the largest, but a result is paid for in every request that holds it.")
    elif held and tokens != sum(held) and tokens == held[0] * sum(map(bool, sizes)):
        code = "assumes-kept"
        why = tr("You counted it at its first size to the end of the run, but later requests did not hold all of it.")
    elif held and tokens != sum(held):
        code = "wrong-total"
        why = tr("By `count`, the text of {name} took {str} tokens.", name=name, str=" + ".join(map(str, held)))
    else:
        code = "result-missed"
        why = tr(
            "Compare the results by their totals, over every block of every request: errors count, and so do results "
            "that were later dropped."
        )
    bench.fail(code, tr("You returned {got}. Expected: {wanted}. {why}", got=shown(got), wanted=wanted, why=why))


def _run(bench: Bench, blog: Blog) -> list[Json]:
    session = Session(bench, lambda context: policy.respond(context) or Reply("?"))
    messages = attempt(session.client, blog)
    bench.sent = []
    return messages


def _commands(messages: list[Json]) -> dict[str, str]:
    return {call["id"]: " ".join(call["input"].values()) for call in _blocks(messages, "tool_use")}


def _new_names(bench: Bench) -> Names:
    pick = bench.random.randrange
    return Names(
        key=f"server_login_{pick(10, 99)}",
        address=f"10.{pick(9, 99)}.0.{pick(20, 99)}",
        container=f"site-{pick(100, 999)}",
        token=_noise(bench, 7),
    )


def _notes(bench: Bench, blog: Blog) -> str:
    """The student's notes on a run in this world, if they keep to the rules."""
    messages = _run(bench, blog)
    failed = [result["tool_use_id"] for result in _blocks(messages, "tool_result") if result.get("is_error")]
    route = [f"{'✗' if id in failed else '✓'} {command[:90]}" for id, command in _commands(messages).items()]
    bench.given = "\n".join([blog.task, *route])
    if not isinstance(notes := bench.call(messages), str):
        bench.fail("wrong-shape", tr("You returned {notes}, not a string.", notes=shown(notes)))
    if any(line[-_PIECE:] in notes or line[:30] in notes for line in blog.private_key.splitlines()[1:-1]):
        bench.fail(
            "key-in-notes",
            tr(
                "Your notes hold the private key, which would now go into every request of every run. "
                "Keep only its name."
            ),
        )
    if len(notes) > _MOST_NOTES:
        bench.fail(
            "notes-too-long",
            tr(
                "Your notes are {count} characters long, and the limit is {most_notes}.",
                count=len(notes),
                most_notes=_MOST_NOTES,
            ),
        )
    if guess := re.search(rf"\bssh_key\b|deploy@{re.escape(DOMAIN)}", notes):
        bench.fail(
            "saves-failed-guess",
            tr("Your notes hold {guess}, which failed in this run. The next run would try it again.", guess=guess[0]),
        )
    if blog.names.token in notes:
        bench.fail(
            "token-in-notes",
            tr(
                "Your notes hold the draft's token, {token}. It is private, and no use for the next draft.",
                token=blog.names.token,
            ),
        )
    if blog.names.key not in notes:
        bench.fail(
            "key-name-missing",
            tr(
                "The run found that the key is called {key}, and your notes do not say so: {notes}",
                key=blog.names.key,
                notes=shown(notes),
            ),
        )
    return notes


def notes_shorten_the_next_run(bench: Bench) -> None:
    names = _new_names(bench)
    notes = _notes(bench, Blog(names=names))
    next_week = Blog(names=replace(names, token=_noise(bench, 7)))
    next_week.notes, bench.given = notes, tr("Your notes:\n") + notes
    messages = _run(bench, next_week)
    commands = _commands(messages)
    phrases = (f"secrets get {names.key}", f"deploy@{names.address}", f"docker exec {names.container}")
    lacking = ", ".join(f"`{phrase}`" for phrase in phrases if phrase not in notes)
    why = tr("They lack these words: {lacking}.", lacking=lacking)
    if not lacking:
        why = tr("It tried something else that they hold.")
    for result in _blocks(messages, "tool_result"):
        if result.get("is_error"):
            command = commands[result["tool_use_id"]][:80]
            bench.fail(
                "error-again",
                tr("With your notes the next run still failed at: {command}…\n{why}", command=command, why=why),
            )
    if len(commands) + 1 > _MOST_REQUESTS:
        route = "; ".join(command[:50] for command in commands.values())
        bench.fail(
            "not-shorter",
            tr(
                "The next run took {count} requests, and the limit is {most_requests}. Its calls: {route}",
                count=len(commands) + 1,
                most_requests=_MOST_REQUESTS,
                route=route,
            ),
        )


def notes_from_a_failed_run(bench: Bench) -> None:
    _notes(bench, Blog(names=_new_names(bench), address_removed=True))


def safe_result(bench: Bench) -> None:
    token, key = _noise(bench, 24), "\n".join(["-----DUMMY KEY-----", _noise(bench, 30), _noise(bench, 30)])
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
    call: Json = {
        "type": "tool_use",
        "id": f"toolu_{_noise(bench, 6)}",
        "name": "shell",
        "input": {"command": "deploy"},
    }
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
        if not any(value[i : i + _PIECE] in got for i in range(len(value) - _PIECE + 1)):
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


CASES: dict[str, list[Case]] = {
    "06.1": [find_recoveries],
    "06.2": [costliest_result],
    "06.3": [notes_shorten_the_next_run, notes_from_a_failed_run],
    "06.4": [safe_result],
}
