"""Memory is the choice of which bytes go into the next call. A layer is one way of choosing (lessons 07 to 09)."""

from collections.abc import Callable, Sequence
from typing import Any

import anthropic


class NoRoom(Exception):
    """The history can't be made to fit its budget. The message says why."""


class Layer:
    """`Agent` asks each of its layers these four things. A layer answers only those that concern it."""

    def prompt(self) -> str:
        """Text for the system prompt. It is read once a run, since a changed prefix breaks the cache and thinking."""
        return ""

    def tools(self) -> list[Callable[..., Any]]:
        return []

    def reminder(self) -> str:
        """Text that must be put back whenever the history is shortened."""
        return ""

    def fit(self, client: anthropic.Anthropic, request: dict[str, Any], reminder: str = "") -> list[Any]:
        """The history to send: `request["messages"]` itself, or a shorter new list. May raise NoRoom."""
        messages: list[Any] = request["messages"]
        return messages


def reminders(layers: Sequence[Layer]) -> str:
    return "\n\n".join(filter(None, (layer.reminder() for layer in layers)))


def fit_all(layers: Sequence[Layer], client: anthropic.Anthropic, request: dict[str, Any]) -> list[Any]:
    """The history after each layer has had its turn. Where one finds no room, a later one may still make some."""
    reminder = reminders(layers)
    messages: list[Any] = request["messages"]
    failure = None
    for layer in layers:
        try:
            fitted = layer.fit(client, request | {"messages": messages}, reminder)
        except NoRoom as error:
            failure = error
        else:
            if fitted is not messages:
                messages, failure = fitted, None
    if failure:
        raise failure
    return messages
