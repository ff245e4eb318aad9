"""Sums done with whatever tools are offered, one operation at a time. The policy itself calculates nothing."""

import ast
import re

from ...language import patterns
from ...simulator.context import Context, Reply
from ..reading import call_to, find_tool, outcome, quoted, went_wrong

WORDS = patterns(__package__)
_N = r"(-?\d+(?:\.\d+)?)"
_PHRASES = [
    (rf"{WORDS.add}\s+{_N}\s+{WORDS.to}\s+{_N}", r"(\1 + \2)"),
    (rf"{WORDS.multiply}\s+{_N}\s+{WORDS.by}\s+{_N}", r"(\1 * \2)"),
    (rf"{WORDS.subtract}\s+{_N}\s+{WORDS.out_of}\s+{_N}", r"(\2 - \1)"),
    (rf"{WORDS.divide}\s+{_N}\s+{WORDS.into}\s+{_N}", r"(\1 / \2)"),
    (WORDS.plus, "+"),
    (WORDS.minus, "-"),
    (WORDS.times, "*"),
    (WORDS.over, "/"),
]


def respond(context: Context) -> Reply | None:
    if not any(find_tool(context, WORDS.tools, kind) for kind in WORDS.tools):
        return None
    text = context.task
    for phrase, formula in _PHRASES:
        text = re.sub(phrase, formula, text, flags=re.I)
    written = max(re.findall(r"[-(\d][-+*/().\d ]{0,200}", text), key=len, default="").rstrip(". ")
    try:
        tree = ast.parse(written, mode="eval").body
    except SyntaxError:
        return None
    if not isinstance(tree, ast.BinOp):
        return None
    value = _value(tree, context)
    return value if isinstance(value, Reply) else Reply(f"{ast.unparse(tree)} = {value}")


def _value(node: ast.expr, context: Context) -> Reply | int | float | str:
    """What the tools have said this part comes to, or the reply that must come first."""
    say = context.say
    if re.fullmatch(_N, written := ast.unparse(node)):
        return _number(written)
    if not isinstance(node, ast.BinOp) or not (tool := find_tool(context, WORDS.tools, type(node.op).__name__)):
        return Reply(say("I have no tool for {written}.", written=written))
    operands = [_value(node.left, context), _value(node.right, context)]
    if pending := next((each for each in operands if isinstance(each, Reply)), None):
        return pending
    call = call_to(tool, *operands)
    if not (made := outcome(context, call)):
        return Reply(calls=[call], thought=say("I need {written}.", written=written))
    if went_wrong(made):
        return Reply(say("The tool failed: ") + quoted(made.result))
    return _number(made.result.strip())


def _number(text: str) -> int | float | str:
    if not re.fullmatch(_N, text) or len(text) > 1000:
        return quoted(text)
    return float(text) if "." in text else int(text)
