"""The command behind `course stress --file`: the `my_agent` of a notebook or a script."""

import os
import sys
from pathlib import Path
from types import ModuleType

from ..stress.contract import run_as_command
from .submission import read_cells
from .worker import run_cells

if __name__ == "__main__":
    path = Path(sys.argv[1])
    module = sys.modules["student"] = ModuleType("student")
    sys.path.append(str(path.parent))
    hidden = {name: os.environ.pop(name) for name in ("ANTHROPIC_API_KEY", "STRESS_TOOL_URL") if name in os.environ}
    errors = run_cells(read_cells(path), vars(module))  # the file's own trial runs must not count as the agent's
    os.environ.update(hidden)
    if not hasattr(module, "my_agent"):
        sys.exit(" ".join([f"NameError: {path} does not define my_agent.", *errors]))
    run_as_command(module.my_agent)
