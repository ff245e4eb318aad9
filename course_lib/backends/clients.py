"""`connect()`: a real SDK client for the backend that the user chose."""

import os
import time
from typing import Any

import anthropic

from ..language import current_language, tr
from ..scenarios.router import respond
from ..simulator.api import Simulator
from ..simulator.cache import Clock
from ..simulator.tools import with_built_in_tools
from ..simulator.wire import Api
from ..tokens import count_tokens
from . import claude, spending
from .errors import BackendError
from .local import LocalApi
from .observed_http import AsyncWatchedClient, Observer, WatchedClient
from .transport import ApiTransport, isolated

_BACKENDS = ("sim", "local", "claude")


def connect(backend: str | None = None, *, clock: Clock | None = None) -> anthropic.Anthropic:
    """A client for "sim", "local" or "claude". With no name, COURSE_BACKEND decides, and then "sim".

    Each simulated client has a prompt cache of its own. `clock` returns the seconds by which its entries expire.
    """
    observer, http_options, sdk_options = _plan(backend, clock)
    client = anthropic.Anthropic(http_client=WatchedClient(observer, **http_options), **sdk_options)
    if observer.backend == "claude":
        claude.admit(client)
    return client


def connect_async(backend: str | None = None, *, clock: Clock | None = None) -> anthropic.AsyncAnthropic:
    """The same as `connect`, for code that uses `await`."""
    observer, http_options, sdk_options = _plan(backend, clock)
    client = anthropic.AsyncAnthropic(http_client=AsyncWatchedClient(observer, **http_options), **sdk_options)
    if observer.backend == "claude":
        claude.admit(client)
    return client


def chosen_backend(backend: str | None = None) -> str:
    name = (backend or os.environ.get("COURSE_BACKEND", "")).strip().lower() or "sim"
    if name not in _BACKENDS:
        known = ", ".join(_BACKENDS)
        raise BackendError(
            tr(
                "There is no backend {name!r}: connect() and COURSE_BACKEND take one of {known}.",
                name=name,
                known=known,
            )
        )
    return name


def simulator(clock: Clock | None = None) -> Simulator:
    return Simulator(
        with_built_in_tools(respond), count_tokens, language=current_language(), clock=clock or time.monotonic
    )


def _plan(backend: str | None, clock: Clock | None) -> tuple[Observer, dict[str, Any], dict[str, Any]]:
    name = chosen_backend(backend)
    if clock is not None and (name != "sim" or not callable(clock)):
        raise BackendError(
            tr('Only the simulator takes a clock, a function that returns seconds: connect("sim", clock=lambda: 0).')
        )
    if name == "claude":
        return claude.Paid(name), {}, {}
    api: Api = simulator(clock) if name == "sim" else LocalApi.from_settings()
    observer = spending.Estimate(name) if name == "sim" and backend is None else Observer(name)
    return observer, {"transport": ApiTransport(api), "trust_env": False}, isolated()
