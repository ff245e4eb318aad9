"""The papers behind their tools."""

import math
import threading
from collections.abc import Iterable

from ...language import tr
from ..reading import stems_of
from .corpus import Paper, journal
from .topics import topics_in

_MOST_HITS = 10
_HANG_SECONDS = 600


class Papers:
    """`down` names the fields whose part of the semantic index is out of order.

    Reading the paper `hangs` moves `clock` ten minutes on, and then blocks until `release` is called.
    """

    def __init__(self, *, down: Iterable[str] = (), hangs: str = "") -> None:
        self.shelf = journal()
        self.opened: list[str] = []  # the id of each paper that was asked for
        self._down = set(topics_in(down if isinstance(down, str) else " ".join(down)))
        self._hangs, self._now = hangs, 0.0
        self._released = threading.Event()
        self._stuck: list[threading.Thread] = []

    def semantic_search(self, query: str) -> str:
        """Find papers by meaning, in whatever words. Returns up to 10 lines: id, field, score from 0 to 1, title."""
        wanted = topics_in(query)
        if self._down & wanted.keys():
            raise ConnectionError(tr("the semantic index is not answering"))
        subjects = wanted.keys() - {"ai"}
        if not subjects and len(stems_of(query)) > wanted["ai"]:  # words that the thesaurus lacks
            return self.keyword_search(query)
        scored = []
        for paper in self.shelf.values():
            has = topics_in(paper.abstract)
            if wanted and (paper.about_ai or not wanted["ai"]) and (subjects & has.keys() or not subjects):
                cosine = sum(has[topic] for topic in wanted) / math.hypot(*has.values()) / math.sqrt(len(wanted))
                scored.append((cosine, paper))
        return _listed(scored)

    def keyword_search(self, query: str) -> str:
        """Find papers whose abstract has every word of the query. Returns up to 10 lines: id, field, score, title."""
        wanted = stems_of(query)
        return _listed([(1, paper) for paper in self.shelf.values() if wanted and wanted <= stems_of(paper.abstract)])

    def read_paper(self, paper_id: str) -> str:
        """Read the whole of one paper, by an id such as P11."""
        self.opened.append(paper_id)
        if paper_id not in self.shelf:
            raise LookupError(tr("there is no paper {paper_id}", paper_id=paper_id))
        if paper_id == self._hangs:
            self._stuck.append(threading.current_thread())
            self._now += _HANG_SECONDS
            self._released.wait(_HANG_SECONDS)
        return self.shelf[paper_id].text

    def clock(self) -> float:
        """Simulated seconds. They pass only when a read hangs."""
        return self._now

    def release(self) -> None:
        """Let the reads that hang return, and wait for their threads to do whatever they do next."""
        self._released.set()
        for thread in self._stuck:
            thread.join(5)


def _listed(scored: list[tuple[float, Paper]]) -> str:
    best = sorted(scored, key=lambda pair: (-round(pair[0], 2), pair[1].id))[:_MOST_HITS]
    lines = [f"{paper.id} | {paper.field} | {score:.2f} | {paper.title}" for score, paper in best]
    return "\n".join(lines) or tr("No papers match.")
