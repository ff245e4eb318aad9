"""The support desk of a fictional bookshop: tickets, and tools that really read and change them."""

from dataclasses import dataclass, field
from typing import Any

from ..simulator.wire import Json
from ._pairs import either
from ._reading import stems_of

__all__ = ["Desk"]


@dataclass
class Ticket:
    subject: str
    duplicate_of: int | None = None
    fix: str = ""
    closed: bool = False
    replies: list[str] = field(default_factory=list)


def _usual_tickets() -> dict[int, Ticket]:
    logout_fix = either(
        "Update the app to version 4.2. Then delete the old profile, but only after you have synced your bookmarks.",
        "Обновите приложение до версии 4.2. Затем удалите старый профиль, но только после синхронизации закладок.",
    )
    charge_fix = either(
        "The second charge is a hold, and the bank releases it within three days.",
        "Второе списание — это холд, банк снимет его в течение трёх дней.",
    )
    tickets = {
        101: Ticket(either("Session expires too early", "Сессия истекает слишком рано"), fix=logout_fix, closed=True),
        102: Ticket(
            either("Charged twice for one order", "Дважды списали деньги за заказ"), fix=charge_fix, closed=True
        ),
        103: Ticket(either("Parcel has not moved for a week", "Посылка неделю не двигается")),
        104: Ticket(either("App keeps asking for my password", "Приложение всё время просит пароль"), duplicate_of=101),
        105: Ticket(either("Two payments on my card", "Два платежа по карте"), duplicate_of=102),
        106: Ticket(either("Book arrived with a torn cover", "Книга пришла с порванной обложкой")),
        107: Ticket(either("Logged out every hour", "Каждый час выкидывает из аккаунта"), duplicate_of=104),
    }
    return tickets | {
        n: Ticket(either("Automatic reply: on holiday", "Автоответ: я в отпуске")) for n in range(201, 213)
    }


class Desk:
    def __init__(self, tickets: dict[int, Ticket] | None = None) -> None:
        self.tickets = _usual_tickets() if tickets is None else tickets

    def read_ticket(self, ticket_id: int) -> str:
        """Read one support ticket by its number. Returns its subject, its status and the fix, if it has one."""
        ticket = self._find(ticket_id)
        status = either("closed", "закрыта") if ticket.closed else either("open", "открыта")
        if ticket.duplicate_of:
            status += either(f", duplicate of {ticket.duplicate_of}", f", дубликат заявки {ticket.duplicate_of}")
        fix = either("\nFix: ", "\nРешение: ") + ticket.fix if ticket.fix else ""
        return (
            f"{either('Ticket', 'Заявка')} {ticket_id}: {ticket.subject}\n{either('Status', 'Статус')}: {status}{fix}"
        )

    def search_tickets(self, query: str) -> str:
        """Search the subjects of support tickets. Returns up to 5 numbers with subjects, the best match first."""
        scores = {number: len(stems_of(query) & stems_of(ticket.subject)) for number, ticket in self.tickets.items()}
        best = sorted((number for number in scores if scores[number]), key=lambda number: -scores[number])[:5]
        return "\n".join(f"{n} | {self.tickets[n].subject}" for n in best) or either(
            "No matches.", "Ничего не найдено."
        )

    def close_ticket(self, ticket_id: int) -> str:
        """Close one support ticket."""
        self._find(ticket_id).closed = True
        return either(f"Closed {ticket_id}.", f"Заявка {ticket_id} закрыта.")

    def send_reply(self, ticket_id: int, text: str) -> str:
        """Send a letter to the customer who opened a ticket. It can't be taken back."""
        self._find(ticket_id).replies.append(text)
        return either("Sent.", "Отправлено.")

    def schemas(self, *names: str) -> list[Json]:
        """Ready-made definitions of the named tools, for lessons that come before `@tool`."""
        number, text = {"ticket_id": {"type": "integer"}}, {"type": "string"}
        known = {
            "read_ticket": (
                either("Read one support ticket by its number.", "Читает одну заявку по её номеру."),
                number,
            ),
            "search_tickets": (either("Search tickets by subject.", "Ищет заявки по словам из темы."), {"query": text}),
            "close_ticket": (either("Close one support ticket.", "Закрывает одну заявку."), number),
            "send_reply": (
                either("Send a letter to the customer who opened a ticket.", "Отправляет письмо автору заявки."),
                number | {"text": text},
            ),
        }
        return [
            {
                "name": name,
                "description": known[name][0],
                "input_schema": {"type": "object", "properties": known[name][1], "required": list(known[name][1])},
            }
            for name in names
        ]

    def run_tool(self, name: str, arguments: dict[str, Any]) -> str:
        """Carry out a model's call. Whatever a real model asks for, the answer is text and never an exception."""
        tools: dict[str, Any] = {
            each.__name__: each for each in (self.read_ticket, self.search_tickets, self.close_ticket, self.send_reply)
        }
        try:
            if name not in tools:
                raise LookupError(either(f"There is no tool {name}.", f"Инструмента {name} нет."))
            return str(tools[name](**arguments))
        except (LookupError, TypeError, AttributeError) as error:
            return either("Error: ", "Ошибка: ") + str(error)

    def _find(self, ticket_id: int | str) -> Ticket:
        number = int(ticket_id) if str(ticket_id).isdecimal() else -1  # small models put numbers in quotes
        if number not in self.tickets:
            raise LookupError(either(f"There is no ticket {ticket_id}.", f"Заявки {ticket_id} нет."))
        return self.tickets[number]
