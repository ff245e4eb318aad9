"""Checks for lesson 04, context and cost."""

import copy
from collections import Counter
from itertools import accumulate, count, takewhile
from typing import Any

from ..language import tr
from ..scenarios.archive import Archive
from ..simulator.blocks import as_blocks, merged, of_type, text_in
from ..simulator.wire import Json
from .bench import Bench, Case, shown
from .loops import Job, require_status


def _step_cost(step: int, first: int, result: int, reply: int, price_in: float, price_out: float) -> float:
    return ((first + step * (result + reply)) * price_in + reply * price_out) / 1e6


def _steps(budget: float, *run: Any) -> int:
    bills = accumulate(_step_cost(step, *run) for step in count())
    return sum(1 for _ in takewhile(lambda bill: bill <= budget, bills))


def steps_affordable(bench: Bench) -> None:
    pick = bench.random.randrange
    for wanted, price_in, price_out in ((pick(50, 70), 2, 10), (pick(20, 30), 4, 20), (1, 0.1, 0.5), (0, 1, 5)):
        first, result, reply = pick(20, 60) * 100, pick(10, 20) * 100, pick(11, 16) * 100
        run = (first, result, reply, price_in, price_out)
        spent, further = sum(_step_cost(step, *run) for step in range(wanted)), _step_cost(wanted, *run)
        budget = round(spent + 0.7 * further, 5)
        bench.given = f"steps_affordable{(budget, *run)}"
        got = bench.call(budget, *run)
        if isinstance(got, bool) or not isinstance(got, int | float) or got != int(got):
            bench.fail(
                "not-a-count",
                f"You returned {shown(got)}. A step is made whole or not at all, so return a whole number.",
                f"Вы вернули {shown(got)}. Шаг делают либо целиком, либо никак, поэтому нужно целое число.",
            )
        if got == wanted:
            continue
        linear = (
            "linear-cost",
            tr(
                "You seem to price every step alike, but each request is larger than the one before.",
                "Похоже, у вас все шаги стоят одинаково, а ведь каждый запрос больше предыдущего.",
            ),
        )
        guesses = [  # later ones win where two mistakes give the same number
            (int(budget / _step_cost(0, *run)), linear),
            (int(budget / _step_cost(1, *run)), linear),
            (int(budget / _step_cost(0, first + result, 0, reply, price_in, price_out)), linear),
            (
                _steps(budget, first, result - reply, reply, price_in, price_out),
                (
                    "reply-not-resent",
                    tr(
                        "You seem to grow the request by the result alone. The reply joins the history too.",
                        "Похоже, запрос у вас растёт только на результат. Ответ модели тоже попадает в историю.",
                    ),
                ),
            ),
            (
                _steps(budget, first, result, reply, price_in, 0),
                (
                    "output-unpaid",
                    tr(
                        "You seem not to pay for writing the replies, at `price_out`.",
                        "Похоже, вы не платите за написание ответов по цене `price_out`.",
                    ),
                ),
            ),
            (
                wanted + 1,
                (
                    "over-budget",
                    tr(
                        f"Step {wanted + 1} would bring the bill to ${spent + further:.5f}, which is over the budget.",
                        f"Шаг {wanted + 1} довёл бы счёт до ${spent + further:.5f}, а это больше бюджета.",
                    ),
                ),
            ),
            (
                0,
                (
                    "price-per-token",
                    tr("The prices are for a million tokens.", "Цены указаны за миллион токенов."),
                ),
            ),
        ]
        bill = tr(
            f"Step 1 sends just `first` tokens and costs ${_step_cost(0, *run):.5f}. All {wanted} cost ${spent:.5f}.",
            f"Шаг 1 отправляет только `first` токенов и стоит ${_step_cost(0, *run):.5f}, а все вместе — ${spent:.5f}.",
        )
        code, why = dict(guesses).get(int(got), ("wrong-count", bill))
        bench.fail(
            code,
            f"You returned {got}, and the budget pays for {wanted}. {why}",
            f"Вы вернули {got}, а шагов по карману: {wanted}. {why}",
        )


def fit_estimator(bench: Bench) -> None:
    dice, fitted = bench.random, []
    for scale in (dice.uniform(1.4, 1.6), dice.uniform(1.1, 1.2)):
        overhead = {False: dice.randrange(60, 120), True: dice.randrange(600, 1200)}
        samples = [
            {"count": size, "tools": tools, "input_tokens": round(scale * size + overhead[tools] + dice.uniform(-3, 3))}
            for tools in overhead
            for rough in (40, 300, 800, 1500, 2400, 4000)
            for size in [round(rough * dice.uniform(0.8, 1.2))]
        ]
        dice.shuffle(samples)
        given = tr(
            f"{len(samples)} samples, which begin with {samples[:3]}",
            f"Образцов: {len(samples)}. Первые: {samples[:3]}",
        )
        bench.given = given
        if not callable(estimate := bench.call(copy.deepcopy(samples))):
            bench.fail(
                "not-a-function",
                f"You returned {shown(estimate)}. Return the function `estimate` itself, without calling it.",
                f"Вы вернули {shown(estimate)}. Верните саму функцию `estimate`, не вызывая её.",
            )
        fitted.append((given, estimate, scale, overhead))
        _try_estimator(bench, estimate, scale, overhead)
    bench.given, estimate, scale, overhead = fitted[0]
    _try_estimator(bench, estimate, scale, overhead, refitted=True)


def _try_estimator(
    bench: Bench, estimate: Any, scale: float, overhead: dict[bool, int], refitted: bool = False
) -> None:
    fit, bench.function = bench.function, estimate
    got = {(size, tools): bench.call(size, tools) for size in (10, 600, 9000) for tools in (False, True)}
    bench.function = fit
    for (size, tools), value in got.items():
        if isinstance(value, bool) or not isinstance(value, int | float):
            bench.fail(
                "not-a-number",
                f"estimate({size}, {tools}) returned {shown(value)}, which is not a number of tokens.",
                f"estimate({size}, {tools}) вернула {shown(value)}, а нужно число токенов.",
            )
    for (size, tools), value in got.items():
        real = scale * size + overhead[tools]
        if abs(value - real) <= max(0.05 * real, 20):
            continue
        slope = (got[9000, tools] - got[600, tools]) / 8400
        if refitted:
            code, why = (
                "shared-state",
                tr(
                    "It was right until fit_estimator was called for another model: the two share their numbers.",
                    "Оценка была верной, пока fit_estimator не вызвали для другой модели: числа у них общие.",
                ),
            )
        elif abs(got[10, tools] - 10 * slope) < 15 and slope < 10 * scale:  # any steeper, and the slope is the fault
            code, why = (
                "no-overhead",
                tr(
                    "Your estimate shrinks to nothing with the text, but even an empty request takes some tokens.",
                    "Ваша оценка убывает вместе с текстом до нуля, а токены нужны даже пустому запросу.",
                ),
            )
        elif got[size, True] == got[size, False]:
            code, why = (
                "ignores-tools",
                tr(
                    "You give the same estimate with tools and without.", "С инструментами и без них оценка у вас одна."
                ),
            )
        elif abs(slope - scale) > 0.05 * scale:
            code, why = (
                "wrong-scale",
                tr(
                    f"One more token of text adds {slope:.2f} to your estimate, and about {scale:.2f} in the samples.",
                    f"Лишний токен текста прибавляет к вашей оценке {slope:.2f}, а в образцах — около {scale:.2f}.",
                ),
            )
        else:
            code, why = (
                "wrong-overhead",
                tr(
                    "The estimate grows at the right rate, but its fixed part is off.",
                    "Растёт оценка с верной скоростью, но постоянная часть у неё не та.",
                ),
            )
        bench.fail(
            code,
            f"estimate({size}, {tools}) gave {value:.0f}, and such a request takes {real:.0f}. {why}",
            f"estimate({size}, {tools}) дала {value:.0f}, а на деле токенов {real:.0f}. {why}",
        )


def _history(*replies: list[str]) -> list[Json]:
    messages: list[Json] = [{"role": "user", "content": tr("Do the weekly job.", "Сделай еженедельную работу.")}]
    for i, names in enumerate(replies):
        calls = [{"type": "tool_use", "id": f"c{i}_{j}", "name": name, "input": {}} for j, name in enumerate(names)]
        results = [{"type": "tool_result", "tool_use_id": call["id"], "content": "ok"} for call in calls]
        messages += [{"role": "assistant", "content": calls}, {"role": "user", "content": results}]
    return [*messages, {"role": "assistant", "content": [{"type": "text", "text": tr("Done.", "Готово.")}]}]


def rent_report(bench: Bench) -> None:
    # In hundreds of tokens: what every task needs, the tools in use, and the parts of each tool that is not.
    for common, used, idle in (
        (10, (30, 4, 3), ([25], [22], [20], [3], [2])),
        (6, (3, 30, 2), ([4, 16, 15], [20], [18], [17], [5, 2], [6])),
        (5, (2, 3, 30), ([28], [24], [9], [2])),
        (60, (9, 9, 9), ([12], [7, 3], [2])),
        (10, (4, 3, 3), ([22], [2])),  # dropping one tool leaves exactly half
    ):
        names = bench.random.sample(["mail", "shell", "search", "calendar", "sql", "maps", "pay", "ocr", "git"], 9)
        unit = bench.random.randrange(80, 120)
        sizes = dict(zip(names, [*([size] for size in used), *idle], strict=False))
        parts: list[Json] = [{"tool": name, "tokens": size * unit} for name in sizes for size in sizes[name]]
        parts += [{"tool": None, "tokens": size * unit} for size in (common - 2, 2)]
        bench.random.shuffle(parts)
        first, second, third = names[:3]
        runs = [_history([first], [first, second, first]), _history([third]), _history()]
        bench.given = f"parts = {parts}\n" + tr(
            f"Three runs. The first calls {first}, then {first}, {second} and {first} in one reply; "
            f"the second calls {third}; the third calls nothing.",
            f"Три запуска. Первый вызывает {first}, затем {first}, {second} и {first} в одном ответе; "
            f"второй — {third}; в третьем вызовов нет.",
        )
        _judge_report(bench, bench.call(copy.deepcopy(parts), runs), parts, names[:3])


def _judge_report(bench: Bench, report: Any, parts: list[Json], needed: list[str]) -> None:
    if not (isinstance(report, dict) and "rent" in report and isinstance(report.get("drop"), list | tuple | set)):
        bench.fail(
            "wrong-shape",
            f'You returned {shown(report)}. Return a dict with a list under "drop" and a number under "rent".',
            f'Вы вернули {shown(report)}. Нужен словарь: в "drop" список, в "rent" число.',
        )
    sizes: Counter[Any] = Counter()
    for part in parts:
        sizes[part["tool"]] += part["tokens"]
    drop, whole = list(report["drop"]), sizes.total()
    for name in drop:
        if name is None:
            bench.fail(
                "drops-common-part",
                "You dropped None. Those parts belong to no tool: every task needs them.",
                "В вашем списке есть None. Эти части не относятся к инструментам: они нужны любой задаче.",
            )
        if name in needed:
            bench.fail(
                "drops-needed-tool",
                f"You dropped {name}, which one of the runs calls. Without it that run can't be done.",
                f"Вы убрали {name}, а его вызывает один из запусков. Без него такую работу не сделать.",
            )
        if not isinstance(name, str) or name not in sizes or drop.count(name) > 1:
            bench.fail(
                "not-tool-names",
                f'"drop" is {shown(drop)}. It must hold names of tools, each once.',
                f'В "drop" лежит {shown(drop)}. Там нужны имена инструментов, каждое по одному разу.',
            )
    idle = [name for name, _ in sizes.most_common() if name and name not in needed]
    left = whole - sum(sizes[name] for name in drop)
    fewest = sum(2 * saved < whole for saved in accumulate((sizes[name] for name in idle[:-1]), initial=0))
    if 2 * left > whole and (kept := ", ".join(name for name in idle if name not in drop)):
        bench.fail(
            "not-halved",
            f"Your list leaves {left} tokens of {whole}, which is over half, "
            f"and keeps tools that no run calls: {kept}.",
            f"После вашего списка остаётся {left} из {whole}, то есть больше половины, "
            f"хотя есть ещё невостребованные инструменты: {kept}.",
        )
    if len(drop) > fewest and 2 * sum(sizes[name] for name in idle[:fewest]) == whole:
        bench.fail(
            "past-exactly-half",
            f"Dropping {', '.join(idle[:fewest])} leaves exactly half of {whole} tokens, which is enough. "
            f"You dropped {len(drop)} tools.",
            f"Без {', '.join(idle[:fewest])} остаётся ровно половина от {whole}, и этого достаточно. "
            f"А у вас убрано инструментов: {len(drop)}.",
        )
    if len(drop) > fewest:
        bench.fail(
            "drops-too-many",
            f"You dropped {len(drop)} tools, and {fewest} would do to leave at most half of {whole} tokens. "
            "A tool weighs as much as all its parts together.",
            f"Убрано инструментов: {len(drop)}, а чтобы осталось не больше половины от {whole}, хватит {fewest}. "
            "Инструмент весит столько, сколько все его части вместе.",
        )
    if report["rent"] != left:
        bench.fail(
            "wrong-rent",
            f'"rent" is {shown(report["rent"])}, but the parts that remain without {drop} add up to {left}.',
            f'В "rent" стоит {shown(report["rent"])}, а части, которые остаются без {drop}, дают в сумме {left}.',
        )


def _audit_bill(job: Job, step: int, request: Json) -> None:
    if any(request["messages"] == earlier["messages"] for earlier in job.session.requests):
        job.bench.fail(
            "asked-twice",
            f"Request {step} has the same history as the one before it. You paid for one reply twice.",
            f"В запросе {step} та же история, что и в предыдущем. За один и тот же ответ вы заплатили дважды.",
        )
    blocks = [block for turn in merged(request["messages"]) for block in turn["content"]]
    results = "\n".join(text_in(block.get("content")) for block in of_type(blocks, "tool_result"))
    everything = results + text_in(blocks + as_blocks(request.get("system")))
    for _, _, output in job.ran:
        heading = output.splitlines()[0]
        if everything.count(heading) > 1:
            job.bench.fail(
                "result-twice",
                f'Request {step} holds the result "{heading}…" more than once, and so will every later request.',
                f"В запросе {step} результат «{heading}…» встречается не один раз. Так будет и во всех следующих.",
            )
        if heading in results and output not in results:
            job.bench.fail(
                "result-cut",
                f'Request {step} holds only part of the result "{heading}…". Here results must go whole.',
                f"В запросе {step} от результата «{heading}…» осталась только часть. Здесь результаты нужны целиком.",
            )


def journalled_agent(bench: Bench) -> None:
    for tickets in (3, 6):
        archive = Archive(tickets, log_lines=8, first=bench.random.randrange(300, 900))
        job, bench.given = Job(bench, archive.task, archive.schemas("read_ticket"), archive.run_tool), ""

        def script(step: int, request: Json, job: Job = job) -> str:
            _audit_bill(job, step, request)
            return "ok"

        result = job.run(script=script)
        job.require_finished()
        require_status(bench, result, "done")
        if result["text"] != job.session.text:
            bench.wrong_result(result["text"], job.session.text)
        wanted = [{"role": "user", "content": text} for text in (job.task, *(output for _, _, output in job.ran))]
        if (journal := result.get("journal")) != wanted:
            size = len(journal) if isinstance(journal, list) else 0
            bench.fail(
                "journal-wrong",
                f"The journal must hold {len(wanted)} user messages: the task, then each tool's whole output as text. "
                f"Yours differs (entries: {size}).",
                f"В журнале нужны сообщения user (всего {len(wanted)}): задача, затем каждый результат целиком. "
                f"У вас в нём другое (записей: {size}).",
            )


CASES: dict[str, list[Case]] = {
    "04.1": [steps_affordable],
    "04.2": [fit_estimator],
    "04.3": [rent_report],
    "04.4": [journalled_agent],
}
