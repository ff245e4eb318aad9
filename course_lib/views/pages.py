"""The contents page, the glossary, and a lesson's price."""

from pathlib import Path

from IPython.display import display

from ..backends import spending
from ..backends.clients import chosen_backend
from ..language import tr
from ..models import table
from ..student import catalog, progress


def _markdown(text: str) -> None:
    display({"text/markdown": text, "text/plain": text}, raw=True)


def show_contents() -> None:
    _markdown(progress.contents(progress.home(Path.cwd())))


def show_glossary() -> None:
    entries = [
        f"- **{term}**: {meaning} ([{lesson['number']}]({lesson['name']}.ipynb))"
        for lesson in catalog.lessons()
        for term, meaning in lesson["terms"].items()
    ]
    _markdown("\n".join(sorted(entries, key=lambda entry: entry.lower().replace("`", ""))))


def show_cost() -> None:
    """What this kernel's requests have cost on Claude, or would have."""
    backend = chosen_backend()
    if backend == "local":
        print(tr("A local model costs nothing."))
    elif backend == "claude":
        print(tr("This notebook has spent ${spent:.3f}.", spent=spending.spent.dollars), spending.summary())
    else:
        calls, dollars, date = spending.simulated.calls, spending.simulated.dollars, table().date
        print(
            tr(
                "On Claude this lesson would cost about ${dollars:.3f}, by simulated tokens at the prices of "
                "{date}.\nA real model writes more. Requests counted: {calls}. Those through connect('sim') are free.",
                dollars=dollars,
                date=date,
                calls=calls,
            )
        )
