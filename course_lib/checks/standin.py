"""Enough of the SDK for a check to run where it is not installed.

Classes, fields, errors and their wording are the SDK's, because a diagnosis may quote them.
"""

import copy
import json
from collections.abc import Iterator, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from types import SimpleNamespace
from typing import Any

from ..simulator.wire import COUNT_TOKENS, MESSAGES, Api, Json

_MOST_UNSTREAMED = 128_000 // 6
_ARGUMENTS = (
    "max_tokens messages model cache_control container diagnostics inference_geo metadata output_config service_tier "
    "speed stop_sequences stream system thinking tool_choice tools user_profile_id workspace_id "
    "extra_headers extra_query extra_body timeout"
)


class _Model:
    _names = ""  # a field that the reply leaves out is None

    def __init__(self, **fields: Any) -> None:
        vars(self).update(dict.fromkeys(self._names.split()))
        vars(self).update({name: _parsed(name, value) for name, value in fields.items()})
        self._given = set(fields)

    def __iter__(self) -> Iterator[tuple[str, Any]]:
        return ((name, value) for name, value in vars(self).items() if name != "_given")

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and vars(self) == vars(other)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in self)})"

    def model_dump(self, *, exclude_unset: bool = False, exclude_none: bool = False, **options: Any) -> Json:
        def plain(value: Any) -> Any:
            if isinstance(value, _Model):
                return value.model_dump(exclude_unset=exclude_unset, exclude_none=exclude_none)
            return list(map(plain, value)) if isinstance(value, list) else copy.deepcopy(value)

        return {
            name: plain(value)
            for name, value in self
            if value is not None or not (exclude_none or (exclude_unset and name not in self._given))
        }

    def to_dict(self, **options: Any) -> Json:
        return self.model_dump(**{"exclude_unset": True} | options)

    def to_json(self, **options: Any) -> str:
        return json.dumps(self.to_dict(**options), ensure_ascii=False, indent=2)

    def model_dump_json(self, **options: Any) -> str:
        return json.dumps(self.model_dump(**options), ensure_ascii=False)

    def model_copy(self, *, update: Json | None = None, deep: bool = False) -> "_Model":
        made = copy.deepcopy(self) if deep else copy.copy(self)
        vars(made).update(update or {})
        return made


TYPES: dict[str, Any] = {
    name: type(name, (_Model,), {"_names": names})
    for name, names in {
        "Message": "id container content diagnostics model role stop_details stop_reason stop_sequence type usage",
        "TextBlock": "citations text type",
        "ThinkingBlock": "signature thinking type",
        "ToolUseBlock": "id caller input name type toolset_name",
        "Usage": "cache_creation cache_creation_input_tokens cache_read_input_tokens inference_geo input_tokens "
        "output_tokens output_tokens_details server_tool_use service_tier speed",
        "CacheCreation": "ephemeral_1h_input_tokens ephemeral_5m_input_tokens",
        "RefusalStopDetails": "category explanation type",
        "MessageTokensCount": "input_tokens",
    }.items()
}
_NESTED = {"usage": "Usage", "cache_creation": "CacheCreation", "stop_details": "RefusalStopDetails"}


def _parsed(name: str, value: Any) -> Any:
    if name == "content" and isinstance(value, list):
        return [TYPES.get(block["type"].title().replace("_", "") + "Block", _Model)(**block) for block in value]
    return TYPES[_NESTED[name]](**value) if name in _NESTED and value else value


ERRORS: dict[str, Any] = {"AnthropicError": type("AnthropicError", (Exception,), {})}
_BY_STATUS = {}
for _name, _base, _status in (
    ("APIError", "AnthropicError", 0),
    ("APIConnectionError", "APIError", 0),
    ("APITimeoutError", "APIConnectionError", 0),
    ("APIStatusError", "APIError", 0),
    ("BadRequestError", "APIStatusError", 400),
    ("AuthenticationError", "APIStatusError", 401),
    ("PermissionDeniedError", "APIStatusError", 403),
    ("NotFoundError", "APIStatusError", 404),
    ("ContentTooLargeError", "APIStatusError", 413),
    ("UnprocessableEntityError", "APIStatusError", 422),
    ("RateLimitError", "APIStatusError", 429),
    ("InternalServerError", "APIStatusError", 500),
    ("ServiceUnavailableError", "InternalServerError", 503),
    ("OverloadedError", "InternalServerError", 529),
):
    ERRORS[_name] = _BY_STATUS[_status] = type(_name, (ERRORS[_base],), {})


def _sendable(value: Any) -> Any:
    if isinstance(value, _Model):
        return value.to_dict()
    if isinstance(value, Iterator):
        return list(value)
    raise TypeError(f"Object of type {type(value).__name__} is not JSON serializable")


@dataclass(frozen=True, repr=False)
class Anthropic:
    _api: Api
    max_retries: int = 2
    default_headers: Mapping[str, str] = field(default_factory=dict)

    @property
    def messages(self) -> "Anthropic":
        return self

    def with_options(self, *, timeout: object = None, **options: Any) -> "Anthropic":
        return replace(self, **options)

    def create(self, **request: Any) -> Any:
        if not request.keys() >= {"max_tokens", "messages", "model"}:
            raise TypeError(
                "Missing required arguments; Expected either ('max_tokens', 'messages' and 'model') "
                "or ('max_tokens', 'messages', 'model' and 'stream') arguments to be given"
            )
        _refuse_unknown(request, "create")
        if (
            isinstance(request["max_tokens"], int)
            and request["max_tokens"] > _MOST_UNSTREAMED
            and "timeout" not in request
        ):
            raise ValueError(
                "Streaming is required for operations that may take longer than 10 minutes. "
                "See https://platform.claude.com/docs/en/cli-sdks-libraries/sdks/python#long-requests for more details"
            )
        if request.get("stream"):
            raise TypeError("stream=True needs the real SDK, which is not installed here")
        return TYPES["Message"](**self._post(MESSAGES, request))

    def stream(self, **request: Any) -> Any:
        """The reply arrives whole: there are no events."""
        reply = self.create(**{"timeout": None} | request)
        texts = [block.text for block in reply.content if block.type == "text"]
        return nullcontext(SimpleNamespace(text_stream=iter(texts), get_final_message=lambda: reply))

    def count_tokens(self, **request: Any) -> Any:
        _refuse_unknown(request, "count_tokens")
        return TYPES["MessageTokensCount"](**self._post(COUNT_TOKENS, request))

    def _post(self, path: str, request: Json) -> Json:
        headers = {**self.default_headers, **(request.get("extra_headers") or {})}
        body = {key: value for key, value in request.items() if key != "timeout" and not key.startswith("extra_")}
        sent = json.dumps(body | (request.get("extra_body") or {}), default=_sendable)
        for attempt in range(self.max_retries + 1):
            answer = self._api.answer(path, json.loads(sent), headers | {"x-stainless-retry-count": str(attempt)})
            if answer.status < 429:
                break
        if answer.status == 200:
            return dict(json.loads(json.dumps(answer.body)))
        said, id = answer.body["error"], answer.headers.get("request-id")
        message = f"{answer.status} {said['message']} (request_id: {id}, path: {path}, type: {said['type']})"
        error = _BY_STATUS.get(answer.status, ERRORS["APIStatusError"])(message)
        response = SimpleNamespace(status_code=answer.status, headers=answer.headers)
        vars(error).update(message=message, status_code=answer.status, body=answer.body, response=response)
        vars(error).update(api_message=said["message"], type=said["type"], request_id=id)
        raise error


def _refuse_unknown(request: Json, method: str) -> None:
    for name in request:
        if name not in _ARGUMENTS.split():
            raise TypeError(f"Messages.{method}() got an unexpected keyword argument {name!r}")


def standin_client(api: Api) -> Any:
    return Anthropic(api)
