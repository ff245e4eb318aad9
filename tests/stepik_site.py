"""A stand-in for Stepik: how it runs a code step, and its API on a loopback port. Built from notes, not recordings."""

import base64
import email
import json
import os
import re
import subprocess
import sys
import textwrap
from functools import cache
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

from helpers import ROOT

from course_lib import set_language
from course_lib.export.stepik.course import plan

PYTHON = os.environ.get("STEPIK_PYTHON", sys.executable)
SOURCE_KEYS = {
    "text": "",
    "choice": "options is_multiple_choice is_always_correct sample_size preserve_order is_html_enabled "
    "is_options_feedback",
    "matching": "pairs preserve_firsts_order is_html_enabled",
    "sorting": "options is_html_enabled",
    "number": "options",
    "code": "code templates_data samples_count test_cases test_archive execution_time_limit execution_memory_limit "
    "is_time_limit_scaled is_memory_limit_scaled manual_time_limits manual_memory_limits is_run_user_code_allowed",
}
ALLOWED_TAGS = (
    "a abbr audio b blockquote br code details em h1 h2 h3 i iframe img li ol p pre span strike strong summary table "
    "tbody td th thead tr ul"
)


_plan = cache(lambda language: plan(ROOT))


def planned(language):
    """The real course, made once for all the tests. Sets the language."""
    set_language(language)
    return _plan(language)


def template(source):
    language, *rest = re.split(r"^::(header|code|footer)\n", source["templates_data"], flags=re.M)
    assert language == "::python3.12\n" and rest[::2] == ["header", "code", "footer"]
    return dict(zip(rest[::2], rest[1::2], strict=True))


def run(source, code, dataset, folder):
    parts = template(source) | {"code": code}
    (folder / "main.py").write_bytes("\n".join(textwrap.dedent(part).strip() for part in parts.values()).encode())
    command = [PYTHON, "-I", "-S", "main.py"]
    limit = source["execution_time_limit"] * 4  # the tests' machine may be busy
    done = subprocess.run(command, input=dataset.encode(), capture_output=True, cwd=folder, timeout=limit)
    assert done.returncode == 0, done.stderr.decode(errors="replace")
    return done.stdout.decode(errors="replace").strip()


def submit(source, code, folder, tests=100):
    """The score, the feedback, and the last output. The first failing test ends it."""
    checker = {}
    exec(source["code"], checker)
    for dataset, clue in checker["generate"]()[:tests]:
        reply = run(source, code, dataset, folder)
        score, feedback = checker["check"](reply, clue)
        if not score:
            break
    return score, feedback, reply


class Site(HTTPServer):
    """`trouble` is asked before each API request, and may answer "drop", "drop-after", "expire" or a status."""

    ME = 7

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.objects = {name: {} for name in ("courses", "sections", "lessons", "units", "step-sources", "attachments")}
        self.log, self.tokens, self.last_id = [], 0, 0
        self.token = self.refuse = None
        self.trouble = lambda method, resource: None

    def add(self, resource, **fields):
        self.last_id += 1
        self.objects[resource][self.last_id] = {"id": self.last_id, "owner": self.ME} | fields
        return self.objects[resource][self.last_id]

    def children(self, resource, **parent):
        found = [each for each in self.objects[resource].values() if parent.items() <= each.items()]
        return sorted(found, key=lambda each: each.get("position", 0))

    def view(self, resource, each):
        lists = {
            "courses": ("sections", "sections"),
            "sections": ("units", "units"),
            "lessons": ("steps", "step-sources"),
        }
        if resource not in lists:
            return dict(each)
        name, kind = lists[resource]
        return each | {name: [child["id"] for child in self.children(kind, **{resource[:-1]: each["id"]})]}

    def answer(self, method, resource, id, query, fields):
        if resource == "stepics":
            return 200, {resource: [{"user": self.ME}]}
        if method == "GET" and not id:
            page = query.pop("page")
            found = [self.view(resource, each) for each in self.children(resource, **query)]
            return 200, {resource: found[2 * page - 2 : 2 * page], "meta": {"has_next": len(found) > 2 * page}}
        if id and id not in self.objects[resource]:
            return 404, {"detail": "Not found"}
        if method == "DELETE":
            del self.objects[resource][id]
            return 204, None
        if method == "GET":
            each = self.objects[resource][id]
            if each.get("status") == "preparing":
                each.update(
                    {"status": "error", "reason_of_failure": self.refuse} if self.refuse else {"status": "ready"}
                )
        elif problem := self.problem(resource, fields, self.objects[resource].get(id)):
            return 400, {"detail": problem}
        else:
            if "block" in fields:
                fields["block"]["text"] = (
                    fields["block"]["text"].replace("<a ", '<a rel="nofollow" ').replace("\n<", "<")
                )
                fields["status"] = "preparing" if fields["block"]["name"] == "code" else "ready"
            each = fields if id else self.add(resource, **fields)
            self.objects[resource][each["id"]] = each
        return 200, {resource: [self.view(resource, each)]}

    def problem(self, resource, fields, old):
        if len(fields.get("title", "")) > 64:
            return "the title is too long"
        if resource != "step-sources":
            return None
        block = fields["block"]
        if old and old["block"]["name"] != block["name"]:
            return "a step can't change its kind"
        if not old and len(self.children(resource, lesson=fields["lesson"])) >= 16:
            return "too many steps"
        return None if set(block.get("source", ())) == set(SOURCE_KEYS[block["name"]].split()) else "wrong keys"


class Handler(BaseHTTPRequestHandler):
    def handle_any(self):
        site, url = self.server, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if url.path == "/oauth2/token/":
            basic = "Basic " + base64.b64encode(b"dummy-id:dummy-secret").decode()
            if (self.headers["Authorization"], body) != (basic, b"grant_type=client_credentials"):
                return self.reply(401, {"error": "invalid_client"})
            site.tokens += 1
            site.token = f"token-{site.tokens}"
            return self.reply(200, {"access_token": site.token})
        resource, _, id = url.path.removeprefix("/api/").partition("/")
        trouble = site.trouble(self.command, resource)
        if trouble == "expire":
            site.token = None
        if self.headers["Authorization"] != f"Bearer {site.token}":
            return self.reply(401, {"detail": "The token has expired"})
        if isinstance(trouble, int):
            return self.reply(trouble, {"detail": "Trouble"})
        if trouble != "drop":
            site.log.append((self.command, resource))
            query = {key: int(value) for key, value in parse_qsl(url.query)}
            answer = site.answer(self.command, resource, int(id or 0), query, self.fields(resource, body))
            if trouble != "drop-after":
                self.reply(*answer)

    do_GET = do_POST = do_PUT = do_DELETE = handle_any

    def fields(self, resource, body):
        if body and resource == "attachments":
            form = email.message_from_bytes(f"Content-Type: {self.headers['Content-Type']}\r\n\r\n".encode() + body)
            lesson, file = form.get_payload()
            assert file.get_payload(decode=True).startswith(b"\x89PNG")
            name, id = file.get_filename(), int(lesson.get_payload())
            return {"lesson": id, "name": name, "file": f"/media/attachments/lesson/{id}/{name}"}
        return json.loads(body)["stepSource" if resource == "step-sources" else resource[:-1]] if body else {}

    def reply(self, status, body):
        raw = json.dumps(body).encode() if body else b""
        self.send_response(status)
        self.send_header("Content-Length", str(len(raw)))
        self.end_headers()
        self.wfile.write(raw)

    def log_message(self, *arguments):
        pass
