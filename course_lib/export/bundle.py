"""What the site or a Stepik step carries of the library: some modules, all that they import, and their data."""

import ast
import json
import re
import sys
from collections.abc import Collection, Iterable
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

from ..authoring.messages import messages_in
from ..checks.folders import PACKAGE, ROOT, check_files, stages_of
from ..language import catalogue_of, current_language, languages, translation

_TOP = Path(__file__).parents[2]
_messages = cache(lambda source: list(messages_in(source)))


class Unavailable(Exception):
    """Names what an exercise needs and the standard library lacks."""


def bundle(modules: Iterable[str], replaced: Collection[str] = (), only_for: str = "") -> dict[str, str]:
    """Texts by path. The `replaced` modules and packages get stand-ins where the bundle runs, and are left out.

    If code is given as `only_for`, the modules are cut down to what it reaches.
    """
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
    files |= _reached(files, only_for) if only_for else {}
    for language in languages()[1:]:  # a policy answers in the language that it is asked in
        heard = {path: text for path, text in files.items() if language == current_language() or _speaks(path, text)}
        least = f'msgid "en"\nmsgstr "{language}"\n'  # a language with no entry at all is unknown
        files |= {f"course_lib/locale/{language}/course_lib.po": least} | _catalogues(heard, language)
    return dict(sorted(files.items()))


def _reached(files: dict[str, str], code: str) -> dict[str, str]:
    """A definition is kept if its name stands in the code, or in anything else that is kept."""
    language, described = current_language(), any("__doc__" in text for text in files.values())  # a world reads its own
    modules = {path: _minified(path, files[path], language, described) for path in files if path.endswith(".py")}
    waiting = [statement for statements in modules.values() for statement in statements]
    wanted = {"", "__getattr__", "annotations", *re.findall(r"\w+", code)}
    while found := [text for name, text in waiting if name in wanted]:
        waiting = [(name, text) for name, text in waiting if name not in wanted]
        wanted.update(re.findall(r"\w+", "\n".join(found)))
    return {path: "\n".join(text for name, text in modules[path] if name in wanted) for path in modules}


@cache
def _minified(path: str, source: str, language: str, keep_docstrings: bool) -> list[tuple[str, str]]:
    """Each statement, with the name that it defines. Messages are translated, but for those that a policy may say."""
    tree, statements = ast.parse(source), []
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Name(mark), [ast.Constant(str(text)) as message]):
                if mark == "tr" or (mark == "N_" and "/scenarios/" not in path):
                    message.value = translation(_reader(path), language, text)
            case ast.arg():
                node.annotation = None
            case ast.Module() | ast.ClassDef() | ast.FunctionDef():
                vars(node)["returns"] = None
                if ast.get_docstring(node) and not (keep_docstrings and isinstance(node, ast.FunctionDef)):
                    node.body = node.body[1:] or [ast.Pass()]
    for node in tree.body:
        match node:
            case ast.ImportFrom(module, aliases, level):
                statements += [(x.asname or x.name, ast.unparse(ast.ImportFrom(module, [x], level))) for x in aliases]
            case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Assign([ast.Name(name)]):
                statements.append((name, ast.unparse(node)))
            case _:
                statements.append(("", ast.unparse(node)))
    return statements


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
    imports = [each for line in ast.parse(text).body for each in imported_by(line, package)]
    return {f"{stem}.py": text}, [package, *imports]


def _speaks(path: str, source: str) -> bool:
    return source.count("say(") > source.count("def say(") or ("N_(" in source and "/scenarios/" in path)


def _catalogues(files: dict[str, str], language: str) -> dict[str, str]:
    """Of each catalogue, the messages that these modules use."""
    entries: dict[str, dict[str, None]] = {}
    for path in (path for path in files if path.endswith(".py")):
        home, name = catalogue_of(path.rpartition("/")[0].replace("/", "."), language)
        for sense, text in _messages(files[path]):
            parts = {"msgctxt": sense, "msgid": text, "msgstr": translation(_reader(path), language, text, sense)}
            entry = "".join(f"{key} {json.dumps(part, ensure_ascii=False)}\n" for key, part in parts.items() if part)
            if parts["msgstr"] != text:
                entries.setdefault(f"{home.replace('.', '/')}/{name}", {})[entry] = None
    return {path: "\n".join(texts) for path, texts in entries.items()}


def _reader(path: str) -> str:
    """The name by which `tr`, called in this file, finds its catalogue."""
    return (path.removesuffix(".py") if path.startswith(PACKAGE) else path.rpartition("/")[0]).replace("/", ".")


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
