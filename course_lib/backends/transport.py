"""Puts one of our APIs behind the real SDK, in the place of the network."""

import asyncio
import os
from typing import Any

import anthropic
import httpx2

from ..language import tr
from ..simulator import stream
from ..simulator.wire import Answer, Api, ApiError, Json, read_request
from .body_parser import BodyParser
from .errors import BackendError


class ApiTransport(httpx2.BaseTransport, httpx2.AsyncBaseTransport):
    def __init__(self, api: Api) -> None:
        self._api, self._parser = api, BodyParser()

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        try:
            body = read_request(
                request.method, request.url.path, request.url.query.decode(), lambda: self._parser.parse(request.read())
            )
        except ApiError as error:
            answer, body = error.answer(), {}
        else:
            answer = self._answer(request, body)
        headers, content = stream.encode(answer, bool(body.get("stream")))
        return httpx2.Response(answer.status, headers=headers, content=content)

    def _answer(self, request: httpx2.Request, body: Json) -> Answer:
        try:
            return self._api.answer(request.url.path, body, request.headers)
        except (anthropic.AnthropicError, httpx2.RequestError, ConnectionError, TimeoutError):
            raise
        except Exception as error:  # the SDK would retry it, and report "Connection error"
            raise BackendError(
                tr(
                    "The course's own code failed on this request ({error!r}). That is its fault, and not yours.",
                    error=error,
                )
            ) from error

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        await request.aread()
        return await asyncio.to_thread(self.handle_request, request)


def isolated() -> dict[str, Any]:
    """Arguments for an SDK client that keep it from reading keys, addresses and headers in the environment."""
    names = [line.partition(":")[0].strip() for line in os.environ.get("ANTHROPIC_CUSTOM_HEADERS", "").split("\n")]
    needed = {"authorization": "Bearer no-key-needed", "content-type": "application/json"}
    return {
        "api_key": "no-key-needed",
        "base_url": "http://course.invalid",
        "webhook_key": "",
        "open_telemetry": False,
        "default_headers": {name: needed.get(name.lower(), anthropic.omit) for name in names if name},
    }


def client_for(api: Api) -> anthropic.Anthropic:
    """A client whose traffic is neither recorded nor counted, as the checks need."""
    return anthropic.Anthropic(http_client=httpx2.Client(transport=ApiTransport(api), trust_env=False), **isolated())
