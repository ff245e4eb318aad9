"""Trimming, clearing, compaction and the scratchpad, against the simulator's own validation."""

import copy
import json

import pytest
from helpers import ask, assistant, call, result, text_of, user
from hypothesis import given, settings
from hypothesis import strategies as st

from course_lib import Agent, connect, model_id, record, set_language
from course_lib.agent.layers import NoRoom, fit_all
from course_lib.checks.standin import standin_client
from course_lib.memory.context_editing import Clear, Compact, Trim
from course_lib.memory.scratchpad import Scratchpad
from course_lib.scenarios.flaky import FlakyTest
from course_lib.scenarios.payments import PaymentLogs
from course_lib.scenarios.router import respond
from course_lib.simulator.api import Simulator
from course_lib.simulator.blocks import merged, of_type
from course_lib.simulator.context import Call, Reply
from course_lib.simulator.wire import COUNT_TOKENS, MESSAGES

LAYERS = [Trim, Clear, Compact]
PREFIX = {"model": model_id(), "system": "Be exact.", "tools": PaymentLogs().schemas()}
TASKS = {"en": "Find the failed payments of days 1 to 12.", "ru": "Найди отказы в платежах за дни с 1 по 12."}
NOTES = "The key is under the mat."


def accepted(messages, policy=respond, path=MESSAGES):
    request = PREFIX | {"messages": messages} | ({"max_tokens": 9999} if path == MESSAGES else {})
    answer = Simulator(policy).answer(path, request, {})
    assert answer.status == 200, answer.body
    return answer.body


def size(messages):
    return accepted(messages, path=COUNT_TOKENS)["input_tokens"]


def quick_client(policy=respond):
    """The simulator without the SDK in front of it, which would take most of a property test's time."""
    return standin_client(Simulator(policy))


def blocks(messages, kind):
    return of_type([block for turn in merged(messages) for block in turn["content"]], kind)


def grow(messages, steps, words):
    """Append exchanges whose thinking the simulator has really signed, and note what the user says in `words`."""
    for lengths, said, speaks, split, as_blocks in steps:
        reply = Reply(said or ("" if lengths else " "), [Call("read_log", {"day": n}) for n in lengths], "Hm. " * 20)
        content = accepted(messages, lambda context, reply=reply: reply)["content"]
        texts = ["log\n" + "entry " * n for n in lengths]
        answer = [
            result(each["id"], [{"type": "text", "text": text}] if as_blocks else text, is_error=as_blocks)
            for each, text in zip(of_type(content, "tool_use"), texts, strict=True)
        ]
        if speaks or not answer:
            words.append(f"Request {len(words)}: " + "please " * 10)
            answer.append({"type": "text", "text": words[-1]})
        messages = [*messages, assistant(content), *([user([each]) for each in answer] if split else [user(answer)])]
    return messages


STEPS = st.lists(
    st.tuples(st.lists(st.integers(0, 300), max_size=3), st.sampled_from(["", "On it."]), *[st.booleans()] * 3),
    max_size=6,
)


@pytest.mark.parametrize("kind", LAYERS)
@settings(max_examples=60)
@given(st.lists(st.tuples(STEPS, st.integers(40, 110)), min_size=1, max_size=3), st.booleans(), st.booleans())
def test_any_valid_history_stays_valid_keeps_its_task_and_fits_or_says_so(kind, rounds, greeting, with_notes):
    words, reminder = ["The first task."], NOTES * with_notes
    messages = [assistant("Hello.")] * greeting + [user(words[0])]
    for steps, percent in rounds:
        messages = grow(messages, steps, words)
        before, budget = copy.deepcopy(messages), size(messages) * percent // 100
        try:
            fitted = kind(budget).fit(quick_client(), PREFIX | {"messages": messages}, reminder)
        except NoRoom as error:
            assert percent < 100 and str(budget) in str(error) and messages == before
            continue
        assert messages == before and (fitted is messages) == (percent >= 100)
        accepted(fitted)
        assert size(fitted) <= budget
        texts = [block["text"] for block in blocks(fitted, "text")]
        assert texts.count(words[0]) == texts.count(words[-1]) == 1
        assert all(block in blocks(fitted, "tool_result") for block in blocks(merged(messages)[-1:], "tool_result"))
        assert sum(text.startswith("<earlier_messages>") for text in texts) <= 1
        if fitted is not messages:
            assert json.dumps(fitted).count(NOTES) == with_notes
        if kind is Clear:
            assert blocks(fitted, "tool_use") == blocks(messages, "tool_use")
        messages = fitted


@settings(max_examples=40)
@given(STEPS)
def test_trimming_finds_room_whenever_the_task_and_the_newest_exchange_fit(steps):
    messages = grow([user("Task.")], [*steps, ([5], "", False, False, False)], [])
    assert size(Trim(930).fit(quick_client(), PREFIX | {"messages": messages})) <= 930


def test_a_chat_of_any_length_can_be_trimmed():
    messages, words = [user("Task.")], []
    for _ in range(30):
        messages = grow(messages, [([], "Yes.", True, False, False), ([60], "", False, False, False)], words)
        messages = Trim(950).fit(quick_client(), PREFIX | {"messages": messages})
        assert words[-1] in str(messages)
    assert words[0] not in str(messages)


def audit(*memory, language="en", client=None, **options):
    set_language(language)
    with record() as recording:
        agent = Agent(client or connect("sim"), tools=[PaymentLogs().read_log], memory=memory, **options)
        run = agent.run(TASKS[language])
    sent = [each for each in recording.exchanges if "usage" in each.response]
    return run, [each for each in sent if "tool_choice" not in each.request], len(sent)


@pytest.mark.parametrize("language", TASKS)
@pytest.mark.parametrize("kind", LAYERS)
def test_losses_are_real_and_a_scratchpad_survives_them(kind, language):
    run, steps, _ = audit(kind(3500), language=language)
    assert run.status == "done" and "4817" not in run.text and "7342" in run.text
    assert max(each.response["usage"]["input_tokens"] for each in steps) <= 3500
    run, steps, _ = audit(Scratchpad(), kind(3500), language=language)
    assert run.status == "done" and all(order in run.text for order in ("4817", "5290", "7342"))
    assert max(str(each.request["messages"]).count("<reminder>") for each in steps) == 1
    edits = sum(a.request["messages"] != b.request["messages"][:-2] for a, b in zip(steps, steps[1:], strict=False))
    assert 1 <= edits <= 4


def test_repeated_compactions_keep_the_earlier_summaries():
    run, steps, requests = audit(Compact(2000))
    assert requests - len(steps) >= 3 and "day 2, order unknown" in run.text
    assert [str(run.messages).count(f"Day {day}:") for day in range(1, 13)] == [1] * 12


@pytest.mark.parametrize("spare", [-300, 300])
def test_compaction_that_cannot_help_is_not_paid_for(spare):
    system = "Follow the rules. " * 2000
    rent = ask(TASKS["en"], system=system, tools=PREFIX["tools"]).usage.input_tokens
    run, steps, requests = audit(Compact(rent + spare), system=system)
    assert run.status == "no_room" and "does not help" in run.reason and requests == len(steps) <= 1


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (Reply("word " * 400), "max_tokens"),
        (Reply("No.", stop="refusal"), "refusal"),
        (Reply(" "), "empty"),
        (Reply("word " * 250), "does not help"),
    ],
)
def test_a_bad_summary_is_not_used(reply, reason):
    messages = grow([user("Task.")], [([50], "", False, False, False)] * 5, [])
    with pytest.raises(NoRoom, match=reason):
        Compact(1200, max_tokens=600).fit(quick_client(lambda context: reply), PREFIX | {"messages": messages})


@pytest.mark.parametrize("kind", LAYERS)
def test_a_layer_works_in_a_hand_written_loop_with_the_sdks_objects(kind):
    client, logs, messages = connect("sim"), PaymentLogs(), [user(TASKS["en"])]
    request = PREFIX | {"max_tokens": 500, "cache_control": {"type": "ephemeral"}}
    for day in range(1, 8):
        messages = kind(2200).fit(client, request | {"messages": messages})
        reply = client.messages.create(messages=messages, **request)
        usage = reply.usage
        assert usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens <= 2200
        assert reply.content[-1].input == {"day": day}
        messages += [assistant(reply.content), user([result(reply.content[-1].id, logs.read_log(day))])]


@pytest.mark.parametrize("kind", LAYERS)
def test_a_paused_turn_stays_last(kind):
    paused = assistant([{"type": "server_tool_use", "id": "srvtoolu_1", "name": "web_search", "input": {"query": "q"}}])
    messages = [*grow([user("Task.")], [([300], "", False, False, False)] * 3, []), paused]
    fitted = kind(1300).fit(quick_client(), PREFIX | {"messages": messages})
    assert accepted(fitted) and fitted[-1] == paused


def test_a_later_layer_makes_the_room_that_an_earlier_one_cannot():
    request = PREFIX | {"messages": grow([user("Task.")], [([], "word " * 200, True, False, False)] * 5, [])}
    pad = Scratchpad({"key": NOTES})
    fitted = fit_all([Clear(1400), Compact(1400), pad], quick_client(), request)
    assert size(fitted) <= 1400 and str(fitted).count(NOTES) == 1
    with pytest.raises(NoRoom, match="Clear"):
        fit_all([Clear(1300), Compact(9000), pad], quick_client(), request)


def test_notes_are_replaced_erased_and_bounded():
    pad = Scratchpad(max_chars=30)
    assert pad.reminder() == ""
    for topic, text in [("plan", "read"), ("cause", "unknown"), (" plan ", "write"), ("cause", "")]:
        pad.write_note(topic, text)
    with pytest.raises(ValueError, match="Topics: plan"):
        pad.write_note("log", "x" * 30)
    assert pad.notes == {"plan": "write"} and pad.reminder().endswith("\nplan: write")
    overfull = Scratchpad({"a": "x" * 40, "b": "y"}, max_chars=30)
    assert overfull.write_note("b", "") == "Erased."


@pytest.mark.parametrize("make", [lambda: Trim(0), lambda: Clear(-1), lambda: Compact(9, max_tokens=0)])
def test_a_senseless_limit_is_refused(make):
    with pytest.raises(ValueError, match="at least 1"):
        make()


@pytest.mark.parametrize("language", TASKS)
def test_forgotten_hypotheses_are_tried_again(language):
    set_language(language)
    for pad, status, trials in (([], "stuck", 8), ([Scratchpad()], "done", 5)):
        flaky = FlakyTest()
        run = Agent(connect("sim"), tools=[flaky.try_without], memory=[*pad, Trim(2200)], max_steps=8).run(flaky.task)
        assert (run.status, len(flaky.tried)) == (status, trials)


@pytest.mark.parametrize(
    ("task", "days"),
    [
        ("Which payments failed between days 5 and 7?", [5, 6, 7]),
        ("Go through the logs for days 1-3, except day 2.", [1, 3]),
        ("Which payments did not go through on days 2 and 6?", [2, 6]),
        ("Проверь платежи за первые 3 дня, кроме дня 1.", [2, 3]),
    ],
)
def test_the_reader_follows_the_task_and_the_logs(task, days):
    run = Agent(connect("sim"), tools=[PaymentLogs({days[0]: 9001, 12: 9002}).read_log]).run(task)
    assert [each["input"]["day"] for each in blocks(run.messages, "tool_use")] == days
    assert "9001" in run.text and "9002" not in run.text


@pytest.mark.parametrize(
    ("words", "summarises"),
    [
        ("Recap our conversation.", True),
        ("Перескажи, что уже сделано.", True),
        ("Don't summarise the conversation.", False),
    ],
)
def test_the_summary_comes_from_the_request_and_loses_detail(words, summarises):
    history = [user("Look."), assistant([call(name="look", shelf=4)]), user([result(content="Two books\nISBN 123")])]
    text = text_of(ask([*history, user(words)]))
    assert ("look(shelf=4) → Two books" in text) == summarises and "123" not in text


def test_restored_notes_are_in_the_prompt_and_new_ones_are_not():
    pad = Scratchpad({"key": NOTES})
    pad.write_note("plan", "read")
    assert pad.prompt().endswith(f"\nkey: {NOTES}")
    pad.write_note("key", "")
    assert pad.prompt() == ""
