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
                tr("You returned {got}. A step is made whole or not at all, so return a whole number.", got=shown(got)),
            )
        if got == wanted:
            continue
        linear = (
            "linear-cost",
            tr("You seem to price every step alike, but each request is larger than the one before."),
        )
        guesses = [  # later ones win where two mistakes give the same number
            (int(budget / _step_cost(0, *run)), linear),
            (int(budget / _step_cost(1, *run)), linear),
            (int(budget / _step_cost(0, first + result, 0, reply, price_in, price_out)), linear),
            (
                _steps(budget, first, result - reply, reply, price_in, price_out),
                (
                    "reply-not-resent",
                    tr("You seem to grow the request by the result alone. The reply joins the history too."),
                ),
            ),
            (
                _steps(budget, first, result, reply, price_in, 0),
                ("output-unpaid", tr("You seem not to pay for writing the replies, at `price_out`.")),
            ),
            (
                wanted + 1,
                (
                    "over-budget",
                    tr(
                        "Step {wanted} would bring the bill to ${spent:.5f}, which is over the budget.",
                        wanted=wanted + 1,
                        spent=spent + further,
                    ),
                ),
            ),
            (0, ("price-per-token", tr("The prices are for a million tokens."))),
        ]
        bill = tr(
            "Step 1 sends just `first` tokens and costs ${value:.5f}. All {wanted} cost ${spent:.5f}.",
            value=_step_cost(0, *run),
            wanted=wanted,
            spent=spent,
        )
        code, why = dict(guesses).get(int(got), ("wrong-count", bill))
        bench.fail(
            code, tr("You returned {got}, and the budget pays for {wanted}. {why}", got=got, wanted=wanted, why=why)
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
        given = tr("{count} samples, which begin with {samples}", count=len(samples), samples=samples[:3])
        bench.given = given
        if not callable(estimate := bench.call(copy.deepcopy(samples))):
            bench.fail(
                "not-a-function",
                tr(
                    "You returned {estimate}. Return the function `estimate` itself, without calling it.",
                    estimate=shown(estimate),
                ),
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
                tr(
                    "estimate({size}, {tools}) returned {value}, which is not a number of tokens.",
                    size=size,
                    tools=tools,
                    value=shown(value),
                ),
            )
    for (size, tools), value in got.items():
        real = scale * size + overhead[tools]
        if abs(value - real) <= max(0.05 * real, 20):
            continue
        slope = (got[9000, tools] - got[600, tools]) / 8400
        if refitted:
            code, why = (
                "shared-state",
                tr("It was right until fit_estimator was called for another model: the two share their numbers."),
            )
        elif abs(got[10, tools] - 10 * slope) < 15 and slope < 10 * scale:  # any steeper, and the slope is the fault
            code, why = (
                "no-overhead",
                tr("Your estimate shrinks to nothing with the text, but even an empty request takes some tokens."),
            )
        elif got[size, True] == got[size, False]:
            code, why = ("ignores-tools", tr("You give the same estimate with tools and without."))
        elif abs(slope - scale) > 0.05 * scale:
            code, why = (
                "wrong-scale",
                tr(
                    "One more token of text adds {slope:.2f} to your estimate, and about {scale:.2f} in the samples.",
                    slope=slope,
                    scale=scale,
                ),
            )
        else:
            code, why = ("wrong-overhead", tr("The estimate grows at the right rate, but its fixed part is off."))
        bench.fail(
            code,
            tr(
                "estimate({size}, {tools}) gave {value:.0f}, and such a request takes {real:.0f}. {why}",
                size=size,
                tools=tools,
                value=value,
                real=real,
                why=why,
            ),
        )


def _history(*replies: list[str]) -> list[Json]:
    messages: list[Json] = [{"role": "user", "content": tr("Do the weekly job.")}]
    for i, names in enumerate(replies):
        calls = [{"type": "tool_use", "id": f"c{i}_{j}", "name": name, "input": {}} for j, name in enumerate(names)]
        results = [{"type": "tool_result", "tool_use_id": call["id"], "content": "ok"} for call in calls]
        messages += [{"role": "assistant", "content": calls}, {"role": "user", "content": results}]
    return [*messages, {"role": "assistant", "content": [{"type": "text", "text": tr("Done.")}]}]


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
            "Three runs. The first calls {first}, then {first}, {second} and {first} in one reply; the second calls "
            "{third}; the third calls nothing.",
            first=first,
            second=second,
            third=third,
        )
        _judge_report(bench, bench.call(copy.deepcopy(parts), runs), parts, names[:3])


def _judge_report(bench: Bench, report: Any, parts: list[Json], needed: list[str]) -> None:
    if not (isinstance(report, dict) and "rent" in report and isinstance(report.get("drop"), list | tuple | set)):
        bench.fail(
            "wrong-shape",
            tr(
                'You returned {report}. Return a dict with a list under "drop" and a number under "rent".',
                report=shown(report),
            ),
        )
    sizes: Counter[Any] = Counter()
    for part in parts:
        sizes[part["tool"]] += part["tokens"]
    drop, whole = list(report["drop"]), sizes.total()
    for name in drop:
        if name is None:
            bench.fail(
                "drops-common-part", tr("You dropped None. Those parts belong to no tool: every task needs them.")
            )
        if name in needed:
            bench.fail(
                "drops-needed-tool",
                tr("You dropped {name}, which one of the runs calls. Without it that run can't be done.", name=name),
            )
        if not isinstance(name, str) or name not in sizes or drop.count(name) > 1:
            bench.fail(
                "not-tool-names", tr('"drop" is {drop}. It must hold names of tools, each once.', drop=shown(drop))
            )
    idle = [name for name, _ in sizes.most_common() if name and name not in needed]
    left = whole - sum(sizes[name] for name in drop)
    fewest = sum(2 * saved < whole for saved in accumulate((sizes[name] for name in idle[:-1]), initial=0))
    if 2 * left > whole and (kept := ", ".join(name for name in idle if name not in drop)):
        bench.fail(
            "not-halved",
            tr(
                "Your list leaves {left} tokens of {whole}, which is over half, and keeps tools that no run calls: "
                "{kept}.",
                left=left,
                whole=whole,
                kept=kept,
            ),
        )
    if len(drop) > fewest and 2 * sum(sizes[name] for name in idle[:fewest]) == whole:
        bench.fail(
            "past-exactly-half",
            tr(
                "Dropping {idle} leaves exactly half of {whole} tokens, which is enough. You dropped {count} tools.",
                idle=", ".join(idle[:fewest]),
                whole=whole,
                count=len(drop),
            ),
        )
    if len(drop) > fewest:
        bench.fail(
            "drops-too-many",
            tr(
                "You dropped {count} tools, and {fewest} would do to leave at most half of {whole} tokens. "
                "A tool weighs as much as all its parts together.",
                count=len(drop),
                fewest=fewest,
                whole=whole,
            ),
        )
    if report["rent"] != left:
        bench.fail(
            "wrong-rent",
            tr(
                '"rent" is {rent}, but the parts that remain without {drop} add up to {left}.',
                rent=shown(report["rent"]),
                drop=drop,
                left=left,
            ),
        )


def _audit_bill(job: Job, step: int, request: Json) -> None:
    if any(request["messages"] == earlier["messages"] for earlier in job.session.requests):
        job.bench.fail(
            "asked-twice",
            tr("Request {step} has the same history as the one before it. You paid for one reply twice.", step=step),
        )
    blocks = [block for turn in merged(request["messages"]) for block in turn["content"]]
    results = "\n".join(text_in(block.get("content")) for block in of_type(blocks, "tool_result"))
    everything = results + text_in(blocks + as_blocks(request.get("system")))
    for _, _, output in job.ran:
        heading = output.splitlines()[0]
        if everything.count(heading) > 1:
            job.bench.fail(
                "result-twice",
                tr(
                    'Request {step} holds the result "{heading}…" more than once, and so will every later request.',
                    step=step,
                    heading=heading,
                ),
            )
        if heading in results and output not in results:
            job.bench.fail(
                "result-cut",
                tr(
                    'Request {step} holds only part of the result "{heading}…". Here results must go whole.',
                    step=step,
                    heading=heading,
                ),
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
                tr(
                    "The journal must hold {count} user messages: the task, then each tool's whole output as text. "
                    "Yours differs (entries: {size}).",
                    count=len(wanted),
                    size=size,
                ),
            )


CASES: dict[str, list[Case]] = {
    "04.1": [steps_affordable],
    "04.2": [fit_estimator],
    "04.3": [rent_report],
    "04.4": [journalled_agent],
}
