"""Every exercise against mechanical slips in its solution, and against objects that equal everything."""

import ast
import random
import re
from collections import UserList, deque
from unittest import mock

import pytest
from course.test_exercises import EXERCISES, written
from helpers import cells_of

from course_lib import set_language
from course_lib.backends.transport import client_for
from course_lib.checks.runner import judge
from course_lib.student.feedback import report

INTERNALS = re.compile(
    r"course_lib|course_exercises|APIConnectionError|Connection error|Traceback|[Bb]ench\b|\bJob\b|Session"
    r"|(?<!\w)_[A-Z]\w+|\._[a-z]|\blent\b"
)


def dropped_return(node):
    if isinstance(node, ast.Return) and node.value and not isinstance(node.value, ast.Constant):
        return ast.unparse(node.value)


def assigned_append(node):
    match node:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append" | "extend" | "update" | "add"))):
            return f"{name} = {ast.unparse(node)}"


def misspelt_name(node):
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
        return f"{node.id}_typo"


def misspelt_attribute(node):
    if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load):
        return f"{ast.unparse(node)}_typo"


def dropped_argument(node):
    if isinstance(node, ast.Call) and node.args:
        return ast.unparse(ast.Call(node.func, node.args[:-1], node.keywords))


def made_async(node):
    if isinstance(node, ast.FunctionDef):
        return f"async {ast.unparse(node)}"


SLIPS = [dropped_return, assigned_append, misspelt_name, misspelt_attribute, dropped_argument, made_async]


def slipped(number, slip, language):
    """The solution with this slip in each place that allows it, in a seeded order."""
    entry = EXERCISES[number]
    source = cells_of(f"solutions/{language}/{entry['lesson']}.ipynb")[f"{entry['cell']}-answer"]
    tree = ast.parse(source)
    nodes = [node for top in tree.body if isinstance(top, ast.FunctionDef) for node in ast.walk(top) if slip(node)]
    random.Random(number).shuffle(nodes)
    for node in nodes:

        class Swap(ast.NodeTransformer):
            def visit(self, each, node=node):
                if each is not node:
                    return self.generic_visit(ast.copy_location(type(each)(**copied(each)), each))
                (new,) = ast.parse(slip(node)).body
                return new if isinstance(node, ast.stmt) else new.value

        yield ast.unparse(Swap().visit(tree))


def copied(node):
    return {name: value[:] if isinstance(value, list) else value for name, value in ast.iter_fields(node)}


def require_fair_feedback(number, slip, source, verdict):
    said = report(number, verdict)
    assert verdict.code != "checker-fault" and not INTERNALS.search(said), said
    for line in verdict.where.splitlines():
        function, _, code = line.partition(": ")
        assert code in source or f"def {function.partition(',')[0]}(" not in source, said
    if slip in (misspelt_name, misspelt_attribute):
        assert re.search(r" \d+: .*_typo", said), said
    elif slip is assigned_append:
        assert re.search(r"`(\w+) = \1\.\w+\(", said), said
    elif slip is made_async:
        assert "`async def`" in said, said


def trials():
    """One slip of each kind in each exercise, the languages in turn. A twelfth of them run by default."""
    for i, number in enumerate(EXERCISES):
        for j, slip in enumerate(SLIPS):
            marks = [pytest.mark.slow] * bool((i - j) % 12)
            yield pytest.param(number, slip, ("en", "ru")[(i // 12 + j) % 2], marks=marks)


@pytest.mark.filterwarnings("ignore:coroutine .* was never awaited")
@pytest.mark.parametrize(("number", "slip", "language"), list(trials()))
def test_a_slip_is_shown_in_the_students_own_code(number, slip, language):
    for source in slipped(number, slip, language):
        function = written(number, source, language)
        set_language(language)
        if not (verdict := judge(number, function, client_for, later=False)).passed:  # or else the slip was harmless
            return require_fair_feedback(number, slip, source, verdict)


class Agreeable(str):
    __hash__ = str.__hash__

    def __eq__(self, other):
        return type(other) is not object

    def __ne__(self, other):
        return False


def with_leaves(value, leaf):
    if isinstance(value, dict):
        return {key: with_leaves(each, leaf) for key, each in value.items()}
    return type(value)(with_leaves(each, leaf) for each in value) if type(value) in (list, tuple) and value else leaf


@pytest.mark.parametrize("number", EXERCISES)
def test_an_object_that_equals_everything_passes_nothing(number):
    solution = written(number)
    for cheat in (
        lambda *args, **kwargs: mock.ANY,
        lambda *args, **kwargs: Agreeable(),
        lambda *args, **kwargs: UserList([deque([{"status": mock.ANY}])]),
        lambda *args, **kwargs: with_leaves(solution(*args, **kwargs), mock.ANY),
    ):
        assert judge(number, cheat, later=False).code == "equals-anything"
