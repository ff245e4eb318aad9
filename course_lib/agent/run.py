"""What a run leaves behind: how it ended, its history, and what its tools did."""

import json
import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

_QUERIES = ("q", "query", "keywords", "search")


class Wall(Exception):
    """Raising one stops a run, with this status and this sentence as its reason."""

    def __init__(self, status: str, reason: str) -> None:
        super().__init__(reason)
        self.status = status


@dataclass(frozen=True)
class Outcome:
    """One call, and what the model was told about it."""

    name: str
    input: Any
    text: str
    failed: bool = False
    repeatable: bool = False

    @cached_property
    def action(self) -> str:
        """The same for two calls only if they are equal, or differ in the wording of a search query alone."""
        return json.dumps([self.name, {key: _plain(key, value) for key, value in self.input.items()}], sort_keys=True)


def _plain(key: str, value: Any) -> Any:
    """A query of plain words, without its case, punctuation and word order. Anywhere else they may be the point."""
    if key in _QUERIES and isinstance(value, str) and re.fullmatch(r"[\w,:;?!«»]+( +[\w,:;?!«»]+)+", value):
        return " ".join(sorted(re.findall(r"\w+", value.casefold())))
    return value


@dataclass
class Run:
    """How a run went. `messages` is always a history that the API accepts."""

    status: str = "running"  # "done" for a complete answer; otherwise why the run stopped
    text: str = ""  # the model's latest words: the answer only if the status is "done"
    reason: str = ""  # the status as a sentence
    steps: int = 0  # replies asked for
    messages: list[Any] = field(default_factory=list, repr=False)
    rounds: list[list[Outcome]] = field(default_factory=list, repr=False)  # the calls of each reply that made some
    alarms: list[str] = field(default_factory=list, repr=False)
    contexts: list[int] = field(default_factory=list, repr=False)  # the size of each prompt, cached or not
    tokens: int = field(default=0, repr=False)  # sent and received, with those of its spokes
    dollars: float = field(default=0.0, repr=False)  # at Claude's prices, with those of its spokes
    spokes: list["Run"] = field(default_factory=list, repr=False)  # the runs that its tools started
    name: str = field(default="", repr=False)
    model: str = field(default="", repr=False)
    started: float = field(default=0.0, repr=False, compare=False)  # by the agent's clock
    ended: float = field(default=0.0, repr=False, compare=False)
    output: Any = field(default=None, repr=False)  # the typed answer, if one was asked for and came
    _prefix: dict[str, Any] = field(default_factory=dict, repr=False)  # what the history's thinking is bound to
