"""Arithmetic read as a syntax tree, so that nothing a model writes is ever executed."""

import ast
import operator
from collections.abc import Callable

OPERATORS: dict[type[ast.operator], Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}


def evaluate(node: ast.expr, names: dict[str, float]) -> float:
    match node:
        case ast.Constant(value=int() | float() as number):
            return number
        case ast.Name(id=name) if name in names:
            return names[name]
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return -evaluate(operand, names)
        case ast.BinOp(left=left, op=op, right=right) if type(op) in OPERATORS:
            return OPERATORS[type(op)](evaluate(left, names), evaluate(right, names))
    raise ValueError(f"only arithmetic on the arguments can run here, not {ast.unparse(node)}")


def call(source: str, name: str, arguments: list[float]) -> float:
    """The value of a function in `source` whose body is one `return` of a formula."""
    for node in ast.parse(source).body:
        match node:
            case ast.FunctionDef(body=[*_, ast.Return(value=ast.expr() as formula)]) if node.name == name:
                return evaluate(formula, dict(zip([arg.arg for arg in node.args.args], arguments, strict=True)))
    raise ValueError(f"there is no function {name} that returns a formula")
