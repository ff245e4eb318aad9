"""Bringing one object on Stepik up to date: made once, however the connection fails, and changed only if need be."""

import html
import json
import re
import secrets
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from hashlib import sha256

from ...errors import CourseError
from ...simulator.wire import Json, digest
from .api import Missing, Stepik, Unanswered
from .state import Made, State

_POLLS = (0.5, 1, 2, *[5] * 24)


class Remote:
    """With no `api` it is a dry run, which only counts."""

    def __init__(self, api: Stepik | None, state: State) -> None:
        self.api, self.state = api, state
        self.counts: Counter[tuple[str, str]] = Counter()  # by resource and by what was done

    def settle(self, resource: str, key: str, fields: Json) -> Made:
        made = self.state.made.setdefault(key, Made())
        wanted, new = digest(json.dumps(fields, sort_keys=True)), not made.id
        self.counts[resource, "created" if new else "unchanged" if made.digest == wanted else "updated"] += 1
        if self.api is None or (made.digest == wanted and not new):
            return made
        api, titled = self.api, "title" in fields
        current = None
        if new:  # a title may be anyone's, so the object is born under one that nobody else has
            mark = f"draft {secrets.token_hex(8)}" if titled else _mark(resource, fields)
            first = fields | {"title": mark} if titled else fields
            current, fresh = self._once(made, resource, fields, mark, lambda: api.create(resource, first))
        if current is None or titled or not fresh:
            current = api.update(resource, current or api.get(resource, made.id), fields)
        self._await(api, resource, key, current)
        made.digest = wanted
        self.state.save()
        return made

    def picture(self, key: str, lesson: int, png: bytes) -> str:
        """Its address. The name comes from the pixels, so a changed picture is a new one."""
        name = f"picture-{sha256(png).hexdigest()[:16]}.png"
        made = self.state.made.setdefault(f"{key}/{name}", Made())
        self.counts["attachments", "unchanged" if made.file else "created"] += 1
        if (api := self.api) and not made.file:
            found, _ = self._once(made, "attachments", {"lesson": lesson}, name, lambda: api.upload(lesson, name, png))
            made.file = found["file"]
            self.state.save()
        return made.file

    def look_up(self, resource: str, key: str) -> Json | None:
        """The object as it is now. One that has been deleted on Stepik is forgotten, with all that it held."""
        if not (self.api and key in self.state.made and self.state.made[key].id):
            return None
        with suppress(Missing):
            if not (found := self.api.get(resource, self.state.made[key].id)).get("is_deleted"):
                return found
        if resource == "courses":
            raise CourseError(
                f"The course in {self.state.path} is gone. To make another, name a new file with --state."
            )
        self.state.made = {k: each for k, each in self.state.made.items() if not f"{k}/".startswith(f"{key}/")}
        return None

    def recover(self, made: Made, resource: str, fields: Json) -> Json | None:
        """Find what a request made, if it made anything, when its answer never came."""
        known = {each.id for key, each in self.state.made.items() if "/step/" in key and resource == "step-sources"}
        for found in self._candidates(resource, fields) if made.mark else ():
            if _mark(resource, found) == made.mark and found["id"] not in known:
                made.id = found["id"]
                self.state.save()
                return found
        return None

    def remove_step(self, key: str) -> None:
        made = self.state.made.pop(key)
        self.counts["step-sources", "removed"] += bool(made.id)
        if self.api and made.id:
            with suppress(Missing):
                self.api.delete("step-sources", made.id)
            self.state.save()

    def _once(self, made: Made, resource: str, fields: Json, mark: str, post: Callable[[], Json]) -> tuple[Json, bool]:
        """The object, and whether it comes straight from `post`."""
        if found := self.recover(made, resource, fields):
            return found, False
        made.mark = mark
        self.state.save()
        try:
            found = post()
        except Unanswered:
            if found := self.recover(made, resource, fields):
                return found, False
            raise  # Stepik may still be at work on it, so only a later run may ask again
        made.id = found["id"]
        self.state.save()
        return found, True

    def _candidates(self, resource: str, fields: Json) -> Iterator[Json]:
        if not (api := self.api):
            return
        if resource == "attachments":
            yield from api.search(resource, lesson=fields["lesson"])
        elif resource in ("courses", "lessons"):
            me = api.get("stepics", 1)["user"]
            for found in api.search(resource, owner=me):
                if found["owner"] != me:  # rather than page through all of Stepik
                    raise CourseError(f"Stepik does not list {resource} by owner, so a lost one can't be found.")
                yield found
        else:
            parent, listed = {
                "sections": ("course", "sections"),
                "units": ("section", "units"),
                "step-sources": ("lesson", "steps"),
            }[resource]
            yield from (api.get(resource, id) for id in api.get(f"{parent}s", fields[parent])[listed])

    def _await(self, api: Stepik, resource: str, key: str, current: Json) -> None:
        waits = iter(_POLLS)
        while resource == "step-sources" and (status := current.get("status", "ready")) != "ready":
            if status == "error" or (wait := next(waits, None)) is None:
                raise CourseError(f"Stepik did not accept {key}: {current.get('reason_of_failure') or status}")
            time.sleep(wait)
            current = api.get(resource, current["id"])


def _mark(resource: str, fields: Json) -> str:
    """What tells an object from its neighbours. Stepik rewrites HTML, so of a step's text only the words count."""
    if resource == "step-sources":
        words = re.findall(r"\w", html.unescape(re.sub(r"<[^>]*>", "", fields["block"]["text"])))
        return digest(fields["block"]["name"], "".join(words))
    return str(fields[{"units": "lesson", "attachments": "name"}.get(resource, "title")])
