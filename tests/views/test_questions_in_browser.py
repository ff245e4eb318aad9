"""A student enters a lesson at its quiz, answers, and comes back another day."""

import json
import sys

import pytest
from lab import browser_page, opened, started

from course_lib.student import first_answers

pytestmark = pytest.mark.browser
LESSON = "lessons/en/01_the_loop.ipynb"


def test_a_quiz_asks_first_and_leaves_no_dead_widget(tmp_path):
    from playwright.sync_api import expect

    folder = tmp_path / "my-course"
    with started([sys.executable, "-m", "course_lib", "start"], tmp_path) as (url, token), browser_page(12_000) as page:
        page.goto(f"{url}/lab/tree/{LESSON}?token={token}")
        notebook = opened(page, LESSON)
        expect(notebook.locator(".jp-Notebook-ExecutionIndicator")).to_have_attribute("data-status", "idle")

        def run(text):
            cell = notebook.locator(".jp-CodeCell", has=page.locator(".cm-content", has_text=text))
            cell.locator(".cm-content").click()
            page.keyboard.press("Control+Enter")
            return cell

        run('show_quiz("01")').get_by_role("link", name="the cell that begins").click()
        expect(notebook.locator(".jp-Cell.jp-mod-active")).to_contain_text("set_language(", timeout=15_000)
        expect(run("set_language(")).to_contain_text("Ticket 107")
        quiz = run('show_quiz("01")')
        expect(quiz).to_contain_text("A model sorts each letter")
        expect(quiz).not_to_contain_text("The answer is")
        quiz.get_by_role("button", name="a", exact=True).first.click()
        expect(quiz).to_contain_text("The answer is b.")
        quiz.get_by_role("button", name="b", exact=True).first.click()
        expect(quiz).to_contain_text("Your first answer is the one that is kept: a.")

        prediction = run('"price-question"')
        prediction.locator(".widget-text input").press_sequentially("11\n")
        expect(prediction).to_contain_text("✓ Right.")

        with page.expect_response(lambda response: response.request.method == "PUT" and LESSON in response.url):
            page.keyboard.press("Control+s")
        assert json.loads((folder / LESSON).read_bytes())["metadata"]["course_answers"] == first_answers.load(folder)
        assert [each["answer"] for each in first_answers.load(folder)["01"].values()] == ["a", "11"]

    with started([sys.executable, "-m", "course_lib", "start"], tmp_path) as (url, token), browser_page(12_000) as page:
        page.goto(f"{url}/lab/tree/{LESSON}?token={token}")
        notebook = opened(page, LESSON)
        expect(notebook.get_by_text("A model sorts each letter")).to_be_visible()
        expect(notebook.get_by_text("The answer is b.")).to_be_hidden()
        expect(notebook).not_to_contain_text("model not found")
