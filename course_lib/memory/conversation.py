"""A conversation in a file, to be continued, resumed after a crash, or forked (lesson 10)."""

import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..agent.history import answered, blocks_of, without_thinking
from .log_file import LogFile, checksum

_THINKING = ("thinking", "redacted_thinking")


class ConversationError(Exception):
    """A conversation's file can't be read or written. The message names the file and the cause."""


class Conversation:
    """Opens the file at `path`. If there is none, the conversation is empty, and its first save makes one."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).absolute()
        self._messages: list[Any] = []
        self._prefix = 0  # stands for the system prompt and the tools that the thinking is bound to
        self._steps: list[tuple[list[Any], int, int]] = []  # for each reply: a history, its place there, the prefix
        self._log = LogFile(self.path)
        try:
            for record in self._log.read():
                self._apply(record)
        except (OSError, ValueError) as error:
            raise ConversationError(f"Can't open {self.path}: {error}.") from None

    @property
    def messages(self) -> list[Any]:
        """A copy of the saved history. A call that was saved with no result is answered as unknown."""
        return answered(self._messages)

    @property
    def steps(self) -> int:
        """How many replies have been saved, even if the history has been shortened since."""
        return len(self._steps)

    def load(self, *, system: Any = None, tools: Iterable[Any] = ()) -> list[Any]:
        """The history to send with this system prompt and these tools. Thinking that is bound to others is left out."""
        if _prefix_of(system, tools) == self._prefix:
            return self.messages
        return without_thinking(self.messages)

    def save(self, messages: Iterable[Any], *, system: Any = None, tools: Iterable[Any] = ()) -> None:
        """Make this the saved history. It is on the disk when the call returns."""
        self._write(json.loads(json.dumps(list(messages), default=_as_dict)), _prefix_of(system, tools))

    def fork(self, path: str | os.PathLike[str], *, step: int | None = None) -> "Conversation":
        """Copy the history into a new file: all of it, or as it was after `step` replies and their results."""
        messages, prefix = self._messages, self._prefix
        if step is not None and not 0 <= step <= self.steps:
            raise ValueError(f"There is no step {step}. This conversation has steps 0 to {self.steps}.")
        if step is not None and self._steps:
            messages, place, prefix = self._steps[max(step - 1, 0)]
            messages = messages[: place + 1 + bool(blocks_of(messages[place], "tool_use")) if step else place]
        try:
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            Path(path).touch(exist_ok=False)
        except OSError as error:
            raise ConversationError(f"Can't fork into {path}: {error.strerror}. A fork takes a new file.") from None
        branch = Conversation(path)
        branch._write(answered(messages), prefix)
        return branch

    def _write(self, messages: list[Any], prefix: int) -> None:
        if not all(map(_is_message, messages)):
            raise ValueError("Each message must be a dict with a role, and with text or a list of blocks as content.")
        if (messages, prefix) == (self._messages, self._prefix):
            return
        same = [old == new for old, new in zip(self._messages, messages, strict=False)]
        keep = [*same, False].index(False)
        record = {"keep": keep, "add": messages[keep:], "prefix": prefix}
        try:
            self._log.append(record)
        except OSError as error:
            raise ConversationError(f"Can't save {self.path}: {error}.") from None
        self._apply(record)

    def _apply(self, record: dict[str, Any]) -> None:
        old, keep = self._messages, record["keep"]
        self._messages, self._prefix = old[:keep] + record["add"], record["prefix"]
        if self._steps and self._steps[-1][0] is old and keep > (place := self._steps[-1][1]):
            self._steps[-1] = (self._messages, place, self._prefix)  # the latest reply's results may have come in
        rewritten = [_identity(each) for each in old[keep:] if each["role"] == "assistant"]
        for place, message in enumerate(record["add"], keep):
            if message["role"] == "assistant" and _identity(message) not in rewritten:
                self._steps.append((self._messages, place, self._prefix))


def _prefix_of(system: Any, tools: Iterable[Any]) -> int:
    return checksum([system or None, list(tools)])


def _as_dict(block: Any) -> Any:
    if not hasattr(block, "to_dict"):
        raise ValueError(f"A history can hold JSON and the SDK's blocks, but not a {type(block).__name__}.")
    return block.to_dict(mode="json", exclude_none=True)


def _is_message(message: Any) -> bool:
    match message:
        case {"role": str(), "content": str()}:
            return True
        case {"role": str(), "content": list(blocks)}:
            return all(isinstance(block, dict) and "type" in block for block in blocks)
    return False


def _identity(reply: Any) -> list[Any]:
    """What stays the same in a reply when a memory layer rewrites the history around it."""
    return [block.get("id") or block.get("text") for block in blocks_of(reply) if block["type"] not in _THINKING]
