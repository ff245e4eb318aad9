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
                    f"Your code raised {error!r}. A cache field may be None, which means no tokens.",
                    f"Ваш код упал с ошибкой {error!r}. В полях кэша бывает None: это значит, что токенов нет.",
                )

        got = bench.call(copy.deepcopy(usage), dict(prices), explain=explain)
        model = Model(prices["input"], prices["output"], prices["cache_read"])
        if not _near(got, wanted := model.cost(usage)):
            _explain_price(bench, got, usage, plain, model)
            bench.wrong_result(got, round(wanted, 6))


def _explain_price(bench: Bench, got: Any, usage: Json, plain: Json, model: Model) -> None:
    wanted, read, written = model.cost(usage), usage[_READ] or 0, usage[_WRITTEN] or 0
    guesses = {
        "price-per-token": (wanted * 1e6, "Prices are for a million tokens.", "Цены даны за миллион токенов."),
        "ignores-cache": (
            model.cost(plain),
            "That is the price of `input_tokens` and the output alone. Cached tokens are counted apart, and cost too.",
            "Это цена одних `input_tokens` и ответа. Токены кэша считаются отдельно, и они не бесплатны.",
        ),
        "subtracts-cache": (
            wanted - (read + written) * model.input / 1e6,
            "You seem to take the cached tokens out of `input_tokens`. They were never in it.",
            "Похоже, вы вычитаете токены кэша из `input_tokens`. Их там и не было.",
        ),
        "read-at-full-price": (
            wanted + read * (model.input - model.cache_read) / 1e6,
            "You seem to pay the full input price for tokens that were read from the cache.",
            "Похоже, за прочитанное из кэша вы платите полную цену входа.",
        ),
        "one-write-price": (
            model.cost(usage | {"cache_creation": None}),
            "You seem to price all writes alike. A write for an hour is dearer.",
            "Похоже, любая запись у вас стоит одинаково. Запись на час дороже.",
        ),
        "writes-twice": (
            wanted + written * model.input * _WRITE["5m"] / 1e6,
            "You seem to pay for writes twice: `cache_creation` only splits up `cache_creation_input_tokens`.",
            "Похоже, запись оплачена дважды: `cache_creation` лишь делит на части `cache_creation_input_tokens`.",
        ),
    }
    for code, (amount, english, russian) in guesses.items():
        if _near(got, amount):
            bench.fail(
                code,
                f"You returned {got:.6f}, and the price is {wanted:.6f}. {english}",
                f"Вы вернули {got:.6f}, а цена — {wanted:.6f}. {russian}",
            )
    if isinstance(got, int | float):
        base, reads = model.cost(plain), read * model.cache_read / 1e6
        writes = abs(wanted - base - reads)  # never "-0.000000"
        bench.fail(
            "wrong-sum",
            f"You returned {got:.6f}, and the price is {wanted:.6f}: {base:.6f} for uncached input and output, "
            f"{reads:.6f} for reads and {writes:.6f} for writes. Which of your terms differs?",
            f"Вы вернули {got:.6f}, а цена — {wanted:.6f}: {base:.6f} за вход мимо кэша и выход, "
            f"{reads:.6f} за чтение и {writes:.6f} за запись. Какое слагаемое у вас другое?",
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

    yield before, after, None, "appending-breaks", tr("Messages were only appended.", "Сообщения только дописаны.")
    for i in (bench.random.randrange(1, 5), 0, 6):
        edited = put(put(after, 6, content=[_text("?")]), i, content=[*history[i]["content"], _text("!")])
        said = tr(f"The first message that differs has index {i}.", f"Первое отличие — в сообщении с индексом {i}.")
        yield before, edited, f"messages.{i}", "wrong-message", said
    changes: Json = {"system": [_text("B")], "tools": tools[::-1], "model": "b"}
    for name, value in changes.items():
        said = tr(f"Only `{name}` differs.", f"Отличается только `{name}`.")
        if name == "tools":
            said = tr("The same tools come in another order.", "Те же инструменты идут в другом порядке.")
        yield before, after | {name: value}, name, f"misses-{name}", said
    several = put(after, 2, content=[_text("?")])
    for name, value in changes.items():
        several = several | {name: value}
        differ = ", ".join(key for key in before if before[key] != several[key])
        said = tr(
            f"These parts differ: {differ}. The cache belongs to one model, which reads tools, system, then messages.",
            f"Отличаются: {differ}. Кэш у каждой модели свой, а читает она сначала tools, потом system и messages.",
        )
        yield before, several, name, "wrong-order", said
    said = tr(
        "Only cache markers moved, and they are no part of the text.", "Сдвинулись лишь метки кэша, а они не текст."
    )
    yield marked(before, 6), marked(after, 8), None, "counts-marker", said
    both = {"system": [_text("A") | _MARK], "tools": [*tools[:2], tools[2] | _MARK]}
    yield before, after | both, None, "counts-marker", said
    said = tr("A string became one text block with the same words.", "Строка стала текстовым блоком с теми же словами.")
    yield put(before, 0, content=f"#{numbers[0]}"), after, None, "counts-spelling", said
    yield before, after | {"system": "A"}, None, "counts-spelling", said
    said = tr(
        "Only `max_tokens` differs, which is not in the prompt.", "Изменился лишь `max_tokens`, а он не в промпте."
    )
    yield before, after | {"max_tokens": 500} | _MARK, None, "counts-setting", said
    said = tr("The first request has no `tools` or `system`.", "В первом запросе нет ни `tools`, ни `system`.")
    bare = {"model": "a", "messages": history[:1]}
    yield bare, bare | {"system": "A"}, "system", "misses-system", said
    said = tr("Only one tool's description differs.", "Отличается только описание одного инструмента.")
    yield before, after | {"tools": [tools[0] | {"description": "?"}, *tools[1:]]}, "tools", "misses-field", said
    said = tr("Only the input of a call in message 3 differs.", "Отличается только input вызова в сообщении 3.")
    call = {"type": "tool_use", "id": "c", "name": "read_ticket"}
    old, new = ([call | {"input": {"ticket_id": n}}] for n in numbers[:2])
    yield put(before, 3, content=old), put(after, 3, content=new), "messages.3", "misses-field", said
    said = tr("Only the role of message 5 differs.", "Отличается только роль сообщения 5.")
    yield before, put(after, 5, role="user"), "messages.5", "misses-role", said


def first_cache_break(bench: Bench) -> None:
    for before, after, wanted, code, happened in _pairs(bench):
        bench.given, lent = happened, (copy.deepcopy(before), copy.deepcopy(after))
        got = bench.call(*lent)
        if lent != (before, after):
            bench.fail(
                "changes-request",
                "Your function changed a request that it was given. A tool for diagnosis must leave them as they are.",
                "Функция изменила переданный ей запрос. Диагностика должна оставлять запросы как есть.",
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
                "You seem to count an entry's life from its write. Every read starts it anew.",
                "Похоже, срок жизни у вас идёт с момента записи. Каждое чтение запускает его заново.",
            ),
            "miss-not-written": (
                _costs(times, read, rewrite=False),
                "You seem to pay the plain price after an entry expires. That request writes it again.",
                "Похоже, после истечения срока вы платите обычную цену. А такой запрос снова пишет в кэш.",
            ),
        }
        if start == 0:
            guesses["minute-zero"] = (
                {name: cost + _WRITE.get(name, 1) for name, cost in _costs(times[1:], read).items()},
                "You seem to forget the request at minute 0. In an `if`, the number 0 is as false as None.",
                "Похоже, запрос на минуте 0 у вас забывается. В `if` число 0 ложно, как и None.",
            )
        for name, cost in wanted.items():
            if _near(got[name], cost):
                continue
            code = next((code for code in guesses if _near(got[name], guesses[code][0][name])), "wrong-cost")
            _, english, russian = guesses.get(code) or (
                None,
                "The first request finds nothing, and after a pause of a whole lifetime the entry is gone.",
                "Первый запрос ничего не находит, а после паузы в целый срок жизни кэш снова пуст.",
            )
            bench.fail(
                code,
                f'"{name}" is {shown(got[name])}, and should be {cost:g}. {english if name != "none" else ""}'.strip(),
                f'В "{name}" стоит {shown(got[name])}, а нужно {cost:g}. {russian if name != "none" else ""}'.strip(),
            )
        if got["best"] not in [name for name, cost in wanted.items() if _near(cost, min(wanted.values()))]:
            bench.fail(
                "wrong-best",
                f'Your three costs are right, but "best" is {shown(got["best"])}, which is not the cheapest of them.',
                f'Все три цены верны, но в "best" стоит {shown(got["best"])}, а это не самый дешёвый вариант.',
            )


def _audit_shift(shift: Shift, session: Session, request: Json) -> None:
    bench, step, system = session.bench, session.step, text_in(request.get("system"))
    said = "".join(text_in(turn["content"]) for turn in merged(request["messages"]) if turn["role"] == "user")
    jobs = [job for job in shift.jobs if job["task"] in said]
    if len(jobs) != 1 or any(request["messages"] == earlier["messages"] for earlier in session.requests):
        bench.fail(
            "not-one-job",
            f"Request {step} is not a new step of exactly one job. Each job has a conversation of its own.",
            f"Запрос {step} — не очередной шаг ровно одного поручения. У каждого поручения свой диалог.",
        )
    names = {tool["name"] for tool in request.get("tools") or []}
    lacks = {
        "no-tools": (names != {tool["name"] for tool in shift.tools}, "some of the tools", "части инструментов"),
        "no-handbook": (shift.handbook not in system, "the handbook in `system`", "справочника в `system`"),
        "no-time": (jobs[0]["time"] not in system + said, "its job's time", "времени поручения"),
    }
    for code, (lacking, english, russian) in lacks.items():
        if lacking:
            bench.fail(
                code,
                f"Request {step} lacks {english}. The model must be told as much as before.",
                f"В запросе {step} нет {russian}. Модель должна знать столько же, сколько раньше.",
            )


def _why_missed(shift: Shift, requests: list[Json]) -> tuple[str, str, str]:
    for step, request in enumerate(requests, 1):
        if request["tools"] != requests[0]["tools"]:
            return (
                "tools-unstable",
                f"Request {step} differs from request 1 even before the system prompt begins.",
                f"Запрос {step} расходится с запросом 1 ещё до начала системного промпта.",
            )
    if len({text_in(request["system"]).partition(shift.handbook)[0] for request in requests}) > 1:
        return (
            "changes-before-handbook",
            "The text in front of the handbook changes from job to job.",
            "Текст перед справочником меняется от поручения к поручению.",
        )
    if not any(block.get("cache_control") for block in as_blocks(requests[0]["system"])):
        return (
            "no-shared-breakpoint",
            "The jobs begin alike, but the system prompt has no breakpoint, so no entry ends where they part.",
            "Поручения начинаются одинаково, но в системном промпте нет точки кэша, и общее начало не сохраняется.",
        )
    return (
        "breakpoint-misplaced",
        "The jobs begin alike, but no breakpoint stands just where their common part ends.",
        "Поручения начинаются одинаково, но там, где кончается их общая часть, нет точки кэша.",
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
            f"Return a list of the model's final answers to all {len(shift.jobs)} jobs. You returned {shown(got)}.",
            f"Нужен список итоговых ответов модели на все поручения (их {len(shift.jobs)}). Вы вернули {shown(got)}.",
        )
    usages = [reply["usage"] for reply in session.replies]
    if (share := sum(usage[_READ] for usage in usages) / sum(map(prompt_tokens, usages))) < _TARGET:
        code, english, russian = _why_missed(shift, session.requests)
        bench.fail(
            code,
            f"{share:.1%} of the tokens sent were read from the cache, and the target is {_TARGET:.0%}. {english}",
            f"Из кэша прочитано {share:.1%} отправленных токенов, а нужно {_TARGET:.0%}. {russian}",
        )


CASES: dict[str, list[Case]] = {
    "05.1": [price],
    "05.2": [first_cache_break],
    "05.3": [best_lifetime],
    "05.4": [serve_shift],
}
