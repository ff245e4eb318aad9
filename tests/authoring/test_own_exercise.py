"""The instructor's guide, followed to the letter on a copy of the course that has only its first lesson."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from helpers import ROOT

from course_lib.authoring import translation


@pytest.mark.slow
def test_an_added_exercise_is_built_checked_and_graded(tmp_path):
    cells, case = re.findall(r"```python\n(.*?)```", (ROOT / "docs/instructors.md").read_text(encoding="utf-8"), re.S)
    shutil.copytree(ROOT / "course_lib", tmp_path / "course_lib")
    for part in ("lessons", "solutions"):
        shutil.copytree(ROOT / part / "src", tmp_path / part / "src", ignore=shutil.ignore_patterns("0[1-9]*", "1*"))
    source, checks = tmp_path / "solutions/src/00_one_call.py", tmp_path / "course_lib/checks/lesson00.py"
    source.write_text(source.read_text(encoding="utf-8") + "\n" + cells, encoding="utf-8")
    checks.write_text(checks.read_text(encoding="utf-8") + "\n" + case, encoding="utf-8")

    def course(*arguments):
        command, own = [sys.executable, "-m", "course_lib", *arguments], os.environ | {"PYTHONPATH": str(tmp_path)}
        done = subprocess.run(command, cwd=tmp_path, env=own, capture_output=True, encoding="utf-8")
        return done.returncode, done.stdout + done.stderr

    assert "missing or stale translation in count-calls" in course("build")[1]
    translation.update_catalogue(source, "ru")
    path = translation.catalogue_path(source, "ru")
    catalogue = translation._read(path)
    for message in catalogue:
        message.string = message.string or message.id
    translation.write_catalogue(path, catalogue)
    assert course("build")[0] == course("build", "--check")[0] == 0
    assert "✓ 00.4" in course("check", "solutions/en")[1]
    assert "Maximum score: 4" in course("grade", "exercises/en")[1]
