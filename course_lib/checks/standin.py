"""Enough of the SDK's client for a check to run where the SDK is not installed."""

import json
from types import SimpleNamespace
from typing import Any

from ..sim.wire import MESSAGES, Api, Json


class _Object:
    def __init__(self, fields: Json) -> None:
        self._fields = fields
        for key, value in fields.items():
            if key != "input" and isinstance(value, dict | list):
                value = _Object(value) if isinstance(value, dict) else [_Object(each) for each in value]
            setattr(self, key, value)

    def to_dict(self, **options: Any) -> Json:
        return dict(self._fields)

    model_dump = to_dict


def _sendable(value: Any) -> Json:
    if not isinstance(value, _Object):
        raise TypeError(f"Object of type {type(value).__name__} is not JSON serializable")
    return value.to_dict()


def standin_client(api: Api) -> Any:
    def create(**request: Any) -> _Object:
        answer = api.answer(MESSAGES, json.loads(json.dumps(request, default=_sendable)), {})
        if answer.status != 200:
            raise RuntimeError(answer.body["error"]["message"])
        return _Object(json.loads(json.dumps(answer.body)))

    return SimpleNamespace(messages=SimpleNamespace(create=create))
