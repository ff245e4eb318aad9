"""A tool is called as Python would call it, and the model is told what really happened."""

import array
import asyncio
import base64
import collections
import dataclasses
import functools
import io
import json
import math
import sqlite3
import threading
from typing import Annotated

import anthropic
import anyio
import numpy
import pytest
from anthropic.lib.tools import ToolError as SdkToolError
from anthropic.lib.tools.mcp import async_mcp_tool, mcp_tool
from matplotlib.figure import Figure
from PIL import Image
from pydantic import BaseModel, Field

from course_lib import Agent, tool
from course_lib.agent import Deny, PostToolUse, PreToolUse
from course_lib.testing import call, scripted


def use(function, arguments=None, **options):
    """The result of one call as the model gets it, and all that was sent."""
    client = scripted(call(tool(function).name, **arguments or {}), "Done.")
    assert Agent(client, tools=[function], **options).run("Go.").status == "done"
    return client.requests[1]["messages"][2]["content"][0], json.dumps(client.requests)


def told(value, **options):
    def get():
        return value

    return use(get, **options)[0]["content"]


def logged(function):
    @functools.wraps(function)
    def wrapper(*args, **kwargs):
        return function(*args, **kwargs)

    return wrapper


async def coroutine(fail: bool):
    await asyncio.sleep(0)
    return [1, 1 // (not fail)]


def generator(fail: bool):
    yield 1
    yield 1 // (not fail)


async def async_generator(fail: bool):
    for each in generator(fail):
        yield each


def lazy(fail: bool):
    return map(int, generator(fail))


@pytest.mark.parametrize("in_notebook", [False, True])
@pytest.mark.parametrize("wrap", [logged, tool])
@pytest.mark.parametrize("function", [coroutine, generator, async_generator, lazy])
def test_deferred_work_runs_and_its_error_is_an_error(function, wrap, in_notebook):
    def both():
        return [use(wrap(function), {"fail": fail})[0] for fail in (False, True)]

    async def cell():
        return both()

    good, bad = asyncio.run(cell()) if in_notebook else both()
    assert good["content"] == "[1,1]" and bad["is_error"] and "ZeroDivisionError" in bad["content"]


def test_async_tools_keep_one_event_loop_from_run_to_run():
    async def where():
        return id(asyncio.get_running_loop())

    assert use(where)[0] == use(where)[0]


def test_a_default_is_the_authors_own_object_and_is_never_sent():
    notes, guard = [], threading.Lock()
    db = sqlite3.connect(":memory:")

    class Filter(BaseModel):
        token: str = "sk-nested"

    def save(text, into=notes, key="sk-top", most=math.inf, lock=guard, on: sqlite3.Connection = db, f: Filter = None):
        into.append((text, key, most, lock, on))

    seen = []
    _, sent = use(save, {"text": "a"}, hooks=[PreToolUse(lambda call: seen.append(call.input["key"]))])
    assert notes == [("a", "sk-top", math.inf, guard, db)] and seen == ["sk-top"] and "sk-" not in sent
    assert "on" not in tool(save).schema["input_schema"]["properties"]


def test_a_field_gives_its_default_and_its_bounds():
    fresh = Field(default_factory=list)

    def find(limit: int = Field(5, le=10), tags: list = fresh, n: Annotated[int, Field(gt=0)] = 1):
        return [limit, tags, n]

    assert use(find)[0]["content"] == "[5,[],1]"
    assert all(use(find, wrong)[0]["is_error"] for wrong in ({"limit": 99}, {"n": 0}))


def read(user: "NotImported", path: str):  # noqa: F821
    """Read a file.

    Args:
        user: Whose.
        path: Which.
    """
    return f"{user}/{path}"


@functools.wraps(read)
def injecting(path):
    return read("ann", path)


class Files:
    user = "ann"

    @tool
    def read(self, path: str):
        return read(self.user, path)

    @logged
    def wrapped(self, path: str):
        return read(self.user, path)

    @tool
    @classmethod
    def shared(cls, path: str):
        return read(cls.user, path)


@pytest.mark.parametrize(
    "bound",
    [
        functools.update_wrapper(functools.partial(read, user="ann"), read),
        logged(functools.update_wrapper(functools.partial(read, user="ann"), read)),
        functools.partial(read, "ann"),
        functools.partial(logged(read), user="ann"),
        functools.partial(Files().read),
        injecting,
        Files().read,
        Files().wrapped,
        Files.shared,
    ],
    ids=range(9),
)
def test_what_the_author_bound_is_hidden_and_fixed(bound):
    assert list(tool(bound).schema["input_schema"]["properties"]) == ["path"]
    assert use(bound, {"path": "a"})[0]["content"] == "ann/a"
    assert use(bound, {"path": "a", "user": "bob"})[0]["is_error"]


def test_each_object_has_its_own_tool_and_the_class_has_none():
    other = Files()
    other.user = "bob"
    assert (Files().read("a"), other.read.run({"path": "a"})) == ("ann/a", "bob/a")
    with pytest.raises(TypeError, match="from an object"):
        Agent(scripted(), tools=[Files.read])


@pytest.mark.parametrize(
    "section",
    [
        "Args:\n    path: Which\n        one.",
        ":param path: Which\n    one.",
        "Parameters\n---\npath : str\n    Which\n    one.",
    ],
)
def test_all_of_a_docstring_reaches_the_model_once(section):
    def remove(path: str): ...

    remove.__doc__ = f"Delete a file.\n\n{section}\n\nNever use it on backups.\n".replace("---", "-" * 10)
    schema = tool(remove).schema
    assert schema["description"].split() == ["Delete", "a", "file.", "Never", "use", "it", "on", "backups."]
    assert schema["input_schema"]["properties"]["path"]["description"].split()[:2] == ["Which", "one."]


def row(query):
    db = sqlite3.connect(":memory:")
    db.row_factory = sqlite3.Row
    return db.execute(query).fetchone()


@dataclasses.dataclass
class Series:
    values: numpy.ndarray


@pytest.mark.parametrize(
    ("value", "wanted"),
    [
        ([row("SELECT 1 AS id, 'a' AS name")], [{"id": 1, "name": "a"}]),
        (row("SELECT 1 AS id, 2 AS id"), [["id", 1], ["id", 2]]),
        (numpy.arange(2000), list(range(2000))),
        (Series(numpy.arange(2000)), {"values": list(range(2000))}),
        (
            {"n": numpy.int64(2), "rest": collections.deque("a"), "keys": {1: 2}.keys()},
            {"n": 2, "rest": ["a"], "keys": [1]},
        ),
        (array.array("b", [1]), [1]),
        ([object()], ["<a object that can't be shown>"]),
    ],
    ids=range(7),
)
def test_a_result_is_its_values(value, wanted):
    assert json.loads(told(value)) == wanted


def test_an_endless_generator_is_cut_and_says_so():
    assert "Truncated" in told(iter(int, 1))


def test_a_whole_result_is_not_cut():
    def manual():
        return "x" * 30_000

    assert use(tool(manual, whole=True))[0]["content"] == "x" * 30_000


def jpeg():
    Image.new("RGB", (8, 8)).save(file := io.BytesIO(), "jpeg")
    return file.getvalue()


@pytest.mark.parametrize(
    "value", [Image.new("CMYK", (9000, 20)), Figure((1, 1)), jpeg(), {"chart": io.BytesIO(jpeg())}], ids=type
)
def test_a_picture_is_sent_as_one(value):
    text, picture = told(value)
    size = Image.open(io.BytesIO(base64.b64decode(picture["source"]["data"]))).size
    assert "[image " in text["text"] and max(size) <= 1568


def test_a_hook_that_replaces_a_result_withholds_its_picture():
    assert told(jpeg(), hooks=[PostToolUse(lambda call, text, failed: "Hidden.")]) == "Hidden."


def test_large_pictures_that_differ_are_neither_repeats_nor_taken_for_long_texts():
    noise = numpy.random.default_rng(0)

    def look():
        return Image.fromarray(noise.integers(256, size=(200, 200, 3), dtype="uint8"))

    run = Agent(scripted(*[call("look")] * 6, "Seen."), tools=[look], max_dollars=0.12).run("Watch.")
    assert (run.status, run.alarms) == ("done", [])


def test_the_sdks_tool_keeps_its_name_and_hides_its_defaults_and_hooks_see_valid_arguments():
    @anthropic.beta_tool(name="pay")
    def refund(amount: int, default: str = "sk-secret"):
        """Pay back."""
        raise SdkToolError(f"No funds for {amount}.")

    answer, sent = use(refund, {"amount": 4})
    assert (answer["content"], answer["is_error"]) == ("No funds for 4.", True) and "sk-" not in sent
    assert list(tool(refund).schema["input_schema"]["properties"]) == ["amount", "default"]
    five = PreToolUse(lambda call: Deny("No.") if call.input["amount"] == 5 else None, refund)
    assert "Denied" in use(refund, {"amount": "5"}, hooks=[five])[0]["content"]
    assert use(anthropic.beta_async_tool(coroutine), {"fail": False})[0]["content"] == "[1,1]"


@pytest.mark.parametrize("to_thread", [asyncio.to_thread, anyio.to_thread.run_sync])
@pytest.mark.parametrize("wrap", [mcp_tool, async_mcp_tool])
def test_an_mcp_servers_tools_run_on_their_own_event_loop(wrap, to_thread):
    from mcp import Client
    from mcp.server import MCPServer

    server = MCPServer("sums")

    @server.tool()
    def double(n: int) -> int:
        return 2 * n

    async def main():
        async with Client(server) as link:
            tools = [wrap(each, link) for each in (await link.list_tools()).tools]
            agent = Agent(scripted([call("double", n=4), call("double")], "Done."), tools=tools, max_seconds=60)
            with pytest.raises(TypeError, match="to_thread"):
                agent.run("It would wait for ever.")
            return await to_thread(agent.run, "Go.")

    good, bad = asyncio.run(main()).rounds[0]
    assert (good.text, good.failed, bad.failed) == ("8", False, True)


@pytest.mark.parametrize("given", [{"name": "f", "input_schema": {}}, {"type": "bash_20250124", "name": "bash"}])
def test_a_dict_that_nobody_would_run_is_refused(given):
    with pytest.raises(TypeError, match="not a server's tool"):
        Agent(scripted(), tools=[given])


@pytest.mark.parametrize("amount", ["NaN", "inf"])
def test_a_number_that_no_limit_would_stop_is_a_bad_argument(amount):
    def pay(amount: float): ...

    assert "nothing ran" in use(pay, {"amount": amount})[0]["content"]


def test_an_argument_that_the_api_would_refuse_is_named_before_any_request():
    def weather(город: str) -> str:
        """The weather in a city."""

    with pytest.raises(ValueError, match=r"weather: .* Latin letters .* 'город'"):
        tool(weather)
