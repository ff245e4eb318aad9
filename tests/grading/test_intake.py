"""Who handed in what."""

import os
import sys

import pytest
from classroom import folder, notebook, zipped

from course_lib.grading import intake

RIGHT, FIRST = notebook(), notebook(lesson="00_one_call")
ATTEMPT = "attempt_2026-10-01-12-00-00"


def students_in(source):
    return [(each.owner.name, each.owner.id, len(each.works)) for each in intake.read_class(source)]


@pytest.mark.parametrize(
    ("names", "students"),
    [
        (["anna.ipynb", "b.c.ipynb", ".DS_Store"], [("anna", "", 1), ("b.c", "", 1)]),
        (["a/x/1.ipynb", "a/2.ipynb", "b/1.ipynb", "b/.ipynb_checkpoints/1.ipynb"], [("a", "", 2), ("b", "", 1)]),
        (["a/exercises/en/1.ipynb", "a/solutions/en/1.ipynb", "b/1.ipynb"], [("a", "", 1), ("b", "", 1)]),
        (
            ["A B_7_assignsubmission_file/1.ipynb", "A B_8_assignsubmission_file_1.ipynb"],
            [("A B", "7", 1), ("A B", "8", 1)],
        ),
        (
            ["ab_11_901_x.ipynb", "ab_11_902_x-1.ipynb", "cd_LATE_12_903_01_x.ipynb", "ef_13_text.html"],
            [("ab", "11", 2), ("cd", "12", 1), ("ef", "13", 0)],
        ),
        (["hw_1_2026_a.ipynb", "hw_1_2026_b.ipynb"], [("hw_1_2026_a", "", 1), ("hw_1_2026_b", "", 1)]),
        *(
            ([f"{name}.ipynb" for name in names], [(name, "", 1) for name in names])
            for names in (
                ["lesson_03_20261001_anna", "lesson_03_20261002_boris"],
                ["hw_3_20261003_vera", "lesson_10_20261001_anna", "lesson_10_20261002_boris"],
                ["group_12_1001_anna", "group_12_1002_boris", "group_13_1003_vera"],
                ["anna", "boris", "hw_1_2026_vera"],
                ["student_01", "student_02"],
            )
        ),
        (["a.kim", "a.lee"], [("a.kim", "", 0), ("a.lee", "", 0)]),
        (
            ["anon_x7Kq2_4567_a.ipynb", "anon_x7Kq2_4568_b.ipynb", "LATE_anon_X7kq2_4569_a.ipynb"],
            [("X7kq2", "X7kq2", 1), ("x7Kq2", "x7Kq2", 2)],
        ),
        (
            ["kimanna_11_901_x.ipynb", "kimanna_12_902_x.ipynb", "_13_903_x.ipynb"],
            [("13", "13", 1), ("kimanna", "11", 1), ("kimanna", "12", 1)],
        ),
        (
            [f"Week_1_{user}_{ATTEMPT}{end}" for user in ("a_kim", "blee") for end in (".txt", "_a.ipynb")],
            [("a_kim", "a_kim", 1), ("blee", "blee", 1)],
        ),
        (
            [". Kim_7_assignsubmission_file/1.ipynb", "B_8_assignsubmission_file/C_9_assignsubmission_file_1.ipynb"],
            [(". Kim", "7", 1), ("B", "8", 1)],
        ),
    ],
)
def test_a_folder_and_its_zip_name_the_same_students(tmp_path, names, students):
    contents = {name: RIGHT if name.endswith(".ipynb") else b"x" for name in names}
    wrapped = {f"week 1/{name}": content for name, content in contents.items()} | {"__MACOSX/._x": b""}
    zips = {"plain.zip": zipped(contents), "wrapped.zip": zipped(wrapped)}
    folder(tmp_path, zips := zips | {"twice.zip": zipped({"submissions.zip": zipped(contents)})})
    for source in (folder(tmp_path / "in", contents), *(tmp_path / name for name in zips)):
        assert students_in(source) == students


def test_a_students_own_zip_a_damaged_one_and_an_empty_folder(tmp_path):
    own = zipped({"work/a.ipynb": RIGHT})
    folder(tmp_path, {"a.zip": own, "b.zip": own[:500], "c.zip": own.replace(b"route_ticket", b"route_tickex")})
    (tmp_path / "d").mkdir()
    a, b, c, d = intake.read_class(tmp_path)
    assert list(a.works) == ["a.zip/work/a.ipynb"] and not a.notes
    assert "cut short" in b.notes[0]() and "CRC" in c.notes[0]() and "No files" in d.notes[0]()


def test_a_students_zips_are_opened_within_each_other_up_to_a_limit(tmp_path, monkeypatch):
    layers = [zipped({"a.ipynb": RIGHT})]
    for _ in range(5):
        layers.append(zipped({"in.zip": layers[-1]}))
    folder(tmp_path, {"a.zip": layers[1], "b.zip": layers[4], "c.zip": layers[5]})
    a, b, c = intake.read_class(tmp_path)
    assert list(a.works) == ["a.zip/in.zip/a.ipynb"] and len(b.works) == 1 and not a.notes
    assert not c.works and "too many times" in c.notes[0]()
    monkeypatch.setattr(intake, "_MOST_INNER_ZIP_MB", 3 * len(RIGHT) / 2**20)  # each layer fits, but not all
    a, b, _ = intake.read_class(tmp_path)
    assert a.works and not b.works and "the zips unpack to more" in b.notes[0]()


@pytest.mark.parametrize(("name", "encoding"), [("Иванова", "cp866"), ("Иванова", "utf-8"), ("Müller", "cp850")])
def test_names_that_a_zip_does_not_flag_as_utf8(tmp_path, name, encoding):
    raw = name.encode(encoding)
    unflagged = zipped({"#" * len(raw) + ".ipynb": RIGHT}).replace(b"#" * len(raw) + b".ipynb", raw + b".ipynb")
    folder(tmp_path, {"class.zip": unflagged, "in/a.zip": unflagged, "in/b.ipynb": RIGHT})
    assert students_in(tmp_path / "class.zip") == [(name, "", 1)]
    assert list(intake.read_class(tmp_path / "in")[0].works) == [f"a.zip/{name}.ipynb"]
    if sys.platform == "linux":
        assert students_in(folder(tmp_path / "unzipped", {os.fsdecode(raw + b".ipynb"): RIGHT})) == [(name, "", 1)]


def test_two_sections_downloads_side_by_side(tmp_path):
    first, second = ({f"S_{id}_assignsubmission_file/a.ipynb": RIGHT for id in ids} for ids in ((1, 2), (3, 4)))
    folder(tmp_path, {"monday.zip": zipped(first)} | {f"friday/{name}": code for name, code in second.items()})
    assert students_in(tmp_path) == [("S", id, 1) for id in "1234"]


def test_a_receipt_gives_the_name_and_the_whole_username(tmp_path):
    files = {f"HW_s_{n}_{ATTEMPT}.txt": f"Name: Anna Kim (s_{n})\r\n".encode() for n in (1, 2)}
    folder(tmp_path, files | {f"HW_s_1_{ATTEMPT}_a.ipynb": RIGHT, "HW_s_1_attempt_2026-10-02-09-00-00_a.ipynb": RIGHT})
    assert students_in(tmp_path) == [("Anna Kim", "s_1", 2), ("Anna Kim", "s_2", 0)]


def test_a_file_for_each_lesson_is_one_student(tmp_path):
    folder(tmp_path, {"anna_00.ipynb": FIRST, "01_the_loop anna.ipynb": RIGHT, "boris_01.ipynb": RIGHT})
    assert students_in(tmp_path) == [("anna", "", 2), ("boris_01", "", 1)]


def test_one_name_twice_in_a_zip_is_two_students(tmp_path):
    folder(tmp_path, {"a.zip": zipped({"kim.ipynb": RIGHT, "kiM.ipynb": RIGHT}).replace(b"kiM.ipynb", b"kim.ipynb")})
    assert students_in(tmp_path / "a.zip") == [("kim", "", 1), ("kim (2)", "", 1)]
