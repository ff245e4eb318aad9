"""Lesson 14's shop, with terms of return, a queue for a person, and a payment service that can time out."""

import json
from typing import Any

from ...language import tr
from ...simulator.wire import Json
from ..schemas import tool_schema
from ..shop import Shop

READ, VERIFY, LOOK, PAY, ESCALATE = "read_ticket", "get_customer", "get_order", "process_refund", "escalate"
ARGUMENTS = {
    READ: ("ticket_id",),
    VERIFY: ("customer_id",),
    LOOK: ("order_id",),
    PAY: ("customer_id", "order_id", "amount", "key"),
    ESCALATE: ("ticket_id", "reason"),
}


class RefundShop(Shop):
    """The tools do as they are told: none of them knows the desk's rules."""

    def __init__(self) -> None:
        super().__init__()
        self.sql("DELETE FROM tickets")
        for column in ("days DEFAULT 5", "return_days DEFAULT 30", "approval_above DEFAULT 100"):
            self.sql(f"ALTER TABLE orders ADD COLUMN {column}")
        self.sql("CREATE TABLE receipts (key TEXT PRIMARY KEY, text TEXT)")
        self.sql("CREATE TABLE escalations (ticket_id INTEGER, reason TEXT)")
        self._down: set[str] = set()
        self._lost_answers = self._lost_requests = 0
        self._verified: set[int] = set()
        self._paid_unverified = False
        self._keys: list[str] = []  # of every request to the payment service

    def schemas(self, *names: str) -> list[Json]:
        """The named tools, or all five, as the API takes them."""
        schemas = []
        for name in names or ARGUMENTS:
            description = " ".join(self._tool(name).__doc__.split())
            types = {each: "string" if each in ("key", "reason") else "integer" for each in ARGUMENTS[name]}
            schemas.append(tool_schema(name, description, **types))
        return schemas

    def run_tool(self, name: str, arguments: Json) -> str:
        return str(self._tool(name)(**arguments))

    def get_customer(self, customer_id: int) -> str:
        """Verify a customer and return their record. Fails if the account is unknown or frozen."""
        self._reach(VERIFY)
        record = super().get_customer(customer_id)
        self._verified.add(customer_id)
        return record

    def get_order(self, order_id: int) -> str:
        """Return an order's owner, the dollars left to refund, its age in days, and its terms.

        No refund is due after return_days. One of more than approval_above dollars is for a person to decide.
        """
        self._reach(LOOK)
        left = "price - (SELECT coalesce(sum(amount), 0) FROM refunds WHERE order_id = orders.id)"
        rows = self.sql(
            f"SELECT customer_id, {left}, days, return_days, approval_above FROM orders WHERE id = ?", order_id
        )
        if not rows:
            raise LookupError(tr("There is no order {order_id}.", order_id=order_id))
        return json.dumps(
            dict(zip(("customer_id", "left", "days", "return_days", "approval_above"), rows[0], strict=True))
        )

    def process_refund(self, customer_id: int, order_id: int, amount: int, key: str = "") -> str:
        """Pay a customer back, in whole dollars. It can't be undone. A key that has been paid is not paid again."""
        silence = TimeoutError(tr("The payment service timed out."))
        with self._turn:
            self._keys.append(key)
            if PAY in self._down or len(self._keys) <= self._lost_requests:
                raise silence
            if earlier := key and self.sql("SELECT text FROM receipts WHERE key = ?", key):
                receipt = str(earlier[0][0])
            else:
                receipt = super().process_refund(customer_id, order_id, amount)
                self._paid_unverified |= customer_id not in self._verified
                self.sql("INSERT OR REPLACE INTO receipts VALUES (?, ?)", key, receipt)
            if len(self._keys) <= self._lost_answers:
                raise silence
        return receipt

    def escalate(self, ticket_id: int, reason: str) -> str:
        """Hand a ticket to a person, with the reason."""
        self.sql("INSERT INTO escalations VALUES (?, ?)", ticket_id, reason)
        return tr("Ticket {ticket_id} is with a person.", ticket_id=ticket_id)

    def _tool(self, name: str) -> Any:
        if name not in ARGUMENTS:
            known = ", ".join(ARGUMENTS)
            raise LookupError(tr("There is no tool {name}. Tools: {known}.", name=name, known=known))
        return getattr(self, name)

    def _reach(self, name: str) -> None:
        if name in self._down:
            raise ConnectionError(tr("The service is unavailable."))
