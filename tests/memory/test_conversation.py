"""Saved conversations: continued, resumed after a real kill, forked, and refused when damaged."""

import codecs
import os
import subprocess
import sys

import pytest
from helpers import ROOT, ask, assistant, call, result, text_of, user
from hypothesis import given, settings
from hypothesis import strategies as st

from course_lib import Agent, connect, model_id, record, set_language
from course_lib.agent.layers import Layer
from course_lib.memory.conversation import Conversation, ConversationError
from course_lib.scenarios.desk import Desk
from course_lib.scenarios.post import PowerCut

JOB = "Send the customers in tickets 104, 105 and 106 the fix."
QUESTION = "What is the fix for ticket 107?"

# Written by the first release. Never change it: this format must open for ever.
VERSION_1 = (ROOT / "tests/conversation_v1.jsonl").read_text(encoding="utf-8")

# The child says when it has reached the place, and waits there to be killed.
CHILD = """
import os, sys, threading
from course_lib import Agent, connect
from course_lib.memory.conversation import Conversation
from course_lib.scenarios.desk import Desk

path, outbox, place, job = sys.argv[1:]
sync = os.fsync

def reached(here):
    if here == place:
        print("ready", flush=True)
        threading.Event().wait()

def read_ticket(ticket_id: int):
    reached(f"read {ticket_id}")
    return Desk().read_ticket(ticket_id)

def send_reply(ticket_id: int, text: str):
    "Send a letter about a ticket."
    with open(outbox, "a") as file:
        print(ticket_id, file=file)
    reached(f"send {ticket_id}")
    return "Sent."

def half_written(descriptor):
    if place == "write" and "105" in open(outbox).read():
        os.ftruncate(descriptor, os.fstat(descriptor).st_size - 60)
        reached("write")
    sync(descriptor)

os.fsync = half_written
Agent(connect("sim"), tools=[read_ticket, send_reply]).run(job, conversation=Conversation(path))
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "разговор 1.jsonl"


def clerk(desk=None, client=None, **options):
    desk = desk or Desk()
    return Agent(client or connect("sim"), **{"tools": [desk.read_ticket, desk.send_reply]} | options)


def results_in(messages):
    blocks = [block for each in messages if isinstance(each["content"], list) for block in each["content"]]
    return [block["content"] for block in blocks if block["type"] == "tool_result"]


def thinks(messages):
    return "signature" in str(messages)


def test_a_version_1_file_opens_and_resumes(path):
    path.write_text(VERSION_1, encoding="utf-8")
    saved = Conversation(path)
    assert saved.steps == 2 and saved.messages[0] == user("Close tickets 201 and 202.")
    assert results_in(saved.messages)[0] == "Заявка 201 закрыта." and "unknown" in results_in(saved.messages)[1]
    assert thinks(saved.load(system="Be brief.")) and not thinks(saved.load())
    desk = Desk()
    assert Agent(connect("sim"), tools=[desk.close_ticket]).resume(saved).status == "done"
    assert not desk.tickets[202].closed and path.read_text(encoding="utf-8").startswith(VERSION_1)


def test_a_run_is_saved_and_continued_with_its_thinking(path):
    first = clerk().run("My name is Zora.", conversation=Conversation(path))
    second = clerk().run("What is my name?", conversation=Conversation(path))
    assert "Zora" in second.text and second.messages[:2] == first.messages and thinks(first.messages)
    assert Conversation(path).messages == second.messages


def test_a_hand_written_loop_saves_sdk_blocks_and_gets_its_open_calls_answered(path):
    options = {"system": "Be brief.", "tools": Desk().schemas("read_ticket")}
    messages = [user("Read tickets 101 and 102.")]
    reply = ask(messages, model=model_id("balanced"), **options)
    messages.append(assistant(reply.content))
    for finished, more in enumerate([[], [user([result(reply.content[-1].id, "Read.")]), user("Go on.")]]):
        Conversation(path).save(messages + more, **options)
        loaded = Conversation(path).load(**options)
        assert thinks(loaded) and sum("unknown" in each for each in results_in(loaded)) == 2 - finished
        assert results_in(loaded).count("Read.") == finished
        assert ask(loaded, model=model_id("balanced"), **options).stop_reason == "end_turn"


@pytest.mark.parametrize(
    ("place", "unknown", "kept", "sent"),
    [
        ("read 105", 1, "Ticket 104", ["104"]),
        ("send 105", 1, "Sent.", ["104", "105", "106"]),
        ("write", 1, "Sent.", ["104", "105", "106"]),
    ],
)
def test_a_killed_process_is_resumed_and_no_letter_goes_twice(path, place, unknown, kept, sent):
    outbox = path.with_name("outbox")
    outbox.touch()
    command = [sys.executable, "-c", CHILD, path, outbox, place, JOB]
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=ROOT) as child:
        try:
            assert child.stdout.readline().strip() == b"ready"
        finally:
            child.kill()
    assert path.read_bytes().endswith(b"\n") == (place != "write")
    before, letters = results_in(Conversation(path).messages), outbox.read_text().split()
    assert sum("unknown" in each for each in before) == unknown and any(kept in each for each in before)

    def read_ticket(ticket_id: int):
        return Desk().read_ticket(ticket_id)

    def send_reply(ticket_id: int, text: str):
        """Send a letter about a ticket."""
        letters.append(str(ticket_id))
        return "Sent."

    run = clerk(tools=[read_ticket, send_reply]).resume(Conversation(path))
    assert (run.status, letters) == ("done", sent) and "unknown" in run.text
    assert Conversation(path).messages == run.messages and run.messages[1]["content"][0]["type"] == "thinking"


def test_a_file_cut_at_every_byte_opens_at_its_last_whole_save(path):
    set_language("ru")
    done = []  # how much of the file was written when each call ran

    def close_ticket(ticket_id: int):
        """Close a ticket."""
        done.append((ticket_id, path.stat().st_size))
        return "Закрыта."

    agent = clerk(tools=[close_ticket])
    agent.run("Закрой заявки 201 и 202.", conversation=Conversation(path))
    data, calls, copy = path.read_bytes(), dict(done), path.with_name("cut")
    ends = [0, *(i for i, byte in enumerate(data) if byte == 10)]
    states = {}
    for size in range(len(data) + 1):
        copy.write_bytes(data[:size])
        messages = Conversation(copy).messages
        assert messages == states.setdefault(max(end for end in ends if end <= size), messages)
        if messages and {size - 1, size, size + 9} & set(ends):
            done.clear()
            run = agent.resume(Conversation(copy))
            assert run.status == "done" and Conversation(copy).messages == run.messages
            assert [number for number, _ in done] == [number for number in calls if size < calls[number] - 1]
        elif not messages and size % 20 == 0:
            Conversation(copy).save([user("Again.")])
            assert Conversation(copy).messages == [user("Again.")]
    assert len({str(each) for each in states.values()}) >= 7


def test_a_call_does_not_run_unless_it_was_saved(path, monkeypatch):
    desk, sync = Desk(), os.fsync

    def full_disk(descriptor):
        if b'"send_reply"' in path.read_bytes():
            raise OSError("No space left on device")
        sync(descriptor)

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(ConversationError, match="No space left"):
        clerk(desk).run(JOB, conversation=Conversation(path))
    assert not desk.tickets[104].replies


def test_an_interrupt_in_a_write_leaves_the_conversation_usable(path, monkeypatch):
    desk, saved, sync = Desk(), Conversation(path), os.fsync

    def interrupt(descriptor):
        if desk.tickets[104].replies:
            monkeypatch.setattr(os, "fsync", sync)
            raise KeyboardInterrupt

    monkeypatch.setattr(os, "fsync", interrupt)
    assert clerk(desk).run(JOB, conversation=saved).status == "interrupted"
    assert clerk(desk).resume(saved).messages == Conversation(path).messages
    assert [len(desk.tickets[number].replies) for number in (104, 105, 106)] == [1, 1, 1]


def test_resuming_after_a_limit_a_pause_the_end_or_nothing(path):
    with pytest.raises(ValueError, match="nothing to resume"):
        clerk().resume(Conversation(path))
    assert not path.exists()
    paused = connect("sim").with_options(default_headers={"x-simulate": "pause_turn"})
    assert clerk(client=paused, max_steps=1).run(QUESTION, conversation=Conversation(path)).status == "step_limit"
    assert clerk(max_steps=1).resume(Conversation(path)).status == "step_limit"
    run, again = clerk().resume(Conversation(path)), clerk().resume(Conversation(path))
    assert "4.2" in run.text and (again.status, again.text, again.steps) == ("done", run.text, 0)


@pytest.mark.parametrize("change", [{"system": "A new line in MEMORY.md."}, {"tools": [Desk().read_ticket]}])
def test_a_changed_prompt_or_tools_are_accepted(path, change):
    clerk(max_steps=2).run(QUESTION, conversation=Conversation(path))
    run = clerk(**change).resume(Conversation(path))
    assert run.status == "done" and not thinks(run.messages[:5]) and thinks(run.messages[5:])
    saved = Conversation(path)
    assert saved.steps == 4
    for step in range(5):
        for i, agent in enumerate([clerk(), clerk(**change)]):
            assert "4.2" in agent.resume(saved.fork(path.with_name(f"{step}-{i}"), step=step)).text


class Summary(Layer):
    """Replaces a history of five messages with a shorter one, as compaction does."""

    def fit(self, client, request, reminder):
        messages = request["messages"]
        if len(messages) < 5:
            return messages
        reply = [block for block in messages[-2]["content"] if block["type"] != "thinking"]
        earlier = [messages[0]["content"], *results_in(messages[:-2])]
        return [user("\n".join(earlier)), assistant(reply), messages[-1]]


def test_a_shortened_history_is_saved_and_earlier_steps_can_still_be_forked(path):
    class Watch(Layer):
        def fit(self, client, request, reminder):
            assert Conversation(path).messages == request["messages"]  # saved before a layer can be slow or fail
            return request["messages"]

    run = clerk(memory=[Watch(), Summary()]).run(QUESTION, conversation=Conversation(path))
    saved = Conversation(path)
    assert (run.status, len(run.messages), saved.steps, saved.messages) == ("done", 4, run.steps, run.messages)
    for step, ticket in enumerate(["107", "104", "101"], 1):
        branch = saved.fork(path.with_name(ticket), step=step)
        assert results_in(branch.messages)[-1].startswith(f"Ticket {ticket}")
        assert "4.2" in clerk().resume(branch).text


def test_a_crash_after_a_shortening_resumes_the_short_history(path):
    def read_ticket(ticket_id: int):
        if ticket_id == 101:
            raise PowerCut
        return Desk().read_ticket(ticket_id)

    agent = clerk(tools=[read_ticket], memory=[Summary()])
    with pytest.raises(PowerCut):
        agent.run(QUESTION, conversation=Conversation(path))
    messages = Conversation(path).messages
    assert len(messages) == 5 and "Ticket 107" in messages[0]["content"]
    assert clerk(tools=[read_ticket]).resume(Conversation(path)).status == "done"


def test_a_fork_at_each_step_is_the_history_as_it_was(path):
    clerk().run(QUESTION, conversation=Conversation(path))
    run = clerk().run("Draft a short letter.", conversation=Conversation(path))
    saved, data = Conversation(path), path.read_bytes()
    for step, length in enumerate([1, 3, 5, 7, 8, 10]):
        branch = saved.fork(path.parent / "branches" / str(step), step=step)
        assert (branch.messages, branch.steps) == (run.messages[:length], step)
        assert "Dear customer" in clerk().run("Draft a formal letter for ticket 107.", conversation=branch).text
    assert path.read_bytes() == data and saved.messages == run.messages
    for step in (-1, 6):
        with pytest.raises(ValueError, match="steps 0 to 5"):
            saved.fork(path.with_name("none"), step=step)
    assert not path.with_name("none").exists()


def test_a_fork_overwrites_nothing_and_shares_nothing(path):
    messages, saved = [user([{"type": "text", "text": "Hi."}])], Conversation(path)
    saved.save(messages)
    branch, data = saved.fork(path.with_name("branch")), path.read_bytes()
    for taken in (path, branch.path, path.parent):
        with pytest.raises(ConversationError, match="new file"):
            saved.fork(taken)
    for history in (messages, saved.messages, saved.load(), branch.messages, branch.load(system="New.")):
        history[0]["content"][0]["text"] = "Changed."
    assert saved.messages == branch.messages == [user([{"type": "text", "text": "Hi."}])]
    assert path.read_bytes() == data


def test_branches_read_the_trunk_from_the_cache(path):
    agent, saved = clerk(cache=True), Conversation(path)
    with record() as recording:
        agent.run(QUESTION, conversation=saved)
        for style in ("short", "formal"):
            agent.run(f"Draft a {style} letter.", conversation=saved.fork(path.with_name(style)))
    *_, trunk, short, formal = [each.response["usage"] for each in recording.exchanges]
    cached = trunk["cache_read_input_tokens"] + trunk["cache_creation_input_tokens"]
    assert short["cache_read_input_tokens"] == formal["cache_read_input_tokens"] == cached > 0


@pytest.mark.parametrize("message", ["Hi.", {"role": "user"}, user(["Hi."]), user([{"type": "text", "text": {1}}])])
def test_what_is_no_history_is_not_saved(path, message):
    with pytest.raises(ValueError, match="message must|not a set"):
        Conversation(path).save([message])
    assert not path.exists()


LINES = VERSION_1.encode().splitlines(keepends=True)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (VERSION_1.replace('"version": 1', '"version": 3').encode(), "version 3, newer"),
        (VERSION_1.replace(', "version": 1', "").encode(), "no version"),
        (VERSION_1.replace("201 and", "207 and").encode(), "line 2 was changed"),
        (b"".join(LINES[:2] + LINES[3:]), "line 3 was changed, or a line before it is missing"),
        (b"".join([*LINES[:2], LINES[2][:30] + b"\n", *LINES[3:]]), "line 3 is not JSON"),
        (VERSION_1.encode("utf-16"), "UTF-16"),
        (VERSION_1.encode("cp1251"), "line 4 is not UTF-8"),
        (b'[{"role": "user", "content": "Hi."}]', "not a saved conversation"),
        (b"My notes", "line 1 is not JSON"),
    ],
    ids=range(9),
)
def test_a_bad_file_is_named_with_its_cause_and_left_alone(path, data, cause):
    path.write_bytes(data)
    with pytest.raises(ConversationError, match=cause) as caught:
        Conversation(path)
    assert path.name in str(caught.value) and path.read_bytes() == data


@pytest.mark.parametrize(
    "data",
    [
        codecs.BOM_UTF8 + VERSION_1.encode(),
        VERSION_1.replace("\n", "\r\n").encode(),
        VERSION_1.replace("\n", "\n\n").encode(),
        VERSION_1.rstrip().encode(),
    ],
    ids=["BOM", "CRLF", "blank lines", "no final newline"],
)
def test_a_file_saved_by_an_editor_reads_the_same_and_can_grow(path, data):
    path.write_text(VERSION_1, encoding="utf-8")
    clean = Conversation(path).messages
    path.write_bytes(data)
    saved = Conversation(path)
    assert saved.messages == clean
    saved.save([*clean, user("More.")])
    assert Conversation(path).messages == [*clean, user("More.")]


@settings(max_examples=30)
@given(st.lists(st.tuples(st.integers(0, 4), st.lists(st.text('aя"\\\n\r\u2028\x00\ud800'), max_size=3)), max_size=5))
def test_any_series_of_histories_reads_back(tmp_path_factory, edits):
    saved, messages = Conversation(tmp_path_factory.mktemp("log") / "log"), []
    for keep, texts in edits:
        messages = messages[:keep] + [(user, assistant)[i % 2](text) for i, text in enumerate(texts)]
        saved.save(messages)
        assert Conversation(saved.path).messages == saved.messages == messages


@pytest.mark.parametrize(
    ("request_", "has", "lacks"),
    [
        ("Compose a brief email.", "Update the app", "bookmarks"),
        ("Write a letter, formal but not short.", "bookmarks", "Hello"),
        ("Draft a letter without an apology, then don't send it.", "Hello", "sorry"),
        ("Набросай письмо по пунктам, без извинений.", "2) ", "Простите"),
        ("Напиши письмо, только не официальное.", "Здравствуйте", "Уважаемый"),
    ],
)
def test_the_simulator_drafts_letters_as_asked(request_, has, lacks):
    set_language("en" if request_.isascii() else "ru")
    opening = user("Read it." if request_.isascii() else "Прочитай заявку.")
    history = [opening, assistant([call(ticket_id=101)]), user([result(content=Desk().read_ticket(101))])]
    text = text_of(ask([*history, user(request_)], tools=Desk().schemas("read_ticket", "send_reply")))
    assert has in text and lacks not in text
