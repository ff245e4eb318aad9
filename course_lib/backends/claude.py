"""The paid backend: a warning, a spending cap, and a sentence for each usual way that an account fails."""

import sys
from functools import cache

import anthropic

from ..language import tr
from ..models import table
from ..simulator.wire import MESSAGES, Json, compact
from ..tokens import count_tokens
from . import spending
from .errors import BackendError
from .observed_http import Observer
from .recording import Exchange

_MARGIN = 1.7  # Claude's tokens for one of o200k_base's, with room to spare
_HIDDEN_PROMPT = 1000  # tokens that the API may add by itself


def admit(client: anthropic.Anthropic | anthropic.AsyncAnthropic) -> None:
    if not (client.api_key or client.auth_token or client.credentials):
        raise BackendError(tr("Claude needs a key: set ANTHROPIC_API_KEY before you start the course."))
    _warn_once()


@cache
def _warn_once() -> None:
    limit = spending.cap()
    print(
        tr("Requests to Claude cost money. This process stops at ${limit:.2f} (COURSE_SPEND_CAP).", limit=limit),
        file=sys.stderr,
    )


class Paid(Observer):
    reads_requests = True

    def before(self, path: str, request: Json) -> float:
        if path.endswith(("/batches", "/v1/complete")) and request:
            raise BackendError(
                tr("The spending cap can't follow {path}, so use a client of your own for it.", path=path)
            )
        if not path.endswith(MESSAGES):
            return 0.0
        name = str(request.get("model"))
        if (model := table().find(name)) is None:
            raise BackendError(
                tr("The spending cap has no price for {name}: add it in a file named by COURSE_MODELS.", name=name)
            )
        text = compact(request)
        prompt = "cache_creation_input_tokens" if '"cache_control"' in text else "input_tokens"
        most = {prompt: count_tokens(text) * _MARGIN + _HIDDEN_PROMPT, "output_tokens": request.get("max_tokens")}
        spending.set_aside(held := model.cost(most))
        return held

    def after(self, exchange: Exchange, held: float) -> None:
        if not held:
            return
        if exchange.status >= 300 or exchange.response.get("error") == {"type": "not_sent"}:
            spending.settle(held, 0.0)
        elif exchange.response.get("stop_reason"):
            spending.settle(held, spending.cost_of(exchange))
        # A reply that broke off was billed for an unknown amount, so all that was set aside stays spent.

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
