"""What a scripted and a replayed model share: the SDK client, the log of requests and the simulator's validation."""

import json
import threading
from abc import ABC, abstractmethod
from collections.abc import Mapping

import anthropic

from ..backends.errors import BackendError
from ..backends.observed_http import Observer, WatchedClient
from ..backends.transport import ApiTransport, isolated
from ..simulator.api import Simulator
from ..simulator.blocks import THINKING
from ..simulator.context import Reply
from ..simulator.wire import MESSAGES, Answer, Json, compact
from ..tokens import count_tokens

NO_WAIT = {"retry-after-ms": "1"}


class ScriptError(BackendError):
    """The test went off its script or its recording. Neither the SDK nor `Agent` retries it or hides it."""


class Client(anthropic.Anthropic):
    requests: list[Json]  # the body of each request for a message, rejected ones included


class FakeApi(ABC):
    def __init__(self) -> None:
        self.requests: list[Json] = []
        self._lock = threading.Lock()
        self._simulator = Simulator(lambda context: Reply(stop="end_turn"), count_tokens)
        self._thoughts: list[Json] = []

    def client(self) -> Client:
        http = WatchedClient(Observer("sim"), transport=ApiTransport(self), trust_env=False)
        client = Client(http_client=http, **isolated())
        client.requests = self.requests
        return client

    def answer(self, path: str, request: Json, headers: Mapping[str, str]) -> Answer:
        if path != MESSAGES:
            return self._simulate(path, request, headers)
        self.requests.append(json.loads(compact(request)))  # a copy: successive bodies share their messages
        answer = self._respond(request, headers)
        self._thoughts += [block for block in answer.body.get("content") or [] if block.get("type") in THINKING]
        return answer

    @abstractmethod
    def _respond(self, request: Json, headers: Mapping[str, str]) -> Answer: ...

    def _simulate(self, path: str, request: Json, headers: Mapping[str, str]) -> Answer:
        """The API's error for a bad request, or else an empty message with the prompt's usage."""
        if self._thoughts and isinstance(request.get("messages"), list):
            request = request | {"messages": [self._unsigned(message) for message in request["messages"]]}
        return self._simulator.answer(path, request, headers)

    def _unsigned(self, message: object) -> object:
        """The simulator would reject thinking that it did not sign, so it sees ours as text."""
        if not isinstance(message, dict) or not isinstance(content := message.get("content"), list):
            return message
        stand_in = {"type": "text", "text": "(thinking)"}
        return message | {"content": [stand_in if block in self._thoughts else block for block in content]}
