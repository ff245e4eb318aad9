"""`course export site`: each language's pages, its search index, and the Python that its exercises need."""

import ast
import base64
import json
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup

from ...authoring import layout
from ...authoring.exercises import lesson_cells
from ...authoring.questions import questions_in
from ...authoring.source import Cell
from ...authoring.translation import translated
from ...checks.folders import COURSE, ROOT
from ...language import N_, languages, speaking, text_file, tr, translation
from ...simulator.wire import Json
from ..bundle import bundle, checks_of, imported_by
from ..outputs import saved_outputs, shown_code, starter_trace
from .markup import listing, page_name, prose
from .packages import unpack_packages
from .standins import CARRIED, REPLACED

_HERE = Path(__file__).parent
_templates = Environment(loader=FileSystemLoader(_HERE / "templates"), autoescape=True, trim_blocks=True)
_templates.globals["tr"] = lambda text, **fields: tr(text, **fields)
_templates.filters.update(prose=prose, listing=listing)


class Page(NamedTuple):
    name: str
    title: str
    blocks: dict[str, Markup]  # by their anchors
    lesson: str = ""  # its number


def export(language: str, out: Path) -> None:
    """The front page leads to `language`, or in place of English to one that the browser prefers."""
    unpack_packages(out / "packages")
    shutil.copytree(_HERE / "static", out / "static")
    for each in languages():
        with speaking(each):
            _Edition(each, out / each).write()
    (out / "index.html").write_text(front_page(language), encoding="utf-8")


def front_page(language: str) -> str:
    offered = languages() if language == "en" else []
    return _templates.get_template("front.html").render(language=language, offered=offered)


class _Edition:
    """The site in one language."""

    def __init__(self, language: str, out: Path) -> None:
        self.language, self.out = language, out
        self.parts: Any = _templates.get_template("parts.html").make_module()
        self.lessons: list[Json] = []
        self.modules = [f"{__package__}.runner", *CARRIED]
        self.solutions: dict[str, str] = {}

    def write(self) -> None:
        (self.out / "pictures").mkdir(parents=True)
        pages = [page for source in sorted(COURSE.glob("lessons/src/[0-9]*.py")) for page in self._lesson(source)]
        playground = self.parts.playground(text_file(__package__, "playground.txt"))
        pages = [self._contents(), *pages, Page("playground", tr("Playground"), {"playground": playground})]
        names = {each: translation(__package__, each, N_("English")) for each in languages()}
        for page in [*pages, Page("search", tr("Search"), {"search": self.parts.search()})]:
            html = _templates.get_template("page.html").render(
                page=page, pages=pages, lessons=self.lessons, language=self.language, languages=names
            )
            (self.out / f"{page.name}.html").write_text(html, encoding="utf-8")
        places = [
            {"url": f"{page.name}.html#{anchor}", "title": page.title, **_searched(html)}
            for page in pages
            for anchor, html in page.blocks.items()
        ]
        worlds = [path.parent.name for path in _HERE.parents[1].glob("scenarios/*/policy.py")]
        files = bundle([*self.modules, *(f"course_lib.scenarios.{world}.policy" for world in worlds)], REPLACED)
        for path in _HERE.parents[1].glob(f"scenarios/*/texts/{self.language}/*/*.md"):  # the skills
            files[path.relative_to(_HERE.parents[2]).as_posix()] = path.read_text(encoding="utf-8")
        for name, data in {"search": places, "lessons": self.lessons, "python": files}.items():
            (self.out / f"{name}.json").write_text(json.dumps(data, ensure_ascii=False), encoding="utf-8")

    def _lesson(self, source: Path) -> list[Page]:
        name, cells = source.stem, translated(source, self.language, "site")
        tasks = lesson_cells(ROOT, name, self.language, "site")
        entries = layout.exercises_in(tasks, name, self.solutions)
        entries = [entry | {"checks": checks_of(entry["id"])} for entry in entries]
        setup = next(cell.text for cell in tasks if cell.id == "setup")
        about = {"name": name, "number": name[:2], "title": layout.title_of(cells), "terms": layout.terms_in(cells)}
        self.lessons.append(about | {"setup": setup, "exercises": entries})
        elsewhere = {cell.id for cell in tasks if "needs" in cell.options}
        self.modules += [
            each for entry in entries if entry["cell"] not in elsewhere for each in entry["checks"].values()
        ]
        runs = [cell for cell in tasks if cell.kind == "code" and cell.id.rpartition("-")[0] not in elsewhere]
        for statement in (each for cell in runs for each in ast.parse(cell.text).body):
            self.modules += [module for module in imported_by(statement) if module.startswith("course_lib.")]
        lesson, exercises = dict(self._lesson_blocks(name, cells)), dict(self._task_blocks(tasks, entries))
        return [
            Page(name, layout.title_of(cells), lesson, name[:2]),
            Page(page_name("exercise", name), layout.title_of(tasks), exercises, name[:2]),
        ]

    def _lesson_blocks(self, name: str, cells: list[Cell]) -> Iterator[tuple[str, Markup]]:
        outputs = saved_outputs(COURSE / "lessons" / self.language / f"{name}.ipynb", cells)
        questions = questions_in(cells)["questions"]
        for cell in cells:
            if question := questions.get(cell.id):
                heading = cell.text.partition("**1.**")[0] if cell.id == "quiz-1" else ""
                predicts = not cell.id.startswith("quiz-")
                yield cell.id, prose(heading) + self.parts.question(f"{name[:2]}/{cell.id}", question, predicts)
            elif cell.kind == "markdown":
                yield cell.id, prose(cell.text)
            else:
                code = listing(shown) if (shown := shown_code(cell)) else Markup()
                yield cell.id, code + self._outputs(f"{name}-{cell.id}", outputs[cell.id])

    def _task_blocks(self, cells: list[Cell], entries: list[Json]) -> Iterator[tuple[str, Markup]]:
        texts, by_cell = {cell.id: cell.text for cell in cells}, {entry["cell"]: entry for entry in entries}
        for cell in cells:
            if entry := by_cell.get(cell.id):
                trace = self._outputs(entry["id"], starter_trace(cells, cell.id))
                statement, trial = cell.text.partition("\n")[2], texts.get(f"{cell.id}-try", "")
                yield cell.id, self.parts.exercise(entry, statement, trial, trace, cell.options.get("needs"))
            elif cell.id == "setup":
                yield cell.id, self.parts.setup(cell.text)
            elif cell.id.rpartition("-")[0] not in by_cell:
                yield cell.id, prose(cell.text) if cell.kind == "markdown" else listing(cell.text)

    def _outputs(self, name: str, outputs: list[Json]) -> Markup:
        parts = []
        for number, forms in enumerate(outputs):
            picture = f"pictures/{name}-{number}.png"
            if "image/png" in forms:
                (self.out / picture).write_bytes(base64.b64decode(forms["image/png"]))
            parts.append(self.parts.output(forms, picture))
        return Markup().join(parts)

    def _contents(self) -> Page:
        cells = translated(COURSE / "lessons" / "src" / "contents.py", self.language, "site")
        made = {"contents": self.parts.contents(self.lessons), "glossary": self.parts.glossary(self.lessons)}
        blocks = {cell.id: prose(cell.text) if cell.kind == "markdown" else made.get(cell.id) for cell in cells}
        return Page("index", tr("Contents"), {anchor: html for anchor, html in blocks.items() if html})


def _searched(html: Markup) -> Json:
    """The words of a block, without its controls and what they would give away; and those of its headings and terms."""
    shown = " ".join(str(html).split("<!--control-->")[::2]).replace("</pre>", " </pre>")
    stressed = " ".join(re.findall(r"<(?:h\d|strong)>(.*?)</(?:h\d|strong)>", shown))
    return {"text": Markup(shown).striptags(), "stressed": Markup(stressed).striptags()}
