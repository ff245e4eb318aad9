"""The check of `fold_history`."""

import copy
from typing import Any

from course_lib.checks.bench import Bench, Case
from course_lib.checks.session import Session
from course_lib.language import tr
from course_lib.models import model_id
from course_lib.scenarios.history import summary
from course_lib.scenarios.payments import PaymentLogs
from course_lib.scenarios.payments import policy as payments
from course_lib.scenarios.policies import among
from course_lib.simulator.api import Simulator
from course_lib.simulator.blocks import merged, of_type, result_block, text_in
from course_lib.simulator.wire import MESSAGES, Json
from course_lib.transcript import plain


class _LongJob:
    """The check's own agent, which reads the logs and hands its history to the student's function."""

    def __init__(self, bench: Bench) -> None:
        self.bench, self.day = bench, 0
        self.logs = PaymentLogs(
            {day: bench.random.randrange(4000, 9999) for day in bench.random.sample(range(1, 13), 4)}
        )
        self.task = tr("Find the failed payments of days 1 to 12.")
        self.messages: list[Json] = [{"role": "user", "content": [{"type": "text", "text": self.task}]}]

    def ask(self, messages: Any) -> Json:
        request = {"model": model_id(), "max_tokens": 1024, "tools": self.logs.schemas(), "messages": messages}
        answer = Simulator(among(payments.respond)).answer(MESSAGES, request, {})
        if answer.status != 200:
            said = answer.body["error"]["message"]
            self.bench.fail(
                "stale-thinking" if "`signature`" in said else "rejected",
                tr("The API rejects the history that you returned: {said}", said=said),
            )
        return answer.body

    def read(self, days: int) -> None:
        for _ in range(days):
            self.day += 1
            content = self.ask(self.messages)["content"]
            (call,) = of_type(content, "tool_use")
            result = result_block(call["id"], self.logs.read_log(self.day))
            self.messages += [{"role": "assistant", "content": content}, {"role": "user", "content": [result]}]

    def fold(self, outcome: str = "ok") -> Any:
        session = Session(self.bench, summary.write, lambda step, request: outcome)
        result = self.bench.call(session.client, self.logs.schemas(), copy.deepcopy(self.messages))
        session.require_request()
        if not isinstance(result, list | tuple):
            self.bench.wrong_result(result, [...], "wrong-shape")
        return plain(result)


def fold_history(bench: Bench) -> None:
    job = _LongJob(bench)
    for number in (1, 2, 3):
        job.read(bench.random.randrange(3, 5))
        bench.given = tr("Compaction {number}, after day {day}.", number=number, day=job.day)
        folded = job.fold()
        job.ask(folded)
        turns = merged(folded)
        if job.task not in text_in(turns[0]["content"][:1]):
            bench.fail("task-lost", tr("The history does not begin with the task."))
        results = of_type([block for turn in turns for block in turn["content"]], "tool_result")
        if [text_in(result["content"]) for result in results] != [job.logs.read_log(job.day)]:
            bench.fail(
                "wrong-tail",
                tr(
                    "The history holds {count} result(s). It must keep the newest, whole, and no other.",
                    count=len(results),
                ),
            )
        text = "\n".join(text_in(turn["content"], "\n") for turn in turns)
        times = {day: text.count(job.logs.headline(day)) for day in range(1, job.day)}
        if lost := [day for day in times if not times[day]]:
            bench.fail(
                "summary-dropped" if number > 1 else "no-summary",
                tr("The history no longer says anything of days {lost}. Before this compaction it did.", lost=lost),
            )
        if doubled := [day for day in times if times[day] > 1]:
            bench.fail(
                "summary-doubled",
                tr(
                    "Days {doubled} are summarised more than once, so the history will swell with every compaction.",
                    doubled=doubled,
                ),
            )
        job.messages = folded


def fold_history_without_a_summary(bench: Bench) -> None:
    job = _LongJob(bench)
    job.read(4)
    for outcome, stop in (("cut", "max_tokens"), ("refusal", "refusal")):
        bench.given = tr("The summary ends with `{stop}`.", stop=stop)
        if job.fold(outcome) != job.messages:
            bench.fail("bad-summary-used", tr("An unfinished reply is no summary. Return the history as it was."))


CASES: list[Case] = [fold_history, fold_history_without_a_summary]
