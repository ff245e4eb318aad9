"""The lessons and exercises as a static site in both languages, built by MkDocs."""

import base64
import json
import re
import subprocess
import sys
from html import escape
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat

from ..checks.folders import COURSE
from ..errors import CourseError
from ..language import N_, languages, speaking, tr, translation
from ..student import catalog

_LINK = re.compile(r"\]\(\.\./\.\./(\w+)/\w+/(\w+)\.ipynb(?:#cell-id=([\w-]+))?\)")
_STYLE = """.md-grid { max-width: 72rem }
.md-typeset .output code { white-space: pre-wrap; background: none; border-left: 3px solid gray }
.md-typeset .question { border-left: 3px solid gray; padding-left: 1em }
"""


def export(language: str, out: Path) -> None:
    """Each language gets a folder and a search index of its own. The front page leads to `language`."""
    if not find_spec("material"):
        raise CourseError(f'The site needs MkDocs. Run: "{sys.executable}" -m pip install mkdocs-material')
    for each in languages():
        with speaking(each), TemporaryDirectory() as scratch:
            _build(each, Path(scratch), out.resolve() / each)
    front = f'<!doctype html><meta charset="utf-8"><meta http-equiv="refresh" content="0; url={language}/index.html">'
    (out / "index.html").write_text(front, encoding="utf-8")


def _build(language: str, scratch: Path, out: Path) -> None:
    docs = scratch / "docs"
    docs.mkdir()
    (docs / "course.css").write_text(_STYLE, encoding="utf-8")
    navigation: list[Any] = [{tr("Contents"): _write(docs, "index", language, _contents(language))}]
    for lesson in catalog.lessons(language):
        pages = []
        for part, title in (("lessons", tr("Lesson")), ("exercises", tr("Exercises"))):
            name = _page_name(part, lesson["name"])
            cells = nbformat.read(Path(COURSE, part, language, f"{lesson['name']}.ipynb"), 4).cells
            text = "\n\n".join(_cell(cell, docs, name) for cell in cells)
            pages.append({f"{title} {lesson['number']}": _write(docs, name, language, text)})
        navigation.append({lesson["title"]: pages})
    schemes = [("light", "default", "material/weather-night"), ("dark", "slate", "material/weather-sunny")]
    palette = [
        {"media": f"(prefers-color-scheme: {mode})", "scheme": scheme, "toggle": {"icon": icon, "name": tr("Theme")}}
        for mode, scheme, icon in schemes
    ]
    settings = {
        "site_name": tr("How LLM agents work"),
        "site_dir": str(out),
        "use_directory_urls": False,
        "nav": navigation,
        "theme": {
            "name": "material",
            "language": language,
            "font": False,
            "palette": palette,
            "features": ["navigation.footer", "toc.integrate", "content.code.copy"],
        },
        "plugins": [{"search": {"lang": list(dict.fromkeys(["en", language]))}}],
        "markdown_extensions": ["attr_list", "md_in_html", "pymdownx.superfences", "pymdownx.escapeall"],
        "extra_css": ["course.css"],
    }
    (scratch / "mkdocs.yml").write_text(json.dumps(settings), encoding="utf-8")  # JSON is YAML
    command = [sys.executable, "-m", "mkdocs", "build", "--config-file", str(scratch / "mkdocs.yml")]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        raise CourseError(f"MkDocs failed: {done.stderr[-2000:]}")


def _page_name(part: str, name: str) -> str:
    return "index" if name == "contents" else name if part == "lessons" else f"{name}_exercises"


def _write(docs: Path, name: str, language: str, text: str) -> str:
    names = {each: translation(__package__, each, N_("English")) for each in languages()}
    switch = " · ".join(
        f"<b>{own}</b>" if each == language else f'<a href="../{each}/{name}.html">{own}</a>'
        for each, own in names.items()
    )
    (docs / f"{name}.md").write_text(f'<p align="right">{switch}</p>\n\n{text}\n', encoding="utf-8")
    return f"{name}.md"


def _contents(language: str) -> str:
    lessons = catalog.lessons(language)
    cells = {cell.id: cell for cell in nbformat.read(Path(COURSE, "lessons", language, "contents.ipynb"), 4).cells}
    about = tr(
        "# How LLM agents work\n\nThese pages are the course's notebooks, with the outputs of the simulator. "
        "To run the code, work the widgets and have the exercises checked, download the course and run `python run.py "
        "start`."
    )
    links = "\n".join(f"- [{lesson['title']}]({lesson['name']}.md)" for lesson in lessons)
    terms = [f"- **{term}**: {meaning}" for lesson in lessons for term, meaning in lesson["terms"].items()]
    return "\n\n".join([about, links, _prose(cells["real-model"]), "\n".join(sorted(terms, key=str.casefold))])


def _prose(cell: Any) -> str:
    def link(found: re.Match[str]) -> str:
        return f"]({_page_name(found[1], found[2])}.md{'#' + found[3] if found[3] else ''})"

    text = re.sub(r"<details>(?=<summary>.*</summary>\n)", '<details markdown="1">', _LINK.sub(link, cell.source))
    return f'<a id="{cell.id}"></a>\n\n{text}'


def _cell(cell: Any, docs: Path, page: str) -> str:
    if cell.cell_type == "markdown":
        return _prose(cell)
    if cell.source.startswith(("show_question(", "show_quiz(")):
        return f'<div id="{cell.id}" class="question">{cell.outputs[0].data["text/html"]}</div>'
    parts = [f'<a id="{cell.id}"></a>', _fenced(cell.source, "python")]
    for number, output in enumerate(cell.outputs):
        data = output.get("data", {})
        text = output.get("text") or data.get("text/plain", "")
        if "image/png" in data:
            name = f"{page}-{cell.id}-{number}.png"
            (docs / name).write_bytes(base64.b64decode(data["image/png"]))
            parts.append(f'<p><img src="{name}" alt="{escape(" ".join(text.split())[:500])}"></p>')
        elif text.strip():
            parts.append(_fenced(text.rstrip(), "{.text .output .no-copy}"))
    return "\n\n".join(parts)


def _fenced(text: str, kind: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{kind}\n{text}\n{fence}"
