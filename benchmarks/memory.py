"""How much slower is a search among 100,000 facts than among 10,000? Run: python benchmarks/memory.py

A fact is twelve consecutive words of lessons 00 to 03, in English or Russian, and a host's name. So words are as
common as in real prose, and each of them matches ten times as many facts in the larger store.
"""

import random
import re
import tempfile
import time
from collections import Counter
from pathlib import Path
from unittest.mock import patch

from course_lib.memory import fact_store as facts
from course_lib.memory.long_term import Memory

SIZES = (10_000, 100_000)
QUERIES = 40
ROUNDS = 3


def prose() -> list[str]:
    sources = sorted((Path(__file__).parent.parent / "lessons/src").glob("0[0-3]_*"))
    lines = [(path.suffix, line) for path in sources for line in path.read_text(encoding="utf-8").splitlines()]
    english = " ".join(line for suffix, line in lines if suffix == ".py" and re.match("# (?!%%)", line))
    russian = " ".join(line for suffix, line in lines if suffix == ".po")
    return re.findall("[a-z]+", english.lower()) + re.findall("[а-яё]+", russian.lower())


def seconds(memory: Memory, queries: list[str]) -> float:
    start = time.process_time()
    for query in queries:
        memory.recall(query)
    return (time.process_time() - start) / len(queries)


def main() -> None:
    words, rng = prose(), random.Random(0)

    def phrase(length: int) -> str:
        start = rng.randrange(len(words) - length)
        return " ".join(words[start : start + length])

    commonest = [word for word, _ in Counter(words).most_common(QUERIES)]
    kinds = {
        "six words of prose": [phrase(6) for _ in range(QUERIES)],
        "one of the 40 commonest words": commonest,
        "three of them": [" ".join(rng.sample(commonest, 3)) for _ in range(QUERIES)],
        "a rare name and three words": [f"host{rng.randrange(SIZES[0])} {phrase(3)}" for _ in range(QUERIES)],
    }
    with tempfile.TemporaryDirectory() as folder:
        memories = [Memory(Path(folder, str(size))) for size in SIZES]
        for size in SIZES:
            with facts.open_facts(Path(folder, str(size), "facts.sqlite")) as store:
                for number in range(size):
                    store.put(f"host{number}", phrase(12))
        print(f"{'query':<32}{'10,000':>10}{'100,000':>10}{'ratio':>7}  same best fact as with no shortlist")
        for kind, queries in kinds.items():
            rounds = [[seconds(memory, queries) for memory in memories] for _ in range(ROUNDS)]
            small, large = map(min, zip(*rounds, strict=True))
            best = [memories[1].recall(query, 1) for query in queries]
            with patch.object(facts, "_RANK_ALL", SIZES[1]):
                same = sum(memories[1].recall(query, 1) == fact for query, fact in zip(queries, best, strict=True))
            print(f"{kind:<32}{small * 1000:>7.1f} ms{large * 1000:>7.1f} ms{large / small:>7.1f}  {same} of {QUERIES}")


if __name__ == "__main__":
    main()
