"""The check of `split_prompt`."""

import copy

from course_lib.checks.bench import Bench, Case
from course_lib.language import tr
from course_lib.simulator.wire import Json

from ..shared import NAMES


def split_prompt(bench: Bench) -> None:
    safety = tr("It is a safety rule: the model must see it even when it does not think of loading it.")
    once = tr("A chat pays for a skill once, however often it is needed.")
    line_cost = tr("Every chat pays for its line in the index.")
    tie = tr("On a tie a section stays in the core.")
    k = bench.random.randrange(2, 9)
    # Its tokens, its line, whether it is a safety rule, the chats of ten that need it, and how often each does.
    kinds = [
        (400 * k, 30, False, 1, 1, "wrong-side", ""),
        (300 * k, 30, False, 10, 1, "wrong-side", ""),
        (200 * k, 30, True, 1, 1, "safety-optional", safety),
        (100 * k, 30, True, 0, 1, "safety-optional", safety),
        (100 * k, 20, False, 0, 1, "wrong-side", ""),
        (500 * k, 30, False, 8, 1, "wrong-side", ""),
        (20 + k, 30, False, 1, 1, "line-is-free", line_cost),
        (300 * k, 30, False, 4, 3, "counts-repeats", once),
        (20 * k, 10 * k, False, 5, 1, "tie", tie),
    ]
    names = bench.random.sample([*NAMES, "greeting"], len(kinds))
    sections: list[Json] = []
    log: list[list[str]] = [[] for _ in range(10)]
    wanted: dict[str, list[str]] = {"core": [], "skills": []}
    for name, (tokens, line, safe, needed, times, code, why) in zip(names, kinds, strict=True):
        section = {"name": name, "tokens": tokens, "line": line, "safety": safe}
        chats = [[name] * times * (i < needed) for i in bench.random.sample(range(10), 10)]
        in_core, as_skill = 10 * tokens, 10 * line + needed * tokens
        side, other = ("core", "skills") if safe or in_core <= as_skill else ("skills", "core")
        bench.given = f"split_prompt([{section}], {chats})"
        result = bench.call([dict(section)], copy.deepcopy(chats))
        if result == {side: [], other: [name]}:
            bench.fail(
                code,
                tr(
                    "You put {name} in `{other}`. Over these chats it costs {in_core} in the core and {as_skill} as a "
                    "skill. {why}",
                    name=name,
                    other=other,
                    in_core=in_core,
                    as_skill=as_skill,
                    why=why,
                ).strip(),
            )
        if result != {side: [name], other: []}:
            bench.wrong_result(result, {side: [name], other: []})
        sections.append(section)
        wanted[side].append(name)
        log = [whole + part for whole, part in zip(log, chats, strict=True)]
    for chats in (log, log * 3):
        bench.given = tr("{count} sections and {chats} chats.", count=len(sections), chats=len(chats))
        if (result := bench.call(copy.deepcopy(sections), copy.deepcopy(chats))) != wanted:
            bench.wrong_result(result, wanted)


CASES: list[Case] = [split_prompt]
