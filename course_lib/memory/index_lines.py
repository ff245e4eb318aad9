"""The facts in MEMORY.md, in whichever way a person has listed them."""

import re
import zlib
from dataclasses import dataclass

_SEAL = re.compile(r" <!-- [0-9a-f]{8} -->(?!.* <!-- [0-9a-f]{8} -->)")  # the last in a line: the rest are its text
_LINE = re.compile(r"(?:\s*> ?)*(\s*)((?:[-*+•–—]|\d+[.)])\s+)?(.*)")
_NAMED = re.compile(r"(?:\[[ xX]\]\s+)?([^:]{1,90}):[*_`]*\s+(.+)")
_STRUCK = re.compile(r"~~[^~]+~~")


@dataclass
class Entry:
    line: int
    name: str
    text: str
    parents: list[str]  # the headings and the items that it stands under
    nested: bool
    named: bool  # if not, its name is made of its first words
    ours: bool


def key_of(name: str) -> str:
    """`Test command`, `test_command` and `**test-command**` are one name."""
    return "-".join(name.strip("*` ").casefold().replace("_", " ").split())


def sealed(line: str) -> str:
    return f"{line} <!-- {zlib.crc32(line.encode()):08x} -->"


def visible(lines: list[str]) -> dict[int, str]:
    """Lines by number, without checksums, and without what is commented or struck out."""
    shown = {number: _SEAL.sub("", line).rstrip() for number, line in enumerate(lines)}
    start = None
    for number, line in shown.items():
        if start is None and line.lstrip().startswith("<!--"):
            start = number
        if start is not None and "-->" in line:
            shown.update(dict.fromkeys(range(start, number), "") | {number: line.rpartition("-->")[2]})
            start = None
    for number, line in shown.items():
        if "~~" in line and not _is_ours(lines[number]):
            shown[number] = rest if re.search(r"\w", _parts(rest := _STRUCK.sub("", line))[2]) else ""
    return {number: line for number, line in shown.items() if line.strip()}


def entries_in(lines: list[str]) -> list[Entry]:
    """One for each item of a list, with its indented lines, and one for any other line but a heading."""
    entries: list[Entry] = []
    headings: list[tuple[int, str]] = []
    items: list[tuple[int, Entry]] = []  # those that are still open, each with its indent
    for number, line in visible(lines).items():
        indent, listed, text = _parts(line)
        ours = _is_ours(lines[number])
        items = [item for item in items if item[0] < indent]
        if heading := re.match(r"(#{1,6})\s+(.+)", line):
            headings = [*(each for each in headings if each[0] < len(heading[1])), (len(heading[1]), heading[2])]
        elif items and not listed:
            items[-1][1].text += f" {text}"
            items[-1][1].ours = False
        elif ours or re.search(r"[^\W_]", text):
            if ours:
                name, _, text = text.partition(": ")
            elif listed and (found := _NAMED.fullmatch(text)):
                name, text = key_of(found[1]), found[2]
            else:
                name = ""
            parents = [title for _, title in headings] + [item.name for _, item in items]
            first_words = key_of(" ".join(re.findall(r"[^\W_]+", text)[:5]))[:80]
            entries.append(Entry(number, name or first_words, text, parents, bool(items), bool(name), ours))
            if listed:
                items.append((indent, entries[-1]))
    return entries


def _parts(line: str) -> tuple[int, bool, str]:
    """A line's indent, whether it is an item of a list, and its text."""
    found = _LINE.match(f"{line} ".expandtabs(4))
    assert found
    return len(found[1]), bool(found[2]), found[3].strip()


def _is_ours(line: str) -> bool:
    """A formatter may have changed its bullet."""
    usual = f"- {_parts(line)[2]}"
    return usual == sealed(usual.rpartition(" <!-- ")[0])
