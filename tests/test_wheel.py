"""The course from a wheel, outside the checkout, in a folder with spaces and Cyrillic in its name."""

import os
import subprocess
import sys

import httpx2
import pytest
from helpers import ROOT
from lab import started

pytestmark = pytest.mark.install


def test_an_installed_wheel(tmp_path):
    place = tmp_path / "Мои документы"
    place.mkdir()
    scripts = place / "env" / ("Scripts" if os.name == "nt" else "bin")
    uv = [sys.executable, "-m", "uv", "--quiet"]
    subprocess.run([*uv, "build", "--out-dir", tmp_path, ROOT], check=True)
    subprocess.run([*uv, "venv", "--python", sys.executable, place / "env"], check=True)
    wheel = next(tmp_path.glob("*.whl"))
    subprocess.run(
        [*uv, "pip", "install", "--python", place / "env", "-c", "constraints.txt", wheel], cwd=ROOT, check=True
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
    assert "Решено: 4 из" in course("progress")[1]
