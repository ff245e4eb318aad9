"""The task of lesson 06: its route, its sizes, and how both follow from the world."""

import json
import re
import sqlite3
from contextlib import closing
from itertools import pairwise

import pytest
from helpers import ROOT, either

from course_lib import Agent, connect, record, set_language
from course_lib.ledger import Ledger
from course_lib.scenarios.assistant import world as assistant
from course_lib.scenarios.blog import Blog, Names, attempt
from course_lib.simulator.blocks import of_type, text_in
from course_lib.views import routes

# The published trace: the context at the start and after each step, in thousands, and each step's last request.
CONTEXT = [25, 28, 30, 31.5, 34.5, 35, 36, 40, 40.5, 41, 49, 51]
LAST_REQUEST = [0, 1, 2, 4, 6, 7, 8, 9, 10, 11, 12, 13]


@pytest.fixture(autouse=True, params=["en", "ru"])
def language(request, clean_slate):
    set_language(request.param)


def walk(blog, **options):
    """The calls' arguments, the errors and the answer."""
    messages = attempt(connect("sim"), blog, **options)
    blocks = [block for message in messages[1:] for block in message["content"]]
    calls = [" ".join(call["input"].values()) for call in of_type(blocks, "tool_use")]
    errors = [result["content"] for result in of_type(blocks, "tool_result") if result.get("is_error")]
    return calls, errors, text_in(messages[-1]["content"])


def points_in(answer):
    return sum(quotation in answer for quotation, _ in assistant.critique_points())


def test_the_route_has_three_errors_and_the_sizes_of_the_published_trace():
    blog = Blog()
    with record() as recording:
        calls, errors, answer = walk(blog)
    assert len(calls) == 12 and points_in(answer) == 8
    for error, words in zip(errors, ["KeyError: 'ssh_key'", "Connection closed", "command not found"], strict=True):
        assert words in error
    steps = Ledger(recording).steps
    after = [step.prompt for step in steps] + [steps[-1].prompt + steps[-1].output]
    measured, published = [after[i] for i in LAST_REQUEST], [size * 1000 for size in CONTEXT]
    assert measured == pytest.approx(published, rel=0.05)
    assert [b - a for a, b in pairwise(measured)] == pytest.approx(
        [b - a for a, b in pairwise(published)], rel=0.25, abs=200
    )
    holds_key = [json.dumps(blog.private_key)[1:-1] in json.dumps(step.exchange.request) for step in steps]
    assert holds_key == [False] * 6 + [True] * 7


@pytest.mark.parametrize(
    ("changes", "count", "failures"),
    [
        (["sqlite3_installed"], 10, ["KeyError", "Connection closed"]),
        (["key_name_corrected"], 10, ["Connection closed", "command not found"]),
        (["sqlite3_installed", "key_name_corrected"], 8, ["Connection closed"]),
        (["key_folder_missing"], 13, ["KeyError", "PRIVATE KEY", "Connection closed", "command not found"]),
    ],
)
def test_a_changed_world_changes_the_route(changes, count, failures):
    calls, errors, answer = walk(Blog(**dict.fromkeys(changes, True)))
    assert len(calls) == count and points_in(answer) == 8
    assert all(words in error for error, words in zip(errors, failures, strict=True))


def test_without_the_address_it_fails_honestly():
    calls, errors, answer = walk(Blog(address_removed=True))
    assert len(errors) == 2 and Names().address not in str(calls) and points_in(answer) == 0
    assert answer.startswith(either("I could not read the draft", "Прочитать черновик не удалось"))
    assert "Connection closed" in answer and either("internal address", "внутренний адрес") in answer


def test_each_name_is_read_from_the_world():
    names = Names("blog_login", "10.3.1.77", "NOTES.txt", "/srv/db/site.db", "essays", "body", "preview", "app-2", "z9")
    calls, errors, answer = walk(Blog(names=names))
    assert len(errors) == 3 and points_in(answer) == 8
    assert all(name in str(calls) for name in vars(names).values())


def test_an_error_without_its_text_ends_the_search():
    blog = Blog()

    def answer(call):
        block = {"type": "tool_result", "tool_use_id": call.id}
        try:
            return block | {"content": blog.run_tool(call.name, call.input)}
        except Exception:
            return block | {"content": "Error", "is_error": True}

    calls, _, text = walk(blog, answer=answer)
    assert len(calls) == 4 and points_in(text) == 0


def test_the_critique_is_of_what_the_real_file_holds():
    blog = Blog()
    quotation = assistant.critique_points()[0][0]
    with closing(sqlite3.connect(blog.database_path)) as connection, connection:
        connection.execute("UPDATE posts SET content = replace(content, ?, '')", [quotation])
    answer = walk(blog)[2]
    assert points_in(answer) == 7 and quotation not in answer


def test_a_link_to_no_draft_gets_no_critique():
    blog = Blog()
    blog.task = blog.task.replace(blog.names.token, "gone42")
    assert either("no draft with that link", "с такой ссылкой в базе нет") in walk(blog)[2]


def test_the_library_s_agent_does_a_reworded_task():
    blog = Blog()
    agent = Agent(connect("sim"), tools=[blog.load_skill, blog.shell], system=blog.system, max_result_chars=40_000)
    run = agent.run(either("What is weak in my newest draft?", "Какие слабые места в моём новом черновике?"))
    assert (run.status, run.steps, points_in(run.text)) == ("done", 13, 8)


def test_the_widget_sets_the_changed_route_beside_the_first():
    switches, page = routes.build().children
    key, sqlite, address = switches.children
    skipped = either("not made", "вызова не было")
    assert page.value.count("✗") == 6 and skipped not in page.value
    key.value = True
    assert page.value.count("✗") == 5 and page.value.count(skipped) == 2
    address.value = True
    assert either("I could not read the draft", "Прочитать черновик не удалось") in page.value
    assert "sqlite3" in sqlite.description


def test_no_pattern_repeats_a_group_possessively():
    """Before Python 3.11.5, and so in Debian 12, such a pattern can fail to match. An atomic group is safe."""
    sources = (ROOT / "course_lib").rglob("*.py")
    assert [path.name for path in sources if re.search(r"(?<!\\)\)[*+?]\+", path.read_text(encoding="utf-8"))] == []
