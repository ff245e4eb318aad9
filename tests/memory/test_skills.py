"""Skills as files that people edit, and the simulator's use of them."""

import shutil
import sys

import pytest
from helpers import ask, assistant, call, result, text_of, user

from course_lib import Agent, connect, record, set_language, tool
from course_lib.memory.skills import Skills
from course_lib.scenarios.desk import Desk
from course_lib.scenarios.desk_skills import policy as skills_policy
from course_lib.scenarios.desk_skills import questions, skills_folder
from course_lib.simulator.context import Context

BODY = "# Собаки\n\nOn a lead.\n\n---\n\n```\na\n\n\nb\n```"
CLEAN = f"---\nname: pets\ndescription: Use for a dog.\n---\n{BODY}\n"
TORN = "A customer wants to return a book with a torn cover."


def saved(folder, content, name="pets"):
    (folder / name).mkdir(exist_ok=True, parents=True)
    (folder / name / "SKILL.md").write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def advice(question, folder=None, **options):
    return Agent(connect("sim"), memory=[Skills(folder or skills_folder())], **options).run(question)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\ufeff\r\n \r\n" + CLEAN + "\n\n",
        CLEAN.replace("\n", "\n\n", 6),
        CLEAN.replace("---\n", "--- \n", 2).rstrip(),
        CLEAN.replace(": ", ":\xa0", 2),
        CLEAN.replace("Use for a dog.", ">\n  Use for\n  a dog."),
        CLEAN.replace("Use for a dog.", '"Use for a dog."  # a comment\nlicense: MIT\ntags: [a, b]'),
    ],
)
def test_a_file_reads_the_same_however_it_is_saved(tmp_path, text):
    skills = Skills(saved(tmp_path, text))
    assert skills.prompt().splitlines()[1:] == ["- pets: Use for a dog."]
    assert skills.load_skill("pets") == BODY


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN.replace("for a dog", "for: a dog"), "line 3.*colon"),
        ("\n\n" + CLEAN.replace("for a dog", "for: a dog"), "line 5.*colon"),
        (CLEAN.replace("Use for", '"Use" for'), "line 3.*quote"),
        (CLEAN.replace("description", "\tdescription"), "line 3.*indent"),
        (CLEAN.replace("description: ", "description:"), "with a space"),
        (CLEAN.replace("a dog", "ticket #12"), "follows #"),
        (CLEAN.replace("description", "Description"), "needs `description`"),
        (CLEAN.replace("Use for a dog.", ""), "needs `description`"),
        (CLEAN.replace("Use for a dog.", "[dogs, cats]"), "needs `description`"),
        (CLEAN.replace("name: pets", "name: pets\nname: pets"), "twice"),
        (CLEAN.replace("dog", "\x07"), "character"),
        ("---\nname: pets\ndescription: Dogs.\nOn a lead.", "must begin"),
        ("---\n---\nOn a lead.", "needs `description`"),
        (CLEAN.replace(BODY, " "), "no instructions"),
        ("", "must begin"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (CLEAN.encode("cp1251"), "not UTF-8"),
    ],
)
def test_a_broken_file_is_named_with_its_cause(tmp_path, content, cause):
    with pytest.raises(ValueError, match=f"pets/SKILL.md: .*{cause}"):
        Skills(saved(tmp_path, content))


def test_the_cause_is_given_in_the_readers_language(tmp_path):
    set_language("ru")
    with pytest.raises(ValueError, match="pets/SKILL.md: ошибка в шапке, строка 3.*кавычки"):
        Skills(saved(tmp_path, CLEAN.replace("for a dog", "for: a dog")))


def test_values_stay_as_they_were_typed(tmp_path):
    assert Skills(saved(tmp_path, "---\nname: 404\ndescription: no\n---\nx", "404")).prompt().endswith("- 404: no")


def test_only_folders_of_skills_count(tmp_path):
    saved(saved(tmp_path, "junk", ".ipynb_checkpoints"), CLEAN)
    (tmp_path / "README.md").touch()
    assert len(Skills(str(tmp_path)).prompt().splitlines()) == 2
    assert Skills(tmp_path / "pets").load_skill("pets") == BODY
    (tmp_path / "pets/empty").mkdir()
    with pytest.raises(ValueError, match="NAME/SKILL.md"):
        Skills(tmp_path / "pets/empty")
    (tmp_path / "pets/SKILL.md").rename(tmp_path / "pets/SKILL.md.txt")
    with pytest.raises(ValueError, match="pets/SKILL.md: there is no such file"):
        Skills(tmp_path)


def test_any_other_name_gets_the_list(tmp_path):
    saved(tmp_path, CLEAN.replace("pets", "outside"), "outside")
    skills = Skills(saved(tmp_path / "skills", CLEAN))
    for name in ("../outside", "..\\outside", str(tmp_path / "outside"), "pets/../pets", "", ".", "\0", "x" * 9999):
        with pytest.raises(ValueError, match=r"^There is no skill .{2,170}\. Skills: pets\.$"):
            skills.load_skill(name)


@pytest.mark.parametrize("language", ["en", "ru"])
def test_each_question_brings_its_own_body_and_no_other(language):
    set_language(language)
    skills = Skills(skills_folder())
    bodies = {name: skills.load_skill(name) for name in questions()}
    assert len(bodies) == len(skills.prompt().splitlines()) - 1 == 20
    agent = Agent(connect("sim"), memory=[skills])
    for name, question in questions().items():
        with record() as recording:
            run = agent.run(question)
        first, last = (each.request for each in recording.exchanges)
        assert not any(body.splitlines()[2] in first["system"] for body in bodies.values())
        assert [block["content"] for block in last["messages"][-1]["content"]] == [bodies[name]]
        assert run.text.split(": ", 1)[1][1:-1] in bodies[name]


def test_edits_change_the_next_run(tmp_path):
    folder = shutil.copytree(skills_folder(), tmp_path / "skills")
    text = (folder / "damaged-book/SKILL.md").read_text(encoding="utf-8")
    agent = Agent(connect("sim"), memory=[Skills(folder)])
    assert "20%" in agent.run(TORN).text
    saved(folder, text.replace("20%", "35%"), "damaged-book")
    assert "35%" in agent.run(TORN).text
    saved(folder, text.replace(text.splitlines()[2], "description: Helps."), "damaged-book")
    assert "return-unwanted" in agent.run(TORN).text
    assert "No skill" in agent.run("May I bring a dog?").text
    saved(folder, CLEAN)
    assert "On a lead" in agent.run("May I bring a dog?").text


@pytest.mark.parametrize(
    ("language", "question", "name"),
    [
        ("en", "It is not damaged, they just changed their mind.", "return-unwanted"),
        ("en", "Do you ship overseas?", "customs"),
        ("en", "Where is my package?", "late-parcel"),
        ("ru", "Книга не повреждена, просто не понравилась.", "return-unwanted"),
        ("ru", "Страницы промокли.", "damaged-book"),
    ],
)
def test_rewordings_and_denials(language, question, name):
    set_language(language)
    assert name in advice(question).text


def test_a_description_can_exclude(tmp_path):
    saved(tmp_path, "---\nname: a\ndescription: Animals, except dogs.\n---\nNo.", "a")
    assert "No skill" in advice("Are animals such as dogs allowed?", tmp_path).text
    assert "From a" in advice("Are animals allowed?", tmp_path).text


def test_a_rule_is_quoted_only_if_it_is_in_view():
    rule, question = "Never ask for the full card number.", "Charged twice. Shall I ask for the full card number?"
    assert rule in advice(question, system=rule).text
    assert rule not in advice(question).text


def test_a_stale_index_is_mended_by_the_list_in_the_error():
    skills = Skills(skills_folder())
    run = Agent(connect("sim"), system="- damaged-books: A torn cover.", tools=skills.tools()).run(TORN)
    assert run.steps == 3 and "20%" in run.text


def test_a_cleared_body_is_loaded_again_and_a_present_one_is_not():
    skills = Skills(skills_folder())
    for content, stop in (("[cleared]", "tool_use"), (skills.load_skill("damaged-book"), "end_turn")):
        load = call(name="load_skill") | {"input": {"name": "damaged-book"}}
        history = [user(TORN), assistant([load]), user([result(content=content)]), assistant("Yes."), user("If wet?")]
        reply = ask(history, system=skills.prompt(), tools=[tool(skills.load_skill).schema])
        assert reply.stop_reason == stop and ("is wet" in text_of(reply)) == (stop == "end_turn")


def test_other_scenarios_keep_their_tasks():
    desk = Desk()
    advice("Close ticket 201.", tools=[desk.close_ticket])
    assert desk.tickets[201].closed
    request = {"system": Skills(skills_folder()).prompt(), "tools": [{"name": "load_skill"}, {"name": "shell"}]}
    assert skills_policy.respond(Context(request, [user([{"type": "text", "text": TORN}])])) is None


def test_a_broken_skill_is_reported_once_and_the_rest_load(tmp_path):
    saved(tmp_path, CLEAN.replace("pets", "pdf"), "documents/pdf-tools")
    saved(tmp_path, CLEAN.replace("name: pets\n", ""), "nameless")
    saved(saved(saved(tmp_path, CLEAN), "junk", "broken"), CLEAN + "Old.", "copy-of-pets")
    with pytest.warns(UserWarning) as caught:
        skills = Skills(tmp_path)
        assert [line.split(":")[0] for line in skills.prompt().splitlines()[1:]] == ["- nameless", "- pdf", "- pets"]
    broken, copy = skills.problems()
    assert (
        "broken/SKILL.md: the file must begin" in broken and "copy-of-pets/SKILL.md: the name 'pets' is taken" in copy
    )
    assert len(caught) == 2 and broken in str(caught[0].message) and skills.load_skill("pets") == BODY


def test_a_long_body_reaches_the_model_whole(tmp_path):
    body = "A dog is welcome.\n" * 1700 + "The end."
    assert advice("A dog?", saved(tmp_path, CLEAN.replace(BODY, body))).messages[2]["content"][0]["content"] == body


def test_bundled_files_are_listed_and_read_on_demand(tmp_path):
    skills = Skills(saved(tmp_path, CLEAN))
    assert [each.name for each in skills.tools()] == ["load_skill"]
    (tmp_path / "pets/docs").mkdir()
    (tmp_path / "pets/docs/cats.md").write_bytes("\ufeffКошки\r\n".encode())
    (tmp_path / "pets/long.md").write_bytes(b"x" * 40_000 + b"rest")
    (tmp_path / "pets/logo.png").write_bytes(b"\x89PNG")
    assert [each.name for each in skills.tools()] == ["load_skill", "read_skill_file"]
    assert skills.load_skill("pets").endswith("read_skill_file: logo.png, long.md, docs/cats.md")
    for path in ("docs/cats.md", "./docs/CATS.md", "docs\\cats.md", "docs/cats.md#food"):
        assert skills.read_skill_file("pets", path) == "Кошки\n"
    assert skills.read_skill_file("pets", "long.md").endswith("start=40000.]")
    assert skills.read_skill_file("pets", "long.md", 40_000) == "rest"
    with pytest.raises(ValueError, match="not text"):
        skills.read_skill_file("pets", "logo.png")


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege")
def test_nothing_hidden_or_outside_a_skill_is_read(tmp_path):
    skills, pets = Skills(saved(tmp_path / "skills", CLEAN)), tmp_path / "skills/pets"
    for file in (secret := tmp_path / "skills/pets.txt", pets / ".env", pets / "own.md"):
        file.write_bytes(b"text")
    for name, target in {"out": secret, "up": pets.parent, "env": ".env", "loop": "loop", "in": "own.md"}.items():
        (pets / name).symlink_to(target)
    assert skills.read_skill_file("pets", "in") == "text"
    for path in ("../pets.txt", "..\\pets.txt", str(secret), "out", "up/pets.txt", ".env", "env", "loop", "", "\0"):
        with pytest.raises(ValueError, match=r"has no file .* Files: in, own.md\.$"):
            skills.read_skill_file("pets", path)
