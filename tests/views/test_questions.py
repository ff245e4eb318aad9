"""Predictions and quizzes: they ask first, and the first answer is kept."""

import ipywidgets as widgets
import pytest

from course_lib import set_language
from course_lib.cli import main
from course_lib.student import catalog, first_answers
from course_lib.views import questions, show_question, show_quiz

LESSON = catalog.lessons("en")[1]


@pytest.fixture
def shown(monkeypatch, tmp_path):
    """Each widget that is shown, with its text and its HTML, for a student in their own folder."""
    (tmp_path / ".course").mkdir()
    monkeypatch.chdir(tmp_path)
    found = []
    monkeypatch.setattr(questions, "show_widget", lambda widget, text, html: found.append((widget, text, html)))
    return found


def parts(widget, kind):
    own = [widget] if isinstance(widget, kind) else []
    return own + [part for child in getattr(widget, "children", ()) for part in parts(child, kind)]


def text_of(widget):
    return "".join(part.value for part in parts(widget, widgets.HTML))


def test_a_quiz_asks_first_and_keeps_the_first_answer(shown, tmp_path, capsys):
    show_quiz("01")
    widget, still, html = shown[0]
    reasons = LESSON["questions"]["quiz-1"]["reasons"]
    assert not any(reason in text_of(widget) + still + html.partition("<details>")[0] for reason in reasons)
    assert all(reason in html for reason in reasons)
    parts(widget, widgets.Button)[0].click()
    assert "✗ No." in text_of(widget) and reasons[0] in text_of(widget) and reasons[1] in text_of(widget)

    show_quiz("01")
    assert shown[1][1:] == (still, html) and "✗" not in text_of(shown[1][0])
    parts(shown[1][0], widgets.Button)[1].click()
    assert "✓ Right." in text_of(shown[1][0]) and "is kept: a." in text_of(shown[1][0])
    assert first_answers.load(tmp_path) == {"01": {"quiz-1": {"answer": "a", "right": False}}}
    assert main(["progress"]) == 0
    assert "First answers: predictions ○○○○○, quiz ✗○○○" in capsys.readouterr().out


def test_a_slip_of_the_hand_is_not_a_first_answer(shown, tmp_path):
    show_question("01", "price-question")
    show_question("01", "stepper-question")
    for widget, *_ in shown:
        parts(widget, widgets.Button)[0].click()
    assert "Type one number" in text_of(shown[0][0]) and "each letter once" in text_of(shown[1][0])
    assert first_answers.load(tmp_path) == {}


@pytest.mark.parametrize("language", ["en", "ru"])
def test_options_are_shuffled_and_a_right_answer_is_taken(shown, language):
    set_language(language)
    keys = {question["key"] for lesson in catalog.lessons() for question in lesson["questions"].values()}
    assert not keys & {"abc", "abcd", "abcde", "abcdef"}
    for cell in ("price-question", "stepper-question"):
        show_question("01", cell)
        widget, key = shown[-1][0], LESSON["questions"][cell]["key"]
        for box in parts(widget, widgets.Text):
            box.value = "9"  # 10 ± 1 in English, 8 ± 1 in Russian
        for box, letter in zip(parts(widget, widgets.Dropdown), key, strict=False):
            box.value = letter
        parts(widget, widgets.Button)[0].click()
        assert "✓" in text_of(widget)


def test_the_key_of_a_sorting_question_gives_the_order_of_its_source():
    question = LESSON["questions"]["stepper-question"]
    order = [question["options"]["abcd".index(letter)][:11] for letter in question["key"]]
    assert order == ["The history", "A reply com", "Our code ru", "The reply a"]


@pytest.mark.parametrize(
    ("typed", "number"),
    {
        **dict.fromkeys(["72004", " 72 004 ", "72,004", "72\u00a0004", "72004 tokens", "~72004"], "72004"),
        **dict.fromkeys(["2.2", "2,2", "2,2 раза", "2.2x"], "2.2"),
        **{"40%": "40", "$140": "140", "0": "0", "0,125": "0.125", "1,000,000": "1000000", "100 000": "100000"},
        **dict.fromkeys(["", "many", "nan", "1 or 2", "1 2", "3-4", "1e9", "72k", "9" * 5000], ""),
    }.items(),
    ids=lambda value: value[:12],
)
def test_a_number_is_read_as_people_type_it(typed, number):
    assert questions.read_number(typed) == number


def test_a_record_that_was_cut_short_loses_nothing_else(shown, tmp_path):
    first_answers.note(tmp_path, "01", "quiz-1", "a", right=False)
    with (tmp_path / ".course/answers.jsonl").open("ab") as log:
        log.write(b'\n[1]\n{"version": 1, "lesson": "01", "quest\xd0')
    first_answers.note(tmp_path, "01", "quiz-2", "b", right=False)
    assert [each["answer"] for each in first_answers.load(tmp_path)["01"].values()] == ["a", "b"]
