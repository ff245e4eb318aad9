"""The lessons' quizzes as a Moodle XML question bank, with a category for each lesson."""

import re
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import mistune
import nbformat

from ..checks.folders import COURSE
from ..student import catalog

_OPTION = re.compile(r"<details><summary>\w\) (.*?)</summary><blockquote><b>(.).*?</b> (.*?)</blockquote></details>")
_NUMBERING = re.compile(r"(?s)\A.*?\*\*\d+\.\*\* ")  # with the quiz's heading and its instructions


def export(language: str, out: Path) -> None:
    bank = Element("quiz")
    for lesson in catalog.lessons(language):
        category = SubElement(bank, "question", type="category")
        _text(category, "category", "$course$/top/" + lesson["title"].replace("/", "//"))
        cells = nbformat.read(Path(COURSE, "lessons", language, f"{lesson['name']}.ipynb"), 4).cells
        for number, cell in enumerate((each for each in cells if _OPTION.search(each.source)), 1):
            bank.append(_question(f"{lesson['number']}.{number}", cell.source))
    indent(bank)
    path = out / f"quizzes-{language}.xml"
    path.write_bytes(tostring(bank, encoding="utf-8", xml_declaration=True))


def _question(name: str, source: str) -> Element:
    question = Element("question", type="multichoice")
    _text(question, "name", name)
    _text(question, "questiontext", str(mistune.html(_NUMBERING.sub("", _OPTION.sub("", source)))), format="html")
    for tag, value in (("single", "true"), ("shuffleanswers", "true"), ("answernumbering", "abc")):
        SubElement(question, tag).text = value
    for option, mark, reason in _OPTION.findall(source):
        answer = _text(question, "answer", option, fraction="100" if mark == "✓" else "0", format="html")
        _text(answer, "feedback", reason, format="html")
    return question


def _text(parent: Element, tag: str, text: str, **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes)
    SubElement(element, "text").text = text
    return element
