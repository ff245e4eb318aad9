"""Sums done with whatever tools are offered, one operation at a time. The policy itself calculates nothing."""

import ast
import re

from ..simulator.context import Context, Reply
from ._reading import call_to, find_tool, outcome, quoted, went_wrong

_KINDS = {
    "Add": "add|sum|plus|скла|слож|сумм",
    "Sub": "subtract|minus|differ|вычит|разност",
    "Mult": "mul|times|product|умнож|произвед",
    "Div": "div|quotient|дел[иеё]|раздел",
}
_N = r"(-?\d+(?:\.\d+)?)"
_PHRASES = [
    (rf"(?:add|sum of|сложи\w*|сумм\w+(?: чисел)?|прибав\w+)\s+{_N}\s+(?:and|to|и|к)\s+{_N}", r"(\1 + \2)"),
    (rf"(?:multiply|product of|умнож\w+|произведени\w)\s+{_N}\s+(?:and|by|и|на)\s+{_N}", r"(\1 * \2)"),
    (rf"(?:subtract|вычти)\s+{_N}\s+(?:from|из)\s+{_N}", r"(\2 - \1)"),
    (rf"(?:divide|раздели\w*)\s+{_N}\s+(?:by|на)\s+{_N}", r"(\1 / \2)"),
    (r"\bplus\b|\bплюс\b", "+"),
    (r"\bminus\b|\bминус\b|−", "-"),
    (r"\btimes\b|multiplied by|умножить на|×", "*"),
    (r"divided by|(?:раз|по)?делить на|÷", "/"),
]


def respond(context: Context) -> Reply | None:
    text = context.task
    for phrase, formula in _PHRASES:
        text = re.sub(phrase, formula, text, flags=re.I)
    written = max(re.findall(r"[-(\d][-+*/().\d ]{0,200}", text), key=len, default="").rstrip(". ")
    try:
        tree = ast.parse(written, mode="eval").body
    except SyntaxError:
        return None
    if not isinstance(tree, ast.BinOp) or not any(find_tool(context, _KINDS, kind) for kind in _KINDS):
        return None
    value = _value(tree, context)
    return value if isinstance(value, Reply) else Reply(f"{ast.unparse(tree)} = {value}")


def _value(node: ast.expr, context: Context) -> Reply | int | float | str:
    """What the tools have said this part comes to, or the reply that must come first."""
    say = context.say
    if re.fullmatch(_N, written := ast.unparse(node)):
        return _number(written)
    if not isinstance(node, ast.BinOp) or not (tool := find_tool(context, _KINDS, type(node.op).__name__)):
        return Reply(say(f"I have no tool for {written}.", f"У меня нет инструмента для {written}."))
    operands = [_value(node.left, context), _value(node.right, context)]
    if pending := next((each for each in operands if isinstance(each, Reply)), None):
        return pending
    call = call_to(tool, *operands)
    if not (made := outcome(context, call)):
        return Reply(calls=[call], thought=say(f"I need {written}.", f"Нужно вычислить {written}."))
    if went_wrong(made):
        return Reply(say("The tool failed: ", "Инструмент не сработал: ") + quoted(made.result))
    return _number(made.result.strip())


def _number(text: str) -> int | float | str:
    if not re.fullmatch(_N, text) or len(text) > 1000:
        return quoted(text)
    return float(text) if "." in text else int(text)
