"""What a save costs, and what happens when two writers save one conversation."""

import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import ROOT, assistant, call, result, user

from course_lib import Agent, testing
from course_lib.memory import Conversation, ConversationError

WRITER = """
import sys
from course_lib.memory import Conversation, ConversationError
print(flush=True), input()
for number in range(25):
    while True:
        chat = Conversation(sys.argv[1])
        try:
            chat.save([*chat.messages, {"role": "user", "content": f"{sys.argv[2]}{number}"}])
        except ConversationError:
            continue
        break
"""
OPEN = [user("Go."), assistant([call("a"), call("b")]), user([result("a", "Not run"), result("b", "Not run")])]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "chat.jsonl"


def set_aside(path):
    (aside,) = path.parent.glob("chat.conflict-*.jsonl")
    return Conversation(aside)


def test_a_result_replaces_one_block_and_belongs_to_its_step(path):
    chat = Conversation(path)
    chat.save(OPEN)
    chat.save_result(1, result("b", "Done."))
    done = [*OPEN[:2], user([result("a", "Not run"), result("b", "Done.")])]
    assert Conversation(path).messages == chat.messages == done
    chat.save([None, None, None, assistant("Over.")], unchanged=3)
    chat.save([user("Shortened.")])
    assert Conversation(path).fork(path.with_name("1"), step=1).messages == done
    assert Conversation(path).fork(path.with_name("2"), step=2).messages == [*done, assistant("Over.")]
    with pytest.raises(ValueError, match="index"):
        chat.save_result(0, result())
    assert Conversation(path).messages == [user("Shortened.")]


def test_what_a_failed_write_left_out_is_in_the_next_save(path, monkeypatch):
    chat, done = Conversation(path), [*OPEN[:2], user([result("a", "Done."), result("b", "Not run")])]
    chat.save(OPEN)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("os.fsync", lambda descriptor: 1 / 0)
        chat.save_result(0, result("a", "Done."))
    chat.save(done, unchanged=3)
    assert Conversation(path).messages == done


def test_the_second_writer_is_refused_and_its_history_is_kept_as_privately(path):
    path.touch(0o600)
    first, second = Conversation(path), Conversation(path)
    first.save([user("First.")])
    with pytest.raises(ConversationError, match="changed since it was opened.*chat.conflict-"):
        second.save([user("Second.")])
    assert (Conversation(path).messages, set_aside(path).messages) == ([user("First.")], [user("Second.")])
    for copy in (set_aside(path), first.fork(path.with_name("fork"))):
        assert stat.S_IMODE(copy.path.stat().st_mode) == stat.S_IMODE(path.stat().st_mode)


def test_a_save_as_long_as_the_torn_line_that_it_replaced_is_noticed(path):
    Conversation(path).save([user("One.")])
    before = path.read_bytes()
    Conversation(path).save([user("One."), user("Two.")])
    path.write_bytes(before.ljust(path.stat().st_size, b"x"))
    first, second = Conversation(path), Conversation(path)
    first.save([user("One."), user("Two.")])
    with pytest.raises(ConversationError, match="changed"):
        second.save([user("One."), user("Three.")])
    assert Conversation(path).messages[1] == user("Two.")


@pytest.mark.parametrize("whole", [True, False])
def test_a_thread_does_not_save_over_another_that_shares_its_object(path, whole):
    chat, mine = Conversation(path), [*OPEN[:2], user([result("a", "Done."), result("b", "Not run")])]
    chat.save(OPEN)
    with ThreadPoolExecutor() as pool:
        pool.submit(lambda: chat.save([*chat.messages, user("Theirs.")])).result()
    with pytest.raises(ConversationError, match="changed"):
        chat.save(mine, unchanged=2) if whole else chat.save_result(0, result("a", "Done."))
    assert (Conversation(path).messages, set_aside(path).messages) == ([*OPEN, user("Theirs.")], mine)


def test_every_save_that_two_processes_were_granted_is_there(path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": ROOT}
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, path, who], **pipes) for who in "ab"]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        writer.stdin.write(b"\n")
        writer.stdin.flush()
    for writer in writers:
        writer.communicate()
        assert writer.returncode == 0
    saved = [message["content"] for message in Conversation(path).messages]
    assert sorted(saved) == sorted(f"{who}{number}" for who in "ab" for number in range(25))


@pytest.mark.parametrize(("few", "many"), [((4, 1), (40, 1)), ((1, 20), (1, 200))], ids=["steps", "calls"])
def test_ten_times_the_work_takes_at_most_twelve_times_the_bytes(tmp_path, few, many):
    def look(number: int):
        return f"{number:0200}"

    def size(steps, calls):
        replies = [[testing.call("look", number=step * calls + i) for i in range(calls)] for step in range(steps)]
        client = testing.scripted(*(testing.reply(*each) for each in replies), "Done.")
        chat = Conversation(tmp_path / f"{steps}-{calls}")
        run = Agent(client, tools=[look], guards=[]).run("Look.", conversation=chat)
        assert run.status == "done" and Conversation(chat.path).messages == run.messages
        return chat.path.stat().st_size

    assert size(*many) <= 12 * size(*few)
