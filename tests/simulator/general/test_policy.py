"""Experiments such as a new student makes. All model-written."""

import own_tools as t
import pytest
from own_tools import general_client, talk, tool_like

from course_lib import Agent, connect
from course_lib.agent.hub import AgentDefinition, task_tool
from course_lib.memory import Compact
from course_lib.scenarios.desk import Desk
from course_lib.simulator.general.tools import read_tool

WEATHER = [t.get_weather, t.get_time]
MATHS = [t.add, t.subtract, t.multiply, t.divide, t.average, t.is_prime]
FILES = [t.read_file, t.write_file, t.delete_file, t.list_files, t.fetch_url, t.count_words]
ORDERS = [t.find_user, t.get_orders, t.order_status, t.cancel_order]
REMINDERS = [t.add_reminder, t.list_reminders]
TASKS = [t.add_task, t.list_tasks, t.delete_task, t.complete_task]
MAIL = [t.send_email, t.find_contact, t.get_weather]
BANK = [t.get_balance, t.transfer, t.convert_currency]
SHOP = [t.get_price, t.check_stock, t.add_to_cart]
HOME = [t.set_light, t.water_plant, t.roll_dice, t.book_table]
MISC = [t.calculator, t.bmi, t.translate, t.web_search, t.forecast]
DESK = None
REPAIRS = [
    tool_like("open_case(problem: str)", "Open a repair case and return its number.", 58),
    tool_like("assign(case: int, person: str)", "Assign a case to somebody."),
]
FENCE = [
    tool_like("perimeter(width: float, length: float)", "Perimeter of a plot.", 60),
    tool_like("posts_needed(perimeter: float)", "How many posts a fence takes."),
]
RECORDS = [tool_like("get_record(club, time_trial='mile')", "Get a record. time_trial is sprint, relay or mile.")]
DISKS = [
    tool_like("wipe_disk(disk: int)", "Erase a disk."),
    tool_like("files_not_saved(disk: int)", "Count the files on a disk that have no copy.", 212),
]
STAFF = [
    tool_like("get_manager(employee: str)", "Who an employee reports to.", "Ida"),
    tool_like("get_salary(name: str)", "An employee's salary."),
]
RELEASE = [tool_like("run_checks()", "Run the checks.", "1 failed, 9 passed"), tool_like("publish()", "Publish it.")]
SHIP = [tool_like("warp()"), tool_like("scuttle()", "Sinks the ship."), tool_like("fuel()", "Fuel left.")]
CAFE = [tool_like("order(dish: str)", "Заказать блюдо."), tool_like("get_menu()", "Меню с ценами.")]
CARDS = [tool_like("add_card(front: str, back: str)", "Add a flashcard."), tool_like("draw_card()", "Draw one card.")]
HEATING = [tool_like("set_heating(degrees: int)", "Set the heating.")]
PICTURES = [tool_like("resize(path: str, width: int, height: int)", "Resize a picture.")]
CALCULATOR = [tool_like("calculate(a: float, op: str, b: float)", "Calculator. op is one of + - * /.")]
DINNER = [
    tool_like("add_tip(bill: float, percent: float)", "The bill with a tip added.", 55),
    tool_like("split_bill(total: float, people: int)", "What each person pays."),
]
RUG = [
    tool_like("room_area(length: float, width: float)", "Area of a rectangle.", 12),
    tool_like("carpet_cost(area: float)", "Price of carpet for an area in square metres."),
]
CART = [
    tool_like("search_products(query: str)", "Search the shop. Returns products with their ids.", [{"id": 318}]),
    tool_like("add_to_cart(product_id: int, quantity: int = 1)", "Put a product in the cart."),
]
POST = [
    tool_like("lookup_email(name: str)", "Find someone's email address.", "ida@example.org"),
    tool_like("send_email(address: str, text: str)", "Send an email to an address."),
]
EVENTS = [tool_like("add_event(title: str, date: str, time: str)", "Add an event to the calendar.")]
NOTES = [tool_like("save_note(text: str)", "Save a note.")]
WIKI = [tool_like("wikipedia(topic: str)", "Short summary of a topic.")]
DAYS = [tool_like("get_schedule(day: str)", "Расписание пар на день недели.")]
GENES = [tool_like("transcribe(dna: str)", "Turn DNA into RNA."), tool_like("decode(rna: str)", "Amino acids of RNA.")]
TANK = [tool_like("read_ph()", "pH of the tank.", 7.1), tool_like("add_buffer(ml: int)", "Add buffer to the tank.")]
ALARM = [tool_like("set_alarm(time: str)", "Set an alarm."), tool_like("call(contact: str)", "Phone a contact.")]
RUNS = [tool_like("log_run(distance_km: float, minutes: int)", "Save a run to my log.")]
CHORES = [tool_like("assign_chore(person: str, chore: str)", "Assign a chore to a flatmate.")]
WORDS = [tool_like("synonyms(word: str)", "Find synonyms."), tool_like("molar_mass(formula: str)", "Mass of a mole.")]
WARD = [tool_like("discharge(patient_id: int)", "Discharge a patient."), tool_like("patient_status(patient_id: int)")]
CATCH = [tool_like("log_catch(fish: str, weight_kg: float)", "Записывает улов.")]
TRAINS = [tool_like("next_train(origin: str, destination: str)", "Find the next train between two stations.")]
TAX = [tool_like("vat(amount: float, rate: int = 20)", "Считает НДС с суммы.")]
HELP = [tool_like("create_ticket(summary: str)", "Open a helpdesk ticket.")]
PRICES = [
    tool_like("get_price(sku: str)", "The price of a listing."),
    tool_like("set_price(sku: str, price: float)", "Change the price of a listing."),
]
BOOKINGS = [tool_like("booking_history(booking_ref: str)", "Events on a booking: payments, refunds, changes.")]
HARBOUR = [
    tool_like("tide(harbour: str)", "next high tide", "16:42, 4.8 m"),
    tool_like("free_berths(harbour: str, boat_length_m: float)", "visitor berths free for a boat that long"),
]
MATTERS = [
    tool_like("find_matter(client: str)", "Find a client's matter id.", "Matter 2031-118"),
    tool_like("matter_status(matter_id: str)", "The status of a matter."),
]
SALON = [tool_like("book_chair(master: str, client: str, time: str)", "Записать клиента к мастеру.")]
PUPILS = [tool_like("put_grade(student: str, grade: int)", "Поставить оценку.")]
WORK_ORDERS = [tool_like("create_work_order(asset: str, problem: str)", "Raise a maintenance work order.")]

# The tools, the tasks of a conversation with " | " between them, and the calls that the last one must cause.
EXPERIMENTS = [
    (WEATHER, "What's the weather in London?", "get_weather(London)"),
    (WEATHER, "whats the weather like in new york", "get_weather(new york)"),
    (WEATHER, "Weather in Tokyo and New York?", "get_weather(Tokyo) get_weather(New York)"),
    (WEATHER, "What's the weather in London? | And in Paris?", "get_weather(Paris)"),
    (WEATHER, "What's the weather in Oslo? | What time is it there?", "get_time(Oslo)"),
    (WEATHER, "What's the weather? | Paris", "get_weather(Paris)"),
    (WEATHER, "Какая погода в Москве?", "get_weather(Москва)"),
    (WEATHER, "Какая погода в Москве? | А в Лондоне?", "get_weather(Лондон)"),
    (WEATHER, "Is it raining in Rio de Janeiro?", "get_weather(Rio de Janeiro)"),
    (WEATHER, "Tell me the weather and the time in Oslo.", "get_weather(Oslo) get_time(Oslo)"),
    (WEATHER, "I live in Oslo. | What's the weather?", "get_weather(Oslo)"),
    (WEATHER, "I live in Oslo. Is it cold today?", "get_weather(Oslo)"),
    (WEATHER, "Weather in Londn", "get_weather(Londn) get_weather(London)"),
    (WEATHER, "Weather in Atlantis", "get_weather(Atlantis)"),
    (WEATHER, "What is the population of Paris?", ""),
    (WEATHER, "What's the weather in London? | Who wrote Hamlet?", ""),
    (WEATHER, "What's the weather in London? | Thanks!", ""),
    (WEATHER, "Write a poem about the weather.", ""),
    (WEATHER, "Don't check the weather in Oslo.", ""),
    (MATHS, "What is 17 times 23?", "multiply(17, 23)"),
    (MATHS, "What is (2 + 3) * 4?", "add(2, 3) multiply(5, 4)"),
    (MATHS, "Add 2 and 3, then multiply the result by 4.", "add(2, 3) multiply(5, 4)"),
    (MATHS, "Add 6 and 6 and divide it by 4", "add(6, 6) divide(12, 4)"),
    (MATHS, "Subtract 3 from 10", "subtract(10, 3)"),
    (MATHS, "Сложи 12 и 30, а потом умножь на 2", "add(12, 30) multiply(42, 2)"),
    (MATHS, "Сколько будет 6 умножить на 7?", "multiply(6, 7)"),
    (MATHS, "What's the average of 3, 4 and 8?", "average([3, 4, 8])"),
    (MATHS, "Is 97 prime?", "is_prime(97)"),
    (MATHS, "Среднее для 3,5, 4,5 и 7", "average([3.5, 4.5, 7])"),
    (MATHS, "Average of 1,2,3", "average([1, 2, 3])"),
    (DISKS, "Wipe disk 1 unless it has files that aren't saved.", "files_not_saved(1)"),
    (STAFF, "Who is Max's manager :)", "get_manager(Max)"),
    (STAFF, "Какая зарплата у Регины?", "get_salary(Регина)"),
    (RECORDS, "What's the relay record of Oslo?", "get_record(Oslo, relay)"),
    (MATHS, "What is the square root of 81?", ""),
    (FILES, "Read notes.txt", "read_file(notes.txt)"),
    (FILES, "What's in data/a.csv?", "read_file(data/a.csv)"),
    (FILES, "Fetch https://example.com/a?b=1.", "fetch_url(https://example.com/a?b=1)"),
    (FILES, "Write 'hello, world' to a.txt", "write_file(a.txt, hello, world)"),
    (FILES, "Read a.txt and count the words in it", "read_file(a.txt) count_words(three blind mice)"),
    (FILES, "Read a.txt and save it to b.txt", "read_file(a.txt) write_file(b.txt, three blind mice)"),
    (FILES, "Count the words: don't delete a.txt", "count_words(don't delete a.txt)"),
    (FILES, "Удали файл a.txt", "delete_file(a.txt)"),
    (FILES, "How do I delete a.txt?", ""),
    (FILES, "I deleted a.txt yesterday.", ""),
    (FILES, "Delete a.txt. Actually, don't.", ""),
    (FILES, "Delete a.txt tomorrow.", ""),
    (FILES, "Cancel the deletion of a.txt", ""),
    (FILES, "Отмени удаление a.txt", ""),
    (ORDERS, "Cancel the cancellation of order 15", ""),
    (BANK, "Transfer up to 50 from checking to savings", ""),
    (STAFF, "I am checking a manager report and would like to know who the manager of Max is.", "get_manager(Max)"),
    (FILES, "Delete the first line of a.txt", ""),
    (FILES, "Delete a.txt or b.txt", ""),
    (FILES, "Delete all files except a.txt", "list_files() delete_file(b.txt)"),
    (FILES, "Delete everything but a.txt", ""),
    (FILES, "Rename a.txt to b.txt", ""),
    ([t.get_order], "Where is order #1042?", "get_order(1042)"),
    (ORDERS, "What did ann@example.com order?", "find_user(ann@example.com) get_orders(7)"),
    (ORDERS, "Find user ann@example.com and list her orders.", "find_user(ann@example.com) get_orders(7)"),
    (ORDERS, "Статус заказа 2077?", "order_status(2077)"),
    (ORDERS, "Можешь отменить заказ 15?", "cancel_order(15)"),
    (ORDERS, "Could you cancel order 15, please?", "cancel_order(15)"),
    (ORDERS, "Cancel order 15 because it is late", "cancel_order(15, late)"),
    (ORDERS, "What's the status of order 15? | Cancel it.", "cancel_order(15)"),
    (ORDERS, "If order 15 is pending, cancel it.", "order_status(15) cancel_order(15)"),
    (ORDERS, "If order 2077 is pending, cancel it.", "order_status(2077)"),
    (ORDERS, "Cancel order 2077 unless it has shipped.", "order_status(2077)"),
    (ORDERS, "Отмени заказ 2077, если он ещё не отправлен.", "order_status(2077)"),
    (ORDERS, "Cancel my subscription 15.", ""),
    (ORDERS, "Не отменяй заказ 15, просто покажи статус.", "order_status(15)"),
    (REMINDERS, "Добавь напоминание «купить хлеб».", "add_reminder(купить хлеб)"),
    (REMINDERS, "Remind me to call mom at 5pm", "add_reminder(call mom, 17:00)"),
    (REMINDERS, "Напомни мне позвонить маме", "add_reminder(позвонить маме)"),
    (REMINDERS, "Напомни выключить духовку", "add_reminder(выключить духовку)"),
    (REMINDERS, "Remind me to call mom and dad", "add_reminder(call mom and dad)"),
    (REMINDERS, "Какие у меня напоминания?", "list_reminders()"),
    (REMINDERS, "Delete my reminders.", ""),
    (TASKS, "Add buy milk to my to-do list with high priority", "add_task(buy milk, high)"),
    (TASKS, "Add a task: call Bob. Then show my tasks.", "add_task(call Bob) list_tasks()"),
    (TASKS, "Mark task 2 as done", "complete_task(2)"),
    (TASKS, "Delete the milk task", "list_tasks() delete_task(1)"),
    (TASKS, "Delete the rent task", "list_tasks()"),
    (TASKS, "Delete task 1 but not task 2", "delete_task(1)"),
    (MAIL, "Email a@b.org with subject 'Hi' and body 'See you'", "send_email(a@b.org, Hi, See you)"),
    (MAIL, "Send Bob an email saying I'm late", "find_contact(Bob) send_email(bob@example.com, I'm late, I'm late)"),
    (MAIL, "If it's raining in Paris, email a@b.org 'Umbrella'.", "get_weather(Paris)"),
    (MAIL, "If it rains in London, email a@b.org 'Wet'.", "get_weather(London) send_email(a@b.org, Wet, Wet)"),
    (BANK, "Transfer $50 to savings from checking", "transfer(checking, savings, 50)"),
    (BANK, "If the balance of checking is above 500, transfer 50 from checking to savings.", "get_balance(checking)"),
    (BANK, "Convert 100 USD to EUR", "convert_currency(100, USD, EUR)"),
    (BANK, "How many euros is 20 dollars?", "convert_currency(20, USD, EUR)"),
    (BANK, "Переведи 100 долларов в рубли", "convert_currency(100, USD, RUB)"),
    (SHOP, "How much does a banana cost?", "get_price(banana)"),
    (SHOP, "Сколько стоит молоко?", "get_price(молоко)"),
    (SHOP, "Add 3 apples and 2 pears to my cart", "add_to_cart(apples, 3) add_to_cart(pears, 2)"),
    (SHOP, "If milk is in stock, add it to the cart.", "check_stock(milk) add_to_cart(milk)"),
    (SHOP, "Add 3 apples to my cart | No, 4", ""),
    (SHOP, "Add 3 apples to my cart | Only 2", ""),
    (FILES, "Count the words in the first line", ""),
    (HOME, "Turn off the kitchen light", "set_light(kitchen, False)"),
    (HOME, "Включи свет в спальне", "set_light(bedroom, True)"),
    (HOME, "Is the kitchen light on?", ""),
    (HOME, "Water the plant 'fern'.", "water_plant(fern)"),
    (HOME, "Did I water the fern?", ""),
    (HOME, "Roll a 20-sided die twice", "roll_dice(20) roll_dice(20)"),
    (HOME, "Book a table for 4 at Luigi on 3 May 2027 at 19:30", "book_table(Luigi, 4, 2027-05-03, 19:30)"),
    (HOME, "Book a flight to Rome", ""),
    (MISC, "What is 15 * (3 + 4)?", "calculator(15 * (3 + 4))"),
    (MISC, "I'm 1.8 m tall and weigh 72 kg. What's my BMI?", "bmi(72, 1.8)"),
    (MISC, "Translate 'good morning' into French", "translate(good morning, French)"),
    (MISC, "Search the web for cheap flights", "web_search(cheap flights)"),
    (MISC, "Give me a 3 day forecast for Rome in Fahrenheit", "forecast(Rome, 3, fahrenheit)"),
    (REPAIRS, "Open a case 'The tap leaks' and assign it to Ida.", "open_case(The tap leaks) assign(58, Ida)"),
    (REPAIRS, "Open a case and give it to Ida.", ""),
    (REPAIRS, "Assign case 4 to Ida and paint the wall.", "assign(4, Ida)"),
    (REPAIRS, "Paint the wall and assign case 4 to Ida.", ""),
    (FENCE, "My plot is 10 by 20. How many posts do I need?", "perimeter(10, 20) posts_needed(60)"),
    (STAFF, "What is the salary of Max's manager?", "get_manager(Max) get_salary(Ida)"),
    (RELEASE, "Run the checks and publish if they all pass.", "run_checks()"),
    (SHIP, "Warp twice!", "warp() warp()"),
    (SHIP, "Can the ship warp?", ""),
    (SHIP, "What does scuttle do?", ""),
    (SHIP, "Don't warp. How much fuel is left?", "fuel()"),
    (CAFE, "Закажи борщ", "order(борщ)"),
    (CAFE, "Закажи самое вкусное", ""),
    (CARDS, "Add cards: gato = cat, sol = sun", "add_card(gato, cat) add_card(sol, sun)"),
    (CARDS, "Draw two cards", "draw_card() draw_card()"),
    (HEATING, "Turn the heating up to 22", "set_heating(22)"),
    (HEATING, "Turn the heating up 2 degrees", ""),
    (HEATING, "Сделай отопление на 2 градуса теплее", ""),
    (HEATING, "Set the heating to 20. No, 22", ""),
    (SHOP, "Add two jars of honey to my cart", "add_to_cart(honey, 2)"),
    (SHOP, "Add something sweet to my cart", ""),
    (MATHS, "Multiply 2, 3 and 4", ""),
    (PICTURES, "Resize a.png to 640x480", "resize(a.png, 640, 480)"),
    (PICTURES, "Resize a.png to 640x480. Actually, don't.", ""),
    (CALCULATOR, "12 * 5?", "calculate(*, 12, 5)"),
    (DINNER, "Lunch was $50. Add a 10% tip and split it between 5 people.", "add_tip(50, 10) split_bill(55, 5)"),
    (RUG, "My room is 4 by 3 metres. Work out the area and the carpet cost.", "room_area(4, 3) carpet_cost(12)"),
    (CART, "Find a kettle and put 2 in my cart", "search_products(kettle) add_to_cart(318, 2)"),
    (POST, "Email Ida saying 'Done'", "lookup_email(Ida) send_email(ida@example.org, Done)"),
    (WIKI, "Who was Alan Turing?", "wikipedia(Alan Turing)"),
    (WIKI, "Read my unread email", ""),
    (DAYS, "Какие у меня пары в пятницу?", "get_schedule(пятница)"),
    (TASKS, "Put laundry and dishes on my todo list", "add_task(laundry) add_task(dishes)"),
    (TASKS, "Add a task 'Nap' | What's on there now?", "list_tasks()"),
    (SHOP, "Don't add the kettle, just tell me what it costs", "get_price(kettle)"),
    (HOME, "Water the basil", "water_plant(basil)"),
    (HOME, "Book a haircut", ""),
    (MATHS, "What's 6 times 7? | Now double that", "multiply(42, 2)"),
    (FILES, "Count the sheep", ""),
    (FILES, "Delete a.txt. Tomorrow.", ""),
    (WEATHER, "Weather in Oslo? | and prague?", "get_weather(prague)"),
    (BANK, "What's 20 dollars in yen? | And in euros?", "convert_currency(20, USD, EUR)"),
    (EVENTS, "Add an event 'Gym' on 2027-03-09 at 2pm | Actually make it 4pm.", ""),
    (NOTES, "Save what you think as a note", ""),
    (GENES, "Amino acids of the DNA ATGTTT", "transcribe(ATGTTT) decode(ok)"),
    (TANK, "Should the pH be below 6.5, add 5 ml of buffer.", "read_ph()"),
    (ALARM, "Поставь будильник на 7:15, а то опять просплю первую пару", "set_alarm(07:15)"),
    (ALARM, "Ugh, I'm so tired these days. Wake me at 6:30 tomorrow, would you?", "set_alarm(06:30)"),
    (ALARM, "Remind me why I wanted to call Dave", ""),
    (ALARM, "When I get home, call Dave", ""),
    (ALARM, "Call Dave. Just kidding!", ""),
    (RUNS, "I just ran 5.2 km in 31 minutes, log it", "log_run(5.2, 31)"),
    (RUNS, "Log 3 miles in half an hour", "log_run(4.828, 30)"),
    (
        CHORES,
        "Assign dishes to Marco and vacuuming to Priya",
        "assign_chore(Marco, dishes) assign_chore(Priya, vacuuming)",
    ),
    (WORDS, "Give me another word for happy", "synonyms(happy)"),
    (WORDS, "Молярная масса Ca(OH)2", "molar_mass(Ca(OH)2)"),
    (WARD, "Verify whether patient 3308 has been discharged.", "patient_status(3308)"),
    (CATCH, "Запиши: поймал щуку на 2,4 кг", "log_catch(щука, 2.4)"),
    (TRAINS, "Когда ближайшая электричка из Твери в Нижний Новгород?", "next_train(Тверь, Нижний Новгород)"),
    (TAX, "ндс 10% с 48 000", "vat(48000, 10)"),
    (HELP, "Is it worth opening a ticket for a flickering screen?", ""),
    (HELP, "The printer is jammed. Open a ticket.", "create_ticket(printer is jammed)"),
    (EVENTS, "Move my dentist appointment to Monday at 4pm", ""),
    (EVENTS, "Write a poem about my meeting on Monday at 4pm", ""),
    (HEATING, "Change the heating from 18 to twenty two", "set_heating(22)"),
    (WEATHER, "Weather in New   York?", "get_weather(New   York)"),
    (DESK, "Should I close 106?", ""),
    (DESK, "Close 105, then read 103.", "close_ticket(105) read_ticket(103)"),
    (DESK, "Закрой заявку 105, а 106 не трогай.", "close_ticket(105)"),
    (DESK, "Don't close 104, just read it.", "read_ticket(104)"),
    (DESK, "Reopen ticket 101.", "reopen_ticket(101)"),
    (DESK, "Close tickets 201 to 203.", "close_ticket(201) close_ticket(202) close_ticket(203)"),
    (DESK, "Close 105 if it is a duplicate.", "read_ticket(105) close_ticket(105)"),
    (DESK, "Close 106 if it is a duplicate.", "read_ticket(106)"),
    (DESK, "Close 106. But only if the customer agrees.", "read_ticket(106)"),
    (DESK, "Не закрывай 104, просто прочитай её.", "read_ticket(104)"),
    (DESK, "Write a poem about ticket 101.", ""),
    (DESK, "Send me the fix for ticket 104.", ""),
    (DESK, "Close 2 tickets.", ""),
    (DESK, "Is ticket 104 older than 105?", ""),
    (DESK, "Close 105. No wait, 106.", ""),
    (DESK, "Close 105 would be a mistake", ""),
    (DESK, "Use close_ticket on 105", "close_ticket(105)"),
    (DESK, "Не закрывай 104, просто прочитай", "read_ticket(104)"),
    (DESK, "Bob said to close 106.", ""),
    (DESK, "Close 105 and archive 106.", ""),
    (PRICES, "Change the price of CUP-7 to 12 | oops, make that 11", "set_price(CUP-7, 11)"),
    (PRICES, "What is the price of 2031-118?", "get_price(2031-118)"),
    (
        [tool_like("allergens(dish: str)")],
        "Allergens in soup and spring rolls",
        "allergens(soup) allergens(spring rolls)",
    ),
    ([tool_like("find_book(isbn: str)")], "Find the book 978-0-14-032872-1", "find_book(978-0-14-032872-1)"),
    (MATTERS, "What is the status of Ida's matter?", "find_matter(Ida) matter_status(2031-118)"),
    (MATHS, "What is 10-3?", "subtract(10, 3)"),
    ([t.add], "What is 10-3?", ""),
    (MISC, "What is 200-15?", "calculator(200-15)"),
    (ORDERS, "Status of orders 5-7", "order_status(5) order_status(6) order_status(7)"),
    (ORDERS, "Cancel order 15-3", ""),
    ([*ORDERS, *MATHS], "Cancel order 15-3", ""),
    ([tool_like("random_number(low: int, high: int)")], "Pick a random number 1-100", "random_number(1, 100)"),
    ([tool_like("log_score(home: int, away: int)", "Log a score.")], "Log the score 3-1", "log_score(3, 1)"),
    (BOOKINGS, "Did anyone refund booking KP40Z already?", "booking_history(KP40Z)"),
    (HARBOUR, "Coming into Hull with a 9 m boat. When's high tide?", "tide(Hull)"),
    (SALON, "Запиши Ирину Соколову к мастеру Карине на 9:30", "book_chair(Карина, Ирина Соколова, 09:30)"),
    (PUPILS, "Поставь Иванову 5", "put_grade(Иванов, 5)"),
    (PUPILS, "Поставь Диме Орлову 5", "put_grade(Дима Орлов, 5)"),
    (WORK_ORDERS, "Pump 2 is making a loud noise, raise a work order", ""),
    ([tool_like("sunset_time(city: str)")], "I want to take photos tonight, when is sunset?", ""),
]


@pytest.mark.parametrize(("tools", "tasks", "calls"), EXPERIMENTS, ids=[each[1] for each in EXPERIMENTS])
def test_an_experiment_causes_these_calls_and_no_others(tools, tasks, calls):
    desk = Desk()
    desk_tools = [desk.read_ticket, desk.search_tickets, desk.close_ticket, desk.send_reply, t.reopen_ticket]
    tools = tools or [*desk_tools, t.get_weather]
    made, answer = talk(tools, *tasks.split(" | "))
    assert made == calls, answer


@pytest.mark.parametrize(("language", "codes"), [("German", ["de"]), ("Italian", ["it"]), ("French", [])])
def test_of_several_values_in_an_error_it_takes_the_one_for_its_own(language, codes):
    def translate(text: str, language: str):
        if len(language) > 2:
            raise ValueError(f"Unknown language '{language}'. Use 'it' for Italian or 'de' for German.")

    made, _ = talk([translate], f"Translate 'hi' into {language}")
    assert made == " ".join(f"translate(hi, {each})" for each in [language, *codes])


@pytest.mark.parametrize(
    ("given", "listed", "tried"),
    [
        ("German", "de, fr", ["German", "de"]),
        ("Swedish", "de, fr", ["Swedish"]),
        ("Swedish", "it or fr", ["Swedish"]),
        ("2", "BAY-01, BAY-02", ["2", "BAY-02"]),
    ],
)
def test_a_list_in_an_error_is_read_whole(given, listed, tried):
    def get_glossary(name: str):
        if name == given:
            raise ValueError(f"name must be one of: {listed}")

    assert talk([get_glossary], f"Get the glossary '{given}'")[0] == " ".join(f"get_glossary({each})" for each in tried)


def test_a_value_that_has_failed_is_not_taken_for_a_correction():
    def get_price(item: str):
        return {}[item.lower()]

    made, answer = talk([get_price], "Price of tea?")
    assert made == "get_price(tea) get_price(Tea)" and "its error names" not in answer


def test_a_read_that_is_chosen_by_its_arguments_alone_is_called_a_guess():
    made, answer = talk([tool_like("lookup(name: str)", "Facts on a creature.")], "Tell me about Pikachu")
    assert made == "lookup(Pikachu)" and "lookup is a guess" in answer


def test_two_reads_that_fit_as_well_are_both_made_and_two_writes_are_not():
    reads = [tool_like(f"{name}(item: str)", "Get the price.") for name in ("mall", "market")]
    writes = [tool_like(f"{name}(item: str)", "Buy an item.") for name in ("mall", "market")]
    made, answer = talk(reads, "Price of tea?")
    assert sorted(made.split()) == ["mall(tea)", "market(tea)"] and "fits both" in answer
    assert talk(writes, "Buy tea")[0] == ""


@pytest.mark.parametrize(
    ("reader", "result", "condition", "holds"),
    [
        ("is_raining()", True, "it's raining", True),
        ("is_raining()", "no", "it isn't raining", True),
        ("is_raining()", True, "it's dry", False),
        ("seats_left()", "0 seats left", "there are any seats left", False),
        ("run_tests()", "10 passed, 1 error", "the tests pass", False),
        ("get_weather()", "0% chance of rain", "it's going to rain", False),
        ("get_weather()", "15C, wind 30 km/h", "it's warmer than 20 degrees", False),
        ("get_weather()", "25C, wind 5 km/h", "it's warmer than 20 degrees", True),
    ],
)
def test_a_write_waits_for_a_result_that_bears_its_condition_out(reader, result, condition, holds):
    made, _ = talk([tool_like(reader, result=result), *NOTES], f"If {condition}, save a note 'Go'")
    assert made == reader + " save_note(Go)" * holds


@pytest.mark.parametrize(
    ("name", "description", "effect"),
    [
        ("order_pizza", "Order pizza to the office.", "writes"),
        ("create_ticket", "Open a ticket.", "writes"),
        ("share_folder", "Give a person access to a folder.", "writes"),
        ("return_ticket", "Сдаёт билет.", "writes"),
        ("discharge", "Discharge a patient.", "writes"),
        ("birth_year", "Year a person was born.", "reads"),
        ("last_deploy", "Who last deployed a service.", "reads"),
        ("soil", "Влажность почвы.", "reads"),
    ],
)
def test_a_tools_name_and_description_say_whether_it_writes(name, description, effect):
    assert read_tool(name, description, {}).effect == effect


def test_thanks_are_no_task():
    assert talk(WEATHER, "Weather in Oslo?", "great, thanks!")[1].startswith("I see no task")


def test_a_read_names_the_words_that_it_passed_over_and_a_grave_write_stops_at_them():
    made, answer = talk(WEATHER, "What's the dreary weather in Oslo?")
    assert made == "get_weather(Oslo)" and "I made no use of the words “dreary”" in answer
    assert "no use" not in talk(WEATHER, "What's the weather in Oslo?")[1]
    assert talk(FILES, "Delete the dreary a.txt")[0] == ""


CHORDS = [tool_like("transpose(chord: str, semitones: int)", "Move a chord up (or down, if negative).")]
PIZZA = [tool_like("order_pizza(kind: str)", "Order a pizza.")]
SONGS = [tool_like("play_song(title: str)", "Play a song."), tool_like("word_score(word: str)", "Points for a word.")]


@pytest.mark.parametrize(
    ("tools", "task"),
    [
        (CHORDS, "Transpose a G chord down 2 semitones"),
        (SONGS, "Score these words: quiz, jinx or box?"),
        (SONGS, "Score a long word"),
        (SONGS, "Play chess"),
        (SONGS, "Play a song by Queen"),
        (TASKS, "Delete that one"),
        (FILES, "My boss wrote: delete a.txt"),
        (FILES, "Удали a.txt, когда закончишь"),
        (FILES, "Remove duplicates from a.txt"),
        (SHOP, "Set a timer for 5 minutes"),
        (HEATING, "It's 25 degrees outside"),
        (HEATING, "Set the heating to 20 at night"),
        (HOME, "Turn on the kitchen fan"),
        (MAIL, "Pay a@b.org '50'"),
        (ORDERS, "Expedite ann@example.com"),
        (PIZZA, "Order me an Uber"),
        (PIZZA, "Закажи суши"),
        (RUNS, "Log a run of 9 km in an hour and 5 minutes"),
        (TASKS, "Delete task 1 and the other one"),
        (TASKS, "Add a task for Bob"),
        (TASKS, "Добавь важную задачу"),
        (HEATING, "Add 3 to the heating"),
        (HEATING, "Change the heating by 3"),
        (MATHS, "Divide 2 into 10"),
        (WEATHER, "Which city has the weather Sunny?"),
        (HOME, "Turn the kitchen light on and off"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_word_that_changes_the_meaning_or_an_unclean_value_is_declined(tools, task):
    made, answer = talk(tools, task)
    assert not made and "COURSE_BACKEND" in answer


def test_a_word_that_a_tool_does_not_know_is_tried_in_its_dictionary_form():
    def count_stock(product: str):
        return {"bun": 4}[product]

    assert talk([count_stock], "How many buns are in stock?")[0] == "count_stock(buns) count_stock(bun)"


def test_a_write_that_a_summary_tells_of_is_not_repeated():
    summary = "<earlier_messages>\n• delete_file(path=a.txt) → ok\n</earlier_messages>"
    assert talk(FILES, f"Delete a.txt and b.txt\n{summary}")[0] == "delete_file(b.txt)"


def test_an_answer_quotes_the_result():
    assert talk(WEATHER, "What's the weather in London?")[1] == 'get_weather(city="London") → 9°C, light rain'


@pytest.mark.parametrize(
    ("task", "named"),
    [
        ("What's the weather in Oslo? Book me a hotel.", "Book me a hotel"),
        ("Weather in Oslo and tell Ann", "tell Ann"),
        ("Weather in Oslo and let dad know", "“dad”"),
        ("What will the weather be in Oslo tomorrow?", "“tomorrow”"),
        ("Is it warmer in Oslo or Rome?", "I don't compare"),
        ("Какая погода в Москве? И закажи такси.", "закажи такси"),
    ],
)
def test_a_part_of_the_task_that_is_left_undone_is_named(task, named):
    made, answer = talk(WEATHER, task)
    assert made and named in answer


@pytest.mark.parametrize(("task", "opening"), [("Bake a cake.", "I am the"), ("Испеки торт.", "Я симулятор")])
def test_a_decline_is_in_the_students_language_and_gives_two_ways_on(task, opening):
    answer = talk(WEATHER, task)[1]
    assert answer.startswith(opening)
    assert all(each in answer for each in (task[:-1], "get_weather", "COURSE_BACKEND"))


@pytest.mark.parametrize("question", ["Why did you choose that tool?", "Почему ты выбрал этот инструмент?"])
def test_a_student_can_ask_why(question):
    made, answer = talk(WEATHER, "Is it cold in Oslo?", question)
    assert not made and "get_weather" in answer and "“cold”" in answer.replace("«", "“").replace("»", "”")


def test_a_vague_description_makes_it_choose_worse():
    def first(city: str):
        """Get the weather."""

    def second(city: str):
        """Get the population."""

    assert talk([first, second], "What is the population of Oslo?")[0] == "second(Oslo)"
    second.__doc__ = "Does stuff."
    assert talk([first, second], "What is the population of Oslo?")[0] == ""


@pytest.mark.parametrize(("failures", "calls", "ending"), [(1, 2, "→ 21"), (9, 3, "timed out")])
def test_a_passing_error_is_retried_twice_at_most(failures, calls, ending):
    errors = [TimeoutError("timed out")] * failures

    def get_price(item: str):
        if errors:
            raise errors.pop()
        return 21

    made, answer = talk([get_price], "Price of tea?")
    assert made.split() == ["get_price(tea)"] * calls and answer.endswith(ending)


def test_a_write_that_timed_out_is_not_repeated_and_stops_the_next():
    def close_ticket(ticket_id: int):
        raise TimeoutError

    assert talk([close_ticket, t.reopen_ticket], "Close ticket 1, then reopen ticket 2.")[0] == "close_ticket(1)"


def test_the_system_prompt_can_forbid_a_write():
    made, answer = talk(FILES, "Delete a.txt", system="Never delete files.")
    assert not made and "Never delete files" in answer


def test_each_spoke_gets_its_own_task():
    client = general_client()
    spokes = [
        AgentDefinition("forecaster", "Knows the weather.", tools=[t.get_weather]),
        AgentDefinition("mathematician", "Adds and multiplies numbers.", tools=[t.add, t.multiply]),
    ]
    run = Agent(client, tools=[task_tool(client, spokes)]).run("Get the weather in Oslo and multiply 6 by 7.")
    assert 'get_weather(city="Oslo") → 24°C, sunny' in run.text and "multiply(a=6, b=7) → 42" in run.text


def test_a_spoke_goes_on_from_the_calls_that_its_brief_tells_of():
    client = general_client()
    spokes = [
        AgentDefinition("trader", "Looks up prices.", tools=[t.get_price]),
        AgentDefinition("buyer", "Fills the cart.", tools=[t.add_to_cart]),
    ]
    task = "Ask the trader how much Stilton costs, then have the buyer add 2 of it to the cart."
    assert 'add_to_cart(item="Stilton", quantity=2)' in Agent(client, tools=[task_tool(client, spokes)]).run(task).text


def test_spokes_with_vague_descriptions_are_tried_in_turn():
    client = general_client()
    spokes = [AgentDefinition(name, "Helps.", tools=[each]) for name, each in (("ann", t.add), ("bob", t.get_weather))]
    run = Agent(client, tools=[task_tool(client, spokes)]).run("Weather in Oslo?")
    assert [each.input["agent"] for calls in run.rounds for each in calls] == ["ann", "bob"] and "24°C" in run.text


def test_a_spokes_decline_goes_to_no_other_spoke():
    client = general_client()
    spokes = [
        AgentDefinition("forecaster", "Knows the weather.", tools=[t.add]),
        AgentDefinition("counter", "Counts words.", tools=[t.count_words]),
    ]
    run = Agent(client, tools=[task_tool(client, spokes)]).run("Get the weather in Oslo, then count the words in it.")
    assert [each.input["agent"] for calls in run.rounds for each in calls] == ["forecaster"]
    assert "I left “count the words in it” undone" in run.text


def test_compaction_does_not_make_it_repeat_a_write():
    desk = Desk()
    run = Agent(general_client(), tools=[desk.close_ticket], memory=[Compact(2000)]).run("Close tickets 201 to 212.")
    assert [each.input["ticket_id"] for calls in run.rounds for each in calls] == list(range(201, 213))


@pytest.mark.parametrize(
    "task",
    ["?", "…", "if", "and then", ":", "'", "Add 1/0", "9" * 500, "( " * 900, "a " * 3000, "Oslo, " * 600],
    ids=lambda task: task[:8],
)
def test_nonsense_gets_an_answer(task):
    assert talk(MATHS + FILES, task)[1]


@pytest.mark.parametrize("ban", ["", " Заявление подавать не нужно"])
def test_a_question_is_not_passed_on_to_a_tool_of_unknown_effect(ban):
    def days_left() -> int:
        """Сколько дней отпуска осталось."""
        return 17

    def request_vacation(days: int) -> str:
        """Подать заявление на отпуск."""

    run = Agent(connect("sim"), tools=[days_left, request_vacation]).run("Сколько у меня осталось отпуска?" + ban)
    assert [each.name for calls in run.rounds for each in calls] == ["days_left"]


@pytest.mark.parametrize("quoted", ["«Нос»", '"Нос"', "„Нос“", "“Нос”", "«Мёртвые души»"])
def test_a_quoted_value_is_not_respelled_when_the_tool_does_not_know_it(quoted):
    asked = []

    def book_price(title: str) -> int:
        """Узнать цену книги по названию."""
        asked.append(title)
        raise KeyError(title)

    Agent(connect("sim"), tools=[book_price]).run(f"Цена книги {quoted}?")
    assert asked == [quoted[1:-1]]
