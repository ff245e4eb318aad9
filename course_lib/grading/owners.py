"""Whose each file is, by the names that Moodle, Canvas and Blackboard give to downloads, or else by its own name."""

import os
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace

from .downloads import Entry

_MOODLE = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
_CANVAS = re.compile(
    r"(?:(?P<early>LATE_)?anon_(?P<anon>[^_]+)|(?P<name>[^_]*)_(?P<late>(?i:late)_)?(?P<id>[1-9]\d*))"
    r"_(?:(?P<upload>[1-9]\d{2,})_|(?=(text|link)\.html))(?P<file>.*)"
)
_BLACKBOARD = re.compile(r"(?P<head>.+?_.+?)_[^\W\d_]+_\d{4}(-\d\d){5}(?:_(?P<file>.+)|\.txt)")
_DATE = re.compile(r"20\d\d([01]\d[0-3]\d)?")
_SUFFIXES = re.compile(r"(?i)(\.(ipynb|py|json|txt|md|html?|pdf|docx?|csv|png|jpe?g|zip|rar|7z))+$")


@dataclass(frozen=True)
class Owner:
    name: str
    id: str = ""  # on the platform
    platform: str = ""
    late: bool = field(default=False, compare=False)


def by_owner(entries: list[Entry]) -> dict[Owner, dict[Entry, str]]:
    """Each student's files, named from within that student's folder; and for each, its name in the download."""
    loose = [entry for entry in entries if entry.open and len(entry.parts) == 1]
    canvas, blackboard = _is_canvas([entry.parts[0] for entry in loose]), _blackboard(loose)
    owned: dict[Owner, dict[Entry, str]] = {}
    known: dict[tuple[str, str], Owner] = {}
    copies: Counter[str] = Counter()
    for entry in entries:
        top, *rest = entry.parts
        if found := _MOODLE.fullmatch(top):
            owner, rest = Owner(found["name"], found["id"], "Moodle"), rest or [found["file"]]
        elif rest or not entry.open:
            owner = Owner(top)
        elif found := _BLACKBOARD.fullmatch(top):
            owner, rest = blackboard[found["head"]], [found["file"]] if found["file"] else []
        elif canvas and (found := _CANVAS.fullmatch(top)):
            name, late = found["name"] or found["anon"] or found["id"], bool(found["late"] or found["early"])
            owner, rest = Owner(name, found["id"] or found["anon"], "Canvas", late), [found["file"]]
        else:
            copies[top] += 1  # a zip can hold one name twice
            owner, rest = Owner(_SUFFIXES.sub("", top) + (f" ({copies[top]})" if copies[top] > 1 else "")), [top]
        files = owned.setdefault(known.setdefault((owner.platform, owner.id or owner.name), owner), {})
        if rest:
            files[replace(entry, parts=tuple(rest))] = top
    return owned


def _is_canvas(names: list[str]) -> bool:
    """Canvas numbers each student and each upload. lesson_10_20261001_anna.ipynb only looks so."""
    found = [each for each in map(_CANVAS.fullmatch, names) if each]
    uploads = [each["upload"] for each in found if each["upload"]]
    people = {(each["anon"] or each["name"], each["anon"] or each["id"]) for each in found}
    return (
        len(found) > len(names) / 2
        and len(set(uploads)) == len(uploads)
        and not (uploads and all(map(_DATE.fullmatch, uploads)))
        and len({id for _, id in people}) == len(people)
        and (len({name or id for name, id in people}) > 1 or len(found) == 1)
    )


def _blackboard(loose: list[Entry]) -> dict[str, Owner]:
    """By ASSIGNMENT_USERNAME. Either may hold underscores, so a receipt's first line, if there is one, decides."""
    named = [(found, entry) for entry in loose if (found := _BLACKBOARD.fullmatch(entry.parts[0]))]
    heads = {found["head"] for found, _ in named}
    start = os.path.commonprefix(list(heads)).rfind("_") + 1
    owners = {head: Owner(head[start:], head[start:], "Blackboard") for head in heads}
    for found, entry in named:
        if entry.open and not found["file"]:
            with suppress(Exception), entry.open() as file:  # a damaged receipt costs only the full name
                receipt = re.match(r"[^:]+: (.+) \((.+)\)", file.readline(500).decode("utf-8-sig"))
                if receipt and found["head"].endswith(f"_{receipt[2]}"):
                    owners[found["head"]] = Owner(receipt[1], receipt[2], "Blackboard")
    return owners
