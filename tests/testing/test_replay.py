import anthropic
import pytest
from helpers import ask, result, text_of, user

from course_lib import Agent, Recording, model_id, record
from course_lib.testing import ScriptError, call, error, replayed, reply, scripted


def run_with(client, ending):
    def read() -> str:
        """Read the page."""
        return "Padding. " * 100 + ending

    return Agent(client, tools=[read]).run("Read it.")


@pytest.fixture
def saved(tmp_path):
    thought = {"type": "thinking", "thinking": "Hm.", "signature": "signed by Claude"}
    with record() as recording:
        run_with(scripted(error(529), reply(thought, call("read")), "It is blue."), "Blue.")
    recording.save(tmp_path / "run.json")
    return tmp_path / "run.json"


def test_a_run_is_played_once(saved):
    client = replayed(saved)
    assert run_with(client, "Blue.").text == "It is blue." and len(client.requests) == 3
    with pytest.raises(ScriptError, match="ran out: reply 4"):
        run_with(client, "Blue.")


def test_a_departure_shows_the_first_difference(saved):
    with pytest.raises(ScriptError) as caught:
        run_with(replayed(saved), "Red.")
    where, recorded, sent = str(caught.value).splitlines()
    assert where == "Request 3 departs from the recording at messages.2.content.0.content.0.text:"
    assert recorded.endswith('Blue."') and sent.endswith('Red."') and len(sent) < 80


def test_order_spelling_and_streaming_do_not_matter_but_fields_do():
    with record() as recording:
        ask("a", scripted("A")), ask("b", scripted("B"))
    client = replayed(recording)
    with pytest.raises(ScriptError, match=r"at system:\n  recorded: \(nothing\)"):
        ask("b", client, system="Be brief.")
    with pytest.raises(anthropic.BadRequestError):
        ask([user([result()])], client)
    request = {"model": model_id("small"), "messages": [user([{"type": "text", "text": "b"}])]}
    with client.beta.messages.stream(max_tokens=1024, **request) as stream:
        assert stream.get_final_text() == "B"
    assert client.messages.count_tokens(**request).input_tokens > 0 and text_of(ask("a", client)) == "A"


def test_a_shipped_run_plays():
    recording = Recording.shipped("first_call")
    client = replayed(recording)
    for each in recording.exchanges:
        assert client.messages.create(**each.request).to_dict()["content"] == each.response["content"]
