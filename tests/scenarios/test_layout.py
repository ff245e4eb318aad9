"""Worlds are folders of one shape, found by looking, and their languages are data."""

import random
import re
import shutil
import subprocess
import sys
import textwrap

import pytest
from helpers import ROOT, user

from course_lib import Agent, connect, record
from course_lib.language import languages, speaking, word_lists
from course_lib.scenarios import router
from course_lib.scenarios.blog import Blog
from course_lib.scenarios.circles import Till
from course_lib.scenarios.outage import Outage
from course_lib.scenarios.shop import Shop
from course_lib.simulator.context import Context

HOME = ROOT / "course_lib/scenarios"
WORLDS = sorted(path.parent for path in HOME.glob("*/__init__.py"))


@pytest.mark.parametrize("folder", WORLDS, ids=lambda folder: folder.name)
def test_a_world_has_a_page_and_english_code_and_the_same_data_in_each_language(folder):
    assert (folder / "README.md").read_text(encoding="utf-8").startswith("# ")
    for path in folder.glob("*.py"):
        assert not re.search("[а-яё]", path.read_text(encoding="utf-8")) and not re.match("_[a-z]", path.name)
    texts = [
        {path.relative_to(home) for path in home.rglob("*")} for home in map((folder / "texts").joinpath, languages())
    ]
    assert all(each == texts[0] for each in texts)
    words = word_lists(f"course_lib.scenarios.{folder.name}")
    assert not words or all(words[code].keys() <= words["en"].keys() for code in languages())


def test_overrides_name_real_worlds_and_never_each_other():
    pairs = {(name, other) for name, policy in router.POLICIES.items() for other in getattr(policy, "OVERRIDES", ())}
    assert pairs and all(other in router.POLICIES and (other, name) not in pairs for name, other in pairs)


def requests_of(task, tools, system=""):
    with record() as recording:
        Agent(connect(), tools=tools, system=system, guards=(), max_steps=14, max_result_chars=50_000).run(task)
    for request in (exchange.request for exchange in recording.exchanges):
        first, *rest = request["messages"]
        yield Context(request, [user([{"type": "text", "text": task}]), *rest])


def test_the_order_of_the_worlds_is_irrelevant():
    outage, till, shop = Outage(), Till(), Shop()
    contexts = [
        *requests_of(outage.task, [outage.load_skill, outage.shell], outage.system),
        *requests_of(till.task, [till.run_tests, till.set_rounding]),
        *requests_of("Handle tickets 1 to 2.", [shop.read_ticket, shop.get_customer, shop.process_refund]),
    ]
    names, dice = list(router.POLICIES), random.Random(0)
    for context in contexts:
        orders = [names[::-1], *(dice.sample(names, len(names)) for _ in range(3))]
        replies = [router.in_a_world(context, {name: router.POLICIES[name] for name in order}) for order in orders]
        assert replies[0] and all(reply == router.in_a_world(context) for reply in replies)


def test_a_policy_ignores_the_notebooks_language():
    with speaking("ru"):
        blog = Blog()
        *_, last = requests_of(blog.task, [blog.load_skill, blog.shell], blog.system)
        reply = router.respond(last)
    assert "1. «" in reply.text and router.respond(last) == reply


@pytest.mark.slow
def test_the_recipe_adds_a_world_and_files_alone_add_a_language(tmp_path):
    shutil.copytree(ROOT / "course_lib", library := tmp_path / "course_lib")
    recipe = re.findall(r"```\w+\n(.*?) *```", (HOME / "README.md").read_text(encoding="utf-8"), re.S)
    names = [f"scenarios/kettle/{name}" for name in ("world.py", "policy.py", "words/en.toml")]
    files = dict(zip(names, map(textwrap.dedent, recipe), strict=True)) | {
        "scenarios/kettle/__init__.py": "",
        "locale/zz/course_lib.po": 'msgid "a"\nmsgstr "ʒ"\n',
        "simulator/words/zz.toml": "marks = 'ʒ'",
        "scenarios/kettle/words/zz.toml": "tea = 'ʒai'\nknown = 'ʒai'",
        "scenarios/kettle/zz.po": 'msgid "The water is hot."\nmsgstr "Hotu."\n\n'
        'msgid "The kettle says: {result}"\nmsgstr "Ketlu: {result}"\n',
    }
    for name, text in files.items():
        (library / name).parent.mkdir(parents=True, exist_ok=True)
        (library / name).write_text(text, encoding="utf-8")
    program = """
from course_lib import Agent, connect, set_language
from course_lib.scenarios.blog import Blog
from course_lib.scenarios.kettle.world import Kettle
print(Agent(connect(), tools=[Kettle().boil]).run("Make tea.").text)
set_language("zz")
print(Agent(connect(), tools=[Kettle().boil]).run("\\u0292ai!").text)
print(Blog().load_skill("site")[:13])
"""
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    assert printed.splitlines() == ["The kettle says: The water is hot.", "Ketlu: Hotu.", "# Skill: site"]
