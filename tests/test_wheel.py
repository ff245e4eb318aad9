"""The course from a wheel or a git URL, outside the checkout, in a folder with spaces and Cyrillic in its name."""

import os
import subprocess
import sys

import httpx2
import pytest
from helpers import ROOT
from lab import started

pytestmark = pytest.mark.install


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_course(tmp_path, source):
    place = tmp_path / "Мои документы"
    place.mkdir()
    scripts = place / "env" / ("Scripts" if os.name == "nt" else "bin")
    uv = [sys.executable, "-m", "uv", "--quiet"]
    if source == "wheel":
        subprocess.run([*uv, "build", "--out-dir", tmp_path, ROOT], check=True)
        package = next(tmp_path.glob("*.whl"))
    elif (ROOT / ".git").exists():
        subprocess.run(["git", "clone", "--quiet", ROOT, tmp_path / "clone"], check=True)
        package = f"git+{(tmp_path / 'clone').as_uri()}"
    else:
        pytest.skip("this copy is not a git repository")
    subprocess.run([*uv, "venv", "--python", sys.executable, place / "env"], check=True)
    subprocess.run(
        [*uv, "pip", "install", "--python", place / "env", "-c", "constraints.txt", package], cwd=ROOT, check=True
    )

    def course(*arguments):
        done = subprocess.run([scripts / "course", *arguments], cwd=place, capture_output=True, encoding="utf-8")
        return done.returncode, done.stdout

    with started([scripts / "course", "start", "--lang", "ru", "--solutions"], place) as (url, token):
        lesson = httpx2.get(f"{url}/api/contents/lessons/ru/01_the_loop.ipynb?token={token}", trust_env=False)
        assert "Цикл" in lesson.json()["content"]["cells"][0]["source"]
    assert course("doctor")[0] == 0
    assert course("check", "my-course/exercises/ru/01_the_loop.ipynb")[0] == 1
    solved = place / "my-course/solutions/ru/01_the_loop.ipynb"
    (place / "my-course/exercises/ru/01_the_loop.ipynb").write_bytes(solved.read_bytes())
    assert course("check", "my-course/exercises/ru/01_the_loop.ipynb")[0] == 0
    run_lesson = [scripts / "pytest", "--nbval-lax", "my-course/lessons/ru/01_the_loop.ipynb"]
    assert subprocess.run(run_lesson, cwd=place).returncode == 0
    assert "Решено: 4 из" in course("progress")[1]
    if source == "wheel":
        assert course("export", "moodle")[0] == course("export", "gradescope")[0] == 0
        assert course("export", "site", "--out", "site")[0] == 0
        assert "tool_use_id" in (place / "site/ru/02_tools.html").read_text(encoding="utf-8")
        assert course("exercise", "new", "private")[0] == course("exercise", "build", "private")[0] == 0
