"""What `course doctor` says of git. Its lines on the backends are tested with those."""

import pytest

from course_lib.cli import main


@pytest.mark.parametrize(
    ("path", "language", "line"),
    [
        ("/usr/bin/git", "en", "✓ Git is installed"),
        (None, "en", "○ Git is not found. Only lesson 20 needs it"),
        (None, "ru", "○ Git не найден. Он нужен только для урока 20"),
    ],
)
def test_git_is_reported_and_its_absence_is_no_failure(monkeypatch, capsys, path, language, line):
    monkeypatch.setattr("shutil.which", {"git": path}.get)
    assert main(["doctor", "--lang", language]) == 0
    assert line in capsys.readouterr().out
