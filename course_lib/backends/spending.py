"""What this process has spent on Claude, the cap on it, and what its simulated requests would have cost."""

import math
import os
import threading
from dataclasses import dataclass

from ..language import tr
from ..models import table
from .errors import BackendError
from .observed_http import Observer
from .recording import Exchange


@dataclass
class Tally:
    calls: int = 0
    dollars: float = 0.0


simulated = Tally()  # only of the clients that follow COURSE_BACKEND: the others stay on the simulator
spent = Tally()  # includes what is set aside for requests in flight
_lock = threading.Lock()


def cap() -> float:
    setting = os.environ.get("COURSE_SPEND_CAP", "").strip() or "1"
    try:
        dollars = float(setting.strip("$"))
    except ValueError:
        dollars = math.nan
    if not 0 <= dollars < math.inf:
        raise BackendError(
            tr("COURSE_SPEND_CAP must be a number of dollars, written like 2.50, not {setting!r}.", setting=setting)
        )
    return dollars


def set_aside(dollars: float) -> None:
    """Count a request at the most that it can cost, so that requests made at once can't overrun the cap together."""
    with _lock:
        if spent.dollars + dollars > (limit := cap()):
            raise BackendError(
                tr(
                    "Stopped at the spending cap of ${limit:.2f}: ${dollars:.2f} is spent and this request could cost "
                    "${dollars2:.2f}, so lower max_tokens or raise COURSE_SPEND_CAP.",
                    limit=limit,
                    dollars=spent.dollars,
                    dollars2=dollars,
                )
            )
        spent.calls += 1
        spent.dollars += dollars


def settle(held: float, cost: float) -> None:
    with _lock:
        spent.dollars += cost - held


def cost_of(exchange: Exchange) -> float:
    model = table().find(str(exchange.request.get("model") or exchange.response.get("model")))
    return model.cost(exchange.response.get("usage") or {}) if model else 0.0


class Estimate(Observer):
    def after(self, exchange: Exchange, held: float) -> None:
        if "usage" in exchange.response:
            with _lock:
                simulated.calls += 1
                simulated.dollars += cost_of(exchange)
