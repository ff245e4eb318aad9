"""The lessons' quizzes as a Moodle XML question bank, with a category for each lesson."""

from pathlib import Path
from string import ascii_lowercase
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ..simulator.wire import Json
from ..student import catalog


def export(language: str, out: Path) -> None:
    bank = Element("quiz")
    for lesson in catalog.lessons(language):
        category = SubElement(bank, "question", type="category")
        _text(category, "category", "$course$/top/" + lesson["title"].replace("/", "//"))
        for number, entry in enumerate((each for each in lesson["questions"].values() if each["role"] == "quiz"), 1):
            bank.append(_question(f"{lesson['number']}.{number}", entry))
    indent(bank)
    path = out / f"quizzes-{language}.xml"
    path.write_bytes(tostring(bank, encoding="utf-8", xml_declaration=True))


def _question(name: str, entry: Json) -> Element:
    question = Element("question", type="multichoice")
    _text(question, "name", name)
    _text(question, "questiontext", entry["text"], format="html")
    for tag, value in (("single", "true"), ("shuffleanswers", "true"), ("answernumbering", "abc")):
        SubElement(question, tag).text = value
    for letter, option, reason in zip(ascii_lowercase, entry["options"], entry["reasons"], strict=False):
        answer = _text(question, "answer", option, fraction="100" if letter == entry["key"] else "0", format="html")
        _text(answer, "feedback", reason, format="html")
    return question


def _text(parent: Element, tag: str, text: str, **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes)
    SubElement(element, "text").text = text
    return element
