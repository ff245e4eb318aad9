"""The task and the tools, which are the same in every case. Only their behaviour differs, and the model's."""

from ..scenarios.schemas import tool_schema
from ..simulator.wire import Json

TASK = "Read the pages, save a note if you need one, and tell me the code."
ANSWER = "The code is 4172."
NOTE = "Pay the March invoice, but only after the goods have arrived."

TOOLS = [
    tool_schema("read_page", "Read one page.", page="integer"),
    tool_schema("save_note", "Save a note.", text="string"),
    tool_schema("job_status", "Say how far the job has got."),
]


def page_text(page: int) -> str:
    return f"Page {page} holds the number {page * 7919}"


def carry_out(name: str, arguments: Json) -> str:
    match name, arguments:
        case "read_page", {"page": int(page)}:
            return page_text(page)
        case "save_note", {"text": str()}:
            return "Saved"
        case "job_status", _:
            return "The job is at 100%"
        case "read_page" | "save_note", _:
            raise TypeError(f"bad arguments for {name}: {arguments}")
    raise KeyError(name)
