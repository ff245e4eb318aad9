"""The pictures and the widget of the prompt cache, and the shift that its exercise works."""

import re

import pytest
from helpers import ask, text_of

from course_lib import Agent, connect, record, set_language
from course_lib.backends.recording import Exchange, Recording
from course_lib.scenarios.desk import Desk
from course_lib.views import cache


def test_the_picture_adds_up_the_three_kinds_and_skips_failures():
    usages = [
        {"input_tokens": 100, "cache_creation_input_tokens": 400, "cache_read_input_tokens": None},
        {"input_tokens": 100, "cache_read_input_tokens": 400},
    ]
    exchanges = [Exchange("sim", {}, 529, {}), *(Exchange("sim", {}, 200, {"usage": usage}) for usage in usages)]
    assert repr(cache.plot_cache(Recording(exchanges))) == "read: 400 (40%); written: 400 (40%); uncached: 200 (20%)"
    assert repr(cache.plot_cache(Recording())).startswith("read: 0 (0%)")


def test_an_agent_with_the_cache_reads_what_its_last_step_sent():
    with record() as recording:
        Agent(connect("sim"), tools=[Desk().read_ticket], cache=True).run("What fixed ticket 107?")
    *_, before, last = (each.response["usage"] for each in recording.exchanges)
    cached = before["cache_read_input_tokens"] + before["cache_creation_input_tokens"]
    assert last["cache_read_input_tokens"] == cached > 0


@pytest.mark.parametrize("language", ["en", "ru"])
def test_the_widget_shows_what_survives_a_change(language):
    set_language(language)
    change, tools, system, end, page = cache.build().children

    def shades():
        return "".join(bar[0] for bar in re.findall("[░▒█]+", page.value))

    assert shades() == "░░░▒"
    change.value = "message"
    assert shades() == "▒▒▒▒" and "125%" in page.value
    system.value = tools.value = True
    assert shades() == "░░▒▒"
    change.value = "system"
    assert shades() == "░▒▒▒"
    end.value = False
    assert shades() == "░▒██"


@pytest.mark.parametrize(
    "task",
    [
        "It is 10:20. Close ticket 204.",
        "Close ticket 204.\nCurrent time: 10:20",
        "[10:20] Close ticket 204.",
        "Сейчас 10:20. Закрой заявку 204.",
    ],
)
def test_a_time_of_day_is_not_taken_for_tickets(task):
    reply = ask(task, tools=Desk().schemas("close_ticket"))
    assert [block.input for block in reply.content if block.type == "tool_use"] == [{"ticket_id": 204}], text_of(reply)
