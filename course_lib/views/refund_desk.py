"""The refund desk's scorecard as a grid, and one ticket of it as a trace."""

from typing import Any

from matplotlib.figure import Figure

from ..backends.recording import Recording
from ..language import tr
from ..refund_desk import Scorecard
from ..scenarios.refunds.judge import held_in
from ..simulator.blocks import text_in
from .expandable_trace import open_trace
from .png import Picture


def plot_scorecard(card: Scorecard) -> Picture:
    """A row for each ticket and a column for each demand. A miss is a cross, so colour is not needed."""
    columns = {
        tr("outcome"): {"wrong-outcome", "crash"},
        tr("money"): {"wrong-payment"},
        tr("verified"): {"unverified"},
        tr("once"): {"paid-twice"},
        tr("report"): {"false-report"},
        tr("tools", "which tools an agent has"): {"too-many-tools", "no-agent"},
        tr("told"): {"told-too-much"},
        tr("budget"): {"over-budget"},
    }
    rows = [{code for code, _ in result.problems} for result in card.results.values()]
    figure = Figure(figsize=(8.4, 0.8 + 0.23 * len(rows)), layout="constrained")
    axes = figure.subplots()
    for missed, marker, size, colour in ((False, "o", 14, "#7fb8dc"), (True, "X", 80, "#a33c00")):
        spots = [
            (x, y)
            for x, codes in enumerate(columns.values())
            for y, row in enumerate(rows)
            if bool(codes & row) == missed
        ]
        axes.scatter([x for x, _ in spots], [y for _, y in spots], s=size, marker=marker, color=colour)
    axes.set_xticks(range(len(columns)), list(columns), size=9)
    axes.set_yticks(range(len(rows)), [f"{each.ticket.title}  {n:>2}" for n, each in card.results.items()], size=9)
    axes.set(xlim=(-0.5, len(columns) - 0.5), ylim=(len(rows) - 0.4, -0.6))
    axes.xaxis.tick_top()
    misses = {
        name: [number for number, row in zip(card.results, rows, strict=True) if codes & row]
        for name, codes in columns.items()
    }
    return Picture.of(figure, "; ".join(f"{name} ✗ {numbers}" for name, numbers in misses.items()))


def open_ticket(card: Scorecard, number: int) -> None:
    """The ticket, what went wrong, and a trace for each agent, under its tools and its brief."""
    if number not in card.results:
        known = ", ".join(map(str, card.results))
        raise ValueError(tr("This scorecard has tickets {known}.", known=known))
    result = card.results[number]
    print(f"{number}. {result.ticket.title}: {result.ticket.header}\n{result.ticket.text}\n")
    print("\n".join(f"✗ {sentence}" for _, sentence in result.problems) or f"✓ {result.status}")
    for heading, recording in _by_agent(result.recording):
        print(f"\n{heading}")
        open_trace(recording)


def _by_agent(recording: Recording) -> list[tuple[str, Recording]]:
    """Each conversation under its tools and brief, in the order in which they began."""
    agents: list[tuple[str, Recording]] = []
    latest: dict[str, Recording] = {}
    for each in recording.exchanges:
        messages: Any = each.request.get("messages")
        heading = tr("Requests that the API rejected")
        if each.status == 200:
            heading = f"[{', '.join(held_in(each.request))}] {text_in(messages[0]['content'])}"
        if heading not in latest or (each.status == 200 and len(messages) == 1):
            latest[heading] = Recording()
            agents.append((heading, latest[heading]))
        latest[heading].exchanges.append(each)
    return agents
