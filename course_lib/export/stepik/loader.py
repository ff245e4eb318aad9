"""Runs on Stepik, first of all: makes the files that a code step carries importable, straight from memory."""

from collections.abc import Mapping
from importlib.abc import SourceLoader
from importlib.machinery import ModuleSpec


class Loader(SourceLoader):
    def __init__(self, files: Mapping[str, str]) -> None:
        self.files = files

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if not (origin := self.get_filename(name)):
            return None
        spec = ModuleSpec(name, self, origin=origin, is_package=self.is_package(name))
        spec.has_location = True
        return spec

    def get_filename(self, fullname: str) -> str:
        stem = fullname.replace(".", "/")
        return next((path for path in (f"{stem}/__init__.py", f"{stem}.py") if path in self.files), "")

    def get_data(self, path: str) -> bytes:
        if (text := self.files.get(path.replace("\\", "/"))) is None:
            raise FileNotFoundError(path)
        return text.encode()
