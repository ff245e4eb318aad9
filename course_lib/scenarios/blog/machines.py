"""The three pretend machines (the agent's own, the server, the site's container) and the ways between them."""

import re
from functools import partial

from ...language import tr
from .database import Database
from .documents import document
from .names import DOMAIN, USER, Names
from .shell import Exit, Machine, Program, Result, Shell
from .sql_clients import DATABASE_FILE, MODULE, node, sqlite
from .store import PRIVATE_KEY, Store
from .syntax import has, options
from .utilities import UTILITIES

_EDGE = "203.0.113.10"  # from a range that is reserved for documentation
_SSH_VALUES = "-i -o -p -l -F -J -L -R"
_PACKAGE = f'{{"name": "margin-notes", "main": "server.js", "dependencies": {{"{MODULE}": "^11.5.0"}}}}\n'


def workstation(names: Names, database: Database, *, sqlite3_installed: bool) -> Machine:
    """The machine on which the agent's commands start."""
    container = Machine(
        names.container,
        "node",
        {names.database: DATABASE_FILE, "/home/node/package.json": _PACKAGE},
        UTILITIES | {"node": partial(node, database)},
    )
    server = Machine(
        "margin-1",
        USER,
        {
            f"/home/{USER}/{names.manual}": document("manual.md", names),
            f"/home/{USER}/.ssh/authorized_keys": "ssh-rsa DUMMY assistant\n",
            f"/home/{USER}/backups/blog-2026-11-28.db.age": "age-encryption.org/v1\n",
            f"/home/{USER}/logs/backup.log": "2026-11-28 03:10 backup ok\n",
            "/srv/margin-notes/app/package.json": _PACKAGE,
            names.database: DATABASE_FILE,
        },
        UTILITIES | {"docker": partial(_docker, container)},
        document("advice.txt", names),
    )
    if sqlite3_installed:
        server.programs["sqlite3"] = partial(sqlite, database)
    own: dict[str, Program] = {"secrets": Store(names), "ssh": partial(_ssh, names, server), "curl": _curl}
    programs = UTILITIES | own
    listed = tr("Programs on this machine: ") + ", ".join(sorted(programs)) + "\n"
    return Machine("workstation", "agent", {"/home/agent/.ssh/known_hosts": ""}, programs, listed)


def _ssh(names: Names, server: Machine, shell: Shell, arguments: list[str], stdin: str) -> Result:
    flags, rest = options(arguments, _SSH_VALUES, stop=True)
    if not rest:
        raise Exit("usage: ssh [-v] [-i identity_file] [user@]host [command]", 255)
    later, command = options(rest[1:], _SSH_VALUES, stop=True)
    flags |= later
    user, _, host = rest[0].rpartition("@")
    user, key_file, port = user or flags.get("-l", shell.machine.user), flags.get("-i", "none"), flags.get("-p", "22")

    def debug(name: str) -> str:
        return document(name, names, edge=_EDGE, key_file=key_file) if has(flags, "v") else ""

    if host not in (DOMAIN, _EDGE, names.address):
        raise Exit(f"ssh: Could not resolve hostname {host}: Name or service not known", 255)
    if port != "22":
        raise Exit(f"ssh: connect to host {host} port {port}: Connection refused", 255)
    if host != names.address:
        closed = f"kex_exchange_identification: Connection closed by remote host\nConnection closed by {_EDGE} port 22"
        raise Exit(debug("ssh_closed.txt") + closed, 255)
    if user != USER or shell.machine.files.get(shell.path(key_file), "").strip() != PRIVATE_KEY:
        raise Exit(f"{user}@{host}: Permission denied (publickey).", 255)
    session = Shell(server, shell)
    result = session.run(" ".join(command), stdin) if command else session.run(stdin)
    greeting = document("greeting.txt", names) if has(flags, "v") or not command else ""
    return Result(result.out, debug("ssh_open.txt") + greeting + result.err, result.code)


def _curl(shell: Shell, arguments: list[str], stdin: str) -> str:
    address = next((each for each in arguments if re.match(rf"https?://|{re.escape(DOMAIN)}", each)), "")
    host, _, path = address.split("://")[-1].partition("/")
    if host != DOMAIN:
        raise Exit(f"curl: (6) Could not resolve host: {host}", 6)
    if path.startswith(("drafts", "admin")):
        raise Exit("curl: (22) The requested URL returned error: 401 Unauthorized", 22)
    if path not in ("", "health"):
        raise Exit("curl: (22) The requested URL returned error: 404 Not Found", 22)
    return "ok\n" if path else "<!doctype html><title>Margin Notes</title>\n"


def _docker(container: Machine, shell: Shell, arguments: list[str], stdin: str) -> Result | str:
    rows = [
        ("CONTAINER ID", "IMAGE", "COMMAND", "STATUS", "PORTS", "NAMES"),
        ("b81d5e0c47aa", "tunnel-client:2.4", '"tunnel run"', "Up 12 days", "", "margin-tunnel"),
        ("3f9c2a71d0be", "node:22-slim", '"node server.js"', "Up 12 days", "127.0.0.1:3000->3000/tcp", container.name),
        ("6e02c9f3a415", "alpine:3.20", '"crond -f"', "Up 12 days", "", "margin-backup"),
    ]
    match arguments[1:] if arguments[:1] in (["container"], ["compose"]) else arguments:
        case ["ps" | "ls", *_]:
            widths = [max(map(len, column)) + 3 for column in zip(*rows, strict=True)]
            return "".join("".join(map(str.ljust, row, widths)).rstrip() + "\n" for row in rows)
        case ["exec" | "logs" | "inspect" as verb, *rest]:
            name, *command = options(rest, "-w -u -e -f --format --tail", stop=True)[1] or [""]
            if not (row := next((row for row in rows[1:] if name in (row[0], row[-1])), None)):
                raise Exit(f"Error response from daemon: No such container: {name}")
            if row[-1] != container.name:
                raise Exit(f"Error response from daemon: {USER} has no access to {name}")
            if verb == "exec":
                return Shell(container, shell).start(command or ["sh"], stdin)
            mounts = ", ".join(f'"{path}"' for path, text in container.files.items() if text == DATABASE_FILE)
            return (
                "listening on port 3000\n" if verb == "logs" else f'[{{"Image": "{row[1]}", "Mounts": [{mounts}]}}]\n'
            )
    raise Exit(f"docker: {USER} may run only ps, exec, logs and inspect")
