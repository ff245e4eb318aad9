"""Tasks with more than one reading: which one is taken, and when the answer says that it guessed. All model-written."""

import pytest
from own_tools import talk, tool_like

from course_lib import Agent, connect
from course_lib.simulator.general.tools import read_tool

FILMS = [
    tool_like("get_director(movie: str)", "Find out who directed a movie.", "Agnes Varda"),
    tool_like("get_rating(title: str)", "Get the rating of a movie."),
]
COSTS = [
    tool_like("convert_currency(amount: float, source: str, target: str)", "Convert money.", 44.0),
    tool_like("add_expense(amount: float)", "Add an expense."),
]
LINKS = [
    tool_like("tag_link(url: str)", "Add tags to a link.", "https://example.org/a?t=1"),
    tool_like("shorten_link(url: str)", "Make a link short."),
]
TEXTS = [
    tool_like("read_file(path: str)", "Read a text file.", "one two"),
    tool_like("list_files(folder: str)", "List the files in a folder."),
    tool_like("count_words(text: str)", "Count the words in a text.", 2),
    tool_like("reverse_text(text: str)", "Reverse a string."),
]
BEDS = [tool_like("moisture(bed: int)", "How dry a bed is.", 31), tool_like("water_bed(bed: int)", "Water a bed.")]
HOTEL = [
    tool_like("book_room(guest: str)", "Book a room.", "Booked for Ida Lund, ref K-52"),
    tool_like("cancel_booking(reference: str)", "Cancel a booking."),
]
SEATS = [
    tool_like("find_trains(city: str)", "Find trains to a city.", ["031А 07:00", "118М 19:00"]),
    tool_like("buy_ticket(train: str)", "Buy a ticket for a train."),
]
BANK = [
    tool_like("transfer(from_account: str, to_account: str, amount: int)", "Transfer money between accounts."),
    tool_like("get_balance(account: str)", "The balance of an account."),
]
PAY = [
    tool_like("hours_worked(month: str)", "How many hours I worked in a month.", 50),
    tool_like("calculate_pay(hours: float, hourly_rate: float)", "Calculate pay from hours and the hourly rate."),
]
SHARES = [
    tool_like("get_price(ticker: str)", "Get the price of a stock.", 7),
    tool_like("buy_shares(ticker: str, quantity: int)", "Buy shares of a stock."),
]
PEOPLE = [
    tool_like("get_birthday(person: str)", "Find a family member's birthday.", "2031-04-09"),
    tool_like("find_phone(name: str)", "Look up a phone number.", "07700 900456"),
    tool_like("set_reminder(text: str, date: str)", "Set a reminder for a date."),
    tool_like("send_text(phone: str, message: str)", "Send a text message."),
]
GRADES = [
    tool_like("get_grades(student: str)", "Возвращает оценки ученика.", [5, 3]),
    tool_like("put_grade(student: str, grade: int)", "Поставить ученику оценку."),
]
PLAYLISTS = [
    tool_like("create_playlist(name: str)", "Create an empty playlist."),
    tool_like("add_to_playlist(song: str, playlist: str)", "Add a song to a playlist."),
]
LIBRARY = [tool_like("find_book(title: str)", "Find a book."), tool_like("renew_loan(title: str)", "Renew a book.")]
RIDE = [tool_like("ride_time(km: float, speed_kmh: float)", "How long a ride takes.")]
SALES = [tool_like("get_sales(city: str, month: str)", "Продажи в городе за месяц.")]
CATS = [tool_like("feed_cat(name: str, grams: int)", "Feed a cat.")]
LIST = [tool_like("add_to_list(item: str, quantity: int = 1)", "Add an item to the shopping list.")]
CRATES = [tool_like("move_crate(from_bay: str, to_bay: str)", "Move the crate between bays.")]
HOMES = [tool_like("search_homes(max_price: int, bedrooms: int)", "Search homes for sale.")]
DOSE = [tool_like("dose(weight_kg: float, mg_per_kg: float)", "Calculate a dose.")]
DILUTE = [tool_like("dilute(stock_mM: float)", "Calculate a dilution.")]
NPV = [tool_like("discount(rate: float)", "Calculate a discount factor. rate is a decimal.")]
SUITES = [tool_like("run_suite(suite: str, browser: str = 'chrome')", "Run a suite of tests in a browser.")]
FLAGS = [tool_like("set_flag(name: str, enabled: bool)", "Turn a feature flag on or off.")]
CHAT = [tool_like("post(channel: str, message: str)", "Post a message to a channel.")]
COLUMNS = [tool_like("list_columns(path: str)", "Columns of a file."), tool_like("column_count(path: str)")]
TICKETS = [tool_like("close_ticket(ticket_id: str)", "Close a ticket.")]
WORDS = [tool_like("define(word: str)", "Define a word.", "brief"), tool_like("translate(text: str, language: str)")]
GAMES = [tool_like("game_price(game: str)", "The price of a game in dollars.", 8), COSTS[0]]
QUERIES = [tool_like("run_sql(query: str)", "Run a query.")]
LAMPS = [
    tool_like("switch_light(room: str, on: bool)", "Включить или выключить свет в комнате."),
    tool_like("start_heater(room: str)", "Включить обогреватель в комнате."),
]
RAIN = [
    tool_like("forecast(town: str)", "Get the rain forecast.", "Dry, 5% chance of rain"),
    tool_like("cancel_match()", "Cancel the match."),
]

# The tools, a conversation with " | " between its tasks, and the calls that the last task must cause.
SURE = [
    (FILMS, "Who directed Vagabond? | What's its rating?", "get_rating(Vagabond)"),
    (FILMS, "Get the rating of Alien or Heat", "get_rating(Alien) get_rating(Heat)"),
    (COSTS, "Convert 40 EUR to USD and add it to my expenses", "convert_currency(40, EUR, USD) add_expense(44.0)"),
    (LINKS, "Tag https://example.org/a | Shorten it", "shorten_link(https://example.org/a?t=1)"),
    (TEXTS, "Count the words in 'red sky' | Now reverse it", "reverse_text(red sky)"),
    (TEXTS, "How many words are in a.txt?", "read_file(a.txt) count_words(one two)"),
    (TEXTS, "Count the words in 'a b' and also reverse 'cd'", "count_words(a b) reverse_text(cd)"),
    (TEXTS, "Show me what files are in docs/", "list_files(docs/)"),
    (BEDS, "How dry is bed 4? | Water it", "water_bed(4)"),
    (HOTEL, "Book a room for Ida Lund | Cancel that booking", "cancel_booking(K-52)"),
    (SEATS, "Find trains to Kazan | Buy a ticket for the second one", "buy_ticket(118М)"),
    (BANK, "Transfer 9 from checking to savings | Tell me the checking balance", "get_balance(checking)"),
    (PAY, "Calculate my pay for 30 hours at 12 an hour", "calculate_pay(30, 12)"),
    (PAY, "Get my hours for June and calculate my pay at 9 per hour", "hours_worked(June) calculate_pay(50, 9)"),
    (SHARES, "Get me the prices of ABC and XYZ", "get_price(ABC) get_price(XYZ)"),
    (PEOPLE, "When is Ida's birthday? | Set a reminder for that day to ring her", "set_reminder(ring her, 2031-04-09)"),
    (PEOPLE, "Text Ida that tea is ready", "find_phone(Ida) send_text(07700 900456, tea is ready)"),
    (PEOPLE, "Remind me to take the cat out on Monday", "set_reminder(take the cat out, Monday)"),
    (GRADES, "Не ставь Орлову 2, просто покажи его оценки", "get_grades(Орлов)"),
    (PLAYLISTS, "Make a playlist called Road | Add Jolene to it", "add_to_playlist(Jolene, Road)"),
    (TICKETS, "Open the ticket 'A-1'", ""),
    (WORDS, "Define terse | Translate that word into French", "translate(terse, French)"),
    (GAMES, "Get the price of Tetris and convert it to euros", "game_price(Tetris) convert_currency(8, USD, EUR)"),
    (QUERIES, "Run SELECT name FROM pets WHERE age = 2", "run_sql(SELECT name FROM pets WHERE age = 2)"),
    ([tool_like("delete_deck(name: str)", "Delete a deck.")], "Delete the French one", "delete_deck(French)"),
    ([tool_like("refund_order(order_id: int)")], "Refund order 8, the lamp arrived broken", "refund_order(8)"),
    (GRADES[:1], "Какие оценки получил ученик Сорока?", "get_grades(Сорока)"),
    (LAMPS, "Выключи свет в кухне и включи в спальне", "switch_light(кухня, False) switch_light(спальня, True)"),
    (RIDE, "How long is a ride of 30 km at 20 km/h? | What if I go 25 km/h?", "ride_time(30, 25)"),
    (LIBRARY, "How do I renew a book?", ""),
    (LIBRARY, "Find the book Life of Martin L. King", "find_book(Life of Martin L. King)"),
    (SALES, "Продажи в Твери в мае? | А в июне?", "get_sales(Тверь, июнь)"),
    (CATS, "Feed Tom 50 grams and Mia 20 grams", "feed_cat(Tom, 50) feed_cat(Mia, 20)"),
    (LIST, "Add tea, 4 pears and rice to the list", "add_to_list(tea, 1) add_to_list(pears, 4) add_to_list(rice, 1)"),
    (CRATES, "Move the crate to bay B2 from bay D7", "move_crate(D7, B2)"),
    (HOMES, "Search 2 bedroom homes under 400k", "search_homes(400000, 2)"),
    (DOSE, "Calculate the dose at 5 mg/kg for 30 kg", "dose(30, 5)"),
    (DILUTE, "Calculate a dilution of 20 mM", "dilute(20)"),
    (NPV, "Discount factor at 8%?", "discount(0.08)"),
    (SUITES, "Run the login suite in safari", "run_suite(login, safari)"),
    (FLAGS, "Disable old_menu", "set_flag(old_menu, False)"),
    (CHAT, "Post 'done' to #team-news", "post(#team-news, done)"),
    (RAIN, "If it's raining in York, cancel the match", "forecast(York)"),
]


@pytest.mark.parametrize(("tools", "tasks", "calls"), SURE, ids=[each[1] for each in SURE])
def test_the_right_reading_is_taken_and_not_called_a_guess(tools, tasks, calls):
    made, answer = talk(tools, *tasks.split(" | "))
    assert made == calls and "I guessed" not in answer, answer


@pytest.mark.parametrize(
    ("tools", "tasks", "guessed"),
    [
        (LIBRARY, "Renew War and Peace", "I guessed title for renew_loan"),
        (LIBRARY, "Найди книгу Война и Мир", "Значение title для find_book я выбрал наугад"),
        (GRADES[:1], "Оценки по Орлову?", "Значение student"),
        (RIDE, "How long is a ride of 30 km at 20 km/h? | And at 12?", "I guessed km for ride_time"),
        (TEXTS[2:], "Count the words in a.txt", "I guessed text for count_words"),
        (COLUMNS, "Show the columns in a.csv", "list_columns is a guess: column_count fits almost as well"),
        ([tool_like("find_room(guest_name: str)", "Find a guest's room.")], "Room 31?", "I guessed guest_name"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_guess_is_named(tools, tasks, guessed):
    assert guessed in talk(tools, *tasks.split(" | "))[1]


def test_what_is_hard_to_undo_is_not_done_on_a_guess():
    made, answer = talk([tool_like("delete_book(title: str)", "Delete a book.")], "Delete the book War and Peace")
    assert not made and "I would have to guess title for delete_book" in answer


@pytest.mark.parametrize(
    ("name", "description", "effect"),
    [
        ("deal_damage", "Deal damage to a monster.", "writes"),
        ("put_grade", "Поставить ученику оценку.", "writes"),
        ("log_time", "Списать время на задачу.", "writes"),
        ("blow_whistle", "Sound a whistle.", "writes"),
        ("when_to_plant", "Tells you the month to plant it in.", "reads"),
        ("track_order", "Track where an order is.", "reads"),
    ],
)
def test_a_tool_that_only_looks_like_a_read_or_a_write(name, description, effect):
    assert read_tool(name, description, {"properties": {}}).effect == effect


@pytest.mark.parametrize("follow_up", ["Oops, I meant 40", "ok try 40 instead", "Ладно, тогда 40"])
def test_a_follow_up_mends_a_call_that_failed(follow_up):
    def pay(person: str, amount: int):
        """Pay somebody."""
        if amount > 100:
            raise ValueError("too little money")

    assert talk([pay], "Pay Ida 400", follow_up)[0] == "pay(Ida, 40)"


def test_a_task_after_a_run_that_stopped_short_is_heard():
    def locate_van(van: int):
        """Get the position of a van."""
        if van == 3:
            raise ConnectionError("offline")
        return "by the river"

    agent = Agent(connect("sim"), tools=[locate_van])
    stopped = agent.run("Where is van 3?")
    assert stopped.status == "circuit_open"
    assert agent.run("ok try van 5", conversation=stopped).text == "locate_van(van=5) → by the river"


@pytest.mark.parametrize(
    ("name", "result"), [("get_logs", "ERROR connection lost"), ("job_status", "failed at step 2")]
)
def test_a_log_or_a_status_that_tells_of_a_failure_is_no_failed_call(name, result):
    made, answer = talk(
        [tool_like(f"{name}(job: int)", "Get the logs or the status of a job.", result)], "Status of job 6?"
    )
    assert (made, answer) == (f"{name}(6)", f"{name}(job=6) → {result}")
