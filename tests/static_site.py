"""The exported site under a sub-path of a loopback server, and a student's moves on its pages."""

import functools
import http.server
import threading
from contextlib import contextmanager

from course_lib.authoring.exercises import lesson_cells
from course_lib.checks.folders import ROOT
from course_lib.student import catalog


class Quiet(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *message):
        pass


@contextmanager
def served(folder):
    handler = functools.partial(Quiet, directory=folder.parent)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{folder.name}"
        finally:
            server.shutdown()


def visit(page, url):
    page.goto(url)
    page.wait_for_selector("body[data-ready]")


def box_of(page, number):
    return page.locator(f"[data-exercise='{number}']")


def press(box, button, code=None):
    """Returns the verdict's code and all that is shown."""
    if code is not None:
        box.locator(".answer textarea").fill(code)
    box.locator(f"[name={button}]").click()
    result = box.locator(".result[aria-busy=false]")
    return result.get_attribute("data-code", timeout=180_000), result.inner_text()


def run_job(page, job):
    """As a button does, but any lesson's job can go to one worker."""
    return page.evaluate("async job => (await import('../static/python.js')).run(job, () => {})", job)


@functools.cache
def sources(lesson, language):
    return {cell.id: cell.text for cell in lesson_cells(ROOT, lesson, language, "site")}


@functools.cache
def _marked(lesson):
    return {cell.id for cell in lesson_cells(ROOT, lesson, "en", "site") if "needs" in cell.options}


def needs_more(entry):
    """Whether the exercise is only for the installed course."""
    return entry["cell"] in _marked(entry["lesson"])


def solution(number, language="en"):
    entry = catalog.exercises(language)[number]
    return sources(entry["lesson"], language)[f"{entry['cell']}-solution"]


def jobs(lessons, language):
    """For each exercise, a job that checks its solution, after the solutions above it."""
    for lesson in lessons:
        before = [lesson["setup"]]
        for entry in (each for each in lesson["exercises"] if not needs_more(each)):
            code = solution(entry["id"], language)
            yield {"before": before, "sources": [code], "exercise": entry}
            before = [*before, code]
