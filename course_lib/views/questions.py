"""Predictions and quizzes, as widgets that take an answer before they show one."""

import re
from collections.abc import Callable
from decimal import Decimal
from functools import cache, partial
from html import unescape
from pathlib import Path
from string import ascii_lowercase
from typing import Any

import ipywidgets as widgets

from ..language import tr
from ..simulator.wire import Json
from ..student import catalog, first_answers
from .markup import COLOURS
from .pager import show_widget


def show_question(lesson: str, cell: str) -> None:
    _show(lesson, {cell: _questions(lesson)[cell]})


def show_quiz(lesson: str) -> None:
    quiz = [(cell, each) for cell, each in _questions(lesson).items() if each["role"] == "quiz"]
    numbered = enumerate(quiz, 1)
    _show(lesson, {cell: q | {"text": q["text"].replace("<p>", f"<p><b>{n}.</b> ", 1)} for n, (cell, q) in numbered})


def _questions(lesson: str) -> Json:
    return dict(next(each for each in catalog.lessons() if each["number"] == lesson)["questions"])


def _show(lesson: str, questions: dict[str, Json]) -> None:
    rows = [row for cell, question in questions.items() for row in _rows(lesson, cell, question)]
    folded = "".join(
        f"{_wording(each, prompts=True)}<details><summary>{tr('Answer')}</summary>{_solution(each)}</details>"
        for each in questions.values()
    )
    plain = _plain("".join(_wording(each, prompts=True) for each in questions.values()))
    show_widget(widgets.VBox(rows), plain, html=folded)


def _rows(lesson: str, cell: str, question: Json) -> list[widgets.Widget]:
    place, verdict = Path.cwd(), widgets.HTML(**_looks(widgets.HTML, margin="2px 2px 14px"))

    def take(answer: str, missing: str = "") -> None:
        if missing:
            verdict.value = _block(missing)
            return
        right = answer == question["key"]
        if question["role"] == "number":
            right = abs(Decimal(answer) - Decimal(question["key"])) <= Decimal(question["tolerance"])
        first_answers.note(place, lesson, cell, answer, right=right)
        first = first_answers.load(place).get(lesson, {}).get(cell, {}).get("answer", answer)
        text = f"<p><b>{tr('✓ Right.') if right else tr('✗ No.')}</b> "
        if question["role"] == "quiz":
            text += question["reasons"][ascii_lowercase.index(answer)]
        text += "</p>" + ("" if right and question["role"] != "number" else _solution(question, every_reason=False))
        if first != answer:
            text += "<p>" + tr("Your first answer is the one that is kept: {first}.", first=first) + "</p>"
        verdict.value = _block(text, COLOURS["result" if right else "error"])

    controls = {"quiz": _letters, "number": _number}.get(question["role"], _lists)(question, take)
    return [_html(_block(_wording(question))), *controls, verdict]


@cache
def _looks(kind: Any, **layout: str) -> Json:
    """Widgets of one look share their layout and style, which are widgets too, and as slow to make."""
    return {"layout": widgets.Layout(**layout)} | ({"style": kind.style.klass()} if hasattr(kind, "style") else {})


def _html(html: str) -> widgets.HTML:
    return widgets.HTML(html, **_looks(widgets.HTML))


def _row(parts: list[widgets.Widget]) -> widgets.HBox:
    return widgets.HBox(parts, **_looks(widgets.HBox))


def _button(label: str, action: Callable[[], None], width: str = "110px") -> widgets.Button:
    button = widgets.Button(description=label, **_looks(widgets.Button, width=width))
    button.on_click(lambda button: action())
    return button


def _letters(question: Json, take: Callable[..., None]) -> list[widgets.Widget]:
    letters = ascii_lowercase[: len(question["options"])]
    return [_row([_button(letter, partial(take, letter), "60px") for letter in letters])]


def _number(question: Json, take: Callable[..., None]) -> list[widgets.Widget]:
    box = widgets.Text(continuous_update=False, **_looks(widgets.Text, width="140px"))

    def submit(change: object = None) -> None:
        number = read_number(box.value)
        take(number, "" if number else tr("Type one number, such as 12 or 2.5."))

    box.on_msg(lambda *message: box.observe(submit, "value"))  # Enter, which the browser reports before the text
    return [_row([box, _button(tr("Answer", "button"), submit)])]


def read_number(text: str) -> str:
    """A number as people type it, such as "72 004", "72,004", "2,2" or "40%". Nothing if it is none."""
    text = re.sub(r"(?<=\d)(?<!\b0)[\s,](?=\d{3}\b)", "", text).replace(",", ".")
    found = re.fullmatch(r"[\s$~≈]*(-?\d{1,15}(?:\.\d{1,15})?)(?:[\s%$x×.]|\s[^\W\d_]{3,})*", text)
    return found[1] if found else ""


def _lists(question: Json, take: Callable[..., None]) -> list[widgets.Widget]:
    options = ["", *ascii_lowercase[: len(question["options"])]]
    looks = _looks(widgets.Dropdown, width="60px", flex="none")
    lists = [widgets.Dropdown(options=options, **looks) for _ in question["prompts"]]

    def submit() -> None:
        answer = "".join(each.value for each in lists)
        take(answer, "" if len(set(answer)) == len(lists) else tr("Choose each letter once."))

    pairs = [[_html(prompt), each] for prompt, each in zip(question["prompts"], lists, strict=True)]
    button = _button(tr("Answer", "button"), submit)
    if question["role"] == "sorting":
        return [_row([*(part for pair in pairs for part in pair), button])]
    return [*(_row(pair[::-1]) for pair in pairs), button]


def _wording(question: Json, *, prompts: bool = False) -> str:
    options = [f"<b>{ascii_lowercase[place]})</b> {text}" for place, text in enumerate(question.get("options", []))]
    left = [f"• {text}" for text in question["prompts"]] if prompts and question["role"] == "matching" else []
    return "".join([question["text"], *("<p>" + "<br>\n".join(lines) + "</p>\n" for lines in (left, options) if lines)])


def _solution(question: Json, *, every_reason: bool = True) -> str:
    key = question["key"]
    if question["role"] == "number":
        lines = [tr("The answer is {key}.", key=f"{key} ± {question['tolerance']}".removesuffix(" ± 0"))]
    elif question["role"] == "quiz":
        reasons = dict(zip(ascii_lowercase, question["reasons"], strict=False))
        lines = [f"{tr('The answer is {key}.', key=key)} {reasons.pop(key)}"]
        lines += [f"✗ {letter}) {reason}" for letter, reason in reasons.items() if every_reason]
    else:
        arrow = " →" * (question["role"] == "matching")
        chosen = [f"{letter}) {question['options'][ascii_lowercase.index(letter)]}" for letter in key]
        lines = [f"{prompt}{arrow} {option}" for prompt, option in zip(question["prompts"], chosen, strict=True)]
        lines.insert(0, tr("The answer is:"))
    return "<p>" + "<br>".join(lines) + "</p>"


def _block(html: str, colour: str = "") -> str:
    """Styled as the lesson's own text is."""
    style = f"padding:6px 8px;border-left:4px solid rgb({colour});background:rgba({colour},0.12)" if colour else ""
    return f'<div class="jp-RenderedHTMLCommon" style="{style}">{html}</div>'


def _plain(html: str) -> str:
    return unescape(re.sub("<.*?>", "", html)).strip()
