"""What the site or a Stepik step carries of the library: some modules, all that they import, and their data."""

import ast
import json
import sys
from collections.abc import Collection, Iterable
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

from ..authoring.messages import messages_in
from ..checks.folders import PACKAGE, ROOT, check_files, stages_of
from ..language import catalogue_of, current_language, languages, translation

_TOP = Path(__file__).parents[2]


class Unavailable(Exception):
    """Names what an exercise needs and the standard library lacks."""


def bundle(modules: Iterable[str], replaced: Collection[str] = ()) -> dict[str, str]:
    """Texts by path. The `replaced` modules and packages get stand-ins where the bundle runs, and are left out."""
    files: dict[str, str] = {}
    waiting = list(modules)
    while waiting:
        name = waiting.pop()
        if name in replaced or (top := name.partition(".")[0]) in replaced:
            continue
        if top == PACKAGE:
            texts, imports = _of_exercises(name)
            waiting += imports if texts.keys() - files.keys() else []
            files |= texts
        elif top != "course_lib":
            if top not in sys.stdlib_module_names:
                raise Unavailable(top)
        elif (path := _path(name)) and path not in files:
            imports, patterns = _needs(path)
            found = [each for pattern in patterns for each in _TOP.glob(pattern.format(language=current_language()))]
            data = [each.relative_to(_TOP).as_posix() for each in found if each.is_file()]
            files |= {each: (_TOP / each).read_text(encoding="utf-8") for each in (path, *data)}
            waiting += [*imports, name.rpartition(".")[0] or name]
    for language in languages()[1:]:  # a policy answers in the language that it is asked in
        heard = {path: text for path, text in files.items() if language == current_language() or _speaks(path, text)}
        files |= {f"course_lib/locale/{language}/course_lib.po": ""} | _catalogues(heard, language)
    return dict(sorted(files.items()))


@cache
def _of_exercises(name: str) -> tuple[dict[str, str], list[str]]:
    """A module or a folder among the exercises: its files, and the modules that it needs."""
    stem, package = name.replace(".", "/"), name.rpartition(".")[0]
    place = ROOT.joinpath(*name.split(".")[1:])
    if place.is_dir():
        data = [path for path in check_files(place) if path.suffix not in (".py", ".po")]
        texts = {f"{stem}/{path.relative_to(place).as_posix()}": path.read_text(encoding="utf-8-sig") for path in data}
        return texts | {f"{stem}/__init__.py": ""}, [package or name]
    if not place.with_suffix(".py").is_file():  # a name in a module
        return {}, []
    text = place.with_suffix(".py").read_text(encoding="utf-8-sig")
    return {f"{stem}.py": text}, [
        package,
        *(each for line in ast.parse(text).body for each in imported_by(line, package)),
    ]


def _speaks(path: str, source: str) -> bool:
    return source.count("say(") > source.count("def say(") or ("N_(" in source and "/scenarios/" in path)


def _catalogues(files: dict[str, str], language: str) -> dict[str, str]:
    """Of each catalogue, the messages that these modules use."""
    entries: dict[str, dict[str, None]] = {}
    for path in (path for path in files if path.endswith(".py")):
        package = path.rpartition("/")[0].replace("/", ".")
        home, name = catalogue_of(package, language)
        reader = path.removesuffix(".py").replace("/", ".") if path.startswith(PACKAGE) else package  # as in `tr`
        for sense, text in _messages(files[path]):
            parts = {"msgctxt": sense, "msgid": text, "msgstr": translation(reader, language, text, sense)}
            entry = "".join(f"{key} {json.dumps(part, ensure_ascii=False)}\n" for key, part in parts.items() if part)
            entries.setdefault(f"{home.replace('.', '/')}/{name}", {})[entry] = None
    return {path: "\n".join(texts) for path, texts in entries.items()}


@cache
def _messages(source: str) -> list[tuple[str, str]]:
    return list(messages_in(source))


def imported_by(statement: ast.stmt, package: str = "") -> list[str]:
    """For `from a import b` this has `a.b` too, since b may be a module."""
    match statement:
        case ast.Import():
            return [alias.name for alias in statement.names]
        case ast.ImportFrom():
            base = resolve_name("." * statement.level + (statement.module or ""), package)
            return [base, *(f"{base}.{alias.name}" for alias in statement.names)]
    return []


def _path(module: str) -> str | None:
    """By the names in the folder, since a file system that ignores case would take `Agent` for `agent`."""
    *parents, last = module.split(".")
    folder = _TOP.joinpath(*parents)
    names = {path.name for path in folder.iterdir()} if folder.is_dir() else set()
    if last in names and (folder / last / "__init__.py").is_file():
        return "/".join([*parents, last, "__init__.py"])
    return "/".join([*parents, f"{last}.py"]) if f"{last}.py" in names else None


@cache
def _needs(path: str) -> tuple[list[str], list[str]]:
    """What a module imports at its top, and patterns for the files that it reads."""
    tree = ast.parse((_TOP / path).read_bytes())
    folder = path.rpartition("/")[0]
    package = folder.replace("/", ".")
    data = [f"{folder}/words/*.toml"] if path.endswith("/__init__.py") else []
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Attribute(attr="get_data"), [ast.Constant(str(owner)), ast.Constant(str(name))]):
                data.append(f"{owner.replace('.', '/')}/{name}")
            case ast.Call(ast.Name("text_file")):
                data += [f"{folder}/texts/*.*", f"{folder}/texts/{{language}}/*"]
    return [name for statement in tree.body for name in imported_by(statement, package)], data


def checks_of(exercise: str) -> dict[str, str]:
    """The module with the cases of each of its stages."""
    return {stage: f"{PACKAGE}.{each.parent.name}.{each.name}.check" for stage, each in stages_of(exercise).items()}
