"""A model that gives the replies that a test wrote for it."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from pydantic import BaseModel

from ..language import tr
from ..models import table
from ..simulator.blocks import of_type, text_in
from ..simulator.context import Call
from ..simulator.usage import Meter
from ..simulator.wire import ERROR_TYPES, MESSAGES, Answer, Json, compact, digest
from ..tokens import count_tokens
from .client import NO_WAIT, Client, FakeApi, ScriptError

_ERROR_TYPES = {401: "authentication_error", 402: "billing_error"} | ERROR_TYPES


@dataclass(frozen=True)
class Message:
    content: list[Json]
    fields: Json


Part: TypeAlias = str | Call | BaseModel
Outcome: TypeAlias = Message | Answer | Exception
Fixed: TypeAlias = Part | Sequence[Part | Json] | Outcome
Function: TypeAlias = Callable[[Json], Fixed]


def scripted(*replies: Fixed | Function) -> Client:
    """An `anthropic.Anthropic` that gives these replies in order, and keeps what it was sent in `requests`.

    A reply is text, a `call`, a pydantic object, a list of those, a `reply`, an `error`, an exception for the
    connection to raise, or a function from the request to any of these. A function in last place answers all the rest.
    """
    return _Script([each if callable(each) else _outcome(each) for each in replies]).client()


def call(name: str, /, **arguments: Any) -> Call:
    """A call of the tool with this name."""
    if not isinstance(name, str):
        raise TypeError(tr('call() takes the name of a tool, as in call("add", a=2, b=3).'))
    return Call(name, json.loads(compact(arguments)))


def reply(*content: Part | Json, **fields: Any) -> Message:
    """A reply with fields of its own, such as `stop_reason` or `usage`. A dict in the content is a block as it is."""
    known = ("id", "model", "stop_reason", "stop_sequence", "stop_details", "usage", "container", "context_management")
    if unknown := sorted(fields.keys() - set(known)):
        raise TypeError(tr("A reply has no field {name}. It has: {known}.", name=unknown[0], known=", ".join(known)))
    return Message(*json.loads(compact([[_block(part) for part in content if part != ""], fields])))


def error(status: int, message: str = "A scripted error.", *, retry_after: float | None = None) -> Answer:
    """An error of the API. Unless `retry_after` gives seconds, a client that retries it does not wait."""
    if status not in range(400, 600):
        raise ValueError(tr("error() takes an HTTP status from 400 to 599, not {status!r}.", status=status))
    kind = _ERROR_TYPES.get(status, _ERROR_TYPES[400 if status < 500 else 500])
    headers = NO_WAIT if retry_after is None else {"retry-after": str(retry_after)}
    return Answer(status, {"type": "error", "error": {"type": kind, "message": message}}, headers)


def _block(part: object) -> Json:
    if isinstance(part, Call):
        return {"type": "tool_use", "name": part.name, "input": part.input}
    if isinstance(part, BaseModel):
        return {"type": "text", "text": part.model_dump_json(by_alias=True)}
    if isinstance(part, str):
        return {"type": "text", "text": part}
    if isinstance(part, dict) and "type" in part:
        return part
    raise _not_a_reply(part)


def _outcome(given: object) -> Outcome:
    if isinstance(given, Message | Answer | Exception):
        return given
    if isinstance(given, list | tuple):
        return reply(*given)
    if isinstance(given, str | Call | BaseModel):
        return reply(given)
    raise _not_a_reply(given)


def _not_a_reply(given: object) -> TypeError:
    return TypeError(
        tr(
            "{given!r:.80} is not a reply. Give text, call(...), a list of those, reply(...) or error(...). "
            "For a JSON answer, give json.dumps(...).",
            given=given,
        )
    )


class _Script(FakeApi):
    def __init__(self, steps: list[Outcome | Function]) -> None:
        super().__init__()
        self._steps, self._taken = steps, 0
        self._paused: list[str] = []  # the texts of paused replies, which may come back as a request's last message

    def _respond(self, request: Json, headers: Mapping[str, str]) -> Answer:
        simulated = self._simulate(MESSAGES, self._resumed(request), headers)
        if simulated.status != 200:
            return simulated
        number, step = self._next(is_retry=headers.get("x-stainless-retry-count", "0") != "0")
        if callable(step):
            try:
                step = _outcome(step(json.loads(compact(request))))
            except Exception as cause:  # the SDK would retry it, and report "Connection error"
                text = tr("The function for reply {number} failed: {cause!r}", number=number, cause=cause)
                raise ScriptError(text) from cause
        if isinstance(step, Exception):
            raise step
        if isinstance(step, Answer):
            return step
        return Answer(200, self._message(step, simulated.body, number), simulated.headers)

    def _next(self, is_retry: bool) -> tuple[int, Outcome | Function]:
        with self._lock:
            total = len(self._steps)
            # The SDK's own retries meet a final error again, so that it is that error which the caller sees.
            if self._taken >= total and not (total and (is_retry or callable(self._steps[-1]))):
                raise ScriptError(
                    tr(
                        "The script ran out: reply {number} was asked for, and it has only {total}. "
                        "The request is in client.requests[-1].",
                        number=total + 1,
                        total=total,
                    )
                )
            self._taken += 1
            return self._taken, self._steps[min(self._taken, total) - 1]

    def _message(self, step: Message, empty: Json, number: int) -> Json:
        name = digest(empty["id"], str(number))
        content = [
            {"id": f"toolu_{name}{i}"} | block if block["type"] == "tool_use" else block
            for i, block in enumerate(step.content)
        ]
        stop = step.fields.get("stop_reason", "tool_use" if of_type(content, "tool_use") else "end_turn")
        if stop == "pause_turn" and not of_type(content, "server_tool_use"):
            self._paused.append(text_in(content))
        details = {"type": "refusal", "category": None, "explanation": None} if stop == "refusal" else None
        written = Meter(count_tokens, table().priced(empty["model"])).output(content)
        usage = {key: value for key, value in empty["usage"].items() if key != "iterations"}  # not of this reply
        usage |= {"output_tokens": written} | step.fields.get("usage", {})
        message = {"id": f"msg_{name}", "content": content, "stop_reason": stop, "stop_details": details}
        return empty | message | step.fields | {"usage": usage}

    def _resumed(self, request: Json) -> Json:
        """The simulator knows a paused turn by its server tool, and would take one of plain text for a prefill."""
        match request.get("messages"):
            case [*_, {"role": "assistant", "content": content}] as messages:
                if any(compact(text)[1:-1] in compact(content) for text in self._paused):
                    return request | {"messages": [*messages, {"role": "user", "content": "."}]}
        return request
