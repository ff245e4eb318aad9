import json
import linecache
from pathlib import Path

from course_lib import connect, model_id
from course_lib.language import current_language
from course_lib.simulator.blocks import call_block, result_block

ROOT = Path(__file__).parent.parent


def either(english, russian):
    return russian if current_language() == "ru" else english


def user(content):
    return {"role": "user", "content": content}


def assistant(content):
    return {"role": "assistant", "content": content}


def call(id="a", name="read_ticket", **arguments):
    return call_block(id, name, arguments)


def result(id="a", content="ok", **more):
    return result_block(id, content, **more)


def ask(messages, client=None, **options):
    messages = [user(messages)] if isinstance(messages, str) else messages
    request = {"model": model_id("small"), "max_tokens": 1024, "messages": messages} | options
    return (client or connect("sim")).messages.create(**request)


def text_of(reply):
    return "".join(block.text for block in reply.content if block.type == "text")


def cells_of(path):
    """A notebook's sources by cell id."""
    return {cell["id"]: "".join(cell["source"]) for cell in json.loads((ROOT / path).read_bytes())["cells"]}


def define(source, namespace):
    """Run code as a notebook cell would, so that its lines can be looked up."""
    name = f"cell-{len(linecache.cache)}-{hash(source)}"
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    exec(compile(source, name, "exec"), namespace)
    return namespace
