"""`course export stepik`: a folder for each Stepik lesson, with its `.step` files and their pictures."""

import json
from itertools import count
from pathlib import Path

from ...checks.folders import COURSE
from ...models import table
from .course import plan


def export(language: str, out: Path) -> None:
    course, outline = plan(COURSE), []
    time = f"{table().date[:7]}-01T00:00:00Z"  # not the clock's, so that the same sources give the same files
    numbers = count(1)
    for section in course.sections:
        outline.append(section.title)
        for lesson in section.lessons:
            folder = out / f"{next(numbers):03}_{lesson.key.replace('/', '_')}"
            folder.mkdir()
            outline.append(f"    {folder.name}: {lesson.title}")
            for number, step in enumerate(lesson.steps, 1):
                content = {"block": step.block(_address), "id": None, "has_review": False, "time": time}
                text = json.dumps(content, ensure_ascii=False, indent=1)
                (folder / f"{number:02}_{step.kind}.step").write_bytes(text.encode())
                for name, picture in step.pictures.items():
                    (folder / name).write_bytes(picture)
    (out / "outline.txt").write_text("\n".join([course.title, "", *outline, ""]), encoding="utf-8")


def _address(target: str) -> str | None:
    """A picture lies beside its step. A lesson has no address until Stepik gives it one."""
    return target.removeprefix("picture:") if target.startswith("picture:") else None
