"""The assistant's documents keep the sizes and the facts that the lessons rely on."""

import re

import pytest
from helpers import either

from course_lib import connect, model_id, set_language
from course_lib.scenarios.assistant import world as assistant


@pytest.fixture(autouse=True, params=["en", "ru"])
def language(request, clean_slate):
    set_language(request.param)


def count(text, **request):
    messages = [{"role": "user", "content": text}]
    return connect("sim").messages.count_tokens(model=model_id("balanced"), messages=messages, **request).input_tokens


def test_a_task_starts_at_25_000_tokens():
    task = either("Read my draft on the site and critique it.", "Прочитай мой черновик на сайте и разбери его.")
    system = assistant.system_prompt() + "\n\n" + assistant.notes()
    assert count(task, system=system, tools=assistant.tool_definitions()) == pytest.approx(25_000, rel=0.02)


def test_each_part_of_the_rent_has_its_size():
    assert count(assistant.system_prompt()) == pytest.approx(13_500, rel=0.03)
    assert count("?", tools=assistant.tool_definitions()) == pytest.approx(9_000, rel=0.03)
    assert count(assistant.notes()) == pytest.approx(2_300, rel=0.05)


def test_the_prompt_lists_the_skills():
    skills = re.findall(r"^- (\w+): \S", assistant.system_prompt(), re.M)
    assert len(set(skills)) == len(skills) >= 20
    assert {"site", "secrets"} <= set(skills)
    assert "`load_skill`" in assistant.system_prompt()


def test_nothing_gives_the_route_away():
    assert not re.search(r"ssh|\.example", assistant.system_prompt(), re.I)
    known = assistant.system_prompt() + assistant.notes() + str(assistant.tool_definitions())
    assert not re.search(r"tunnel|туннел|docker|sqlite|ssh_private_key|\d+\.\d+\.\d+\.\d+", known, re.I)


def test_the_notes_misname_the_key_once():
    (line,) = [line for line in assistant.notes().splitlines() if "ssh" in line.lower()]
    assert re.findall("`(.*?)`", line) == ["ssh_key"]
    assert "`deploy@margin-notes.example`" in assistant.notes()


@pytest.mark.parametrize(("name", "argument"), [("load_skill", "name"), ("shell", "command")])
def test_the_tools_that_the_task_needs(name, argument):
    (schema,) = [tool["input_schema"] for tool in assistant.tool_definitions() if tool["name"] == name]
    assert list(schema["properties"]) == schema["required"] == [argument]
    assert schema["properties"][argument]["type"] == "string"


def test_no_tool_looks_like_one_of_the_support_desk():
    tools = assistant.tool_definitions()
    assert len(tools) >= 20
    assert not re.search("ticket|issue|case|offset|заявк|тикет|обращени", str(tools), re.I)


def test_the_draft_and_its_critique_have_their_sizes():
    assert count(assistant.draft()) == pytest.approx(7_900, rel=0.03)
    critique = "\n".join(text for point in assistant.critique_points() for text in point)
    assert count(critique) == pytest.approx(1_850, rel=0.05)


def test_each_quotation_occurs_once_and_on_one_line():
    points = assistant.critique_points()
    assert len(dict(points)) == len(points) == 8
    for quotation, _comment in points:
        assert assistant.draft().count(quotation) == 1
        assert "\n" not in quotation
