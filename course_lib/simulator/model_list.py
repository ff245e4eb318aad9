"""`models.list` and `models.retrieve`, from the table of models."""

import re
from urllib.parse import unquote

from ..models import table
from .fields import Unsimulated, check_fields
from .wire import MODELS, ApiError, Json

_EPOCH = "1970-01-01T00:00:00Z"  # the API's own value for a date that it does not know
_PAGING = {"beta": str, "limit": str, "after_id": str, "before_id": str}
_LIFECYCLE = Unsimulated("a filter by lifecycle")


def answer(path: str, query: Json) -> Json:
    check_fields("", query, _PAGING | {"lifecycle": _LIFECYCLE, "lifecycle[]": _LIFECYCLE})
    if name := unquote(path.removeprefix(MODELS).strip("/")):
        return _info(name)
    limit, names = query.get("limit", "20"), list(table().models)
    if not re.fullmatch("[1-9][0-9]{0,2}|1000", limit):
        raise ApiError("limit: Input should be from 1 to 1000")
    for key in ("after_id", "before_id"):
        if query.get(key):
            if query[key] not in names:
                raise ApiError(f"{key}: there is no model {query[key]} in the list")
            place = names.index(query[key])
            names = names[place + 1 :] if key == "after_id" else names[:place]
    page = names[-int(limit) :] if query.get("before_id") else names[: int(limit)]
    first, last = (page[0], page[-1]) if page else (None, None)
    return {"data": [*map(_info, page)], "has_more": len(page) < len(names), "first_id": first, "last_id": last}


def _info(name: str) -> Json:
    if not (model := table().find(name)):
        raise ApiError(f"model: {name}", 404)
    line = re.search("haiku|sonnet|opus|fable|mythos", name)
    return {
        "type": "model",
        "id": name,
        "display_name": re.sub(r"(\d)-(\d)\b", r"\1.\2", name).replace("-", " ").title(),
        "line": line and line[0],
        "lifecycle": "deprecated" if model.deprecated else "active",
        "created_at": _EPOCH,
        "max_input_tokens": model.window,
        "max_tokens": model.max_output,
    }
