"""Checks for lesson 18, Out into the world."""

import copy
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any

from ..language import tr
from ..simulator import stream
from ..simulator.wire import Json
from .bench import Bench, Case, shown


class _Expected(Exception):
    """The student's function raised what the statement asks it to."""


def _raises(bench: Bench, kind: type[Exception], *args: Any) -> bool:
    def explain(error: BaseException) -> None:
        if isinstance(error, kind):
            raise _Expected

    try:
        bench.call(*args, explain=explain)
    except _Expected:
        bench.where = ""
        return True
    return False


# 18.1


def _blocks(bench: Bench) -> tuple[Json, Json, Json, Json]:
    number = bench.random.randrange(300, 999)
    words = tr("Order {number} left the warehouse today, by courier.", number=number)
    thought = {"type": "thinking", "thinking": words[::-1], "signature": f"sig{bench.random.getrandbits(64)}"}
    letter = {"type": "tool_use", "id": f"a{number}", "name": "send_reply", "input": {"to": number, "text": words}}
    bare = {"type": "tool_use", "id": f"b{number}", "name": "job_status", "input": {}}
    return {"type": "text", "text": words}, thought, letter, bare


def _events(content: list[Json], stop: str) -> list[Json]:
    message = {"role": "assistant", "content": content, "stop_reason": stop, "usage": {"output_tokens": 90}}
    return copy.deepcopy(list(stream.events(message)))


def assembles(bench: Bench) -> None:
    text, thought, letter, bare = _blocks(bench)
    other = _blocks(bench)[2]

    def explain(error: BaseException) -> None:
        if type(error).__name__ != "JSONDecodeError":
            return
        if not getattr(error, "doc", ""):
            bench.fail(
                "empty-arguments",
                tr("You parsed an empty string. A call with no arguments sends no JSON, and its input is {}."),
            )
        bench.fail(
            "bad-json",
            tr(
                "You parsed {error}. Join all the pieces of one call, and only those.",
                error=shown(getattr(error, "doc", "")),
            ),
        )

    for content, stop in (
        ([text], "end_turn"),
        ([text, letter], "tool_use"),
        ([thought, letter, other], "tool_use"),
        ([bare], "tool_use"),
        ([], "refusal"),
    ):
        kinds = [block.get("name", block["type"]) for block in content]
        bench.given = tr("A whole stream, with the blocks {kinds}.", kinds=kinds)
        result = bench.call(_events(content, stop), explain=explain)
        bench.require_keys(result, "content", "stop_reason")
        if not isinstance(result["content"], list) or len(result["content"]) != len(content):
            bench.fail(
                "wrong-blocks",
                tr(
                    "Your `content` is {content}. Expected the list {content2}.",
                    content=shown(result["content"]),
                    content2=shown(content),
                ),
            )
        for got, wanted in zip(result["content"], content, strict=True):
            if got != wanted:
                key = next(key for key in [*wanted, *got] if key not in wanted or got.get(key) != wanted[key])
                should = shown(wanted[key]) if key in wanted else tr("no such key")
                bench.fail(
                    f"wrong-{key}" if key in wanted else "extra-key",
                    tr(
                        "In the `{type}` block, `{key}` is {get}. Expected: {should}.",
                        type=wanted["type"],
                        key=key,
                        get=shown(got.get(key)),
                        should=should,
                    ),
                )
        if result["stop_reason"] != stop:
            bench.fail(
                "wrong-stop",
                tr(
                    "`message_delta` gave the stop reason {stop!r}, and you returned {stop_reason}.",
                    stop=stop,
                    stop_reason=shown(result["stop_reason"]),
                ),
            )


def refuses_a_broken_stream(bench: Bench) -> None:
    text, _, letter, _ = _blocks(bench)
    events = _events([text, letter], "tool_use")
    overloaded = {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}
    for part in [*(events[:-n] for n in range(1, len(events) + 1)), [*events[:-4], overloaded]]:
        last = [event["type"] for event in part[-2:]]
        bench.given = tr("A stream whose last events are {last}.", last=last)
        if not part:
            bench.given = tr("A stream with no events at all.")
        if not _raises(bench, EOFError, copy.deepcopy(part)):
            bench.fail(
                "accepted-early-end",
                tr(
                    "There was no `message_stop`, and you raised nothing. "
                    "Raise EOFError, however whole the reply looks."
                ),
            )


# 18.2


@dataclass
class _Runner:
    """Like the SDK's runner, it acts on a reply only when it is asked for the next."""

    stops: list[str]
    prices: list[float]
    acted: int = 0

    def __iter__(self) -> Iterator[Any]:
        for stop, price in zip(self.stops, self.prices, strict=True):
            yield SimpleNamespace(stop_reason=stop, content=[], price=price)
            self.acted += 1


def run_on_budget(bench: Bench) -> None:
    work = ["tool_use"] * bench.random.randrange(3, 6)
    # The stop reasons, the reply on which the money runs out, the status, and the mistake of missing it.
    for stops, spent_at, status, code in (
        ([*work, "end_turn"], None, "done", "wrong-status"),
        (work, None, "step_limit", "wrong-status"),
        ([*work, "pause_turn"], None, "step_limit", "pause-misread"),
        (["pause_turn", *work, "end_turn"], None, "done", "pause-misread"),
        ([*work, "end_turn"], 2, "money_limit", "wall-missed"),
        (["tool_use", "pause_turn", *work], 2, "money_limit", "wall-missed"),
        (work, len(work), "money_limit", "wall-missed"),
        ([*work, "end_turn"], len(work) + 1, "done", "answer-thrown-away"),
        ([*work, "max_tokens"], None, "max_tokens", "wrong-status"),
        ([*work, "refusal"], len(work) + 1, "refusal", "wrong-status"),
    ):
        prices = [bench.random.randrange(1, 8) / 8 for _ in stops]  # eighths add up exactly
        runner, spent = _Runner(stops, prices), sum(prices[:spent_at])
        budget = spent if spent_at else spent + 5
        bench.given = tr("Each reply's stop reason and price: ")
        bench.given += f"{list(zip(stops, prices, strict=True))}, max_dollars={budget}."
        result = bench.call(runner, lambda reply: reply.price, budget)
        bench.require_keys(result, "status", "dollars")
        if status == "money_limit" and runner.acted >= (spent_at or 0):
            bench.fail(
                "ran-past-the-wall",
                tr("Reply {spent_at} used up the budget, and you let the runner go on from it.", spent_at=spent_at),
            )
        if result["status"] != status:
            bench.fail(
                "false-done" if result["status"] == "done" else code,
                tr(
                    "You reported the status {status}. This run's status is {status2!r}.",
                    status=shown(result["status"]),
                    status2=status,
                ),
            )
        if result["dollars"] != spent:
            bench.fail(
                "wrong-total",
                tr(
                    "You reported {dollars} dollars, not {spent}. Each reply that came was paid for.",
                    dollars=shown(result["dollars"]),
                    spent=spent,
                ),
            )


# 18.3


@dataclass
class _Connection:
    tools: list[Json]
    result: Json = field(default_factory=dict)
    called: list[tuple[str, Json]] = field(default_factory=list)

    def list_tools(self) -> Json:
        return {"tools": copy.deepcopy(self.tools)}

    def call_tool(self, name: str, arguments: Json) -> Json:
        self.called.append((name, arguments))
        return copy.deepcopy(self.result)


def _connections(bench: Bench, names: dict[str, list[str]]) -> dict[str, _Connection]:
    def listed(name: str) -> Json:
        number = bench.random.randrange(1000)
        schema = {"type": "object", "properties": {f"key{number}": {"type": "string"}}}
        about = {"description": f"Tool {number}.", "title": name} if name != "ping" else {}
        return {"name": name, "inputSchema": schema} | about

    bench.given = tr("Servers and their tools: {names}.", names=names)
    return {label: _Connection([*map(listed, tools)]) for label, tools in names.items()}


def _bridge(bench: Bench, servers: dict[str, _Connection]) -> tuple[list[Json], Callable[..., Any]]:
    result = bench.call(dict(servers))
    if not isinstance(result, tuple | list) or len(result) != 2 or not callable(result[1]):
        bench.fail(
            "wrong-shape",
            tr(
                "Your function returned {result}. Expected a pair: a list of tools, and a function.",
                result=shown(result),
            ),
        )
    return result[0], result[1]


def _through(bench: Bench, run_tool: Callable[..., Any], *args: Any) -> Any:
    """Call the function that the student's function returned, with the same care."""

    def explain(error: BaseException) -> None:
        if re.search(r"#\d", str(error)):  # the text of the server's result
            bench.fail(
                "success-as-error",
                tr("The server's `isError` was false or missing, and you raised {error}.", error=shown(error)),
            )

    outer, bench.function = bench.function, run_tool
    try:
        return bench.call(*args, explain=explain)
    finally:
        bench.function = outer


def _require_names(bench: Bench, offered: list[str], wanted: list[str]) -> None:
    if len(set(offered)) < len(wanted):
        bench.fail(
            "names-collide",
            tr(
                "The servers have {count} tools, and you offer {offered}. Each needs a name of its own.",
                count=len(wanted),
                offered=shown(offered),
            ),
        )
    if sorted(offered) != sorted(wanted):
        bench.fail(
            "wrong-names", tr("You offer {offered}. Expected: {wanted}.", offered=shown(offered), wanted=shown(wanted))
        )


def routes_each_tool(bench: Bench) -> None:
    shop = f"shop{bench.random.randrange(10, 99)}"
    for names in (
        {"desk": ["search", "close"], shop: ["search"]},
        {"desk": ["tickets.read", "bulk__close", "ping"], f"{shop}.eu": ["get-order"], "café": ["menu"]},
        {"Wiki [old]": ["getPage"]},
    ):
        servers = _connections(bench, names)
        tools, run_tool = _bridge(bench, servers)
        wanted = {
            f"{label}__{tool['name']}".translate(str.maketrans(".é []", "_____")): (label, tool)
            for label, server in servers.items()
            for tool in server.tools
        }
        _require_names(bench, [tool["name"] for tool in tools], list(wanted))
        for offered in tools:
            name = offered["name"]
            label, tool = wanted[name]
            definition = {"name": name, "description": tool.get("description", ""), "input_schema": tool["inputSchema"]}
            if offered != definition:
                bench.fail(
                    "wrong-definition",
                    tr(
                        "You define a tool as {offered}. Expected: {definition}.",
                        offered=shown(offered),
                        definition=shown(definition),
                    ),
                )
            text, arguments = f"#{bench.random.randrange(9999)}", dict.fromkeys(tool["inputSchema"]["properties"], "x")
            for server in servers.values():
                server.called, server.result = [], {"content": [{"type": "text", "text": text}], "isError": False}
            result = _through(bench, run_tool, name, dict(arguments))
            made = [(each, *call) for each, server in servers.items() for call in server.called]
            if made != (due := [(label, tool["name"], arguments)]):
                bench.fail(
                    "wrong-call" if [call[0] for call in made] == [label] else "wrong-server",
                    tr("For {name} you made the calls {made}. Expected: {due}.", name=name, made=made, due=due),
                )
            if result != text:
                bench.wrong_result(result, text, "wrong-text")


def passes_on_results(bench: Bench) -> None:
    servers = _connections(bench, {"desk": ["read"]})
    _, run_tool = _bridge(bench, servers)
    first, second = ({"type": "text", "text": f"#{number}"} for number in bench.random.sample(range(9999), 2))
    servers["desk"].result = {"content": [first, {"type": "image", "data": "", "mimeType": "image/png"}, second]}
    bench.given = tr("The server returns ") + str(servers["desk"].result)
    if (result := _through(bench, run_tool, "desk__read", {})) != (text := f"{first['text']}\n{second['text']}"):
        bench.wrong_result(result, text, "blocks-lost")
    servers["desk"].result = {"content": [first], "isError": True}
    bench.given = tr("The server returns ") + str(servers["desk"].result)
    try:
        result = run_tool("desk__read", {})
    except Exception as error:
        if first["text"] not in str(error):
            bench.fail(
                "error-text-lost",
                tr(
                    "You raised {error}. Without the server's words, the model can't correct its course.",
                    error=shown(error),
                ),
            )
    else:
        bench.fail(
            "error-as-success",
            tr(
                "`isError` was true, and you returned {result}. The loop will take that for a success.",
                result=shown(result),
            ),
        )


def refuses_equal_names(bench: Bench) -> None:
    for names in ({"desk": ["tickets.read", "tickets_read"]}, {"shop.eu": ["search"], "shop_eu": ["search"]}):
        if not _raises(bench, ValueError, _connections(bench, names)):
            bench.fail(
                "collision-unnoticed",
                tr(
                    "After the replacing, two tools have one name, so a call could reach the wrong one. "
                    "Raise ValueError."
                ),
            )


CASES: dict[str, list[Case]] = {
    "18.1": [assembles, refuses_a_broken_stream],
    "18.2": [run_on_budget],
    "18.3": [routes_each_tool, passes_on_results, refuses_equal_names],
}
