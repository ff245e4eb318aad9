"""JupyterLab's terminal, as `course start` sets it up."""

import json
import re
import shutil
import sys
from contextlib import closing

import httpx2
import pytest
import websocket
from lab import started


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32" or not shutil.which("bash"), reason="needs bash")
def test_the_terminal_runs_the_courses_python_whatever_the_start_up_files_say(tmp_path, monkeypatch):
    (shim := tmp_path / "python").write_text("#!/bin/sh\necho '<a shim>'\n", encoding="utf-8")
    shim.chmod(0o755)
    (tmp_path / ".bashrc").write_text('export PATH="$HOME:$PATH"\n', encoding="utf-8")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("SHELL", shutil.which("bash"))
    with started([sys.executable, "-m", "course_lib", "start"], tmp_path) as (url, token):
        name = httpx2.post(f"{url}/api/terminals?token={token}", trust_env=False, timeout=60).json()["name"]
        address = f"{url.replace('http', 'ws')}/terminals/websocket/{name}?token={token}"
        with closing(websocket.create_connection(address, timeout=60, http_no_proxy=["127.0.0.1"])) as terminal:
            terminal.send(json.dumps(["stdin", "python -c 'import sys; print(chr(60) + sys.prefix + chr(62))'\r"]))
            screen = ""
            while not (printed := re.search("<(a shim|/.*)>", screen)):
                screen += str(json.loads(terminal.recv())[1])
    assert printed[1] == sys.prefix
