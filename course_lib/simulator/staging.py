"""Failures and rare stop reasons on request, through the `x-simulate` header."""

from collections.abc import Mapping
from dataclasses import replace

from .compose import ServerReply
from .context import Context, Reply
from .wire import ApiError

HEADER = "x-simulate"
REFUSAL = "A refusal staged by the simulator."
_ERRORS = {"429": "This request would exceed your rate limit.", "500": "Internal server error", "529": "Overloaded"}
_STOPS = ("refusal", "pause_turn", "schema_enforcement_failed", "model_context_window_exceeded", "empty", "unknown")


def requested(headers: Mapping[str, str]) -> str:
    """Raise the error that this attempt asks for, or return the stop reason that it asks for.

    The header lists one outcome for each of the SDK's attempts, and the last one repeats: "529,ok" fails once.
    The SDK numbers its attempts itself, so the simulator keeps no count.
    """
    outcomes = [outcome.strip() for outcome in headers.get(HEADER, "ok").split(",")]
    if not set(outcomes) <= {"ok", *_ERRORS, *_STOPS}:
        raise ApiError(f"{HEADER}: expected a comma-separated list of ok, {', '.join([*_ERRORS, *_STOPS])}")
    attempt = headers.get("x-stainless-retry-count", "0")
    outcome = outcomes[min(int(attempt) if attempt.isdecimal() else 0, len(outcomes) - 1)]
    if outcome in _ERRORS:
        raise ApiError(_ERRORS[outcome], int(outcome))
    return outcome


def stage(outcome: str, reply: Reply, context: Context) -> Reply:
    match outcome:
        case "pause_turn" if isinstance(reply, ServerReply) and reply.blocks[0]["type"] == "server_tool_use":
            return ServerReply(blocks=reply.blocks[:1], stop=outcome)
        case "pause_turn" if context.turns[-1]["role"] == "user":
            return Reply(context.say("Still searching. "), stop=outcome)
        case "refusal":
            return Reply(stop=outcome)
        case "empty":
            return Reply(stop="end_turn")
        case "model_context_window_exceeded":
            return replace(reply, text=reply.text[: len(reply.text) // 2], calls=[], stop=outcome)
        case "schema_enforcement_failed":
            return replace(reply, calls=[replace(call, input={}) for call in reply.calls], stop=outcome)
        case "unknown":
            return replace(reply, stop="reason_from_the_future")
    return reply
