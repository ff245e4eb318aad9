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
    question = tr("What became of order {order}?", order=order)
    form = tr("Give up to {count} lines of JSON.", count=count + 2)
    listed = files[:repeats] + files
    bench.given = f"split_briefs({question!r}, {listed}, {form!r}, {most})"
    briefs = bench.call(question, listed, form, most)
    if not isinstance(briefs, list) or not all(isinstance(brief, str) for brief in briefs):
        bench.fail(
            "wrong-shape", tr("Your function returned {briefs}. Expected a list of strings.", briefs=shown(briefs))
        )
    shares = [[name for name in files if name in brief] for brief in briefs]
    for i, (brief, share) in enumerate(zip(briefs, shares, strict=True), 1):
        if lacking := next((text for text in (question, form) if text not in brief), None):
            bench.fail(
                "unseen-context" if lacking == question else "no-format",
                tr(
                    "Brief {i} lacks {lacking!r}. Its spoke will see only this: {brief}",
                    i=i,
                    lacking=lacking,
                    brief=shown(brief),
                ),
            )
        if not share:
            bench.fail(
                "idle-spoke",
                tr("Brief {i} names no file, so its spoke has nothing to read: {brief}", i=i, brief=shown(brief)),
            )
        if any(one + other in brief for one in share for other in share):
            bench.fail(
                "names-glued",
                tr("In brief {i} nothing separates the names of the files: {brief}", i=i, brief=shown(brief)),
            )
    for name in files:
        if not (readers := sum(name in share for share in shares)):
            bench.fail("file-lost", tr("No brief names {name}, so nobody will read it.", name=name))
        if readers > 1:
            bench.fail(
                "overlap",
                tr(
                    "{name} is named in {readers} briefs. Give it to one spoke, and don't mention it to the others.",
                    name=name,
                    readers=readers,
                ),
            )
    loads, spokes = [len(share) for share in shares], min(most, count)
    if len(loads) != spokes or max(loads, default=0) - min(loads, default=0) > 1:
        bench.fail(
            "uneven",
            tr(
                "Your spokes get {loads} files. There should be {spokes} spokes, with loads that differ by one at "
                "most.",
                loads=loads,
                spokes=spokes,
            ),
        )


def split_briefs(bench: Bench) -> None:
    for count, most, repeats in ((6, 3, 0), (10, 4, 0), (9, 4, 0), (2, 5, 0), (4, 3, 2), (3, 1, 0), (0, 3, 0)):
        _split(bench, count, most, repeats)
    _split(bench, 2, 3, repeats=2)  # enough files for every spoke only until the repeats are dropped


def task_schema(bench: Bench) -> None:
    shared = tr("Works at the desk of the shop, for any customer. ")
    duties = tr("Changes the address of a delivery.|Resets a forgotten password.|Reissues a gift card.").split("|")
    for before, after in ((1, 0), (3, 1), (0, 2)):
        bench.random.shuffle(duties)
        names = [f"desk_{number}" for number in bench.random.sample(range(10, 99), len(duties))]
        prompt = tr("Follow handbook ") + str(bench.random.randrange(1000, 9999))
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
                tr(
                    "The `enum` of `agent` is {allowed}. It must list the spokes that were given: {names}.",
                    allowed=shown(allowed),
                    names=names,
                ),
            )
        if prompt in compact(schema):
            bench.fail(
                "prompt-in-schema",
                tr("A spoke's prompt is in the schema, so the hub would pay for it on every request."),
            )
        told = described(schema | {"input_schema": {"properties": {"agent": arguments["agent"]}}})
        for name, duty in zip(names, duties, strict=True):
            if not told[name] and duty[:-1] in compact(schema):
                bench.fail(
                    "unlabelled",
                    tr(
                        "The hub can't tell which description is that of {name}. "
                        "Begin each with its name, as “{name}:”.",
                        name=name,
                    ),
                )
            if duty[:-1] not in told[name]:
                said = shown(told[name].strip(" :-\n"))
                bench.fail(
                    "cannot-tell-apart",
                    tr(
                        "The hub needs the spoke of which this is true: {duty!r} After “{name}:” it reads only {said}.",
                        duty=duty,
                        name=name,
                        said=said,
                    ),
                )


def _waves(bench: Bench, needs: dict[str, list[str]], *, possible: bool = True, silent: str = "") -> None:
    codes = iter(bench.random.sample(range(1000, 9999), 2 * len(needs)))
    briefs = {name: tr("Do job ") + f"{next(codes)}." for name in needs}
    answers = {name: tr("Found ") + f"{next(codes)}." for name in needs}
    bench.given = tr("What each job needs: ") + str(needs)
    if silent:
        answers[silent] = ""
        bench.given += tr(". The result of {silent} is an empty string.", silent=silent)
    done: Json = {}

    def ready() -> list[str]:
        return [name for name in needs if name not in done and done.keys() >= set(needs[name])]

    def run_wave(wave: Json) -> Json:
        if not wave:
            bench.fail(
                "empty-wave", tr("You ran an empty wave. If jobs are left and none can start, raise `ValueError`.")
            )
        for name in wave:
            if name in done:
                bench.fail("ran-twice", tr("You ran {name} twice.", name=name))
            if waiting := ", ".join(need for need in needs[name] if need not in done):
                bench.fail(
                    "started-early",
                    tr("You started {name} before there was a result from {waiting}.", name=name, waiting=waiting),
                )
        if late := ", ".join(name for name in ready() if name not in wave):
            bench.fail(
                "not-at-once",
                tr("This wave held {wave}. It could have held {late} too.", wave=", ".join(wave), late=late),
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
                tr("Your code raised {error!r}, though every result was in for {names}.", error=error, names=names),
            )

    jobs = {name: {"brief": briefs[name], "needs": needs[name][:]} for name in needs}
    try:
        result = bench.call(jobs, run_wave, explain=explain)
    except Refused:
        return
    if not possible:
        bench.fail(
            "stuck-unreported",
            tr("Some jobs could never start, and you returned as if all were done. Raise `ValueError`."),
        )
    if result != answers:
        bench.wrong_result(result, answers)


def _judge_brief(bench: Bench, name: str, brief: Any, wanted: list[str], results: Json) -> None:
    if not isinstance(brief, str):
        bench.fail(
            "wrong-shape", tr("The brief of {name} is {brief}. It must be a string.", name=name, brief=shown(brief))
        )

    def holds(text: str) -> bool:
        return text in brief or json.dumps(text) in brief  # JSON escapes Russian letters

    if lacking := [text for text in wanted if not holds(text)]:
        bench.fail(
            "unseen-context",
            tr(
                "The brief of {name} lacks {lacking}. Its spoke will see only this: {brief}",
                name=name,
                lacking=shown(lacking),
                brief=shown(brief),
            ),
        )
    if extra := ", ".join(other for other, text in results.items() if text and holds(text) and text not in wanted):
        bench.fail(
            "needless-context",
            tr("The brief of {name} holds results that it does not need, from {extra}.", name=name, extra=extra),
        )


def run_waves(bench: Bench) -> None:
    _waves(bench, {"march": [], "april": [], "analyst": ["march", "april"]})
    _waves(bench, {"writer": ["analyst", "c"], "analyst": ["a", "b"], "a": [], "chart": ["c"], "b": [], "c": []})
    _waves(bench, {"march": [], "analyst": ["writer"], "writer": ["analyst"]}, possible=False)
    _waves(bench, {"march": [], "april": [], "analyst": ["march", "april"]}, silent="april")
    _waves(bench, {})


CASES: dict[str, list[Case]] = {"15.1": [split_briefs], "15.2": [task_schema], "15.3": [run_waves]}
