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


MILLION = {"input_tokens": 10**6, "output_tokens": 10**6}


def test_a_model_that_the_table_lacks_is_priced_as_the_dearest(override):
    assert table().priced("claude-next").cost(MILLION) == max(each.cost(MILLION) for each in table().models.values())
    override("[models.gold]\ninput = 100\noutput = 200\n")
    assert table().priced("claude-next").cost(MILLION) == 300


def test_the_local_model_is_priced_as_the_balanced_one(monkeypatch):
    assert table().priced_as(table().local["model"]) == model_id("balanced")
    monkeypatch.setenv("COURSE_LOCAL_MODEL", "tiny:1b")
    assert table().priced_as("tiny:1b") == model_id("balanced")


@pytest.mark.parametrize(
    ("more", "dollars"),
    [
        ({"speed": "standard", "inference_geo": "not_available", "iterations": None, "server_tool_use": None}, 24),
        ({"speed": "fast"}, 48),
        ({"speed": "fast", "inference_geo": "us"}, 52.8),
        ({"service_tier": "batch"}, 12),
        ({"speed": "fast", "server_tool_use": {"web_search_requests": 3, "web_fetch_requests": 9}}, 48.03),
        ({"iterations": [MILLION | {"type": "message"}]}, 24),
        ({"iterations": [MILLION | {"type": "compaction"}]}, 48),
        ({"iterations": [MILLION | {"type": "compaction"}, MILLION | {"type": "message"}], "speed": "fast"}, 96),
        ({"iterations": [MILLION | {"type": "advisor_message", "model": "claude-fable-5-1"}]}, 84),
        (
            {
                "iterations": [
                    {"type": "message", "model": "claude-opus-5-5", "input_tokens": 10**6},
                    MILLION | {"type": "fallback_message", "model": "claude-sonnet-5-5"},
                ]
            },
            16,
        ),
    ],
)
def test_all_that_a_usage_record_reports_is_billed(more, dollars):
    assert table().priced("claude-opus-5-5").cost(MILLION | more) == pytest.approx(dollars)
