"""A model that gives the replies of a recording, for as long as it is sent the recorded requests."""

from collections.abc import Iterator, Mapping
from os import PathLike
from os.path import commonprefix
from typing import Any

from ..backends.recording import Recording, without_secrets
from ..language import tr
from ..models import table
from ..simulator.blocks import as_blocks, essence
from ..simulator.wire import MESSAGES, Answer, Json, compact
from .client import NO_WAIT, Client, FakeApi, ScriptError

_ABSENT = object()
_BEFORE, _SHOWN = 40, 160  # characters of a value: before the first that differs, and in all


def replayed(recording: Recording | str | PathLike[str]) -> Client:
    """An `anthropic.Anthropic` that answers each recorded request once, and keeps what it was sent in `requests`."""
    return _Replay(recording if isinstance(recording, Recording) else Recording.load(recording)).client()


class _Replay(FakeApi):
    def __init__(self, recording: Recording) -> None:
        super().__init__()
        self._exchanges = list(recording.exchanges)
        self._unplayed = {i: _meaning(each.request) for i, each in enumerate(self._exchanges)}

    def _respond(self, request: Json, headers: Mapping[str, str]) -> Answer:
        sent = _meaning(request)
        with self._lock:
            # Any that is left may match, since spokes that run side by side ask in another order each time.
            for i, recorded in self._unplayed.items():
                if recorded == sent:
                    del self._unplayed[i]
                    return Answer(self._exchanges[i].status, self._exchanges[i].response, NO_WAIT)
            if (simulated := self._simulate(MESSAGES, request, headers)).status != 200:
                return simulated
            raise ScriptError(self._departure(sent))

    def _simulate(self, path: str, request: Json, headers: Mapping[str, str]) -> Answer:
        if isinstance(name := request.get("model"), str):  # a recorded model may be local, or retired by now
            request = request | {"model": table().priced_as(name)}
        return super()._simulate(path, request, headers)

    def _departure(self, sent: Json) -> str:
        number, total = len(self._exchanges) - len(self._unplayed) + 1, len(self._exchanges)
        if not self._unplayed:
            return tr(
                "The recording ran out: reply {number} was asked for, and it has only {total}. "
                "The request is in client.requests[-1].",
                number=number,
                total=total,
            )
        left = list(self._unplayed.values())
        nearest = next((each for each in left if each.get("messages", [])[:1] == sent["messages"][:1]), left[0])
        path, *values = next(_differences(nearest, sent, ""))
        recorded, got = _excerpts(values)
        return tr(
            "Request {number} departs from the recording at {path}:\n  recorded: {recorded}\n  sent:     {sent}",
            number=number,
            path=path.lstrip("."),
            recorded=recorded,
            sent=got,
        )


def _meaning(request: Json) -> Json:
    """A request without what can't change the reply: streaming, cache markers, nulls, and how text is spelt."""
    kept = {key: value for key, value in without_secrets(request).items() if value is not None}
    kept = {key: value for key, value in kept.items() if key not in ("stream", "cache_control")}
    try:
        for key in kept.keys() & {"system", "tools"}:
            kept[key] = [essence(block) for block in as_blocks(kept[key])]
        kept["messages"] = [
            message | {"content": [essence(block) for block in as_blocks(message["content"])]}
            for message in kept["messages"]
        ]
    except (AttributeError, KeyError, TypeError):  # a malformed request, which the validation will name
        return request
    return kept


def _differences(recorded: Any, sent: Any, path: str) -> Iterator[tuple[str, Any, Any]]:
    if isinstance(recorded, list) and isinstance(sent, list):
        recorded, sent = dict(enumerate(recorded)), dict(enumerate(sent))
    if isinstance(recorded, dict) and isinstance(sent, dict):
        for key in recorded | sent:
            yield from _differences(recorded.get(key, _ABSENT), sent.get(key, _ABSENT), f"{path}.{key}")
    elif recorded != sent:
        yield path, recorded, sent


def _excerpts(values: list[Any]) -> list[str]:
    texts = [tr("(nothing)") if value is _ABSENT else compact(value) for value in values]
    start = max(0, len(commonprefix(texts)) - _BEFORE)
    end = start + _SHOWN
    return [("…" if start else "") + text[start:end] + ("…" if len(text) > end else "") for text in texts]
