"""What travels over HTTP: paths, answers and the API's error shape."""

import hashlib
import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol
from urllib.parse import parse_qsl

Json = dict[str, Any]

MESSAGES = "/v1/messages"
COUNT_TOKENS = "/v1/messages/count_tokens"
MODELS = "/v1/models"
MAX_BODY_BYTES = 32 * 1024 * 1024
_COMPACT = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))

ERROR_TYPES = {
    400: "invalid_request_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    500: "api_error",
    529: "overloaded_error",
}


@dataclass
class Answer:
    status: int
    body: Json
    headers: dict[str, str] = field(default_factory=dict)
    events: list[Json] | None = None  # what a stream carries in place of the whole body, if it is to break off


class Api(Protocol):
    def answer(self, path: str, request: Json, headers: Mapping[str, str]) -> Answer: ...


ClientFactory = Callable[[Api], Any]


class ApiError(Exception):
    def __init__(self, message: str, status: int = 400, details: Json | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.details = details

    def answer(self) -> Answer:
        error: Json = {"type": ERROR_TYPES[self.status], "message": str(self)}
        if self.details:
            error["details"] = self.details
        request_id = f"req_{digest(str(self))}"
        # The SDK obeys retry-after-ms, so a staged failure costs a lesson no waiting.
        headers = {"request-id": request_id} | ({"retry-after-ms": "1"} if self.status >= 429 else {})
        return Answer(self.status, {"type": "error", "error": error, "request_id": request_id}, headers)


def too_large() -> ApiError:
    return ApiError(f"Request exceeds the maximum size of {MAX_BODY_BYTES // 2**20} MB.", 413)


def too_deep() -> ApiError:
    return ApiError("The request body is nested too deeply.")


def not_found(path: str) -> ApiError:
    return ApiError(
        f"Not found: {path}. The simulator serves POST {MESSAGES} and {COUNT_TOKENS}, and GET {MODELS}.", 404
    )


def read_request(method: str, path: str, query: str, parse: Callable[[], Json]) -> Json:
    """What an `Api` is given: the body of a POST, or the query of a GET."""
    if method == "GET" and path.startswith(MODELS):
        return dict(parse_qsl(query))
    if method != "POST" or path.startswith(MODELS):
        raise not_found(f"{method} {path}")
    try:
        return parse()
    except RecursionError:
        raise too_deep() from None
    except ApiError:
        if path in (MESSAGES, COUNT_TOKENS):
            raise
        raise not_found(path) from None


def parse_body(raw: bytes) -> Json:
    if len(raw) > MAX_BODY_BYTES:
        raise too_large()
    try:
        body = json.loads(raw)
    except RecursionError:
        raise too_deep() from None
    except ValueError as error:
        raise ApiError(f"The request body is not valid JSON: {error}") from None
    if not isinstance(body, dict):
        raise ApiError("The request body must be a JSON object.")
    return body


def digest(*parts: str) -> str:
    """A short stable name for some text. Ids are made of these, so a run repeats exactly."""
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:16]


def compact(value: Any) -> str:
    return _COMPACT.encode(value)


class Messages(list[Any]):
    """A list of messages that nothing will change, with the compact JSON of each."""

    def __init__(self, messages: Iterable[Any] = (), texts: Iterable[str] = ()) -> None:
        """`texts` may give the JSON of the first messages, where it is already known."""
        super().__init__(messages)
        self.texts = list(texts)
        self.texts += map(compact, self[len(self.texts) :])
