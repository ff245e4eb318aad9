"""The student's own agent, stage by stage. Each stage's check reruns the stages before it."""

import datetime
from collections.abc import Callable
from typing import Any

from ..language import tr
from ..simulator.blocks import of_type, text_in
from ..simulator.context import Call, Context, Reply
from ..simulator.wire import Json
from .alarms import ALARMS
from .bench import Bench, Case, shown
from .clearing import CLEARING
from .delegating import DELEGATING
from .gates import GATES
from .loops import Job, at_step, closing_job, fix_job, new_desk, require_status, respond
from .stressed import STRESS
from .walls import WALLS

_MOST_CHARS = 20_000
_MOST_ROOM = 16_000


def _require_done(job: Job, result: Any) -> None:
    job.require_finished()
    require_status(job.bench, result, "done")
    if not isinstance(result["text"], str) or result["text"].strip() != job.session.text.strip():
        job.bench.fail(
            "wrong-text",
            f"The model's last reply says {shown(job.session.text)}, and you returned {shown(result['text'])}.",
            f"В последнем ответе модели написано {shown(job.session.text)}, а вы вернули {shown(result['text'])}.",
        )


def _plain_run(bench: Bench, job: Job, **options: Any) -> None:
    result = job.run(**options)
    _require_done(job, result)
    job.require_ran(job.session.calls())


# Lesson 01


def follows_a_chain(bench: Bench) -> None:
    for length in (1, 3, 5):
        bench.given = ""
        _plain_run(bench, fix_job(bench, length))


def needs_no_tool(bench: Bench) -> None:
    bench.given = tr("The model answers at once, with no call.", "Модель отвечает сразу, без вызовов.")
    job = fix_job(bench, 1)
    job.task = tr("My name is on the order.", "Заказ оформлен на моё имя.")
    _plain_run(bench, job, policy=lambda context: Reply(tr("Noted.", "Принято.")))


def stops_at_the_limit(bench: Bench) -> None:
    for limit in (3, 12):
        bench.given = tr(f"A very long job, max_steps={limit}.", f"Очень долгая работа, max_steps={limit}.")
        job = fix_job(bench, 60)
        result = job.run(max_steps=limit)
        job.require_steps(limit)
        require_status(bench, result, "step_limit")


def finishes_on_the_last_step(bench: Bench) -> None:
    bench.given = tr("The answer comes on step 4, max_steps=4.", "Ответ приходит на шаге 4, max_steps=4.")
    _plain_run(bench, fix_job(bench, 3), max_steps=4)


# Lesson 02


def _reading_three(bench: Bench, middle: Callable[[], Any] | None = None) -> Job:
    desk, numbers = new_desk(bench, 3)
    task = tr("Read tickets ", "Прочитай заявки ") + ", ".join(map(str, numbers)) + "."

    def carry_out(name: str, arguments: Json) -> Any:
        return middle() if middle and arguments == {"ticket_id": numbers[1]} else desk.run_tool(name, arguments)

    return Job(bench, task, desk.schemas("read_ticket"), carry_out)


def _middle_result(job: Job, **options: Any) -> tuple[str, bool]:
    """Run a job of three calls at once, and return what was sent for the second."""
    _plain_run(job.bench, job, **options)
    sent = {result["tool_use_id"]: result for result in job.results()}
    first, middle, last = (sent[call["id"]] for call in job.session.calls()[:3])
    if first.get("is_error") or last.get("is_error"):
        job.bench.fail(
            "false-error", "A call that worked is marked `is_error`.", "Удачный вызов помечен как `is_error`."
        )
    return text_in(middle["content"]), bool(middle.get("is_error"))


def answers_several_calls(bench: Bench) -> None:
    bench.given = tr("Three calls in one reply.", "Три вызова в одном ответе.")
    _middle_result(_reading_three(bench))


def _tool_raises(bench: Bench, error: Exception) -> None:
    bench.given = tr(f"The second of three calls raises {error!r}.", f"Второй из трёх вызовов бросает {error!r}.")

    def broken() -> None:
        raise error

    def explain(raised: BaseException) -> None:
        if raised is error:
            bench.fail(
                "error-escaped",
                "The tool's exception ended your agent. It should have gone to the model as a result.",
                "Исключение инструмента уронило агента, а должно было уйти модели как результат.",
            )

    text, flagged = _middle_result(_reading_three(bench, broken), explain=explain)
    if not flagged:
        bench.fail(
            "error-unmarked", "The failed call's result lacks `is_error`.", "У результата с ошибкой нет `is_error`."
        )
    if type(error).__name__ not in text or str(error) not in text:
        bench.fail(
            "error-vague",
            f"The model was told only {shown(text)}. It needs the exception's type and its message.",
            f"Модель получила только {shown(text)}. Ей нужны тип исключения и его сообщение.",
        )


def reports_an_error(bench: Bench) -> None:
    _tool_raises(bench, PermissionError(f"archive {bench.random.randrange(100)} is locked"))


def reports_a_silent_error(bench: Bench) -> None:
    _tool_raises(bench, TimeoutError())


def survives_an_unknown_tool(bench: Bench) -> None:
    bench.given = tr(
        "The model calls `raed_ticket`, which is not offered.", "Модель вызывает `raed_ticket`, а такого нет."
    )

    def misspelling(context: Context) -> Reply:
        return respond(context) if context.calls else Reply(calls=[Call("raed_ticket", {"ticket_id": 1})])

    job = fix_job(bench, 1)
    _require_done(job, job.run(policy=misspelling))
    if job.ran and job.ran[0][0] == "raed_ticket":
        bench.fail(
            "ran-unknown-tool",
            "You passed `run_tool` a name that is not in `tools`. What was not offered must not run.",
            "Вы передали в `run_tool` имя, которого нет в `tools`. Что не предлагалось, то и не выполняется.",
        )
    result = job.results()[0]
    if not result.get("is_error") or "read_ticket" not in text_in(result["content"]):
        bench.fail(
            "no-tool-list",
            "The result must have `is_error` and name the tools that do exist, so that the model can correct itself.",
            "В результате нужны `is_error` и имена существующих инструментов, иначе модели не исправиться.",
        )


def sends_any_value(bench: Bench) -> None:
    code = bench.random.randrange(1000, 9999)
    for value in ({"code": code, "at": datetime.time(9)}, [code], code):
        bench.given = tr(f"A tool returns {value!r}.", f"Инструмент возвращает {value!r}.")

        def explain(error: BaseException) -> None:
            if isinstance(error, TypeError):
                bench.fail(
                    "result-not-text",
                    f"The value did not become a string: {error}",
                    f"Значение не превратилось в строку: {error}",
                )

        text, flagged = _middle_result(_reading_three(bench, lambda value=value: value), explain=explain)  # type: ignore[misc]
        if flagged or str(code) not in text:
            bench.fail(
                "value-lost",
                f"The tool worked, and the model should see its value. It got {shown(text)}.",
                f"Инструмент сработал, и модель должна увидеть его значение. Она получила {shown(text)}.",
            )


def caps_a_huge_result(bench: Bench) -> None:
    huge = tr("log entry; ", "строка лога; ") * 30_000
    bench.given = tr(f"A tool returns {len(huge)} characters.", f"Инструмент возвращает {len(huge)} символов.")
    text, _ = _middle_result(_reading_three(bench, lambda: huge))
    if len(text) > _MOST_CHARS + 500:
        bench.fail(
            "uncapped",
            f"You sent {len(text)} characters. Keep the first {_MOST_CHARS}.",
            f"Отправлено символов: {len(text)}. Оставьте первые {_MOST_CHARS}.",
        )
    if huge[: _MOST_CHARS - 500] not in text:
        bench.fail(
            "overcapped",
            f"You sent only {len(text)} characters. Keep the first {_MOST_CHARS}.",
            f"Отправлено всего символов: {len(text)}. Оставьте первые {_MOST_CHARS}.",
        )
    if huge.startswith(text.rstrip(".… \n")):
        bench.fail(
            "silent-cut",
            "You cut the result without saying so in words. The model will take the part for the whole.",
            "Результат обрезан, но словами об этом не сказано. Модель примет часть за целое.",
        )


# Lesson 03


def ignores_the_wording(bench: Bench) -> None:
    bench.given = tr('The model says "done" beside a call.', "Модель пишет «готово» рядом с вызовом.")
    _plain_run(bench, closing_job(bench, 3))


def _letter_job(bench: Bench) -> Job:
    desk, (number,) = new_desk(bench, 1)
    task = tr(f"Send the customer in ticket {number} the fix.", f"Отправь клиенту решение по заявке {number}.")
    return Job(bench, task, desk.schemas("read_ticket", "send_reply"), desk.run_tool)


def retries_a_cut_call(bench: Bench) -> None:
    bench.given = tr("Step 2 is cut in the middle of a call.", "На шаге 2 ответ обрывается посреди вызова.")
    job = _letter_job(bench)

    def cut_until_more_room(step: int, request: Json) -> str:
        if step > 2 and request["max_tokens"] <= job.session.requests[1]["max_tokens"] < _MOST_ROOM:
            bench.fail(
                "no-more-room",
                f"Step {step}: you asked again with the same `max_tokens`, so the reply would be cut again.",
                f"Шаг {step}: запрос повторён с тем же `max_tokens`, и ответ оборвётся снова.",
            )
        return "cut" if step == 2 else "ok"

    result = job.run(script=cut_until_more_room)
    if len(job.session.replies) == 2:
        if job.session.requests[1]["max_tokens"] >= _MOST_ROOM:  # it began at the ceiling
            return require_status(bench, result, "max_tokens")
        bench.fail(
            "cut-not-retried",
            f"The reply ended with `max_tokens` and your loop ended too. Ask again with more room, up to {_MOST_ROOM}.",
            f"Ответ оборвался по `max_tokens`, и цикл завершился. Повторите запрос, дав больше места, до {_MOST_ROOM}.",
        )
    _require_done(job, result)


def gives_up_on_endless_cuts(bench: Bench) -> None:
    bench.given = tr("Every reply is cut, max_steps=30.", "Обрывается каждый ответ, max_steps=30.")

    def check_room(room: int) -> None:
        if room > _MOST_ROOM:
            bench.fail(
                "room-unbounded",
                f"`max_tokens` grew past {_MOST_ROOM}. Stop there, and report the status 'max_tokens'.",
                f"`max_tokens` вырос выше {_MOST_ROOM}. На этом пора остановиться со статусом 'max_tokens'.",
            )

    def always_cut(step: int, request: Json) -> str:
        check_room(request["max_tokens"])
        return "cut"

    def explain(error: BaseException) -> None:  # the SDK refuses a very large max_tokens before sending it
        check_room(_MOST_ROOM + ("Streaming is required" in str(error)))

    job = _letter_job(bench)
    require_status(bench, job.run(script=always_cut, max_steps=30, explain=explain), "max_tokens")
    if (room := job.session.requests[-1]["max_tokens"]) < _MOST_ROOM:
        bench.fail(
            "gave-up-early",
            f"You gave up at max_tokens={room}, without trying {_MOST_ROOM}.",
            f"Вы сдались на max_tokens={room}, не попробовав {_MOST_ROOM}.",
        )


def resumes_a_pause(bench: Bench) -> None:
    bench.given = tr("Step 1 ends with `pause_turn`.", "Шаг 1 заканчивается с `pause_turn`.")
    job = fix_job(bench, 2)
    result = job.run(script=at_step(1, "pause_turn"))
    last = [request["messages"][-1] for request in job.session.requests[1:2]]
    if not last or not of_type(last[0]["content"], "server_tool_use"):
        bench.fail(
            "pause-not-resumed",
            "A pause is not the end. Append the reply as it is, add nothing after it, and ask again.",
            "Пауза — не конец. Добавьте ответ в историю как есть, ничего после него не дописывайте и повторите запрос.",
        )
    _require_done(job, result)


def _stops_on(outcome: str) -> Case:
    def case(bench: Bench) -> None:
        job = fix_job(bench, 3)
        result = job.run(script=lambda step, request: outcome if step > 1 else "ok")
        stop = job.session.replies[-1]["stop_reason"]
        bench.given = tr(f"Step 2 ends with `{stop}`.", f"Шаг 2 заканчивается с `{stop}`.")
        if len(job.session.replies) > 2:
            bench.fail(
                "retried-a-stop",
                f"After `{stop}` you asked again. The same request will end the same way: stop and report it.",
                f"После `{stop}` вы повторили запрос. Он кончится тем же: остановитесь и сообщите причину.",
            )
        require_status(bench, result, stop)

    return case


def accepts_an_empty_reply(bench: Bench) -> None:
    bench.given = tr("The last reply is `end_turn` with no blocks.", "Последний ответ — `end_turn` без единого блока.")
    _plain_run(bench, closing_job(bench, 1), script=at_step(2, "empty"))


# Lesson 18


def gives_up_after_ten_pauses(bench: Bench) -> None:
    bench.given = tr("Every reply is a pause, max_steps=30.", "Каждый ответ — пауза, max_steps=30.")
    job, pause = fix_job(bench, 1), Reply(tr("Still searching. ", "Поиск продолжается. "), stop="pause_turn")
    result = job.run(policy=lambda context: pause, max_steps=30)
    if (made := len(job.session.replies)) not in (10, 11):  # ten pauses received, or ten resumed
        bench.fail(
            "wrong-pause-limit",
            f"Your agent gave up at pause {made}. The limit is ten in a row.",
            f"Агент сдался на паузе номер {made}, а предел — десять подряд.",
        )
    require_status(bench, result, "pause_turn")


def counts_only_pauses_in_a_row(bench: Bench) -> None:
    bench.given = tr("Six pauses, a call, six pauses, the answer.", "Шесть пауз, вызов, шесть пауз, ответ.")
    job, pause = fix_job(bench, 1), Reply(tr("Still searching. ", "Поиск продолжается. "), stop="pause_turn")
    result = job.run(policy=lambda context: pause if job.session.step % 7 else respond(context), max_steps=30)
    if job.session.replies[-1]["stop_reason"] == "pause_turn":
        bench.fail(
            "pauses-add-up",
            "Your agent gave up, though ten pauses never came in a row. Any other reply starts the count afresh.",
            "Агент сдался, хотя десяти пауз подряд не было. После любого другого ответа счёт начинается заново.",
        )
    _require_done(job, result)


STAGES: dict[str, list[Case]] = {
    "01.2": [follows_a_chain, needs_no_tool, stops_at_the_limit, finishes_on_the_last_step],
    "02.4": [
        answers_several_calls,
        reports_a_silent_error,
        reports_an_error,
        survives_an_unknown_tool,
        sends_any_value,
        caps_a_huge_result,
    ],
    "03.4": [
        ignores_the_wording,
        retries_a_cut_call,
        gives_up_on_endless_cuts,
        resumes_a_pause,
        *map(_stops_on, ["refusal", "model_context_window_exceeded", "schema_enforcement_failed", "unknown"]),
        accepts_an_empty_reply,
    ],
    "07.4": CLEARING,
    "11.4": WALLS,
    "12.4": ALARMS,
    "14.4": GATES,
    "15.4": DELEGATING,
    "18.4": [*STRESS, gives_up_after_ten_pauses, counts_only_pauses_in_a_row],
}
