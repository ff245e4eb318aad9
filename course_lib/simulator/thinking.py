"""Signatures of thinking blocks, which bind a block to its own text and to the history before it."""

import copy
import hashlib
import json
import re

from ..models import Model
from .blocks import as_blocks, essence
from .wire import ApiError, Json, digest

_OURS = re.compile(r"sim\.(?P<text>\w+)\.(?P<history>\w+)\.(?P<previous>\w+)")
_CLAUDES = re.compile(r"[A-Za-z0-9+/=]{100,}")  # only Anthropic can verify these, so they are let through
_canonical = json.JSONEncoder(sort_keys=True).encode


class Unbound(ApiError):
    """A thinking block is whole, but what came before it has changed."""


class History:
    """A request's history, hashed block by block. Adding a turn verifies each thinking block on the way.

    Thinking blocks stay out of the hash, and each names the one before it instead. That is why they can be
    removed from the start or the end of a history, but not from its middle.
    """

    def __init__(self, request: Json) -> None:
        self._hash = hashlib.sha256()
        self._previous = ""
        self._add("tools", request.get("tools") or [])
        self._add("system", as_blocks(request.get("system") or None))

    def add(self, index: int, turn: Json, model: Model) -> None:
        for j, block in enumerate(turn["content"]):
            self.add_block(f"messages.{index}.content.{j}", turn["role"], block, model)

    def add_block(self, path: str, role: str, block: Json, model: Model) -> None:
        if block["type"] == "thinking":
            self._verify(path, block, model)
        elif block["type"] not in ("redacted_thinking", "fallback"):
            self._add(role, [block])

    def copy(self) -> "History":
        twin = copy.copy(self)
        twin._hash = self._hash.copy()
        return twin

    @property
    def fingerprint(self) -> str:
        return self._hash.hexdigest()[:16]

    def sign(self, thought: str) -> str:
        return f"sim.{digest(thought)}.{self.fingerprint}.{self._previous or 'first'}"

    def _add(self, place: str, blocks: list[Json]) -> None:
        for block in blocks:
            self._hash.update((place + _canonical(essence(block))).encode())

    def _verify(self, path: str, block: Json, model: Model) -> None:
        signed = _OURS.fullmatch(block["signature"])
        if not signed and _CLAUDES.fullmatch(block["signature"]):
            return
        if not signed or signed["text"] != digest(block["thinking"]):
            raise ApiError(f"{path}: Invalid `signature` in `thinking` block. Thinking blocks cannot be modified.")
        moved = signed["history"] != self.fingerprint or self._previous not in ("", signed["previous"])
        if model.binds_thinking and moved:
            raise Unbound(
                f"{path}: Invalid `signature` in `thinking` block. The block is bound to a different conversation: "
                "the system prompt, the tools or an earlier message has changed."
            )
        self._previous = digest(block["signature"])
