import pytest
from helpers import ask

from course_lib import model_id
from course_lib.errors import CourseError
from course_lib.models import table

OVERRIDE = '[roles]\nsmall = "claude-next"\n\n[models.claude-next]\ninput = 3\noutput = 6\n'


@pytest.fixture
def override(tmp_path, monkeypatch):
    def use(text, encoding="utf-8"):
        (tmp_path / "models.toml").write_bytes(text.encode(encoding))
        monkeypatch.setenv("COURSE_MODELS", str(tmp_path / "models.toml"))

    return use


@pytest.mark.parametrize("text", [OVERRIDE, "\ufeff" + OVERRIDE.replace("\n", "\r\n")])
def test_a_user_overrides_part_of_the_table(override, text):
    balanced = model_id()
    override(text)
    assert (ask("Hello").model, model_id()) == ("claude-next", balanced)
    assert table().find("claude-next-20270101").cost({"input_tokens": 10**6, "output_tokens": 10**6}) == 9


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[role]", "role is unknown"),
        ("[models.x]\ninput = 1", "needs the prices"),
        ('[models.x]\ninput = "1"\noutput = 1', "must be a number"),
        ("version = 2", "version 2"),
        ("small: x", "line 1"),
    ],
)
def test_a_bad_override_names_its_cause(override, text, cause):
    override(text)
    with pytest.raises(CourseError, match=f"COURSE_MODELS.*{cause}"):
        model_id()
