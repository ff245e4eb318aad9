"""What JupyterLab does to a student's notebook as it saves it."""

from pathlib import Path
from typing import Any

from . import first_answers


def drop_widgets(notebook: dict[str, Any]) -> None:
    """A widget dies with its kernel, and would then show "model not found". Its still stays."""
    for output in (output for cell in notebook["cells"] for output in cell.get("outputs", [])):
        output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)


def before_save(model: dict[str, Any], path: str, contents_manager: Any) -> None:
    """The first answers go along with the notebook, to be handed in."""
    if model["type"] != "notebook":
        return
    drop_widgets(model["content"])
    if answers := first_answers.load(Path(contents_manager.root_dir, path.strip("/"))):
        model["content"]["metadata"][first_answers.METADATA_KEY] = answers
