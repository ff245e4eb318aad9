"""`course build`: every notebook, and the catalogue, from lessons/src and solutions/src."""

import json
import os
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError
from traitlets.config import Config

from ..errors import CourseError
from ..language import languages, speaking
from ..simulator.wire import Json
from . import layout, messages
from .exercises import lesson_cells
from .kernels import own_sockets
from .source import Cell
from .translation import translated

CATALOG = Path("course_lib/student/catalog.json")
_METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"},
    "language_info": {"name": "python"},
}


def plan(root: Path) -> tuple[dict[Path, Any], dict[str, list[Json]]]:
    """The notebooks, not yet run, by their paths under the root; and the catalogue."""
    if not (root / "lessons" / "src").is_dir():
        raise CourseError("There is no lessons/src here. Run `course build` at the top of the course's repository.")
    notebooks: dict[Path, Any] = {}
    catalog = {}
    for language in languages():
        if language != "en" and (missing := list(messages.problems(root, language))):
            raise CourseError("\n".join(["These translations are missing or stale. See docs/authoring.md.", *missing]))
        with speaking(language):
            catalog[language] = _plan_language(root, language, notebooks)
    return notebooks, catalog


def _plan_language(root: Path, language: str, notebooks: dict[Path, Any]) -> list[Json]:
    lessons: list[Json] = []
    solutions: dict[str, str] = {}
    for source in sorted((root / "lessons" / "src").glob("*.py")):
        name, cells = source.stem, translated(source, language)
        parts = {"lessons": [cell for cell in cells if cell.options.get("role") not in layout.STAND_INS]}
        if name[0].isdecimal():
            tasks = lesson_cells(root / "solutions" / "src", name, language)
            entries = layout.exercises_in(tasks, name, solutions)
            about = {"number": name[:2], "name": name, "title": layout.title_of(cells), "terms": layout.terms_in(cells)}
            lessons.append(about | {"quiz": layout.quiz_key(cells), "exercises": entries})
            for part, solved in (("exercises", False), ("solutions", True)):
                laid_out = layout.exercise_cells(tasks, entries, solved=solved)
                parts[part] = layout.with_answer_sheet(laid_out, lessons[-1], solved=solved)
        notebooks |= {Path(part, language, f"{name}.ipynb"): _notebook(each) for part, each in parts.items()}
    return lessons


def _notebook(cells: list[Cell]) -> Any:
    made = []
    for cell in map(layout.finished, cells):
        new: Any = nbformat.v4.new_code_cell if cell.kind == "code" else nbformat.v4.new_markdown_cell
        made.append(new(cell.text, id=cell.id, metadata={k: v for k, v in cell.options.items() if k == "tags"}))
    return nbformat.v4.new_notebook(cells=made, metadata=_METADATA)


def _text(root: Path, path: Path, notebook: Any) -> str:
    """The notebook as it is committed. Runs in a process of its own, so it may change the environment."""
    if path.parts[0] != "exercises":
        for name in [name for name in os.environ if name.startswith("COURSE_")]:
            del os.environ[name]
        os.environ["COURSE_STRICT"] = "1"
        resources = {"metadata": {"path": str(root / path.parent)}}
        options: Json = {"timeout": 120, "record_timing": False, "store_widget_state": False, "coalesce_streams": True}
        try:
            with own_sockets() as sockets:
                config = Config({"KernelManager": sockets})
                NotebookClient(notebook, resources=resources, config=config, **options).execute()
        except (CellExecutionError, CellTimeoutError) as error:
            raise CourseError(f"{path}: {error}") from None
        notebook.metadata = nbformat.from_dict(_METADATA)
        for output in (output for cell in notebook.cells for output in cell.get("outputs", [])):
            output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)
    return str(nbformat.writes(notebook)) + "\n"


def _without_pixels(text: str) -> Any:
    """Pixels differ between machines, and a timeline's between runs. What a picture shows is also in its text."""
    return json.loads(text, object_hook=lambda fields: {key: fields[key] for key in fields if key != "image/png"})


def build(root: Path, *, check: bool) -> list[Path]:
    """Write the files that differ from what their sources give, or with `check` only name them."""
    notebooks, catalog = plan(root)
    stale: list[Path] = []

    def settle(path: Path, text: str) -> None:
        target = root / path
        old = target.read_text(encoding="utf-8") if target.exists() else ""
        try:
            same = old == text or _without_pixels(old) == _without_pixels(text)
        except ValueError:
            same = False
        if not same:
            stale.append(path)
            if not check:
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_text(text, encoding="utf-8", newline="\n")

    settle(CATALOG, json.dumps(catalog, ensure_ascii=False, indent=1) + "\n")  # first, since the notebooks read it
    for path in notebooks:
        (root / path.parent).mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor(min(os.cpu_count() or 1, 4), get_context("spawn")) as pool:
        for path, text in zip(
            notebooks, pool.map(_text, [root] * len(notebooks), notebooks, notebooks.values()), strict=True
        ):
            settle(path, text)
    return stale
