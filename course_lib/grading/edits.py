"""An instructor may edit the results by hand. A second run sets those files aside before it writes its own."""

import shutil
from hashlib import sha256
from itertools import count
from pathlib import Path

from .downloads import pages_beside

_DIGESTS = ".digests"


def _results(table: Path) -> dict[Path, str]:
    out = pages_beside(table)
    paths = [table, *out.glob("[!.]*"), *out.glob("feedback/*")]
    return {path: sha256(path.read_bytes()).hexdigest() for path in paths if path.is_file() and path.stat().st_size}


def note(table: Path) -> None:
    (pages_beside(table) / _DIGESTS).write_text("\n".join(_results(table).values()), encoding="utf-8")


def set_aside(table: Path) -> Path | None:
    """The folder with copies of the files that are no longer as we wrote them, if there are any."""
    out = pages_beside(table)
    ours = (out / _DIGESTS).read_text(encoding="utf-8").split() if (out / _DIGESTS).exists() else []
    if not (edited := [path for path, digest in _results(table).items() if digest not in ours]):
        return None
    folder = next(each for number in count(1) if not (each := out / f"edited-{number}").exists())
    folder.mkdir()
    for path in edited:
        shutil.copy2(path, folder)
    return folder
