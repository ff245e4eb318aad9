"""Any cell of a lesson can be run again, in any order, with the output that the text describes."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import ROOT

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="each lesson runs in a forked process")
LESSONS = sorted(ROOT.glob("lessons/src/[0-9]*.py"))


def rerun(sources, place):
    command = [sys.executable, Path(__file__).with_name("reruns.py"), *sources, "en"]
    environment = os.environ | {"TMPDIR": str(place)}  # a forked process leaves its temporary folders behind
    done = subprocess.run(command, cwd=place, env=environment, capture_output=True, encoding="utf-8")
    assert bool(done.returncode) == bool(done.stdout.strip()), done.stderr
    return done.stdout.strip()


def test_a_lesson_holds_where_a_cell_that_counts_its_runs_does_not(tmp_path):
    careless = tmp_path / "careless.py"
    careless.write_text('# %% id="a"\nn = 0\n\n# %% id="b"\nn += 1\nprint(n)\n', encoding="utf-8")
    found = rerun([LESSONS[2], careless], tmp_path)
    assert found == "careless, b, run twice:\n-1\n+2\ncareless, b, gone back to:\n-1\n+3"


def test_a_cell_that_trusts_the_model_is_found_out(tmp_path):
    trusting = tmp_path / "trusting.py"
    ask = 'connect().messages.create(model=model_id(), max_tokens=999, messages=[{"role": "user", "content": "Hi"}])'
    source = f'# %% id="a"\nfrom course_lib import connect, model_id\n\nlast = {ask}.content[-1]\n'
    trusting.write_text(source, encoding="utf-8")
    assert "trusting, a, with a model that says nothing: raised IndexError" in rerun([trusting], tmp_path)


@pytest.mark.slow
def test_every_lesson_holds(tmp_path):
    assert rerun(LESSONS, tmp_path) == ""
