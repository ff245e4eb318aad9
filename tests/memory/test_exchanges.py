"""What no layer may drop or part, and what it sends of the run's own request."""

from types import SimpleNamespace

import pytest
from helpers import assistant, call, result, user

from course_lib.agent.layers import NoRoom
from course_lib.memory import Clear, Compact, Trim

LAYERS = [Trim, Clear, Compact]
ALARM = {"type": "text", "text": "Alarm: the same call again."}
PICTURE = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "A" * 2000}}


class Client:
    """A token is a character, and a summary says nothing of use."""

    def __init__(self):
        self.messages, self.counted, self.asked = self, [], []

    def count_tokens(self, messages, **fields):
        self.counted.append(fields)
        return SimpleNamespace(input_tokens=len(str(messages)))

    def create(self, messages, **fields):
        self.asked.append(fields)
        return SimpleNamespace(stop_reason="end_turn", content=[SimpleNamespace(type="text", text="Work.")])


def step(number, *more, content="x" * 2000):
    return [assistant([call(f"c{number}")]), user([result(f"c{number}", content), *more])]


@pytest.mark.parametrize("kind", LAYERS)
@pytest.mark.parametrize("task", ["Now the second task.", "Alarm: the disk is full, see to it."])
@pytest.mark.parametrize("earlier", [[assistant("Done.")], step("first")], ids=["finished", "stopped"])
def test_the_task_outlasts_alarms_and_a_word_to_go_on(kind, task, earlier):
    messages = [user("The first task."), *earlier, user(task)]
    for number in range(8):
        messages += step(number, *[ALARM] * (number % 2)) + [user("Go on.")] * (number == 4)
        messages = kind(5000).fit(Client(), {"messages": messages})
        assert str(messages).count(task) == 1 and len(str(messages)) <= 5000
    assert ALARM not in messages[0]["content"]


@pytest.mark.parametrize("kind", LAYERS)
@pytest.mark.parametrize("budget", range(2500, 9000, 1000))
def test_a_server_call_stays_with_its_result_in_the_next_reply(kind, budget):
    messages = [user("Task."), *step(0), *step(1), *step(2, content="short"), *step(3)]
    messages[3]["content"].insert(0, {"type": "server_tool_use", "id": "srv", "name": "web_search", "input": {}})
    messages[5]["content"].insert(0, {"type": "web_search_tool_result", "tool_use_id": "srv", "content": []})
    try:
        fitted = kind(budget).fit(Client(), {"messages": messages})
    except NoRoom:
        assert budget < 3500
    else:
        assert str(fitted).count("'srv'") in (0, 2)


@pytest.mark.parametrize("kind", LAYERS)
def test_old_pictures_go_and_the_newest_stays(kind):
    messages = [user("Task."), *(turn for number in range(4) for turn in step(number, content=[PICTURE]))]
    fitted = kind(4000).fit(Client(), {"messages": messages})
    assert fitted[-2:] == messages[-2:] and str(fitted).count("image/png") == 1


def test_the_whole_request_is_counted_and_a_summary_is_left_free():
    both = {"model": "m", "betas": ["b"], "tools": [{"type": "web_search_20250305", "name": "web_search"}]}
    shaping = {
        "tool_choice": {"type": "any"},
        "thinking": {"type": "enabled", "budget_tokens": 9000},
        "output_config": {"effort": "low", "format": {"type": "json_schema"}},
        "context_management": {"edits": []},
    }
    other = {"max_tokens": 20_000, "stop_sequences": ["."], "inference_geo": "us"}
    client = Client()
    Compact(3000).fit(client, both | shaping | other | {"messages": [user("Task."), *step(0), *step(1)]})
    assert client.counted[0] == both | shaping
    free = {"tool_choice": {"type": "none"}, "output_config": {"effort": "low"}}
    assert client.asked == [both | free | {"max_tokens": 4096, "inference_geo": "us"}]
