"""A world's policy takes a task only if it accounts for all of it."""

import pytest
from helpers import assistant, call, result, user

from course_lib import Agent, connect, tool
from course_lib.language import speaking
from course_lib.memory import Compact, Memory
from course_lib.scenarios import router
from course_lib.scenarios.assistant import system_prompt, tool_definitions
from course_lib.scenarios.blog import Blog
from course_lib.scenarios.circles import Export, Till
from course_lib.scenarios.desk import Desk
from course_lib.scenarios.flaky import FlakyTest
from course_lib.scenarios.payments import PaymentLogs
from course_lib.scenarios.project import Project
from course_lib.scenarios.repo import Repo
from course_lib.scenarios.research import Papers
from course_lib.scenarios.shop import Shop
from course_lib.simulator.blocks import merged
from course_lib.simulator.context import Context

CLIENT = connect()
INVOICE = "Invoice of 2026-03-02. Total: 318.50. Due by 2026-04-01."


def reopen_ticket(ticket_id: int) -> str:
    """Reopen a closed ticket."""
    return "Reopened."


def get_weather(city: str) -> str:
    """Get the weather in a city."""
    return "Sunny."


def calls_in(run):
    blocks = [block for turn in merged(run.messages) for block in turn["content"] if block["type"] == "tool_use"]
    return [f"{block['name'].partition('_')[0]} {next(iter(block['input'].values()), '')}" for block in blocks]


def at_desk(task, *more, **options):
    desk = Desk()
    tools = [*more, desk.read_ticket, desk.search_tickets, desk.close_ticket, desk.send_reply]
    return Agent(CLIENT, tools=tools, **options).run(task)


def asked(task, tools=(), **request):
    return Context(request | {"tools": [tool(each).schema for each in tools]}, merged([user(task)]))


@pytest.mark.parametrize(
    ("task", "calls"),
    [
        ("Close 105, then read 103.", ["close 105", "read 103"]),
        ("Прочитай 103 и закрой 105.", ["read 103", "close 105"]),
        ("Закрой заявку 105, а 106 не трогай.", ["close 105"]),
        ("Close 201 and leave 202 open.", ["close 201"]),
        ("Don't close 104, just read it.", ["read 104"]),
        ("Reopen ticket 101.", ["reopen 101"]),
        ("Close 105.", ["close 105"]),
    ],
)
def test_the_desk_does_what_each_clause_says(task, calls):
    assert calls_in(at_desk(task, reopen_ticket)) == calls


@pytest.mark.parametrize(
    "task",
    [
        "Should I close 106?", "Close 106?", "How do I close ticket 105?", "Did you send a reply on ticket 103?",
        "Close 104 unless it is a duplicate.", "Close 104 if it is not a duplicate.", "Close 106 if it has a fix.",
        "Close 105 tomorrow.", "Close 105 or 106.", "Close 105. Actually, don't.", "I will close 105 myself.",
        "Should I draft a letter for ticket 104 and send it?", "Стоит ли закрыть заявку 106?", "Закрыть заявку 106?",
        "Закрой 106, если у неё есть решение.", "Отправить клиенту решение по заявке 104?",
    ],
)  # fmt: skip
def test_a_question_a_ban_or_a_false_condition_writes_nothing(task):
    assert not [each for each in calls_in(at_desk(task)) if each.startswith(("close", "send"))]


def tools_of(world, names):
    return [getattr(world, name) for name in names.split()]


TOOLS = {
    "desk": tools_of(Desk(), "read_ticket search_tickets close_ticket send_reply"),
    "payments": [PaymentLogs().read_log],
    "shop": tools_of(Shop(), "read_ticket get_customer process_refund send_email"),
    "repo": tools_of(Repo(), "run_tests read_file edit_file"),
    "till": tools_of(Till(), "run_tests set_rounding"),
    "export": [Export().export_status],
    "flaky": [FlakyTest().try_without],
    "papers": tools_of(Papers(), "semantic_search read_paper"),
    "blog": tools_of(Blog(), "load_skill shell"),
    "none": [],
}
NOT_THEIRS = {
    "desk": [
        "Who closed ticket 101?", "Close 2 tickets.", "Close 107 as a duplicate of 104.",
        "Close the duplicates of 101.",
        "Send me the fix for ticket 104.", "Отправь мне решение заявки 104.", "What is the weather in 104?",
        "Which tickets are not about a password?", "Find tickets about a parcel and archive them.",
        "Read 104 and email it to the customer of 105.", "Draft a letter to my landlord about ticket 104.",
    ],
    "payments": [
        "How many succeeded on day 3?", "Сколько платежей прошло за день 3?", "Which payments did not fail on day 2?",
        "Show the payments of day 3.", "Find the failed payments from day 10.", "Don't read the log of day 3.",
        "Find failed payments on days 1 to 3 and refund them.",
    ],
    "shop": [
        "Should I refund ticket 1?", "Don't refund customer 1 $12 for order 501.", "Handle tickets 1 to 3 except 2.",
        "Customer 1 paid $12 for order 501.", "I will handle ticket 1.", "Handle 2 tickets.",
        "Не возвращай клиенту 1 $12 за заказ 501.",
    ],
    "repo": ["Run the tests.", "Why do the tests fail?", "Don't fix the tests.", "Почему падают тесты?"],
    "till": ["Do the tests pass?", "Не меняй округление, только запусти тесты."],
    "export": ["Cancel the export.", "Отмени выгрузку."],
    "flaky": ["Why is test_cart flaky? Suspects: cache, clock. Don't try the cache.", "Sort the suspects: b, a."],
    "papers": ["Read paper P11.", "Delete the papers on AI in music.", "Сколько статей об ИИ в музыке?"],
    "blog": ["Read my draft and publish it.", "Прочитай черновик и переведи его."],
    "none": ["Who issued this invoice? Total: 50.", "Which team won the cup?"],
}  # fmt: skip


@pytest.mark.parametrize(("world", "task"), [(world, task) for world in NOT_THEIRS for task in NOT_THEIRS[world]])
def test_a_task_that_only_shares_a_worlds_words_is_left_to_the_general_policy(world, task):
    assert router.in_a_world(asked(task, TOOLS[world])) is None


def test_successes_are_not_answered_with_failures():
    run = Agent(CLIENT, tools=TOOLS["payments"]).run("How many succeeded on day 3?")
    assert "Failed payments" not in run.text and ("COURSE_BACKEND" in run.text or "paid" in run.text)


@pytest.mark.parametrize("task", ["Read ticket 1.", "What does ticket 1 say?", "Прочитай заявку 1."])
def test_reading_a_shops_ticket_pays_nothing(task):
    assert calls_in(Agent(CLIENT, tools=TOOLS["shop"]).run(task)) == ["read 1"]


@pytest.mark.parametrize("task", ["Forget the port if it is 81.", "Remember my port?", "Run the tests and deploy."])
def test_memory_takes_only_plain_orders(task, tmp_path):
    tools = [*tools_of(Memory(tmp_path), "remember recall forget"), Project().run_command]
    assert router.in_a_world(asked(task, tools)) is None


def test_a_question_for_another_tool_is_not_put_to_memory(tmp_path):
    run = Agent(CLIENT, tools=[Memory(tmp_path).recall, get_weather]).run("What is the weather in Paris?")
    assert calls_in(run) == ["get Paris"]


def add_debt(name: str, amount: int):
    """Remember that somebody owes me money."""


def get_customer(name: str):
    """Find a customer."""


@pytest.mark.parametrize(
    ("own", "task"), [(add_debt, "Запиши: Олег должен мне 700"), (get_customer, "Show customer 5")]
)
def test_no_world_takes_a_students_tool_for_its_own(own, task):
    assert router.in_a_world(asked(task, [own])) is None


@pytest.mark.parametrize("task", ["Where is my parcel?", "Где моя посылка?"])
def test_a_question_that_a_students_tools_do_not_fit_is_declined_with_ways_on(task):
    assert "COURSE_BACKEND" in Agent(CLIENT, tools=[get_weather]).run(task).text


def test_a_prompt_that_names_teams_in_passing_is_no_triage():
    request = {"system": system_prompt(), "tools": tool_definitions()}
    assert "COURSE_BACKEND" in router.respond(Context(request, merged([user("What is next in my calendar?")]))).text


@pytest.mark.parametrize("task", ["Translate my name into French.", "Fix my code.", "Переведи моё имя."])
def test_an_order_is_not_merely_noted(task):
    assert "COURSE_BACKEND" in router.respond(asked(task)).text


def test_half_of_a_question_is_not_its_answer():
    assert "Zora" not in router.respond(asked("My name is Zora. What is my dog's name?")).text


@pytest.mark.parametrize(
    ("language", "task"), [("en", "Close tickets 201 to 212."), ("ru", "Закрой заявки с 201 по 212.")]
)
def test_work_goes_on_after_a_summary(language, task):
    closed = []

    def close_ticket(ticket_id: int) -> str:
        """Close one support ticket."""
        closed.append(ticket_id)
        return "Closed."

    with speaking(language):
        run = Agent(CLIENT, tools=[close_ticket], memory=[Compact(1500)], max_steps=30).run(task)
    assert "<earlier_messages>" in str(run.messages) and closed == list(range(201, 213)) and run.status == "done"


def test_a_ticket_is_read_again_after_an_earlier_task_closed_it():
    history = [user("Read ticket 103.")]
    for name, said in (("read_ticket", Desk().read_ticket(103)), ("close_ticket", "Closed.")):
        made = call(ticket_id=103) | {"name": name, "id": name}
        history += [assistant([made]), user([result(content=said) | {"tool_use_id": name}])]
    history += [assistant("Closed."), user("Is ticket 103 open?")]
    reply = router.respond(Context({"tools": Desk().schemas("read_ticket", "close_ticket")}, merged(history)))
    assert [each.name for each in reply.calls] == ["read_ticket"]


@pytest.mark.parametrize(
    ("task", "field", "kind"),
    [
        (INVOICE, "tax_amount", "number"),
        (INVOICE, "invoice_date", "string"),
        ("What fixed ticket 107?", "fix", "string"),
    ],
)
def test_a_world_fills_no_field_that_it_has_no_value_for(task, field, kind):
    schema = {"type": "object", "properties": {field: {"type": kind}}, "required": [field]}
    assert router.in_a_world(asked(task, output_config={"format": {"schema": schema}})) is None
