"""As much of bash's syntax as a model is likely to use: quotes, lists, pipes, redirections and substitutions."""

import re
import shlex
from collections.abc import Callable
from dataclasses import dataclass, field

_QUOTED = r"""'[^']*+'|"(?>(?:\\.|[^"\\])*)"|\\.|\$\([^()]*+\)"""
_TOKEN = re.compile(
    r"(?P<blank>[^\S\n]+|\\\n|#[^\n]*)|(?P<joint>&&|\|\||[;|\n])|(?P<redirect>\d?>&\d|&>|\d?>>?|<<<|<)"
    rf"""|(?P<word>(?>(?:{_QUOTED}|[^\s'"\\;&|<>()])+))""",
    re.S,
)
_HERE_DOCUMENT = re.compile(r"""<<-? *(['"]?)(\w++)\1([^\n]*+)\n(.*?\n)\t*\2(?=\n|$)""", re.S)
_SUBSTITUTION = r"\$\((?P<command>[^()]*+)\)|\$\{?(?P<variable>[A-Za-z_]\w*+|\?)\}?"
_BARE = re.compile(
    rf"""'(?P<single>[^']*+)'|"(?P<double>(?>(?:\\.|[^"\\])*))"|\\(?P<escaped>.)|{_SUBSTITUTION}""", re.S
)
_IN_QUOTES = re.compile(rf"""\\(?P<escaped>["\\$`])|{_SUBSTITUTION}""")


class BadSyntax(Exception):
    pass


@dataclass
class Command:
    """Words are kept as they were typed, since an earlier command may set a variable that they use."""

    joint: str  # what ties it to the command before: ";", "&&", "||" or "|"
    words: list[str] = field(default_factory=list)
    redirects: list[tuple[str, str]] = field(default_factory=list)


def parse(line: str) -> list[Command]:
    commands, at, redirect = [Command(";")], 0, ""
    while at < len(line):
        if here := _HERE_DOCUMENT.match(line, at):
            line = f"{line[:at]} <<< {shlex.quote(here[4][:-1])} {here[3]}{line[here.end() :]}"
        token = _TOKEN.match(line, at)
        if not token or (redirect and token.lastgroup in ("joint", "redirect")):
            raise BadSyntax(line[at : at + 20])
        at, text, last = token.end(), token[0], commands[-1]
        if token.lastgroup == "joint" and (last.words or last.redirects):
            commands.append(Command(text.replace("\n", ";")))
        elif token.lastgroup == "redirect" and ">&" in text:
            last.redirects.append((text, ""))
        elif token.lastgroup == "redirect":
            redirect = text
        elif token.lastgroup == "word" and redirect:
            last.redirects.append((redirect, text))
            redirect = ""
        elif token.lastgroup == "word":
            last.words.append(text)
    if redirect:
        raise BadSyntax(redirect)
    return [command for command in commands if command.words or command.redirects]


def expand(word: str, variable: Callable[[str], str], output_of: Callable[[str], str]) -> str:
    """A word without its quotes, and with `$NAME` and `$(command)` filled in."""

    def fill(match: re.Match[str]) -> str:
        kind = str(match.lastgroup)
        if kind == "double":
            return _IN_QUOTES.sub(fill, match[kind])
        if kind == "command":
            return output_of(match[kind]).rstrip("\n")
        return variable(match[kind]) if kind == "variable" else match[kind]

    return _BARE.sub(fill, re.sub(r"^~(?=/|$)", "${HOME}", word))


def options(arguments: list[str], with_value: str = "", *, stop: bool = False) -> tuple[dict[str, str], list[str]]:
    """Split a program's arguments into flags and the rest. With `stop`, flags end at the first other argument."""
    flags: dict[str, str] = {}
    rest: list[str] = []
    remaining = iter(arguments)
    for argument in remaining:
        if not re.match(r"-\S", argument) or (stop and rest):
            rest.append(argument)
        else:
            flags[argument] = next(remaining, "") if argument in with_value.split() else ""
    return flags, rest


def has(flags: dict[str, str], letter: str) -> bool:
    """Whether a one-letter flag is set, alone or in a bunch such as `-la`."""
    return any(letter in flag for flag in flags if not flag.startswith("--"))
