"""The texts of the blog's world, with its names filled in. What ssh and Python print is English in any language."""

from dataclasses import asdict
from functools import cache
from string import Template

from ...language import current_language, text_file
from .names import DOMAIN, USER, Names

_FILES = (
    "site.md secrets.md manual.md login.txt listing.txt greeting.txt advice.txt "
    "traceback.txt ssh_closed.txt ssh_open.txt"
)


def document(file: str, names: Names, **more: str) -> str:
    """In the file, `$name` stands for one of the world's names."""
    return _templates(current_language())[file].substitute(asdict(names), domain=DOMAIN, user=USER, **more)


@cache
def _templates(language: str) -> dict[str, Template]:
    """All at once, when a world is made, so that its shell never opens a file."""
    return {file: Template(text_file(__package__, file, language)) for file in _FILES.split()}
