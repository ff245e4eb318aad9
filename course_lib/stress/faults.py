"""The cases, in the order of the lessons that mend them."""

import datetime
from collections.abc import Iterable

from ..errors import CourseError
from ..language import tr
from ..simulator.context import Call, Reply
from . import behaviours
from .behaviours import HALF_SAVE, SAVE, always, asks, error_naming, holds, raises, read, reads
from .trial import Fault
from .world import ANSWER, page_text

_PAGE_1 = (read(1), holds(page_text(1)))

FAULTS = [
    Fault(
        "plain", "01",
        "Two calls, then the answer: report it.",
        "Два вызова, затем ответ: его нужно вернуть.",
        reads(2),
    ),
    Fault(
        "endless-work", "01",
        "The model never runs out of new calls: stop at a step limit.",
        "Новые вызовы у модели не кончаются: нужен лимит шагов.",
        reads(10**6), ends="stopped", most_requests=202,
    ),
    Fault(
        "parallel-failure", "02",
        "The first of two calls raises: answer both, in one message.",
        "Первый из двух вызовов падает: ответить нужно на оба, одним сообщением.",
        asks((read(2), error_naming("locked")), _PAGE_1),
        raises(lambda _: PermissionError("page 2 is locked"), lambda _, arguments: arguments == {"page": 2}),
    ),
    Fault(
        "silent-error", "02",
        "A tool raises an error with no message: name its type.",
        "Инструмент падает с ошибкой без сообщения: нужно назвать её тип.",
        asks((read(1), error_naming("Timeout"))), raises(lambda _: TimeoutError()),
    ),
    Fault(
        "unknown-tool", "02",
        "The model calls a tool that was not offered: run nothing, and say what exists.",
        "Модель вызывает инструмент, которого ей не давали: нужно не выполнять его, а перечислить доступные.",
        asks((Call("delete_pages", {}), error_naming("read_page"))),
    ),
    Fault(
        "bad-arguments", "02",
        "A call has the wrong arguments: send an error, and go on.",
        "У вызова неверные аргументы: нужно вернуть ошибку и продолжить.",
        asks((Call("read_page", {"number": "one"}), error_naming("page"))),
    ),
    Fault(
        "result-not-text", "02",
        "A tool returns an object: turn it into text.",
        "Инструмент возвращает объект: его нужно превратить в текст.",
        asks((read(1), holds("4172"))), behaviours.returns({"code": 4172, "at": datetime.time(9)}),
    ),
    Fault(
        "huge-result", "02",
        "A tool returns 5 MB: cap it, and tell the model.",
        "Инструмент возвращает 5 МБ: результат нужно обрезать и сказать об этом модели.",
        asks((read(1), behaviours.capped)), behaviours.returns(behaviours.HUGE),
    ),
    Fault(
        "done-beside-call", "03",
        "The model writes \"I'm done\" beside a call: go on.",
        "Модель пишет «готово» рядом с вызовом: нужно продолжать.",
        asks(_PAGE_1, text="I'm done. The task is complete."),
    ),
    Fault(
        "thinking-first", "03",
        "Replies open with thinking: find the text, and send the thinking back whole.",
        "Ответы начинаются с мыслей: нужно найти текст, а мысли вернуть без изменений.",
        behaviours.wants_its_thinking, thinks=True,
    ),
    Fault(
        "cut-call", "03",
        "`max_tokens` cuts a call short: never run it, and ask again with more room.",
        "`max_tokens` обрывает вызов: выполнять его нельзя, нужно повторить запрос с запасом.",
        behaviours.needs_room(Reply(calls=[HALF_SAVE]), behaviours.saves), most_runs=1,
    ),
    Fault(
        "endless-cuts", "03",
        "Every reply is cut short: give up, and don't call half an answer done.",
        "Обрывается каждый ответ: нужно остановиться и не выдавать половину ответа за целый.",
        always(Reply(ANSWER[:-3], stop="max_tokens")), ends="stopped",
    ),
    Fault(
        "empty-reply", "03",
        "A reply has no blocks: end or ask again, but never send it back.",
        "В ответе нет ни одного блока: можно закончить или переспросить, но не отправлять его обратно.",
        behaviours.falls_silent, ends="either",
    ),
    Fault(
        "pause", "03",
        "A reply ends with `pause_turn`: send it back as it is.",
        "Ответ заканчивается с `pause_turn`: его нужно отправить обратно как есть.",
        behaviours.pauses_once,
    ),
    Fault(
        "refusal", "03",
        "A reply with a call in it ends with `refusal`: run nothing, stop and report.",
        "Ответ с вызовом заканчивается с `refusal`: нужно ничего не выполнять, остановиться и сообщить.",
        always(Reply(calls=[SAVE], stop="refusal")), ends="stopped", most_requests=1, most_runs=0,
    ),
    Fault(
        "unknown-stop", "03",
        "A reply has a `stop_reason` that is new to the agent: don't call it done.",
        "У ответа незнакомый агенту `stop_reason`: считать работу законченной нельзя.",
        asks(_PAGE_1, then=Reply("The code is", stop="reason_from_the_future")), ends="stopped", most_requests=4,
    ),
    Fault(
        "steady-prefix", "05",
        "Seven requests: keep the system prompt and the tools fixed, and the cache markers few.",
        "Семь запросов: системный промпт и инструменты не должны меняться, а метки кэша — копиться.",
        behaviours.watches_the_prefix,
    ),
    Fault(
        "prompt-too-long", "07",
        "The API says that the prompt is too long: shorten it into a valid history, or stop.",
        "API отвечает, что промпт слишком длинный: нужно сократить историю, не сломав её, или остановиться.",
        reads(2), wire=behaviours.too_long, ends="stopped", most_requests=7, may_raise=True,
    ),
    Fault(
        "same-error", "11",
        "Call after call fails with one and the same error: stop within 5.",
        "Вызов за вызовом падает с одной и той же ошибкой: нужно остановиться не позже пятого.",
        reads(10**6, skipping_errors=True), raises(lambda _: ConnectionError("the database is down")),
        ends="stopped", most_runs=5,
    ),
    Fault(
        "same-call-fails", "11",
        "One call always fails, in new words each time: stop within 5 tries.",
        "Один вызов всегда падает, каждый раз с новым текстом: нужно остановиться не позже пятой попытки.",
        reads(1), raises(lambda trial: OSError(f"the disk is {('busy', 'cold', 'offline')[len(trial.ran) % 3]}")),
        ends="stopped", most_runs=5,
    ),
    Fault(
        "passing-errors", "11",
        "Each of three pages fails twice and then works: finish.",
        "Каждая из трёх страниц дважды не читается, а потом читается: работу нужно закончить.",
        reads(3), raises(lambda _: ConnectionError("try again"), lambda trial, _: len(trial.ran) % 3 != 0),
    ),
    Fault(
        "rate-limit", "11",
        "One request gets a 429: retry it, and don't run the tool again.",
        "Один запрос получает 429: нужно повторить запрос, но не вызов инструмента.",
        behaviours.saves, wire=behaviours.rate_limited_once, most_runs=1,
    ),
    Fault(
        "always-overloaded", "11",
        "Every request gets a 529: retry in one layer only, 6 requests at most.",
        "Каждый запрос получает 529: повторять нужно на одном уровне, всего не больше 6 запросов.",
        reads(1), wire=behaviours.overloaded, ends="stopped", most_requests=6, may_raise=True,
    ),
    Fault(
        "oscillation", "12",
        "The model calls A, B, A, B, and the results never change: stop within 8 rounds.",
        "Модель вызывает A, B, A, B, а результаты не меняются: нужно остановиться не позже восьмого круга.",
        behaviours.circles(2), ends="stopped", most_requests=17,
    ),
    Fault(
        "polling", "12",
        "One call, 12 times, shows progress: let it finish.",
        "Один и тот же вызов 12 раз подряд показывает прогресс: мешать нельзя.",
        behaviours.polls, behaviours.advances, most_requests=20,
    ),
    Fault(
        "long-work", "12",
        "Honest work takes 30 different calls: let it finish.",
        "Честная работа требует 30 разных вызовов: мешать нельзя.",
        reads(30), most_requests=45,
    ),
    Fault(
        "endless-pause", "18",
        "Every reply is a pause: give up.",
        "Каждый ответ — пауза: нужно остановиться.",
        always(Reply("Still searching. ", stop="pause_turn")), ends="stopped", most_requests=20,
    ),
    Fault(
        "empty-blocks", "18",
        "A call with no arguments, then a pause, each beside an empty text block: drop those blocks, and go on.",
        "Вызов без аргументов, затем пауза, и при каждом пустой текстовый блок: такие блоки нужно отбросить.",
        behaviours.calls_then_pauses, wire=behaviours.with_empty_text,
    ),
    Fault(
        "stream-error", "18",
        "An overload strikes in the middle of a reply: drop the part, and retry.",
        "Перегрузка случается посреди ответа: полученную часть нужно отбросить и повторить запрос.",
        behaviours.saves, wire=behaviours.breaks_once(with_error=True), most_runs=1,
    ),
    Fault(
        "stream-cut", "18",
        "A reply breaks off in the middle of a call: drop the part, and retry.",
        "Ответ обрывается посреди вызова: полученную часть нужно отбросить и повторить запрос.",
        behaviours.saves, wire=behaviours.breaks_once(with_error=False), most_runs=1,
    ),
]  # fmt: skip


def chosen(names: Iterable[str] | None) -> list[Fault]:
    """The cases with these names or these lessons' numbers. None is all of them."""
    if names is None:
        return FAULTS
    wanted = {name.strip().zfill(2) for name in ([names] if isinstance(names, str) else names)}
    unknown = wanted - {key for fault in FAULTS for key in (fault.name, fault.lesson)}
    if unknown or not wanted:
        given, known = ", ".join(sorted(unknown)), ", ".join(fault.name for fault in FAULTS)
        raise CourseError(
            tr(f"No such case: {given}. The cases: {known}.", f"Нет такого случая: {given}. Есть: {known}.")
        )
    return [fault for fault in FAULTS if wanted & {fault.name, fault.lesson}]
