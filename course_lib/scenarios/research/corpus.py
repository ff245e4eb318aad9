"""The Journal of Imaginary Results. Every paper, finding and number here is invented."""

import random
from dataclasses import dataclass

from ...language import text_file, tr
from .topics import NAMES, topics_in


@dataclass(frozen=True)
class Paper:
    id: str
    field: str
    participants: int
    open_question: str
    title: str
    finding: str

    @property
    def abstract(self) -> str:
        return f"{self.title}. {self.finding}"

    @property
    def about_ai(self) -> bool:
        return "ai" in topics_in(self.abstract)

    @property
    def text(self) -> str:
        """Three lines that matter to a survey, and a page that does not."""
        rolls = random.Random(self.id)
        weeks = [(week, rolls.randint(40, 90), rolls.randint(10, 39), rolls.randint(5, 30)) for week in range(1, 53)]
        return "\n".join(
            [
                f"{self.id} | {self.field} | {self.title}",
                tr("Finding: ") + self.finding,
                tr("Participants: ") + str(self.participants),
                tr("Open question: ") + (self.open_question or "-"),
                tr(
                    "Journal of Imaginary Results. This paper is fiction.\nMethod. "
                    "We found our participants through the guilds of Nowhere, and split them into two groups by lot. "
                    "Both kept a diary for a whole year. A panel that did not know the groups rated the finished "
                    "work. Those who left early are counted up to their last entry.\nweek | entries | works rated | "
                    "hours"
                ),
                *(" | ".join(map(str, row)) for row in weeks),
            ]
        )


def journal() -> dict[str, Paper]:
    """The papers by id, in the reader's language."""
    rows = (line.split(" | ") for line in text_file(__package__, "papers.txt").splitlines())
    texts, papers = {number: rest for number, *rest in rows}, {}
    for number, field, participants, question in map(str.split, text_file(__package__, "index.txt").splitlines()[1:]):
        left_open = "" if question == "-" else tr(NAMES[question])
        papers[number] = Paper(number, tr(NAMES[field]), int(participants), left_open, *texts[number])
    return papers
