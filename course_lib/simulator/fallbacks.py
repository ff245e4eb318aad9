"""`fallbacks`: after a refusal, the server puts the same request to the next model in a list."""

from collections.abc import Callable
from itertools import pairwise

from .validate import validate
from .wire import MESSAGES, ApiError, Json


def answer(path: str, request: Json, attempt: Callable[[Json, str], Json], staged: str) -> Json:
    """A staged refusal is the first model's alone."""
    validate(path, request)
    requests = [request, *(_for_fallback(request, entry) for entry in request["fallbacks"])]
    for i, each in enumerate(requests[1:]):
        try:
            validate(path, each)
        except ApiError as error:
            raise ApiError(f"fallbacks.{i}.{error}", error.status) from None
    replies = [attempt(request, staged)]
    for each in requests[1:]:
        if replies[-1]["stop_reason"] == "refusal":
            replies.append(attempt(each, "ok"))
    *refused, last = replies
    if not refused:
        return last
    trigger = {"type": "refusal", "category": None}
    hops = [
        {"type": "fallback", "from": {"model": one["model"]}, "to": {"model": other["model"]}, "trigger": trigger}
        for one, other in pairwise(replies)
    ]
    passes = [each for reply in replies for each in reply["usage"].get("iterations") or [iteration(reply)]]
    passes[-1]["type"] = "fallback_message"
    return last | {"content": hops + last["content"], "usage": last["usage"] | {"iterations": passes}}


def iteration(message: Json) -> Json:
    """A message's entry in `usage.iterations`."""
    counts = {key: value for key, value in message["usage"].items() if key.endswith(("_tokens", "cache_creation"))}
    return {"type": "message", "model": message["model"], **counts}


def _for_fallback(request: Json, entry: Json) -> Json:
    changed = request | entry | {"max_tokens": entry.get("max_tokens") or request["max_tokens"]}
    if entry.get("output_config"):
        changed["output_config"] = (request.get("output_config") or {}) | entry["output_config"]
    if "thinking" not in entry:
        try:
            validate(MESSAGES, changed)
        except ApiError:  # a model that lacks the request's kind of thinking uses its own default
            changed["thinking"] = None
    return changed
