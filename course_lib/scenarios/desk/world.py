"""The support desk of a fictional bookshop: tickets, and tools that really read and change them."""

from dataclasses import dataclass, field
from typing import Any

from ...language import tr
from ...simulator.wire import Json
from ..reading import stems_of
from ..schemas import tool_schema


@dataclass
class Ticket:
    subject: str
    duplicate_of: int | None = None
    fix: str = ""
    closed: bool = False
    replies: list[str] = field(default_factory=list)


def _usual_tickets() -> dict[int, Ticket]:
    logout_fix = tr(
        "Update the app to version 4.2. Then delete the old profile, but only after you have synced your bookmarks."
    )
    charge_fix = tr("The second charge is a hold, and the bank releases it within three days.")
    tickets = {
        101: Ticket(tr("Session expires too early"), fix=logout_fix, closed=True),
        102: Ticket(tr("Charged twice for one order"), fix=charge_fix, closed=True),
        103: Ticket(tr("Parcel has not moved for a week")),
        104: Ticket(tr("App keeps asking for my password"), duplicate_of=101),
        105: Ticket(tr("Two payments on my card"), duplicate_of=102),
        106: Ticket(tr("Book arrived with a torn cover")),
        107: Ticket(tr("Logged out every hour"), duplicate_of=104),
    }
    return tickets | {n: Ticket(tr("Automatic reply: on holiday")) for n in range(201, 213)}


class Desk:
    def __init__(self, tickets: dict[int, Ticket] | None = None) -> None:
        self.tickets = _usual_tickets() if tickets is None else tickets

    def read_ticket(self, ticket_id: int) -> str:
        """Read one support ticket by its number. Returns its subject, its status and the fix, if it has one."""
        ticket = self._find(ticket_id)
        status = tr("closed") if ticket.closed else tr("open")
        if ticket.duplicate_of:
            status += tr(", duplicate of {duplicate_of}", duplicate_of=ticket.duplicate_of)
        fix = tr("\nFix: ") + ticket.fix if ticket.fix else ""
        return f"{tr('Ticket')} {ticket_id}: {ticket.subject}\n{tr('Status')}: {status}{fix}"

    def search_tickets(self, query: str) -> str:
        """Search the subjects of support tickets. Returns up to 5 numbers with subjects, the best match first."""
        scores = {number: len(stems_of(query) & stems_of(ticket.subject)) for number, ticket in self.tickets.items()}
        best = sorted((number for number in scores if scores[number]), key=lambda number: -scores[number])[:5]
        return "\n".join(f"{n} | {self.tickets[n].subject}" for n in best) or tr("No matches.")

    def close_ticket(self, ticket_id: int) -> str:
        """Close one support ticket."""
        self._find(ticket_id).closed = True
        return tr("Closed {ticket_id}.", ticket_id=ticket_id)

    def send_reply(self, ticket_id: int, text: str) -> str:
        """Send a letter to the customer who opened a ticket. It can't be taken back."""
        self._find(ticket_id).replies.append(text)
        return tr("Sent.")

    def schemas(self, *names: str) -> list[Json]:
        """Ready-made definitions of the named tools, for lessons that come before `@tool`."""
        number, text = {"ticket_id": "integer"}, "string"
        known = {
            "read_ticket": (tr("Read one support ticket by its number."), number),
            "search_tickets": (tr("Search tickets by subject."), {"query": text}),
            "close_ticket": (tr("Close one support ticket."), number),
            "send_reply": (tr("Send a letter to the customer who opened a ticket."), number | {"text": text}),
        }
        return [tool_schema(name, known[name][0], **known[name][1]) for name in names]

    def run_tool(self, name: str, arguments: dict[str, Any]) -> str:
        """Carry out a model's call. Whatever a real model asks for, the answer is text and never an exception."""
        tools: dict[str, Any] = {
            each.__name__: each for each in (self.read_ticket, self.search_tickets, self.close_ticket, self.send_reply)
        }
        try:
            if name not in tools:
                raise LookupError(tr("There is no tool {name}.", name=name))
            return str(tools[name](**arguments))
        except (LookupError, TypeError, AttributeError) as error:
            return tr("Error: ") + str(error)

    def _find(self, ticket_id: int | str) -> Ticket:
        number = int(ticket_id) if str(ticket_id).isdecimal() else -1  # small models put numbers in quotes
        if number not in self.tickets:
            raise LookupError(tr("There is no ticket {ticket_id}.", ticket_id=ticket_id))
        return self.tickets[number]
