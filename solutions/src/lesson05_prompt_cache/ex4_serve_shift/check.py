"""The check of `serve_shift`."""

import copy

from course_lib.checks.bench import Bench, Case, shown
from course_lib.checks.session import Session
from course_lib.language import tr
from course_lib.models import prompt_tokens
from course_lib.scenarios.desk import policy as desk_policy
from course_lib.scenarios.shift import Shift
from course_lib.simulator.blocks import as_blocks, merged, text_in
from course_lib.simulator.context import Reply
from course_lib.simulator.wire import Json

from ..shared import READ

_TARGET = 0.8


def _audit_shift(shift: Shift, session: Session, request: Json) -> None:
    bench, step, system = session.bench, session.step, text_in(request.get("system"))
    said = "".join(text_in(turn["content"]) for turn in merged(request["messages"]) if turn["role"] == "user")
    jobs = [job for job in shift.jobs if job["task"] in said]
    if len(jobs) != 1 or any(request["messages"] == earlier["messages"] for earlier in session.requests):
        bench.fail(
            "not-one-job",
            tr(
                "Request {step} is not a new step of exactly one job. Each job has a conversation of its own.",
                step=step,
            ),
        )
    names = {tool["name"] for tool in request.get("tools") or []}
    lacks = {
        "no-tools": (names != {tool["name"] for tool in shift.tools}, tr("some of the tools")),
        "no-handbook": (shift.handbook not in system, tr("the handbook in `system`")),
        "no-time": (jobs[0]["time"] not in system + said, tr("its job's time")),
    }
    for code, (lacking, message) in lacks.items():
        if lacking:
            bench.fail(
                code,
                tr(
                    "Request {step} lacks {message}. The model must be told as much as before.",
                    step=step,
                    message=message,
                ),
            )


def _why_missed(shift: Shift, requests: list[Json]) -> tuple[str, str]:
    for step, request in enumerate(requests, 1):
        if request["tools"] != requests[0]["tools"]:
            return (
                "tools-unstable",
                tr("Request {step} differs from request 1 even before the system prompt begins.", step=step),
            )
    if len({text_in(request["system"]).partition(shift.handbook)[0] for request in requests}) > 1:
        return ("changes-before-handbook", tr("The text in front of the handbook changes from job to job."))
    if not any(block.get("cache_control") for block in as_blocks(requests[0]["system"])):
        return (
            "no-shared-breakpoint",
            tr("The jobs begin alike, but the system prompt has no breakpoint, so no entry ends where they diverge."),
        )
    return (
        "breakpoint-misplaced",
        tr("The jobs begin alike, but no breakpoint stands just where their common part ends."),
    )


def serve_shift(bench: Bench) -> None:
    shift = Shift(bench.random.randrange(10**6))
    session = Session(
        bench,
        lambda context: desk_policy.respond(context) or Reply("?"),
        audit=lambda session, request: _audit_shift(shift, session, request),
    )
    got = bench.call(session.client, *copy.deepcopy((shift.jobs, shift.tools)), shift.run_tool, shift.handbook)
    session.require_request()
    bench.sent = []  # the last history says nothing about a whole shift
    answers = [text_in(reply["content"]) for reply in session.replies if reply["stop_reason"] == "end_turn"]
    if got != answers or len(answers) != len(shift.jobs):
        bench.fail(
            "wrong-answers",
            tr(
                "Return a list of the model's final answers to all {count} jobs. You returned {got}.",
                count=len(shift.jobs),
                got=shown(got),
            ),
        )
    usages = [reply["usage"] for reply in session.replies]
    if (share := sum(usage[READ] for usage in usages) / sum(map(prompt_tokens, usages))) < _TARGET:
        code, message = _why_missed(shift, session.requests)
        bench.fail(
            code,
            tr(
                "{share:.1%} of the tokens sent were read from the cache, and the target is {target:.0%}. {message}",
                share=share,
                target=_TARGET,
                message=message,
            ),
        )


CASES: list[Case] = [serve_shift]
