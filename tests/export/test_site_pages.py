"""The site can be written, with the Python that it carries, and holds together. No browser is needed."""

import re
from functools import cache

from static_site import needs_more, sources

from course_lib.authoring import translation
from course_lib.export.site import pages
from course_lib.student import catalog


def test_the_site_builds_and_every_link_leads_somewhere(tmp_path, monkeypatch):
    monkeypatch.setattr(pages, "unpack_packages", lambda out: None)  # it downloads
    monkeypatch.setattr(pages, "starter_trace", lambda cells, cell: [])  # it runs the exercises
    for name in ("read_source", "read_catalogue"):
        monkeypatch.setattr(translation, name, cache(getattr(translation, name)))  # for speed
    pages.export("en", tmp_path)
    texts = {path: path.read_text(encoding="utf-8") for path in tmp_path.glob("*/*.html")}
    assert len(texts) == 2 * (3 + 2 * len(catalog.lessons("en")))
    broken = set()
    for path, text in texts.items():
        for address in set(re.findall(r'<[^<>]* (?:href|src)="(?!https:|data:|\.\./packages/)([^"]*)"', text)):
            name, _, anchor = address.partition("#")
            target = (path.parent / name).resolve() if name else path
            if not target.is_file() or (anchor and f'id="{anchor}"' not in texts[target]):
                broken.add((path.name, address))
    assert broken == set()


def test_every_exercise_that_runs_there_has_a_trial():
    """The browser's tests run them."""
    runs = [entry for entry in catalog.exercises("en").values() if not needs_more(entry)]
    assert [each["id"] for each in runs if f"{each['cell']}-try" not in sources(each["lesson"], "en")] == []
