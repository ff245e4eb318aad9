"""Set the course up in .venv, once, and run it.

python run.py start [--lang ru]   open the course in JupyterLab
python run.py test                run the tests
python run.py doctor              or any other `course` command
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
PYTHON = str(HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))


def install(extras: str) -> None:
    """Does nothing, and needs no network, unless the list of packages has changed since the last time."""
    wanted = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    stamp = HOME / f"installed{extras}"
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Installing the course into .venv ...", flush=True)
    if not Path(PYTHON).exists():
        venv.create(HOME, with_pip=True, symlinks=os.name != "nt")
    for command in (
        ["pip", "install", "--disable-pip-version-check", "uv"],
        ["uv", "pip", "install", "--python", PYTHON, "--editable", f".{extras}"],
    ):
        if subprocess.call([PYTHON, "-m", *command, "--quiet", "--constraint", "constraints.txt"], cwd=ROOT):
            sys.exit("The install failed: see the message above. It needs a connection to the package index.")
    for pointer in HOME.glob("[lL]ib/**/site-packages/*agent_loop_course.pth"):  # so that this folder can be renamed
        pointer.write_text(os.path.relpath(ROOT, pointer.parent), encoding="utf-8")
    stamp.write_bytes(wanted)


def run(arguments: list[str], folder: Path | None = None) -> int:
    process = subprocess.Popen([PYTHON, "-m", *arguments], cwd=folder)
    while True:
        try:
            return process.wait()
        except KeyboardInterrupt:  # the child got it too, and JupyterLab asks before it stops
            continue


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("The course needs Python 3.11 or later.")
    if not arguments:
        sys.exit(__doc__)
    if arguments[0] == "test":
        install("[dev]")
        usual = ["--nbval", "tests", "lessons/en", "solutions/en", "-n", "2", "--dist", "loadscope"]
        return run(["pytest", "-p", "nbval_plugin", *(arguments[1:] or usual)], ROOT)
    install("")
    return run(["course_lib", *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
