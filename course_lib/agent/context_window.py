"""Keeping a run's history within its layers' budgets and, with no layers at all, within the model's window."""

import re
from typing import Any

import anthropic

from ..models import prompt_tokens, table
from .history import cleared, encodable, has_tag, tagged, without_thinking
from .layers import Layer, fit_all, reminders
from .request_fields import endpoint
from .scope import Scope

_PICTURE = re.compile(r"'data': '(?:iVBOR|/9j/|R0lGOD|UklGR)[^']*'")  # in base64, whose length says nothing of tokens


class ContextWindow:
    def __init__(self, client: anthropic.Anthropic, layers: list[Layer], fields: dict[str, Any], scope: Scope) -> None:
        self._client = endpoint(client.with_middleware(self._accounted), fields) if layers else client
        self._fields = fields
        self._layers, self._scope, self._run = layers, scope, scope.run
        self._model = table().find(scope.run.model)
        self.size = 0  # of the next prompt
        self._known: tuple[list[Any], int, int] = ([], 0, 0)  # a history, how much of it was sent, and its tokens

    def fit(self, room: int) -> None:
        run = self._run
        if self._layers:
            fitted = fit_all(self._layers, self._client, self._fields | run._prefix | {"messages": run.messages})
            run.messages = fitted if fitted is run.messages else encodable(fitted)
        self.size = self._estimate()
        if self._model and self.size + room > self._model.window:
            self.clear()

    def clear(self) -> bool:
        """The last resort: every result but the newest goes. Returns whether that freed anything."""
        turns = without_thinking(self._run.messages)
        newest = max((i for i, turn in enumerate(turns) if turn["role"] == "assistant"), default=0)
        turns[:newest] = cleared(turns[:newest])
        task: list[Any] = next((turn["content"] for turn in turns if turn["role"] == "user"), [])
        task[1:] = [block for block in task[1:] if not has_tag(block, "reminder")]
        if reminder := reminders(self._layers):
            task.append(tagged("reminder", encodable(reminder)))
        if helped := len(str(turns)) < 0.9 * len(str(self._run.messages)):
            self._run.messages = turns
            self.size = self._estimate()
            self._run.alarms.append("The context window was full, so the old results were cleared.")
        return helped

    def _estimate(self) -> int:
        """The next prompt in tokens, on the high side: what the API last reported, and what was added since."""
        history, sent, tokens = self._known
        if history is self._run.messages and tokens:
            return tokens + _tokens(history[sent:])
        return _tokens([self._run._prefix, self._run.messages]) + 700  # the API adds instructions for tools

    def note(self, usage: dict[str, Any]) -> None:
        self._run.contexts.append(prompt_tokens(usage))
        self._known = (self._run.messages, len(self._run.messages), prompt_tokens(usage))

    def _accounted(self, request: anthropic.APIRequest, send: Any) -> Any:
        """A layer's own requests, such as for a summary, count against the run's budget too."""
        self._scope.check()
        body: Any = request.json
        if "max_tokens" not in body:
            return send(request)
        with self._scope.reserving(body, _tokens(body)):
            response = send(request)
            if response.status_code == 200:
                self._scope.charge(body["model"], response.json().get("usage") or {})
        return response


def _tokens(value: Any) -> int:
    text, pictures = _PICTURE.subn("", str(value))
    return len(text.encode(errors="replace")) // 2 + pictures * 5000
