"""What a student's file may touch: audit hooks on every system and, behind them, Landlock where Linux has it."""

import ctypes
import os
import socket
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ..checks.folders import ROOT
from ..language import tr
from . import landlock

_PACKAGE = Path(__file__).parent.parent
_SYSTEM = "/lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /usr/share /etc/ld.so.cache /etc/localtime /etc/mime.types"
_SYSTEM += " /etc/ssl/certs /etc/pki/ca-trust /etc/os-release /System/Library /dev/urandom"
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
# Python's audit events. These change the files that their first so many arguments name:
_ON_ONE = "chflags chmod chown mkdir remove removexattr rmdir setxattr truncate utime"
_CHANGES = {f"os.{name}": 1 for name in _ON_ONE.split()}
_CHANGES |= {"os.link": 2, "os.rename": 2, "os.symlink": 2, "sqlite3.connect": 1}
_NETWORK = "bind connect getaddrinfo gethostbyaddr gethostbyname getnameinfo sendmsg sendto"
_PROGRAMS = "exec fork forkpty kill killpg posix_spawn spawn startfile system"
_REFUSED = {f"socket.{name}" for name in _NETWORK.split()} | {f"os.{name}" for name in _PROGRAMS.split()}
_REFUSED |= {"subprocess.Popen", "_winapi.CreateProcess", "_winapi.CreateFile", "winreg.OpenKey", "winreg.CreateKey"}
_REFUSED |= {"ctypes.dlopen", "ctypes.dlsym", "sqlite3.load_extension", "resource.prlimit", "syslog.syslog"}


class Refused(PermissionError):
    """Raised in the student's code, in place of what it may not do."""


@dataclass(frozen=True)
class Bounds:
    readable: tuple[str, ...]
    listable: tuple[str, ...]  # only the names of the files


def in_force() -> str:
    if landlock.version():
        return tr("Confinement: Landlock and seccomp in the kernel, and Python's audit hooks.")
    return tr("Confinement: Python's audit hooks only. They stop accidents and plain tries, not a determined attack.")


def bounds(private: tuple[Path, ...] = (), exercises: tuple[Path, ...] = ()) -> Bounds:
    """Python, its packages and the system's libraries; of the folders of exercises, only the checks' texts."""
    homes = [Path(sys.prefix), Path(sys.base_prefix)]
    roots = [each for each in map(Path, sys.path) if each.name.endswith("-packages") or set(homes) & set(each.parents)]
    roots += [_PACKAGE, homes[1] / "lib", *map(Path, _SYSTEM.split())]
    roots += [Path(spec.origin).parent.parent for spec in [find_spec("anthropic")] if spec and spec.origin]
    roots = sorted({each.resolve() for each in roots if each.exists()})
    sources = [each.resolve() for each in (ROOT, *exercises)]
    hidden = [each.resolve() for each in (*private, *sources, _PACKAGE / "notebooks", Path.home())]
    readable = {path for root in roots for path in _around(root, hidden)}
    readable |= {path for root in sources for texts in ("*.po", "words/*.toml") for path in root.rglob(texts)}
    return Bounds(tuple(map(str, readable)), tuple(str(each) for each in roots + sources if each.is_dir()))


def _around(path: Path, hidden: list[Path]) -> Iterator[Path]:
    """Landlock can only allow, so a folder that holds a hidden one is allowed piece by piece."""
    if not any(each.exists() for each in hidden if each.is_relative_to(path)):
        yield path
    elif path not in hidden:
        yield from (piece for inner in path.iterdir() if not inner.is_symlink() for piece in _around(inner, hidden))


def confine(bounds: Bounds, scratch: str, on_read: Callable[[str], None]) -> None:
    """For the rest of this process's life. `on_read` hears of each path that is opened, but for the readable ones."""
    if landlock.version():
        rules = [(path, landlock.READ_FILE | landlock.READ_DIR) for path in bounds.readable]
        rules += [(path, landlock.READ_DIR) for path in bounds.listable]
        landlock.restrict([*rules, (scratch, landlock.EVERYTHING), (os.devnull, landlock.EVERYTHING)])
    ctypes.pythonapi.PyThreadState_SetAsyncExc  # noqa: B018 (the time limit needs it, and later it can't be looked up)
    sys.dont_write_bytecode = True

    def prefixes(paths: Iterable[str]) -> tuple[str, ...]:
        return tuple(os.path.normcase(path) + os.sep for path in paths)

    own = prefixes(map(os.path.realpath, [scratch, os.devnull]))
    readable, listable = prefixes(bounds.readable), own + prefixes(bounds.listable)
    changes, refused = dict(_CHANGES), frozenset(_REFUSED)
    watched = {"open", "os.listdir", "os.scandir", *changes, *refused}

    def within(path: Any, allowed: tuple[str, ...]) -> bool:
        if isinstance(path, int):  # it is open already
            return True
        return (os.path.normcase(os.path.realpath(os.fsdecode(path or "."))) + os.sep).startswith(allowed)

    def is_allowed(event: str, arguments: tuple[Any, ...]) -> bool:
        if event in refused:  # asyncio needs a pair of sockets, which on Windows are connected to each other
            return sys._getframe(2).f_code is socket.socketpair.__code__
        if event in changes:
            return all(within(path, own) for path in arguments[: changes[event]])
        path = arguments[0]
        if event != "open":
            return within(path, listable)
        if not (arguments[2] & _WRITING or os.path.isdir(path)) and within(path, readable):
            return True
        on_read(str(path))
        return within(path, own) or not (arguments[2] & _WRITING or os.path.lexists(path))

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event in watched and not is_allowed(event, arguments):
            said = tr("Checked code keeps to its own folder, with no network and no other programs.")
            raise Refused(13, f"{said} ({event})")

    sys.addaudithook(hook)
