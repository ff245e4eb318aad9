"""The two pretend programs that reach the database: `sqlite3`, and a `node` that only picks the SQL out of a script."""

import json
import re
import sqlite3

from ...language import tr
from .database import Database
from .shell import Exit, Shell
from .syntax import options

DATABASE_FILE = "SQLite format 3\n"  # what stands for the database among a machine's files
MODULE = "better-sqlite3"

_MOST_STATEMENTS = 5
_STATEMENT = re.compile(r"^\s*\.[^\n]*|(?>(?:'[^']*+'|[^;])+)", re.M)
_LITERAL = re.compile(r"""(['"`])((?>(?:\\.|(?!\1)[^\\])*))\1""", re.S)
_DOT_COMMANDS = {
    ".tables": "SELECT name FROM sqlite_master WHERE type = 'table'",
    ".schema": "SELECT sql || ';' FROM sqlite_master WHERE sql IS NOT NULL",
}


def sqlite(database: Database, shell: Shell, arguments: list[str], stdin: str) -> str:
    flags, rest = options(arguments, "-separator -cmd")
    if "--version" in flags or "-version" in flags:
        return "3.45.1\n"
    if not rest or not _is_database(shell, rest[0]):
        raise Exit(f'Error: unable to open database "{"".join(rest[:1])}"')
    statements = [each.strip() for text in rest[1:] or [stdin] for each in _STATEMENT.findall(text) if each.strip()]
    if len(statements) > _MOST_STATEMENTS:
        raise Exit(f"Error: at most {_MOST_STATEMENTS} statements at a time")
    lines: list[str] = []
    for statement in statements:
        if (first := statement.split()[0]).startswith(".") and first not in _DOT_COMMANDS:
            raise Exit(f"Error: unknown command {first}. Available: {', '.join(_DOT_COMMANDS)}")
        try:
            columns, rows = database.query(_DOT_COMMANDS.get(first, statement))
        except sqlite3.Error as error:
            raise Exit(f"Error: {error}") from None
        if "-json" in flags:
            lines.append(_json([dict(zip(columns, row, strict=True)) for row in rows]))
        else:
            table = [tuple(columns)] * ("-header" in flags) + rows
            lines += ["|".join("" if value is None else str(value) for value in row) for row in table]
    return "".join(f"{line}\n" for line in lines)


def node(database: Database, shell: Shell, arguments: list[str], stdin: str) -> str:
    flags, rest = options(arguments)
    if "-v" in flags or "--version" in flags:
        return "v22.11.0\n"
    inline = flags.keys() & {"-e", "-p", "--eval", "--print"}
    script = stdin if rest in ([], ["-"]) else rest[0] if inline else shell.read(rest[0], "node")
    script = script[:5000]
    for module in re.findall(r"""require\(['"]([^'"]+)""", script):
        if module not in (MODULE, "node:sqlite"):
            raise Exit(f"Error: Cannot find module '{module}'. Installed: {MODULE}")
    query = re.search(r"\.prepare\(\s*+" + _LITERAL.pattern, script, re.S)
    fetch = query and re.compile(r"\.(get|all)\(([^)]*+)\)").search(script, query.end())
    if not query or not fetch:
        example = f"console.log(require('{MODULE}')('FILE').prepare('SELECT ...').all())"
        raise Exit(
            tr("node: this pretend Node.js runs only scripts that make one query, such as {example}", example=example)
        )
    if not any(_is_database(shell, text) for text in _strings(script) if len(text) < 200):
        raise Exit("SqliteError: unable to open database file")
    try:
        columns, rows = database.query(_strings(query[0])[0], _strings(fetch[2]) or re.findall(r"\d+", fetch[2]))
    except sqlite3.Error as error:
        raise Exit(f"SqliteError: {error}") from None
    records = [dict(zip(columns, row, strict=True)) for row in rows]
    if fetch[1] == "all":
        return _json(records) + "\n"
    used = [name for name in re.findall(r"\.(\w+)", script[fetch.end() :]) if name in columns]
    if used and not records:
        raise Exit(f"TypeError: Cannot read properties of undefined (reading '{used[0]}')")
    if not records:
        return "undefined\n"
    return "".join(f"{records[0][name]}\n" for name in dict.fromkeys(used)) or _json(records[0]) + "\n"


def _is_database(shell: Shell, name: str) -> bool:
    return shell.machine.files.get(shell.path(name)) == DATABASE_FILE


def _strings(script: str) -> list[str]:
    return [re.sub(r"\\(.)", r"\1", text) for _, text in _LITERAL.findall(script)]


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)
