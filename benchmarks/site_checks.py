"""How long a check takes on the site once Python is loaded, and against the same check in this Python.

python benchmarks/site_checks.py SITE_FOLDER [LESSON ...]
"""

import json
import sys
import time
from importlib import import_module
from pathlib import Path
from statistics import median
from typing import Any

from course_lib.checks.runner import judge

MOST_SECONDS = 2


def main(folder: Path, chosen: list[str]) -> bool:
    sys.path[0] = str(Path(__file__).parents[1] / "tests")
    site, lab = import_module("static_site"), import_module("lab")
    there, here = [], []
    with site.served(folder) as url, lab.browser_page() as page:
        site.visit(page, f"{url}/en/playground.html")
        start = time.perf_counter()
        site.run_job(page, {"before": [], "sources": []})
        print(f"Loading Python: {time.perf_counter() - start:.1f} s")
        lessons = json.loads((folder / "en/lessons.json").read_bytes())
        for job in site.jobs([each for each in lessons if not chosen or each["number"] in chosen], "en"):
            entry = job["exercise"]
            namespace: dict[str, Any] = {}
            exec("\n".join(job["before"] + job["sources"]), namespace)
            start = time.perf_counter()
            passed = site.run_job(page, job)["code"] == "passed"
            middle = time.perf_counter()
            if not (passed and judge(entry["id"], namespace[entry["function"]]).passed):
                sys.exit(f"The solution of {entry['id']} fails.")
            there.append(middle - start)
            here.append(time.perf_counter() - middle)
    print(f"{len(there)} checks: median {median(there):.2f} s, longest {max(there):.1f} s")
    print(f"In all, {sum(there) / sum(here):.1f} times as long as outside the browser")
    return median(there) < MOST_SECONDS


if __name__ == "__main__":
    sys.exit(not main(Path(sys.argv[1]).resolve(), sys.argv[2:]))
