"""JupyterLab on the student's folder. What is in jupyter/ gives defaults, which a student's own settings override."""

import json
import os
import re
import shlex
import sys
import sysconfig
from contextlib import suppress
from importlib.metadata import entry_points
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from jinja2 import ChoiceLoader, DictLoader, Template
from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager
from jupyterlab.labapp import LabApp
from nbformat import from_dict

from ..errors import CourseError
from ..language import current_language, languages, speaking, tr
from . import progress, saving

IDLE_SECONDS = 3600
_FILES = Path(__file__).with_name("jupyter")
# Those files put pyenv's or conda's Python before ours. What they export, a terminal inherits from us anyway.
_NO_START_UP_FILES = {"bash": "--norc", "zsh": "-f", "tcsh": "-f", "fish": "--no-config", "powershell": "-NoProfile"}


class CourseFiles(AsyncLargeFileManager):
    """Serves the contents page with the student's progress as it is now."""

    async def get(self, path: str, *args: Any, **options: Any) -> Any:
        model = await super().get(path, *args, **options)  # type: ignore[no-untyped-call]
        if model["type"] == "notebook" and model["content"]:
            saving.drop_widgets(model["content"])  # another editor may have saved them
        found = re.fullmatch(r"/?lessons/(\w+)/contents\.ipynb", path)
        if found and found[1] in languages() and model["type"] == "notebook" and model["content"]:
            for cell in model["content"]["cells"]:
                if cell.get("id") == "contents":
                    with speaking(found[1]), suppress(CourseError):
                        data = dict.fromkeys(("text/markdown", "text/plain"), progress.contents(Path(self.root_dir)))
                        cell["outputs"] = [from_dict({"output_type": "display_data", "data": data, "metadata": {}})]
        return model


def open_lab(folder: Path, port: int | None, browser: bool) -> None:
    os.chdir(folder)  # a terminal starts here
    options = [
        f"--ServerApp.root_dir={Path.cwd()}",
        f"--ServerApp.contents_manager_class={__name__}.CourseFiles",
        "--ServerApp.ip=127.0.0.1",
        f"--ContentsManager.pre_save_hook={saving.__name__}.before_save",
        f"--LabApp.default_url=/lab/tree/lessons/{current_language()}/contents.ipynb",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
        "--LabApp.expose_app_in_browser=True",
        f"--MappingKernelManager.cull_idle_timeout={IDLE_SECONDS}",
        "--MappingKernelManager.cull_connected=True",
    ]
    options += [f"--port={port}"] if port is not None else []
    options += [] if browser else ["--no-browser"]
    if sys.platform != "win32":
        options += ["--allow-root"] if os.geteuid() == 0 else []  # as in a container
    shell = os.environ.get("SHELL") or ("powershell.exe" if sys.platform == "win32" else "sh")
    terminal = {"shell_command": [shell, *_NO_START_UP_FILES.get(Path(shell).stem, "").split()]}
    options.append(f"--ServerApp.terminado_settings={terminal}")
    with TemporaryDirectory(prefix="course-") as scratch:
        _write_command(Path(scratch))
        _write_locale(Path(scratch))
        _prepend("PATH", scratch, sysconfig.get_path("scripts"))
        _prepend("JUPYTER_PATH", str(_FILES))
        paths = [os.environ.get("JUPYTER_CONFIG_PATH"), str(_FILES), scratch]
        os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, paths))
        server = LabApp.initialize_server(options)  # type: ignore[no-untyped-call]
        _extend_page(server.web_app.settings["lab_jinja2_env"])
        server.start()


def _prepend(variable: str, *folders: str) -> None:
    os.environ[variable] = os.pathsep.join(filter(None, [*folders, os.environ.get(variable)]))


def _write_command(folder: Path) -> None:
    """The installed `course` holds the path that its Python had then, and so breaks if the checkout is renamed."""
    if sys.platform == "win32":
        (folder / "course.cmd").write_text(f'@"{sys.executable}" -P -m course_lib %*\n', encoding="oem")
    else:
        script = f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -P -m course_lib "$@"\n'
        (folder / "course").write_text(script, encoding="utf-8")
        (folder / "course").chmod(0o755)


def _write_locale(folder: Path) -> None:
    for pack in entry_points(group="jupyterlab.languagepack"):
        if pack.name.partition("_")[0] == current_language():
            settings = {"@jupyterlab/translation-extension:plugin": {"locale": pack.name}}
            (folder / "labconfig").mkdir(exist_ok=True)
            (folder / "labconfig/default_setting_overrides.json").write_text(json.dumps(settings), encoding="utf-8")


def _extend_page(templates: Any) -> None:
    labels = {"lessons": tr("Lesson", "tab"), "exercises": tr("Exercises", "tab"), "solutions": tr("Solutions", "tab")}
    ours = Template((_FILES / "page.html").read_text(encoding="utf-8")).render(labels=labels)
    page = templates.loader.get_source(templates, "index.html")[0].replace("</body>", f"{ours}</body>")
    templates.loader = ChoiceLoader([DictLoader({"index.html": page}), templates.loader])
