"""The most that a request to Claude should cost, judged before it is sent."""

from typing import Any

from ..models import table
from ..simulator.wire import Json, compact
from ..tokens import count_tokens

_MARGIN = 1.7  # Claude's tokens for one of o200k_base's, with room to spare
_HIDDEN_PROMPT = 1000  # tokens that the API may add by itself
_PICTURE = 5000  # the API scales a picture down until it takes fewer tokens than this
# What the server fetches has no bound that a request shows, so these two are allowances.
_FETCHED = 10_000  # tokens for one use of a server tool, or one document given by address
_USES = 5  # of a server tool that has no `max_uses`
_SERVER_TOOLS = ("web_search", "web_fetch", "code_execution", "mcp_toolset", "advisor")


def most_it_can_cost(request: Json, kept_on_server: int = 0) -> float:
    """Dollars. `kept_on_server` is the tokens of a thread that the request continues and does not repeat."""
    unread: list[int] = []
    text = compact(_without_media(request, unread))
    served = [tool for tool in request.get("tools") or [] if str(tool.get("type")).startswith(_SERVER_TOOLS)]
    searches = sum(_uses(tool) for tool in served if tool["type"].startswith("web_search"))
    prompt = count_tokens(text) * _MARGIN + _HIDDEN_PROMPT + sum(unread) + kept_on_server
    prompt += _FETCHED * sum(map(_uses, served))

    usage: Json = {"input_tokens": prompt}
    if '"cache_control"' in text:
        for_an_hour = prompt if '"ttl":"1h"' in text else 0
        usage = {"cache_creation_input_tokens": prompt, "cache_creation": {"ephemeral_1h_input_tokens": for_an_hour}}

    dollars = searches * table().priced(request["model"]).web_search
    for changes in _passes(request, served):
        asked = request | {key: value for key, value in changes.items() if value is not None}
        billed = usage | {key: asked.get(key) for key in ("speed", "inference_geo")}
        dollars += table().priced(asked["model"]).cost(billed | {"output_tokens": max(0, asked["max_tokens"])})
    return dollars


def _passes(request: Json, served: list[Json]) -> list[Json]:
    """Each time that a model may read the prompt and write, as the fields in which that differs from the request."""
    passes: list[Json] = [{}]
    edits = (request.get("context_management") or {}).get("edits") or []
    if request.get("compaction") or any(edit["type"].startswith("compact") for edit in edits):
        passes.append({})
    fallbacks = request.get("fallbacks") or []
    passes += fallbacks if isinstance(fallbacks, list) else [{"model": ""}]  # the server chooses, so the dearest
    return passes + [tool for tool in served if tool["type"].startswith("advisor")]


def _uses(tool: Json) -> int:
    return max(0, int(tool.get("max_uses") or _USES))


def _without_media(value: Any, unread: list[int]) -> Any:
    """Leaves out the blocks whose text says nothing of their size, and adds their tokens to `unread`."""
    match value:
        case {"type": "image", "source": _}:
            unread.append(_PICTURE)
        case {"type": "document", "source": {"type": "url" | "file"}}:
            unread.append(_FETCHED)
        case dict():
            return {key: _without_media(each, unread) for key, each in value.items()}
        case list():
            return [_without_media(each, unread) for each in value]
        case _:
            return value
    return value.get("cache_control") and {"cache_control": value["cache_control"]}
