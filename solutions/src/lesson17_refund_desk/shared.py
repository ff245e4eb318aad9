"""What the checks of this lesson share."""

from course_lib.checks.bench import Bench
from course_lib.scenarios.refunds.tickets import Ticket, make_ticket


def variant(bench: Bench, number: int) -> Ticket:
    return make_ticket(number, bench.random.randint(1, 999))
