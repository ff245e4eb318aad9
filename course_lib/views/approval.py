"""A panel on which a person approves or denies an agent's calls.

A cell that waited for a click would hold up Run All, and a busy kernel may never see the click. So the agent works
in a thread, and its cell ends as soon as there is something to show.
"""

import queue
import threading
from collections.abc import Callable

import ipywidgets as widgets

from ..agent.hooks import Approver, ToolCall
from ..language import tr
from ..tools.awaiting import in_thread
from ..transcript import call_text
from .markup import COLOURS, pre
from .pager import show_widget
from .png import still


class Panel:
    def __init__(self, seconds: float) -> None:
        self.box = widgets.VBox()
        self.texts: queue.Queue[str] = queue.Queue()  # each row as it first appeared
        self._seconds, self._adding = seconds, threading.Lock()

    def approve(self, call: ToolCall, question: str) -> bool:
        """Each question has buttons of its own, so a double click or a late one can't answer the next."""
        answers: queue.Queue[bool] = queue.Queue()
        yes = widgets.Button(description=tr("Approve"), icon="check")
        no = widgets.Button(description=tr("Deny"), icon="times")
        yes.on_click(lambda button: answers.put(True))
        no.on_click(lambda button: answers.put(False))
        rule = tr("No answer in {seconds:g} s is a no.", seconds=self._seconds)
        text, state = f"{question}\n▶ {call_text(call.name, call.input)}", widgets.HTML(pre(rule, "padding:6px"))
        row = widgets.VBox([_card(text, "call"), widgets.HBox([yes, no, state])])
        self._add(row, f"{text}\n[ {yes.description} ]  [ {no.description} ]  {rule}")
        try:
            approved = answers.get(timeout=self._seconds)
            said = tr("✓ Approved.") if approved else tr("✗ Denied.")
        except queue.Empty:
            approved, said = False, tr("✗ No answer, so denied.")
        yes.disabled = no.disabled = True
        state.value = pre(said, "padding:6px;font-weight:bold")
        return approved

    def carry_out(self, work: Callable[[Approver], object]) -> None:
        try:
            result = work(self.approve)
            text, kind = str(getattr(result, "text", "") or result), "result"
        except BaseException as error:  # the cell may be over, so the panel is the only place to say it
            text, kind = f"{type(error).__name__}: {error}", "error"
        self._add(_card(text, kind), text)

    def _add(self, row: widgets.Widget, text: str) -> None:
        with self._adding:
            self.box.children += (row,)
        self.texts.put(text)


def _card(text: str, kind: str) -> widgets.HTML:
    colour = COLOURS[kind]
    return widgets.HTML(pre(text, f"padding:6px;border-left:4px solid rgb({colour});background:rgba({colour},0.12)"))


def with_approval(work: Callable[[Approver], object], *, seconds: float = 120) -> None:
    """Run `work(approve)` in the background. Show its questions, each open for `seconds`, and then its result."""
    if not 0 <= seconds <= threading.TIMEOUT_MAX:
        raise ValueError(tr("seconds must be a finite number, 0 or more: a question can't stay open for ever."))
    panel = Panel(seconds)
    in_thread(lambda: panel.carry_out(work))
    first = panel.texts.get()
    picture = still({tr("A person's approval"): first}, first)
    show_widget(panel.box, picture)
