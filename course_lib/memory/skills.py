"""Instructions in files: an index in the system prompt, and a body only when the model asks for it (lesson 09)."""

import re
from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Any

import yaml

from ..agent.layers import Layer
from ..language import tr

_PARTS = re.compile(r"(\s*---[ \t]*\n.*?)^[ \t]*---[ \t]*$(.*)", re.S | re.M)


class Skills(Layer):
    """A folder of NAME/SKILL.md files. It is read at each use, so an edit needs no restart."""

    def __init__(self, folder: str | PathLike[str]) -> None:
        self._folder = Path(folder).absolute()
        self._read()  # a broken file is reported now, and not in the middle of a run

    def prompt(self) -> str:
        index = [f"- {name}: {description}" for name, (description, _) in self._read().items()]
        return "\n".join(["Skills. When one fits the task, read it with load_skill first, and follow it.", *index])

    def tools(self) -> list[Callable[..., Any]]:
        return [self.load_skill]

    def load_skill(self, name: str) -> str:
        """Return the instructions of one skill. Takes its name from the list of skills in the system prompt."""
        skills = self._read()
        if name not in skills:  # the model's word is only ever a key, never a path
            raise ValueError(f"There is no skill {name[:80]!r}. Skills: {', '.join(skills)}.")
        return skills[name][1]

    def _read(self) -> dict[str, tuple[str, str]]:
        names = sorted(each.name for each in self._folder.iterdir() if each.is_dir() and each.name[0] not in "._")
        if not names:
            raise ValueError(
                tr(
                    "{as_posix}: no skills here. Each is a folder, as in NAME/SKILL.md.",
                    as_posix=self._folder.as_posix(),
                )
            )
        return {name: _skill(self._folder / name / "SKILL.md") for name in names}


def _skill(path: Path) -> tuple[str, str]:
    """The file's description and body, or a ValueError that names the file and the cause."""
    try:
        return _parse(path.read_text(encoding="utf-8-sig"), path.parent.name)
    except FileNotFoundError:
        cause = tr("there is no such file. Check its capitals, and that it has no second extension such as .txt.")
    except UnicodeDecodeError:
        cause = tr("the file is not UTF-8. Save it again in that encoding.")
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        place = tr("the front matter breaks at line {line}", line=line)
        cause = f"{place} ({error.problem}). {_yaml_help()}"
    except (yaml.YAMLError, ValueError) as error:
        cause = str(error)
    raise ValueError(f"{path.as_posix()}: {cause}")


def _parse(text: str, folder: str) -> tuple[str, str]:
    if not (parts := _PARTS.match(text)):
        raise ValueError(
            tr("the file must begin with front matter: a line ---, `name`, `description`, and a line ---.")
        )
    fields = _fields(parts[1].replace("\xa0", " "))  # YAML takes a no-break space, as pasted from a page, for a letter
    for key in ("name", "description"):
        if not fields.get(key):
            raise ValueError(
                tr("the front matter needs `{key}` with some text. {yaml_help}", key=key, yaml_help=_yaml_help())
            )
    if fields["name"] != folder:
        raise ValueError(
            tr(
                "`name` is {name!r}, but the folder is {folder!r}. Make them the same.",
                name=fields["name"],
                folder=folder,
            )
        )
    body = re.sub(r"(```.*?```)|\n\s*\n", lambda found: found[1] or "\n\n", parts[2], flags=re.S).strip()
    if not body:
        raise ValueError(tr("there are no instructions after the front matter."))
    return fields["description"], body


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
