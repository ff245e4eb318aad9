"""Hold the simulator against real API traffic: python scripts/measure_simulator.py EXCHANGES.jsonl

Each line of the file is one exchange, with the keys `request`, `status` and `response`.
"""

import json
import re
import statistics
import sys
from itertools import groupby
from math import inf
from pathlib import Path

from course_lib.backends.clients import simulator
from course_lib.models import model_id, prompt_tokens, table
from course_lib.simulator.stream import assemble
from course_lib.simulator.wire import MESSAGES, Json

OLD_TOKENIZER = re.compile(r"claude-(3|\w+-4(-[0-6])?(-\d{8})?$)")  # up to 4.6
OLD_MODEL = min(table().models, key=lambda name: table().models[name].token_scale)


def replayable(request: Json) -> Json:
    """The request without sampling parameters, for a model of our table that has the same tokenizer."""
    model = OLD_MODEL if OLD_TOKENIZER.match(request["model"]) else model_id("small")
    kept = {key: value for key, value in request.items() if key not in ("temperature", "top_p", "top_k")}
    return kept | {"model": model, "max_tokens": min(request["max_tokens"], table().models[model].max_output)}


def usage_of(exchange: Json) -> Json:
    response = exchange["response"]
    return (assemble(response) if isinstance(response, str) else response).get("usage") or {}


def measure_tokens(exchanges: list[Json]) -> bool:
    sizes: list[tuple[int, int]] = []  # real, and ours
    accepted = unsupported = rejected = 0
    for exchange in exchanges:
        answer = simulator().answer(MESSAGES, replayable(exchange["request"]), {})
        if answer.status == 200:
            accepted += 1
            if real := prompt_tokens(usage_of(exchange)):
                sizes.append((real, prompt_tokens(answer.body["usage"])))
        elif "does not support" in answer.body["error"]["message"] and "backend" in answer.body["error"]["message"]:
            unsupported += 1
        else:
            rejected += 1
            print(f"wrongly rejected: {exchange.get('source')}: {answer.body['error']['message']}")
    print(f"accepted {accepted}, wrongly rejected {rejected}, refused by name (server tools, images) {unsupported}")
    for low, high in ((0, inf), (0, 100), (100, 1000), (1000, inf)):
        if len(errors := [abs(ours - real) / real for real, ours in sizes if low <= real < high]) > 1:
            median, ninth = statistics.median(errors), statistics.quantiles(errors, n=10)[-1]
            print(
                f"error on {len(errors)} prompts of {low} to {high} tokens: median {median:.1%}, "
                f"90th percentile {ninth:.1%}, above 20% on {sum(error > 0.2 for error in errors)}"
            )
    return not rejected


def measure_cache(exchanges: list[Json]) -> bool:
    """Replays each source's marked requests in order, on one cache, and compares shares of the prompt.

    Shares depend little on the tokenizer, so all go to one model, chosen for its low cache minimum.
    """
    gaps, agreed, refused = [], 0, 0
    marked = [each for each in exchanges if '"cache_control"' in json.dumps(each["request"])]
    for _, run in groupby(marked, lambda exchange: exchange.get("source")):
        api = simulator()
        for number, exchange in enumerate(run):
            request, real = replayable(exchange["request"]) | {"model": model_id("small")}, shares(usage_of(exchange))
            if number == 0 and real[0]:  # recorded with the cache already warm
                api.answer(MESSAGES, request, {})
            if (answer := api.answer(MESSAGES, request, {})).status != 200:
                refused += 1
                continue
            pairs = list(zip(real, shares(answer.body["usage"]), strict=True))
            agreed += all(bool(theirs) == bool(ours) for theirs, ours in pairs)
            gaps.append(max(abs(theirs - ours) for theirs, ours in pairs))
            print("  read {:.1%} (ours {:.1%}), written {:.1%} (ours {:.1%})".format(*pairs[0], *pairs[1]))
    print(
        f"cache: reads and writes occur as recorded on {agreed} of {len(gaps)} marked requests, "
        f"largest gap {max(gaps, default=0):.1%} of a prompt; refused {refused}"
    )
    return agreed == len(gaps)


def shares(usage: Json) -> list[float]:
    """The parts of a prompt that were read from the cache and written to it."""
    return [
        (usage.get(f"cache_{kind}_input_tokens") or 0) / (prompt_tokens(usage) or 1) for kind in ("read", "creation")
    ]


def main(path: str) -> int:
    lines = map(json.loads, Path(path).read_text(encoding="utf-8").splitlines())
    exchanges = [each for each in lines if each["status"] == 200 and "max_tokens" in each["request"]]
    return not all([measure_tokens(exchanges), measure_cache(exchanges)])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
