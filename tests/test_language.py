"""The catalogues, as the library reads them and as gettext's own tools do."""

import pytest
from helpers import ROOT

from course_lib import model_id, set_language
from course_lib.authoring.translation import read_catalogue
from course_lib.language import translation


@pytest.mark.parametrize("path", sorted(ROOT.glob("course_lib/locale/*/*.po")), ids=lambda path: path.stem)
def test_every_message_reads_as_babel_reads_it(path):
    package = "course_lib" if path.stem == "course_lib" else f"course_lib.{path.stem}"
    entries = [each for each in read_catalogue(path) if each.id]
    found = [translation(package, path.parent.name, each.id, each.context or "") for each in entries]
    assert found == [each.string for each in entries] != []


def test_a_message_is_translated_and_then_filled_in():
    set_language("ru")
    with pytest.raises(ValueError, match=r"Роли '\{x\}' нет"):
        model_id("{x}")


@pytest.mark.parametrize("code", ["de", "RU", "../ru", "", None])
def test_a_language_with_no_catalogues_is_refused(code):
    with pytest.raises(ValueError, match="one of en, ru"):
        set_language(code)
