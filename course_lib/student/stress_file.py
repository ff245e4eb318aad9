"""The command behind `course stress --file`: the `my_agent` of a notebook or a script."""

import ast
import os
import sys
from functools import partial
from pathlib import Path
from types import ModuleType

from ..stress.contract import run_as_command
from ..time_limit import finishes
from .cells import Cells
from .submission import read_cells
from .worker import Job

if __name__ == "__main__":
    path = Path(sys.argv[1])
    module = sys.modules["student"] = ModuleType("student")
    sys.path.append(str(path.parent))
    hidden = {name: os.environ.pop(name) for name in ("ANTHROPIC_API_KEY", "STRESS_TOOL_URL") if name in os.environ}
    cells = Cells(vars(module))
    for place, cell in enumerate(read_cells(path)):  # the file's own trial runs must not count as the agent's
        for statement in cells.read(cell, f"cell-{place}"):
            seconds = Job.slow_seconds if isinstance(statement, ast.Import | ast.ImportFrom) else Job.statement_seconds
            finishes(partial(cells.run, statement, f"cell-{place}"), seconds)
    os.environ.update(hidden)
    if not hasattr(module, "my_agent"):
        sys.exit(" ".join(f"NameError: {path} does not define my_agent. {' '.join(cells.errors)}".split()))
    run_as_command(module.my_agent)
