"""`course start` on a folder that has been worked in. The files in released/ are as 0.1.0 copied them."""

import errno
import json
import os
from pathlib import Path

import nbformat
import pytest
from helpers import cells_of

from course_lib.student import files, folder, passed, progress, updates

RELEASED = Path(__file__).with_name("released")
ANSWER = cells_of("solutions/en/01_the_loop.ipynb")["my-agent-answer"].replace("messages = [", "messages =  [")


def put(home, name, change=lambda cells: None):
    notebook = files.read_notebook(RELEASED / f"{name}.json")
    change(notebook["cells"])
    path = home / f"exercises/en/{name}.ipynb"
    files.write(path, json.dumps(notebook).encode())
    return path


def work(cells):
    by_id = {cell["id"]: cell for cell in cells}
    by_id["my-agent-answer"]["source"] = ANSWER
    by_id["setup"]["source"] += "\nimport mine"
    cells.insert(cells.index(by_id["my-agent-answer"]), nbformat.v4.new_code_cell("helper = 1"))


def test_an_unchanged_copy_is_replaced(tmp_path):
    path = put(tmp_path, "02_tools", lambda cells: cells.append(nbformat.v4.new_code_cell("")))
    assert "updated: 1" in folder.fill(tmp_path)[0]
    assert cells_of(path) == cells_of("exercises/en/02_tools.ipynb") and not list(tmp_path.rglob("*.old*"))


@pytest.mark.parametrize("ids", ["kept", "lost"])
def test_a_changed_copy_keeps_the_work_and_the_old_file(tmp_path, ids):
    def change(cells):
        work(cells)
        for cell in cells if ids == "lost" else []:
            del cell["id"]

    path = put(tmp_path, "01_the_loop", change)
    before = path.read_bytes()
    (tmp_path / ".course").mkdir()
    (tmp_path / ".course/progress.jsonl").write_bytes(b'\n{"version": 1, "exercise": "01.2", "verdict": "passed"}')
    assert "01_the_loop.old.ipynb" in folder.fill(tmp_path)[1]
    assert path.with_name("01_the_loop.old.ipynb").read_bytes() == before
    nbformat.validate(nbformat.read(path, 4))
    sources, new = list(cells_of(path).values()), cells_of("exercises/en/01_the_loop.ipynb")
    assert sources.index("helper = 1") < sources.index(ANSWER) < sources.index(new["my-agent-check"])
    assert new["setup"] in sources and "import mine" in str(sources) and new["my-agent-answer"] not in sources
    assert ANSWER in passed.agent_for(tmp_path, "02.4")[1] and (tmp_path / "my_agent.py").exists()

    after = path.read_bytes()
    assert folder.fill(tmp_path) == [f"Your course is in {tmp_path}. Notebooks added: 0, updated: 0."]
    assert path.read_bytes() == after


def test_a_second_update_keeps_what_the_first_kept():
    def notebook(**sources):
        return {
            "metadata": {},
            "cells": [{"id": name.replace("_", "-"), "source": text} for name, text in sources.items()],
        }

    mine, given = notebook(text="a", x_answer="mine", note="n"), updates.digests(notebook(text="a", x_answer="..."))
    for text in "bc":
        mine, changed = updates.merged(mine, given, notebook(text=text, x_answer=f"... # {text}"))
        given = updates.given_in(mine, "")
        assert changed and [cell["source"] for cell in mine["cells"]] == [text, "mine", "n"]


@pytest.mark.parametrize("room", [0, 1, 2])
def test_a_full_disk_cuts_no_file(tmp_path, monkeypatch, room):
    folder.fill(tmp_path)
    path = put(tmp_path, "01_the_loop", work)
    (tmp_path / "exercises/en/02_tools.ipynb").unlink()
    writes = iter(range(room))

    def fsync(descriptor):
        if next(writes, None) is None:
            os.ftruncate(descriptor, 100)
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        assert "No space left" in folder.fill(tmp_path)[-1]
    assert all(map(files.read_notebook, path.parent.iterdir())) and ANSWER in cells_of(path).values()
    folder.fill(tmp_path)
    assert len(list(path.parent.glob("01_*"))) == 2 and "my-agent-setup" in cells_of(path)


@pytest.mark.parametrize(
    ("passes", "link"),
    [
        ({}, "(00_one_call.ipynb)"),
        ({"00.1": "passed"}, "00_one_call.ipynb#cell-id=follow-up)"),
        ({f"01.{number}": "passed" for number in (1, 2, 3, 4)}, "(02_tools.ipynb)"),
    ],
)
def test_the_contents_link_to_what_is_next(tmp_path, passes, link):
    lines = (json.dumps({"version": 1, "exercise": number, "verdict": code}) for number, code in passes.items())
    files.write(tmp_path / ".course/progress.jsonl", "\n".join(lines).encode())
    first = progress.contents(tmp_path).partition("\n")[0]
    assert f"Solved: {len(passes)} of" in first and first.endswith(f"{link}.")
