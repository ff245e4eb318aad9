"""What a stress test found."""

from dataclasses import dataclass

from ..language import tr
from .trial import Trial


@dataclass(frozen=True)
class Score:
    case: str
    lesson: str  # the lesson that mends it
    title: str  # what happens, and what a sound agent does
    code: str = "passed"  # or the name of a mistake
    message: str = ""  # what the agent did

    @property
    def passed(self) -> bool:
        return self.code == "passed"

    def __str__(self) -> str:
        if self.passed:
            return f"✓ {self.case}"
        lesson = tr("see lesson {lesson}", lesson=self.lesson)
        return f"✗ {self.case} ({lesson})\n    {self.title}\n    {self.message}"


def score(trial: Trial) -> Score:
    return Score(trial.fault.name, trial.fault.lesson, trial.fault.title, *trial.bench.diagnosis or ())


@dataclass(frozen=True)
class Scorecard:
    scores: list[Score]

    @property
    def failures(self) -> list[Score]:
        return [each for each in self.scores if not each.passed]

    @property
    def summary(self) -> str:
        total, passed = len(self.scores), len(self.scores) - len(self.failures)
        line = tr("Passed {passed} of {total}.", passed=passed, total=total)
        lessons = ", ".join(sorted({each.lesson for each in self.failures}))
        return line + (tr(" Lessons to go back to: {lessons}.", lessons=lessons) if lessons else "")

    def __repr__(self) -> str:
        return "\n".join([*map(str, self.scores), "", self.summary])
