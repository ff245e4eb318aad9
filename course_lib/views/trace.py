"""A history on the page: whole, replayed message by message, or beside others."""

from collections.abc import Mapping
from typing import Any

from IPython.display import display

from ..backends.recording import Recording
from ..language import tr
from ..transcript import Line, as_text, lines_of
from . import markup, pager
from .png import still


def _messages(source: Any) -> list[Any]:
    """Of a list of messages, a Run, or a Recording's last conversation."""
    if not isinstance(source, Recording):
        return list(getattr(source, "messages", source))
    answered = [each for each in source.exchanges if each.status == 200 and "content" in each.response]
    if not answered:
        return []
    return [*answered[-1].request["messages"], {"role": "assistant", "content": answered[-1].response["content"]}]


def _lines(source: Any, start: int = 0) -> list[Line]:
    messages = _messages(source)
    wanted = range(len(messages))[start:]
    return [line for line in lines_of(messages) if line.index in wanted]


def _origin(source: Any) -> str:
    if not isinstance(source, Recording):
        return ""
    if all(each.backend == "sim" for each in source.exchanges):
        return tr("A simulated run")
    models = ", ".join(source.models)
    return tr("A real run: {models}, {date}", models=models, date=source.date)


def show(source: Any, *, start: int = 0) -> None:
    """Show a list of messages, a Run or a Recording, from `start` on as in a slice. Messages keep their numbers."""
    lines, title = _lines(source, start), _origin(source)
    html = markup.pane(title, markup.history(lines))
    display({"text/html": html, "text/plain": f"{title}\n{as_text(lines, 200)}".lstrip("\n")}, raw=True)


def replay(source: Any) -> None:
    """Play a list of messages, a Run or a Recording, one message at a time."""
    lines, title = _lines(source), _origin(source) or tr("The run")

    def frame(index: int) -> str:
        so_far = markup.history([line for line in lines if line.index <= index], index)
        return markup.pane(title, markup.latest(so_far, 500))

    count = lines[-1].index + 1 if lines else 1
    pager.play(count, frame, still({title: as_text(lines, 200)}, f"{title}\n{as_text(lines, 200)}"), interval=4000)


def flip_through(histories: Mapping[str, Any], *, start: int = 0) -> None:
    """Page through several histories, each under its title, from `start` on as in `show`."""
    pages = [(title, _lines(source, start)) for title, source in histories.items()]
    texts = {title: as_text(lines, 200) for title, lines in pages}
    picture = still(texts, "\n".join(f"{title}\n{text}" for title, text in texts.items()))
    pager.play(len(pages), lambda i: markup.pane(pages[i][0], markup.history(pages[i][1])), picture)
