"""A conversation in a file, to be continued, resumed after a crash, or forked (lesson 10)."""

import json
import os
import secrets
import threading
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..agent.history import answered, blocks_of, without_thinking
from ..language import tr
from .log_file import Changed, LogFile, checksum

_THINKING = ("thinking", "redacted_thinking")


class ConversationError(Exception):
    """A conversation's file can't be read or written. The message names the file and the cause."""


class _State:
    """What a series of records adds up to."""

    def __init__(self, records: Iterable[dict[str, Any]] = ()) -> None:
        self.records: list[dict[str, Any]] = []
        self.messages: list[Any] = []
        self.prefix = 0  # stands for the system prompt and the tools that the thinking is bound to
        self.steps: list[tuple[int, int]] = []  # for each reply: how many records make its history, and its place there
        for record in records:
            self.apply(record)

    def apply(self, record: dict[str, Any]) -> None:
        before, keep = len(self.records), record.get("keep", len(self.messages))
        self.records.append(record)
        if self.steps and self.steps[-1][0] == before and keep > (place := self.steps[-1][1]):
            self.steps[-1] = (before + 1, place)  # the latest reply's results may have come in
        if "block" in record:
            self.messages[-1]["content"][record["index"]] = record["block"]
            return
        rewritten = {_identity(each) for each in self.messages[keep:] if each["role"] == "assistant"}
        self.messages[keep:] = [each | {"content": each["content"][:]} for each in record["add"]]
        self.prefix = record["prefix"]
        for place, message in enumerate(record["add"], keep):
            if message["role"] == "assistant" and _identity(message) not in rewritten:
                self.steps.append((before + 1, place))


class Conversation:
    """Opens the file at `path`. If there is none, the conversation is empty, and its first save makes one."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).expanduser().absolute()
        self._log = LogFile(self.path)
        self._lock = threading.RLock()
        self._thread = threading.local()  # `seen` is how many records there were when this thread last read or saved
        self._failed = False  # whether the last write did
        try:
            self._state = _State(self._log.read())
        except (OSError, ValueError) as error:
            raise ConversationError(tr("Can't open {path}: {error}.", path=self.path, error=error)) from None

    @property
    def messages(self) -> list[Any]:
        """A copy of the saved history. A call that was saved with no result is answered as unknown."""
        with self._lock:
            self._thread.seen = len(self._state.records)
            return answered(self._state.messages)

    @property
    def steps(self) -> int:
        """How many replies have been saved, even if the history has been shortened since."""
        return len(self._state.steps)

    def load(self, *, system: Any = None, tools: Iterable[Any] = ()) -> list[Any]:
        """The history to send with this system prompt and these tools. Thinking that is bound to others is left out."""
        with self._lock:
            return self.messages if _prefix_of(system, tools) == self._state.prefix else without_thinking(self.messages)

    def save(
        self, messages: Iterable[Any], *, system: Any = None, tools: Iterable[Any] = (), unchanged: int = 0
    ) -> None:
        """Make this the saved history. It is on the disk when the call returns.

        `unchanged` promises that so many of the first messages are as you last saved them, so they are not read.
        """
        messages = messages if isinstance(messages, list) else list(messages)
        with self._lock:
            saved, prefix, overtaken = self._state.messages, _prefix_of(system, tools), self._overtaken()
            start = 0 if overtaken or self._failed else max(0, min(unchanged, len(saved), len(messages)))
            rest = _as_json(messages[start:])
            if not all(map(_is_message, rest)):
                raise ValueError(
                    tr("Each message must be a dict with a role, and text or a list of blocks as content.")
                )
            same = [*(old == new for old, new in zip(saved[start:], rest, strict=False)), False].index(False)
            record = {"keep": start + same, "add": rest[same:], "prefix": prefix}
            if overtaken and start + same < len(saved):
                raise self._refusal([*self._state.records, record])
            if self._failed or (start + same, rest[same:], prefix) != (len(saved), [], self._state.prefix):
                self._write(record)
            self._thread.seen = len(self._state.records)

    def save_result(self, index: int, block: Any) -> None:
        """Replace block `index` of the last saved message, at a cost that does not depend on its other blocks."""
        record = {"index": index, "block": _as_json(block)}
        with self._lock:
            if self._overtaken():
                raise self._refusal([*self._state.records[: self._thread.seen], record])
            blocks = self._state.messages[-1]["content"] if self._state.messages else ""
            if isinstance(blocks, str) or not 0 <= index < len(blocks) or not _is_block(record["block"]):
                raise ValueError(tr("save_result takes a block, and the index of one in the last saved message."))
            self._write(record)

    def fork(self, path: str | os.PathLike[str], *, step: int | None = None) -> "Conversation":
        """Copy the history into a new file: all of it, or as it was after `step` replies and their results."""
        with self._lock:
            state, end = self._state, None
            if step is not None and not 0 <= step <= self.steps:
                raise ValueError(
                    tr("There is no step {step}. This conversation has steps 0 to {last}.", step=step, last=self.steps)
                )
            if step is not None and state.steps:
                count, place = state.steps[max(step - 1, 0)]
                state = _State(state.records[:count])
                end = place + 1 + bool(blocks_of(state.messages[place], "tool_use")) if step else place
            return self._copy(Path(path).expanduser(), state.messages[:end], state.prefix)

    def _copy(self, path: Path, messages: list[Any], prefix: int) -> "Conversation":
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(self.path.stat().st_mode & 0o666 | 0o600 if self.path.exists() else 0o666, exist_ok=False)
        except OSError as error:
            raise ConversationError(
                tr("Can't fork into {path}: {error}. A fork takes a new file.", path=path, error=error.strerror)
            ) from None
        branch = Conversation(path)
        branch._write({"keep": 0, "add": answered(messages), "prefix": prefix})
        return branch

    def _overtaken(self) -> bool:
        """Whether another thread has saved through this object since this one last looked."""
        count = len(self._state.records)
        return bool(getattr(self._thread, "seen", count) != count)

    def _write(self, record: dict[str, Any]) -> None:
        failed, self._failed = self._failed, True
        try:
            self._log.append(record)
        except Changed:
            raise self._refusal([*self._state.records, record]) from None
        except OSError as error:
            raise ConversationError(tr("Can't save {path}: {error}.", path=self.path, error=error)) from None
        self._state.apply(record)
        self._thread.seen, self._failed = len(self._state.records), failed and "block" in record

    def _refusal(self, records: list[dict[str, Any]]) -> ConversationError:
        """Two histories can't be merged, and neither may be lost, so the later one gets a file of its own."""
        state, aside = _State(records), self.path.with_stem(f"{self.path.stem}.conflict-{secrets.token_hex(4)}")
        self._copy(aside, state.messages, state.prefix)
        return ConversationError(
            tr(
                "Can't save {path}: it has changed since it was opened. Your history is kept in {aside}. "
                "Open either file again, and give each writer a fork.",
                path=self.path,
                aside=aside.name,
            )
        )


def _prefix_of(system: Any, tools: Iterable[Any]) -> int:
    return checksum([system or None, list(tools)])


def _as_json(value: Any) -> Any:
    return json.loads(json.dumps(value, default=_as_dict))


def _as_dict(block: Any) -> Any:
    if not hasattr(block, "to_dict"):
        kind = type(block).__name__
        raise ValueError(tr("A history can hold JSON and the SDK's blocks, but not a {kind}.", kind=kind))
    return block.to_dict(mode="json", exclude_none=True)


def _is_message(message: Any) -> bool:
    match message:
        case {"role": str(), "content": str()}:
            return True
        case {"role": str(), "content": list(blocks)}:
            return all(map(_is_block, blocks))
    return False


def _is_block(block: Any) -> bool:
    return isinstance(block, dict) and "type" in block


def _identity(reply: Any) -> str:
    """What stays the same in a reply when a memory layer rewrites the history around it."""
    return str([each.get("id") or each.get("text") for each in blocks_of(reply) if each["type"] not in _THINKING])
