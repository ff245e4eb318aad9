"""HTTP clients that show each exchange to an observer, streamed or not, whichever backend is behind them."""

import json
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass, replace
from typing import Any

import anthropic
import httpx2

from ..simulator.stream import assemble
from ..simulator.wire import MESSAGES, Json
from .recording import Exchange, is_recording, note, without_secrets


@dataclass(frozen=True)
class Hold:
    """Money set aside for a request in flight."""

    id: int | None
    dollars: float


class Observer:
    """Watches one client's requests. Subclasses count or limit what they cost."""

    reads_requests = False  # parsing a long history takes time, so otherwise only a recording gets the request

    def __init__(self, backend: str) -> None:
        self.backend = backend

    def before(self, path: str, request: Json) -> Hold | None:
        """May refuse the request by raising."""
        return None

    def after(self, exchange: Exchange, hold: Hold | None) -> None:
        """Called once for each request that went out. The status is 0 if no response came."""

    def explain(self, exchange: Exchange) -> None:
        """May raise something clearer than the error that the response holds."""


class _Tap(httpx2.SyncByteStream, httpx2.AsyncByteStream):
    """One request on its way: copies the response's bytes as the SDK reads them, and reports at the end."""

    def __init__(self, observer: Observer, request: httpx2.Request) -> None:
        is_json = request.headers.get("content-type", "").startswith("application/json")
        self._body = (request.content if is_json else b"") or b"{}"
        self.exchange = Exchange(observer.backend, json.loads(self._body) if observer.reads_requests else {}, 0, {})
        self._observer, self._path = observer, request.url.path
        self._hold = observer.before(self._path, self.exchange.request)
        self._chunks: list[bytes] = []
        self._source: Any = None
        self._headers = httpx2.Headers()
        self._reported = False

    def attach(self, response: httpx2.Response) -> None:
        self.exchange.status, self._headers = response.status_code, response.headers
        if response.is_closed:  # an in-process backend answers all at once
            self.report(response.text)
        else:
            self._source, response.stream = response.stream, self

    def fail(self, error: BaseException) -> None:
        never_sent = isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout)
        self.exchange.response = {"error": {"type": "not_sent" if never_sent else "no_response"}}
        self.report(None)

    def report(self, text: str | None) -> None:
        if self._reported:
            return
        self._reported = True
        if text is not None:
            try:
                streamed = "event-stream" in self._headers.get("content-type", "")
                body = assemble(text) if streamed else json.loads(text)
            except ValueError:  # a proxy's error page, or a reply that broke off
                body = None
            self.exchange.response = body if isinstance(body, dict) else {}
        self._observer.after(self.exchange, self._hold)
        if self.exchange.status and self._path.endswith(MESSAGES) and is_recording():
            note(replace(self.exchange, request=without_secrets(json.loads(self._body))))

    def _text(self) -> str:
        return httpx2.Response(200, headers=self._headers, content=b"".join(self._chunks)).text

    def __iter__(self) -> Iterator[bytes]:
        for chunk in self._source:
            self._chunks.append(chunk)
            yield chunk

    async def __aiter__(self) -> AsyncIterator[bytes]:
        async for chunk in self._source:
            self._chunks.append(chunk)
            yield chunk

    def close(self) -> None:
        self._source.close()
        self.report(self._text())

    async def aclose(self) -> None:
        await self._source.aclose()
        self.report(self._text())


class WatchedClient(anthropic.DefaultHttpxClient):
    def __init__(self, observer: Observer, **options: Any) -> None:
        super().__init__(**options)
        self._observer = observer

    def send(self, request: httpx2.Request, *, stream: bool = False, **options: Any) -> httpx2.Response:
        tap = _Tap(self._observer, request)
        try:
            response = super().send(request, stream=True, **options)
            tap.attach(response)
            if not stream or response.is_error:
                response.read()
        except BaseException as error:
            tap.fail(error)
            raise
        self._observer.explain(tap.exchange)
        return response


class AsyncWatchedClient(anthropic.DefaultAsyncHttpxClient):
    def __init__(self, observer: Observer, **options: Any) -> None:
        super().__init__(**options)
        self._observer = observer

    async def send(self, request: httpx2.Request, *, stream: bool = False, **options: Any) -> httpx2.Response:
        tap = _Tap(self._observer, request)
        try:
            response = await super().send(request, stream=True, **options)
            tap.attach(response)
            if not stream or response.is_error:
                await response.aread()
        except BaseException as error:
            tap.fail(error)
            raise
        self._observer.explain(tap.exchange)
        return response
