"""A trace that opens step by step. It is plain HTML, so it works without a kernel."""

from IPython.display import display

from ..backends.recording import Exchange, Recording
from ..language import tr
from ..ledger import Ledger, Step
from ..transcript import Line, lines_of
from . import amounts
from .markup import COLOURS, GREY, pre

_GROUP = 20  # a run with more steps than twice this is folded into groups
_WIDTH = 70


def open_trace(recording: Recording, *, max_chars: int = 1500) -> None:
    """A line for each step, which opens on what was new in its request, and on the reply.

    A block longer than `max_chars` shows its beginning and says how much is left out.
    """
    ledger = Ledger(recording)
    rows, texts, before = [], [], 0
    for step in ledger.steps:
        added = lines_of(step.added)
        reply = lines_of([{"role": "assistant", "content": step.exchange.response.get("content")}])
        failures = [_failure(each, max_chars) for each in ledger.failures.get(step.number, [])]
        heading = _heading(step, before, added, reply)
        body = _body(step, added, reply, max_chars)
        rows.append("".join(pre(each) for each in failures) + _folded(heading, body))
        texts += [*failures, heading]
        before = step.prompt
    if len(rows) > 2 * _GROUP:
        rows = [
            _folded(_group_heading(ledger, ledger.steps[i : i + _GROUP]), "".join(rows[i : i + _GROUP]))
            for i in range(0, len(rows), _GROUP)
        ]
    last = [_failure(each, max_chars) for each in ledger.failures.get(len(ledger.steps) + 1, [])]
    count, sent, output = len(ledger.steps), amounts.tokens(ledger.sent), amounts.tokens(ledger.output)
    title = tr(
        "Steps: {count}. Tokens sent: {sent}, received: {output}.\nStep, tokens in its request (growth), reply:",
        count=count,
        sent=sent,
        output=output,
    )
    html = pre(title, "font-weight:bold") + "".join([*rows, *map(pre, last)])
    display({"text/html": f"<div>{html}</div>", "text/plain": "\n".join([title, *texts, *last])}, raw=True)


def _heading(step: Step, before: int, added: list[Line], reply: list[Line]) -> str:
    growth = f"({'+' if step.prompt >= before else '-'}{amounts.tokens(abs(step.prompt - before))})"
    notes = [tr("after an error")] if any(line.kind == "error" for line in added) else []
    if step.dropped:
        notes.append(tr("blocks dropped: {dropped}", dropped=step.dropped))
    if (stop := step.exchange.response.get("stop_reason")) not in ("tool_use", "end_turn"):
        notes.append(stop or tr("the reply broke off"))
    calls = [line for line in reply if line.kind == "call"]
    action = (calls or reply[-1:])[0].short(_WIDTH) + (f" +{len(calls) - 1}" if calls[1:] else "")
    marks = "".join(f"[{note}] " for note in notes)
    return f"{step.number:>3} {amounts.tokens(step.prompt):>8} {growth:<10} {marks}{action}"


def _group_heading(ledger: Ledger, steps: list[Step]) -> str:
    span = f"{steps[0].number}–{steps[-1].number}"
    sizes = f"{amounts.tokens(steps[0].prompt)} → {amounts.tokens(steps[-1].prompt)}"
    errors = sum(line.kind == "error" for step in steps for line in lines_of(step.added))
    failed = sum(len(ledger.failures.get(step.number, [])) for step in steps)
    return tr(
        "Steps {span}: context {sizes}; tool errors: {errors}; failed requests: {failed}",
        span=span,
        sizes=sizes,
        errors=errors,
        failed=failed,
    )


def _body(step: Step, added: list[Line], reply: list[Line], max_chars: int) -> str:
    output = amounts.tokens(step.output)
    sections = {tr("New in the request"): added, tr("The reply (tokens: {output})", output=output): reply}
    return "".join(
        pre(title, "font-weight:bold") + "".join(_block(line, max_chars) for line in lines)
        for title, lines in sections.items()
        if lines
    )


def _block(line: Line, max_chars: int) -> str:
    label = line.role if line.kind == "text" else line.label
    edge = f"border-left:4px solid rgb({COLOURS.get(line.kind, GREY)});padding:2px 6px"
    return pre(f"{label}: {_clipped(line.text, max_chars)}", edge)


def _clipped(text: str, max_chars: int) -> str:
    if (rest := len(text) - max_chars) <= 0:
        return text
    return text[:max_chars] + tr("… [characters not shown: {rest}]", rest=rest)


def _failure(exchange: Exchange, max_chars: int) -> str:
    error = exchange.response.get("error") or ""
    cause = _clipped(str(error.get("message", "") if isinstance(error, dict) else error), max_chars)
    return f"  ✗ {tr('A request failed')} (HTTP {exchange.status}). {cause}".rstrip()


def _folded(heading: str, body: str) -> str:
    summary = f'<summary style="cursor:pointer">{pre(heading, "display:inline")}</summary>'
    return f'<details>{summary}<div style="margin:4px 0 8px 24px">{body}</div></details>'
