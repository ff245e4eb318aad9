"""One skill as people publish it: a folder with a SKILL.md, and other files that it refers to."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

import yaml

from ..language import tr

MOST_BYTES = 1_000_000  # of any one file
_PARTS = re.compile(r"(\s*---[ \t]*\n.*?)^[ \t]*---[ \t]*$(.*)", re.S | re.M)


@dataclass(frozen=True)
class Skill:
    name: str
    description: str
    body: str
    folder: Path

    def files(self) -> dict[str, Path]:
        """Its other files by relative path, the shallowest first. None is hidden, or leads out of the folder."""
        root, found = self.folder.resolve(), {}
        for parent, folders, names in os.walk(root):
            folders[:] = filter(is_shown, folders)
            for path in (Path(parent, name) for name in filter(is_shown, names)):
                real = Path(os.path.realpath(path))
                if real.is_relative_to(root) and all(map(is_shown, real.relative_to(root).parts)) and real.is_file():
                    found[path.relative_to(root).as_posix()] = real
        return {name: found[name] for name in sorted(found, key=lambda n: (n.count("/"), n)) if name != "SKILL.md"}


def is_shown(name: str) -> bool:
    return not name.startswith(".") and name not in ("__pycache__", "node_modules")


def read_skill(folder: Path) -> Skill:
    """Raises a ValueError that names the file and the cause."""
    path = folder / "SKILL.md"
    try:
        if path.stat().st_size > MOST_BYTES:
            raise ValueError(tr("the file is over 1 MB. Move the details to other files in its folder."))
        return _parse(path.read_text(encoding="utf-8-sig"), folder)
    except FileNotFoundError:
        cause = tr("there is no such file. Check its capitals, and that it has no second extension such as .txt.")
    except UnicodeDecodeError:
        cause = tr("the file is not UTF-8. Save it again in that encoding.")
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        place = tr("the front matter breaks at line {line}", line=line)
        cause = f"{place} ({error.problem}). {_yaml_help()}"
    except (yaml.YAMLError, ValueError, OSError, RecursionError) as error:
        cause = str(error)
    raise ValueError(f"{path.as_posix()}: {cause}")


def _parse(text: str, folder: Path) -> Skill:
    if not (parts := _PARTS.match(text)):
        raise ValueError(
            tr("the file must begin with front matter: a line ---, `name`, `description`, and a line ---.")
        )
    fields = _fields(parts[1].replace("\xa0", " "))  # YAML takes a no-break space, as pasted from a page, for a letter
    if not fields.get("description"):
        raise ValueError(tr("the front matter needs `description` with some text. {help}", help=_yaml_help()))
    body = re.sub(r"((```+|~~~+).*?\2)|\n\s*\n", lambda found: found[1] or "\n\n", parts[2], flags=re.S).strip()
    if not body:
        raise ValueError(tr("there are no instructions after the front matter."))
    return Skill(fields.get("name") or folder.name, fields["description"], body, folder)


def _fields(head: str) -> dict[str, str]:
    fields: dict[str, str] = {}
    root = yaml.compose(head, yaml.SafeLoader)  # nodes keep a value as it was typed: 404 and `no` stay text
    for key, value in root.value if isinstance(root, yaml.MappingNode) else []:
        if key.value in ("name", "description") and isinstance(value, yaml.ScalarNode):
            if key.value in fields:
                raise ValueError(tr("`{value}` is given twice.", value=key.value))
            if not value.style and re.match(r"[ \t]+#\S", head[value.end_mark.index :]):
                raise ValueError(
                    tr("YAML would drop all that follows # in `{value}`. Put the value in quotes.", value=key.value)
                )
            fields[key.value] = " ".join(value.value.split())
    return fields


def _yaml_help() -> str:
    return tr("Write `key: value` with a space, indent nothing, and quote a whole value that holds a colon or quotes.")
