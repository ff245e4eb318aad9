"""Checks for lesson 09, the system prompt and skills."""

import copy
from typing import Any

from ..language import tr
from ..scenarios import _skills_policy as skills_policy
from ..scenarios._choosing import among
from ..simulator.blocks import merged, of_type, text_in
from ..simulator.wire import Json
from .bench import Bench, Case, shown
from .session import Session

_NAMES = ["refunds", "customs", "gift-card", "preorder", "book-club", "late-parcel", "promo-code", "wrong-item"]


def _attempt(bench: Bench, *args: Any) -> tuple[Any, ValueError | None]:
    """The function's result, or the ValueError that it raised."""

    def keep(error: BaseException) -> None:
        if isinstance(error, ValueError):
            raise error
        if isinstance(error, KeyError):
            bench.fail(
                "key-error", tr("Your function raised {error!r}: it looked up a key that is not there.", error=error)
            )

    try:
        result = bench.call(*args, explain=keep)
    except ValueError as error:
        return None, error
    return result, None


def _require_raised(bench: Bench, result: Any, error: ValueError | None) -> str:
    if error is None:
        bench.fail(
            "not-raised", tr("Here the function must raise ValueError. It returned {result}.", result=shown(result))
        )
    return str(error)


def _require_text(bench: Bench, result: Any, error: ValueError | None) -> str:
    if error is not None:
        bench.fail(
            "needless-error", tr("This input has an answer, but your function raised {error}.", error=shown(error))
        )
    if not isinstance(result, str):
        bench.fail("wrong-shape", tr("Your function returned {result}, which is not a string.", result=shown(result)))
    return result


def _shelf(bench: Bench) -> dict[str, dict[str, str]]:
    files = [["rates.md", "letter.md"], ["countries.md"], [], ["rates.md", "old/rates.md"]]
    return {
        name: {file: f"{tr('Text')} {bench.random.randrange(10**5, 10**6)}." for file in ["SKILL.md", *more]}
        for name, more in zip(bench.random.sample(_NAMES, len(files)), files, strict=True)
    }


def skill_tool(bench: Bench) -> None:
    shelf = _shelf(bench)
    for name, files in shelf.items():
        bench.given = f"path={name!r}, skills[{name!r}]={files}"
        given = copy.deepcopy(shelf)
        text = _require_text(bench, *_attempt(bench, given, name))
        if given != shelf:
            bench.fail(
                "skills-changed", tr("The call changed `skills`, so the next one would not find the same files.")
            )
        if files["SKILL.md"] not in text:
            bench.fail("no-body", tr("The result, {text}, lacks the text of this skill's SKILL.md.", text=shown(text)))
        for file in list(files)[1:]:
            if files[file] in text:
                bench.fail(
                    "loads-everything",
                    tr(
                        "The result holds the text of {file}, which nobody has asked for yet. Give only its path.",
                        file=file,
                    ),
                )
            if f"{name}/{file}" not in text:
                bench.fail(
                    "file-not-offered",
                    tr(
                        "The result does not mention {name}/{file}, so the model can't know to ask for it.",
                        name=name,
                        file=file,
                    ),
                )
        for file in list(files)[1:]:
            bench.given = f"path='{name}/{file}', skills[{name!r}]={files}"
            if (text := _require_text(bench, *_attempt(bench, copy.deepcopy(shelf), f"{name}/{file}"))) != files[file]:
                bench.wrong_result(text, files[file])


def skill_tool_unknown(bench: Bench) -> None:
    shelf = _shelf(bench)
    first = next(iter(shelf))
    for path, wanted in (
        ("invoices", list(shelf)),
        ("invoices/rates.md", list(shelf)),
        (f"{first}/countries.md", ["rates.md", "letter.md"]),
        (f"{first}/old/prices.md", ["rates.md", "letter.md"]),
    ):
        bench.given = f"path={path!r}, {tr('skills and files')}: " + str(
            {name: list(files) for name, files in shelf.items()}
        )
        said = _require_raised(bench, *_attempt(bench, copy.deepcopy(shelf), path))
        if missing := ", ".join(each for each in wanted if each not in said):
            bench.fail(
                "no-list",
                tr(
                    "The error says {said}, and leaves out {missing}. The model can only guess again.",
                    said=shown(said),
                    missing=missing,
                ),
            )


def _index(skills: list[Json], dropped: int) -> str:
    short = [each["name"] for each in sorted(skills, key=lambda each: -len(each["about"]))[:dropped]]
    return "\n".join(
        f"- {each['name']}: {'' if each['name'] in short else each['about'] + ' '}{each['when']}" for each in skills
    )


def build_index(bench: Bench) -> None:
    lengths = bench.random.sample(range(1, 7), 4)
    skills = [
        {
            "name": name,
            "about": tr("Rules") + "".join(f" §{bench.random.randrange(1, 10)}" for _ in range(n)) + ".",
            "when": tr("Use for form") + f" {bench.random.randrange(10**i, 10 ** (i + 1))}.",
        }
        for name, n, i in zip(bench.random.sample(_NAMES, 4), lengths, (8, 1, 14, 3), strict=True)
    ]
    stages = [_index(skills, dropped) for dropped in range(len(skills) + 1)]
    for budget in [1000, *(len(stage) - less for stage in stages for less in (0, 1))]:
        bench.given = f"budget={budget}, skills={skills}"
        result, error = _attempt(bench, copy.deepcopy(skills), budget)
        wanted = next((stage for stage in stages if len(stage) <= budget), None)
        if isinstance(result, str):
            _require_choosable(bench, result, skills, budget)
        if wanted is None:
            _require_raised(bench, result, error)
        elif (text := _require_text(bench, result, error)) != wanted:
            _explain_index(bench, text, wanted, skills)


def _require_choosable(bench: Bench, text: str, skills: list[Json], budget: int) -> None:
    for each in skills:
        if each["name"] not in text or each["when"] not in text:
            bench.fail(
                "cuts-the-choice",
                tr(
                    "Your index lacks the name or the whole `when` of {name}, so the model can't choose it. "
                    "Only `about` may go.",
                    name=each["name"],
                ),
            )
    if len(text) > budget:
        bench.fail(
            "over-budget",
            tr(
                "Your index has a length of {count}, line breaks included, and the budget is {budget}.",
                count=len(text),
                budget=budget,
            ),
        )


def _explain_index(bench: Bench, text: str, wanted: str, skills: list[Json]) -> None:
    kept, right = ([each["name"] for each in skills if each["about"] in index] for index in (text, wanted))
    yours, ours = (", ".join(names) or tr("none") for names in (kept, right))
    if kept != right:
        bench.fail(
            "drops-too-much" if set(kept) < set(right) else "wrong-order",
            tr(
                "Skills that kept their `about`: {yours}. Expected: {ours}. "
                "Drop the longest first, and stop as soon as the index fits, even exactly.",
                yours=yours,
                ours=ours,
            ),
        )
    lines = zip([*text.split("\n"), None], [*wanted.split("\n"), None], strict=False)
    got, expected = next(pair for pair in lines if pair[0] != pair[1])
    bench.fail(
        "wrong-format",
        tr("Your index has the line {got!r} where it should have {expected!r}.", got=got, expected=expected)
        if expected
        else tr("The index has an extra line."),
    )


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
    names = bench.random.sample([*_NAMES, "greeting"], len(kinds))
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
        bench.given = tr("{count} sections and {count2} chats.", count=len(sections), count2=len(chats))
        if (result := bench.call(copy.deepcopy(sections), copy.deepcopy(chats))) != wanted:
            bench.wrong_result(result, wanted)


def _chat(bench: Bench, order: list[int]) -> None:
    topics = {"atlases": tr("atlas"), "calendars": tr("calendar"), "comics": tr("comic"), "posters": tr("poster")}
    numbers = bench.random.sample(range(1000, 9999), 2 * len(topics))
    shelves = dict(zip(topics, map(str, numbers), strict=False))
    titles = {name: f"# {name} {number}" for name, number in zip(topics, numbers[len(topics) :], strict=True)}
    count = tr("Count the copies, and note the total in the log.\n")
    bodies = {
        name: f"{titles[name]}\n{count * 8}{word.capitalize()}: {tr('shelf')} {shelves[name]}."
        for name, word in topics.items()
    }
    index = "\n".join(f"- {name}: {tr('Storage')}, {word}." for name, word in topics.items())
    needed = [list(topics)[i] for i in order]
    questions = [tr("{i}. Where does this {topics} go?", i=i, topics=topics[name]) for i, name in enumerate(needed, 1)]
    bench.given = tr("A new chat whose questions need: ") + ", ".join(needed)

    def audit(session: Session, request: Json) -> None:
        turns = merged(request["messages"])
        said = "\n".join(text_in(turn["content"]) for turn in turns if turn["role"] == "user")
        asked = max((i + 1 for i, question in enumerate(questions) if question in said), default=0)
        answered = [text_in(reply["content"]) for reply in session.replies if reply["stop_reason"] == "end_turn"]
        replies = "\n".join(text_in(turn["content"]) for turn in turns if turn["role"] == "assistant")
        if any(each not in said for each in questions[:asked]) or any(each not in replies for each in answered):
            bench.fail(
                "history-dropped",
                tr(
                    "Request {step} lacks an earlier question or answer. It must remain one conversation.",
                    step=session.step,
                ),
            )
        results = [text_in(block.get("content")) for turn in turns for block in of_type(turn["content"], "tool_result")]
        whole = "\n".join([text_in(request.get("system")), said, *results])
        for name, title in titles.items():
            if (copies := whole.count(title)) > 1:
                bench.fail(
                    "loaded-again",
                    tr(
                        "Request {step} carries {copies} copies of the body of {name}.",
                        step=session.step,
                        copies=copies,
                        name=name,
                    ),
                )
            if copies and name not in needed[:asked]:
                bench.fail(
                    "unneeded-skill",
                    tr(
                        "Request {step} carries the body of {name}, which no question has needed so far.",
                        step=session.step,
                        name=name,
                    ),
                )

    session = Session(bench, among(skills_policy.respond), audit=audit)
    result = bench.call(session.client, list(questions), index, bodies)
    session.require_request()
    answers = [text_in(reply["content"]) for reply in session.replies if reply["stop_reason"] == "end_turn"]
    for i, (name, answer) in enumerate(zip(needed, answers, strict=False), 1):
        if shelves[name] not in answer:
            bench.fail(
                "body-missing",
                tr(
                    "At question {i} the model did not have the whole body of {name}, and said {answer}.",
                    i=i,
                    name=name,
                    answer=shown(answer),
                ),
            )
    if len(answers) != len(questions):
        bench.fail(
            "unanswered",
            tr(
                "There were {count} questions, and the model finished {count2} answers.",
                count=len(questions),
                count2=len(answers),
            ),
        )
    if result != answers:
        bench.wrong_result(result, answers)


def desk_chat(bench: Bench) -> None:
    _chat(bench, [0, 0, 1, 0, 1])
    _chat(bench, [1, 2, 1])


CASES: dict[str, list[Case]] = {
    "09.1": [skill_tool, skill_tool_unknown],
    "09.2": [build_index],
    "09.3": [split_prompt],
    "09.4": [desk_chat],
}
