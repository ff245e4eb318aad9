"""Importing this does the slow things that every check needs. A fork server does them once for a whole class."""

import gc
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import Any

import anthropic

from ..backends.clients import simulator
from ..backends.transport import client_for
from ..checks.folders import exercise_folders, load_check
from ..models import model_id
from ..scenarios.desk import Desk

for _name in ("..memory", "..views", ".worker", "matplotlib.figure", "matplotlib.backends.backend_agg"):
    import_module(_name, __package__)
for _folder in exercise_folders().values():
    load_check(_folder)

# The tokenizer loads, and the SDK builds its types, at the first request and at the first error.
_tools: Any = Desk().schemas("close_ticket")
_create = partial(client_for(simulator()).messages.create, model=model_id(), max_tokens=1024, tools=_tools)
_create(messages=[{"role": "user", "content": "Close ticket 201."}]).model_dump()
with suppress(anthropic.BadRequestError):
    _create(messages=[])
gc.freeze()  # or each child's collector would touch, and so copy, all of this
