"""What the checks of this lesson share."""

from course_lib.simulator.wire import Json


def call_block(name: str, call_id: str, ticket: int) -> Json:
    return {"type": "tool_use", "id": call_id, "name": name, "input": {"ticket_id": ticket}}


def result_block(call_id: str, text: str, **more: bool) -> Json:
    return {"type": "tool_result", "tool_use_id": call_id, "content": text, **more}
