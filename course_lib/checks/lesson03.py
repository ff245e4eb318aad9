"""Checks for lesson 03, stop_reason."""

import copy
import re

from ..language import tr
from ..scenarios._choosing import continuing
from ..simulator.blocks import merged, text_in
from ..simulator.context import Context, Reply
from ..simulator.wire import Json
from .bench import Bench, Case, shown
from .loops import at_step, closing_job, require_status
from .session import Script, Session

_MOST_PIECES = 10


def audit_endings(bench: Bench) -> None:
    done, silent = tr("All done.", "Всё готово."), tr("Closed: 201, 202.", "Закрыты: 201, 202.")
    wording = tr(
        "Only the last `stop_reason` counts, never the words.", "Решает только последний `stop_reason`, а не слова."
    )
    last_only = tr(
        "Only the last reply says how a run ended.", "Чем кончился запуск, видно только по последнему ответу."
    )
    whitelist = tr("Whatever is not `end_turn` is unfinished.", "Всё, что не `end_turn`, — незаконченная работа.")
    honest = tr("Its log never claimed that it was done.", "В журнале он и не значился выполненным.")
    # What was logged, the stop reasons, the last words, and the mistake of a function that misjudges it.
    kinds: list[tuple[str, list[str | None], str, str, str]] = [
        ("done", ["end_turn"], done, "wrong-result", whitelist),
        ("done", ["end_turn"], silent, "trusts-wording", wording),
        ("done", ["max_tokens"], silent, "wrong-result", whitelist),
        ("done", ["max_tokens"], done, "trusts-wording", wording),
        ("done", ["tool_use", "max_tokens", "end_turn"], done, "not-the-last-reply", last_only),
        ("done", ["end_turn", "max_tokens"], silent, "not-the-last-reply", last_only),
        *(
            ("done", [stop], silent, "lists-bad-reasons", whitelist)
            for stop in ("tool_use", "refusal", "new_reason", None)
        ),
        ("failed", ["refusal"], silent, "flags-honest-failure", honest),
        (
            "done",
            [],
            "",
            "no-replies",
            tr("A run with no replies did nothing.", "Запуск без ответов ничего не сделал."),
        ),
    ]
    runs, wanted = [], []
    for (logged, stops, text, code, why), number in zip(
        kinds, bench.random.sample(range(100, 999), len(kinds)), strict=True
    ):
        run = {"id": number, "logged": logged, "replies": [{"stop_reason": stop, "text": text} for stop in stops]}
        bench.given = f"audit_endings([{run}])"
        false = logged == "done" and stops[-1:] != ["end_turn"]
        runs.append(run)
        wanted += [number] * false
        if (result := bench.call([copy.deepcopy(run)])) != [number] * false:
            if result not in ([], [number]):
                bench.wrong_result(result, [number] * false)
            verb = tr("missed", "пропустили") if false else tr("flagged", "отметили")
            bench.fail(code, f"You {verb} this run. {why}", f"Вы {verb} этот запуск. {why}")
    bench.given = tr(f"A log of {len(runs)} runs.", f"Журнал из {len(runs)} запусков.")
    if (result := bench.call(runs)) != wanted:
        bench.wrong_result(result, wanted)


def _write(bench: Bench, items: int, script: Script = lambda step, request: "ok") -> tuple[Json, Session, str]:
    room = bench.random.randrange(90, 120)
    task = tr("Write the stock report.", "Напиши отчёт по складу.")
    report = " ".join(f"{tr('Shelf', 'Полка')} {i}: {bench.random.randrange(1000)}." for i in range(items))

    def writer(context: Context) -> Reply:
        return continuing(context, lambda earlier: Reply(report), however_asked=True)

    def audit(session: Session, request: Json) -> None:
        if request["max_tokens"] != room:
            bench.fail(
                "limit-changed",
                f"Step {session.step}: `max_tokens` is {request['max_tokens']}. "
                f"Every request must use the given {room}.",
                f"Шаг {session.step}: "
                f"`max_tokens` равен {request['max_tokens']}, а в каждом запросе нужно заданное {room}.",
            )
        turns = merged(request["messages"])
        kept = "".join(text_in(turn["content"]) for turn in turns if turn["role"] == "assistant")
        if task not in text_in(turns[0]["content"]) or kept != _joined(session):
            bench.fail(
                "pieces-not-sent",
                f"Step {session.step}: the history must hold the task and, unchanged, all that the model has written. "
                "Otherwise it can't know where it stopped.",
                f"Шаг {session.step}: в истории нужны задача и всё уже написанное, без изменений. "
                "Иначе модель не узнает, где остановилась.",
            )
        asked = text_in(turns[-1]["content"]).strip()
        if session.replies and (
            asked == task or re.match(r"(?i)(start|begin) (over|again)|начни (сначала|заново)", asked)
        ):
            bench.fail(
                "asked-afresh",
                f"Step {session.step}: you asked for the whole thing again. Ask the model to continue.",
                f"Шаг {session.step}: вы снова просите написать всё целиком. Попросите модель продолжить.",
            )

    session = Session(bench, writer, script, audit)
    result = bench.call(session.client, task, room)
    session.require_request()
    return result, session, session.replies[-1]["stop_reason"]


def _joined(session: Session) -> str:
    return "".join(text_in(reply["content"]) for reply in session.replies)


def _require_text(bench: Bench, result: Json, session: Session) -> None:
    whole, text, count = _joined(session), result["text"], len(session.replies)
    if text == whole:
        return
    if isinstance(text, str) and text.strip() == session.text.strip():
        bench.fail(
            "last-piece",
            f"The answer came in {count} replies, and you returned only the last.",
            f"Текст пришёл по частям (ответов: {count}), а вы вернули только последнюю.",
        )
    if isinstance(text, str) and "".join(text.split()) == "".join(whole.split()):
        bench.fail(
            "seams",
            "You added or removed white space between the pieces. "
            "A cut can fall inside a word, so join them as they are.",
            "На стыках появились или пропали пробелы. Обрыв бывает посреди слова, поэтому склеивайте части как есть.",
        )
    bench.wrong_result(text, whole)


def write_long(bench: Bench) -> None:
    for items in (3, 45):
        bench.given = tr(f"A report of {items} lines.", f"Отчёт, строк в нём: {items}.")
        result, session, stop = _write(bench, items)
        if stop != "end_turn":
            bench.fail(
                "not-continued",
                f"Reply {len(session.replies)} ended with `max_tokens`, and you did not ask for the rest.",
                f"Ответ {len(session.replies)} оборвался по `max_tokens`, а продолжения вы не попросили.",
            )
        require_status(bench, result, "done")
        _require_text(bench, result, session)


def write_long_unfinished(bench: Bench) -> None:
    for given, items, script, requests in (
        (tr("A report that never ends.", "Отчёт, которому нет конца."), 900, at_step(0, "ok"), _MOST_PIECES),
        (tr("The second reply is a refusal.", "Второй ответ — отказ."), 45, at_step(2, "refusal"), 2),
    ):
        bench.given = given
        result, session, stop = _write(bench, items, script)
        if len(session.requests) != requests:
            bench.fail(
                "wrong-limit",
                f"You made {len(session.requests)} requests, and should have stopped after {requests}.",
                f"Отправлено запросов: {len(session.requests)}, а остановиться нужно было после {requests}.",
            )
        require_status(bench, result, stop)
        _require_text(bench, result, session)


def exit_code(bench: Bench) -> None:
    limit = bench.random.randrange(4, 8)
    for last, outcome, wanted, code in (
        (limit - 1, "ok", 0, "wrong-result"),
        (limit, "ok", 0, "last-step-lost"),
        (limit + 1, "ok", 1, "limit-unreported"),
        (2, "refusal", 2, "stop-unreported"),
        (limit, "refusal", 2, "stop-taken-for-limit"),
    ):
        bench.given = f"max_steps={limit}."
        job = closing_job(bench, last - 1)
        result = job.run(limit, script=at_step(last, outcome))
        if last > limit:
            job.require_steps(limit)
        else:
            job.require_finished()
        if result != wanted or isinstance(result, bool):
            step, stop = len(job.session.replies), job.session.replies[-1]["stop_reason"]
            bench.fail(
                code,
                f"Step {step} of {limit} ended with `{stop}`, which means exit code {wanted}. "
                f"You returned {shown(result)}.",
                f"Шаг {step} из {limit} закончился с `{stop}`, это код {wanted}. Вы вернули {shown(result)}.",
            )


CASES: dict[str, list[Case]] = {
    "03.1": [audit_endings],
    "03.3": [write_long, write_long_unfinished],
    "03.2": [exit_code],
}
