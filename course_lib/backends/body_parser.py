"""Parses the request bodies of one client, without parsing again the messages that they repeat."""

from contextlib import suppress

from ..simulator.wire import MAX_BODY_BYTES, ApiError, Json, Messages, parse_body

_OPENING = b'"messages":['
_GAP = "course_lib: the messages that are already known"


class BodyParser:
    """Gives what `parse_body` gives. Successive bodies share message objects, so nothing may change them."""

    def __init__(self) -> None:
        self._known = Messages()

    def parse(self, raw: bytes) -> Json:
        body = _parse_around(raw, self._known) or parse_body(raw)
        if isinstance(messages := body.get("messages"), list):
            messages = body["messages"] = messages if isinstance(messages, Messages) else Messages(messages)
            self._known = Messages(messages[:-1], messages.texts[:-1])  # not the last: its cache marker may move on
        return body


def _parse_around(raw: bytes, known: Messages) -> Json | None:
    """The body, if its messages begin with the known ones."""
    start, text = raw.find(_OPENING) + len(_OPENING), ",".join(known.texts).encode(errors="surrogatepass")
    if known and len(raw) <= MAX_BODY_BYTES and raw.startswith(text, start):
        with suppress(ApiError):
            body = parse_body(raw[:start] + f'"{_GAP}"'.encode() + raw[start + len(text) :])
            if isinstance(messages := body.get("messages"), list) and messages[:1] == [_GAP]:  # and not a nested key
                return body | {"messages": Messages(known + messages[1:], known.texts)}
    return None
