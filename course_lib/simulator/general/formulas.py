"""Works out a formula one operation at a time, with tools that each know one."""

import ast
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..context import Call
from . import results
from .arguments import as_type
from .calls import Calls, shown
from .steps import Unsure
from .tools import Tool
from .vocabulary import senses

_SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**"}


def work_out(formula: str, tools: Sequence[Tool], calls: Calls) -> list[Call]:
    try:
        _value(ast.parse(formula, mode="eval").body, tools, calls, last=True)
    except (SyntaxError, ValueError, RecursionError):
        raise Unsure(calls.context.say("I can't read the formula {formula}.", formula=formula)) from None
    return calls.done[-1:]


def _operation(sign: str, tool: Tool) -> dict[str, str]:
    """The third argument of `calculate(a, op, b)`, spelled as its enum or the description has it."""
    others = [each for each in tool.parameters if each.kind != "number"]
    if len(others) != 1 or len(tool.parameters) != 3:
        return {}
    offered = [str(each) for each in others[0].options] or re.findall(r"\w+|\*\*|[-+*/]", tool.description)
    fitting = [each for each in offered if senses(each) & senses(sign)]
    return {others[0].name: sign if sign in fitting else fitting[0]} if fitting else {}


def _value(node: ast.expr, tools: Sequence[Tool], calls: Calls, *, last: bool = False) -> Any:
    if not isinstance(node, ast.BinOp):
        return ast.literal_eval(node)
    sign, say = _SIGNS[type(node.op)], calls.context.say
    able = [e for e in tools if e.effect == "reads" and (senses(sign) & e.vocabulary or _operation(sign, e))]
    tool = max(able, key=lambda each: bool(senses(sign) & each.verbs), default=None)
    numbers = [each for each in tool.parameters if each.kind in ("number", "any")] if tool else []
    given = _operation(sign, tool) if tool else {}
    if not tool or len(numbers) != 2 or any(p.required and p not in numbers and not given for p in tool.parameters):
        raise Unsure(say("No tool does the “{sign}” of {formula}.", sign=sign, formula=ast.unparse(node)))
    operands = [_value(each, tools, calls) for each in (node.left, node.right)]
    given |= {each.name: as_type(value, each) for each, value in zip(numbers, operands, strict=True)}
    call = calls.make(tool, given)
    calls.wait()
    value = results.value_in(results.parsed(call.result), replace(numbers[0], name="result"), call)
    if not last and (value is None or results.went_wrong(call)):
        raise Unsure(say("{call} gave no number to go on with.", call=shown(call)))
    return value
