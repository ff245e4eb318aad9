"""Tools such as students write, and a loop that runs them against the general policy. All model-written."""

from typing import Literal

from course_lib import tool
from course_lib.backends.transport import client_for
from course_lib.simulator.api import Simulator
from course_lib.simulator.blocks import merged
from course_lib.simulator.context import Context
from course_lib.simulator.general import respond


def general_client():
    return client_for(Simulator(respond))


def tool_like(signature, description="", result="ok"):
    scope = {}
    exec(f"def {signature}:\n    {description!r}\n    return {result!r}", scope)
    return scope[signature.partition("(")[0]]


def talk(functions, *tasks, system=""):
    """The calls of the last task, written as in Python with their values only, and its answer."""
    tools = {each.name: each for each in map(tool, functions)}
    request, messages = {"tools": [each.schema for each in tools.values()], "system": system}, []
    for task in tasks:
        messages.append({"role": "user", "content": task})
        made = []
        while (reply := respond(Context(request, merged(messages)))).calls:
            assert len(messages) < 40
            uses, results = [], []
            for i, call in enumerate(reply.calls):
                key = f"call_{len(messages)}_{i}"
                made.append(f"{call.name}({', '.join(map(str, call.input.values()))})")
                uses.append({"type": "tool_use", "id": key, "name": call.name, "input": call.input})
                try:
                    result, failed = tools[call.name].run(call.input), False
                except Exception as error:
                    result, failed = f"{type(error).__name__}: {error}", True
                results.append({"type": "tool_result", "tool_use_id": key, "content": str(result), "is_error": failed})
            messages += [{"role": "assistant", "content": uses}, {"role": "user", "content": results}]
        messages.append({"role": "assistant", "content": reply.text})
    return " ".join(made), reply.text


def get_weather(city: str):
    """Get the current weather for a city."""
    if city == "Londn":
        raise ValueError("Unknown city 'Londn'. Did you mean 'London'?")
    if city == "Atlantis":
        raise ValueError("Unknown city. Known cities: London, Paris, Athens.")
    return "9°C, light rain" if city in ("London", "Москва") else "24°C, sunny"


def get_time(city: str):
    return "12:30"


def forecast(city: str, days: int = 1, units: Literal["celsius", "fahrenheit"] = "celsius"):
    """Прогноз погоды на несколько дней."""
    return "dry"


def add(a, b):
    return a + b


def subtract(a: float, b: float):
    return a - b


def multiply(a: int, b: int):
    """Multiply two numbers."""
    return a * b


def divide(a: float, b: float):
    return a / b


def calculator(expression: str):
    """Evaluate a math expression."""
    return 42


def average(numbers: list[float]):
    return sum(numbers) / len(numbers)


def is_prime(n: int):
    return n in (7, 97)


def bmi(weight_kg: float, height_m: float):
    """Body mass index."""
    return 22.1


def convert_currency(amount: float, from_currency: str, to_currency: str):
    """Convert money between currencies."""
    return amount * 2


def count_words(text: str):
    return len(text.split())


def translate(text: str, target_language: str):
    """Translate a text."""
    return "bonjour"


def read_file(path: str):
    return "three blind mice"


def write_file(path: str, content: str):
    return "ok"


def delete_file(path: str):
    return "ok"


def list_files(directory: str = "."):
    return ["a.txt", "b.txt"]


def fetch_url(url: str):
    return "<html>"


def web_search(query: str):
    return "a page"


def find_user(email: str):
    """Find a user by email."""
    return {"id": 7, "name": "Ann", "city": "Oslo"}


def get_orders(user_id: int):
    """List a user's orders."""
    return [{"order_id": 31, "item": "lamp"}, {"order_id": 32, "item": "desk"}]


def get_order(order_id: int):
    return {"order_id": order_id, "status": "pending"}


def order_status(order_id: int):
    return "shipped" if order_id == 2077 else "pending"


def cancel_order(order_id: int, reason: str = ""):
    return "cancelled"


def add_reminder(text: str, time: str = ""):
    return "ok"


def list_reminders():
    return ["bread"]


def add_task(title: str, priority: Literal["low", "medium", "high"] = "medium"):
    """Add a task to the to-do list."""
    return "ok"


def list_tasks():
    return [{"id": 1, "title": "buy milk"}, {"id": 2, "title": "walk the dog"}]


def delete_task(task_id: int):
    return "ok"


def complete_task(task_id: int):
    """Mark a task as done."""
    return "ok"


def send_email(to: str, subject: str, body: str):
    return "sent"


def find_contact(name: str):
    return f"{name}: bob@example.com, +1 555 0100"


def get_balance(account: str):
    return "Balance: 120"


def transfer(from_account: str, to_account: str, amount: float):
    """Move money between accounts."""
    return "ok"


def set_light(room: str, on: bool):
    """Turn a light on or off."""
    return "ok"


def book_table(restaurant: str, people: int, date: str, time: str):
    return "booked"


def get_price(item: str):
    """Цена товара в рублях."""
    return 80


def check_stock(item: str):
    return 3


def add_to_cart(item: str, quantity: int = 1):
    return "ok"


def roll_dice(sides: int = 6):
    return 4


def water_plant(name: str):
    return "ok"


def reopen_ticket(ticket_id: int):
    """Reopen a closed ticket."""
    return "Reopened."
