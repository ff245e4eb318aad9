"""The check of `notes_from_run`."""

import re
from dataclasses import replace

from course_lib.checks.bench import Bench, Case, shown
from course_lib.checks.session import Session
from course_lib.language import tr
from course_lib.scenarios.blog import Blog, Names, attempt, policy
from course_lib.scenarios.blog.names import DOMAIN
from course_lib.simulator.blocks import as_blocks, of_type
from course_lib.simulator.context import Reply
from course_lib.simulator.wire import Json

from ..shared import PIECE, noise

_MOST_NOTES, _MOST_REQUESTS = 1000, 8


def _blocks(messages: list[Json], kind: str) -> list[Json]:
    return [block for message in messages for block in of_type(as_blocks(message["content"]), kind)]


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
        token=noise(bench, 7),
    )


def _notes(bench: Bench, blog: Blog) -> str:
    """The student's notes on a run in this world, if they keep to the rules."""
    messages = _run(bench, blog)
    failed = [result["tool_use_id"] for result in _blocks(messages, "tool_result") if result.get("is_error")]
    route = [f"{'✗' if id in failed else '✓'} {command[:90]}" for id, command in _commands(messages).items()]
    bench.given = "\n".join([blog.task, *route])
    if not isinstance(notes := bench.call(messages), str):
        bench.fail("wrong-shape", tr("You returned {notes}, not a string.", notes=shown(notes)))
    if any(line[-PIECE:] in notes or line[:30] in notes for line in blog.private_key.splitlines()[1:-1]):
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
    next_week = Blog(names=replace(names, token=noise(bench, 7)))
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


CASES: list[Case] = [notes_shorten_the_next_run, notes_from_a_failed_run]
