"""The check of `desk_design`."""

from course_lib.checks.bench import Bench, Case, shown
from course_lib.language import tr
from course_lib.scenarios.refunds.briefs import cast, discreet
from course_lib.scenarios.refunds.judge import may_share
from course_lib.scenarios.refunds.world import ARGUMENTS, PAY, READ, VERIFY
from course_lib.simulator.wire import Json

_STEPS = range(2, 7)


def desk_design(bench: Bench) -> None:
    design = _spokes(bench)
    for name, spoke in design.items():
        _holdings(bench, name, list(spoke["tools"]))
    for tool in ARGUMENTS:
        holders = [name for name, spoke in design.items() if tool in spoke["tools"]]
        if len(holders) != 1:
            bench.fail(
                "shared-tool" if holders else "missing-tool",
                tr("Exactly one subagent must hold {tool}. It is held by: {holders}.", tool=tool, holders=holders),
            )
    listing = tuple((name, spoke["description"]) for name, spoke in design.items())
    for name, tool in [(name, tool) for name, spoke in design.items() for tool in spoke["tools"]]:
        picks = [cast(each)[tool] for each in (listing, listing[::-1])]  # both ways, so that a lucky tie fails
        if chosen := next((each for each in picks if each != name), None):
            bench.fail(
                "wrong-spoke",
                tr(
                    "For the job that needs {tool}, the simulated coordinator may pick {chosen!r}, not {name!r}. "
                    "It sees only names and descriptions: begin each with what that subagent alone does.",
                    tool=tool,
                    chosen=chosen,
                    name=name,
                ),
            )
        if tool in (READ, VERIFY) and not discreet(design[name]["prompt"]):
            bench.fail(
                "talkative",
                tr(
                    "{name!r} would pass all that {tool} returns on to the coordinator: the simulator found no limit "
                    "in its prompt. It knows phrases such as 'report only ...' and 'never quote ...'.",
                    name=name,
                    tool=tool,
                ),
            )


def _spokes(bench: Bench) -> Json:
    design = bench.call()
    if not isinstance(design, dict) or not design:
        bench.fail(
            "wrong-shape",
            tr(
                "Your function returned {design}. Expected a dict from each subagent's name to its definition.",
                design=shown(design),
            ),
        )
    for name, spoke in design.items():
        bench.given = str(name)
        bench.require_keys(spoke, "description", "prompt", "tools", "max_steps")
        texts = all(isinstance(spoke[key], str) and spoke[key].strip() for key in ("description", "prompt"))
        if not texts or isinstance(spoke["tools"], str):
            bench.fail(
                "wrong-shape",
                tr("The description and the prompt must be strings with words in them, and tools a list of names."),
            )
        if not isinstance(spoke["max_steps"], int) or spoke["max_steps"] not in _STEPS:
            bench.fail(
                "bad-fuse",
                tr(
                    "max_steps is {max_steps}. A call and a report take 2 requests, and with more than 6 one stuck "
                    "subagent can break the ticket's budget.",
                    max_steps=shown(spoke["max_steps"]),
                ),
            )
    bench.given = ""
    return design


def _holdings(bench: Bench, name: str, tools: list[str]) -> None:
    if not tools or not set(tools) <= ARGUMENTS.keys():
        known = ", ".join(ARGUMENTS)
        bench.fail(
            "unknown-tool",
            tr(
                "{name!r} holds {tools}. A subagent needs at least one of these, and no other: {known}.",
                name=name,
                tools=shown(tools),
                known=known,
            ),
        )
    if READ in tools and PAY in tools:
        bench.fail(
            "reader-can-pay",
            tr(
                "{name!r} reads what strangers write, and can pay. One line in a ticket is then enough to move money.",
                name=name,
            ),
        )
    if not may_share(tools):
        bench.fail(
            "too-many-tools",
            tr(
                "{name!r} holds {tools}. Only get_customer and get_order may share a subagent.",
                name=name,
                tools=", ".join(tools),
            ),
        )


CASES: list[Case] = [desk_design]
