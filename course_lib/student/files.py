"""Reading a student's notebook, and writing a file whole or not at all."""

import json
import os
import shutil
from pathlib import Path

from ..simulator.wire import Json


def read_notebook(path: Path) -> Json | None:
    """With each cell's source as one string. None if there is no notebook there."""
    try:
        notebook: Json = json.loads(path.read_bytes())
        for cell in notebook["cells"]:
            cell["source"] = "".join(cell["source"]).replace("\r\n", "\n")
        return notebook | {"metadata": dict(notebook["metadata"])}
    except (OSError, ValueError, KeyError, TypeError):
        return None


def code_cells(path: Path) -> dict[str, str]:
    """By id."""
    cells = enumerate((read_notebook(path) or {}).get("cells", []))
    return {cell.get("id", str(place)): cell["source"] for place, cell in cells if cell.get("cell_type") == "code"}


def write(path: Path, content: bytes) -> None:
    """A full disk leaves what was there before."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
