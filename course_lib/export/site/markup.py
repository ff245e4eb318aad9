"""Markdown and Python as the site's HTML."""

import re

import mistune
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer


class _Renderer(mistune.HTMLRenderer):
    def block_code(self, code: str, info: str | None = None) -> str:
        return listing(code) if info == "python" else super().block_code(code, info)

    def link(self, text: str, url: str, title: str | None = None) -> str:
        if found := re.fullmatch(r"(lesson|exercise):(\w+)(#.*)?", url):
            url = f"{page_name(found[1], found[2])}.html{found[3] or ''}"
        return super().link(text, url, title)


_markdown = mistune.create_markdown(renderer=_Renderer(escape=False), plugins=["table", "strikethrough"])


def page_name(kind: str, lesson: str) -> str:
    return "index" if lesson == "contents" else lesson if kind == "lesson" else f"{lesson}_exercises"


def prose(markdown: str) -> Markup:
    return Markup(_markdown(markdown))


def listing(code: str) -> Markup:
    return Markup(f'<pre class="code">{highlight(code, PythonLexer(), HtmlFormatter(nowrap=True))}</pre>')
