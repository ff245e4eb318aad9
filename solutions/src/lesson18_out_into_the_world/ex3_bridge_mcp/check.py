"""The check of `bridge_mcp`."""

import copy
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from course_lib.checks.bench import Bench, Case, shown
from course_lib.language import tr
from course_lib.simulator.wire import Json

from ..shared import raises


@dataclass(repr=False)
class Connection:
    tools: list[Json]
    result: Json = field(default_factory=dict)
    called: list[tuple[str, Json]] = field(default_factory=list)

    def list_tools(self) -> Json:
        return {"tools": copy.deepcopy(self.tools)}

    def call_tool(self, name: str, arguments: Json) -> Json:
        self.called.append((name, arguments))
        return copy.deepcopy(self.result)


def _connections(bench: Bench, names: dict[str, list[str]]) -> dict[str, Connection]:
    def listed(name: str) -> Json:
        number = bench.random.randrange(1000)
        schema = {"type": "object", "properties": {f"key{number}": {"type": "string"}}}
        about = {"description": f"Tool {number}.", "title": name} if name != "ping" else {}
        return {"name": name, "inputSchema": schema} | about

    bench.given = tr("Servers and their tools: {names}.", names=names)
    return {label: Connection([*map(listed, tools)]) for label, tools in names.items()}


def _bridge(bench: Bench, servers: dict[str, Connection]) -> tuple[list[Json], Callable[..., Any]]:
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

    return bench.call_other(run_tool, *args, explain=explain)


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
            bench.require_values([server.called for server in servers.values()])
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
        if not raises(bench, ValueError, _connections(bench, names)):
            bench.fail(
                "collision-unnoticed",
                tr(
                    "After the replacing, two tools have one name, so a call could reach the wrong one. "
                    "Raise ValueError."
                ),
            )


CASES: list[Case] = [routes_each_tool, passes_on_results, refuses_equal_names]
