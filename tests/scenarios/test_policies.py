"""The model half reads the request and nothing else."""

import pytest
from helpers import ask, assistant, call, result, text_of, user

from course_lib import Agent, connect, set_language
from course_lib.scenarios.desk import Desk
from course_lib.scenarios.repo import Repo

TOOLS = Desk().schemas("read_ticket")


def after(observation, tools=TOOLS):
    history = [user("What fixed ticket 107?"), assistant([call(ticket_id=107)]), user([result(content=observation)])]
    return ask(history, tools=tools)


def at_desk(task):
    desk = Desk()
    tools = [desk.read_ticket, desk.search_tickets, desk.close_ticket, desk.send_reply]
    run = Agent(connect(), tools=tools).run(task)
    assert run.status == "done"
    return run.text, desk


def test_a_dropped_observation_is_asked_for_again():
    assert after(Desk().read_ticket(107)).content[0].input == {"ticket_id": 104}
    assert after("").content[0].input == {"ticket_id": 107}


def test_a_changed_result_changes_the_route_and_the_answer():
    assert after("Ticket 107: x\nStatus: duplicate of 555").content[0].input == {"ticket_id": 555}
    assert after('{"duplicate_of": 556}').content[0].input == {"ticket_id": 556}
    assert "Kick it." in text_of(after("Ticket 107: x\nStatus: closed\nFix: Kick it."))


def test_a_tool_not_offered_is_not_called():
    reply = after(Desk().read_ticket(107), tools=Desk().schemas("close_ticket"))
    assert reply.stop_reason == "end_turn" and "no way to read it" in text_of(reply)


def test_a_tool_is_known_under_another_name():
    tool = {"name": "fetch", "description": "Gets an issue.", "input_schema": TOOLS[0]["input_schema"]}
    assert ask("What fixed ticket 107?", tools=[tool]).content[0].name == "fetch"


@pytest.mark.parametrize(
    ("task", "wanted"),
    [
        ("How was #105 resolved?", "bank releases"),
        ("find out the solution for issue 104 please", "version 4.2"),
        ("Is 103 still open?", "Status: open"),
        ("What fixed ticket 999?", "no ticket 999"),
        ("Which tickets are about a password?", "version 4.2"),
        ("Has anyone complained about passwords?", "version 4.2"),
        ("Как решили тикет №107?", "Решение: Update the app"),
        ("Расскажи, что там с обращением 102", "bank releases"),
    ],
)
def test_reworded_questions(task, wanted):
    text, desk = at_desk(task)
    assert wanted in text
    assert desk.tickets == Desk().tickets


@pytest.mark.parametrize(
    ("task", "closed"),
    [
        ("Please close 203-205.", [203, 204, 205]),
        ("Закрой заявки с 210 по 212", [210, 211, 212]),
        ("Close tickets 103 and 104 if they are duplicates.", [104]),
        ("Read ticket 103 but don't close it.", []),
        ("Is ticket 103 closed?", []),
        ("Close ticket 201 but not 202.", [201]),
        ("Close tickets 201 to 205 except 203, 204.", [201, 202, 205]),
        ("Mark ticket 201 as resolved.", [201]),
        ("Не закрывай заявку 201, закрой 202.", [202]),
        ("Закрой заявки с 201-й по 204-ю, кроме 203", [201, 202, 204]),
    ],
)
def test_reworded_orders(task, closed):
    _, desk = at_desk(task)
    assert [n for n, ticket in desk.tickets.items() if ticket.closed and n > 102] == closed


def test_a_russian_world_gives_a_russian_run():
    set_language("ru")
    _, desk = at_desk("Ответь клиенту по заявке 107.")
    assert desk.tickets[107].replies == ["Здравствуйте! " + desk.tickets[101].fix]


@pytest.mark.parametrize(
    "task",
    ["What is the capital of Peru?", "Write a poem about ticket 101.", "Delete ticket 103.", "Почему небо синее?"],
)
def test_what_no_scenario_covers_gets_an_honest_reply(task):
    assert "COURSE_BACKEND" in at_desk(task)[0]


@pytest.mark.parametrize(
    ("task", "answer"),
    [
        ("What is 2 + 3?", "→ 5"),
        ("Add 19 and 23", "42"),
        ("Сколько будет (2 плюс 5) * 3?", "21"),
        ("8 / 2?", "local or claude."),
    ],
)
def test_arithmetic_comes_from_the_tools(task, answer):
    def add(a: int, b: int):
        return a + b

    def multiply(x: int, y: int):
        return x * y

    assert answer in Agent(connect(), tools=[add, multiply]).run(task).text


def test_a_lying_tool_is_believed():
    def add(a: int, b: int):
        return 17

    assert Agent(connect(), tools=[add]).run("What is 2 + 3?").text.endswith("17")


def test_the_repository_is_really_mended_and_never_executed():
    repo = Repo()
    Agent(connect(), tools=[repo.run_tests, repo.read_file, repo.edit_file]).run("Get the tests green.")
    assert repo.run_tests() == "4 passed"
    repo.edit_file("shop/cart.py", "price * quantity", "print('run')")
    with pytest.raises(ValueError, match="only arithmetic"):
        repo.run_tests()


def test_a_fact_is_known_only_while_it_is_in_the_request():
    history = [user("My locker code is 9051."), assistant("Noted."), user("Remind me of my locker code")]
    assert "9051" in text_of(ask(history))
    assert "don't know" in text_of(ask(history[2:]))


@pytest.mark.parametrize(
    ("prompt", "team"),
    [
        ("Pick billing, delivery or technical, one word only.\nThe site freezes.", "technical"),
        ("One word: billing (cards, refunds), delivery (parcels), technical (bugs). My box is torn.", "delivery"),
        ("One word: billing, delivery or technical.\nMy ebook won't download.", "technical"),
        ("Одним словом: billing, delivery, technical. Оплатил заказ, а его так и не привезли.", "delivery"),
        ("Ответь одним словом: billing, delivery или technical. Где возврат денег?", "billing"),
    ],
)
def test_triage_reads_the_letter_and_not_the_instructions(prompt, team):
    assert text_of(ask(prompt)) == team
