"""A progress bar that leaves the same saved output on every run."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

from .language import tr


@contextmanager
def progress_bar(total: int, *, visible: bool = True) -> Iterator[Callable[[int, str], None]]:
    """Yields a function that takes the count so far and a note. It draws in a notebook or a terminal, not in a log."""
    shell = "IPython" in sys.modules and sys.modules["IPython"].get_ipython()
    if visible and hasattr(shell, "kernel"):
        yield _widget(total)
        return
    with tqdm(total=total, bar_format="{bar} {n}/{total} {desc}", disable=None if visible else True) as bar:

        def advance(done: int, note: str) -> None:
            bar.n = done
            bar.set_description_str(note)

        yield advance


def _widget(total: int) -> Callable[[int, str], None]:
    """A widget changes through messages that nbval ignores, unlike a reprinted line or a display update."""
    import ipywidgets as widgets

    from .views.pager import show_widget

    bar, label = widgets.IntProgress(0, max=total), widgets.Label()
    show_widget(widgets.HBox([bar, label]), tr("Trials to run: {total}", total=total))

    def advance(done: int, note: str) -> None:
        bar.value, label.value = done, f"{done}/{total} {note}"

    return advance
