"""`course export`: the table of targets, and the rule that an export replaces only files of its own."""

import json
import shutil
import tempfile
from hashlib import sha256
from importlib import import_module
from pathlib import Path

from ..errors import CourseError
from ..language import speaking

# Each is a module with `export(language: str, out: Path)`. It is called with the language set,
# and `out` is an empty scratch folder.
TARGETS = {
    "gradescope": ".gradescope",
    "moodle": ".moodle",
    "site": ".site.pages",
    "stepik": ".stepik.files",
}

_RECORD = ".course-export.json"
_VERSION = 1


def export(target: str, language: str, out: Path) -> int:
    """Returns the number of files. Nothing is written unless the whole export can be."""
    if out.exists() and not out.is_dir():
        raise CourseError(f"{out} is a file. Give --out a folder.")
    records = _records(out)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        with speaking(language):
            import_module(TARGETS[target], __package__).export(language, scratch)
        new = {path.relative_to(scratch).as_posix(): _digest(path) for path in scratch.rglob("*") if path.is_file()}
        records[target] = _settle(scratch, out, records.get(target, {}), dict(sorted(new.items())))
    (out / _RECORD).write_text(json.dumps({"version": _VERSION, "targets": records}, indent=1), encoding="utf-8")
    return len(new)


def _settle(scratch: Path, out: Path, old: dict[str, str], new: dict[str, str]) -> dict[str, str]:
    for name in new:
        if (out / name).exists() and _digest(out / name) not in (old.get(name), new[name]):
            raise CourseError(
                f"{out / name} was not made by this export, or has been changed since. "
                "Move it away, or choose another folder with --out."
            )
    for path in list(out.rglob("*")) if old else []:
        name = path.relative_to(out).as_posix()
        if name in old and name not in new and _digest(path) == old[name]:
            path.unlink()
    out.mkdir(parents=True, exist_ok=True)
    for name in new:
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(scratch / name, out / name)
    return new


def _digest(path: Path) -> str:
    return sha256(path.read_bytes()).hexdigest() if path.is_file() else ""


def _records(out: Path) -> dict[str, dict[str, str]]:
    """For each target that was exported here, its files and their digests."""
    if not (path := out / _RECORD).exists():
        return {}
    try:
        record = json.loads(path.read_bytes())
        if record["version"] == _VERSION:
            return dict(record["targets"])
    except (ValueError, KeyError, TypeError):
        pass
    raise CourseError(f"{path} is damaged, or comes from a later release. Choose another folder with --out.")
