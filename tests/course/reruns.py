"""Runs lessons' cells as a restless student does: python reruns.py SOURCE... LANGUAGE

Each cell runs twice in a row, then all run from the last to the first, and then all from the top again.
Then the cells that follow the chosen backend meet models with odd habits, and must not raise.
It prints each output that differs from the cell's first, and each exception, and then exits with 1.
"""

import difflib
import multiprocessing
import re
import sys
from pathlib import Path

from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from odd_model import HABITS, as_the_backend
from traitlets.config import Config

import course_lib.student.preload  # noqa: F401  (the slow imports, once for all lessons)
from course_lib.authoring.translation import translated
from course_lib.views.png import Picture

Picture.of = lambda figure, description: Picture(b"", description)  # a picture's data is in its text


def output_of(shell, cell):
    with capture_output() as captured:
        result = shell.run_cell(cell.text)
    if not result.success:
        return f"raised {result.error_before_exec or result.error_in_exec!r}"
    shown = [output.data.get("text/plain", "") for output in captured.outputs]
    text = re.sub(r"Out\[\d+\]: ", "", "\n".join([captured.stdout, captured.stderr, *shown]))
    return re.sub(r".*Claude.*\$.*\n.*", "", text) if "show_cost()" in cell.text else text  # a running total


def differences(source, language):
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    cells = [cell for cell in translated(Path(source), language) if cell.kind == "code"]
    passes = {"run twice": [cell for cell in cells for _ in range(2)], "gone back to": cells[::-1], "run again": cells}
    first = {}
    for how, visits in passes.items():
        for cell in visits:
            text, place = output_of(shell, cell), f"{Path(source).stem}, {cell.id}, {how}:"
            if text.startswith("raised "):
                yield f"{place} {text}"
            elif text != first.setdefault(cell.id, text):
                lines = difflib.unified_diff(first[cell.id].splitlines(), text.splitlines(), n=0, lineterm="")
                yield "\n".join([place, *(line[:160] for line in list(lines)[3:10])])
    chosen = [cell for cell in cells if re.search(r"connect\(\)|backend=None", cell.text)]
    for how, habit in HABITS.items():
        with as_the_backend(habit):
            for cell in cells if chosen[:1] == cells[:1] else chosen:  # a client made at the top serves them all
                if (text := output_of(shell, cell)).startswith("raised "):
                    yield f"{Path(source).stem}, {cell.id}, with a model that {how}: {text}"


def report(source, language):
    found = list(differences(source, language))
    print(*found, sep="\n", flush=True)
    sys.exit(bool(found))


if __name__ == "__main__":
    *sources, language = sys.argv[1:]
    failed = False
    for source in sources:
        process = multiprocessing.get_context("fork").Process(target=report, args=(source, language))
        process.start()
        process.join()
        failed |= process.exitcode != 0
    sys.exit(failed)
