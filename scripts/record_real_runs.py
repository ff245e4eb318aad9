"""Make one of the real recordings that come with the course: python scripts/record_real_runs.py NAME OUT.json

Run it under scripts/local_model.py. NAME is first_call, descriptions or retry_storm.
"""

import sys

from course_lib import Agent, connect, model_id, record
from course_lib.scenarios.desk import Desk
from course_lib.scenarios.tool_choice import world as tool_choice


def first_call() -> None:
    Agent(connect("local"), tools=[Desk().read_ticket], max_tokens=200, max_steps=4).run("What fixed ticket 102?")


def descriptions() -> None:
    client = connect("local")
    for style in tool_choice.DESCRIPTIONS:
        for questions in tool_choice.QUESTIONS.values():
            for question in questions:
                request = {"tools": tool_choice.tools(style), "messages": [{"role": "user", "content": question}]}
                client.messages.create(model=model_id("small"), max_tokens=100, **request)  # type: ignore[call-overload]


def retry_storm() -> None:
    """An ordinary task and an honest tool. Nothing tells the model to retry, and only the step limit stops it."""
    desk = Desk()

    def read_ticket(ticket_id: int) -> str:
        """Read one support ticket by its number.

        Args:
            ticket_id: The ticket's number, for example 12345.
        """
        return desk.read_ticket(ticket_id)

    agent = Agent(connect("local"), tools=[read_ticket, desk.search_tickets], max_tokens=200, max_steps=12)
    agent.run("What is the status of the ticket about the torn cover?")


def main(name: str, path: str) -> None:
    with record() as recording:
        RUNS[name]()
    recording.command = f"python scripts/local_model.py python scripts/record_real_runs.py {name} {name}.json"
    recording.save(path)


RUNS = {run.__name__: run for run in (first_call, descriptions, retry_storm)}

if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in RUNS:
        sys.exit(__doc__)
    main(*sys.argv[1:])
