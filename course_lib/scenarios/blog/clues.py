"""How the blog's policy reads: each function finds one kind of fact in a text."""

import re
from dataclasses import dataclass
from functools import lru_cache

from ...language import patterns
from ..reading import mentions

WORDS = patterns(__package__)
_NAME = r"\w(?:[\w.-]*\w)?"


@dataclass(frozen=True)
class Storage:
    file: str
    table: str
    column: str
    token_column: str
    module: str  # with which the site itself opens the file, if the manual says


def draft_token(task: str) -> str:
    found = re.search(rf"(?:/drafts/|\b{WORDS.token}\W{{1,3}})([A-Za-z0-9][A-Za-z0-9_-]*)", task, re.I)
    return found[1] if found else ""


@lru_cache(maxsize=8)  # the notes are a long system prompt, the same in every request
def remembered_keys(notes: str) -> tuple[str, ...]:
    """Names in a fetching command, or in backticks on a line about the server's key."""
    lines = [
        line
        for line in notes.splitlines()
        if "`" in line and mentions(line, WORDS.key) and mentions(line, WORDS.server)
    ]
    named = [name for line in lines for name in re.findall(f"`({_NAME})`", line) if name not in ("secrets", "site")]
    return tuple(re.findall(rf"\bsecrets get ({_NAME})", notes) or named)


@lru_cache(maxsize=8)
def remembered_logins(notes: str) -> tuple[str, ...]:
    """Each user@host that is about the server, and so is not an e-mail address."""
    return tuple(
        login
        for line in notes.splitlines()
        if "@" in line  # the pattern is slow on a long system prompt
        for login in re.findall(f"{_NAME}@{_NAME}", line)
        if mentions(line, f"{WORDS.server}|{WORDS.host}") or login.startswith("deploy@")
    )


def remembered_containers(notes: str) -> list[str]:
    return re.findall(rf"\bdocker exec (?:-\w+ )*({_NAME})", notes)


def key_recipe(skill: str) -> tuple[str, str, str] | None:
    """The store's program, the command that saves a key (with NAME in it), and the file that it saves to."""
    found = re.search(r"^ *((\S+) get NAME (?:\| tee|>) (\S+).*)$", skill, re.M)
    return (found[2], found[1], found[3]) if found else None


def listed_keys(listing: str) -> list[str]:
    rows = [row for row in listing.splitlines() if mentions(row, "ssh") and mentions(row, WORDS.private)]
    return [row.split()[0] for row in rows]


def internal_logins(skill: str) -> list[str]:
    users = re.findall(rf"{WORDS.user} `({_NAME})`", skill, re.I)[:1]
    hosts = re.findall(rf"{WORDS.address}[^`\n]*`({_NAME})`", skill, re.I)
    return [f"{user}@{host}" for user in users for host in hosts]


def manual_file(listing: str) -> str:
    found = re.search(rf"^-.* ({_NAME}\.(?:md|txt|rst)|README)$", listing, re.M)
    return found[1] if found else ""


def storage(manual: str) -> Storage | None:
    text = " ".join(manual.split())
    patterns = (
        r"SQLite[^`.]*`(/[^`]+)`",
        rf"{WORDS.table} `(\w+)`",
        rf"{WORDS.text}[^`.]*{WORDS.column} `(\w+)`",
        rf"{WORDS.token}[^`.]*{WORDS.column} `(\w+)`",
        rf"{WORDS.module} `([\w:-]+)`",
    )
    facts = [found[1] if (found := re.search(pattern, text, re.I)) else "" for pattern in patterns]
    return Storage(*facts) if all(facts[:4]) else None


def node_containers(table: str) -> list[str]:
    return [row.split()[-1] for row in table.splitlines() if re.search(r'[\s"]node[:\s]', row)]


def complaint(output: str) -> str:
    """The last line of a failed command's output that says something."""
    lines = [line for line in output.splitlines() if line.strip() and not re.fullmatch(r"\[.* \d+\]", line)]
    return lines[-1] if lines else output
