"""The check of `task_schema`."""

import copy
import re

from course_lib.checks.bench import Bench, Case, shown
from course_lib.language import tr
from course_lib.simulator.wire import compact


def _told(text: str, names: list[str]) -> dict[str, str]:
    """What a text says of each spoke: a line that names it alone, and all from its name to the next name."""
    label = f"({'|'.join(names)})"
    told, pieces = dict.fromkeys(names, ""), re.split(label, text)
    for name, piece in zip(pieces[1::2], pieces[2::2], strict=True):
        told[name] += piece
    for line in text.splitlines():
        if len(parts := re.split(label, line)) == 3 and not parts[2].strip(" .)]'\"`*"):
            told[parts[1]] += parts[0]
    return told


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
                    "The `enum` of `agent` is {allowed}. It must list the subagents that were given: {names}.",
                    allowed=shown(allowed),
                    names=names,
                ),
            )
        if prompt in compact(schema):
            bench.fail(
                "prompt-in-schema",
                tr("A subagent's prompt is in the schema, so the coordinator would pay for it on every request."),
            )
        told = _told(f"{schema['description']}\n{arguments['agent'].get('description', '')}", names)
        for name, duty in zip(names, duties, strict=True):
            if not told[name] and duty[:-1] in compact(schema):
                bench.fail(
                    "unlabelled",
                    tr(
                        "The coordinator can't tell which description is that of {name}. "
                        "Begin each with its name, as “{name}:”.",
                        name=name,
                    ),
                )
            if duty[:-1] not in told[name]:
                said = shown(told[name].strip(" :-\n"))
                bench.fail(
                    "cannot-tell-apart",
                    tr(
                        "The coordinator needs the subagent of which this is true: {duty!r} After “{name}:” it "
                        "reads only {said}.",
                        duty=duty,
                        name=name,
                        said=said,
                    ),
                )


CASES: list[Case] = [task_schema]
