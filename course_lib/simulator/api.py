"""The simulator: validates a request, asks a policy what to say, and answers as the Messages API does."""

import time
from collections.abc import Mapping
from dataclasses import dataclass

from ..models import Model
from . import staging
from .blocks import is_custom, of_type
from .cache import Cache, Clock
from .compose import constrain, cut_at_sequence, cut_to_fit, to_blocks
from .context import Context, Policy, Reply, Turns
from .prefix import Prefixes
from .prompt import Reader
from .usage import CLOSING, Counter, Meter, rough_count
from .wire import COUNT_TOKENS, Answer, ApiError, Json, digest


@dataclass
class Simulator:
    """The same request always gets the same content. Only its `usage` depends on earlier ones, through the cache."""

    policy: Policy
    count: Counter = rough_count
    language: str = "en"
    clock: Clock = time.monotonic  # seconds, by which cache entries expire

    def __post_init__(self) -> None:
        self._cache = Cache(self.clock)
        self._reader = Reader(self.count)

    def answer(self, path: str, request: Json, headers: Mapping[str, str]) -> Answer:
        try:
            body = self._body(path, request, staging.requested(headers), _api_key(headers))
        except ApiError as error:
            return error.answer()
        return Answer(200, body, {"request-id": f"req_{digest(str(body))}"})

    def _body(self, path: str, request: Json, staged: str, api_key: str) -> Json:
        read, meter = self._reader.read(path, request)
        context, history, model = self._context(request, read.turns), read.history, meter.model
        prompt = meter.total(request, read.turns, read.weight)
        if path == COUNT_TOKENS:
            return {"input_tokens": prompt}
        if prompt > model.window:
            raise ApiError(f"prompt is too long: {prompt} tokens > {model.window} maximum")

        reply = staging.stage(staged, constrain(self.policy(context), context), context)
        content = _thinking(reply, context, model) + to_blocks(reply, history.fingerprint)
        content, sequence = cut_at_sequence(content, request.get("stop_sequences") or [])
        stop = "stop_sequence" if sequence else reply.stop or ("tool_use" if reply.calls else "end_turn")
        room = min(request["max_tokens"], model.window - prompt)
        if (written := meter.output(content)) > room:
            content, sequence, written = cut_to_fit(content, room, meter), None, room
            stop = "max_tokens" if room == request["max_tokens"] else "model_context_window_exceeded"
        for block in of_type(content, "thinking"):
            if (request.get("thinking") or {}).get("display") == "omitted":
                block["thinking"] = ""
            block["signature"] = history.sign(block["thinking"])
        refusal = {"type": "refusal", "category": None, "explanation": "A refusal staged by the simulator."}
        return {
            "id": f"msg_{history.fingerprint}",
            "type": "message",
            "role": "assistant",
            "model": request["model"],
            "content": content,
            "stop_reason": stop,
            "stop_sequence": sequence,
            "stop_details": refusal if stop == "refusal" else None,
            "usage": self._bill(request, read.prefixes, meter, prompt, api_key) | {"output_tokens": written},
        }

    def _context(self, request: Json, turns: Turns) -> Context:
        if all(map(is_custom, request.get("tools") or [])) and "system" not in turns.texts:
            return Context(request, turns, self.language)
        from .built_in import BuiltInContext

        return BuiltInContext(request, turns, self.language)

    def _bill(self, request: Json, prefixes: Prefixes, meter: Meter, prompt: int, api_key: str) -> Json:
        if not (marked := prefixes.breakpoints(request)):
            return {"input_tokens": prompt, "cache_creation_input_tokens": 0, "cache_read_input_tokens": 0}
        breakpoints = {}
        for length, lifetime in marked.items():
            size = (prompt if length == len(prefixes) else meter.prompt(prefixes.as_request(length, request))) - CLOSING
            if size >= meter.model.cache_minimum:
                breakpoints[length] = (lifetime, size)
        return self._cache.bill(request, prefixes, breakpoints, prompt, api_key)


def _api_key(headers: Mapping[str, str]) -> str:
    return headers.get("x-api-key") or headers.get("authorization", "").removeprefix("Bearer ")


def _thinking(reply: Reply, context: Context, model: Model) -> list[Json]:
    asked = (context.request.get("thinking") or {}).get("type", "disabled") != "disabled"
    if not (model.always_thinks or asked) or not (reply.text or reply.calls):
        return []
    thought = reply.thought or (
        context.say("The next step needs a tool.") if reply.calls else context.say("I can reply from what is here.")
    )
    return [{"type": "thinking", "thinking": thought}]
