"""Whose fault a failure is, and in whose words it is told."""

from unittest import mock

import anthropic
import pytest
from course.test_exercises import written
from course.test_slips import INTERNALS
from helpers import ask, user

from course_lib import connect, model_id, set_language
from course_lib.authoring.exercises import Answer
from course_lib.backends.errors import BackendError
from course_lib.backends.transport import client_for
from course_lib.checks.runner import judge
from course_lib.checks.session import Session
from course_lib.checks.standin import ERRORS, standin_client
from course_lib.checks.verdict import describe, run_check
from course_lib.simulator.api import Simulator

RESULTS = 'messages.append({"role": "user", "content": results})'
REPLY = 'messages.append({"role": "assistant", "content": reply.content})'
RUN = "run_tool(call.name, call.input)"
CATCH = "messages=messages)\n        except Exception"
NARROW = CATCH.replace("Exception", "anthropic.APIError")
both_clients = pytest.mark.parametrize("make_client", [client_for, standin_client])


@both_clients
@pytest.mark.parametrize("language", ["en", "ru"])
@pytest.mark.parametrize(
    ("number", "old", "new", "code", "shown"),
    [
        ("01.2", RESULTS, f"messages = {RESULTS}", "not-a-history", "`messages = messages.append("),
        ("01.2", "messages=messages", "messages=task", "not-a-history", "messages=task"),
        ("01.2", "messages=messages", "messages=messages[0]", "not-a-history", "messages=messages[0]"),
        ("01.2", "messages=messages", "messages=[task]", "not-a-message", "`messages[0]`"),
        ("01.2", RESULTS, "messages += results", "bare-result", '{"role": "user", "content": ...}'),
        ("01.2", RESULTS, "messages.append(results)", "bare-result", '{"role": "user", "content": ...}'),
        ("01.2", REPLY, "messages += reply.content", "not-a-message", "`messages[1]`"),
        ("01.2", REPLY, "messages.append(reply)", "whole-reply", "`content`"),
        ("01.2", "tools=tools", "tools=[run_tool]", "crash", "tools=[run_tool]"),
        ("01.2", "tools=tools", "tools=tools[0]", "rejected", "tools=tools[0]"),
        ("01.2", RUN, "run_tool(call)", "wrong-arguments", "run_tool(name, arguments)"),
        ("01.2", RUN, "run_tool(call.name, **call.input)", "wrong-arguments", "**call.input"),
        ("01.2", "def my_agent", "async def my_agent", "async", "`my_agent`"),
        ("01.2", 'return {"status": "done"', 'yield {"status": "done"', "generator", "`yield`"),
        ("01.2", "text_of(reply)", "run_tool", "wrong-text", "<function run_tool at"),
        ("02.4", RUN, "run_tool(call)", "wrong-arguments", "run_tool(call)"),
        ("11.4", "model=MODEL", "model=MODLE", "no-request", "model=MODLE"),
        ("11.3", "clock.now() + seconds", "clock.time() + seconds", "crash", "retry_until, "),
        ("15.2", '"input_schema": ', '"input_schema": 5, "x": ', "wrong-shape", "'input_schema': 5"),
    ],
)
def test_a_slip_is_told_in_the_students_terms(number, old, new, code, shown, language, make_client):
    function = written(number, Answer(code, replace=[[old, new]]))
    set_language(language)
    verdict = judge(number, function, make_client, later=False)
    said = describe(number, verdict, "")
    assert verdict.code == code and shown in said and not INTERNALS.search(said), said


@both_clients
def test_an_answer_may_catch_the_sdks_own_errors(make_client):
    source = """
def retry_until(send, seconds, clock):
    wait, deadline = 1, clock.now() + seconds
    while True:
        try:
            return send()
        except PASSING:
            if clock.now() + wait >= deadline:
                raise
        clock.sleep(wait)
        wait *= 2
"""
    function = written("11.3", source)
    classes = vars(anthropic) if make_client is client_for else ERRORS
    function.__globals__["PASSING"] = classes["RateLimitError"], classes["InternalServerError"]
    assert judge("11.3", function, make_client).passed


def test_an_agent_may_catch_only_the_sdks_errors():
    narrow = Answer("", replace=[["def my_agent", "import anthropic\ndef my_agent"], [CATCH, NARROW]])
    assert judge("11.4", written("11.4", narrow), client_for, later=False).passed


def test_what_is_handed_to_the_checks_own_functions_may_not_equal_everything_either():
    def unwind(journal, files):
        files.update(dict.fromkeys(files, mock.ANY))
        return []

    assert judge("12.3", unwind).code == "equals-anything"
    assert judge("02.2", lambda calls, run_tool: run_tool(mock.ANY, mock.ANY)).code == "equals-anything"


def broken_before(bench):
    return {}["data"]


def broken_after(bench):
    bench.call(None)
    raise OSError("no room on the disk")


def broken_inside(bench):
    bench.call(Session(bench, policy=lambda context: 1 / 0).client)


@both_clients
@pytest.mark.parametrize("case", [broken_before, broken_after, broken_inside])
def test_a_fault_of_the_check_is_not_the_students(case, make_client):
    def careful(client):
        try:
            return client and ask("Hello", client)
        except Exception:
            return None

    verdict = run_check({"1": [case]}, "1", careful, make_client)
    assert verdict.code == "checker-fault" and not verdict.passed
    assert describe("1", verdict, "a hint").startswith("? 1: not checked.\nThe check itself")


def test_a_fault_of_the_simulator_is_not_a_connection_error():
    with pytest.raises(BackendError, match="ZeroDivisionError.*not yours"):
        ask("Hello", client_for(Simulator(lambda context: 1 / 0)))


@pytest.mark.parametrize(
    "field", [{"enum": None}, {"enum": "billing"}, {"type": []}, {"required": True}, {"properties": ["a"]}]
)
def test_a_malformed_schema_is_a_bad_request(field):
    schema = {"type": "object", "properties": {"team": field}, "additionalProperties": False}
    for options in (
        {"output_config": {"format": {"type": "json_schema", "schema": schema}}},
        {"tools": [{"name": "route", "input_schema": schema}]},
    ):
        with pytest.raises(anthropic.BadRequestError, match=f"`{next(iter(field))}` has a value of the wrong type"):
            ask("Billing or delivery?", **options)


@pytest.mark.parametrize("field", [{"type": "int"}, {"type": ["int", "null"]}, {"items": {"type": "int"}}])
def test_pythons_name_for_a_type_is_rejected_even_when_tokens_are_only_counted(field):
    tool = {"name": "book", "input_schema": {"type": "object", "properties": {"ticket_id": field}}}
    messages = [{"role": "user", "content": "Hi"}]
    with pytest.raises(anthropic.BadRequestError, match="there is no type 'int'"):
        connect("sim").messages.count_tokens(model=model_id(), messages=messages, tools=[tool])


@pytest.mark.parametrize(
    ("messages", "error"),
    [
        (None, anthropic.BadRequestError),
        ("Hello", anthropic.BadRequestError),
        ([[user("Hello")]], anthropic.BadRequestError),
        ([user(print)], TypeError),
        ([user(b"Hello")], TypeError),
    ],
)
def test_a_lessons_client_names_a_malformed_history(messages, error):
    with pytest.raises(error):
        connect("sim").messages.create(model=model_id(), max_tokens=9, messages=messages)


@both_clients
@pytest.mark.parametrize(
    ("later", "shown"),
    [
        ({"messages": [{"role": "user", "content": [{"type": "text"}]}]}, "messages.0.content.0.text"),
        ({"messages": [user("Hello"), {"role": "user", "content": [{"type": "text"}]}]}, "messages.0.content.1.text"),
        ({"tools": [{"name": "add"}]}, "tools.0.input_schema"),
    ],
)
def test_a_later_request_is_checked_where_it_differs_before_a_script_reads_it(later, shown, make_client):
    read = []

    def twice(client):
        first = {"model": model_id(), "max_tokens": 500, "messages": [user("Hello")]}
        client.messages.create(**first)
        client.messages.create(**first | later)

    def case(bench):
        bench.call(Session(bench, script=lambda step, request: read.append(step) or "ok").client)

    verdict = run_check({"1": [case]}, "1", twice, make_client)
    assert read == [1] and shown in verdict.message
