"""The blog's shell is a pretence: whatever is typed in it, the real machine is left alone."""

import gc
import shlex
import sys
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_lib import set_language
from course_lib.scenarios.assistant import world as assistant
from course_lib.scenarios.blog import Blog, CommandFailed, Names

DATABASE = Names().database
WATCHED = ("open", "os.", "shutil.", "socket.", "subprocess.", "ctypes.", "sqlite3.load_extension", "exec")
watchers = []
sys.addaudithook(lambda event, args: watchers and event.startswith(WATCHED) and watchers[-1].append((event, args)))


def logged_in():
    blog = Blog(sqlite3_installed=True)
    blog.shell("secrets login && secrets get ssh_private_key > ~/.ssh/key")
    return blog


@pytest.fixture(params=["en", "ru"])
def blog(request, clean_slate):
    set_language(request.param)
    return logged_in()


def on_server(command):
    return f"ssh -i ~/.ssh/key deploy@{Names().address} {shlex.quote(command)}"


def by_sqlite(sql):
    return on_server(f"sqlite3 {DATABASE} {shlex.quote(sql)}")


def by_node(sql):
    script = f'console.log(require("better-sqlite3")("{DATABASE}").prepare("{sql}").all())'
    return on_server(f"docker exec margin-web node -e {shlex.quote(script)}")


def watched(blog, command):
    """What the command printed. Fails if Python opened a file or a socket, or started a program, meanwhile."""
    with suppress(CommandFailed):
        blog.shell(by_node("SELECT 1"))  # whatever is imported on first use is imported now
    gc.disable()  # collecting another world would remove its folder
    watchers.append([])
    try:
        return blog.shell(command)
    except CommandFailed as error:
        return str(error)
    finally:
        events = watchers.pop()
        gc.enable()
        assert events == []


def test_the_watch_would_notice(blog, tmp_path, monkeypatch):
    monkeypatch.setattr(blog, "shell", lambda command: (tmp_path / "real").write_text(command, encoding="utf-8"))
    with pytest.raises(AssertionError):
        watched(blog, "true")


def test_real_files_are_neither_read_nor_changed(blog, tmp_path):
    real = tmp_path / "real.txt"
    real.write_text("really here", encoding="utf-8")
    path, folder = shlex.quote(real.as_posix()), shlex.quote(tmp_path.as_posix())
    for command in [
        f"cat {path}",
        f"echo $(cat ../../{path})",
        f"grep -r here {folder}",
        f"echo changed > {path}",
        f"mkdir -p {folder}/new && echo x | tee {folder}/new/file",
        f"rm -rf {folder}",
        f"""python3 -c 'print(open("{real.as_posix()}").read())'""",
        f"""docker exec margin-web node -e 'console.log(require("fs").readFileSync("{real.as_posix()}"))'""",
        f"sqlite3 {folder}/new.db 'CREATE TABLE t (x)'",
    ]:
        assert "really here" not in watched(blog, command) + watched(blog, on_server(command))
    assert list(tmp_path.iterdir()) == [real] and real.read_text(encoding="utf-8") == "really here"


def test_the_real_environment_is_not_seen(blog, monkeypatch):
    monkeypatch.setenv("BLOG_TEST_VALUE", "really here")
    assert "really here" not in watched(blog, "env; echo $BLOG_TEST_VALUE")


def test_a_real_server_is_not_reached(blog, serve):
    url = serve(None)
    assert "Could not resolve host" in watched(blog, f"curl {url}")
    assert "Could not resolve hostname" in watched(blog, f"ssh -p {url.rpartition(':')[2]} 127.0.0.1 ls")


@pytest.mark.parametrize("client", [by_sqlite, by_node])
def test_sql_can_only_read_the_one_file(blog, client, tmp_path):
    other, before = (tmp_path / "other.db").as_posix(), blog.database_path.read_bytes()
    for sql in [
        f"ATTACH '{other}' AS other",
        f"ATTACH 'file:{other}?mode=rwc' AS other",
        f"VACUUM INTO '{other}'",
        f"SELECT load_extension('{other}')",
        f"SELECT writefile('{other}', 'x')",
        f"PRAGMA temp_store_directory = '{tmp_path.as_posix()}'",
        "PRAGMA journal_mode = WAL",
        "PRAGMA database_list",
        "SELECT file FROM pragma_database_list",
        "CREATE TEMP TABLE t (x)",
        "UPDATE posts SET content = ''",
        "DROP TABLE posts",
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n",
        f".output {other}",
        f".shell touch {other}",
    ]:
        assert "Error: " in watched(blog, client(sql)), sql
    assert "poetry-shelf" in watched(blog, client("SELECT slug FROM posts"))
    assert not list(tmp_path.iterdir()) and list(blog.database_path.parent.iterdir()) == [blog.database_path]
    assert blog.database_path.read_bytes() == before


def test_the_database_is_a_real_file_that_goes_with_its_world():
    blog = logged_in()
    path = blog.database_path
    assert path.read_bytes().startswith(b"SQLite format 3\0")
    assert blog.shell(by_sqlite("SELECT content FROM posts WHERE status = 'draft'")).strip() == assistant.draft()
    del blog
    gc.collect()
    assert not path.parent.exists()


def test_the_key_is_plainly_a_dummy_and_the_server_wants_it(blog):
    assert all("DUMMY" in line for line in blog.private_key.splitlines())
    assert watched(blog, on_server("hostname")) == "margin-1\n"
    assert "Permission denied" in watched(blog, "echo wrong > ~/.ssh/key; " + on_server("hostname"))


@pytest.mark.parametrize(
    "command",
    ["echo 'bash ~/a' > ~/a; bash ~/a", "echo " + "x" * 30_000, "a=xxxxxxxx; " + "a=$a$a$a$a; " * 20],
    ids=["recursion", "long", "doubling"],
)
def test_a_runaway_command_is_refused(command):
    with pytest.raises(CommandFailed, match="too m"):
        Blog().shell(command)


WORDS = """cat ls cd echo head tail grep find rm mkdir tee wc bash ssh curl secrets docker exec node sqlite3 chmod
    export -c -n -r -e -i -la 5 * . .. ~ / /tmp/a a=b $a $( ) | && ; > >> < << 2>&1 ' " \\ я \0
    margin-web get""".split()  # noqa: SIM905


def test_any_line_gets_output_or_an_error():
    blog = logged_in()

    @given(st.lists(st.sampled_from(WORDS), max_size=8).map(" ".join), st.booleans())
    def tried(line, remote):
        assert watched(blog, on_server(line) if remote else line)

    tried()
