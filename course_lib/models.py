"""Reads the table of model ids, prices and limits in models.toml, and the user's changes to it."""

import os
import pkgutil
import re
import tomllib
from dataclasses import dataclass, fields
from functools import lru_cache
from pathlib import Path
from typing import Any

from .errors import CourseError
from .language import tr

_VERSION = 1
_CACHE_WRITE_5M, _CACHE_WRITE_1H = 1.25, 2.0


@dataclass(frozen=True)
class Model:
    input: float
    output: float
    cache_read: float
    cache_minimum: int = 512
    window: int = 1_000_000
    max_output: int = 128_000
    long_prompt: int = 0  # a prompt above this many tokens multiplies every price by the factor
    long_prompt_factor: float = 1
    fast_factor: float = 2  # multiplies the price of tokens under `speed="fast"`; (?) for models after Opus 5.5
    us_factor: float = 1.1  # the same under `inference_geo="us"`
    batch_factor: float = 0.5
    web_search: float = 0.01  # dollars a search; a fetch has no fee
    always_thinks: bool = False
    binds_thinking: bool = True
    forced_tool_choice: bool = True
    prefill: bool = False
    thinking_budget: bool = True
    adaptive_thinking: bool = True
    thinking_between_tools: bool = True
    keeps_thinking: bool = True  # whether thinking from before the user's newest words is still read, and billed
    effort: bool = True
    xhigh_effort: bool = True
    max_effort: bool = True
    system_messages: bool = True  # in mid-conversation
    sampling: bool = False  # `temperature`, `top_p` and `top_k`, under the API's version 2023-06-01
    deprecated: bool = False
    tool_prompt: int = 500  # tokens of the instructions that the API adds when a request has tools
    forced_tool_prompt: int = 600
    token_scale: float = 1.3  # models from 4.7 on count about 30% more tokens for the same text

    def cost(self, usage: dict[str, Any]) -> float:
        """Dollars for one `usage` record of the API. A fallback or an advisor is billed at its own model's prices."""
        dollars = 0.0
        for each in iterations(usage):
            model = table().priced(each["model"]) if each.get("model") else self
            dollars += model._tokens_cost(each) * model._factor(usage)
        return dollars + ((usage.get("server_tool_use") or {}).get("web_search_requests") or 0) * self.web_search

    def _factor(self, usage: dict[str, Any]) -> float:
        return (
            (self.fast_factor if usage.get("speed") == "fast" else 1)
            * (self.us_factor if usage.get("inference_geo") == "us" else 1)
            * (self.batch_factor if usage.get("service_tier") == "batch" else 1)
        )

    def _tokens_cost(self, usage: dict[str, Any]) -> float:
        written = usage.get("cache_creation_input_tokens") or 0
        for_an_hour = (usage.get("cache_creation") or {}).get("ephemeral_1h_input_tokens") or 0
        at_input_price = (
            (usage.get("input_tokens") or 0) + (written - for_an_hour) * _CACHE_WRITE_5M + for_an_hour * _CACHE_WRITE_1H
        )
        millionths = (
            at_input_price * self.input
            + (usage.get("cache_read_input_tokens") or 0) * self.cache_read
            + (usage.get("output_tokens") or 0) * self.output
        )
        return millionths / 1e6 * (self.long_prompt_factor if prompt_tokens(usage) > self.long_prompt else 1)


@dataclass(frozen=True)
class Table:
    date: str
    roles: dict[str, str]
    local: dict[str, str]
    models: dict[str, Model]

    def find(self, name: str) -> Model | None:
        """The entry for an id, with or without its snapshot date."""
        return self.models.get(name) or self.models.get(re.sub(r"-\d{8}$", "", name))

    def local_setting(self, key: str) -> str:
        """The local server's "url" or "model"."""
        return os.environ.get(f"COURSE_LOCAL_{key.upper()}", "").strip() or self.local[key]

    def priced_as(self, name: str) -> str:
        """Whose prices apply. A model that the table lacks is priced as the dearest, so that a limit errs early.

        The local model is free, and stands in for the balanced one: a limit stops a run where it would on Claude.
        """
        if name == self.local_setting("model") and not self.find(name):
            name = self.roles["balanced"]
        totals = {each: model.input + model.output + model.cache_read for each, model in self.models.items()}
        return name if self.find(name) else max(totals, key=totals.__getitem__)

    def priced(self, name: str) -> Model:
        return self.find(name) or self.priced(self.priced_as(name))


def iterations(usage: dict[str, Any]) -> list[dict[str, Any]]:
    """The token counts of each pass of a model that a reply is billed for.

    The top-level counts leave out compaction, advisors and attempts that were declined before a fallback.
    """
    listed: list[dict[str, Any]] = usage.get("iterations") or []
    has_reply = any(each.get("type") in ("message", "fallback_message") for each in listed)
    return listed if has_reply else [*listed, usage]


def prompt_tokens(usage: dict[str, Any]) -> int:
    """The size of the prompt, which the API reports in three parts."""
    return sum(usage.get(k) or 0 for k in ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"))


def model_id(role: str = "balanced") -> str:
    """The id of the model that plays a role: "small", "balanced" or "strongest"."""
    roles = table().roles
    if role not in roles:
        known = ", ".join(roles)
        raise ValueError(tr("There is no role {role!r}. Roles: {known}.", role=role, known=known))
    return roles[role]


def table() -> Table:
    return _load(os.environ.get("COURSE_MODELS", ""))


@lru_cache
def _load(override: str) -> Table:
    data = _parse(pkgutil.get_data("course_lib", "models.toml") or b"")  # a code step on Stepik has no files
    try:
        if override:
            _merge(data, _parse(Path(override).expanduser().read_bytes()), "")
        if data["version"] != _VERSION:
            raise ValueError(f"version {data['version']} is unknown; this release reads version {_VERSION}")
        models = {name: _model(name, entry) for name, entry in data["models"].items()}
    except (OSError, ValueError) as error:
        raise CourseError(f"COURSE_MODELS={override}: {error}") from None
    return Table(data["date"], data["roles"], data["local"], models)


def _parse(raw: bytes) -> dict[str, Any]:
    return tomllib.loads(raw.decode("utf-8-sig"))


def _merge(base: dict[str, Any], changes: dict[str, Any], path: str) -> None:
    for key, value in changes.items():
        if key not in base and not path.startswith("models."):
            raise ValueError(f"{path}{key} is unknown; the keys here are {', '.join(base)}")
        if isinstance(base.get(key), dict | str) and type(value) is not type(base[key]):
            raise ValueError(f"{path}{key} must be {'a table' if isinstance(base[key], dict) else 'a quoted string'}")
        if isinstance(value, dict):
            _merge(base.setdefault(key, {}), value, f"{path}{key}.")
        else:
            base[key] = value


def _model(name: str, entry: Any) -> Model:
    kinds = {field.name: field.type for field in fields(Model)}
    if not isinstance(entry, dict) or not {"input", "output"} <= entry.keys():
        raise ValueError(f"models.{name} needs the prices `input` and `output`")
    for key, value in entry.items():
        if key not in kinds:
            raise ValueError(f"models.{name}.{key} is unknown; the keys are {', '.join(kinds)}")
        if not isinstance(value, int | float) or not value >= 0:
            wanted = "true or false" if kinds[key] is bool else "a number, zero or more"
            raise ValueError(f"models.{name}.{key} must be {wanted}, without quotes")
    return Model(**{"cache_read": entry["input"], **entry})
