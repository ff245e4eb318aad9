from course_lib.grading import edits
from course_lib.grading.downloads import pages_beside


def test_only_what_the_instructor_edited_is_set_aside_and_never_twice_in_one_place(tmp_path):
    table = tmp_path / "marks.csv"
    page = pages_beside(table) / "feedback" / "ann.html"
    page.parent.mkdir(parents=True)
    table.write_bytes(b"ann,3")
    page.write_bytes(b"Good.")
    edits.note(table)
    assert edits.set_aside(table) is None
    table.write_bytes(b"ann,4")
    first = edits.set_aside(table)
    page.write_bytes(b"Very good.")
    second = edits.set_aside(table)
    assert [path.read_bytes() for path in first.iterdir()] == [b"ann,4"]
    assert {path.name for path in second.iterdir()} == {"marks.csv", "ann.html"}
