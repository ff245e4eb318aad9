"""The paid backend, against a loopback server that stands in for Anthropic's."""

import asyncio
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import ask, user

from course_lib import Agent, connect, connect_async, model_id, record, set_language
from course_lib.backends import claude, spending
from course_lib.backends.clients import simulator
from course_lib.backends.worst_case import most_it_can_cost
from course_lib.cli import main
from course_lib.errors import CourseError
from course_lib.models import table
from course_lib.simulator.wire import Answer

REQUEST = {"model": model_id("balanced"), "max_tokens": 20_000, "messages": [user("Hello")]}


class Upstream:
    """Each reply costs 20 cents."""

    def __init__(self):
        self.keys, self.error = [], None
        self.usage = {"input_tokens": 0, "output_tokens": 20_000}

    def answer(self, path, request, headers):
        self.keys.append(headers["authorization"].removeprefix("Bearer "))
        if self.error:
            return Answer(self.error[0], {"type": "error", "error": {"type": "error", "message": self.error[1]}})
        answer = simulator().answer(path, REQUEST, {})
        answer.body["usage"] = self.usage
        return answer


@pytest.fixture
def upstream(serve, monkeypatch, tmp_path):
    monkeypatch.setenv("COURSE_SPEND_FILE", str(tmp_path / "new folder" / "spending.sqlite"))
    api = Upstream()
    monkeypatch.setenv("ANTHROPIC_BASE_URL", serve(api))
    monkeypatch.setenv("ANTHROPIC_API_KEY", "dummy-key")
    monkeypatch.setattr(spending, "spent", spending.Tally())
    claude._warn_once.cache_clear()
    return api


def test_a_key_alone_does_not_choose_claude(upstream, monkeypatch):
    ask("Hello", connect())
    assert upstream.keys == []
    monkeypatch.setenv("COURSE_BACKEND", " Claude ")
    ask("Hello", connect())
    ask("Hello", connect("sim"))
    assert upstream.keys == ["dummy-key"]


def test_it_warns_once(upstream, capsys):
    connect("claude"), connect("claude")
    assert capsys.readouterr().err.count("cost money") == 1


def plain():
    connect("claude").messages.create(**REQUEST)


def streamed():
    with connect("claude").messages.stream(**REQUEST) as stream:
        stream.until_done()


def abandoned():
    with connect("claude").messages.stream(**REQUEST) as stream:
        next(iter(stream))


def awaited():
    async def go():
        async with connect_async("claude") as client, client.messages.stream(**REQUEST) as stream:
            await stream.until_done()

    asyncio.run(go())


def copied():
    connect("claude").with_options(max_retries=0).beta.messages.create(**REQUEST)


@pytest.mark.parametrize("way", [plain, streamed, abandoned, awaited, copied])
def test_the_cap_covers_every_way_to_ask(upstream, way):
    with pytest.raises(CourseError, match=r"spending cap of \$1.00"):
        for _ in range(10):
            way()
    assert len(upstream.keys) == 4
    assert 0.8 <= spending.spent.dollars == pytest.approx(1 - spending.left())


def test_calls_made_at_once_share_the_cap(upstream):
    with ThreadPoolExecutor(10) as pool:
        failures = [future.exception() for future in [pool.submit(plain) for _ in range(10)]]
    assert failures.count(None) == len(upstream.keys) == 4


def test_the_cap_is_a_setting_and_checks_are_free(upstream, monkeypatch):
    from course.test_exercises import written

    from course_lib.student.feedback import assess

    monkeypatch.setenv("COURSE_BACKEND", "claude")
    monkeypatch.setenv("COURSE_SPEND_CAP", "$0")
    with pytest.raises(CourseError, match="spending cap"):
        Agent(connect()).run("Hello")
    assert assess("01.2", written("01.2")).passed and upstream.keys == []
    monkeypatch.setenv("COURSE_SPEND_CAP", "lots")
    with pytest.raises(CourseError, match="must be a number"):
        plain()


@pytest.mark.parametrize(
    ("error", "words"),
    [
        ((401, "invalid x-api-key"), "rejected the key"),
        ((400, "Your credit balance is too low to access the Anthropic API."), "balance is empty"),
        ((404, "model: claude-sonnet-5-6"), "is retired"),
    ],
)
def test_an_account_problem_is_one_sentence(upstream, error, words):
    upstream.error = error
    for way in (plain, streamed, awaited):
        with pytest.raises(CourseError, match=words) as caught:
            way()
        assert ". " not in str(caught.value) and caught.value._render_traceback_() == [str(caught.value)]
    assert (len(upstream.keys), round(spending.spent.dollars, 9)) == (3, 0)


def test_a_missing_key(upstream, monkeypatch, tmp_path):
    for name in ("HOME", "APPDATA", "XDG_CONFIG_HOME"):  # where the SDK would look for a profile
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    with pytest.raises(CourseError, match="set ANTHROPIC_API_KEY"):
        connect("claude")


def test_a_recording_holds_no_credentials(upstream, tmp_path):
    with record() as recording:
        streamed()
        server = {"type": "url", "name": "crm", "url": "https://crm.invalid", "authorization_token": "dummy-key"}
        connect("claude").beta.messages.create(**REQUEST, mcp_servers=[server])
    recording.save(tmp_path / "run.json")
    text = (tmp_path / "run.json").read_text(encoding="utf-8")
    assert "Hello" in text and "dummy-key" not in text and "127.0.0.1" not in text


DIES_IN_FLIGHT = """
import os
from course_lib.backends import spending
for _ in range(20):
    try:
        spending.set_aside(0.03)
        print("sent", flush=True)
    except spending.BackendError:
        pass
os._exit(1)
"""


@pytest.mark.slow
def test_processes_share_the_cap_and_one_that_dies_has_paid(upstream):
    processes = [subprocess.Popen([sys.executable, "-c", DIES_IN_FLIGHT], stdout=subprocess.PIPE) for _ in range(3)]
    assert sum(each.communicate()[0].count(b"sent") for each in processes) == 33
    with pytest.raises(CourseError, match=r"\$0.01 is left"):
        plain()


@pytest.mark.parametrize(("language", "words"), [("en", "24 hours"), ("ru", "24 часа")])
def test_a_restart_does_not_reset_the_cap_and_a_day_does(upstream, monkeypatch, language, words):
    set_language(language)
    for _ in range(4):
        monkeypatch.setattr(spending, "spent", spending.Tally())
        plain()
    with pytest.raises(CourseError, match=rf"\$0.21.*\$0.20.*{words}.*COURSE_SPEND_CAP"):
        plain()
    monkeypatch.setenv("COURSE_SPEND_CAP", "2")
    assert spending.left() == pytest.approx(1.2)
    tomorrow = time.time() + 24 * 60 * 60 + 1
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    assert spending.left() == 2


def test_doctor_says_what_is_left_and_writes_nothing(upstream, monkeypatch, capsys, tmp_path):
    monkeypatch.setenv("COURSE_BACKEND", "claude")
    assert main(["doctor"]) == 0 and "$1.00 is left" in capsys.readouterr().out
    assert list(tmp_path.iterdir()) == []


def test_nothing_is_sent_that_cannot_be_counted(upstream, monkeypatch, tmp_path):
    client = connect("claude")
    with pytest.raises(CourseError, match="can't follow"):
        client.messages.batches.create(requests=[{"custom_id": "a", "params": REQUEST}])
    with pytest.raises(CourseError, match="can't follow"):
        client.post("/v1/sessions", body={"agent": "a"}, cast_to=object)
    with pytest.raises(CourseError, match="can't price"):
        client.messages.create(**REQUEST, tools=["add"])
    (tmp_path / "notes.txt").write_text("My notes, which are no database.", encoding="utf-8")
    for name in ("notes.txt", "notes.txt/spending.sqlite"):
        monkeypatch.setenv("COURSE_SPEND_FILE", str(tmp_path / name))
        with pytest.raises(CourseError, match="COURSE_SPEND_FILE"):
            client.messages.create(**REQUEST)
    assert upstream.keys == [] and (tmp_path / "notes.txt").read_bytes().startswith(b"My notes")


def test_an_unknown_model_and_a_fallback_are_billed_at_their_own_prices(upstream):
    upstream.usage = {"input_tokens": 0, "output_tokens": 1000}
    ask("Hello", connect("claude"), model="claude-next")
    dearest = max(model.output for model in table().models.values()) / 1000
    assert spending.left() == pytest.approx(1 - dearest)
    upstream.usage["iterations"] = [{"type": "fallback_message", "model": "claude-opus-5-5", "output_tokens": 1000}]
    streamed()
    assert spending.left() == pytest.approx(1 - dearest - 0.02)


@pytest.mark.parametrize(
    ("fields", "times"),
    [
        ({"speed": "fast"}, 2),
        ({"fallbacks": [{"model": "claude-opus-5-5"}]}, 3),
        ({"fallbacks": "default"}, 6),
        ({"context_management": {"edits": [{"type": "compact_20260112"}]}}, 2),
        ({"tools": [{"type": "web_search_20250305", "name": "web_search", "max_uses": 20}]}, 3),
        ({"tools": [{"type": "advisor_20260301", "name": "advisor", "model": "claude-opus-5-5"}]}, 3),
    ],
)
def test_what_a_request_may_add_is_set_aside(fields, times):
    assert most_it_can_cost(REQUEST | fields) >= times * most_it_can_cost(REQUEST)


def test_a_picture_is_not_priced_by_its_bytes():
    picture = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "aB3/" * 10**6}}
    assert 0.005 < most_it_can_cost(REQUEST | {"messages": [user([picture])]}) - most_it_can_cost(REQUEST) < 0.02
