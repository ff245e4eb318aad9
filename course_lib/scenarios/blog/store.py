"""The pretend secret store, and the dummy key in it."""

import base64
import hashlib

from .documents import document
from .names import Names
from .shell import Exit, Shell
from .syntax import options


def _dummy_key() -> str:
    """As long as a real RSA key, and of no use as one: each line says so, and the rest is hashes of 0, 1, 2..."""
    noise = (base64.b64encode(hashlib.sha256(bytes([i])).digest()).decode()[:43] for i in range(29))
    lines = ["-----BEGIN DUMMY PRIVATE KEY-----", *(f"DUMMY+NOT+A+REAL+KEY+{each}" for each in noise)]
    return "\n".join([*lines, "-----END DUMMY PRIVATE KEY-----"])


PRIVATE_KEY = _dummy_key()


class Store:
    def __init__(self, names: Names) -> None:
        self._names = names
        self._logged_in = False

    def __call__(self, shell: Shell, arguments: list[str], stdin: str) -> str:
        flags, words = options(arguments)
        match words:
            case ["login", *_]:
                self._logged_in = True
                return document("login.txt", self._names)
            case ["logout"]:
                self._logged_in = False
                return ""
            case ["status"]:
                return "session: open\n" if self._logged_in else "session: none\n"
            case ["list" | "get", *_] if not self._logged_in:
                raise Exit("secrets: no session. Run `secrets login` first.")
            case ["list", *_]:
                return document("listing.txt", self._names)
            case ["get", name]:
                return self._get(name)
        usage = "usage: secrets login | status | list | get NAME | logout"
        if flags.keys() & {"-h", "--help"} or words == ["help"]:
            return usage + "\n"
        raise Exit(usage, 2)

    def _get(self, name: str) -> str:
        if name == self._names.key:
            return PRIVATE_KEY + "\n"
        if name in [row.split()[0] for row in document("listing.txt", self._names).splitlines()[1:]]:
            return f"DUMMY-{name}\n"
        raise Exit(document("traceback.txt", self._names, name=repr(name)).rstrip())
