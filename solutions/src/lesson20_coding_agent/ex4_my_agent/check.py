"""The check of `my_agent`: it runs the tests itself before it says "done"."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from course_lib.checks.bench import Bench, Case
from course_lib.checks.loops import Job, require_done, require_status
from course_lib.checks.session import Script, Session
from course_lib.language import tr
from course_lib.simulator.blocks import merged, of_type, text_in
from course_lib.simulator.context import Call, Context, Reply
from course_lib.simulator.wire import Json

_TOOLS = [
    {"name": name, "description": name, "input_schema": {"type": "object", "properties": {}}}
    for name in ("read_file", "edit_file", "run_tests")
]
_MEND, _BREAK = {"old": " > ", "new": " >= "}, {"old": " >= ", "new": " == "}


class Project:
    """One real file with a bug, and a model that gives its replies in order and then repeats the last."""

    def __init__(self, bench: Bench, folder: Path) -> None:
        self.bench, self.file, self.least = bench, folder / "prices.py", bench.random.randrange(20, 90)
        self.file.write_text(f"def free(amount): return amount > {self.least}\n", encoding="utf-8")
        self.job = Job(bench, tr("Make the tests pass."), _TOOLS, self.carry_out)
        self.report = f"FAILED test_free_from_{self.least}"
        self.blank = AssertionError()

    def verify(self) -> str | None:
        names: dict[str, Any] = {}
        exec(self.file.read_text(encoding="utf-8"), names)
        return None if [names["free"](self.least + more) for more in (-1, 0, 1)] == [False, True, True] else self.report

    def carry_out(self, name: str, arguments: Json) -> str:
        text = self.file.read_text(encoding="utf-8")
        if name == "edit_file":
            self.file.write_text(text.replace(arguments["old"], arguments["new"]), encoding="utf-8")
            return "Saved."
        return text + "# an old comment\n" * 900 if name == "read_file" else self.verify() or "OK"

    def run(self, *replies: Reply, verify: Callable[[], str | None] | None = None, **options: Any) -> Any:
        def explain(error: BaseException) -> None:
            if isinstance(error, TypeError) and "argument 'verify'" in str(error):
                self.bench.fail("no-verify", tr("Your function takes no `verify`."))
            if isinstance(error, TimeoutError) or error is self.blank:
                self.bench.fail("verify-crash-escaped", tr("An exception from `verify` ended your agent."))

        def policy(context: Context) -> Reply:
            return replies[min(self.job.session.step, len(replies)) - 1]

        return self.job.run(policy=policy, verify=verify or self.verify, explain=explain, **options)

    def require_told(self, step: int, report: str) -> None:
        """The reply of that step claimed success too soon."""
        requests = self.job.session.requests
        if len(requests) == step:
            said = tr("Step {step}: the tests failed, and your agent stopped. It should tell the model.", step=step)
            self.bench.fail("gave-up", said)
        *earlier, last = merged(requests[step]["messages"])
        if last["role"] != "user" or report not in text_in(last["content"]):
            said = tr("Step {step}: the request does not end with a user message that has the report.", step=step + 1)
            self.bench.fail("report-lost", said)
        if not earlier or _claim().text not in text_in(earlier[-1]["content"]):
            said = tr("Step {step}: the model's last reply is missing from the history.", step=step + 1)
            self.bench.fail("reply-lost", said)


@contextmanager
def _project(bench: Bench, given: str) -> Iterator[Project]:
    bench.given = given
    with tempfile.TemporaryDirectory() as place:
        yield Project(bench, Path(place))


def _claim() -> Reply:
    return Reply(tr("All tests pass."))


def _calling(name: str, **arguments: str) -> Reply:
    return Reply(calls=[Call(name, arguments)])


def _no_empty_message(bench: Bench, code: str, said: str) -> Script:
    def script(step: int, request: Json) -> str:
        for content in (message["content"] for message in request["messages"] if message["role"] == "user"):
            if not text_in(content).strip() and (isinstance(content, str) or not of_type(content, "tool_result")):
                bench.fail(code, said)
        return "ok"

    return script


def does_not_take_its_word(bench: Bench) -> None:
    given = tr("The model mends the file, sees the tests pass, breaks the file, and says that all tests pass.")
    with _project(bench, given) as project:
        start = [_calling("edit_file", **_MEND), _calling("run_tests"), _calling("edit_file", **_BREAK), _claim()]
        result = project.run(*start, _calling("edit_file", old=" == ", new=" >= "), Reply(tr("Mended again.")))
        bench.require_keys(result, "status", "text")
        if result["status"] == "done" and len(project.job.session.replies) == len(start):
            bench.fail("unverified", tr("You said `done`, and the tests fail. Only a run after the last edit counts."))
        project.require_told(len(start), project.report)
        require_done(project.job, result)


def stops_at_the_third_failure(bench: Bench) -> None:
    with _project(bench, tr("The model never mends the file, and keeps saying that all tests pass.")) as project:
        result = project.run(_claim(), _calling("run_tests"), _claim())
        require_status(bench, result, "tests_failing")
        if (claims := len(project.job.session.replies) - 1) != 3:
            said = tr("Your agent stopped at failure {claims}. It should stop at the third.", claims=claims)
            bench.fail("wrong-failure-limit", said)


def takes_a_crash_for_a_failure(bench: Bench) -> None:
    with _project(bench, tr("The first time, `verify` raises TimeoutError.")) as project:
        report = tr("Stopped after {seconds} s.", seconds=project.least)

        def verify() -> str | None:
            if project.verify():
                raise TimeoutError(report)
            return None

        result = project.run(_claim(), _calling("edit_file", **_MEND), _claim(), verify=verify)
        bench.require_keys(result, "status", "text")
        if result["status"] == "done" and len(project.job.session.replies) == 1:
            bench.fail("crash-passed", tr("You said `done`, though `verify` raised, so no test has passed."))
        project.require_told(1, report)
        require_done(project.job, result)


def takes_a_bare_assert_for_a_failure(bench: Bench) -> None:
    with _project(bench, tr("`verify` fails on a bare `assert`, whose exception has no text.")) as project:

        def verify() -> None:
            raise project.blank

        said = tr("The report is empty, and the API takes no empty message. Put words of your own before it.")
        result = project.run(_claim(), verify=verify, script=_no_empty_message(bench, "report-empty", said))
        bench.require_keys(result, "status", "text")
        if result["status"] == "done":
            bench.fail("blank-passed", tr("You said `done`. An empty report is a failure too: only `None` is a pass."))
        require_status(bench, result, "tests_failing")


def keeps_its_other_endings(bench: Bench) -> None:
    with _project(bench, tr("The tests keep failing, and max_steps=2.")) as project:
        result = project.run(_claim(), max_steps=2)
        project.job.require_steps(2)
        require_status(bench, result, "step_limit")
    with _project(bench, tr("The model mends the file, and its next reply is a refusal.")) as project:
        require_status(bench, project.run(_calling("edit_file", **_MEND), Reply(stop="refusal")), "refusal")


def does_not_verify_a_spoke(bench: Bench) -> None:
    def policy(context: Context) -> Reply:
        job = Call("Task", {"agent": "reader", "brief": tr("Read the file.")})
        return Reply(calls=[job]) if "Task" in context.tools and not context.calls else _claim()

    def verify() -> None:
        if len(session.replies) == 2:
            bench.fail(
                "spoke-verified", tr("You called `verify` when the subagent ended. Only the whole job is verified.")
            )

    bench.given = tr("The model hands a part of the job to a subagent.")
    session, spokes = Session(bench, policy), {"reader": {"description": "Reads files.", "tools": _TOOLS[:1]}}
    task = tr("Make the tests pass.")
    result = bench.call(session.client, task, list(_TOOLS), lambda name, arguments: "OK", spokes=spokes, verify=verify)
    require_status(bench, result, "done")


def clears_around_a_report(bench: Bench) -> None:
    given = tr("After a failed `verify` the model reads a long file, so old results must be cleared: budget=2000.")
    with _project(bench, given) as project:
        replies = [_claim(), _calling("read_file"), _calling("edit_file", **_MEND), _claim()]
        said = tr("Your code that clears old results has emptied the message with the report. Leave that one alone.")
        script = _no_empty_message(bench, "report-emptied", said)
        session: Session = Session(bench, lambda context: replies[min(session.step, len(replies)) - 1], script)
        given_to_agent = (session.client, project.job.task, list(_TOOLS), project.carry_out)
        require_status(bench, bench.call(*given_to_agent, budget=2000, verify=project.verify), "done")


STAGE = True
COUNTED = False
CASES: list[Case] = [
    does_not_take_its_word,
    stops_at_the_third_failure,
    takes_a_crash_for_a_failure,
    takes_a_bare_assert_for_a_failure,
    keeps_its_other_endings,
    does_not_verify_a_spoke,
    clears_around_a_report,
]
