"""Checks for lesson 05, the prompt cache."""

import copy
from collections.abc import Iterator
from itertools import accumulate
from math import isclose
from typing import Any

from ..language import tr
from ..models import Model, prompt_tokens
from ..scenarios import _desk_policy as desk_policy
from ..scenarios.desk import Desk
from ..scenarios.shift import Shift
from ..simulator.blocks import as_blocks, merged, text_in
from ..simulator.context import Reply
from ..simulator.wire import Json
from .bench import Bench, Case, shown
from .session import Session

_READ, _WRITTEN = "cache_read_input_tokens", "cache_creation_input_tokens"
_MARK = {"cache_control": {"type": "ephemeral"}}
_MINUTES, _WRITE = {"5m": 5, "1h": 60}, {"5m": 1.25, "1h": 2}
_TARGET = 0.8


def _near(got: Any, wanted: float) -> bool:
    return isinstance(got, int | float) and isclose(got, wanted, rel_tol=1e-4, abs_tol=1e-6)


def price(bench: Bench) -> None:
    pick = bench.random.randrange
    for read, short, long in ((0, 0, 0), (1, 0, 0), (1, 1, 0), (1, 1, 1), (0, 0, 1), (None, 0, 0)):
        prices = {"input": pick(2, 6), "output": pick(10, 26), "cache_read": pick(11, 19) / 100}
        short, long = short * pick(2000, 9000), long * pick(10_000, 30_000)
        plain = {"input_tokens": pick(100, 900), "output_tokens": pick(100, 900)}
        split = {"ephemeral_5m_input_tokens": short, "ephemeral_1h_input_tokens": long}
        cached: Json = {_READ: read and pick(40_000, 90_000), _WRITTEN: short + long, "cache_creation": split}
        usage = plain | (dict.fromkeys(cached) if read is None else cached)
        bench.given = f"price({usage}, {prices})"

        def explain(error: BaseException) -> None:
            if "NoneType" in str(error):
                bench.fail(
                    "none-field",
                    tr("Your code raised {error!r}. A cache field may be None, which means no tokens.", error=error),
                )

        got = bench.call(copy.deepcopy(usage), dict(prices), explain=explain)
        model = Model(prices["input"], prices["output"], prices["cache_read"])
        if not _near(got, wanted := model.cost(usage)):
            _explain_price(bench, got, usage, plain, model)
            bench.wrong_result(got, round(wanted, 6))


def _explain_price(bench: Bench, got: Any, usage: Json, plain: Json, model: Model) -> None:
    wanted, read, written = model.cost(usage), usage[_READ] or 0, usage[_WRITTEN] or 0
    guesses = {
        "price-per-token": (wanted * 1e6, tr("Prices are for a million tokens.")),
        "ignores-cache": (
            model.cost(plain),
            tr(
                "That is the price of `input_tokens` and the output alone. "
                "Cached tokens are counted apart, and cost too."
            ),
        ),
        "subtracts-cache": (
            wanted - (read + written) * model.input / 1e6,
            tr("You seem to take the cached tokens out of `input_tokens`. They were never in it."),
        ),
        "read-at-full-price": (
            wanted + read * (model.input - model.cache_read) / 1e6,
            tr("You seem to pay the full input price for tokens that were read from the cache."),
        ),
        "one-write-price": (
            model.cost(usage | {"cache_creation": None}),
            tr("You seem to price all writes alike. A write for an hour is dearer."),
        ),
        "writes-twice": (
            wanted + written * model.input * _WRITE["5m"] / 1e6,
            tr("You seem to pay for writes twice: `cache_creation` only splits up `cache_creation_input_tokens`."),
        ),
    }
    for code, (amount, message) in guesses.items():
        if _near(got, amount):
            bench.fail(
                code,
                tr(
                    "You returned {got:.6f}, and the price is {wanted:.6f}. {message}",
                    got=got,
                    wanted=wanted,
                    message=message,
                ),
            )
    if isinstance(got, int | float):
        base, reads = model.cost(plain), read * model.cache_read / 1e6
        writes = abs(wanted - base - reads)  # never "-0.000000"
        bench.fail(
            "wrong-sum",
            tr(
                "You returned {got:.6f}, and the price is {wanted:.6f}: {base:.6f} for uncached input and output, "
                "{reads:.6f} for reads and {writes:.6f} for writes. Which of your terms differs?",
                got=got,
                wanted=wanted,
                base=base,
                reads=reads,
                writes=writes,
            ),
        )


def _text(words: str) -> Json:
    return {"type": "text", "text": words}


def _pairs(bench: Bench) -> Iterator[tuple[Json, Json, str | None, str, str]]:
    """Two requests, the answer, a code for getting it wrong, and what happened between them."""
    tools = Desk().schemas("read_ticket", "search_tickets", "close_ticket")
    numbers = bench.random.sample(range(100, 999), 9)
    history: list[Json] = [
        {"role": ("user", "assistant")[i % 2], "content": [_text(f"#{n}")]} for i, n in enumerate(numbers)
    ]
    before: Json = {"messages": history[:7], "system": [_text("A")], "tools": tools, "model": "a", "max_tokens": 99}
    after = before | {"messages": history}

    def put(request: Json, index: int, **fields: Any) -> Json:
        return request | {"messages": [m | fields if i == index else m for i, m in enumerate(request["messages"])]}

    def marked(request: Json, index: int) -> Json:
        return put(request, index, content=[history[index]["content"][0] | _MARK])

    yield before, after, None, "appending-breaks", tr("Messages were only appended.")
    for i in (bench.random.randrange(1, 5), 0, 6):
        edited = put(put(after, 6, content=[_text("?")]), i, content=[*history[i]["content"], _text("!")])
        said = tr("The first message that differs has index {i}.", i=i)
        yield before, edited, f"messages.{i}", "wrong-message", said
    changes: Json = {"system": [_text("B")], "tools": tools[::-1], "model": "b"}
    for name, value in changes.items():
        said = tr("Only `{name}` differs.", name=name)
        if name == "tools":
            said = tr("The same tools come in another order.")
        yield before, after | {name: value}, name, f"misses-{name}", said
    several = put(after, 2, content=[_text("?")])
    for name, value in changes.items():
        several = several | {name: value}
        differ = ", ".join(key for key in before if before[key] != several[key])
        said = tr(
            "These parts differ: {differ}. The cache belongs to one model, which reads tools, system, then messages.",
            differ=differ,
        )
        yield before, several, name, "wrong-order", said
    said = tr("Only cache markers moved, and they are no part of the text.")
    yield marked(before, 6), marked(after, 8), None, "counts-marker", said
    both = {"system": [_text("A") | _MARK], "tools": [*tools[:2], tools[2] | _MARK]}
    yield before, after | both, None, "counts-marker", said
    said = tr("A string became one text block with the same words.")
    yield put(before, 0, content=f"#{numbers[0]}"), after, None, "counts-spelling", said
    yield before, after | {"system": "A"}, None, "counts-spelling", said
    said = tr("Only `max_tokens` differs, which is not in the prompt.")
    yield before, after | {"max_tokens": 500} | _MARK, None, "counts-setting", said
    said = tr("The first request has no `tools` or `system`.")
    bare = {"model": "a", "messages": history[:1]}
    yield bare, bare | {"system": "A"}, "system", "misses-system", said
    said = tr("Only one tool's description differs.")
    yield before, after | {"tools": [tools[0] | {"description": "?"}, *tools[1:]]}, "tools", "misses-field", said
    said = tr("Only the input of a call in message 3 differs.")
    call = {"type": "tool_use", "id": "c", "name": "read_ticket"}
    old, new = ([call | {"input": {"ticket_id": n}}] for n in numbers[:2])
    yield put(before, 3, content=old), put(after, 3, content=new), "messages.3", "misses-field", said
    said = tr("Only the role of message 5 differs.")
    yield before, put(after, 5, role="user"), "messages.5", "misses-role", said


def first_cache_break(bench: Bench) -> None:
    for before, after, wanted, code, happened in _pairs(bench):
        bench.given, lent = happened, (copy.deepcopy(before), copy.deepcopy(after))
        got = bench.call(*lent)
        if lent != (before, after):
            bench.fail(
                "changes-request",
                tr(
                    "Your function changed a request that it was given. "
                    "A tool for diagnosis must leave them as they are."
                ),
            )
        if got != wanted:
            bench.wrong_result(got, wanted, code)


def _costs(times: list[int], read: float, *, refresh: bool = True, rewrite: bool = True) -> dict[str, float]:
    costs: dict[str, float] = {"none": len(times)}
    for name, life in _MINUTES.items():
        costs[name], used = 0, None
        for time in times:
            alive = used is not None and time - used < life
            costs[name] += read if alive else _WRITE[name] if rewrite or used is None else 1
            used = time if refresh or not alive else used
    return costs


def best_lifetime(bench: Bench) -> None:
    pick = bench.random.randrange
    patterns = [
        [pick(2, 5) for _ in range(pick(8, 12))],
        [pick(10, 50) for _ in range(pick(6, 9))],
        [pick(70, 200) for _ in range(3)],
        [1, 2, pick(70, 99), 1, 1, pick(6, 50), 3],
        [],
        [5, 4, 60, 59],
    ]
    for gaps, start in [*((gaps, pick(1, 3)) for gaps in patterns), ([2, 2], 0)]:
        times, read = list(accumulate(gaps, initial=start)), bench.random.choice([0.05, 0.1])
        bench.given = f"best_lifetime({times}, {read})"
        got, wanted = bench.call(list(times), read), _costs(times, read)
        bench.require_keys(got, "none", "5m", "1h", "best")
        guesses = {
            "no-refresh": (
                _costs(times, read, refresh=False),
                tr("You seem to count an entry's life from its write. Every read starts it anew."),
            ),
            "miss-not-written": (
                _costs(times, read, rewrite=False),
                tr("You seem to pay the plain price after an entry expires. That request writes it again."),
            ),
        }
        if start == 0:
            guesses["minute-zero"] = (
                {name: cost + _WRITE.get(name, 1) for name, cost in _costs(times[1:], read).items()},
                tr("You seem to forget the request at minute 0. In an `if`, the number 0 is as false as None."),
            )
        for name, cost in wanted.items():
            if _near(got[name], cost):
                continue
            code = next((code for code in guesses if _near(got[name], guesses[code][0][name])), "wrong-cost")
            _, message = guesses.get(code) or (
                None,
                tr("The first request finds nothing, and after a pause of a whole lifetime the entry is gone."),
            )
            bench.fail(
                code,
                tr(
                    '"{name}" is {got}, and should be {cost:g}. {message}',
                    name=name,
                    got=shown(got[name]),
                    cost=cost,
                    message=message if name != "none" else "",
                ).strip(),
            )
        if got["best"] not in [name for name, cost in wanted.items() if _near(cost, min(wanted.values()))]:
            bench.fail(
                "wrong-best",
                tr(
                    'Your three costs are right, but "best" is {best}, which is not the cheapest of them.',
                    best=shown(got["best"]),
                ),
            )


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
            tr("The jobs begin alike, but the system prompt has no breakpoint, so no entry ends where they part."),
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
    if (share := sum(usage[_READ] for usage in usages) / sum(map(prompt_tokens, usages))) < _TARGET:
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


CASES: dict[str, list[Case]] = {
    "05.1": [price],
    "05.2": [first_cache_break],
    "05.3": [best_lifetime],
    "05.4": [serve_shift],
}
