"""Notes that the model keeps outside the history, so that they outlive any shortening of it (lesson 07)."""

from collections.abc import Callable, Mapping
from typing import Any

from ..agent.layers import Layer


class Scratchpad(Layer):
    """The notes of one task. They live as long as this object, so give each task its own."""

    def __init__(self, notes: Mapping[str, str] | None = None, *, max_chars: int = 4000) -> None:
        self.notes = dict(notes or {})
        self._restored = dict(self.notes)
        self._max_chars = max_chars

    def write_note(self, topic: str, text: str) -> str:
        """Save a note on your scratchpad: your plan, a hypothesis that you have tried, or a finding.

        Old messages may be dropped without warning, but notes are shown to you again, so save what you will need
        as soon as you learn it. A new note on the same topic replaces the old one, and empty text erases it.
        """
        notes = {key: value for key, value in (self.notes | {topic.strip(): text.strip()}).items() if value}
        if _length(notes) > max(self._max_chars, _length(self.notes)):
            raise ValueError(
                f"Not saved: the scratchpad holds {self._max_chars} characters. Shorten this note, "
                f"or shorten or erase another. Topics: {', '.join(self.notes) or 'none'}."
            )
        self.notes = notes
        return "Saved." if text.strip() else "Erased."

    def prompt(self) -> str:
        """The notes that it was made with, which no history shows. Later ones stay out, to spare the cache."""
        lines = [f"{topic}: {text}" for topic, text in self._restored.items() if self.notes.get(topic) == text]
        return "\n".join(["Your notes from earlier work. A newer note replaces one of them:", *lines]) if lines else ""

    def tools(self) -> list[Callable[..., Any]]:
        return [self.write_note]

    def reminder(self) -> str:
        lines = [f"{topic}: {text}" for topic, text in self.notes.items()]
        return "\n".join(["Your own notes, saved with write_note:", *lines]) if lines else ""


def _length(notes: dict[str, str]) -> int:
    return sum(len(topic) + len(text) for topic, text in notes.items())
