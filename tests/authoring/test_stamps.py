"""What makes `course build` run a notebook again, and what does not."""

from pathlib import Path

import nbformat
import pytest
from checks.test_folders import write

from course_lib.authoring import stamps
from course_lib.checks import folders

PATH = Path("solutions/en/01_a.ipynb")
CATALOGUE = 'msgctxt "statement"\nmsgid "a"\nmsgstr "{}"\n\nmsgid "b"\nmsgstr "{}"\n'
FILES = {
    PATH: "built",
    "library/agent.py": "",
    "solutions/src/lesson01_a/ex1_agent/check.py": "STAGE = True",
    "solutions/src/lesson02_b/ex1_agent/check.py": "from ...lesson03_c.ex1_g.data import X",
    "solutions/src/lesson02_b/ex1_agent/ru.po": CATALOGUE.format(1, 1),
    "solutions/src/lesson02_b/ex2_f/check.py": "",
    "solutions/src/lesson03_c/ex1_g/data.py": "X = 1",
}


def read(root, code='check("01.1", agent)', titles=("A", "B")):
    catalog = {"en": [{"name": name, "title": title} for name, title in zip(("01_a", "02_b"), titles, strict=True)]}
    folders._found_once.cache_clear()  # each build is a new process
    made = stamps.Stamps(root, catalog)
    return made, made.inputs(PATH, nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code, id="a")]))


def is_fresh(root, **changes):
    made, inputs = read(root, **changes)
    return made.is_fresh(PATH, inputs)


@pytest.fixture
def built(tmp_path, monkeypatch):
    monkeypatch.setattr(stamps, "_LIBRARY", write(tmp_path, FILES) / "library")
    monkeypatch.setattr(stamps.metadata, "distributions", list)  # which takes most of the time
    made, inputs = read(tmp_path)
    assert not made.is_fresh(PATH, inputs)
    made.note(PATH, inputs)
    return tmp_path


@pytest.mark.parametrize(
    ("name", "text", "fresh"),
    [
        (PATH, "edited by hand", False),
        ("library/agent.py", "x = 1", False),
        ("library/worlds/new.toml", "", False),
        ("solutions/src/lesson01_a/shared.py", "", False),
        ("solutions/src/lesson01_a/ex1_agent/words/ru.toml", "", False),
        ("solutions/src/lesson02_b/ex1_agent/check.py", "", False),
        ("solutions/src/lesson02_b/ex1_agent/ru.po", CATALOGUE.format(1, 2), False),
        ("solutions/src/lesson03_c/ex1_g/data.py", "X = 2", False),
        ("solutions/src/lesson04_d/ex1_agent/check.py", "", False),
        ("library/catalog.json", "{}", True),
        ("solutions/src/lesson01_a/ex1_agent/answers.toml", "", True),
        ("solutions/src/lesson02_b/ex1_agent/exercise.py", "", True),
        ("solutions/src/lesson02_b/ex1_agent/ru.po", CATALOGUE.format(2, 1), True),
        ("solutions/src/lesson02_b/ex2_f/check.py", "x = 1", True),
    ],
)
def test_a_changed_file(built, name, text, fresh):
    assert is_fresh(write(built, {name: text})) == fresh


def test_changed_cells_and_catalogue(built):
    assert is_fresh(built, titles=("A", "other"))
    assert not is_fresh(built, titles=("other", "B"))
    assert not is_fresh(built, code='check("01.1", agent)  # a note')
    (built / PATH).unlink()
    assert not is_fresh(built)
