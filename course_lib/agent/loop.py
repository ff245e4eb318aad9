"""The agent loop (lesson 01), with a name for every way out of it (lesson 03)."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import anthropic
from anthropic.types import Message

from ..models import model_id
from .conversation import Conversation
from .layers import Layer, NoRoom
from .tools import UNKNOWN, Toolbox, result

_MOST_ROOM = 21_000  # the SDK refuses a larger max_tokens without streaming
_MOST_CUTS = 3
_MOST_PAUSES = 5


@dataclass
class Run:
    """How a run went. `messages` is always a history that the API accepts."""

    status: str = "running"  # "done" for a complete answer; otherwise why the run stopped
    text: str = ""  # the model's latest words: the answer only if the status is "done"
    reason: str = ""  # the status as a sentence
    steps: int = 0  # requests made
    messages: list[Any] = field(default_factory=list, repr=False)

    def _stop(self, status: str, reason: str) -> "Run":
        self.status, self.reason = status, reason
        return self


class Agent:
    def __init__(
        self,
        client: anthropic.Anthropic,
        *,
        tools: Iterable[Callable[..., Any]] = (),
        system: str | None = None,
        model: str | None = None,
        memory: Iterable[Layer] = (),
        cache: bool = False,
        max_steps: int = 50,
        max_tokens: int = 4096,
        max_result_chars: int = 20_000,
    ) -> None:
        if min(max_steps, max_tokens, max_result_chars) < 1:
            raise ValueError("max_steps, max_tokens and max_result_chars must be at least 1.")
        self._client = client
        self._memory = list(memory)
        self._tools = Toolbox([*tools, *(each for layer in self._memory for each in layer.tools())], max_result_chars)
        self._system = system
        self._model = model or model_id("balanced")
        self._options: dict[str, Any] = {"cache_control": {"type": "ephemeral"}} if cache else {}
        self._max_steps = max_steps
        self._max_tokens = max_tokens

    def run(self, task: str, *, conversation: Conversation | None = None) -> Run:
        """Work on a task. Given a conversation, add the task to its history, and save there as the work goes on."""
        if not task.strip():
            raise ValueError("The task is empty.")
        return self._start(conversation, [{"role": "user", "content": task}])

    def resume(self, conversation: Conversation) -> Run:
        """Go on from where a conversation stopped. None of its saved calls is run again."""
        if not (messages := conversation.messages):
            raise ValueError(f"There is nothing to resume: no history is saved in {conversation.path}.")
        if (answer := _final_answer(messages[-1])) is not None:
            return Run("done", answer, "The model had already finished its answer.", messages=messages)
        return self._start(conversation, [])

    def _start(self, conversation: Conversation | None, new: list[Any]) -> Run:
        prefix = self._prefix()
        bound = {key: prefix[key] for key in ("system", "tools") if key in prefix}
        run = Run(messages=(conversation.load(**bound) if conversation else []) + new)

        def save() -> None:
            if conversation:
                conversation.save(run.messages, **bound)

        try:
            save()
            self._loop(run, prefix, save)
        except NoRoom as error:
            run._stop("no_room", str(error))
        except anthropic.APIError as error:  # the SDK has already retried whatever is worth retrying
            run._stop("api_error", f"The request failed: {error.message}")
        except KeyboardInterrupt:
            run._stop("interrupted", "The run was interrupted.")
        save()
        return run

    def _prefix(self) -> dict[str, Any]:
        """What every request of one run has in common."""
        system = "\n\n".join(filter(None, [self._system, *(layer.prompt() for layer in self._memory)]))
        prefix = {"model": self._model, "system": system, "tools": self._tools.schemas}
        return {key: value for key, value in prefix.items() if value}

    def _fit(self, run: Run, prefix: dict[str, Any]) -> None:
        reminder = "\n\n".join(filter(None, (layer.reminder() for layer in self._memory)))
        for layer in self._memory:
            run.messages = layer.fit(self._client, prefix | {"messages": run.messages}, reminder)

    def _loop(self, run: Run, prefix: dict[str, Any], save: Callable[[], None]) -> Run:
        room, cuts, pauses = self._max_tokens, 0, 0
        while run.steps < self._max_steps:
            self._fit(run, prefix)
            save()
            run.steps += 1
            reply = self._client.messages.create(messages=run.messages, max_tokens=room, **prefix, **self._options)
            run.text = _text_of(reply) or ("" if reply.stop_reason == "end_turn" else run.text)
            calls = [block.to_dict() for block in reply.content or [] if block.type == "tool_use"]
            match reply.stop_reason:
                case "end_turn" if not calls:
                    _remember(run, reply)
                    return run._stop("done", "The model finished its answer.")
                case "tool_use" if calls:
                    _remember(run, reply)
                    self._act(run, calls, save)
                    cuts = pauses = 0
                case "max_tokens" if cuts < _MOST_CUTS and room < _MOST_ROOM:  # a cut call is never run or kept
                    room, cuts = min(room * 2, _MOST_ROOM), cuts + 1
                case "pause_turn" if pauses < _MOST_PAUSES and not calls:
                    _remember(run, reply)
                    pauses += 1
                case "end_turn" | "tool_use" | "done" | None:
                    return run._stop("bad_reply", f"The reply does not match its stop_reason, {reply.stop_reason}.")
                case other:
                    details = reply.stop_details and reply.stop_details.explanation
                    return run._stop(other, f"The reply ended with {other}. {details or ''}".strip())
        return run._stop("step_limit", f"The work was unfinished after {run.steps} steps, the limit.")

    def _act(self, run: Run, calls: list[Any], save: Callable[[], None]) -> None:
        """Answer all the calls in one message. It is written first, so that a crash leaves no call open."""
        results = [result(call, "Not run: the run was interrupted.", failed=True) for call in calls]
        run.messages.append({"role": "user", "content": results})
        for i, call in enumerate(calls):
            results[i] = result(call, UNKNOWN, failed=True)
            save()
            results[i] = self._tools.answer(call)
        save()


def _text_of(reply: Message) -> str:
    return "".join(block.text for block in reply.content or [] if block.type == "text")


def _final_answer(message: Any) -> str | None:
    """The text of a saved reply that ended its turn. A paused reply has a server's call that is still open."""
    if message["role"] != "assistant":
        return None
    if isinstance(blocks := message["content"], str):
        return blocks
    answered = [block.get("tool_use_id") for block in blocks]
    if any(block["type"] == "server_tool_use" and block["id"] not in answered for block in blocks):
        return None
    return "".join(block["text"] for block in blocks if block["type"] == "text")


def _remember(run: Run, reply: Message) -> None:
    """Keep the whole reply, thinking included, but nothing empty: the API would refuse it next time."""
    blocks = [block.to_dict(exclude_none=True) for block in reply.content or [] if block.type != "text" or block.text]
    if any(block["type"] != "text" or str(block["text"]).strip() for block in blocks):
        run.messages.append({"role": "assistant", "content": blocks})
