"""A typed answer holds facts from the request, or is refused."""

import pydantic
import pytest
from own_tools import general_client

from course_lib import model_id


class Contact(pydantic.BaseModel):
    name: str
    email: str
    phone: str | None


class Person(pydantic.BaseModel):
    name: str
    age: int
    city: str


class Weather(pydantic.BaseModel):
    city: str
    temperature: float


def ask(task):
    return {"model": model_id("balanced"), "max_tokens": 500, "messages": [{"role": "user", "content": task}]}


@pytest.mark.parametrize(
    ("task", "answer"),
    [
        ("Extract the contact: Ann Lee, ann@example.com", Contact(name="Ann Lee", email="ann@example.com", phone=None)),
        ("Extract the person. Bob is 31 years old and lives in Oslo.", Person(name="Bob", age=31, city="Oslo")),
        ("Alice, 25, lives in Paris.", Person(name="Alice", age=25, city="Paris")),
        ("Извлеки данные: Иван, 30 лет, он живёт в Казани.", Person(name="Иван", age=30, city="Казань")),
    ],
)
def test_fields_are_filled_from_the_task(task, answer):
    assert general_client().messages.parse(**ask(task), output_format=type(answer)).parsed_output == answer


@pytest.mark.parametrize(
    ("task", "form", "lacking"),
    [("Extract the contact.", Contact, "name, email"), ("Weather in Paris?", Weather, "temperature")],
)
def test_a_field_with_no_fact_is_a_refusal_that_names_it(task, form, lacking):
    reply = general_client().messages.parse(**ask(task), output_format=form)
    assert (reply.stop_reason, reply.parsed_output) == ("refusal", None)
    assert lacking in reply.stop_details.explanation


@pytest.mark.parametrize(
    ("name", "field", "task", "inputs"),
    [
        ("get_weather", "city", "Weather in Paris?", [{"city": "Paris"}]),
        ("get_weather", "city", "Tell me a joke.", []),
        ("report", "temperature", "Weather in Paris?", []),
        ("delete_file", "path", "Delete a.txt", [{"path": "a.txt"}]),
        ("delete_file", "path", "Should I delete a.txt?", []),
    ],
)
def test_a_forced_tool_gets_facts_or_is_refused(name, field, task, inputs):
    schema = {"type": "object", "properties": {field: {"type": "string"}}, "required": [field]}
    forced = {"tools": [{"name": name, "input_schema": schema}], "tool_choice": {"type": "tool", "name": name}}
    reply = general_client().messages.create(**ask(task) | {"model": model_id("small")}, **forced)
    assert [block.input for block in reply.content if block.type == "tool_use"] == inputs
    assert reply.stop_reason == ("tool_use" if inputs else "refusal")
