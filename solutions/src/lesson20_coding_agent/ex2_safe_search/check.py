"""The check of `safe_search`."""

import tempfile
from contextlib import suppress
from pathlib import Path

from course_lib.checks.bench import Bench, Case, shown
from course_lib.language import tr


def _write(folder: Path, files: dict[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def _judge(bench: Bench, folder: Path, text: str, wanted: list[str], why: dict[str, tuple[str, str]]) -> None:
    """`why` has a code and a reason for each file that is easily got wrong."""

    def explain(error: BaseException) -> None:
        if isinstance(error, UnicodeDecodeError):
            bench.fail("not-text", tr("One file that is not UTF-8 ended your whole search. Pass over it."))
        if isinstance(error, FileNotFoundError) and "gone" in str(error):
            bench.fail("broken-link", tr("A link that leads nowhere ended your whole search. Pass over it."))

    result = bench.call(folder, text, explain=explain)
    if not isinstance(result, list) or not all(isinstance(each, str) for each in result):
        bench.wrong_result(result, sorted(wanted), "wrong-shape")
    for name, (code, reason) in why.items():
        if (name in result) != (name in wanted):
            said = (
                tr("Your result {result} lacks {name}.") if name in wanted else tr("Your result {result} has {name}.")
            )
            bench.fail(code, f"{said.format(result=shown(result), name=name)} {reason}")
    if result != sorted(wanted):
        bench.wrong_result(result, sorted(wanted))


def searches(bench: Bench) -> None:
    text, number = f"key({bench.random.randrange(100, 999)})", bench.random.randrange(10, 99)
    match, wanted = f"x = 1\n# café {text}\n".encode(), ["main.py", f"shop/deep/part{number}.py", "z.v2.txt"]
    hidden = ("hidden", tr("It is hidden."))
    why = {".env": hidden, ".git/config": hidden, "shop/.cache/old.py": hidden}
    why["logo.png"] = ("not-text-searched", tr("It is not UTF-8, so pass over all of it."))
    with tempfile.TemporaryDirectory() as place:
        root = Path(place).resolve()
        home = root / "project"
        _write(home, dict.fromkeys([*wanted, *why], match) | {"other.py": b"key", "logo.png": b"\xff" + match})
        bench.given = tr("A search for {text!r} among plain files, hidden ones and a picture.", text=text)
        _judge(bench, home, text, wanted, why)

        _write(root, {".work/project/main.py": match})
        bench.given = tr("A project that lies in .work/project.")
        above = ("hidden-above", tr("A dot above the project's folder hides nothing."))
        _judge(bench, root / ".work/project", text, ["main.py"], {"main.py": above})

        _write(root, {"private/keys.txt": match, "project-old/keys.txt": match})
        links = {
            "notes.txt": "../private/keys.txt",
            "old.txt": "../project-old/keys.txt",
            "docs": "../private",
            "settings.txt": ".env",
            "start.py": "main.py",
            ".alias": "main.py",
            "gone.txt": "gone",
        }
        outside = tr("That is a link which leads out of the folder.")
        why |= {
            "notes.txt": ("link-out", outside),
            "docs/keys.txt": ("link-out", tr("`docs` is a link to a folder outside.")),
            "old.txt": ("prefix", outside),
            "settings.txt": ("link-to-hidden", tr("That is a link to the hidden file `.env`.")),
            "start.py": ("honest-link", tr("That is a link to `main.py`, which may be searched.")),
            ".alias": hidden,
        }
        linked = False
        with suppress(OSError):  # Windows lets few users make links
            for name, target in links.items():
                (home / name).symlink_to(Path(target), target_is_directory=name == "docs")
            (root / "shortcut").symlink_to(home, target_is_directory=True)
            linked = True
        if linked:
            listed = ", ".join(f"{name} → {target}" for name, target in links.items())
            bench.given = tr("A folder named project, with these links: {links}.", links=listed)
            _judge(bench, home, text, [*wanted, "start.py"], why)
            bench.given = tr("The folder is given as a link to the project.")
            through = ("folder-link", tr("The folder needs resolving too."))
            _judge(bench, root / "shortcut", text, [*wanted, "start.py"], {"main.py": through} | why)


CASES: list[Case] = [searches]
