"""What is promised: the code, the reference, the manual's examples and the notebooks agree on it."""

import importlib
import inspect
import re

import pytest
from helpers import ROOT

from course_lib.checks.folders import SOURCES

MODULES = [
    ".".join(part for part in path.relative_to(ROOT).with_suffix("").parts if part != "__init__")
    for path in sorted(ROOT.glob("course_lib/**/*.py"))
    if re.search(r"^__all__\b", path.read_text(encoding="utf-8"), re.M)
]
PUBLIC = {(module, name) for module in MODULES for name in importlib.import_module(module).__all__}


def test_the_reference_lists_exactly_the_public_names():
    page = (ROOT / "docs/library.md").read_text(encoding="utf-8").partition("## Reading")[0]
    top, *others = [table.splitlines()[2:] for table in page.split("\n\n") if table.startswith("|")]
    listed = {("course_lib", name) for row in top for name in re.findall(r"`(\w+)", row.split(" | ")[0])}
    for module, names, _ in (row.split(" | ") for table in others for row in table):
        listed |= {("course_lib." + module.strip("|` "), name) for name in re.findall(r"\w+", names)}
    assert listed == PUBLIC
    assert all(hasattr(importlib.import_module(module), name) for module, name in PUBLIC)


def is_read(path):
    """A check may import anything, and so may the page on how to write one."""
    return path.name in SOURCES or not (path.is_relative_to(ROOT / "solutions") or path.name == "authoring.md")


@pytest.mark.parametrize("pattern", ["lessons/src/*.py", "solutions/src/**/*.py", "docs/**/*.md"])
def test_readers_are_shown_only_public_names(pattern):
    text = "\n".join(path.read_text(encoding="utf-8") for path in filter(is_read, ROOT.glob(pattern)))
    imports = re.findall(r"from (course_lib\S*) import ([\w, ]+)", text)
    used = {(module, name.strip()) for module, names in imports for name in names.split(",")}
    assert used and not {pair for pair in used - PUBLIC if ".".join(pair) not in MODULES}


def test_the_manuals_signatures_name_the_real_parameters():
    public = {name: [getattr(importlib.import_module(module), name)] for module, name in PUBLIC}
    for owner in [each for (each,) in public.values() if isinstance(each, type)]:
        for name, method in inspect.getmembers(owner, inspect.isfunction):
            public.setdefault(name, []).append(method)
    text = "\n".join(path.read_text(encoding="utf-8") for path in ROOT.glob("docs/**/*.md"))
    wrong, seen = [], 0
    for name, arguments in re.findall(r"`(\w+)\(([^`]*)\)`", text):
        # An example, such as call("add", a=1), begins with a value and not with a parameter.
        if name in public and re.fullmatch(r"(\w+|\*)(=[^,]*|, .*)?", arguments) and not arguments[0].isdigit():
            shown = set(re.findall(r"(?:^|, )([a-z_]+)(?==|,|$)", arguments))
            seen += 1
            if not any(shown <= inspect.signature(each).parameters.keys() for each in public[name]):
                wrong.append(f"{name}({arguments})")
    assert seen > 30 and not wrong


def test_the_manuals_links_lead_somewhere():
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("course_lib/**/README.md")]
    broken = []
    for page in pages:
        prose = re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.S)
        for name, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / name if name else page
            text = target.read_text(encoding="utf-8") if anchor and target.exists() else ""
            titles = [
                re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in re.findall(r"^#+ (.*)", text, re.M)
            ]
            if not target.exists() or (anchor and anchor not in titles):
                broken.append(f"{page.name}: {name}#{anchor}")
    assert len(pages) > 20 and not broken
