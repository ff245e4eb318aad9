"""Gradescope autograders, one for each lesson. Run as a module, this is what their `run_autograder` does."""

import io
import json
import re
import sys
import zipfile
from importlib import metadata
from pathlib import Path

from ..checks.folders import ROOT, check_files
from ..grading import intake, marks, output
from ..language import set_language, speaking, tr
from ..student import catalog
from ..student.worker import Job

_PACKAGE = Path(__file__).parent.parent
_SECONDS = 480  # for all of a student's files. Gradescope gives zero after ten minutes.
_SETUP = """#!/usr/bin/env bash
set -euo pipefail
cd "${AUTOGRADER:-/autograder}"
python3 -m venv tools || { apt-get update && apt-get install -y python3 python3-venv && python3 -m venv tools; }
tools/bin/pip install --quiet uv
tools/bin/uv venv --python '>=3.11' venv  # fetches a Python if the image's own is older
tools/bin/uv pip install --quiet --compile-bytecode --python venv --requirements source/requirements.txt
PYTHONPATH="$PWD/source" venv/bin/python -c 'import course_lib.student.preload, course_lib.views'
"""
_RUN = """#!/usr/bin/env bash
set -euo pipefail
LESSONS="{lesson}"  # for several lessons, write 01,02 or 01-03
cd "${{AUTOGRADER:-/autograder}}"
PYTHONPATH="$PWD/source" exec venv/bin/python -P -m course_lib.export.gradescope "$PWD" {language} "$LESSONS"
"""


def export(language: str, out: Path) -> list[Path]:
    """Write a zip for each lesson into `out`. Each carries this library and the checks, without the solutions."""
    common = io.BytesIO()
    with zipfile.ZipFile(common, "w") as archive:
        _add(archive, "setup.sh", _SETUP.encode(), 0o755)
        _add(archive, "requirements.txt", _requirements().encode())
        for path in sorted(_PACKAGE.rglob("*")):
            inner = path.relative_to(_PACKAGE)
            if path.is_file() and inner.parts[0] != "notebooks" and "__pycache__" not in inner.parts:
                _add(archive, f"course_lib/{inner.as_posix()}", path.read_bytes())
        for folder in sorted({path.parent for path in ROOT.rglob("*.py")}):
            for path in check_files(folder):
                _add(archive, f"solutions/src/{path.relative_to(ROOT).as_posix()}", path.read_bytes())
    out.mkdir(parents=True, exist_ok=True)
    for lesson in catalog.lessons(language):
        (path := out / f"{lesson['name']}.zip").write_bytes(common.getvalue())
        with zipfile.ZipFile(path, "a") as archive:
            _add(archive, "run_autograder", _RUN.format(lesson=lesson["number"], language=language).encode(), 0o755)
    return sorted(out.glob("*.zip"))


def _add(archive: zipfile.ZipFile, name: str, content: bytes, mode: int = 0o644) -> None:
    member = zipfile.ZipInfo(name)
    member.create_system, member.external_attr = 3, (0o100000 | mode) << 16  # Unix modes, even if made on Windows
    archive.writestr(member, content, zipfile.ZIP_DEFLATED)


def _requirements() -> str:
    """The course's dependencies at the versions installed here, so that the verdicts there are the verdicts here."""
    needed = [line for line in metadata.requires("agent-loop-course") or [] if "extra ==" not in line]
    names = [re.split(r"[^\w.-]", line)[0] for line in needed]
    return "".join(f"{name}=={metadata.version(name)}\n" for name in names)


def autograde(root: Path, language: str, lessons: str) -> None:
    set_language(language)
    assigned = marks.lessons_named(lessons)
    student = intake.read_student(root / "submission", assigned)
    count = sum(any(number[:2] in assigned for number in work.numbers) for work in student.works.values())
    [mark] = marks.grade([student], assigned, file_seconds=min(Job.seconds, _SECONDS // max(count, 1)))
    with speaking(mark.language):
        tests = [
            {
                "name": f"{number} {catalog.exercise(number)['title']}",
                "score": int(verdict.passed),
                "max_score": 1,
                "status": "passed" if verdict.passed else "failed",
                "output": output.diagnosis(number, verdict),
                "visibility": "visible",
            }
            for number, verdict in mark.verdicts.items()
        ]
        quizzes = [
            tr("Quiz {lesson}, not scored: ", lesson=lesson)
            + ", ".join(f"{question}. {letter}" for question, letter in sorted(mark.quiz[lesson].items()))
            for lesson in assigned
            if lesson in mark.quiz
        ]
    plain = {"output_format": "text", "test_output_format": "text", "test_name_format": "text"}
    results = plain | {"score": mark.score, "output": "\n".join(mark.notes + quizzes), "tests": tests}
    (root / "results").mkdir(exist_ok=True)
    (root / "results" / "results.json").write_text(json.dumps(results, indent=1), encoding="utf-8")


if __name__ == "__main__":
    autograde(Path(sys.argv[1]), *sys.argv[2:])
