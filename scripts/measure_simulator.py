"""Hold the simulator against real API traffic: python scripts/measure_simulator.py EXCHANGES.jsonl

Each line of the file is one exchange, with the keys `request`, `status` and `response`.
"""

import json
import re
import statistics
import sys
from pathlib import Path

from course_lib.backends.clients import simulator
from course_lib.models import model_id, prompt_tokens, table
from course_lib.sim.stream import assemble
from course_lib.sim.wire import MESSAGES, Json

OLD_TOKENIZER = re.compile(r"claude-(3|\w+-4(-[0-6])?(-\d{8})?$)")  # up to 4.6
OLD_MODEL = min(table().models, key=lambda name: table().models[name].token_scale)


def replayable(request: Json) -> Json:
    """The request without sampling parameters, for a model of our table that has the same tokenizer."""
    model = OLD_MODEL if OLD_TOKENIZER.match(request["model"]) else model_id("small")
    kept = {key: value for key, value in request.items() if key not in ("temperature", "top_p", "top_k")}
    return kept | {"model": model, "max_tokens": min(request["max_tokens"], table().models[model].max_output)}


def main(path: str) -> int:
    errors: list[float] = []
    accepted = unsupported = rejected = 0
    for line in Path(path).read_text(encoding="utf-8").splitlines():
        exchange = json.loads(line)
        if exchange["status"] != 200 or "max_tokens" not in exchange["request"]:
            continue
        answer = simulator().answer(MESSAGES, replayable(exchange["request"]), {})
        if answer.status == 200:
            accepted += 1
            response = exchange["response"]
            usage = (assemble(response) if isinstance(response, str) else response).get("usage") or {}
            if real := prompt_tokens(usage):
                errors.append(abs(prompt_tokens(answer.body["usage"]) - real) / real)
        elif "does not support" in answer.body["error"]["message"] and "backend" in answer.body["error"]["message"]:
            unsupported += 1
        else:
            rejected += 1
            print(f"wrongly rejected: {exchange.get('source')}: {answer.body['error']['message']}")
    print(f"accepted {accepted}, wrongly rejected {rejected}, refused by name (server tools, images) {unsupported}")
    median, ninth = statistics.median(errors), statistics.quantiles(errors, n=10)[-1]
    print(f"error of input tokens on {len(errors)} requests: median {median:.1%}, 90th percentile {ninth:.1%}")
    return bool(rejected)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
