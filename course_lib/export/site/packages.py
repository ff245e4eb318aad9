"""The npm packages that the site serves. They are pinned here, and downloaded once for each user."""

import base64
import os
import posixpath
import re
import tarfile
import tomllib
from hashlib import sha512
from pathlib import Path

import httpx2
from jupyter_builder.constants import JPBLD_NPM_URL  # npm's own registry

from ...errors import CourseError

_IMPORT = re.compile(rb'^import .*?"(\.[^"]+)";$', re.M)


def unpack_packages(out: Path) -> None:
    """Of each package, the listed files and the modules that they import."""
    for name, pin in tomllib.loads(Path(__file__).with_name("packages.toml").read_text(encoding="utf-8")).items():
        with tarfile.open(_archive(name, pin["version"], pin["integrity"])) as archive:
            waiting = list(pin["files"])
            while waiting:
                target = out / name / (path := waiting.pop())
                if not target.exists() and (file := archive.extractfile(f"package/{path}")):
                    target.parent.mkdir(parents=True, exist_ok=True)
                    target.write_bytes(content := file.read())
                    imported = _IMPORT.findall(content) if path.endswith(".js") else []
                    waiting += [posixpath.normpath(f"{path}/../{each.decode()}") for each in imported]


def _archive(name: str, version: str, integrity: str) -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "agent-loop-course")
    path = cache / f"{name}-{version}.tgz"
    if path.exists() and _integrity(path.read_bytes()) == integrity:
        return path
    registry = os.environ.get("NPM_CONFIG_REGISTRY", JPBLD_NPM_URL).rstrip("/")
    try:
        response = httpx2.get(f"{registry}/{name}/-/{path.name}", follow_redirects=True, timeout=60)
        problem = "" if _integrity(response.content) == integrity else "it is not the pinned file"
        problem = problem if response.is_success else f"HTTP {response.status_code}"
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        problem = str(error)
    if problem:
        raise CourseError(
            f"Can't get {name} {version} from the npm registry: {problem}. "
            f"Name another registry in NPM_CONFIG_REGISTRY, or put the file at {path}."
        )
    cache.mkdir(parents=True, exist_ok=True)
    path.write_bytes(response.content)
    return path


def _integrity(content: bytes) -> str:
    return "sha512-" + base64.b64encode(sha512(content).digest()).decode()
