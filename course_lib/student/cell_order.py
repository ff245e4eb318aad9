"""Tells a student who starts a notebook in the middle which cell to run first."""

import json
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from IPython.display import Markdown, display

from ..language import languages, translator


def watch(shell: Any) -> None:
    """Call this as a kernel starts. It imports nothing heavy, and reads the notebook only after a NameError."""
    done = set()

    def after_cell(result: Any) -> None:
        if result is None:
            return
        if result.success:
            done.add(result.info.cell_id)
        elif isinstance(error := result.error_in_exec, NameError) and error.name:
            path = Path.cwd() / Path(os.environ.get("JPY_SESSION_NAME", "")).name
            with suppress(OSError, ValueError, KeyError):  # a console, or a notebook that was moved
                if text := advice(path, result.info.cell_id, error.name, done):
                    display(Markdown(text))

    shell.events.register("post_run_cell", after_cell)


def advice(path: Path, cell_id: str, name: str, done: set[str]) -> str:
    """Nothing if no skipped cell above has the name: then it is a typo, and the traceback says so."""
    cells = json.loads(path.read_bytes())["cells"]
    code = {cell["id"]: "".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"}
    above = list(code)[: list(code).index(cell_id)] if cell_id in code else list(code)
    skipped = [each for each in above if each not in done and not code[each].startswith("show_qu")]
    if path.parent.parent.name != "lessons":  # an exercise needs only the cell that defines the name
        skipped = [each for each in skipped if re.search(rf"^(def {name}\(|{name} =)", code[each], re.M)][-1:]
    if not any(re.search(rf"\b{name}\b", code[each]) for each in skipped):
        return ""
    say = translator(path.parent.name if path.parent.name in languages() else "en")
    return say(
        "**`{name}` comes from a cell above, which has not run since the kernel started.** First run [the cell that "
        "begins `{line}`]({link}), and then the cells from there to here. **Run → Run All Above Selected Cell** does "
        "it all at once.",
        name=name,
        line=code[skipped[0]].strip().partition("\n")[0][:60],
        link=f"#cell-id={skipped[0]}",
    )
