"""The papers, and the simulated researchers: what they do follows from what they are told."""

import json

import pytest
from helpers import either

from course_lib import Agent, connect, set_language
from course_lib.agent.hub import AgentDefinition, task_tool
from course_lib.scenarios.research import Papers

HUB = "In each brief give the question and what the others cover, and ask for JSON. Name the gaps."


@pytest.fixture(params=["en", "ru"])
def papers(request):
    set_language(request.param)
    return Papers()


def found(papers, brief, *more):
    brief += either(" I need 5-10 results, in JSON.", " Нужно 5–10 результатов, в JSON.")
    run = Agent(connect("sim"), tools=[papers.semantic_search, papers.read_paper, *more]).run(brief)
    return {each["id"] for each in json.loads(run.text)}


def hub(papers, task, *others, **options):
    tools = [papers.semantic_search, papers.read_paper]
    spokes = [*others, AgentDefinition("x", "Finds papers.", tools=tools, max_seconds=60)]
    client = connect("sim")
    return Agent(client, system=HUB, tools=[task_tool(client, spokes)], clock=papers.clock, **options).run(task)


def test_a_brief_without_the_question_brings_papers_off_the_subject(papers):
    bare = found(papers, either("Look into songs.", "Поищи про песни."))
    whole = found(papers, either("Look into neural networks that write songs.", "Поищи про нейросети, пишущие песни."))
    assert bare - whole == {"P16", "P17"} and all(papers.shelf[each].about_ai for each in whole)


def test_briefs_overlap_unless_they_say_what_the_others_cover(papers):
    music, film = either("AI in music.", "ИИ в музыке."), either("AI in film.", "ИИ в кино.")
    assert found(papers, music) & found(papers, film) == {"P15"}
    film += either(" Music is left to others.", " Музыкой займутся другие.")
    assert not found(papers, music) & found(papers, film)


def test_the_next_question_depends_on_what_came_back(papers):
    task = either(
        "Review the papers on AI in music, film and games.", "Нужен обзор статей про ИИ в музыке, кино и играх."
    )
    assert "P41" in hub(papers, task).spokes[3].text
    for number in ("P11", "P13", "P22"):
        del papers.shelf[number]
    assert "P51" in hub(papers, task).spokes[3].text
    del papers.shelf["P32"]
    assert len(hub(papers, task).spokes) == 3


def test_the_hub_chooses_by_description_and_never_sees_a_paper(papers):
    run = hub(
        papers,
        either("Any papers on AI in games?", "Есть статьи об ИИ в играх?"),
        AgentDefinition("searcher", "Sings."),
    )
    assert [each.name for each in run.spokes] == ["x"] and papers.shelf["P31"].finding in run.text
    table = papers.read_paper("P31").splitlines()[-1]
    assert table in str(run.spokes[0].messages) and table not in str(run.messages)


def test_a_spoke_with_both_searches_recovers_by_itself_and_finds_less(papers):
    brief, down = either("AI in film, not music.", "ИИ в кино, кроме музыки."), Papers(down=["film"])
    assert found(down, brief, down.keyword_search) == {"P21", "P22", "P25"} < found(papers, brief)


def test_nothing_found_and_could_not_look_end_differently(papers):
    task = either("Find papers on AI: film and pottery.", "Найди статьи об ИИ: кино и керамика.")
    nothing, gap = hub(Papers(down=["film"]), task).text.splitlines()
    assert nothing.startswith(either("Pottery (0)", "Керамика (0)")) and "circuit_open" in gap


def test_after_a_time_out_the_hub_asks_only_for_what_is_left():
    papers = Papers(hangs="P32")
    run = hub(papers, "Find papers on AI in games.")
    papers.release()
    assert [each.status for each in run.spokes] == ["deadline", "done"]
    assert len(papers.opened) == len(set(papers.opened)) == 6
    assert run.text.startswith("Games (5)") and run.text.endswith("could not read P32.")


def test_the_answer_follows_the_corpus_and_not_the_threads():
    first, second = (hub(Papers(), "Survey the papers on AI in creative work.") for _ in range(2))
    assert (first.messages, first.tokens) == (second.messages, second.tokens)


def test_an_analyst_knows_only_the_findings_in_its_brief():
    def weigh(brief):
        return Agent(connect("sim")).run(brief).text

    assert "no findings" in weigh("Weigh the findings above.")
    assert weigh("Weigh my findings.\n[P7] Cats hum. (n=9)\n[P8] Dogs sing. (n=900)").endswith(": P7.")
