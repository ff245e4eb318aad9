"""The file in which `course publish` keeps what it has made. It changes nothing that is not named here."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from ...errors import CourseError

_VERSION = 1


@dataclass
class Made:
    id: int = 0  # 0 from just before the request that creates it until its id is known
    mark: str = ""  # by which to know it if the answer to that request is lost
    digest: str = ""  # of what was last sent
    file: str = ""  # a picture's address
    taken: list[int] = field(default_factory=list)  # in a lesson, the positions of other people's steps


class State:
    def __init__(self, path: Path, url: str, language: str) -> None:
        self.path, self._about = path, {"version": _VERSION, "url": url, "language": language}
        self.made: dict[str, Made] = {}
        if not path.exists():
            return
        try:
            saved = json.loads(path.read_bytes())
            if saved["version"] != _VERSION:
                raise CourseError(f"{path} has version {saved['version']}, and this release reads version {_VERSION}.")
            self.made = {key: Made(**fields) for key, fields in saved["made"].items()}
            where = saved["url"], saved["language"]
        except (ValueError, KeyError, TypeError, AttributeError):
            raise CourseError(
                f"{path} is damaged, or was not written by `course publish`. Restore it to update the same course, "
                "or name a new file with --state to make another."
            ) from None
        if where != (url, language):
            raise CourseError(f"{path} is for the course in {where[1]} at {where[0]}. Name another file with --state.")

    def save(self) -> None:
        made = {key: {name: value for name, value in vars(each).items() if value} for key, each in self.made.items()}
        self.path.parent.mkdir(parents=True, exist_ok=True)
        draft = self.path.with_name(self.path.name + ".part")
        draft.write_text(json.dumps(self._about | {"made": made}) + "\n", encoding="utf-8")
        draft.replace(self.path)
