import os
import signal
import threading

import pytest
from hypothesis import settings

from course_lib import set_language
from course_lib.backends.server import Server

signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with it ignored; a kernel has it
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def clean_slate(monkeypatch, request, tmp_path_factory):
    """No test sees the developer's keys, proxies or course settings."""
    prefixes = ("ANTHROPIC_",) if request.node.get_closest_marker("real_model") else ("ANTHROPIC_", "COURSE_")
    for name in list(os.environ):
        if name.startswith(prefixes):
            monkeypatch.delenv(name)
    monkeypatch.setenv("COURSE_SPEND_FILE", str(tmp_path_factory.getbasetemp() / "spending.sqlite"))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    yield
    set_language("en")


@pytest.fixture
def serve():
    """Starts a loopback server for an API, and returns its address."""
    servers = []

    def start(api):
        servers.append(Server(api))
        threading.Thread(target=servers[-1].serve_forever, args=(0.01,), daemon=True).start()
        return servers[-1].url

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()
