"""Hub and spokes: a tool that hands a brief to another agent, whose context starts empty (lessons 15 and 16)."""

import json
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import anthropic

from ..language import tr
from ..tools.results import UNKNOWN
from ..tools.tool import Tool, ToolError
from .loop import Agent
from .run import Run
from .scope import caller

_PARTIAL_CHARS = 6000
_ADVICE = {
    "deadline": "Narrow the scope, or split the brief.",
    "step_limit": "Narrow the scope, or split the brief.",
    "no_room": "Narrow the scope, or split the brief.",
    "money_limit": "Delegate no more. Answer from what you have, and name the gaps.",
    "depth_limit": "Do this part yourself, or name it as a gap.",
    "api_error": "Send the same brief once more. If that fails too, name the gap.",
    "refusal": "Don't send this brief again. Name the gap.",
}


@dataclass(frozen=True)
class AgentDefinition:
    name: str
    description: str  # all that the hub knows of this spoke
    prompt: str = ""  # its system prompt
    tools: Sequence[Any] = ()
    model: str | None = None  # None for the balanced one
    max_steps: int = 30
    max_seconds: float = math.inf
    request: dict[str, Any] | None = None


def task_tool(client: anthropic.Anthropic, spokes: Iterable[AgentDefinition], *, max_depth: int = 1) -> Tool[..., str]:
    """The `Task` tool. Its calls in one reply run at once. It starts no spoke more than `max_depth` below the hub."""
    spokes = list(spokes)
    by_name = {spoke.name: spoke for spoke in spokes}
    if not spokes or len(by_name) < len(spokes):
        raise ValueError(tr("A Task tool needs at least one subagent, and each needs a name of its own."))

    def built(spoke: AgentDefinition) -> Agent:
        rest: dict[str, Any] = {
            "max_steps": spoke.max_steps,
            "max_seconds": spoke.max_seconds,
            "request": spoke.request,
        }
        return Agent(client, name=spoke.name, system=spoke.prompt, tools=spoke.tools, model=spoke.model, **rest)

    def Task(agent: str, brief: str) -> str:
        if agent not in by_name or not brief.strip():
            raise ToolError(f"Give a brief, and one of these agents: {', '.join(by_name)}.")
        if (above := caller.get()) and len(above[0].chain()) > max_depth:
            return _report(Run("depth_limit", reason=f"Spokes may be only {max_depth} deep."))
        return _report(built(by_name[agent]).run(brief))

    for spoke in spokes:
        built(spoke)  # a spoke that can't work is refused now, and not in the middle of the hub's run
    made: Tool[..., str] = Tool(Task)
    made.parallel, made.spoke_tools = True, [each for spoke in spokes for each in spoke.tools]
    made.schema["description"] = (
        "Hand a job to another agent. It sees only your brief: none of this conversation, and no other agent's work. "
        "Calls in one reply run at once. Agents:\n" + "\n".join(f"- {each.name}: {each.description}" for each in spokes)
    )
    made.schema["input_schema"]["properties"]["agent"]["enum"] = list(by_name)
    return made


def _report(run: Run) -> str:
    """What the hub reads. A failure is an error that it can act on."""
    outcomes = [each for calls in run.rounds for each in calls]
    latest = {each.action: each for each in outcomes}.values()
    errors = list(dict.fromkeys(each.text[:500] for each in latest if each.failed))[-5:]
    if run.status == "done":  # the errors tell "nothing found" from "could not look"
        return json.dumps(
            {"success": True, "result": run.text} | ({"errors": errors} if errors else {}), ensure_ascii=False
        )
    found = [each for each in latest if not each.failed][-20:]
    errors += [f"No answer came, so the outcome is unknown: {call}" for call in _unanswered(run)]
    report = {
        "success": False,
        "error_type": run.status,
        "errors": [run.reason, *errors],
        "partial_results": [_cut(each.text, _PARTIAL_CHARS // len(found)) for each in found],
        "attempted_approach": [_call_text(each.name, each.input) for each in latest][-20:],
        "alternative_suggestions": [_ADVICE.get(run.status, "Try another agent or another approach, or name the gap.")],
    }
    raise ToolError(json.dumps(report, ensure_ascii=False))


def _unanswered(run: Run) -> list[str]:
    """The calls that were under way when the run was stopped. One of them may be why, and may yet take effect."""
    blocks = [block for each in run.messages[-2:] if isinstance(each["content"], list) for block in each["content"]]
    hanging = {block["tool_use_id"] for block in blocks if block.get("content") == UNKNOWN}
    return [_call_text(block["name"], block["input"]) for block in blocks if block.get("id") in hanging]


def _call_text(name: str, arguments: Any) -> str:
    return _cut(f"{name}({json.dumps(arguments, ensure_ascii=False)})", 200)


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else text[:most] + " [cut]"
