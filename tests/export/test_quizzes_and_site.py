"""`course export moodle` and `course export site`."""

import functools
import http.server
import json
import re
import threading
from xml.etree import ElementTree

import pytest
from lab import browser_page

from course_lib.cli import main
from course_lib.student import catalog


@pytest.mark.parametrize("language", ["en", "ru"])
def test_moodle_gets_every_question_with_its_right_answer_and_reasons(tmp_path, language):
    assert main(["export", "moodle", "--lang", language, "--out", str(tmp_path)]) == 0
    bank, lessons = ElementTree.parse(tmp_path / f"quizzes-{language}.xml"), catalog.lessons(language)
    questions = bank.findall("question[@type='multichoice']")
    assert len(bank.findall("question[@type='category']")) == len(lessons)
    marks = [[answer.get("fraction") for answer in question.findall("answer")] for question in questions]
    assert ["abcde"[each.index("100")] for each in marks] == [letter for each in lessons for letter in each["quiz"]]
    assert all(answer.findtext("text") and answer.findtext("feedback/text") for answer in bank.iter("answer"))
    assert not any(re.search(r"<details|<h2|\.ipynb|```", each.findtext("questiontext/text")) for each in questions)


@pytest.mark.browser
def test_the_site_links_up_searches_in_russian_and_switches_language(tmp_path):
    from playwright.sync_api import expect

    assert main(["export", "site", "--lang", "ru", "--out", str(tmp_path)]) == 0
    pages = {
        path.resolve(): path.read_text(encoding="utf-8") for path in tmp_path.glob("*/*.html") if "404" not in path.name
    }
    assert len(pages) == 2 * (1 + 2 * len(catalog.lessons("en")))
    for path, text in pages.items():
        for target, anchor in re.findall(r'href="([\w./]+\.html)(?:#([\w-]+))?"', text):
            assert f'id="{anchor}' in pages[(path.parent / target).resolve()], (path.name, target, anchor)
    assert "circuit breaker" in str(json.loads((tmp_path / "en/search/search_index.json").read_bytes()))

    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, browser_page() as page:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        hosts = set()
        page.on("request", lambda request: hosts.add(request.url.split("/")[2]))
        page.goto(f"http://127.0.0.1:{server.server_port}/", wait_until="commit")
        page.wait_for_url("**/ru/index.html")
        page.locator(".md-search__input").press_sequentially("предохранител")
        page.locator(".md-search-result a[href*='01_the_loop.html']").first.click()
        page.get_by_role("link", name="English").click()
        expect(page.locator("h1")).to_contain_text("01. The loop")
        server.shutdown()
    assert hosts == {f"127.0.0.1:{server.server_port}"}
