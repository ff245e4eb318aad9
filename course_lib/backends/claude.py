"""The paid backend: a warning, a spending cap, and a sentence for each usual way that an account fails."""

import re
import sys
from functools import cache

import anthropic

from ..language import tr
from ..models import prompt_tokens
from ..simulator.wire import MESSAGES, Json
from . import spending
from .errors import BackendError
from .observed_http import Hold, Observer
from .recording import Exchange
from .worst_case import most_it_can_cost

_BILLED_LATER = re.compile(r"/v1/(messages/batches|complete|sessions|deployments|dreams)\b")  # no reply has the bill


def admit(client: anthropic.Anthropic | anthropic.AsyncAnthropic) -> None:
    if not (client.api_key or client.auth_token or client.credentials):
        raise BackendError(tr("Claude needs a key: set ANTHROPIC_API_KEY before you start the course."))
    _warn_once()


@cache
def _warn_once() -> None:
    print(tr("Requests to Claude cost money."), spending.summary(), file=sys.stderr)


class Paid(Observer):
    reads_requests = True
    _longest = 0  # tokens of the longest exchange so far, which is the most that a thread on the server holds

    def before(self, path: str, request: Json) -> Hold | None:
        if _BILLED_LATER.search(path) and (request or path.endswith("/run")):
            raise BackendError(
                tr("The spending cap can't follow {path}, so use a client of your own for it.", path=path)
            )
        if not path.endswith(MESSAGES):
            return None
        try:
            most = most_it_can_cost(request, self._longest if request.get("thread") else 0)
        except (AttributeError, KeyError, TypeError, ValueError) as error:  # the SDK would say "Connection error"
            raise BackendError(
                tr("The spending cap can't price this request ({error!r}): check its fields' types.", error=error)
            ) from None
        return spending.set_aside(most)

    def after(self, exchange: Exchange, hold: Hold | None) -> None:
        if hold is None:
            return
        usage = exchange.response.get("usage") or {}
        self._longest = max(self._longest, prompt_tokens(usage) + (usage.get("output_tokens") or 0))
        if exchange.status >= 300 or exchange.response.get("error") == {"type": "not_sent"}:
            spending.settle(hold, 0.0)
        elif usage and exchange.response.get("stop_reason"):
            spending.settle(hold, spending.cost_of(exchange))
        else:  # a reply that broke off was billed for an unknown amount, so all that was set aside stays spent
            spending.settle(hold, max(hold.dollars, spending.cost_of(exchange)))

    def explain(self, exchange: Exchange) -> None:
        error = exchange.response.get("error")
        message = str(error.get("message")) if isinstance(error, dict) else ""
        if exchange.status == 401:
            raise BackendError(
                tr("Anthropic rejected the key: check that ANTHROPIC_API_KEY is whole and still active.")
            )
        if exchange.status == 402 or (exchange.status == 400 and "credit balance" in message.lower()):
            raise BackendError(
                tr("Your Anthropic balance is empty: add credit in the Console, or set COURSE_BACKEND=sim.")
            )
        if exchange.status == 404 and message.startswith("model"):
            name = exchange.request.get("model")
            raise BackendError(
                tr(
                    "The model {name} is retired or closed to you: name another in a file set by COURSE_MODELS.",
                    name=name,
                )
            )
