"""Runs kept as requests and responses. Headers and tokens are never kept, so a recording holds no credentials."""

import datetime
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from os import PathLike
from pathlib import Path

from ..errors import CourseError
from ..language import tr
from ..simulator.wire import Json

_FORMAT, _VERSION = "course-recording", 1
_active: list["Recording"] = []


@dataclass
class Exchange:
    backend: str
    request: Json
    status: int
    response: Json  # a streamed reply is kept as the message that it adds up to


@dataclass
class Recording:
    exchanges: list[Exchange] = field(default_factory=list)
    date: str = field(default_factory=lambda: datetime.date.today().isoformat())
    command: str = ""  # what makes this recording again

    def __repr__(self) -> str:
        return f"<Recording of {len(self.exchanges)} exchanges>"

    @property
    def models(self) -> list[str]:
        return sorted({each.response["model"] for each in self.exchanges if "model" in each.response})

    def save(self, path: str | PathLike[str]) -> None:
        """Write a new file. An existing one is never replaced."""
        text = json.dumps({"format": _FORMAT, "version": _VERSION, **asdict(self)}, ensure_ascii=False, indent=1)
        data = f"{text}\n".encode(errors="backslashreplace")  # which writes a lone surrogate as JSON does
        target, created = Path(path).expanduser(), False
        try:
            with target.open("xb") as file:
                created = True
                file.write(data)
        except FileExistsError:
            raise CourseError(tr("{path} already exists. Choose another name.", path=path)) from None
        except OSError as error:
            if created:  # half a file would not open, and would keep its name from a second try
                target.unlink()
            raise CourseError(tr("Can't save {path}: {cause}.", path=path, cause=error.strerror)) from None

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Recording":
        try:
            data = json.loads(Path(path).expanduser().read_bytes())
            if not isinstance(data, dict) or data.get("format") != _FORMAT:
                raise ValueError(tr("it is not a recording"))
            if (version := data["version"]) != _VERSION:
                raise ValueError(tr("its format is version {version}; update the course to read it", version=version))
            exchanges = [Exchange(**each) for each in data["exchanges"]]
            if not all(isinstance(each.request, dict) and isinstance(each.response, dict) for each in exchanges):
                raise ValueError(tr("it is not a recording"))
            return cls(exchanges, data["date"], data["command"])
        except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
            cause = f"{type(error).__name__}: {error}" if isinstance(error, KeyError | json.JSONDecodeError) else error
            raise CourseError(tr("Can't open {path}: {cause}.", path=path, cause=cause)) from None

    @classmethod
    def shipped(cls, name: str) -> "Recording":
        """One of the real runs that come with the course."""
        return cls.load(Path(__file__).parent.parent / "recordings" / f"{name}.json")


@contextmanager
def record() -> Iterator[Recording]:
    """Record every model call that clients from `connect` make inside the `with` block."""
    recording = Recording()
    _active.append(recording)
    try:
        yield recording
    finally:
        _active[:] = [other for other in _active if other is not recording]


def without_secrets(request: Json) -> Json:
    """The one credential that travels in a body is the token of a remote MCP server."""
    if not isinstance(servers := request.get("mcp_servers"), list):
        return request
    hidden = {"authorization_token": "(not recorded)"}
    return request | {
        "mcp_servers": [
            each | hidden if isinstance(each, dict) and each.get("authorization_token") else each for each in servers
        ]
    }


def is_recording() -> bool:
    return bool(_active)


def note(exchange: Exchange) -> None:
    for recording in list(_active):
        recording.exchanges.append(exchange)
