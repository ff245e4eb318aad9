"""Notebook, site and Stepik take their words from one source, and only a notebook speaks of what only it has."""

import re
from functools import cache

import pytest
from helpers import ROOT
from wording import BUTTONS, NOTEBOOKS

from course_lib.authoring import translation
from course_lib.authoring.translation import read_catalogue, sources_in, translated
from course_lib.language import languages

READERS = {name: cache(getattr(translation, name)) for name in ("read_source", "read_catalogue")}  # for speed
EDITS = (
    r"\(lesson:contents#real-model\)|[Pp]ut (in )?your own|[Rr]un the (code|lesson)|change the number|\. Try it\."
    r"|[Пп]одстав\w+ (в код|свою)|[Зз]апустите код|замените номер"
)


@pytest.mark.parametrize("language", languages())
@pytest.mark.parametrize(
    ("medium", "absent"), [("site", NOTEBOOKS), ("stepik", f"{NOTEBOOKS}|{BUTTONS}")], ids=["site", "stepik"]
)
def test_no_page_or_step_speaks_of_what_it_lacks(medium, absent, language, monkeypatch):
    for name, reader in READERS.items():
        monkeypatch.setattr(translation, name, reader)
    texts = {(path, cell.id): cell.text for path in sources_in(ROOT) for cell in translated(path, language, medium)}
    for each in read_catalogue(ROOT / "course_lib/locale/ru/export.po"):
        texts["export.po", each.id] = each.id if language == "en" else each.string * bool(each.id)
    assert {place: found[0] for place, text in texts.items() if (found := re.search(absent, text, re.I))} == {}


def test_a_checks_messages_suit_every_medium():
    """In an exercise's catalogue, the entries with no context are the check's."""
    paths = [ROOT / "course_lib/locale/ru/checks.po", *ROOT.glob("solutions/src/**/ru.po")]
    messages = [f"{each.id}\n{each.string}" for path in paths for each in read_catalogue(path) if not each.context]
    assert len(messages) > 300
    assert [each for each in messages if re.search(f"{NOTEBOOKS}|{BUTTONS}|notebook|блокнот|button", each, re.I)] == []


@pytest.mark.parametrize("language", languages())
@pytest.mark.parametrize("medium", ["site", "stepik"])
def test_a_lesson_that_asks_for_an_edit_says_where_to_make_it(medium, language, monkeypatch):
    for name, reader in READERS.items():
        monkeypatch.setattr(translation, name, reader)
    asking = [
        (path, cell.text.partition(paragraph)[0] + paragraph)
        for path in ROOT.glob("lessons/src/[0-9]*.py")
        for cell in translated(path, language, medium)
        for paragraph in cell.text.split("\n\n")
        if cell.kind == "markdown" and re.search(EDITS, paragraph)
    ]
    assert {path for path, text in asking} == set(ROOT.glob("lessons/src/[0-9]*.py"))
    assert [each for _, each in asking if not re.search("installed|установленно|lesson:playground", each, re.I)] == []


def test_each_medium_gets_its_own_words(tmp_path):
    source = tmp_path / "lesson.py"
    source.write_text(
        '# %% [markdown] id="a"\n# {{Run||Try||Read}} it{{ twice||}}: {"a": {"b": 1}}\n\n'
        '# %% id="b" only="notebook"\n1\n',
        encoding="utf-8",
    )
    texts = [[cell.text for cell in translated(source, "en", medium)] for medium in ("notebook", "site", "stepik")]
    end = ': {"a": {"b": 1}}'
    assert texts == [[f"Run it twice{end}", "1"], [f"Try it{end}"], [f"Read it{end}"]]
