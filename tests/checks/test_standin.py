"""The stand-in client against the SDK that it stands in for."""

import inspect

import anthropic
import pytest
from helpers import user

from course_lib import model_id
from course_lib.backends.transport import client_for
from course_lib.checks import standin
from course_lib.scenarios.desk import Desk
from course_lib.scenarios.router import respond
from course_lib.simulator.api import Simulator

PLAIN = {"model": model_id(), "messages": [user("What fixed ticket 102?")], "tools": Desk().schemas("read_ticket")}


def ask(client, **more):
    return client.messages.create(**PLAIN | {"max_tokens": 500} | more)


def staged(client, outcomes, **options):
    return ask(client.with_options(default_headers={"x-simulate": outcomes}, **options))


def streamed(client):
    with client.messages.stream(**PLAIN, max_tokens=30_000) as stream:
        return stream.get_final_message().content[-1].input


@pytest.mark.parametrize(
    "use",
    [
        ask,
        streamed,
        lambda client: ask(client).model_dump(),
        lambda client: ask(client).to_dict() == ask(client).model_dump(exclude_unset=True),
        lambda client: ask(client).content[-1].model_dump(exclude_none=True),
        lambda client: dict(ask(client).content[-1]),
        lambda client: ask(client).content == ask(client).content,
        lambda client: ask(client).content[0].text,
        lambda client: ask(client).content[0]["type"],
        lambda client: ask(client).text,
        lambda client: ask(client, temperature=0),
        lambda client: ask(client, max_tokens=21_333).stop_reason,
        lambda client: ask(client, max_tokens=21_334),
        lambda client: ask(client, messages=[]),
        lambda client: ask(client, messages=iter(PLAIN["messages"])),
        lambda client: client.messages.create(**PLAIN),
        lambda client: client.messages.count_tokens(**PLAIN),
        lambda client: staged(client, "refusal"),
        lambda client: staged(client, "529,429,ok"),
        lambda client: staged(client, "529,ok", max_retries=0),
    ],
)
def test_it_does_what_the_sdk_does(use):
    def outcome(make_client):
        try:
            return repr(use(make_client(Simulator(respond))))
        except Exception as error:
            return type(error).__name__, str(error), getattr(error, "status_code", None)

    assert outcome(standin.standin_client) == outcome(client_for)


def test_its_names_are_the_sdks():
    for name, kind in standin.TYPES.items():
        assert list(dict(kind())) == list(getattr(anthropic.types, name).model_fields)
    for name, kind in standin.ERRORS.items():
        assert kind.__base__.__name__ == getattr(anthropic, name).__base__.__name__
    assert standin._ARGUMENTS.split() == list(inspect.signature(anthropic.resources.Messages.create).parameters)[1:]
