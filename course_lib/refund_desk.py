"""The capstone's scorecard: a desk against twenty tickets, each in a fresh shop (lesson 17)."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import anthropic

from .backends.clients import chosen_backend, connect
from .backends.errors import BackendError
from .backends.recording import Exchange, Recording, record
from .backends.transport import client_for
from .language import tr
from .scenarios.refunds.judge import Desk, DeskApi, Judge, Problem
from .scenarios.refunds.tickets import NUMBERS, Ticket, make_ticket

__all__ = ["Result", "Scorecard", "desk_client", "make_ticket", "score"]


@dataclass(frozen=True)
class Result:
    ticket: Ticket  # its shop is as the desk left it
    status: object  # what the desk returned
    problems: list[Problem]
    recording: Recording


@dataclass(frozen=True, repr=False)
class Scorecard:
    results: dict[int, Result]  # by the ticket's number

    @property
    def failed(self) -> list[int]:
        return [number for number, result in self.results.items() if result.problems]

    def __repr__(self) -> str:
        total, failed = len(self.results), ", ".join(map(str, self.failed))
        passed = total - len(self.failed)
        return tr(f"Passed: {passed} of {total}.", f"Пройдено: {passed} из {total}.") + bool(failed) * tr(
            f" Failed: {failed}.", f" Провалены: {failed}."
        )


def desk_client() -> anthropic.Anthropic:
    """A client for trying out the desk's simulated agents, one at a time."""
    return client_for(DeskApi(fuse=math.inf))


def score(desk: Desk, *, tickets: Iterable[int] = NUMBERS, seed: int = 0, backend: str | None = "sim") -> Scorecard:
    """Call `desk(client, ticket, shop)` for each ticket. With `backend=None`, COURSE_BACKEND decides."""
    name = chosen_backend(backend)
    return Scorecard({number: _try(desk, make_ticket(number, seed), name) for number in tickets})


def _try(desk: Desk, ticket: Ticket, backend: str) -> Result:
    judge, api, crash = Judge(ticket), DeskApi(), []
    with record() as recording, client_for(api) if backend == "sim" else connect(backend) as client:
        try:
            status = desk(client, dict(ticket.header), ticket.shop)
        except BackendError:  # a spending cap or a missing server is no fault of the desk
            raise
        except Exception as error:
            status, crash = None, [("crash", f"{type(error).__name__}: {error}")]
    recording.exchanges += [Exchange("sim", *each) for each in api.sent]
    sent = [(each.request, each.status, each.response) for each in recording.exchanges]
    return Result(ticket, status, crash + judge.problems(status, sent), recording)
