import runpy
import shutil
import subprocess

from helpers import ROOT


def test_a_renamed_checkout_is_not_installed_again(tmp_path, monkeypatch):
    first, second, calls = tmp_path / "first", tmp_path / "второй", []
    pointer = ".venv/lib/python3/site-packages/_editable_impl_agent_loop_course.pth"
    for name in (pointer, ".venv/bin/python", ".venv/Scripts/python.exe"):
        (first / name).parent.mkdir(parents=True)
        (first / name).write_text(str(first), encoding="utf-8")
    for name in ("run.py", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, first)
    monkeypatch.setattr(subprocess, "call", lambda command, cwd: calls.append(cwd))
    runpy.run_path(str(first / "run.py"))["install"]("")
    first.rename(second)
    runpy.run_path(str(second / "run.py"))["install"]("")
    assert set(calls) == {first}
    assert ((second / pointer).parent / (second / pointer).read_text(encoding="utf-8")).resolve() == second
