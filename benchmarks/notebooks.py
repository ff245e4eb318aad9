"""What the lessons add to starting a kernel: python benchmarks/notebooks.py

Strict nbval runs the English lessons, and as many notebooks that only import three libraries.
It exits with 1 if the lessons take more than twice as long.
"""

import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

MOST = 2.0
LESSONS = sorted(Path(__file__).resolve().parent.parent.glob("lessons/en/[0-9]*.ipynb"))


def seconds(notebooks: list[Path]) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "pytest", "--nbval", *notebooks], check=True, capture_output=True)
    return time.perf_counter() - start


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        empty = nbformat.read(LESSONS[0], 4)
        empty.cells = [nbformat.v4.new_code_cell("import anthropic, ipywidgets, matplotlib.pyplot", execution_count=1)]
        for lesson in LESSONS:
            nbformat.write(empty, Path(folder, lesson.name))
        floor = seconds(sorted(Path(folder).glob("*.ipynb")))
    ratio = seconds(LESSONS) / floor
    print(f"{len(LESSONS)} notebooks of imports take {floor:.0f} s; the lessons take {ratio:.2f} times as long")
    sys.exit(ratio > MOST)
