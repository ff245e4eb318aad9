"""What JupyterLab does to a student's notebook as it saves it."""

from pathlib import Path
from typing import Any

from . import first_answers


def before_save(model: dict[str, Any], path: str, contents_manager: Any) -> None:
    """A widget dies with its kernel, so only its still is kept. The first answers go along, to be handed in."""
    if model["type"] != "notebook":
        return
    for cell in model["content"]["cells"]:
        for data in (output.get("data", {}) for output in cell.get("outputs", [])):
            data.pop("application/vnd.jupyter.widget-view+json", None)
    if answers := first_answers.load(Path(contents_manager.root_dir, path.strip("/"))):
        model["content"]["metadata"][first_answers.METADATA_KEY] = answers
