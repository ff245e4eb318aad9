"""A progress bar that leaves the same saved output on every run."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ._language import tr

_WIDTH = 30


@contextmanager
def progress_bar(total: int, *, visible: bool = True) -> Iterator[Callable[[int, str], None]]:
    """Yields a function that takes the count so far and a note. It draws in a notebook or a terminal, not in a log."""
    shell = "IPython" in sys.modules and sys.modules["IPython"].get_ipython()
    if visible and hasattr(shell, "kernel"):
        yield _widget(total)
    elif visible and sys.stderr.isatty():
        try:
            yield lambda done, note: _line(done, total, note)
        finally:
            print(file=sys.stderr)
    else:
        yield lambda done, note: None


def _line(done: int, total: int, note: str) -> None:
    bar = "#" * (_WIDTH * done // total)
    print(f"\r[{bar:.<{_WIDTH}}] {done}/{total} {note}", end="", file=sys.stderr, flush=True)


def _widget(total: int) -> Callable[[int, str], None]:
    """A widget changes through messages that nbval ignores, unlike a reprinted line or a display update."""
    import ipywidgets as widgets
    from IPython.display import display

    from .views._player import WIDGET_TYPE

    bar, label = widgets.IntProgress(0, max=total), widgets.Label()
    view = {"version_major": 2, "version_minor": 0, "model_id": widgets.HBox([bar, label]).model_id}
    display({WIDGET_TYPE: view, "text/plain": tr(f"Trials to run: {total}", f"Всего испытаний: {total}")}, raw=True)

    def advance(done: int, note: str) -> None:
        bar.value, label.value = done, f"{done}/{total} {note}"

    return advance
