"""The course as Stepik sees it: sections of lessons of steps."""

from collections.abc import Callable
from dataclasses import dataclass, field

from ...simulator.wire import Json
from .markup import with_addresses

MOST_STEPS = 16


@dataclass
class Step:
    cells: list[str]  # the ids of the cells that it was made of, at which links may point
    kind: str
    text: str
    source: Json | None = None
    pictures: dict[str, bytes] = field(default_factory=dict)

    @property
    def cost(self) -> int:
        return {"text": 0, "code": 5}.get(self.kind, 1)

    def block(self, address: Callable[[str], str | None]) -> Json:
        block: Json = {"name": self.kind, "text": with_addresses(self.text, address)}
        return block if self.source is None else block | {"source": self.source}


@dataclass
class Lesson:
    key: str  # the same from one export to the next
    notebook: str  # as a link names it: "lesson:01_the_loop"
    title: str
    steps: list[Step]


@dataclass
class Section:
    key: str
    title: str
    lessons: list[Lesson]


@dataclass
class Course:
    title: str
    summary: str
    sections: list[Section]

    @property
    def lessons(self) -> list[Lesson]:
        return [lesson for section in self.sections for lesson in section.lessons]


def short_title(title: str, ending: str = "") -> str:
    title, room = title.replace("`", ""), 64 - len(ending)
    return (title if len(title) <= room else title[: room - 1].rstrip() + "…") + ending
