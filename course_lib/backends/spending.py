"""What the user has spent on Claude, the cap on it, and what this process's simulated requests would have cost."""

import math
import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from ..language import tr
from ..models import table
from .errors import BackendError
from .observed_http import Hold, Observer
from .recording import Exchange

_PERIOD = 24 * 60 * 60
_DEFAULT_FILE = "~/.agent-loop-course/spending.sqlite"


@dataclass
class Tally:
    calls: int = 0
    dollars: float = 0.0


simulated = Tally()  # only of the clients that follow COURSE_BACKEND: the others stay on the simulator
spent = Tally()  # on Claude by this process alone; includes what is set aside for requests in flight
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


def left() -> float:
    """Dollars that all of the user's processes together may still spend."""
    if not _file().exists():
        return cap()
    with _charges() as charges:
        return max(0.0, cap() - _total(charges))


def summary() -> str:
    return tr(
        "${left:.2f} is left of the spending cap of ${limit:.2f}, which covers all your notebooks for the last "
        "24 hours. To raise it, set COURSE_SPEND_CAP to more dollars.",
        left=math.floor(round(left() * 100, 6)) / 100,
        limit=cap(),
    )


def set_aside(dollars: float) -> Hold:
    """Charge the most that a request can cost before it is sent, so that a process that dies has already paid."""
    if dollars <= (limit := cap()):
        with _charges() as charges:
            if _total(charges) + dollars <= limit:
                row = charges.execute("INSERT INTO charges VALUES (NULL, ?, ?)", (time.time(), dollars)).lastrowid
                _count(spent, 1, dollars)
                return Hold(row, dollars)
    stopped = tr(
        "Stopped: this request could cost ${dollars:.2f}. A lower max_tokens makes that less.",
        dollars=math.ceil(dollars * 100) / 100,
    )
    raise BackendError(f"{stopped} {summary()}")


def settle(hold: Hold, cost: float) -> None:
    # If the file fails now, the larger charge stands. That is better than losing a reply that is paid for.
    with suppress(BackendError), _charges() as charges:
        charges.execute("UPDATE charges SET dollars = ? WHERE id = ?", (cost, hold.id))
    _count(spent, 0, cost - hold.dollars)


def cost_of(exchange: Exchange) -> float:
    model = table().priced(str(exchange.request.get("model") or exchange.response.get("model")))
    return model.cost(exchange.response.get("usage") or {})


class Estimate(Observer):
    def after(self, exchange: Exchange, hold: Hold | None) -> None:
        if "usage" in exchange.response:
            _count(simulated, 1, cost_of(exchange))


def _count(tally: Tally, calls: int, dollars: float) -> None:
    with _lock:
        tally.calls += calls
        tally.dollars += dollars


def _file() -> Path:
    return Path(os.environ.get("COURSE_SPEND_FILE", "").strip() or _DEFAULT_FILE).expanduser()


@contextmanager
def _charges() -> Iterator[sqlite3.Connection]:
    """The file of charges, in a transaction that keeps other threads and processes waiting."""
    path = _file()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=30)) as charges, charges:
            charges.execute("BEGIN IMMEDIATE")
            charges.execute("CREATE TABLE IF NOT EXISTS charges (id INTEGER PRIMARY KEY, time REAL, dollars REAL)")
            yield charges
    except (OSError, sqlite3.Error) as error:
        raise BackendError(
            tr(
                "The spending cap can't keep its count in {path} ({error}): mend or delete that file, or name another "
                "in COURSE_SPEND_FILE.",
                path=path,
                error=error,
            )
        ) from None


def _total(charges: sqlite3.Connection) -> float:
    since = time.time() - _PERIOD
    return float(charges.execute("SELECT TOTAL(dollars) FROM charges WHERE time > ?", (since,)).fetchone()[0])
