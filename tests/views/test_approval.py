"""The panel on which a person approves calls: with its buttons pressed from Python, and in JupyterLab."""

import math
import sys

import pytest
from lab import browser_page, opened, run_all, started

from course_lib.agent.hooks import ToolCall
from course_lib.tools.awaiting import in_thread
from course_lib.views import approval, with_approval

CALL = ToolCall("send_email", {"text": "<b>hello</b>"})


def asked(panel):
    """A pending answer, and the card and the two buttons of its question."""
    answer = in_thread(lambda: panel.approve(CALL, "Send <it>?"))
    panel.texts.get(timeout=30)
    card, controls = panel.box.children[-1].children
    return answer, card, *controls.children[:2]


def test_a_click_answers_its_own_question_and_no_other():
    panel = approval.Panel(30)
    first, card, yes, _ = asked(panel)
    yes.click()
    assert first.result(30) is True and yes.disabled
    assert "&lt;b&gt;hello" in card.value and "<it>" not in card.value
    second, _, _, no = asked(panel)
    yes.click()
    no.click()
    assert second.result(30) is False


def test_silence_is_a_no():
    answer, _, yes, no = asked(approval.Panel(0))
    assert answer.result(30) is False and yes.disabled and no.disabled


@pytest.mark.parametrize(
    ("work", "text"),
    [(lambda approve: approve(CALL, "Send?"), "▶ send_email("), (lambda approve: 1 / 0, "ZeroDivisionError")],
)
def test_the_cell_ends_at_the_first_question_or_the_result(monkeypatch, work, text):
    shown = {}
    monkeypatch.setattr("course_lib.views.pager.display", lambda data, **options: shown.update(data))
    with_approval(work, seconds=3600)
    assert text in shown["text/plain"] and shown["image/png"].startswith(b"\x89PNG")


@pytest.mark.parametrize("seconds", [-1, math.inf, math.nan])
def test_a_question_cannot_stay_open_for_ever(seconds):
    with pytest.raises(ValueError, match="finite"):
        with_approval(print, seconds=seconds)


@pytest.mark.browser
def test_a_person_approves_one_refund_and_denies_another(tmp_path):
    from playwright.sync_api import expect

    with started([sys.executable, "-m", "course_lib", "start"], tmp_path) as (url, token), browser_page(16_000) as page:
        page.goto(f"{url}/lab/tree/lessons/en/14_hooks.ipynb?token={token}")
        notebook = opened(page, "lessons/en/14")
        run_all(page, notebook)
        expect(notebook).to_contain_text("On Claude this lesson")  # Run All has ended with the question still open
        panel = notebook.locator(".widget-vbox", has=page.get_by_role("button", name="Approve")).first
        expect(panel).to_contain_text("amount=95")
        panel.get_by_role("button", name="Approve").dblclick()
        expect(panel).to_contain_text("amount=30")
        panel.get_by_role("button", name="Deny").nth(1).click()
        expect(panel).to_contain_text("according to the database: [12, 95]")
        expect(panel).to_contain_text("✗ Denied.")
        expect(notebook.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)
