"""The messages that code passes to `tr`, against the catalogues that translate them."""

import ast
from collections.abc import Iterable, Iterator
from pathlib import Path
from string import Formatter

from babel.messages.catalog import Catalog
from jinja2.ext import babel_extract

from ..checks.folders import SOURCES
from ..language import catalogue_of
from .source import read_source
from .translation import read_catalogue, write_catalogue

Key = tuple[str, str]  # gettext's context, and the English text

_MARKERS = ("tr", "N_", "say")


def messages_in(source: str) -> Iterator[Key]:
    calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        if getattr(call.func, "id", getattr(call.func, "attr", None)) in _MARKERS:
            match call.args:
                case [ast.Constant(str(text))]:
                    yield "", text
                case [ast.Constant(str(text)), ast.Constant(str(sense))]:
                    yield sense, text
                case [ast.JoinedStr(), *_]:
                    raise ValueError(f"line {call.lineno}: tr takes a plain string and its fields, not an f-string")


def wanted(root: Path, language: str) -> dict[Path, list[Key]]:
    """What each catalogue of a language must translate."""
    found: dict[Path, list[Key]] = {}
    for path in sorted([*root.glob("course_lib/**/*.py"), *root.glob("course_lib/**/*.html")]):
        package, name = catalogue_of(".".join(path.parent.relative_to(root).parts), language)
        keys = messages_in(path.read_text(encoding="utf-8")) if path.suffix == ".py" else _messages_in_template(path)
        found.setdefault(root / package.replace(".", "/") / name, []).extend(keys)
    for path in sorted(root.glob("solutions/src/**/*.py")):
        keys = iter(()) if path.name in SOURCES else messages_in(path.read_text(encoding="utf-8-sig"))
        found.setdefault(path.with_name(f"{language}.po"), []).extend(keys)
    return {path: list(dict.fromkeys(keys)) for path, keys in found.items() if keys or _sources_beside(path)}


def _sources_beside(catalogue: Path) -> list[Path]:
    """The cells that share an exercise's catalogue with its check."""
    return [path for path in map(catalogue.with_name, SOURCES) if path.exists()]


def _messages_in_template(path: Path) -> Iterator[Key]:
    with path.open("rb") as file:
        for _, _, text, _ in babel_extract(file, _MARKERS, [], {}):
            yield (str(text[1] or ""), str(text[0])) if isinstance(text, tuple) else ("", str(text))


def problems(root: Path, language: str) -> Iterator[str]:
    """Messages whose translation is missing or fuzzy, or has a field that the English lacks."""
    for path, keys in wanted(root, language).items():
        known = _translations([path])
        for key in keys:
            if key not in known or (_fields(key[1]) and not _fields(known[key]) <= _fields(key[1])):
                yield f"{path.relative_to(root).as_posix()}: {key[1][:60]!r}"


def update(root: Path, language: str) -> None:
    """Rewrite the catalogues. A message that has moved to another folder takes its translation along."""
    catalogues = wanted(root, language)
    old = {*root.glob(f"course_lib/**/{language}.po"), *root.glob(f"course_lib/locale/{language}/*.po")}
    anywhere = _translations(sorted([*old, *root.glob(f"solutions/src/**/{language}.po")]))
    for path, keys in catalogues.items():
        strings, new = anywhere | _translations([path]), Catalog(locale="en", fuzzy=False)
        cells = {cell.id for source in _sources_beside(path) for cell in read_source(source)}
        for each in read_catalogue(path) if cells else ():
            if each.context in cells:
                new[each.id] = each
        for sense, text in keys:
            new.add(text, strings.get((sense, text), ""), context=sense or None)
        path.parent.mkdir(parents=True, exist_ok=True)
        write_catalogue(path, new)
    for path in old - catalogues.keys():
        path.unlink()


def _translations(paths: Iterable[Path]) -> dict[Key, str]:
    entries = [each for path in paths for each in read_catalogue(path) if each.id and each.string and not each.fuzzy]
    return {(each.context or "", str(each.id)): str(each.string) for each in entries}


def _fields(text: str) -> set[str]:
    try:
        return {name for _, name, _, _ in Formatter().parse(text) if name and name.isidentifier()}
    except ValueError:  # a lone brace
        return {"{"}
