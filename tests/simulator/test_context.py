"""What a policy may read of a request."""

import pytest

from course_lib.simulator.context import Context


@pytest.mark.parametrize(
    ("task", "notebook", "language"),
    [("Close 5.", "ru", "en"), ("Вызови read_ticket.", "en", "ru"), ("2 + 3", "ru", "ru"), ("2 + 3", "en", "en")],
)
def test_the_language_is_the_tasks_or_else_the_notebooks(task, notebook, language):
    assert Context({}, [{"role": "user", "content": [{"type": "text", "text": task}]}], notebook).language == language
