"""Runs on Stepik, first of all: makes the files that a code step carries importable, straight from memory."""

import sys
from collections.abc import Mapping
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any


class Loader:
    def __init__(self, files: Mapping[str, str]) -> None:
        self.files = files

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        stem = name.replace(".", "/")
        loader: Any = self
        for origin in (f"{stem}/__init__.py", f"{stem}.py"):
            if origin in self.files:
                spec = ModuleSpec(name, loader, origin=origin, is_package=origin.endswith("/__init__.py"))
                spec.has_location = True
                return spec
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        path = str(module.__file__)
        exec(compile(self.files[path], path, "exec"), vars(module))

    def get_data(self, path: str) -> bytes:
        if (text := self.files.get(path.replace("\\", "/"))) is None:
            raise FileNotFoundError(path)
        return text.encode()


def install(files: Mapping[str, str]) -> None:
    sys.meta_path.insert(0, Loader(files))
