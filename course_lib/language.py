"""The language of feedback, views and the lessons' worlds. Code holds English; gettext catalogues hold the rest."""

import ast
import pkgutil
import re
import sys
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

_ENTRY = re.compile(
    r'^(#,.*fuzzy.*\n)?(?:#.*\n)*(?:msgctxt ((?:".*"\s+)+))?msgid ((?:".*"\s+)+)msgstr ((?:".*"[ \t\r]*\n?)+)', re.M
)

_current = "en"


def languages() -> list[str]:
    """English, and each language that has a folder in `locale`."""
    carried = getattr(sys.modules[__name__].__loader__, "files", ())  # on Stepik the library is not on a disk
    paths = map(Path, carried or Path(__file__).with_name("locale").glob("*/course_lib.po"))
    return ["en", *sorted(path.parent.name for path in paths if path.match("locale/*/course_lib.po"))]


def set_language(language: str) -> None:
    """Choose a language, such as "en" or "ru", for everything that the library says in this process."""
    global _current
    if language != "en" and not (str(language).isidentifier() and _read(*catalogue_of("course_lib", language))):
        known = ", ".join(languages())
        raise ValueError(tr("The language must be one of {known}, not {language!r}.", known=known, language=language))
    _current = language


def current_language() -> str:
    return _current


@contextmanager
def speaking(language: str) -> Iterator[None]:
    before = _current
    set_language(language)
    try:
        yield
    finally:
        set_language(before)


def tr(text: str, sense: str = "", /, **fields: object) -> str:
    """The text in the current language, from the calling module's catalogue, with its {fields} filled in.

    `sense` is gettext's context. It tells apart two uses of one English text that are translated differently.
    """
    if _current != "en":
        caller = sys._getframe(1).f_globals["__spec__"]
        # An exercise's folder has no __init__.py, so its files are found beside the module itself.
        text = translation(
            caller.parent if caller.name.startswith("course_lib.") else caller.name, _current, text, sense
        )
    return text.format(**fields) if fields else text


def translator(language: str) -> Callable[..., str]:
    """As `tr`, but for a given language. Name it `say`, so that its messages are found."""

    def say(text: str, sense: str = "", /, **fields: object) -> str:
        if language != "en":
            text = translation(sys._getframe(1).f_globals["__spec__"].parent, language, text, sense)
        return text.format(**fields) if fields else text

    return say


def N_(text: str) -> str:
    """Marks a text in a table, which `tr` is given later, by a module with the same catalogue."""
    return text


def translation(package: str, language: str, text: str, sense: str = "") -> str:
    return _read(*catalogue_of(package, language)).get((sense, text), text)


def catalogue_of(package: str, language: str) -> tuple[str, str]:
    """A package, and the catalogue's path in it. A world and an exercise keep their own; the rest are in `locale`."""
    top, part, *_ = *package.split("."), "course_lib"
    if top != "course_lib" or part == "scenarios":
        return package, f"{language}.po"
    return top, f"locale/{language}/{part}.po"


def text_file(package: str, name: str, language: str = "") -> str:
    """A package's `texts/LANGUAGE/name`, or else the one for all languages, `texts/name`, or else the English one."""
    for folder in (f"texts/{language or _current}", "texts", "texts/en"):
        with suppress(FileNotFoundError):
            return (pkgutil.get_data(package, f"{folder}/{name}") or b"").decode("utf-8-sig").replace("\r\n", "\n")
    raise FileNotFoundError(f"{package} has no text {name}")


@cache
def word_lists(package: str) -> dict[str, dict[str, Any]]:
    """A package's `words/LANGUAGE.toml`, by language."""
    found = {}
    for language in languages():
        with suppress(FileNotFoundError):
            found[language] = tomllib.loads((pkgutil.get_data(package, f"words/{language}.toml") or b"").decode())
    return found


def patterns(package: str) -> SimpleNamespace:
    """For each key of a package's word lists, one regular expression that matches its words in any language.

    A key's value is a regular expression or a list of them. A table of such keys gives a dict.
    """
    return SimpleNamespace(**_joined([{}, *word_lists(package).values()]))


def _joined(values: list[Any]) -> Any:
    if isinstance(values[0], dict):
        keys = dict.fromkeys(key for table in values for key in table)
        return {key: _joined([table[key] for table in values if key in table]) for key in keys}
    forms = (form for value in values for form in (value if isinstance(value, list) else [value]))
    return f"(?:{'|'.join(forms)})"


@cache
def _read(package: str, path: str) -> dict[tuple[str, str], str]:
    """Python's gettext reads only compiled catalogues, and a check has the standard library alone."""
    try:
        text = (pkgutil.get_data(package, path) or b"").decode("utf-8-sig")
    except FileNotFoundError:
        return {}
    entries = [map(_unquoted, parts) for fuzzy, *parts in _ENTRY.findall(text) if not fuzzy]
    return {(sense, english): translated for sense, english, translated in entries if english and translated}


def _unquoted(lines: str) -> str:
    return str(ast.literal_eval(f'("" {lines})'))
