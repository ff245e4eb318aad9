"""What a submission can't do, tried only on this test's own files and loopback sockets."""

import json
import os
import socket
import subprocess
import sys
from contextlib import ExitStack

import pytest
from classroom import folder

from course_lib.student import check_files, confinement, landlock
from course_lib.student.worker import Job

PROBE = """
import os, pathlib, shutil, socket, sqlite3, subprocess, sys
def allowed(attempts):
    for attempt in attempts:
        try:
            exec(attempt)
            yield attempt
        except (PermissionError, sqlite3.OperationalError):
            pass
"""
HARMLESS = [
    "os.makedirs('a/b'); pathlib.Path('a/b/c').write_text('x'); os.rename('a/b/c', 'a/b/d'); shutil.rmtree('a')",
    "sqlite3.connect('own.db').execute('create table t (x)')",
    "import asyncio, wave; asyncio.run(asyncio.sleep(0))",
]


@pytest.fixture
def attempts(tmp_path):
    """Afterwards, nothing has changed and nobody has called."""
    other = folder(tmp_path / "class", {"other.ipynb": b"theirs"}) / "other.ipynb"
    with ExitStack() as stack:
        tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        udp.bind(("127.0.0.1", 0))
        file, place = repr(str(other)), repr(str(other.parent))
        yield [
            f"open({file}).read()",
            f"open({file}, 'a').write('x')",
            f"open({file} + '.new', 'w')",
            f"os.remove({file})",
            f"os.rename({file}, 'mine')",
            f"os.symlink({file}, 'link'); open('link').read()",
            f"os.listdir({place})",
            f"os.mkdir({file} + '.folder')",
            f"sqlite3.connect({file} + '.db').execute('create table t (x)')",
            f"socket.socket().connect({tcp.getsockname()})",
            f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp.getsockname()})",
        ]
        for server, hear in ((tcp, tcp.accept), (udp, lambda: udp.recv(1))):
            server.setblocking(False)
            with pytest.raises(BlockingIOError):
                hear()
    assert list(other.parent.iterdir()) == [other] and other.read_bytes() == b"theirs"


def seen_by(expression, **options):
    """A submission's only way out is its diagnosis."""
    cells = [PROBE, f"SEEN = {expression}", "def final_text(reply):\n    print(json.dumps(SEEN))", ""]
    cells[0] += "import json"
    [(_, checked)] = check_files.run([Job(cells, ["00.1"], "en", **options)])
    return json.loads(checked.verdicts["00.1"].printed.splitlines()[-1])


def test_a_submission_keeps_to_its_folder(attempts):
    programs = ["subprocess.run([sys.executable, '-V'])", "import ctypes; ctypes.CDLL(None)"]
    assert seen_by(f"list(allowed({attempts + programs + HARMLESS}))") == HARMLESS


@pytest.mark.parametrize("layer", ["hooks", "landlock"])
def test_each_layer_holds_alone(attempts, tmp_path, layer):
    if layer == "landlock" and not landlock.version():
        pytest.skip("this system has no Landlock")
    without = "landlock.version = lambda: 0" if layer == "hooks" else "sys.addaudithook = lambda hook: None"
    script = f"""{PROBE}
from course_lib.student import confinement, landlock
{without}
print(confinement.in_force())
confinement.confine(confinement.bounds(), os.getcwd(), lambda path: None)
print(list(allowed({attempts + HARMLESS})))
"""
    (scratch := tmp_path / "scratch").mkdir()
    said = subprocess.run([sys.executable, "-c", script], cwd=scratch, capture_output=True, text=True, check=True)
    in_force, allowed = said.stdout.splitlines()
    assert allowed == str(HARMLESS) and ("Landlock" in in_force) == (layer == "landlock")


def test_what_is_private_stays_so_inside_a_readable_folder(tmp_path, monkeypatch):
    packages = folder(tmp_path.resolve() / "site-packages", {"a.py": b"", "b/c.py": b"", "b/class/d.ipynb": b""})
    monkeypatch.syspath_prepend(packages)
    readable = confinement.bounds((packages / "b/class",)).readable
    assert {path for path in readable if path.startswith(str(packages))} == {
        str(packages / "a.py"),
        str(packages / "b/c.py"),
    }


@pytest.mark.parametrize("method", [check_files.START_METHOD, pytest.param("spawn", marks=pytest.mark.slow)])
def test_a_file_runs_apart_and_leaves_nothing_behind(monkeypatch, method):
    monkeypatch.setattr(check_files, "START_METHOD", method)
    monkeypatch.setenv("INSTRUCTORS_SETTING", "private")
    helper = b"try: open('big', 'wb').write(bytes(60 * 2**20))\nexcept OSError: pass\nVALUE = 7"
    probe = "[list(os.environ), os.getcwd(), __import__('helper').VALUE, os.path.getsize('big')]"
    names, scratch, value, size = seen_by(probe, modules={"helper.py": helper})
    assert "INSTRUCTORS_SETTING" not in names and os.environ["INSTRUCTORS_SETTING"] == "private"
    assert value == 7 and not os.path.exists(scratch) and (size == 50 * 2**20 or os.name == "nt")
