"""The recipes of docs/contributors/authoring.md, followed on a copy of the course that has only its first lesson."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from checks.test_folders import write
from helpers import ROOT, cells_of

from course_lib.authoring.translation import read_catalogue, write_catalogue

pytestmark = pytest.mark.slow


@pytest.fixture
def copy(tmp_path):
    """With English alone, which keeps the builds short."""
    others = shutil.ignore_patterns("0[1-9]_*", "[1-9][0-9]_*", "lesson0[1-9]*", "lesson[1-9]*", "*.po", "contents.py")
    for part in ("course_lib", "scripts", "lessons/src", "solutions/src"):
        shutil.copytree(ROOT / part, tmp_path / part, ignore=others)
    return tmp_path


def python(root, *arguments):
    own = os.environ | {"PYTHONPATH": str(root)}
    done = subprocess.run([sys.executable, *arguments], cwd=root, env=own, capture_output=True, encoding="utf-8")
    return done.returncode, done.stdout + done.stderr


def course(root, *arguments):
    return python(root, "-m", "course_lib", *arguments)


def test_an_added_lesson_and_exercise_are_built_and_checked(copy):
    page = (ROOT / "docs/contributors/authoring.md").read_text(encoding="utf-8")
    write(copy, dict(re.findall(r"^`(\S+/\S+)`:\n\n```\w+\n(.*?)```", page, re.S | re.M)))
    code, said = course(copy, "build", "90")
    assert code == 0 and said.count("wrote") == 4, said  # three notebooks and the catalogue
    assert "✓ 90.1" in course(copy, "check", "solutions/en")[1]
    assert cells_of(copy / "exercises/en/90_counting.ipynb")["count-calls-answer"].endswith("...")
    solved = copy / "solutions/en/90_counting.ipynb"
    edited = solved.read_bytes().replace(b": passed.", b": not yet.")
    solved.write_bytes(edited)
    code, said = course(copy, "build", "--check", "90")
    assert code == 1 and said.count(".ipynb") == 1 and solved.name in said and solved.read_bytes() == edited, said


def test_a_language_is_added_by_adding_files(copy):
    def code_files():
        return {path: path.read_bytes() for path in copy.rglob("*.py")}

    before = code_files()
    assert "To translate" in python(copy, "scripts/update_translations.py", "xx")[1]
    catalogues = {path: read_catalogue(path) for path in copy.rglob("*.po")}
    for path, catalogue in catalogues.items():
        for each in (each for each in catalogue if each.id):
            marked = each.id.startswith(("# ", "✓ {name}", "Your function"))
            each.string = "xx" if each.id == "en" else each.id + " ¤" * marked
        write_catalogue(path, catalogue)

    path = copy / "solutions/src/lesson00_one_call/ex1_final_text/xx.po"
    list(catalogues[path])[-1].string, whole = "", path.read_bytes()
    write_catalogue(path, catalogues[path])
    code, said = course(copy, "build")
    assert code == 1 and "ex1_final_text/xx.po" in said
    path.write_bytes(whole)

    code, said = course(copy, "build")
    assert code == 0, said
    assert cells_of(copy / "lessons/xx/00_one_call.ipynb")["title"].endswith("¤")
    assert "✓ 00.1 final_text: passed. ¤" in (copy / "solutions/xx/00_one_call.ipynb").read_text(encoding="utf-8")
    assert code_files() == before
