"""The paid backend, against a loopback server that stands in for Anthropic's."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import ask, user

from course_lib import Agent, connect, connect_async, model_id, record
from course_lib.backends import claude, spending
from course_lib.backends.clients import simulator
from course_lib.errors import CourseError
from course_lib.simulator.wire import Answer

REQUEST = {"model": model_id("balanced"), "max_tokens": 20_000, "messages": [user("Hello")]}


class Upstream:
    """Each reply costs 20 cents."""

    def __init__(self):
        self.keys, self.error = [], None

    def answer(self, path, request, headers):
        self.keys.append(headers["authorization"].removeprefix("Bearer "))
        if self.error:
            return Answer(self.error[0], {"type": "error", "error": {"type": "error", "message": self.error[1]}})
        answer = simulator().answer(path, request, {})
        answer.body["usage"] = {"input_tokens": 0, "output_tokens": 20_000}
        return answer


@pytest.fixture
def upstream(serve, monkeypatch):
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
def test_the_cap_belongs_to_the_process(upstream, way):
    with pytest.raises(CourseError, match=r"spending cap of \$1.00"):
        for _ in range(10):
            way()
    assert len(upstream.keys) == 4
    assert 0.8 <= spending.spent.dollars <= 1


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
    recording.save(tmp_path / "run.json")
    text = (tmp_path / "run.json").read_text(encoding="utf-8")
    assert "Hello" in text and "dummy-key" not in text and "127.0.0.1" not in text
