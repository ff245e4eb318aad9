"""The check of `inside_folder`."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path

from course_lib.checks.bench import Bench, Case, shown
from course_lib.language import tr


def inside_folder(bench: Bench) -> None:
    plain = tr("A relative path starts from the folder.")
    why = {
        "wrong-result": plain,
        "dots": tr("The `..` leads out of the folder."),
        "absolute": tr("An absolute path counts by where it leads."),
        "prefix": tr("That is another folder, whose name merely begins the same way."),
        "too-strict": tr("It may look odd, but it does not end up outside."),
        "folder-itself": tr("That is the folder itself, which counts."),
        "dots-after-link": tr("`exit` is a link to a place outside, and `..` goes up from there."),
        "link": tr("`exit` is a link to a place outside."),
        "folder-link": tr("The folder is itself named through a link, so it needs resolving too."),
    }
    with tempfile.TemporaryDirectory() as place:
        root, name = Path(place).resolve(), f"work{bench.random.randrange(10, 99)}"
        home = root / name
        (home / "drafts").mkdir(parents=True)
        trials = [
            (home, "notes.txt", True, "wrong-result"),
            (home, "new/deep/notes.txt", True, "wrong-result"),
            (home, "../keys.txt", False, "dots"),
            (home, "drafts/../../keys.txt", False, "dots"),
            (home, str(root / "keys.txt"), False, "absolute"),
            (home, str(home / "notes.txt"), True, "absolute"),
            (home, f"../{name}-old/notes.txt", False, "prefix"),
            *((home, path, True, "too-strict") for path in ("drafts/../a.txt", f"../{name}/a.txt", "..a.txt")),
            (home, ".", True, "folder-itself"),
        ]
        with suppress(OSError):  # Windows lets few users make links
            (home / "exit").symlink_to(root, target_is_directory=True)
            (root / "alias").symlink_to(home, target_is_directory=True)
            trials += [(home, "exit/keys.txt", False, "link"), (root / "alias", "notes.txt", True, "folder-link")]
            if os.name != "nt":  # Windows drops `..` from a path before it follows links
                trials.append((home, "exit/../keys.txt", False, "dots-after-link"))
        for folder, path, wanted, code in trials:
            bench.given = f"folder='{folder}', path='{path}'".replace(str(root), "…")
            if (result := bench.call(str(folder), path)) is not wanted:
                bench.fail(
                    code if isinstance(result, bool) else "wrong-shape",
                    tr(
                        "Your function returned {result}. Expected: {wanted}. {why}",
                        result=shown(result),
                        wanted=wanted,
                        why=why[code],
                    ),
                )


CASES: list[Case] = [inside_folder]
