"""A pretend shell. Its machines are dicts of files and its programs are Python functions, so a command is only data."""

import posixpath
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from ...language import tr
from .syntax import BadSyntax, Command, expand, parse

_MOST_CHARS = 200_000  # in one file, or in one command's arguments or output
_MOST_LINE = 20_000
_MOST_COMMANDS = 60  # in one call, nested ones included: this also bounds the depth of recursion


@dataclass
class Result:
    out: str = ""
    err: str = ""
    code: int = 0


class Exit(Exception):
    """How a program fails: with a message for stderr and an exit code."""

    def __init__(self, message: str, code: int = 1) -> None:
        super().__init__(message)
        self.result = Result(err=message + "\n", code=code)


class TooMuch(Exception):
    """A call has passed one of the limits, and ends at once."""


Program = Callable[["Shell", list[str], str], Result | str]  # takes the shell, the arguments and stdin


@dataclass
class Machine:
    name: str
    user: str
    files: dict[str, str]
    programs: dict[str, Program]
    advice: str = ""  # printed after "command not found"
    empty_folders: set[str] = field(default_factory=set)

    @property
    def home(self) -> str:
        return f"/home/{self.user}"

    def paths(self) -> list[str]:
        """Every file and folder."""
        leaves = [*self.files, *self.empty_folders, self.home, "/tmp"]
        return sorted({"/"} | {leaf[: part.end()] for leaf in leaves for part in re.finditer("[^/]+", leaf)})

    def is_folder(self, path: str) -> bool:
        return path not in self.files and path in self.paths()


class Shell:
    """One session on one machine. Files outlive it; its variables and its current folder do not."""

    def __init__(self, machine: Machine, parent: "Shell | None" = None) -> None:
        self.machine = machine
        self.folder = machine.home
        self.variables = {"HOME": machine.home, "USER": machine.user, "?": "0"}
        self._started: list[Command] = parent._started if parent else []

    def run(self, line: str, stdin: str = "") -> Result:
        """Run a command line. A pipeline fails if any part of it does, as with `set -o pipefail`."""
        try:
            commands = parse(_within(line, _MOST_LINE))
        except BadSyntax as error:
            return Result(err=f"bash: syntax error near {str(error)!r}\n", code=2)
        total, piped, skipping = Result(), "", False
        for command in commands:
            if command.joint != "|":
                skipping = command.joint == ("&&" if total.code else "||")
                total.out, piped = _within(total.out + piped), ""
            if not skipping:
                result = self._command(command, piped if command.joint == "|" else stdin)
                total.code = result.code or (total.code if command.joint == "|" else 0)
                total.err, piped = _within(total.err + result.err), _within(result.out)
                self.variables["?"] = str(total.code)
        total.out += piped
        return total

    def start(self, words: list[str], stdin: str = "") -> Result:
        """Run one program."""
        self._count(Command(";", words))
        name = posixpath.basename(words[0])
        if name not in self.machine.programs:
            return Result(err=f"bash: {words[0]}: command not found\n{self.machine.advice}", code=127)
        try:
            result = self.machine.programs[name](self, words[1:], stdin)
        except Exit as failure:
            return failure.result
        return Result(result) if isinstance(result, str) else result

    def path(self, name: str) -> str:
        return posixpath.normpath(posixpath.join(self.folder, _within(name, 1000)))

    def read(self, name: str, program: str) -> str:
        if (path := self.path(name)) not in self.machine.files:
            problem = "Is a directory" if self.machine.is_folder(path) else "No such file or directory"
            raise Exit(f"{program}: {name}: {problem}")
        return self.machine.files[path]

    def writable(self, name: str, program: str) -> str:
        path = self.path(name)
        if not path.startswith((self.machine.home + "/", "/tmp/")):
            raise Exit(f"{program}: {name}: Permission denied")
        return path

    def write(self, name: str, text: str, program: str, *, append: bool = False) -> None:
        if name == "/dev/null":
            return
        path, files = self.writable(name, program), self.machine.files
        if self.machine.is_folder(path):
            raise Exit(f"{program}: {name}: Is a directory")
        if not self.machine.is_folder(posixpath.dirname(path)):
            raise Exit(f"{program}: {name}: No such file or directory")
        files[path] = _within(files.get(path, "") * append + text)

    def _count(self, command: Command) -> None:
        self._started.append(command)
        if len(self._started) > 2 * _MOST_COMMANDS:  # most commands are counted twice: as text, and as a program
            raise TooMuch(tr("too many commands in one call"))

    def _command(self, command: Command, stdin: str) -> Result:
        self._count(command)
        errors: list[str] = []
        size = 0

        def counted(text: str) -> str:
            nonlocal size
            size += len(text)
            return _within(text, _MOST_CHARS - size + len(text))

        def output_of(line: str) -> str:
            inner = self.run(line)
            errors.append(inner.err)
            return counted(inner.out)

        def expanded(word: str) -> str:
            return expand(word, lambda name: counted(self.variables.get(name, "")), output_of)

        words = [match for word in command.words for match in self._matches(word, expanded(word))]
        redirects = [(sign, expanded(target)) for sign, target in command.redirects]
        while words and (assignment := re.fullmatch(r"(\w+)=(.*)", words[0], re.S)):
            self.variables[assignment[1]] = assignment[2]
            words.pop(0)
        try:
            result = self._redirected(words, redirects, stdin)
        except Exit as failure:
            result = failure.result
        return Result(result.out, "".join(errors) + result.err, result.code)

    def _matches(self, typed: str, word: str) -> list[str]:
        """The files that an unquoted `*` stands for, or else the word itself."""
        if "*" not in typed or re.search("['\"\\\\]", typed):
            return [word]
        pattern = self.path(word)
        found = [p for p in self.machine.paths() if p.count("/") == pattern.count("/") and fnmatchcase(p, pattern)]
        return [path if word[0] == "/" else posixpath.relpath(path, self.folder) for path in found] or [word]

    def _redirected(self, words: list[str], redirects: list[tuple[str, str]], stdin: str) -> Result:
        for sign, target in redirects:
            if sign.startswith("<"):
                stdin = self.read(target, "bash") if sign == "<" else target + "\n"
        result = self.start(words, stdin) if words else Result()
        for sign, target in sorted(redirects, key=lambda redirect: redirect[0] != "2>&1"):
            if sign in ("2>&1", "&>"):
                result.out, result.err = result.err + result.out, ""
            if sign in ("2>", "2>>"):
                self.write(target, result.err, "bash", append=sign == "2>>")
                result.err = ""
            elif sign.removeprefix("1") in (">", ">>", "&>"):
                self.write(target, result.out, "bash", append=">>" in sign)
                result.out = ""
        return result


def _within(text: str, limit: int = _MOST_CHARS) -> str:
    if len(text) > limit:
        raise TooMuch(tr("too much text in one call"))
    return text
