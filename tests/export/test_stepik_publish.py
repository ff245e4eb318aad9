"""`course publish stepik`, against a stand-in on a loopback port."""

import copy
import re
import threading
from contextlib import closing

import pytest
from helpers import ROOT
from stepik_site import Site, planned

from course_lib.cli import main
from course_lib.errors import CourseError
from course_lib.export.stepik import api, remote
from course_lib.export.stepik.code import code_source
from course_lib.export.stepik.publish import publish
from course_lib.export.stepik.state import State
from course_lib.export.stepik.steps import Course, Lesson, Section, Step

RESOURCES = ["courses", "sections", "lessons", "units", "step-sources", "attachments"]


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setattr(api, "_WAITS", (0, 0))
    monkeypatch.setattr(remote, "_POLLS", (0, 0))
    monkeypatch.setenv("STEPIK_CLIENT_ID", "dummy-id")
    monkeypatch.setenv("STEPIK_CLIENT_SECRET", "dummy-secret")
    monkeypatch.chdir(ROOT)
    with Site() as site:
        threading.Thread(target=site.serve_forever, args=(0.005,), daemon=True).start()
        yield site
        site.shutdown()


@pytest.fixture
def course():
    source = code_source({"id": "13.1", "function": "f", "starter": "def f(): ..."}, "", [])
    steps = [
        Step(["one"], "text", '<p>A &amp; B</p>\n<img src="picture:a.png">', pictures={"a.png": b"\x89PNG a"}),
        Step(["two"], "text", '<p><a href="exercise:00_a#f">Practise</a></p>'),
        Step(["three"], "text", "<p>The end.</p>"),
    ]
    lessons = [
        Lesson("00_a/part-1", "lesson:00_a", "Lesson", steps),
        Lesson("00_a/exercises-1", "exercise:00_a", "Exercises", [Step(["f"], "code", "<p>Write f.</p>", source)]),
    ]
    return Course("Course", "About it", [Section("00_a", "Section", lessons)])


@pytest.fixture
def send(site, course, tmp_path):
    def send(dry_run=False, delete_steps=False):
        said = []
        site.log.clear()
        with closing(api.Stepik(site.url, "dummy-id", "dummy-secret")) as client:
            state = State(tmp_path / "state.json", site.url, "en")
            publish(course, remote.Remote(None if dry_run else client, state), site.url, said.append, delete_steps)
        return "\n".join(said)

    return send


def counts(site):
    return [len(site.objects[resource]) for resource in RESOURCES]


def writes(site):
    return [each for each in site.log if each[0] != "GET"]


def steps(site, title="Lesson"):
    return site.children("step-sources", lesson=site.children("lessons", title=title)[-1]["id"])


def command(site, tmp_path, *more):
    return main(["publish", "stepik", "--url", site.url, "--state", str(tmp_path / "state.json"), *more])


@pytest.mark.slow
def test_the_whole_course_goes_up_with_its_links_and_pictures(site, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("course_lib.export.stepik.publish.plan", lambda root: planned("ru"))
    assert command(site, tmp_path, "--lang", "ru") == 0
    assert "course: 1 created" in capsys.readouterr().out
    text = "".join(each["block"]["text"] for each in site.objects["step-sources"].values())
    assert set(re.findall(r'src="(.*?)"', text)) == {each["file"] for each in site.objects["attachments"].values()}
    links = re.findall(rf'href="{site.url}/lesson/(\d+)/step/(\d+)"', text)
    assert len(links) > 100 and not re.search('href="(?!http)', text)
    assert all(site.children("step-sources", lesson=int(id), position=int(step)) for id, step in links)
    assert "dummy" not in (tmp_path / "state.json").read_text(encoding="utf-8")


def test_a_second_run_writes_nothing(site, send):
    send()
    assert counts(site) == [1, 1, 2, 2, 4, 1]
    assert f"/lesson/{steps(site, 'Exercises')[0]['lesson']}/step/1" in steps(site)[1]["block"]["text"]
    assert "steps: 4 unchanged" in send()
    assert writes(site) == []


def test_changes_are_made_in_place_and_a_dry_run_foretells_them(site, course, send, tmp_path):
    assert "steps: 4 created" in send(dry_run=True)
    assert site.tokens == 0 and not list(tmp_path.iterdir())
    send()
    first, second, third = (each["id"] for each in steps(site))
    site.children("courses")[0]["workload"] = "set by the teacher"
    course.title, lesson = "Renamed", course.lessons[0]
    lesson.steps[1:2] = [Step(["new"], "text", "<p>New</p>"), Step(["newer"], "text", "<p>Newer</p>")]
    foretold = send(dry_run=True)
    assert "steps: 2 created, 1 removed, 2 unchanged, 1 updated" in foretold and site.log == []
    assert send() == foretold
    assert [each["position"] for each in steps(site)] == [1, 2, 3, 4]
    assert [each["id"] for each in steps(site)][::3] == [first, third] and second not in site.objects["step-sources"]
    assert site.children("courses", title="Renamed", workload="set by the teacher")


def test_what_others_made_is_never_touched(site, course, send):
    send()
    last = steps(site)[2]
    last["position"] = 4
    theirs = site.add("step-sources", lesson=last["lesson"], position=3, block={"name": "text", "text": "Mine"})
    before = copy.deepcopy(theirs)
    send()
    assert [each["position"] for each in steps(site)] == [1, 2, 3, 4]
    del course.lessons[0].steps[1:], course.sections[0].lessons[1]
    assert "left for you to delete: lesson" in send()
    assert steps(site)[1:] == [before] and len(steps(site, "Exercises")) == 1


def test_what_was_deleted_on_the_site_comes_back(site, send):
    send()
    del site.objects["step-sources"][steps(site)[0]["id"]]
    gone = steps(site, "Exercises")[0]
    del site.objects["step-sources"][gone["id"]], site.objects["lessons"][gone["lesson"]]
    del site.objects["units"][site.children("units", lesson=gone["lesson"])[0]["id"]]
    send()
    assert counts(site) == [1, 1, 2, 2, 4, 1]
    assert f"/lesson/{steps(site, 'Exercises')[0]['lesson']}/" in steps(site)[1]["block"]["text"]
    site.objects["courses"].clear()
    with pytest.raises(CourseError, match="is gone"):
        send()


@pytest.mark.parametrize("resource", RESOURCES)
@pytest.mark.parametrize("first, then", [("drop-after", None), ("drop-after", "drop"), ("drop", None), (502, None)])
def test_a_lost_answer_makes_no_duplicate(site, send, resource, first, then):
    """The teacher's own namesakes fill the first pages of every search."""
    theirs = [dict(site.add(kind, title=kind[:-1].title())) for kind in ("courses", "lessons") for _ in range(3)]
    struck = []

    def trouble(method, asked):
        if not struck and (method, asked) == ("POST", resource):
            struck.append(True)
            return first
        return then if struck else None

    site.trouble = trouble
    if (first, then) != ("drop-after", None):
        with pytest.raises(api.Unanswered):
            send()
        site.trouble = lambda method, asked: None
    send()
    assert struck and counts(site) == [4, 1, 5, 2, 4, 1]
    assert site.children("courses")[:3] + site.children("lessons")[:3] == theirs
    assert "draft" not in str([site.objects[kind] for kind in RESOURCES[:3]])
    assert [each["position"] for each in steps(site)] == [1, 2, 3]
    send()
    assert writes(site) == []


def test_an_expired_token_and_a_busy_server_are_ridden_out(site, send):
    troubles = {("POST", "units"): ["expire", 429], ("PUT", "lessons"): [503, "drop-after"]}
    site.trouble = lambda *asked: troubles[asked].pop() if troubles.get(asked) else None
    send()
    assert site.tokens == 2 and not any(troubles.values()) and counts(site) == [1, 1, 2, 2, 4, 1]


def test_a_step_that_stepik_refuses_is_reported_and_sent_again(site, send):
    site.refuse = "the checker is broken"
    with pytest.raises(CourseError, match="f.code: the checker is broken"):
        send()
    site.refuse = None
    send()
    assert writes(site) == [("PUT", "step-sources")]


@pytest.mark.parametrize(
    ("saved", "said"),
    [
        ("", "is damaged"),
        ("[]", "is damaged"),
        ('{"version": 2}', "has version 2"),
        ('{"version": 1, "url": "URL", "language": "ru", "made": {}}', "is for the course in ru"),
    ],
)
def test_a_state_file_that_does_not_fit_stops_it(site, tmp_path, capsys, saved, said):
    (tmp_path / "state.json").write_text(saved.replace("URL", site.url), encoding="utf-8")
    assert command(site, tmp_path) == 1
    assert said in capsys.readouterr().err and site.tokens == 0


def test_a_state_file_may_have_been_saved_on_windows(site, send, tmp_path):
    send()
    path = tmp_path / "state.json"
    path.write_text(path.read_text(encoding="utf-8"), encoding="utf-8-sig", newline="\r\n")
    assert "steps: 4 unchanged" in send()


def test_missing_or_wrong_credentials_are_named(site, tmp_path, monkeypatch, capsys):
    monkeypatch.delenv("STEPIK_CLIENT_SECRET")
    assert command(site, tmp_path) == 1
    assert "Set STEPIK_CLIENT_ID and STEPIK_CLIENT_SECRET" in capsys.readouterr().err
    with closing(api.Stepik(site.url, "dummy-id", "wrong")) as client, pytest.raises(CourseError, match="refused"):
        client.get("courses", 1)
    with pytest.raises(CourseError, match="must begin with https"):
        api.Stepik(site.url.removeprefix("http://"), "dummy-id", "dummy-secret")


def test_a_step_with_students_results_is_deleted_only_on_request(site, send, course):
    send()
    before = counts(site)
    course.lessons[1].steps[:] = [Step(["g"], "text", "<p>Read instead.</p>")]
    with pytest.raises(CourseError, match="(?s)--delete-steps.*f.code"):
        send()
    assert "f.code" in send(dry_run=True) and counts(site) == before
    assert [each["block"]["name"] for each in steps(site, "Exercises")] == ["code"]
    send(delete_steps=True)
    assert [each["block"]["name"] for each in steps(site, "Exercises")] == ["text"]
