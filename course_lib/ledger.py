"""The accounts of a recorded run: how large each request was, what filled it, and what it cost."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from .backends.recording import Exchange, Recording
from .language import tr
from .models import Model, iterations, model_id, prompt_tokens, table
from .simulator.blocks import as_blocks, essence
from .simulator.cache import as_if_cached
from .simulator.usage import Meter
from .simulator.wire import Json
from .tokens import count_tokens

__all__ = ["Ledger", "forecast", "prices_of"]

RESULT = "result:"  # followed by a tool's name, in the keys of `Step.parts`


@dataclass(frozen=True)
class Step:
    """One answered request. `prompt` and `output` are as the backend reported them; `parts` is an estimate."""

    number: int
    prompt: int
    output: int
    parts: dict[str, int]  # adds up to `prompt`; keys: tools, system, user, model, errors, result:NAME
    dollars: float  # for the usage as reported
    without_cache: float
    with_cache: float
    added: list[Json] = field(repr=False)  # blocks that no earlier step sent or wrote, as one-block messages
    dropped: int = field(repr=False)  # how many blocks of the previous request are missing from this one
    exchange: Exchange = field(repr=False)


class Ledger:
    """A row for each answered request of a recording. The others cost nothing and are kept in `failures`."""

    def __init__(self, recording: Recording) -> None:
        if not isinstance(recording, Recording):
            kind = type(recording).__name__
            raise TypeError(
                tr("A Recording is needed, not {kind}: run the agent inside `with record() as recording:`.", kind=kind)
            )
        answered: list[Exchange] = []
        self.failures: dict[int, list[Exchange]] = {}  # by the number of the step that they came before
        for each in recording.exchanges:
            if each.status == 200 and each.response.get("usage"):
                answered.append(each)
            else:
                self.failures.setdefault(len(answered) + 1, []).append(each)
        requests = [each.request | {"model": _priced_as(each)} for each in answered]
        usages = [_usage(each, request["model"]) for each, request in zip(answered, requests, strict=True)]
        self.used_cache = any(prompt_tokens(usage) > (usage.get("input_tokens") or 0) for usage in usages)
        self.models = sorted({request["model"] for request in requests})  # whose prices were used
        cached = usages if self.used_cache else as_if_cached(requests, usages)
        reader = _Reader()
        self.steps: list[Step] = []
        for each, request, usage, cached_usage in zip(answered, requests, usages, cached, strict=True):
            model = prices_of(request["model"])
            prompt, output = prompt_tokens(usage), usage.get("output_tokens") or 0
            saving = model.cost(usage | {"iterations": None}) - model.cost(cached_usage | {"iterations": None})
            weights, added, dropped = reader.read(request, each.response, Meter(count_tokens, model))
            self.steps.append(
                Step(
                    number=len(self.steps) + 1,
                    prompt=prompt,
                    output=output,
                    parts=_scaled(weights, prompt),
                    dollars=model.cost(usage),
                    without_cache=model.cost(usage | {"iterations": [_uncached(each) for each in iterations(usage)]}),
                    with_cache=model.cost(usage) - saving,
                    added=added,
                    dropped=dropped,
                    exchange=each,
                )
            )

    def __repr__(self) -> str:
        return f"<Ledger of {len(self.steps)} steps: {self.sent} tokens sent, {self.output} received>"

    @property
    def sent(self) -> int:
        return sum(step.prompt for step in self.steps)

    @property
    def output(self) -> int:
        return sum(step.output for step in self.steps)

    @property
    def parts(self) -> dict[str, int]:
        """Tokens sent over the whole run, by source. A block counts each time that it is sent."""
        total: Counter[str] = Counter()
        for step in self.steps:
            total.update(step.parts)
        return dict(total)

    @property
    def dollars(self) -> float:
        return sum(step.dollars for step in self.steps)

    @property
    def without_cache(self) -> float:
        return sum(step.without_cache for step in self.steps)

    @property
    def with_cache(self) -> float:
        return sum(step.with_cache for step in self.steps)


def _priced_as(exchange: Exchange) -> str:
    name = str(exchange.request.get("model"))
    is_local = exchange.backend != "claude" and not table().find(name)
    return table().priced_as(model_id("balanced") if is_local else name)


def _usage(exchange: Exchange, model: str) -> Json:
    """A stream that broke off never reported its output, so that is estimated from what arrived."""
    usage: Json = exchange.response["usage"]
    if exchange.response.get("stop_reason"):
        return usage
    arrived = Meter(count_tokens, prices_of(model)).output(as_blocks(exchange.response.get("content")))
    return usage | {"output_tokens": max(arrived, usage.get("output_tokens") or 0)}


def _uncached(iteration: Json) -> Json:
    counts = {"input_tokens": prompt_tokens(iteration), "output_tokens": iteration.get("output_tokens")}
    return counts | {"type": "message", "model": iteration.get("model")}


def forecast(steps: int, result: int, *, rent: int, output: int, role: str, cache: bool) -> list[Json]:
    """The usage of each request of a run that starts at `rent` tokens and adds a reply and a result at each step."""
    minimum = prices_of(model_id(role)).cache_minimum
    usages, stored = [], 0
    for step in range(steps):
        prompt = rent + step * (output + result)
        written = prompt - stored if cache and prompt >= minimum else 0
        usages.append(
            {
                "input_tokens": prompt - stored - written,
                "cache_creation_input_tokens": written,
                "cache_read_input_tokens": stored,
                "output_tokens": output,
            }
        )
        stored += written
    return usages


@dataclass(frozen=True)
class _Entry:
    role: str
    block: Json
    key: str
    source: str
    tokens: int


class _Reader:
    """Reads a run's requests in order. A message that stands where it stood before is not measured again."""

    def __init__(self) -> None:
        self._messages: list[tuple[Json, list[_Entry]]] = []
        self._names: dict[str, str] = {}
        self._previous: Counter[str] = Counter()
        self._seen: Counter[str] = Counter()

    def read(self, request: Json, response: Json, meter: Meter) -> tuple[Counter[str], list[Json], int]:
        known = dict(enumerate(self._messages))
        self._messages = [
            known[i] if i in known and known[i][0] == message else (message, list(self._entries(message, meter)))
            for i, message in enumerate(request["messages"])
        ]
        entries = list(self._entries({"role": "system", "content": request.get("system") or None}, meter))
        entries += [entry for _, each in self._messages for entry in each]
        weights: Counter[str] = Counter()
        if request.get("tools"):
            weights["tools"] = meter.prompt({"tools": request["tools"], "messages": []})
        sent: Counter[str] = Counter()
        added = []
        for entry in entries:
            weights[entry.source] += entry.tokens
            sent[entry.key] += 1
            if sent[entry.key] > self._seen[entry.key]:
                added.append({"role": entry.role, "content": [entry.block]})
        dropped, self._previous = (self._previous - sent).total(), sent
        self._seen |= sent + Counter(_key("assistant", block) for block in as_blocks(response.get("content")))
        return weights, added, dropped

    def _entries(self, message: Json, meter: Meter) -> Iterator[_Entry]:
        role = message["role"]
        framing = meter.prompt({"messages": [{"role": role, "content": []}]}) - meter.prompt({"messages": []})
        for i, block in enumerate(as_blocks(message["content"])):
            source = "model" if role == "assistant" else role
            if block["type"] == "tool_use":
                self._names[block["id"]] = block["name"]
            elif block["type"] == "tool_result":
                source = "errors" if block.get("is_error") else RESULT + self._names.get(block["tool_use_id"], "?")
            yield _Entry(role, block, _key(role, block), source, meter.output([block]) + (0 if i else framing))


def _key(role: str, block: Json) -> str:
    return role + json.dumps(essence(block), sort_keys=True)


def prices_of(name: str) -> Model:
    if not (model := table().find(name)):
        raise ValueError(tr("The table of models has no prices for {name}.", name=name))
    return model


def _scaled(weights: Mapping[str, int], total: int) -> dict[str, int]:
    """Whole numbers in the proportions of the weights, which add up to the total exactly."""
    whole = sum(weights.values()) or 1
    edges = [round(total * edge / whole) for edge in accumulate(weights.values(), initial=0)]
    return {source: high - low for source, (low, high) in zip(weights, pairwise(edges), strict=True)}
