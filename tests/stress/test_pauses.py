"""A staged pause holds no call of a tool that the agent did not offer."""

import pytest
from helpers import assistant, text_of, user

from course_lib import model_id
from course_lib.stress.in_process import stress

SEARCH = {"type": "web_search_20250305", "name": "web_search"}


@pytest.mark.parametrize("own_tools", [[], [SEARCH]])
@pytest.mark.parametrize("thinking", [{"type": "disabled"}, {"type": "enabled", "budget_tokens": 1024}])
def test_a_pause_calls_only_a_server_tool_that_was_offered(own_tools, thinking):
    kinds = set()

    def agent(client, task, tools, run_tool, max_steps):
        messages = [user(task)]
        for _ in range(4):
            reply = client.messages.create(
                model=model_id(), max_tokens=2000, tools=tools + own_tools, thinking=thinking, messages=messages
            )
            kinds.update(block.type for block in reply.content)
            if reply.stop_reason != "pause_turn":
                return {"status": "done", "text": text_of(reply)}
            messages.append(assistant(reply.content))
        return {"status": "pause_turn"}

    assert stress(agent, ["pause", "endless-pause"]).failures == []
    assert ("server_tool_use" in kinds) == bool(own_tools)
