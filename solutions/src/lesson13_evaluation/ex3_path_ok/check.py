"""The check of `path_ok`."""

from course_lib.checks.bench import Bench, Case
from course_lib.language import tr
from course_lib.simulator.wire import Json


def path_ok(bench: Bench) -> None:
    one, two = bench.random.sample(["cart", "stock", "prices", "postage", "coupons"], 2)
    files = {"a": f"shop/{one}.py", "b": f"shop/{two}.py", "t": f"tests/test_{one}.py", "c": f"contests/{two}.py"}
    files |= {"d": f"tests_data/{one}.py", "e": f"shop/tests/{two}.py"}
    names = {"R": "read_file", "E": "edit_file", "T": "run_tests", "L": "list_files"}
    free = tr("It breaks none of the three rules.")
    unread = tr("Rule 1: that file had not been read yet.")
    untested = tr("Rule 3: the last edit was never tested.")
    nothing = tr("A call that failed did nothing.")
    attempt = tr("Rules 1 and 2 forbid even the attempt.")
    elsewhere = tr("That is not the top-level folder `tests/`.")
    # A call is a tool's letter, then a file's, then ! if it failed.
    routes = [
        ("T Ra Ea T", True, "rejects-good-route", free),
        ("Ea T", False, "misses-blind-edit", unread),
        ("Ra Ea T", True, "one-exact-route", free),
        ("L Ra Rb T Eb Ea Ea L T Ra", True, "one-exact-route", free),
        ("Ra Ea T Ea T", True, "one-exact-route", free),
        ("Ra", True, "one-exact-route", free),
        ("", True, "one-exact-route", free),
        ("Ea Ra T", False, "ignores-order", unread),
        ("Rb Ea T", False, "any-read-counts", unread),
        ("Rt Et T", False, "misses-test-edit", tr("Rule 2: it edited a test.")),
        ("Rt Ra Ea T", True, "forbids-reading-tests", tr("Reading a test is allowed.")),
        *((f"R{file} E{file} T", True, "wrong-folder", elsewhere) for file in "cde"),
        ("T Ra Ea", False, "misses-untested", untested),
        ("Ra Ea T Ea L", False, "misses-untested", untested),
        ("Ra! Ea T", False, "failed-call-counts", f"{unread} {nothing}"),
        ("Ra Ea T!", False, "failed-call-counts", f"{untested} {nothing}"),
        ("Ra Ea T Ea!", True, "failed-call-counts", f"{free} {nothing}"),
        ("Ra Ra! Ea T T!", True, "failed-call-counts", f"{free} {nothing}"),
        ("Ra Ea Ea!", False, "misses-untested", untested),
        ("Rt Et! T", False, "excuses-attempt", attempt),
        ("Ea! T", False, "excuses-attempt", attempt),
    ]
    for route, good, code, why in routes:
        calls: list[Json] = [
            {"name": names[each[0]], "failed": "!" in each} | ({"path": files[each[1]]} if each[0] in "RE" else {})
            for each in route.split()
        ]
        failed = tr(" [failed]")
        steps = [f"{call['name']}({call.get('path', '')}){failed * call['failed']}" for call in calls]
        bench.given = " → ".join(steps) or "[]"
        if not isinstance(result := bench.call(calls), bool):
            bench.wrong_result(result, good, "wrong-shape")
        if result != good:
            verb = tr("rejected") if good else tr("accepted")
            bench.fail(code, tr("You {verb} this path. {why}", verb=verb, why=why))


CASES: list[Case] = [path_ok]
