"""A student's first hour, in real Chromium. COURSE_SCREENSHOT=docs/images/stepper.png renews the README's picture."""

import os
import sys

import pytest
from helpers import cells_of
from lab import browser_page, opened, run_all, started

pytestmark = pytest.mark.browser
SCREENSHOT = os.environ.get("COURSE_SCREENSHOT")
RIGHT = cells_of("solutions/en/01_the_loop.ipynb")["my-agent-answer"] + "  # my own"
WRONG = RIGHT.replace('        messages.append({"role": "assistant", "content": reply.content})\n', "")


def test_from_the_contents_page_to_a_solved_exercise(tmp_path):
    from playwright.sync_api import expect

    # The page is tall, because JupyterLab draws only the cells that are in view.
    with started([sys.executable, "-m", "course_lib", "start"], tmp_path) as (url, token), browser_page(12_000) as page:
        hosts = set()
        page.on("request", lambda request: hosts.add(request.url.split("/")[2]))
        page.goto(f"{url}/?token={token}")
        opened(page, "contents").get_by_role("link", name="01. The loop").click()
        notebook = opened(page, "lessons/en/01")
        expect(notebook).to_contain_text("who decides what happens next")
        run_all(page, notebook)
        expect(notebook).to_contain_text("On Claude this lesson")
        expect(notebook.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)

        widget = notebook.locator(".widget-vbox", has=page.locator(".widget-play"))
        expect(widget).to_contain_text("No request yet")
        for _ in range(8):
            widget.get_by_role("button", name="Next").click()
        expect(widget).to_contain_text("Request 2, about to be sent")
        expect(widget).to_contain_text("duplicate of 104")
        expect(widget).to_contain_text("▶ reply = ask(messages, tools=tools)")
        if SCREENSHOT:
            notebook.locator(".jp-Cell", has=page.locator(".widget-play")).screenshot(path=SCREENSHOT)

        notebook.get_by_role("link", name="exercise 01.2").click()
        notebook = opened(page, "exercises/en/01")
        page.set_viewport_size({"width": 1280, "height": 800})
        expect(notebook.locator(".jp-mod-active")).to_contain_text("01.2 Your own agent")
        answer = notebook.locator(".jp-CodeCell .cm-content", has_text="def my_agent")
        for source, verdict in [
            (
                "def my_agent(*args, **options):\n    while True: pass\n",
                "still running after",
            ),
            (WRONG, "the model's reply with that call is not right before it"),
            (RIGHT, "✓ 01.2 my_agent: passed"),
        ]:
            answer.fill(source)
            expect(notebook.locator(".jp-Notebook-ExecutionIndicator")).to_have_attribute("data-status", "idle")
            for _ in ("answer", "try", "check"):  # and no cell above them
                page.keyboard.press("Shift+Enter")
            expect(notebook).to_contain_text(verdict)
            if SCREENSHOT and source == WRONG:
                cell = notebook.locator(".jp-CodeCell", has_text='check("01.2"')
                cell.screenshot(path=SCREENSHOT.replace("stepper", "diagnosis"))

        page.locator(".lm-DockPanel-tabBar").get_by_text("contents.ipynb").click()
        notebook = opened(page, "contents")
        expect(notebook).to_contain_text("Solved: 1 of")
        expect(notebook.locator(".jp-CodeCell .cm-lineWrapping").first).to_be_visible()

        notebook.get_by_role("link", name="02.4 ").click()
        notebook = opened(page, "exercises/en/02")
        expect(notebook.get_by_role("heading", name="02.4")).to_be_in_viewport()
        expect(notebook.locator(".jp-Notebook-ExecutionIndicator")).to_have_attribute("data-status", "idle")
        notebook.locator(".jp-CodeCell .cm-content", has_text="= load_agent").click()
        page.keyboard.press("Shift+Enter")
        expect(notebook.locator(".cm-content", has_text="def my_agent")).to_contain_text("# my own")
        notebook.locator(".cm-content", has_text='check("02.4"').fill("!course progress")
        page.keyboard.press("Shift+Enter")
        expect(notebook).to_contain_text("✓ 01.2 Your own agent")
        expect(page.get_by_text("Jupyter news")).to_have_count(0)
        assert hosts == {url.split("/")[2]}
