"""`course grade` and the Gradescope autograder."""

import csv
import io
import json
import os
import shlex
import subprocess
import sys
import zipfile

import pytest
from classroom import (
    EXERCISES,
    FULL,
    KEY,
    LESSON,
    folder,
    mishaps,
    moodle_zip,
    notebook,
    ordinary,
    solution,
    table,
    wrong,
    zipped,
)
from helpers import ROOT

from course_lib.cli import main
from course_lib.errors import CourseError
from course_lib.export import gradescope
from course_lib.grading import intake, marks
from course_lib.student import catalog, check_files
from course_lib.student.submission import read_cells, read_work
from course_lib.student.worker import Job

CODE, SLIP = next(wrong("01.1"))
STUDENTS = mishaps() | ordinary(1)
STUDENTS |= {f"Slip {n}": ({"a.ipynb": notebook(answers={"01.1": SLIP})}, FULL - 1, "") for n in range(3)}
STUDENTS["Quiz"] = ({"a.ipynb": notebook("exercises", quiz=f"{{1: ' {KEY[0].upper()})', 2: '=1+1'}}")}, 0, "started")
STUDENTS["Пустая"] = ({"а.ipynb": notebook("exercises", "ru"), "б.ipynb": b""}, 0, "б.ipynb: it is empty.")
SOLVED = ROOT / "solutions/en" / f"{LESSON}.ipynb"
RIGHT, FIRST = notebook(), notebook(lesson="00_one_call")


def checked(*cells, **limits):
    work = read_work("a.ipynb", io.BytesIO(notebook(before=cells)))
    [(_, result)] = check_files.run([Job(work.cells, ["01.1", "01.2"], "en", **limits)])
    return [verdict.code for verdict in result.verdicts.values()], [line for _, line in result.remarks]


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    place = tmp_path_factory.mktemp("class")
    rows = [f"Participant {id},{id},,10.00,-" for id in range(100, 101 + len(STUDENTS))]
    folder(
        place,
        {"sheet.csv": "\n".join(["Identifier,Full name,Grade,Maximum Grade,Last modified (grade)", *rows]).encode()},
    )
    options = ["--out", str(place / "out/grades.csv"), "--gradebook", str(place / "sheet.csv")]
    assert main(["grade", str(moodle_zip(place / "class.zip", STUDENTS)), *options]) == 0
    return place / "out"


@pytest.mark.parametrize("name", STUDENTS)
def test_each_student_gets_their_score_and_note(out, name):
    row = table(out)["'" * name.startswith("=") + name]
    _, score, note = STUDENTS[name]
    assert (row["score"], row["max_score"]) == (str(score), str(FULL))
    assert sum(int(row[f"ex_{number}"]) for number in EXERCISES) == score
    assert note in row["note"] and bool(note) == bool(row["note"])
    assert (out / row["feedback"]).exists() and bool(row["file"]) == bool(STUDENTS[name][0])


def test_the_sheet_and_the_zip_carry_each_students_own_result(out):
    with (out / "grades-report/gradebook.csv").open(encoding="utf-8-sig", newline="") as file:
        grades = [row["Grade"] for row in csv.DictReader(file)]
    assert grades == [f"{10 * score / FULL:.2f}" for _, score, _ in STUDENTS.values()] + [""]
    with zipfile.ZipFile(out / "grades-report/feedback.zip") as archive:
        pages = {name.split("_")[1]: archive.read(name) for name in archive.namelist()}
    assert pages == {row["id"]: (out / row["feedback"]).read_bytes() for row in table(out).values()}


def test_a_page_is_in_the_students_language_alone(out):
    page = (out / table(out)["Пустая"]["feedback"]).read_text(encoding="utf-8")
    assert "б.ipynb: он пуст." in page and "Ни одно упражнение не начато." in page and "empty" not in page


def test_a_missing_colon_is_an_attempt(out):
    assert "SyntaxError" in (out / table(out)["No colon"]["feedback"]).read_text(encoding="utf-8")
    assert "<code>syntax-error</code>" in (out / "grades-report/report.html").read_text(encoding="utf-8")


def test_only_the_instructor_is_told_of_copies(out):
    rows = table(out)
    for name in ("Renamed", "Ёлкина Юля"):
        assert "01.4: the same code as the solution" in rows[name]["review"]
    assert all(rows[name]["review"] for name in ("Loads", "Quotes", "Imports the checker", "Patches the checker"))
    assert not rows["Untouched"]["review"] and "same code" not in (out / rows["Renamed"]["feedback"]).read_text("utf-8")


def test_scrap_does_not_change_the_diagnosis_of_a_wrong_answer():
    work = read_work("a.ipynb", io.BytesIO(notebook(answers={"01.1": SLIP}, after=['MODEL = "qwen3:4b"'])))
    [(_, result)] = check_files.run([Job(work.cells, ["01.1"], "en")])
    assert result.verdicts["01.1"].code == CODE


def test_an_answer_may_be_completed_by_later_cells():
    cells = ["def route_ticket(*args): return STEPS[0](*args)", "STEPS = []", *read_cells(SOLVED)[:1]]
    cells += [solution("01.1").replace("def route_ticket", "def real"), "STEPS.append(real)"]
    [(_, result)] = check_files.run([Job(cells, ["01.1"], "en")])
    assert result.verdicts["01.1"].passed


def test_course_check_finds_a_package_beside_the_file(tmp_path):
    assert check_files.check_file(folder(tmp_path, STUDENTS["Package"][0]) / "hw/a.ipynb").verdicts["01.1"].passed


def test_quiz_answers_have_columns_and_no_points(out):
    row = table(out)["Quiz"]
    assert [row[f"quiz_01.{n}"] for n in (1, 2, 3)] == [KEY[0], "'=1+1", ""]
    assert (row["quiz_right"], row["score"]) == ("1", "0")


def test_the_pages_diagnose_and_keep_text_as_text(out):
    rows, report = table(out), (out / "grades-report/report.html").read_text(encoding="utf-8")
    assert (out / "grades.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert report.partition("<code>")[2].startswith(CODE)
    assert "Tried on" in (out / rows["Slip 0"]["feedback"]).read_text(encoding="utf-8")
    assert "решено" in (out / rows["Ёлкина Юля"]["feedback"]).read_text(encoding="utf-8")
    for page in (report, (out / rows["'=SUM(1,2) <b>"]["feedback"]).read_text(encoding="utf-8")):
        assert "2) &lt;b&gt;" in page and "&lt;img" in page and "<img" not in page


def test_a_zip_writes_nothing_outside_and_a_huge_one_is_refused(tmp_path, capsys):
    source = tmp_path / "deep" / "class.zip"
    folder(tmp_path, {source: zipped({"../a.ipynb": b"", f"{tmp_path.as_posix()}/b.py": b"", "..\\..\\con.py": b""})})
    assert main(["grade", str(source), "--out", str(tmp_path / "deep/out/grades.csv")]) == 0
    assert [path.name for path in tmp_path.iterdir()] == ["deep"] and len(list(source.parent.iterdir())) == 2
    assert table(tmp_path / "deep/out")["con"]["feedback"] == "grades-report/feedback/con-2.html"
    with zipfile.ZipFile(source, "w") as archive:
        archive.writestr("a.ipynb", b"")
        archive.filelist[0].file_size = 2001 * 2**20
    assert main(["grade", str(source), "--out", str(tmp_path / "other/a.csv")]) == 1
    assert "more than 2000 MB" in capsys.readouterr().err and not (tmp_path / "other").exists()


def test_what_a_score_is_out_of(tmp_path):
    contents = {"a/0.ipynb": FIRST, "a/1.ipynb": RIGHT, "b/1.ipynb": RIGHT, "c/1.ipynb": RIGHT, "d/0.ipynb": FIRST}
    students = intake.read_class(folder(tmp_path, contents | {"e/1.ipynb": b""}))

    def scores(*lessons):
        graded = marks.grade(students, lessons, at_once=2)
        return [(mark.score, mark.max_score) for mark in graded], [" ".join(mark.notes) for mark in graded]

    points, notes = scores()
    assert points == [(4, 4), (4, 4), (4, 4), (3, 3), (0, 4)]
    assert "Not counted: lesson 00" in notes[0] and "most of the class" in notes[3]
    points, notes = scores("00", "01")
    assert points == [(7, 7), (4, 7), (4, 7), (3, 7), (0, 7)] and "Nothing for lesson 00" in notes[1]


def test_naming_lessons():
    assert marks.lessons_named("3, 00-01") == ["00", "01", "03"]
    assert marks.lessons_named(LESSON) == ["01"]
    for text in ("", "99", "03-01", "one", "-1"):
        with pytest.raises(CourseError, match="is no lesson"):
            marks.lessons_named(text)


def test_results_replace_only_older_results(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(folder(tmp_path, {"a.ipynb": b"", "b.ipynb": b"", "my-report/report.html": b"my own"}))
    assert main(["grade", ".", "--out", "my.csv"]) == 1 and "holds something else" in capsys.readouterr().err
    assert main(["grade", ".", "--out", "a.ipynb"]) == 1 and ".csv" in capsys.readouterr().err
    folder(tmp_path, {"export.csv": b"Student,ID"})
    assert main(["grade", ".", "--out", "export.csv"]) == 1 and "not a table of ours" in capsys.readouterr().err
    (tmp_path / "export.csv").unlink()
    assert (tmp_path / "my-report/report.html").read_bytes() == b"my own"
    assert main(["grade", "."]) == 0 and "Submissions: 3." in capsys.readouterr().out
    (tmp_path / "b.ipynb").unlink()
    assert main(["grade", ".", "--lang", "ru", "--lessons", "1", "--delimiter", ";"]) == 0
    rows = table(tmp_path, delimiter=";")
    assert list(rows) == ["a", "my-report"] and (rows["a"]["max_score"], rows["a"]["note"]) == (
        "4",
        "a.ipynb: он пуст.",
    )
    assert not (tmp_path / "grades-report/feedback/b.html").exists()


@pytest.mark.parametrize("language", ["en", "ru"])
def test_every_notebook_is_known_by_its_content(language):
    for lesson in catalog.lessons():
        for part in ("exercises", "solutions"):
            work = read_work("x", io.BytesIO((ROOT / part / language / f"{lesson['name']}.ipynb").read_bytes()))
            assert (work.numbers, work.language) == ([each["id"] for each in lesson["exercises"]], language)


def test_a_script_with_only_my_agent_is_held_to_the_lesson_that_was_set():
    assert read_work("a.py", io.BytesIO(solution("01.2").encode()), ["02"]).numbers == ["02.4"]


def test_letters_as_students_type_them():
    sheets = ['quiz_01 = {1: "С", "2": b, 3: "б", 4: None}', 'quiz_01 = {1: "", 2: "", 3: ""}']
    assert read_work("a.ipynb", io.BytesIO(notebook(after=sheets))).quiz == {"01": {1: "c", 2: "b", 3: "b"}}


def test_scrap_that_no_thread_could_stop_costs_nothing():
    stubborn = ["while True:\n    try: input()\n    except: pass", "10 ** 10 ** 10"]
    assert checked(*stubborn, statement_seconds=0.7) == (["passed"] * 2, ["while True:", "10 ** 10 ** 10"])


@pytest.mark.parametrize(
    ("body", "limits", "code"),
    [
        ("import os; os._exit(1)", {}, "process-ended"),
        ("kept = [b'x' * 2**20 for _ in range(900)]; __import__('time').sleep(3)", {"megabytes": 600}, "out-of-memory"),
        ("10 ** 10 ** 10", {"slow_seconds": 3}, "timeout"),
    ],
)
def test_an_answer_that_breaks_a_limit_costs_only_its_own_point(body, limits, code):
    work = read_work("a.ipynb", io.BytesIO(notebook(answers={"01.1": f"def route_ticket(client, text): {body}"})))
    cells = [cell for cell in work.cells if "route_ticket(" not in cell or cell.startswith("def ")]
    [(_, result)] = check_files.run([Job(cells, ["01.1", "01.2"], "en", **limits)])
    assert [verdict.code for verdict in result.verdicts.values()] == [code, "passed"]


def test_a_file_has_a_time_limit_of_its_own():
    assert checked("import time\ntime.sleep(60)", seconds=0.5)[0] == ["not-reached"] * 2


@pytest.mark.slow
def test_every_solution_passes_under_confinement():
    language = "ru"  # it reads the most files
    works = [
        read_work("a", io.BytesIO(path.read_bytes())) for path in sorted(ROOT.glob(f"solutions/{language}/*.ipynb"))
    ]
    for _, result in check_files.run([Job(work.cells, work.numbers, language) for work in works]):
        assert not result.remarks and not {n: each for n, each in result.verdicts.items() if not each.passed}


def autograder(place, language):
    """Laid out as Gradescope lays it out."""
    assert len(gradescope.export(language, place / "zips")) == len(catalog.lessons())
    with zipfile.ZipFile(place / "zips" / f"{LESSON}.zip") as archive:
        assert all(archive.getinfo(name).external_attr >> 16 & 0o111 for name in ("setup.sh", "run_autograder"))
        assert not any(name.endswith(".ipynb") for name in archive.namelist())
        archive.extractall(place / "source")
    folder(place, {"submission/моя работа.ipynb": notebook(answers={"01.1": SLIP}), "submission/b.ipynb": b""})

    def run(script):
        subprocess.run(["bash", place / "source" / script], env=os.environ | {"AUTOGRADER": str(place)}, check=True)

    return run


@pytest.mark.skipif(os.name == "nt", reason="Gradescope runs on Linux")
def test_run_autograder(tmp_path):
    run = autograder(tmp_path, "ru")
    folder(tmp_path, {"venv/bin/python": f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n'.encode()})
    (tmp_path / "venv/bin/python").chmod(0o755)
    run("run_autograder")
    results = json.loads((tmp_path / "results/results.json").read_bytes())
    assert results["score"] == FULL - 1 and "b.ipynb: он пуст" in results["output"]
    assert [(each["score"], each["max_score"], each["status"]) for each in results["tests"]] == [
        (0, 1, "failed"),
        *[(1, 1, "passed")] * (FULL - 1),
    ]
    assert "Tried on" in results["tests"][0]["output"] and str(ROOT) not in str(results)


@pytest.mark.install
@pytest.mark.skipif(os.name == "nt", reason="Gradescope runs on Linux")
def test_setup_installs_all_that_the_autograder_needs(tmp_path):
    run = autograder(tmp_path, "en")
    run("setup.sh")
    run("run_autograder")
    assert json.loads((tmp_path / "results/results.json").read_bytes())["score"] == FULL - 1
