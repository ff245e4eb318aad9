"""What the simulator and its transport remember between requests changes their speed, and never an answer."""

import copy
import gc
import json
import random
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import assistant, result, user

from course_lib import Agent, connect, model_id
from course_lib.backends.body_parser import BodyParser
from course_lib.scenarios.archive import Archive
from course_lib.scenarios.desk.policy import respond as clerk
from course_lib.simulator import prompt
from course_lib.simulator.api import Simulator
from course_lib.simulator.blocks import as_blocks, of_type
from course_lib.simulator.context import Reply, Turns
from course_lib.simulator.wire import COUNT_TOKENS, MESSAGES, compact
from course_lib.tokens import count_piece, count_tokens

MARK = {"type": "ephemeral"}


def policy(context):
    return clerk(context) or Reply("No idea.")


def forgetful():
    """A simulator that keeps its prompt cache, and reads every request from the start."""
    api = Simulator(policy)
    api._reader._recall = lambda parts, messages: None
    return api


def mark(message, marker=MARK):
    message["content"] = as_blocks(message["content"])
    for block in message["content"][-1:]:
        block["cache_control"] = marker


CHANGES = [
    lambda request, message: mark(message),
    lambda request, message: mark(message, MARK | {"ttl": "1h"}),
    lambda request, message: [mark(each) for each in request["messages"][::2]],
    lambda request, message: message.update(content="Close ticket 502."),
    lambda request, message: message.update(content=[]),
    lambda request, message: message.update(role="assistant"),
    lambda request, message: [block.update(thinking="Edited") for block in of_type(message["content"], "thinking")],
    lambda request, message: [block.update(is_error=True) for block in of_type(message["content"], "tool_result")],
    lambda request, message: [block.update(is_error=1) for block in of_type(message["content"], "tool_result")],
    lambda request, message: request["messages"].append(user("Закрой заявку 503.")),
    lambda request, message: request["messages"].append(copy.deepcopy(message)),
    lambda request, message: request["messages"].extend([assistant("Well."), user("Go on.")]),
    lambda request, message: request.update(messages=request["messages"][:-2] or [message]),
    lambda request, message: request.update(system="Be brief."),
    lambda request, message: request.update(cache_control=MARK),
    lambda request, message: request.update(tool_choice={"type": "none"}),
    lambda request, message: request.update(model=model_id("small")),
    lambda request, message: request.update(max_tokens=10**9),
    lambda request, message: request["tools"].reverse(),
]


def traffic(seed):
    """A run with detours, valid or not, and the answer that each request should get."""
    dice, archive, api = random.Random(seed), Archive(8, log_lines=3, first=501 + seed % 2), forgetful()
    tools = archive.schemas("read_ticket", "close_ticket")
    base = {"model": model_id(), "max_tokens": 999, "tools": tools, "messages": [user(archive.task)]}
    for _ in range(25):
        request = copy.deepcopy(base)
        for change in dice.sample(CHANGES, dice.choice([0, 0, 1, 1, 2, 3])):
            change(request, dice.choice(request["messages"]))
        path = dice.choice([MESSAGES] * 9 + [COUNT_TOKENS])
        if path == COUNT_TOKENS:
            del request["max_tokens"]
        answer = api.answer(path, request, {})
        yield path, copy.deepcopy(request), answer
        if content := copy.deepcopy(answer.body.get("content")):
            calls = of_type(content, "tool_use")
            results = [result(each["id"], archive.run_tool(each["name"], each["input"])) for each in calls]
            base = request | {"messages": [*request["messages"], assistant(content), user(results or archive.task)]}


@pytest.mark.parametrize("seed", range(20))
def test_a_simulator_that_remembers_answers_as_one_that_does_not(seed):
    direct, behind_parser, parser, statuses = Simulator(policy), Simulator(policy), BodyParser(), set()
    for path, request, wanted in traffic(seed):
        raw = (json.dumps if len(request["messages"]) == 7 else compact)(request)
        parsed = parser.parse(raw.encode())
        assert compact(parsed) == compact(request)
        assert behind_parser.answer(path, parsed, {}) == wanted
        assert direct.answer(path, request, {}) == wanted
        for message in request["messages"]:  # the caller's objects are its own to change
            for block in as_blocks(message["content"]):
                block.clear()
        statuses.add(wanted.status)
    assert 200 in statuses


def test_of_two_faults_the_same_one_is_named():
    messages = [user("Hi"), assistant("Hello."), user("Hi"), assistant("Hello."), user("Hi")]
    for message in messages[:3]:
        mark(message)
    api, request = Simulator(policy), {"model": model_id(), "max_tokens": 99, "messages": messages}
    assert api.answer(MESSAGES, request, {}).status == 200
    messages += [assistant([{"type": "thinking", "thinking": "Hm", "signature": "forged"}]), user("Hi")]
    mark(messages[4])
    mark(messages[6])
    assert api.answer(MESSAGES, request, {}) == forgetful().answer(MESSAGES, request, {})


def test_runs_in_threads_share_a_simulator_and_a_parser():
    api, parser, runs = Simulator(policy), BodyParser(), [list(traffic(seed)) for seed in range(6)]

    def replay(number):  # a key for each run, since runs with one key would share the prompt cache
        headers = {"x-api-key": str(number)}
        return [api.answer(path, parser.parse(compact(body).encode()), headers) for path, body, _ in runs[number]]

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(6) as pool:
            assert list(pool.map(replay, range(6))) == [[answer for *_, answer in run] for run in runs]
    finally:
        sys.setswitchinterval(interval)


def test_each_turn_of_a_run_is_read_at_most_twice(monkeypatch):
    read, merged = [], prompt.merged
    monkeypatch.setattr(prompt, "merged", lambda messages: read.extend(messages) or merged(messages))
    api, messages = Simulator(policy), [user("Hi")]
    for _ in range(30):
        api.answer(MESSAGES, {"model": model_id(), "max_tokens": 99, "messages": messages}, {})
        messages += [assistant("Hello."), user("Hi")]
    assert len(messages) < len(read) <= 2 * len(messages)


def test_no_policy_reads_a_desk_run_anew_at_each_step(monkeypatch):
    added, add = [], Turns.add
    monkeypatch.setattr(Turns, "add", lambda turns, turn: added.append(turn) or add(turns, turn))
    archive = Archive(20, log_lines=1)
    run = Agent(connect("sim"), tools=[archive.read_ticket]).run(archive.task)
    assert run.status == "done" and len(added) <= 2 * len(run.messages)


def test_memory_stops_growing_however_many_conversations_pass():
    api, parser, held = Simulator(lambda context: Reply("Yes.")), BodyParser(), []
    tracemalloc.start()
    try:
        for batch in "ab":
            for n in range(30):
                messages = [user(f"{batch}{n} " + "x" * 50_000), assistant("Hello."), user("Hi")]
                raw = compact({"model": model_id(), "max_tokens": 99, "messages": messages}).encode()
                assert api.answer(MESSAGES, parser.parse(raw), {}).status == 200
            gc.collect()
            held.append(tracemalloc.get_traced_memory()[0])
    finally:
        tracemalloc.stop()
    assert held[1] - held[0] < 50_000


def test_the_token_counter_does_not_hold_on_to_a_huge_text():
    text = "A long page. " * 10_000
    references = sys.getrefcount(text)
    tokens, misses = count_tokens(text), count_piece.cache_info().misses
    assert count_tokens(text) == tokens and count_piece.cache_info().misses == misses
    assert sys.getrefcount(text) == references
