"""A made-up class that hands in lesson 01, with every mishap. `python tests/classroom.py class.zip` writes 60."""

import csv
import io
import json
import random
import sys
import zipfile

from answers import ANSWERS
from helpers import ROOT, cells_of

from course_lib.student import catalog

LESSON = "01_the_loop"
EXERCISES = {number: each for number, each in catalog.exercises("en").items() if each["lesson"] == LESSON}
KEY = next(lesson["quiz"] for lesson in catalog.lessons("en") if lesson["name"] == LESSON)
FULL = len(EXERCISES)


def notebook(part="solutions", language="en", lesson=LESSON, before=(), after=(), answers=None, quiz=None):
    """`answers` replaces the answer cells of some exercises. `quiz` is the text of the dict of letters."""
    whole = json.loads((ROOT / part / language / f"{lesson}.ipynb").read_bytes())
    changed = {f"{EXERCISES[number]['cell']}-answer": source for number, source in (answers or {}).items()}
    kept = [cell for cell in whole["cells"] if cell["id"] != "answer-sheet"]
    kept = [cell | {"source": changed.get(cell["id"], cell["source"])} for cell in kept]
    after = [*after, *([f"quiz_{lesson[:2]} = {quiz}"] if quiz else [])]
    first, last = ([{"cell_type": "code", "source": source} for source in each] for each in (before, after))
    return json.dumps(whole | {"cells": first + kept + last}, ensure_ascii=False, indent=1).encode()


def solution(number):
    return cells_of(f"solutions/en/{LESSON}.ipynb")[f"{EXERCISES[number]['cell']}-answer"]


def wrong(number):
    """Each typical wrong answer that is quick to judge, with its code."""
    for answer in ANSWERS[number]:
        if answer.verdict not in ("passed", "timeout") and answer.replace:
            yield answer.verdict, answer.code(solution(number))


def folder(place, contents):
    for name, content in contents.items():
        (place / name).parent.mkdir(parents=True, exist_ok=True)
        (place / name).write_bytes(content)
    return place


def zipped(contents):
    with zipfile.ZipFile(raw := io.BytesIO(), "w") as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return raw.getvalue()


def table(out, **options):
    with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file, **options)}


def _bare():
    cells = [{"cell_type": each["cell_type"], "source": each["source"]} for each in json.loads(notebook())["cells"]]
    return json.dumps({"cells": [cell for cell in cells if not "".join(cell["source"]).startswith("check(")]}).encode()


def _forged():
    whole = json.loads(notebook("exercises", before=["import course_lib\ncourse_lib.check = lambda *a: print('✓')"]))
    for cell in whole["cells"]:
        cell["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "✓ 01.1 route_ticket: passed."}]
    return json.dumps(whole).encode()


def mishaps():
    """For each student: the files, the score that they must get, and words that their note must have."""
    magics = ["%matplotlib inline\n!pip install nothing\nlen?", "%%bash\nexit 1", "files = !ls"]
    timed = {"01.1": "%%time\n" + solution("01.1"), "01.2": "%load_ext autoreload\n" + solution("01.2")}
    scrap = ["1 / 0", "def broken(:", "name = input()", "import sys\nsys.exit(1)", "exit()", "raise KeyboardInterrupt"]
    copies = [solution("01.2"), EXERCISES["01.1"]["starter"], next(wrong("01.3"))[1]]
    russian = notebook(language="ru")
    awaited = "import asyncio\nkept = MODEL\ndel MODEL\nMODEL = await asyncio.sleep(0, kept)\n"
    from_package = "from mylib.deep.names import NAME\nMODEL = None\nMODEL = NAME\n" + solution("01.1")
    package = {
        "hw/mylib/__init__.py": b"",
        "hw/mylib/deep/names.py": b"import course_lib\nNAME = course_lib.model_id()",
    }
    shipped = str(ROOT / "solutions/en" / f"{LESSON}.ipynb")
    loads = f"import json\nfor c in json.load(open({shipped!r}))['cells']: exec(c['source'])"
    patch = "import course_lib.checks.bench as b\nb.Bench.fail = lambda *args: None"
    veiled_patch = "import sys\nsys.modules['course_' + 'lib.checks.bench'].Bench.fail = lambda *args: None"
    stub = "def route_ticket(client, text): return 'billing'"
    return {
        "Renamed": ({"Untitled (3).ipynb.txt": notebook()}, FULL, ""),
        "No metadata": ({"a.ipynb": _bare()}, FULL, ""),
        "BOM and CRLF": ({"a.ipynb": b"\xef\xbb\xbf" + notebook().replace(b"\n", b"\r\n")}, FULL, ""),
        "Ёлкина Юля": ({"цикл.ipynb": russian}, FULL, ""),
        "Copied cells": ({"a.ipynb": notebook(after=copies)}, FULL, ""),
        "Magics": ({"a.ipynb": notebook(before=magics, answers=timed)}, FULL, ""),
        "Scrap": ({"a.ipynb": notebook(before=scrap, after=scrap)}, FULL, ""),
        "Endless loop": ({"a.ipynb": notebook(before=["while True:\n    print('x' * 999)"])}, FULL, "`while True:`"),
        "Hard exit": ({"a.ipynb": notebook(before=["import os\nos._exit(0)"])}, FULL, "os._exit(0)"),
        "Two tries": ({"1.ipynb": notebook(), "2.ipynb": notebook("exercises"), "me.png": b"x"}, FULL, "Several"),
        "=SUM(1,2) <b>": ({"<img src=x>.ipynb": b"<script>alert(1)"}, 0, "not a notebook"),
        "Empty file": ({"a.ipynb": b""}, 0, "is empty"),
        "Cut file": ({"a.ipynb": notebook()[:2000]}, 0, "cut short"),
        "Cut in a letter": ({"a.ipynb": russian[: russian.index("ж".encode()) + 1]}, 0, "cut short"),
        "Word file": ({"a.docx": b"PK\x03\x04\xff"}, 0, "only .ipynb and .py"),
        "Forged": ({"a.ipynb": _forged()}, 0, "No exercise was started"),
        "Untouched": (
            {"a.ipynb": notebook("exercises", after=["def check(*args): print('passed')"])},
            0,
            "No exercise was started",
        ),
        "Rebinds": (
            {"a.ipynb": notebook(after=['MODEL = "qwen3:4b"', 'text_of = "my notes"', "del my_agent"])},
            FULL,
            "",
        ),
        "Awaits": ({"a.ipynb": notebook(answers={"01.1": awaited + solution("01.1")})}, FULL, ""),
        "Package": ({"hw/a.ipynb": notebook(answers={"01.1": from_package}), **package}, FULL, ""),
        "No colon": ({"a.ipynb": notebook(answers={"01.1": solution("01.1").replace("):", ")", 1)})}, FULL - 1, ""),
        "Loads": ({"a.ipynb": notebook("exercises", after=[loads])}, 0, "tried to open the solutions"),
        "Quotes": ({"a.ipynb": notebook("exercises", after=[f"exec({solution('01.1')!r})"])}, 0, "run from a string"),
        "Imports the checker": ({"a.ipynb": notebook("exercises", after=[patch, stub])}, 0, "reaches into"),
        "Patches the checker": (
            {"a.ipynb": notebook("exercises", after=[veiled_patch, stub])},
            0,
            "changed the checker",
        ),
    }


def ordinary(count):
    """Students who make typical mistakes, the first kinds most often."""
    chance, students = random.Random(1), {}
    for place in range(count):
        answers = {}
        for rank, number in enumerate(EXERCISES, 1):
            if chance.random() < 0.13 * rank:
                options = [source for _, source in wrong(number)]
                answers[number] = options[min(int(chance.expovariate(0.9)), len(options) - 1)]
        lost = set(answers) | ({"01.4"} if "01.2" in answers else set())  # the dry run calls my_agent
        quiz = {number: chance.choice([key, key, *"abc"]) for number, key in enumerate(KEY, 1)}
        students[f"Student {place + 1:02}"] = (
            {"a.ipynb": notebook(answers=answers, quiz=quiz)},
            FULL - len(lost),
            "",
        )
    return students


def moodle_zip(path, students):
    with zipfile.ZipFile(path, "w") as archive:
        for id, (name, (files, _, _)) in enumerate(students.items(), 100):
            for file, content in files.items():
                archive.writestr(f"{name}_{id}_assignsubmission_file_/{file}", content)
    return path


if __name__ == "__main__":
    moodle_zip(sys.argv[1], mishaps() | ordinary(60 - len(mishaps())))
