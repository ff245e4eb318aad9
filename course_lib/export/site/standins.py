"""Runs in the browser: takes the place of the SDK, and of the parts of the library that need other packages."""

import sys
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from functools import partial
from importlib import import_module
from types import ModuleType, SimpleNamespace
from typing import Any, NoReturn

from ...backends.recording import Exchange, Recording, note
from ...checks import standin
from ...language import current_language, tr
from ...simulator.api import Simulator
from ...simulator.stream import events
from ...simulator.usage import rough_count
from ...simulator.wire import MESSAGES, Answer, Api, Json
from . import agent
from .agent import NotHere

_OURS = (
    "agent memory tokens views views.pager views.png "
    "backends.clients backends.transport backends.observed_http backends.spending"
)
REPLACED = [
    *("anthropic", "anthropic.types", "IPython", "IPython.display", "matplotlib", "matplotlib.figure", "pydantic"),
    *(f"course_lib.{name}" for name in _OURS.split()),
]
_VIEWS = {"show": "trace", "open_trace": "expandable_trace", "open_ticket": "refund_desk"}
CARRIED = [  # what is imported only when it is needed
    *(f"course_lib.views.{module}" for module in _VIEWS.values()),
    *(f"course_lib.{module}" for module in ("refund_desk", "testing", "scenarios.router", "simulator.tools")),
]


def install(display: Callable[..., None]) -> None:
    for name in REPLACED:
        sys.modules[name] = ModuleType(name)
        vars(sys.modules[name]).update(__path__=[], __getattr__=_absent)
    folder = __file__.rpartition("/export/")[0]
    given: dict[str, Json] = {
        "anthropic": standin.ERRORS | {"types": sys.modules["anthropic.types"], "beta_tool": agent.Tool},
        "anthropic.types": standin.TYPES,
        "IPython.display": {"display": display},
        "course_lib.agent": {"Agent": agent.Agent, "tool": agent.Tool},
        "course_lib.backends.clients": {"connect": connect},
        "course_lib.backends.transport": {"client_for": standin.standin_client},
        "course_lib.tokens": {"count_tokens": rough_count},
        "course_lib.views": {"__path__": [f"{folder}/views"], "plot_context": _bars, "plot_cache": _bars},
    }
    for name, members in given.items():
        vars(sys.modules[name]).update(members)
    vars(agent)["__name__"] = "course_lib.agent.loop"  # by which a check knows a ready-made loop
    library = sys.modules["course_lib"]
    vars(library).update({name: _absent(name) for name, home in library._HOMES.items() if home.startswith("student")})
    for name in ("amounts", "markup"):
        import_module(f"course_lib.views.{name}")
    for name, module in _VIEWS.items():
        setattr(sys.modules["course_lib.views"], name, getattr(import_module(f"course_lib.views.{module}"), name))
    vars(sys.modules["course_lib.refund_desk"])["_client"] = lambda backend, api: nullcontext(_client(api))
    import_module("course_lib.testing.client").FakeApi.client = _client


def _absent(name: str) -> type:
    """Can be imported and subclassed, and says what is wrong when it is called."""
    if name.startswith("__"):
        raise AttributeError(name)

    def refuse(*args: object, **options: object) -> NoReturn:
        raise NotHere(name)

    return type(name, (), {"__init__": refuse})


def _bars(recording: Recording) -> None:
    """In place of a plot of the requests."""
    usages = [each.response["usage"] for each in recording.exchanges if "usage" in each.response]
    rows = [
        [usage.get(f"{kind}input_tokens") or 0 for kind in ("cache_read_", "cache_creation_", "")] for usage in usages
    ]
    share = sum(row[0] for row in rows) / (sum(map(sum, rows)) or 1)
    print(tr("Tokens in each request. ░ read from the cache ({share:.0%}), ▒ written, █ uncached", share=share))
    for step, row in enumerate(rows, 1):
        bar = (shade * round(24 * size / max(map(sum, rows))) for shade, size in zip("░▒█", row, strict=True))
        print(f"{step:>3} {sum(row):>7} {''.join(bar)}")


class _Client(standin.Anthropic):
    @property
    def beta(self) -> Any:
        return SimpleNamespace(messages=SimpleNamespace(tool_runner=partial(agent.tool_runner, self)))

    def create(self, *, stream: bool = False, **request: Any) -> Any:
        reply = super().create(**request)
        sent = (each for each in events(reply.to_dict()) if each["type"] != "ping")
        return (standin._Model(**each) for each in sent) if stream else reply


def _client(api: Api) -> Any:
    class Recorded(Api):
        def answer(self, path: str, request: Json, headers: Mapping[str, str]) -> Answer:
            answer = api.answer(path, request, headers)
            if path == MESSAGES:
                note(Exchange("sim", request, answer.status, answer.body))
            return answer

    return _Client(Recorded())


def connect(backend: str | None = None) -> Any:
    from ...scenarios.router import respond
    from ...simulator.tools import with_built_in_tools

    if backend not in (None, "sim"):
        raise NotHere(f"connect({backend!r})")
    return _client(Simulator(with_built_in_tools(respond), language=current_language()))
