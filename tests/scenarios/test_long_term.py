"""An agent with long-term memory on the simulator, and the recorded comparison of two searches."""

import sys

import pytest

from course_lib import Agent, connect, search_comparison
from course_lib.errors import CourseError
from course_lib.memory.long_term import Memory
from course_lib.scenarios.project import Project


@pytest.fixture
def tell(tmp_path):
    """Each message goes to a new agent, with the same folder."""
    client = connect("sim")

    def run(text, project=None):
        return Agent(client, tools=[(project or Project()).run_command], memory=[Memory(tmp_path)]).run(text)

    return run


@pytest.mark.parametrize(
    ("fact", "question", "correction", "forget"),
    [
        ("Remember that my port is 81.", "What is my port?", "Actually, my port is 92.", "Forget my port."),
        ("Don't forget: backups run at 81.", "When do backups run?", "No, backups now run at 92.", "Forget backups"),
        ("Please note that ticket 7 costs 81", "Ticket cost?", "Update: ticket 7 costs 92", "Forget about ticket 7."),
        ("Запомни, что мой порт — 81.", "Какой у меня порт?", "Поправка: порт теперь 92.", "Забудь про порт."),
        ("Не забудь: лимит заказов 81", "Напомни лимит заказа", "Нет, лимит заказов 92", "Удали из памяти лимит."),
    ],
)
def test_it_remembers_recalls_corrects_and_forgets(tell, tmp_path, fact, question, correction, forget):
    assert "81" not in tell(question).text
    tell(fact)
    assert "81" in tell(question).text
    tell(correction)
    assert "92" in tell(question).text and len(Memory(tmp_path).recall("81 92")) == 1
    tell(forget)
    assert "92" not in tell(question).text and not Memory(tmp_path).recall("81 92")


@pytest.mark.parametrize(
    "text",
    [
        "Don't remember that the web port is 3.",
        "Do not forget that the web port is 1.",
        "Forget everything except the web port.",
        "Forget the port.",
        "Forget the mail port.",
        "Forget it.",
        "Не запоминай: web port — 3.",
    ],
)
def test_an_unclear_or_negative_order_loses_nothing(tell, tmp_path, text):
    tell("Remember that the web port is 1. Remember that the db port is 2.")
    before = Memory(tmp_path).recall("port")
    assert tell(text).status == "done" and Memory(tmp_path).recall("port") == before and len(before) == 2


@pytest.mark.parametrize("task", ["Run the tests.", "Could you run all the unit tests?", "Прогони тесты"])
def test_a_stale_command_that_fails_costs_one_bad_run(tell, task):
    steps = [tell(task, Project(command)).steps for command in ("make test", "make test", "tox -q", "tox -q")]
    assert steps == [7, 2, 7, 2]


def test_a_stale_command_that_works_gives_a_wrong_report(tell):
    tell("Remember that the test command is make test.")
    moved = Project("tox", leftover="make test")
    assert tell("Run the tests. Don't verify the command.", moved).text == "`make test`: 12 passed."
    assert "1 failed" in tell("Run the tests. Verify the command first.", moved).text
    assert "1 failed" in tell("Run the tests.", moved).text


def test_a_hand_written_index_steers_the_agent(tell, tmp_path):
    (tmp_path / "MEMORY.md").write_bytes(b"- language: Russian, not English\n- tests: `nox`\n")
    assert "by hand" in tell("Run the tests.").text
    assert "Открытой задачи" in tell("Carry on.").text


def test_the_recorded_comparison_is_of_these_questions_and_this_search():
    comparison = search_comparison.recorded()
    assert (comparison["version"], comparison["model"]) == (1, search_comparison.MODEL)
    rows = [{key: value for key, value in row.items() if key != "embeddings"} for row in comparison["rows"]]
    assert rows == search_comparison.full_text("en")[1] + search_comparison.full_text("ru")[1]


def test_without_the_extra_a_live_comparison_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(CourseError, match="pip install sentence-transformers"):
        search_comparison.compare()


@pytest.mark.parametrize("name", ["release day", "Release_Day", "release-day"])
def test_a_hand_written_fact_is_one_fact_and_cannot_be_forgotten(tell, tmp_path, name):
    (tmp_path / "MEMORY.md").write_text(f"- {name}: Tuesday\n", encoding="utf-8")
    assert "written by hand" in tell("Forget the release day.").text
    assert Memory(tmp_path).recall("release") == {"release-day": "Tuesday"}
