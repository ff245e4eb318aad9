"""One of our APIs over HTTP on the loopback address, for any SDK in any language."""

from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import urlsplit

from ..simulator import stream
from ..simulator.wire import MAX_BODY_BYTES, Answer, Api, ApiError, parse_body, read_request, too_large


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, api: Api, port: int = 0) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.api = api
        self.url = f"http://127.0.0.1:{self.server_port}"


class _Handler(BaseHTTPRequestHandler):
    server: Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    timeout = 30

    def do_POST(self) -> None:
        try:
            raw = self._read_body()
        except ApiError as error:
            return self._refuse(error)
        address = urlsplit(self.path)
        try:
            body = read_request(self.command, address.path, address.query, lambda: parse_body(raw))
        except ApiError as error:
            return self._send(error.answer())
        headers = {name.lower(): value for name, value in self.headers.items()}
        self._send(self.server.api.answer(address.path, body, headers), bool(body.get("stream")))

    do_GET = do_PUT = do_PATCH = do_DELETE = do_POST

    def handle_expect_100(self) -> bool:
        """curl asks before it sends a large body, and need not send one that will be refused."""
        try:
            self._declared_size()
        except ApiError as error:
            self._refuse(error)
            return False
        return super().handle_expect_100()

    def _declared_size(self) -> int:
        size = self.headers.get("content-length", "0")
        if not size.isdecimal():
            raise ApiError("Content-Length must be a whole number.")
        if int(size) > MAX_BODY_BYTES:
            raise too_large()
        return int(size)

    def _read_body(self) -> bytes:
        if self.headers.get("transfer-encoding", "").lower() != "chunked":
            return self.rfile.read(self._declared_size())
        body = bytearray()
        try:
            while (size := int(self.rfile.readline(1024).partition(b";")[0], 16)) > 0:
                if len(body) + size > MAX_BODY_BYTES:
                    raise too_large()
                body += self.rfile.read(size + 2)[:size]
        except ValueError:
            raise ApiError("The chunked request body is malformed.") from None
        self.rfile.readline(1024)
        return bytes(body)

    def _refuse(self, error: ApiError) -> None:
        """Answer at once, then discard the rest: closing on a client that is still sending would hide the answer."""
        answer = error.answer()
        answer.headers["connection"] = "close"
        self._send(answer)
        self.connection.settimeout(1)
        with suppress(OSError):
            while self.connection.recv(1 << 20):
                pass

    def _send(self, answer: Answer, streaming: bool = False) -> None:
        headers, content = stream.encode(answer, streaming)
        with suppress(ConnectionError):
            self.send_response(answer.status)
            for name, value in (headers | {"content-length": str(len(content))}).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, format: str, *args: Any) -> None:
        pass
