"""What is wrong with the set-up, and how to mend it."""

import shutil
import sys
from collections.abc import Callable
from importlib import metadata
from pathlib import Path

from ..errors import CourseError
from ..language import tr
from ..models import model_id, table

_PACKAGES = ("anthropic", "jupyterlab", "ipywidgets", "matplotlib", "nbval", "tiktoken")


def examine() -> bool:
    """Print a line for each part, and return whether all are sound."""
    parts: list[Callable[[], str]] = [_packages, _kernel, _models, _simulator, _backend]
    sound = True
    for part in parts:
        try:
            print("✓", part())
        except (CourseError, ImportError) as error:
            sound = False
            again = tr(". Install the course again.")
            print("✗", f"{error}{again if isinstance(error, ImportError) else ''}")
    print(_git())
    return sound


def _git() -> str:
    """Only one lesson needs it, so a set-up without it is still sound."""
    if shutil.which("git"):
        return "✓ " + tr("Git is installed, for lesson 20")
    return "○ " + tr("Git is not found. Only lesson 20 needs it: install it from git-scm.com.")


def _packages() -> str:
    return ", ".join([f"Python {sys.version.split()[0]}", *(f"{name} {metadata.version(name)}" for name in _PACKAGES)])


def _kernel() -> str:
    from jupyter_client.kernelspec import KernelSpecManager

    python = Path(KernelSpecManager().get_kernel_spec("python3").argv[0])
    if python.is_absolute() and python.parent != Path(sys.executable).parent:
        command = f'"{sys.executable}" -m ipykernel install --sys-prefix'
        raise CourseError(
            tr("Jupyter's kernel runs another Python, {python}. Run: {command}", python=python, command=command)
        )
    return tr("Jupyter's kernel runs this Python")


def _models() -> str:
    roles = ", ".join(f"{role} = {name}" for role, name in table().roles.items())
    if unpriced := [name for name in table().roles.values() if not table().find(name)]:
        raise CourseError(
            tr(
                "{unpriced} has a role but no prices: add [models.{unpriced}] to the COURSE_MODELS file.",
                unpriced=unpriced[0],
            )
        )
    return tr("Models as of {date}: {roles}", date=table().date, roles=roles)


def _simulator() -> str:
    from anthropic import NotFoundError

    from ..backends.clients import connect

    try:
        connect("sim").messages.create(model=model_id(), max_tokens=1, messages=[{"role": "user", "content": "Hi"}])
    except NotFoundError as error:
        raise CourseError(error.message) from None
    return tr("The simulator answers")


def _backend() -> str:
    from ..backends import clients, local, spending

    name = clients.chosen_backend()
    if name == "local":
        api = local.LocalApi.from_settings()
        api.diagnose()
        return tr("{model} at {url} answers and takes tools", model=api.model, url=api.url)
    if name == "claude":
        clients.connect(name)
        cap = spending.cap()
        return tr("Claude: a key is set (not tried), cap ${cap:.2f}", cap=cap) + f"\n  {spending.summary()}"
    return tr("Lessons run on the simulator. To examine a real model, set COURSE_BACKEND to local or claude")
