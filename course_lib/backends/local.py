"""A model on a local server, behind the API's rules and with the server's gaps filled."""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass

import httpx2

from ..language import tr
from ..models import Model, table
from ..simulator import schema
from ..simulator.blocks import as_blocks, merged, of_type, text_in
from ..simulator.compose import cut_at_sequence
from ..simulator.usage import Meter
from ..simulator.validate import validate
from ..simulator.wire import COUNT_TOKENS, MESSAGES, Answer, ApiError, Json, compact, digest
from ..tokens import count_tokens
from .errors import BackendError

_FREE = Model(input=0, output=0, cache_read=0, token_scale=1.0)
_TIMEOUT = httpx2.Timeout(600, connect=3)  # a small model on a laptop's processor writes a few tokens a second


@dataclass(frozen=True)
class LocalApi:
    url: str
    model: str

    @classmethod
    def from_settings(cls) -> "LocalApi":
        url, model = (
            os.environ.get(f"COURSE_LOCAL_{k.upper()}", "").strip() or table().local[k] for k in ("url", "model")
        )
        return cls((url if "://" in url else f"http://{url}").rstrip("/").removesuffix("/v1"), model)

    def answer(self, path: str, request: Json, headers: Mapping[str, str]) -> Answer:
        try:
            validate(path, request, _FREE if request.get("model") == self.model else None)
        except ApiError as error:
            return error.answer()
        if path == COUNT_TOKENS:  # Ollama has no such route, so this is an estimate
            return Answer(200, {"input_tokens": Meter(count_tokens, _FREE).prompt(request)})
        response = self._post(MESSAGES, _outgoing(request) | {"model": self.model})
        if response.is_success:
            return Answer(200, _incoming(response.json(), request))
        self._explain(response)
        return ApiError(f"The local server said: {response.text}", 400 if response.is_client_error else 500).answer()

    def diagnose(self) -> None:
        """Raise a BackendError that names what is missing: the server, the model, or its support for tools."""
        probe = {"name": "probe", "description": "Does nothing.", "input_schema": {"type": "object", "properties": {}}}
        request = {"model": self.model, "max_tokens": 1, "tools": [probe]}
        response = self._post(MESSAGES, request | {"messages": [{"role": "user", "content": "Hello"}]})
        if not response.is_success:
            self._explain(response)
            raise BackendError(f"{self.url}: HTTP {response.status_code}: {response.text[:200]}")

    def _post(self, path: str, body: Json) -> httpx2.Response:
        try:
            return httpx2.post(self.url + path, json=body, timeout=_TIMEOUT, trust_env=False)
        except (httpx2.TransportError, httpx2.InvalidURL) as error:
            raise BackendError(
                tr(
                    "No answer from a model server at {url} ({kind}): install Ollama and run `ollama serve`, or set "
                    "COURSE_LOCAL_URL.",
                    url=self.url,
                    kind=type(error).__name__,
                )
            ) from None

    def _explain(self, response: httpx2.Response) -> None:
        if response.status_code == 404 and "model" in response.text:
            raise BackendError(
                tr(
                    "The server has no model {model}: run `ollama pull {model}`, or set COURSE_LOCAL_MODEL.",
                    model=self.model,
                )
            )
        if response.status_code in (404, 405, 501):
            raise BackendError(
                tr(
                    "The server at {url} has no {messages}: update Ollama, or check COURSE_LOCAL_URL.",
                    url=self.url,
                    messages=MESSAGES,
                )
            )
        if "does not support tools" in response.text:
            other = table().local["model"]
            raise BackendError(
                tr(
                    "{model} can't call tools: run `ollama pull {other}` and set COURSE_LOCAL_MODEL={other}.",
                    model=self.model,
                    other=other,
                )
            )


def _output_schema(request: Json) -> Json | None:
    return ((request.get("output_config") or {}).get("format") or {}).get("schema")


def _outgoing(request: Json) -> Json:
    """The request in the part of the API that local servers share. Stop sequences are applied on the way back."""
    system = text_in(request.get("system"), "\n")
    if shape := _output_schema(request):
        example = compact(schema.placeholder(shape, shape, "..."))
        system += f"\nReply with nothing but one JSON object like {example}, under this schema: {compact(shape)}"
    body = {key: request[key] for key in ("max_tokens", "tools", "tool_choice") if request.get(key) is not None}
    if (request.get("tool_choice") or {}).get("type") == "none":
        body.pop("tools", None)
    turns = [turn | {"content": [_marked(block) for block in turn["content"]]} for turn in merged(request["messages"])]
    return body | {"messages": turns} | ({"system": system.strip()} if system else {})


def _marked(block: Json) -> Json:
    """Local servers drop `is_error`, so the text has to say it."""
    if block.get("is_error"):
        return block | {"content": "Error: " + text_in(block["content"], "\n")}
    return {key: value for key, value in block.items() if value is not None}


def _incoming(message: Json, request: Json) -> Json:
    content = [block for block in as_blocks(message.get("content")) if block["type"] != "text" or block.get("text")]
    for block in of_type(content, "thinking"):
        block["signature"] = block.get("signature") or ""
    for i, block in enumerate(of_type(content, "tool_use")):  # some servers reuse ids from one reply to the next
        block |= {"id": f"toolu_{digest(compact(request['messages']), str(i))}", "input": block.get("input") or {}}
    content, sequence = cut_at_sequence(content, request.get("stop_sequences") or [])
    stop = "stop_sequence" if sequence else message.get("stop_reason")
    if stop == "end_turn" and of_type(content, "tool_use"):
        stop = "tool_use"
    if stop == "end_turn" and (shape := _output_schema(request)):
        if found := _object_in(text_in(content), shape):
            content = [{"type": "text", "text": found}]
        else:
            stop = "schema_enforcement_failed"
    return message | {"content": content, "stop_reason": stop, "stop_sequence": sequence}


def _object_in(text: str, shape: Json) -> str | None:
    found = re.search(r"\{.*\}", text, re.S)  # small models like to wrap JSON in a code fence
    try:
        return found[0] if found and schema.fits(json.loads(found[0]), shape) else None
    except ValueError:
        return None
