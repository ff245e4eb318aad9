"""The deadline and the budget hold, whatever hangs and whatever is billed."""

import asyncio
import signal
import sqlite3
import threading
from copy import deepcopy

import anthropic
import httpx2
import pytest
from helpers import ROOT
from scripted import calls, played, require_valid, says

from course_lib import Agent
from course_lib.agent import Ask, PreToolUse, Wall, retries
from course_lib.memory import Conversation
from course_lib.models import table
from course_lib.testing import call, scripted
from course_lib.tools.awaiting import in_thread


@pytest.mark.parametrize("main_thread", [True, False])
@pytest.mark.parametrize("what", ["plain", "stubborn", "awaiting", "approval", "request"])
def test_the_deadline_holds_while_something_hangs(what, main_thread, tmp_path):
    """The clock jumps when the hang begins, and the hang lasts until the run has returned."""
    release, now, threads = threading.Event(), [0], []

    def plain(*ignored):
        threads.append(threading.current_thread())
        now[0] = 1
        release.wait()

    def stubborn():
        try:
            plain()
        except BaseException:
            release.wait()

    async def awaiting():
        now[0] = 1
        while not release.is_set():
            await asyncio.sleep(0.01)

    def work():
        return {"plain": plain, "stubborn": stubborn, "awaiting": awaiting}[what]()

    client = scripted(plain if what == "request" else call("work"))
    hooks = [PreToolUse(lambda call: Ask("May I?"))] if what == "approval" else []
    agent = Agent(client, tools=[work], hooks=hooks, approve=plain, max_seconds=0.05, clock=lambda: now[0])
    chat = Conversation(tmp_path / "chat.jsonl")
    run = (
        agent.run("Go.", conversation=chat)
        if main_thread
        else in_thread(lambda: agent.run("Go.", conversation=chat)).result()
    )
    returned = deepcopy(run.messages)
    release.set()
    for thread in set(threads) - {threading.main_thread()}:
        thread.join()
    require_valid(run)
    assert run.status == "deadline" and returned == run.messages == Conversation(chat.path).messages
    assert what == "request" or "unknown" in run.messages[-1]["content"][0]["content"]


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="without signals the run needs a thread")
def test_a_deadline_leaves_tools_in_their_thread_and_the_programs_own_alarm_set():
    db = sqlite3.connect(":memory:")

    def count():
        return db.execute("SELECT 7").fetchone()

    before = signal.signal(signal.SIGALRM, print)
    signal.alarm(1000)
    run = Agent(scripted(call("count"), "Done."), tools=[count], max_seconds=60).run("Go.")
    assert signal.alarm(0) > 900 and signal.signal(signal.SIGALRM, before) is print
    assert run.rounds[0][0].text == "[7]"


def test_a_model_that_the_table_lacks_cannot_overspend():
    dearest = max(table().models.values(), key=lambda model: model.output)
    usage = {"input_tokens": 10, "output_tokens": 4000}
    transport = httpx2.MockTransport(lambda request: httpx2.Response(200, json=calls("nope", usage=usage)))
    client = anthropic.Anthropic(api_key="dummy", http_client=httpx2.Client(transport=transport))
    run = Agent(client, model="claude-next", max_dollars=1, guards=[]).run("Go.")
    assert run.status == "money_limit" and 0.7 < run.steps * dearest.cost(usage) <= 1


def test_compaction_on_the_server_is_counted():
    passes = [{"type": "compaction", "input_tokens": 9000, "output_tokens": 900}]
    passes.append({"type": "message", "input_tokens": 90, "output_tokens": 9})
    run, _ = played([says(usage={"input_tokens": 90, "output_tokens": 9, "iterations": passes})])
    assert (run.tokens, run.dollars) == (
        9999,
        table().priced(run.model).cost({"input_tokens": 9090, "output_tokens": 909}),
    )


@pytest.mark.parametrize(
    ("trouble", "status"), [(httpx2.ReadError(""), "money_limit"), (httpx2.ConnectError(""), "done")]
)
def test_a_reply_that_broke_off_counts_in_full_and_one_never_asked_for_does_not(trouble, status, monkeypatch):
    monkeypatch.setattr(retries.time, "sleep", lambda seconds: None)
    run, _ = played([trouble, trouble, trouble, says()], max_dollars=0.1)
    assert run.status == status and run.dollars <= 0.1


def test_a_request_that_middleware_stops_costs_nothing():
    def empty_purse(request, send):
        raise Wall("money_limit", "The purse is empty.")

    run = Agent(scripted("Hello.").with_middleware(empty_purse)).run("Hi")
    assert (run.status, run.dollars) == ("money_limit", 0)


def test_the_agent_stays_an_evenings_read():
    assert sum(path.read_bytes().count(b"\n") for path in ROOT.glob("course_lib/agent/*.py")) <= 1500
