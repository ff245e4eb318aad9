"""What a code step defines for the student, out of all that stands above the answer in the notebook."""

import ast
import copy
import symtable
import sys
from collections.abc import Iterator
from dataclasses import dataclass

import course_lib

from ...checks import standin
from ...models import model_id
from ..bundle import Unavailable, bundle, imported_by

_SDK = {"types", *standin.ERRORS}


@dataclass(frozen=True)
class _Definition:
    code: str
    uses: set[str]
    modules: list[str]  # that it imports


def prelude(
    setup: str, earlier: dict[str, str], answers: list[str]
) -> tuple[str, dict[str, tuple[str, str]], list[str]]:
    """The setup's code; for each name from an `earlier` solution, its code and exercise; and the modules to carry.

    Of the setup cell it keeps whatever needs only the standard library, since any answer may use that. The rest of
    it, and the earlier exercises' solutions, are kept only as far as the given answers use them.
    """
    given = _definitions(setup)
    known = {name: each for code in earlier.values() for name, each in _definitions(code).items()} | given
    homes = {name: number for number, code in earlier.items() for name in _definitions(code) if name not in given}
    needs = {name: [module for each in _closure({name}, given).values() for module in each.modules] for name in given}
    wanted = {name for name in given if all(each.partition(".")[0] in sys.stdlib_module_names for each in needs[name])}
    modules = []
    for answer in answers:
        wanted |= _uses(answer) - _definitions(answer).keys()
        for node in ast.walk(ast.parse(answer)):
            match node:
                case ast.Attribute(ast.Name("anthropic"), name) if name not in _SDK:
                    raise Unavailable("anthropic")
                case ast.Import() | ast.ImportFrom():
                    modules += _modules(node)
    kept = _closure(wanted, known)
    modules += [module for each in kept.values() for module in each.modules]
    bundle(modules)  # raises if one of them can't run there
    codes = dict.fromkeys(known[name].code for name in given if name in kept)
    spaced = [f"\n{code}\n" if code.startswith(("def ", "class ", "@")) else code for code in codes]
    return "\n".join(spaced).strip(), {name: (kept[name].code, homes[name]) for name in homes if name in kept}, modules


def _closure(names: set[str], known: dict[str, _Definition]) -> dict[str, _Definition]:
    found: dict[str, _Definition] = {}
    waiting = list(names)
    while waiting:
        if (name := waiting.pop()) in known and name not in found:
            found[name] = known[name]
            waiting += known[name].uses
    return found


def _definitions(code: str) -> dict[str, _Definition]:
    return dict(each for statement in ast.parse(code).body for each in _defined_by(statement, code))


def _defined_by(statement: ast.stmt, code: str) -> Iterator[tuple[str, _Definition]]:
    match statement:
        case ast.Import() | ast.ImportFrom():
            for alias in statement.names:
                single = copy.copy(statement)
                single.names = [alias]
                name = alias.asname or alias.name.partition(".")[0]
                yield name, _Definition(ast.unparse(single), set(), _modules(single))
        case ast.Assign([ast.Name(name)], ast.Call(ast.Name("model_id"), [ast.Constant(str(role))])):
            yield name, _Definition(f'{name} = "{model_id(role)}"', set(), [])
        case _:
            first = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])
            text = "\n".join(code.split("\n")[first - 1 : statement.end_lineno])
            for symbol in symtable.symtable(text, "cell", "exec").get_symbols():
                if symbol.is_assigned():
                    yield symbol.get_name(), _Definition(text, _uses(text), [])


def _modules(statement: ast.Import | ast.ImportFrom) -> list[str]:
    """The sandbox has its own small `anthropic`, and a name at the top of course_lib lives elsewhere."""
    ours = {"anthropic", *(f"anthropic.{name}" for name in _SDK), *(f"anthropic.types.{n}" for n in standin.TYPES)}
    homes = {f"course_lib.{name}": f"course_lib.{home}" for name, home in course_lib._HOMES.items()}
    return [homes.get(module, module) for module in imported_by(statement) if module not in ours]


def _uses(code: str) -> set[str]:
    """The global names that the code reads."""
    tables, names = [symtable.symtable(code, "cell", "exec")], set()
    while tables:
        table = tables.pop()
        names |= {each.get_name() for each in table.get_symbols() if each.is_global() and each.is_referenced()}
        tables += table.get_children()
    return names
