"""The student's own copy of the course, and JupyterLab on it."""

import json
import os
from contextlib import suppress
from pathlib import Path

from ..language import current_language, languages
from .progress import MARKER

_PACKAGE = Path(__file__).parent.parent
NOTEBOOKS = _PACKAGE / "notebooks" if (_PACKAGE / "notebooks").is_dir() else _PACKAGE.parent  # a wheel, or a checkout


def fill(folder: Path, *, solutions: bool = False) -> list[Path]:
    """Add the notebooks that the folder lacks, in the current language. No file that exists is touched."""
    (folder / MARKER).mkdir(parents=True, exist_ok=True)
    added = []
    for part in ("lessons", "exercises", *["solutions"] * solutions):
        target = folder / part / current_language()
        target.mkdir(parents=True, exist_ok=True)
        for source in sorted((NOTEBOOKS / part / current_language()).glob("*.ipynb")):
            is_lesson = part == "lessons" and source.name[0].isdecimal()
            content = _without_outputs(source) if is_lesson else source.read_bytes()
            with suppress(FileExistsError), (target / source.name).open("xb") as file:
                file.write(content)
                added.append(target / source.name)
    return added


def _without_outputs(path: Path) -> bytes:
    """A lesson asks for predictions, so the student's copy must not show the answers."""
    notebook = json.loads(path.read_bytes())
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell |= {"outputs": [], "execution_count": None}
    return json.dumps(notebook, ensure_ascii=False, indent=1).encode()


def language_of(folder: Path | None) -> str:
    """The language that a folder was started in: English if it has both or neither."""
    return next((each for each in languages() if folder and (folder / "lessons" / each).is_dir()), "en")


def open_lab(folder: Path, port: int | None, browser: bool) -> None:
    from jupyterlab.labapp import LabApp

    # Defaults from labconfig/, which a student's own settings override: no news feed, and long lines wrap.
    paths = [os.environ.get("JUPYTER_CONFIG_PATH"), str(Path(__file__).parent)]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, paths))
    options = [
        f"--ServerApp.root_dir={folder.resolve()}",
        f"--LabApp.default_url=/lab/tree/lessons/{current_language()}/contents.ipynb",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
        "--ServerApp.ip=127.0.0.1",
    ]
    options += [f"--port={port}"] if port is not None else []
    options += [] if browser else ["--no-browser"]
    options += ["--allow-root"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []  # as in a container
    LabApp.launch_instance(options)  # type: ignore[no-untyped-call]
