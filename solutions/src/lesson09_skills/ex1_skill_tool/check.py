"""The check of `skill_tool`."""

import copy

from course_lib.checks.bench import Bench, Case, shown
from course_lib.language import tr

from ..shared import NAMES, attempt, require_raised, require_text


def _shelf(bench: Bench) -> dict[str, dict[str, str]]:
    files = [["rates.md", "letter.md"], ["countries.md"], [], ["rates.md", "old/rates.md"]]
    return {
        name: {file: f"{tr('Text')} {bench.random.randrange(10**5, 10**6)}." for file in ["SKILL.md", *more]}
        for name, more in zip(bench.random.sample(NAMES, len(files)), files, strict=True)
    }


def skill_tool(bench: Bench) -> None:
    shelf = _shelf(bench)
    for name, files in shelf.items():
        bench.given = f"path={name!r}, skills[{name!r}]={files}"
        given = copy.deepcopy(shelf)
        text = require_text(bench, *attempt(bench, given, name))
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
            if (text := require_text(bench, *attempt(bench, copy.deepcopy(shelf), f"{name}/{file}"))) != files[file]:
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
        said = require_raised(bench, *attempt(bench, copy.deepcopy(shelf), path))
        if missing := ", ".join(each for each in wanted if each not in said):
            bench.fail(
                "no-list",
                tr(
                    "The error says {said}, and leaves out {missing}. The model can only guess again.",
                    said=shown(said),
                    missing=missing,
                ),
            )


CASES: list[Case] = [skill_tool, skill_tool_unknown]
