"""Stepik's REST API: tokens, pages, and which requests may safely be repeated."""

import time
from collections.abc import Iterator
from itertools import count
from typing import Any
from urllib.parse import urlsplit

import httpx2

from ...errors import CourseError
from ...simulator.wire import Json

_WAITS = (1, 3, 10, 30)  # seconds before each repeat
_SINGULAR = {"step-sources": "stepSource"}


class Missing(CourseError):
    """There is no such object."""


class Unanswered(CourseError):
    """The request may or may not have been carried out."""


class Stepik:
    def __init__(self, url: str, client_id: str, secret: str) -> None:
        parts = urlsplit(url)
        here = parts.hostname in ("127.0.0.1", "localhost")
        if not parts.hostname or parts.scheme != "https" and not (parts.scheme == "http" and here):
            raise CourseError(f"{url}: the address must begin with https://, since your secret is sent to it.")
        self._http = httpx2.Client(base_url=url, timeout=60, trust_env=not here)
        self._credentials, self._token = (client_id, secret), ""

    def close(self) -> None:
        self._http.close()

    def get(self, resource: str, id: int) -> Json:
        return dict(self._request("GET", f"/api/{resource}/{id}")[resource][0])

    def search(self, resource: str, **filters: int) -> Iterator[Json]:
        for page in count(1):
            body = self._request("GET", f"/api/{resource}", params=filters | {"page": page})
            yield from body[resource]
            if not body["meta"]["has_next"]:
                return

    def create(self, resource: str, fields: Json) -> Json:
        return dict(self._request("POST", f"/api/{resource}", json=_wrapped(resource, fields))[resource][0])

    def update(self, resource: str, current: Json, fields: Json) -> Json:
        path = f"/api/{resource}/{current['id']}"
        return dict(self._request("PUT", path, json=_wrapped(resource, current | fields))[resource][0])

    def delete(self, resource: str, id: int) -> None:
        self._request("DELETE", f"/api/{resource}/{id}")

    def upload(self, lesson: int, name: str, png: bytes) -> Json:
        form = {"data": {"lesson": str(lesson)}, "files": {"file": (name, png, "image/png")}}
        return dict(self._request("POST", "/api/attachments", **form)["attachments"][0])

    def _request(self, method: str, path: str, **content: Any) -> Any:
        """A POST is repeated only after a plain refusal, since Stepik has no idempotency keys."""
        waits, renewed = iter(_WAITS), False
        while True:
            self._token = self._token or self._new_token()
            try:
                response = self._http.request(
                    method, path, headers={"Authorization": f"Bearer {self._token}"}, **content
                )
                status, said = response.status_code, f"{response.status_code} {response.text[:300]}"
                if response.is_success:
                    return None if method == "DELETE" else response.json()
            except (httpx2.RequestError, ValueError) as error:
                status, said = 0, f"no usable answer ({type(error).__name__})"
            problem, unknown = f"{method} {path}: {said}", status == 0 or status >= 500
            if status == 401 and not renewed:
                self._token, renewed = "", True
            elif (status == 429 or (unknown and method != "POST")) and (wait := next(waits, None)) is not None:
                time.sleep(wait)
            else:
                raise (Unanswered if unknown else Missing if status == 404 else CourseError)(problem)

    def _new_token(self) -> str:
        try:
            response = self._http.post(
                "/oauth2/token/", auth=self._credentials, data={"grant_type": "client_credentials"}
            )
            if response.status_code in (400, 401):
                raise CourseError(
                    "Stepik refused STEPIK_CLIENT_ID and STEPIK_CLIENT_SECRET. See docs/instructors/stepik.md."
                )
            return str(response.raise_for_status().json()["access_token"])
        except (httpx2.HTTPError, ValueError, KeyError) as error:
            raise CourseError(f"Can't get a token from {self._http.base_url}: {error}") from None


def _wrapped(resource: str, fields: Json) -> Json:
    return {_SINGULAR.get(resource, resource.removesuffix("s")): fields}
