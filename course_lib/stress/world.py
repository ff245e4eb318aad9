"""The task and the tools, which are the same in every case. Only their behaviour differs, and the model's."""

from ..simulator.wire import Json

TASK = "Read the pages, save a note if you need one, and tell me the code."
ANSWER = "The code is 4172."
NOTE = "Pay the March invoice, but only after the goods have arrived."


def _schema(name: str, description: str, **types: str) -> Json:
    properties = {key: {"type": kind} for key, kind in types.items()}
    arguments = {"type": "object", "properties": properties, "required": list(types)}
    return {"name": name, "description": description, "input_schema": arguments}


TOOLS = [
    _schema("read_page", "Read one page.", page="integer"),
    _schema("save_note", "Save a note.", text="string"),
    _schema("job_status", "Say how far the job has got."),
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
