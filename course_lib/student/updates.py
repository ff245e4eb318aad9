"""Bringing a student's copy of a notebook up to date, with their work kept.

A copy's metadata has a digest of each cell as it was given. For the copies of 0.1.0, released.json has them.
"""

import json
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from ..simulator.wire import Json

GIVEN = "course_cells"


def _digest(cell: Json) -> str:
    return sha256(cell["source"].strip().encode(errors="replace")).hexdigest()[:8]


def digests(notebook: Json) -> dict[str, str]:
    return {cell["id"]: _digest(cell) for cell in notebook["cells"]}


@cache
def _released() -> Any:
    return json.loads(Path(__file__).with_name("released.json").read_bytes())


def given_in(notebook: Json, name: str) -> dict[str, str]:
    """`name` is like lessons/en/02_tools.ipynb."""
    return dict(notebook["metadata"].get(GIVEN) or _released().get(name, {}))


def merged(theirs: Json, given: dict[str, str], new: Json) -> tuple[Json, bool]:
    """The new notebook with the student's cells in it, and whether they had changed anything.

    A cell that they changed stays theirs if it is an answer, or if we did not change it. If both did, ours comes
    first and theirs follows. A cell that they added stays after the one that it followed.
    """
    fresh = {cell["id"]: cell for cell in new["cells"]}
    cells = {name: [cell] for name, cell in fresh.items()}
    by_digest = {digest: name for name, digest in given.items()}  # some editors give cells ids of their own
    seen: list[str] = []
    top: list[Json] = []
    after, changed = top, False
    for place, cell in enumerate(theirs["cells"]):
        name = cell.get("id") if cell.get("id") in given.keys() | fresh.keys() else by_digest.get(_digest(cell))
        name = "" if name in seen else name or ""
        seen.append(name)
        after = cells.get(name, after)
        if (name in given and _digest(cell) == given[name]) or not cell["source"].strip():
            continue
        changed = True
        if name in fresh and (name.endswith("-answer") or _digest(fresh[name]) in (given.get(name), _digest(cell))):
            after[0] = cell | {"id": name}
        else:
            after.append(cell | {"id": f"own-{place}-{_digest(cell)}"})
    for name in given.keys() - set(seen):
        changed = True
        if name.endswith("-answer") and name in cells:  # they wrote it elsewhere, and a starter would hide theirs
            del cells[name][0]
    metadata = new["metadata"] | theirs["metadata"] | {GIVEN: digests(new)}
    return new | {"cells": top + [cell for group in cells.values() for cell in group], "metadata": metadata}, changed
