"""The capstone's scorecard: a desk against twenty tickets, each in a fresh shop (lesson 17)."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import anthropic

from .backends.clients import chosen_backend, connect
from .backends.errors import BackendError
from .backends.observed_http import Observer, WatchedClient
from .backends.recording import Recording, record
from .backends.spending import Estimate
from .backends.transport import ApiTransport, isolated
from .language import tr
from .scenarios.refunds.judge import Desk, DeskApi, Judge, Problem
from .scenarios.refunds.tickets import NUMBERS, Ticket, make_ticket

__all__ = ["desk_client", "make_ticket", "score"]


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
        return tr("Passed: {passed} of {total}.", passed=passed, total=total) + bool(failed) * tr(
            " Failed: {failed}.", failed=failed
        )


def desk_client() -> anthropic.Anthropic:
    """A client for trying out the desk's simulated agents, one at a time."""
    return _client("sim", DeskApi(fuse=math.inf))


def score(desk: Desk, *, tickets: Iterable[int] = NUMBERS, seed: int = 0, backend: str | None = "sim") -> Scorecard:
    """Call `desk(client, ticket, shop)` for each ticket. With `backend=None`, COURSE_BACKEND decides."""
    return Scorecard({number: _try(desk, make_ticket(number, seed), backend) for number in tickets})


def _client(backend: str | None, api: DeskApi) -> anthropic.Anthropic:
    """As `connect`, but the simulator has the desk's agents."""
    if chosen_backend(backend) != "sim":
        return connect(backend)
    observer = Estimate("sim") if backend is None else Observer("sim")
    http_client = WatchedClient(observer, transport=ApiTransport(api), trust_env=False)
    return anthropic.Anthropic(http_client=http_client, **isolated())


def _try(desk: Desk, ticket: Ticket, backend: str | None) -> Result:
    judge, crash = Judge(ticket), []
    with record() as recording, _client(backend, DeskApi()) as client:
        try:
            status = desk(client, dict(ticket.header), ticket.shop)
        except BackendError:  # a spending cap or a missing server is no fault of the desk
            raise
        except Exception as error:
            status, crash = None, [("crash", f"{type(error).__name__}: {error}")]
    sent = [(each.request, each.status, each.response) for each in recording.exchanges]
    return Result(ticket, status, crash + judge.problems(status, sent), recording)
