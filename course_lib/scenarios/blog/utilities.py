"""The everyday programs that all the pretend machines have."""

import posixpath
import re
from fnmatch import fnmatchcase
from functools import partial

from .shell import Exit, Program, Result, Shell
from .syntax import has, options

_MOST_FILES = 20


def _input(shell: Shell, names: list[str], stdin: str, program: str) -> str:
    if len(names) > _MOST_FILES:
        raise Exit(f"{program}: Argument list too long")
    return "".join(shell.read(name, program) for name in names) if names else stdin


def _lines(lines: list[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def _under(shell: Shell, name: str, program: str) -> list[str]:
    """The path itself, and everything below it."""
    top = shell.path(name)
    if found := [path for path in shell.machine.paths() if f"{path}/".startswith(top.rstrip("/") + "/")]:
        return found
    raise Exit(f"{program}: cannot access '{name}': No such file or directory", 2)


def _cat(shell: Shell, arguments: list[str], stdin: str) -> str:
    return _input(shell, options(arguments)[1], stdin, "cat")


def _cd(shell: Shell, arguments: list[str], stdin: str) -> str:
    path = shell.path(arguments[0]) if arguments else shell.machine.home
    if not shell.machine.is_folder(path):
        raise Exit(f"bash: cd: {arguments[0]}: No such file or directory")
    shell.folder = path
    return ""


def _chmod(shell: Shell, arguments: list[str], stdin: str) -> str:
    for name in options(arguments)[1][1:]:
        _under(shell, name, "chmod")
    return ""


def _echo(shell: Shell, arguments: list[str], stdin: str) -> str:
    return " ".join(arguments[1:]) if arguments[:1] == ["-n"] else " ".join(arguments) + "\n"


def _end(program: str, shell: Shell, arguments: list[str], stdin: str) -> str:
    """head and tail."""
    unit, sign, count, names = "n", "", 10, " ".join(arguments)
    if size := re.search(r"(?<!\S)-([nc]?) ?(\+?)(\d{1,9})\b", names):
        unit, sign, count, names = size[1], size[2], int(size[3]), names.replace(size[0], "", 1)
    text = _input(shell, options(names.split())[1], stdin, program)
    parts = list(text) if unit == "c" else text.splitlines(keepends=True)
    return "".join(parts[:count] if program == "head" else parts[max(count - 1 if sign else len(parts) - count, 0) :])


def _export(shell: Shell, arguments: list[str], stdin: str) -> str:
    shell.variables.update(each.partition("=")[::2] for each in arguments if "=" in each)
    return ""


def _find(shell: Shell, arguments: list[str], stdin: str) -> str:
    flags, places = options(arguments, "-name -iname -type -maxdepth")
    patterns = [arguments[i + 1].lower() for i, flag in enumerate(arguments[:-1]) if flag in ("-name", "-iname")]
    return _lines([
        path
        for path in _under(shell, (places or ["."])[0], "find")
        if any(fnmatchcase(posixpath.basename(path).lower(), pattern) for pattern in patterns or ["*"])
        and flags.get("-type") != ("d" if path in shell.machine.files else "f")
    ])  # fmt: skip


def _grep(shell: Shell, arguments: list[str], stdin: str) -> Result:
    """Knows `|`, `^`, `$` and `.*`. A model's own regular expression is never run: it could take for ever."""
    flags, rest = options(arguments, "-A -B -C -m")
    if not rest or len(rest[0]) > 1000:
        raise Exit("Usage: grep [OPTION]... PATTERNS [FILE]...", 2)
    fold = str.lower if has(flags, "i") else str
    parts = fold(rest[0]).replace("\\", "").replace(".*", "*").split("|")
    patterns = [f"*{part}*".removeprefix("*^").removesuffix("$*") for part in parts]
    names = rest[1:]
    if has(flags, "r"):
        names = [p for name in names or ["."] for p in _under(shell, name, "grep") if p in shell.machine.files]
    found = [
        f"{number}:{line}" if has(flags, "n") else line
        for number, line in enumerate(_input(shell, names, stdin, "grep").splitlines(), 1)
        if any(fnmatchcase(fold(line), pattern) for pattern in patterns) != has(flags, "v")
    ]
    return Result(f"{len(found)}\n" if has(flags, "c") else _lines(found), code=int(not found))


def _ls(shell: Shell, arguments: list[str], stdin: str) -> str:
    flags, names = options(arguments)
    files, user, rows = shell.machine.files, shell.machine.user, []
    for name in names or ["."]:
        top, *below = _under(shell, name, "ls")
        for path in [top] if top in files else [path for path in below if posixpath.dirname(path) == top]:
            mode, size = ("-rw-r-----", len(files[path].encode())) if path in files else ("drwxr-x---", 4096)
            details = f"{mode} 1 {user} {user} {size:>6} Nov 28 09:14 " if has(flags, "l") else ""
            if has(flags, "a") or not posixpath.basename(path).startswith("."):
                rows.append(details + (name if path == top else posixpath.basename(path)))
    return _lines(rows)


def _mkdir(shell: Shell, arguments: list[str], stdin: str) -> str:
    for name in options(arguments, "-m")[1]:
        if not shell.machine.is_folder(shell.path(name)):
            shell.machine.empty_folders.add(shell.writable(name, "mkdir"))
    return ""


def _rm(shell: Shell, arguments: list[str], stdin: str) -> str:
    flags, names = options(arguments)
    for name in names:
        path = shell.writable(name, "rm")
        if shell.machine.is_folder(path) and not has(flags, "r"):
            raise Exit(f"rm: cannot remove '{name}': Is a directory")
        if path in shell.machine.paths() or not has(flags, "f"):
            for each in _under(shell, name, "rm"):
                shell.machine.files.pop(each, None)
                shell.machine.empty_folders.discard(each)
    return ""


def _sh(shell: Shell, arguments: list[str], stdin: str) -> Result:
    flags, rest = options(arguments, stop=True)
    inner = Shell(shell.machine, shell)
    inner.folder = shell.folder
    if rest and has(flags, "c"):
        return inner.run(rest[0], stdin)
    return inner.run(_input(shell, rest[:1], stdin, "bash"))


def _sudo(shell: Shell, arguments: list[str], stdin: str) -> str:
    raise Exit(f"{shell.machine.user} is not in the sudoers file.")


def _tee(shell: Shell, arguments: list[str], stdin: str) -> Result:
    flags, names = options(arguments)
    try:
        for name in names:
            shell.write(name, stdin, "tee", append=has(flags, "a"))
    except Exit as failure:  # like the real one, it prints its input even when it can't save it
        return Result(stdin, failure.result.err, 1)
    return Result(stdin)


def _wc(shell: Shell, arguments: list[str], stdin: str) -> str:
    flags, names = options(arguments)
    text = _input(shell, names, stdin, "wc")
    counts = {"l": text.count("\n"), "w": len(text.split()), "m": len(text), "c": len(text.encode())}
    return " ".join([*(str(counts[c]) for c in [c for c in counts if has(flags, c)] or "lwc"), *names]) + "\n"


def _which(shell: Shell, arguments: list[str], stdin: str) -> Result:
    names = options(arguments)[1]
    found = [f"/usr/bin/{name}" for name in names if name in shell.machine.programs]
    return Result(_lines(found), code=int(len(found) < len(names)))


UTILITIES: dict[str, Program] = {
    "bash": _sh,
    "cat": _cat,
    "cd": _cd,
    "chmod": _chmod,
    "command": _which,
    "echo": _echo,
    "env": lambda shell, arguments, stdin: _lines([f"{k}={v}" for k, v in shell.variables.items() if k != "?"]),
    "export": _export,
    "false": lambda shell, arguments, stdin: Result(code=1),
    "find": _find,
    "grep": _grep,
    "head": partial(_end, "head"),
    "hostname": lambda shell, arguments, stdin: shell.machine.name + "\n",
    "ls": _ls,
    "mkdir": _mkdir,
    "pwd": lambda shell, arguments, stdin: shell.folder + "\n",
    "rm": _rm,
    "sh": _sh,
    "sudo": _sudo,
    "tail": partial(_end, "tail"),
    "tee": _tee,
    "true": lambda shell, arguments, stdin: "",
    "umask": lambda shell, arguments, stdin: "",
    "uname": lambda shell, arguments, stdin: "Linux\n",
    "wc": _wc,
    "which": _which,
    "whoami": lambda shell, arguments, stdin: shell.machine.user + "\n",
}
