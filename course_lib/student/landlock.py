"""Confinement by the Linux kernel: Landlock for files and signals, and a seccomp filter that leaves no sockets."""

import ctypes
import errno
import os
import platform
import stat
import struct
import sys
from collections.abc import Iterable
from functools import cache

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS = 22, 38
WRITE_FILE, READ_FILE, READ_DIR, TRUNCATE, EVERYTHING = 1 << 1, 1 << 2, 1 << 3, 1 << 14, -1
_FILE_RIGHTS = {1: 13, 2: 14, 3: 15, 4: 15}  # how many each version of Landlock knows. Later ones know 16 or more.
_MACHINES = {"x86_64": (0xC000003E, 41), "aarch64": (0xC00000B7, 198)}  # AUDIT_ARCH, and the number of socket()
_IO_URING_SETUP = 425  # a ring can open sockets too. Numbers from 2**30 are those of x32.


@cache
def version() -> int:
    """0 where there is none."""
    if sys.platform != "linux" or platform.machine() not in _MACHINES or sys.maxsize < 2**32:
        return 0
    return max(int(ctypes.CDLL(None).syscall(_CREATE_RULESET, None, ctypes.c_long(0), 1)), 0)


def restrict(rules: Iterable[tuple[str, int]]) -> None:
    """From now on this thread, and all that it starts, has only these rights beneath these paths."""
    assert sys.platform == "linux"
    libc = ctypes.CDLL(None, use_errno=True)

    def call(function: str, *arguments: int | bytes) -> int:
        result = int(libc[function](*(ctypes.c_long(each) if isinstance(each, int) else each for each in arguments)))
        if result < 0:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
        return result

    handled = (1 << _FILE_RIGHTS.get(version(), 16)) - 1
    scopes = 0b11 if version() >= 6 else 0  # no signals to other processes, and none of their abstract sockets
    ruleset = call("syscall", _CREATE_RULESET, struct.pack("QQQ", handled, 0, scopes), 24, 0)
    for path, rights in rules:
        opened = os.open(path, os.O_PATH)
        if not stat.S_ISDIR(os.fstat(opened).st_mode):
            rights &= WRITE_FILE | READ_FILE | TRUNCATE
        call("syscall", _ADD_RULE, ruleset, 1, struct.pack("=Qi", rights & handled, opened), 0)
        os.close(opened)
    call("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    call("syscall", _RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)
    steps = _no_sockets()
    program = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    call("prctl", _PR_SET_SECCOMP, 2, struct.pack("HP", len(steps), ctypes.addressof(program)), 0, 0)


def _no_sockets() -> list[tuple[int, int, int, int]]:
    """Classic BPF: an operation, the steps to skip if true and if false, and a value. Landlock misses UDP."""
    architecture, socket = _MACHINES[platform.machine()]
    load, equals, at_least, give = 0x20, 0x15, 0x35, 0x06
    allow, refuse = 0x7FFF0000, 0x50000 | errno.EACCES
    return [
        (load, 0, 0, 4),
        (equals, 0, 5, architecture),
        (load, 0, 0, 0),
        (at_least, 3, 0, 2**30),
        (equals, 2, 0, socket),
        (equals, 1, 0, _IO_URING_SETUP),
        (give, 0, 0, allow),
        (give, 0, 0, refuse),
    ]
