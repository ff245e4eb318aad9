"""Checks for lesson 15, hub and spokes."""

import copy
import json
from typing import Any

from ..language import tr
from ..scenarios.research._hub import described
from ..simulator.wire import Json, compact
from .bench import Bench, Case, shown


def _split(bench: Bench, count: int, most: int, repeats: int = 0) -> None:
    files = [f"shop-{number}.log" for number in bench.random.sample(range(100, 999), count)]
    order = bench.random.randrange(1000, 9999)
    question = tr(f"What became of order {order}?", f"Что стало с заказом {order}?")
    form = tr(f"Give up to {count + 2} lines of JSON.", f"Верни строки в JSON, не больше {count + 2}.")
    listed = files[:repeats] + files
    bench.given = f"split_briefs({question!r}, {listed}, {form!r}, {most})"
    briefs = bench.call(question, listed, form, most)
    if not isinstance(briefs, list) or not all(isinstance(brief, str) for brief in briefs):
        bench.fail(
            "wrong-shape",
            f"Your function returned {shown(briefs)}. Expected a list of strings.",
            f"Функция вернула {shown(briefs)}, а нужен список строк.",
        )
    shares = [[name for name in files if name in brief] for brief in briefs]
    for i, (brief, share) in enumerate(zip(briefs, shares, strict=True), 1):
        if lacking := next((text for text in (question, form) if text not in brief), None):
            bench.fail(
                "unseen-context" if lacking == question else "no-format",
                f"Brief {i} lacks {lacking!r}. Its spoke will see only this: {shown(brief)}",
                f"В задании {i} нет слов {lacking!r}. Подагент увидит только вот это: {shown(brief)}",
            )
        if not share:
            bench.fail(
                "idle-spoke",
                f"Brief {i} names no file, so its spoke has nothing to read: {shown(brief)}",
                f"В задании {i} не назван ни один файл, и подагенту нечего читать: {shown(brief)}",
            )
        if any(one + other in brief for one in share for other in share):
            bench.fail(
                "names-glued",
                f"In brief {i} nothing separates the names of the files: {shown(brief)}",
                f"В задании {i} имена файлов слиплись: {shown(brief)}",
            )
    for name in files:
        if not (readers := sum(name in share for share in shares)):
            bench.fail(
                "file-lost",
                f"No brief names {name}, so nobody will read it.",
                f"Файл {name} не назван ни в одном задании, и его никто не прочтёт.",
            )
        if readers > 1:
            bench.fail(
                "overlap",
                f"{name} is named in {readers} briefs. Give it to one spoke, and don't mention it to the others.",
                f"Заданий, где назван {name}: {readers}. Отдайте его одному подагенту, а остальным не называйте.",
            )
    loads, spokes = [len(share) for share in shares], min(most, count)
    if len(loads) != spokes or max(loads, default=0) - min(loads, default=0) > 1:
        bench.fail(
            "uneven",
            f"Your spokes get {loads} files. There should be {spokes} spokes, with loads that differ by one at most.",
            f"Файлов у ваших подагентов: {loads}. Подагентов должно быть {spokes}, а разница — не больше одного файла.",
        )


def split_briefs(bench: Bench) -> None:
    for count, most, repeats in ((6, 3, 0), (10, 4, 0), (9, 4, 0), (2, 5, 0), (4, 3, 2), (3, 1, 0), (0, 3, 0)):
        _split(bench, count, most, repeats)
    _split(bench, 2, 3, repeats=2)  # enough files for every spoke only until the repeats are dropped


def task_schema(bench: Bench) -> None:
    shared = tr(
        "Works at the desk of the shop, for any customer. ", "Работает в поддержке магазина, с любым клиентом. "
    )
    duties = tr(
        "Changes the address of a delivery.|Resets a forgotten password.|Reissues a gift card.",
        "Меняет адрес доставки.|Сбрасывает забытый пароль.|Перевыпускает подарочную карту.",
    ).split("|")
    for before, after in ((1, 0), (3, 1), (0, 2)):
        bench.random.shuffle(duties)
        names = [f"desk_{number}" for number in bench.random.sample(range(10, 99), len(duties))]
        prompt = tr("Follow handbook ", "Следуй инструкции ") + str(bench.random.randrange(1000, 9999))
        spokes = [
            {"name": name, "description": f"{shared * before}{duty} {shared * after}".strip(), "prompt": prompt}
            for name, duty in zip(names, duties, strict=True)
        ]
        bench.given = "; ".join(f"{spoke['name']}: {spoke['description']}" for spoke in spokes)
        schema = bench.call(copy.deepcopy(spokes))
        bench.require_keys(schema, "name", "description", "input_schema")
        arguments = schema["input_schema"]["properties"]
        if schema["name"] != "Task" or set(arguments) != {"agent", "brief"}:
            bench.wrong_result([schema["name"], *arguments], ["Task", "agent", "brief"])
        if sorted(allowed := arguments["agent"].get("enum", [])) != sorted(names):
            bench.fail(
                "wrong-agents",
                f"The `enum` of `agent` is {shown(allowed)}. It must list the spokes that were given: {names}.",
                f"В `enum` аргумента `agent` стоит {shown(allowed)}, а нужны переданные подагенты: {names}.",
            )
        if prompt in compact(schema):
            bench.fail(
                "prompt-in-schema",
                "A spoke's prompt is in the schema, so the hub would pay for it on every request.",
                "Промпт подагента попал в схему, и координатор будет платить за него в каждом запросе.",
            )
        told = described(schema | {"input_schema": {"properties": {"agent": arguments["agent"]}}})
        for name, duty in zip(names, duties, strict=True):
            if not told[name] and duty[:-1] in compact(schema):
                bench.fail(
                    "unlabelled",
                    f"The hub can't tell which description is that of {name}. Begin each with its name, as “{name}:”.",
                    f"Координатору не понять, какое описание относится к {name}. Начните каждое с имени: «{name}:».",
                )
            if duty[:-1] not in told[name]:
                said = shown(told[name].strip(" :-\n"))
                bench.fail(
                    "cannot-tell-apart",
                    f"The hub needs the spoke of which this is true: {duty!r} After “{name}:” it reads only {said}.",
                    f"Координатору нужен подагент, о котором сказано: {duty!r} После «{name}:» он видит только {said}.",
                )


def _waves(bench: Bench, needs: dict[str, list[str]], *, possible: bool = True, silent: str = "") -> None:
    codes = iter(bench.random.sample(range(1000, 9999), 2 * len(needs)))
    briefs = {name: tr("Do job ", "Выполни работу ") + f"{next(codes)}." for name in needs}
    answers = {name: tr("Found ", "Найдено ") + f"{next(codes)}." for name in needs}
    bench.given = tr("What each job needs: ", "Что нужно каждой работе: ") + str(needs)
    if silent:
        answers[silent] = ""
        bench.given += tr(f". The result of {silent} is an empty string.", f". Результат {silent} — пустая строка.")
    done: Json = {}

    def ready() -> list[str]:
        return [name for name in needs if name not in done and done.keys() >= set(needs[name])]

    def run_wave(wave: Json) -> Json:
        if not wave:
            bench.fail(
                "empty-wave",
                "You ran an empty wave. If jobs are left and none can start, raise `ValueError`.",
                "Вы запустили пустую волну. Если работы остались, а начать нельзя ни одну, бросьте `ValueError`.",
            )
        for name in wave:
            if name in done:
                bench.fail("ran-twice", f"You ran {name} twice.", f"Работа {name} запущена дважды.")
            if waiting := ", ".join(need for need in needs[name] if need not in done):
                bench.fail(
                    "started-early",
                    f"You started {name} before there was a result from {waiting}.",
                    f"Работа {name} запущена, когда ещё не было результата от {waiting}.",
                )
        if late := ", ".join(name for name in ready() if name not in wave):
            bench.fail(
                "not-at-once",
                f"This wave held {', '.join(wave)}. It could have held {late} too.",
                f"В эту волну вошли: {', '.join(wave)}. А могли войти ещё: {late}.",
            )
        for name, brief in wave.items():
            _judge_brief(bench, name, brief, [briefs[name], *(answers[need] for need in needs[name])], done)
        done.update({name: answers[name] for name in wave})
        return {name: answers[name] for name in reversed(list(wave))}

    class Refused(BaseException):
        pass

    def explain(error: BaseException) -> None:
        if isinstance(error, ValueError) and not possible:
            raise Refused
        if type(error) is ValueError and done and (names := ", ".join(ready())):
            bench.fail(
                "gave-up-early",
                f"Your code raised {error!r}, though every result was in for {names}.",
                f"Ваш код бросил {error!r}, хотя для {names} все нужные результаты уже были.",
            )

    jobs = {name: {"brief": briefs[name], "needs": needs[name][:]} for name in needs}
    try:
        result = bench.call(jobs, run_wave, explain=explain)
    except Refused:
        return
    if not possible:
        bench.fail(
            "stuck-unreported",
            "Some jobs could never start, and you returned as if all were done. Raise `ValueError`.",
            "Часть работ начать невозможно, а вы вернули результат, будто всё сделано. Бросьте `ValueError`.",
        )
    if result != answers:
        bench.wrong_result(result, answers)


def _judge_brief(bench: Bench, name: str, brief: Any, wanted: list[str], results: Json) -> None:
    if not isinstance(brief, str):
        bench.fail(
            "wrong-shape",
            f"The brief of {name} is {shown(brief)}. It must be a string.",
            f"Задание для {name} — {shown(brief)}, а нужна строка.",
        )

    def holds(text: str) -> bool:
        return text in brief or json.dumps(text) in brief  # JSON escapes Russian letters

    if lacking := [text for text in wanted if not holds(text)]:
        bench.fail(
            "unseen-context",
            f"The brief of {name} lacks {shown(lacking)}. Its spoke will see only this: {shown(brief)}",
            f"В задании для {name} нет {shown(lacking)}. Подагент увидит только вот это: {shown(brief)}",
        )
    if extra := ", ".join(other for other, text in results.items() if text and holds(text) and text not in wanted):
        bench.fail(
            "needless-context",
            f"The brief of {name} holds results that it does not need, from {extra}.",
            f"В задании для {name} есть ненужные ему результаты от {extra}.",
        )


def run_waves(bench: Bench) -> None:
    _waves(bench, {"march": [], "april": [], "analyst": ["march", "april"]})
    _waves(bench, {"writer": ["analyst", "c"], "analyst": ["a", "b"], "a": [], "chart": ["c"], "b": [], "c": []})
    _waves(bench, {"march": [], "analyst": ["writer"], "writer": ["analyst"]}, possible=False)
    _waves(bench, {"march": [], "april": [], "analyst": ["march", "april"]}, silent="april")
    _waves(bench, {})


CASES: dict[str, list[Case]] = {"15.1": [split_briefs], "15.2": [task_schema], "15.3": [run_waves]}
