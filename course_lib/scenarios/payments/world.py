"""The bookshop's payment logs."""

import random

from ...language import tr
from ...simulator.wire import Json
from ..schemas import tool_schema

_PAYMENTS = 16


class PaymentLogs:
    def __init__(self, failed: dict[int, int] | None = None, days: int = 12) -> None:
        """`failed` maps a day to the order whose payment failed on it."""
        self.failed = {2: 4817, 6: 5290, 12: 7342} if failed is None else failed
        self.days = days

    def read_log(self, day: int) -> str:
        """Read the payment log of one day. Returns a headline, and then a line for each payment."""
        if not 1 <= day <= self.days:
            raise LookupError(tr("There are logs for days 1 to {days}.", days=self.days))
        seeded = random.Random(day)
        orders = [(number, tr("paid")) for number in seeded.sample(range(1000, 4000), _PAYMENTS)]
        if day in self.failed:
            orders[seeded.randrange(_PAYMENTS)] = (self.failed[day], tr("FAILED"))
        lines = [f"{tr('day')} {day}, {tr('order')} {number}: {state}" for number, state in orders]
        return "\n".join([self.headline(day), *lines])

    def headline(self, day: int) -> str:
        count = int(day in self.failed)
        return tr("Day {day}: failed payments: {count}", day=day, count=count)

    def schemas(self) -> list[Json]:
        return [tool_schema("read_log", tr("Read the payment log of one day."), day="integer")]
