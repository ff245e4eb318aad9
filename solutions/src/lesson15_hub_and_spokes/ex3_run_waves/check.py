"""The check of `run_waves`."""

import json
from typing import Any

from course_lib.checks.bench import Bench, Case, shown
from course_lib.language import tr
from course_lib.simulator.wire import Json


def _waves(bench: Bench, needs: dict[str, list[str]], *, possible: bool = True, silent: str = "") -> None:
    codes = iter(bench.random.sample(range(1000, 9999), 2 * len(needs)))
    briefs = {name: tr("Do job ") + f"{next(codes)}." for name in needs}
    answers = {name: tr("Found ") + f"{next(codes)}." for name in needs}
    bench.given = tr("What each job needs: ") + str(needs)
    if silent:
        answers[silent] = ""
        bench.given += tr(". The result of {silent} is an empty string.", silent=silent)
    done: Json = {}

    def ready() -> list[str]:
        return [name for name in needs if name not in done and done.keys() >= set(needs[name])]

    def run_wave(wave: Json) -> Json:
        if not wave:
            bench.fail(
                "empty-wave", tr("You ran an empty wave. If jobs are left and none can start, raise `ValueError`.")
            )
        for name in wave:
            if name in done:
                bench.fail("ran-twice", tr("You ran {name} twice.", name=name))
            if waiting := ", ".join(need for need in needs[name] if need not in done):
                bench.fail(
                    "started-early",
                    tr("You started {name} before there was a result from {waiting}.", name=name, waiting=waiting),
                )
        if late := ", ".join(name for name in ready() if name not in wave):
            bench.fail(
                "not-at-once",
                tr("This wave held {wave}. It could have held {late} too.", wave=", ".join(wave), late=late),
            )
        for name, brief in wave.items():
            _judge_brief(bench, name, brief, [briefs[name], *(answers[need] for need in needs[name])], done)
        done.update({name: answers[name] for name in wave})
        return {name: answers[name] for name in reversed(list(wave))}

    class Refused(BaseException):
        pass

    def explain(error: BaseException) -> None:
        if isinstance(error, ValueError) and not possible:
            raise Refused
        if type(error) is ValueError and done and (names := ", ".join(ready())):
            bench.fail(
                "gave-up-early",
                tr("Your code raised {error!r}, though every result was in for {names}.", error=error, names=names),
            )

    jobs = {name: {"brief": briefs[name], "needs": needs[name][:]} for name in needs}
    try:
        result = bench.call(jobs, run_wave, explain=explain)
    except Refused:
        return
    if not possible:
        bench.fail(
            "stuck-unreported",
            tr("Some jobs could never start, and you returned as if all were done. Raise `ValueError`."),
        )
    if result != answers:
        bench.wrong_result(result, answers)


def _judge_brief(bench: Bench, name: str, brief: Any, wanted: list[str], results: Json) -> None:
    if not isinstance(brief, str):
        bench.fail(
            "wrong-shape", tr("The brief of {name} is {brief}. It must be a string.", name=name, brief=shown(brief))
        )

    def holds(text: str) -> bool:
        return text in brief or json.dumps(text) in brief  # JSON escapes Russian letters

    if lacking := [text for text in wanted if not holds(text)]:
        bench.fail(
            "unseen-context",
            tr(
                "The brief of {name} lacks {lacking}. Its subagent will see only this: {brief}",
                name=name,
                lacking=shown(lacking),
                brief=shown(brief),
            ),
        )
    if extra := ", ".join(other for other, text in results.items() if text and holds(text) and text not in wanted):
        bench.fail(
            "needless-context",
            tr("The brief of {name} holds results that it does not need, from {extra}.", name=name, extra=extra),
        )


def run_waves(bench: Bench) -> None:
    _waves(bench, {"march": [], "april": [], "analyst": ["march", "april"]})
    _waves(bench, {"writer": ["analyst", "c"], "analyst": ["a", "b"], "a": [], "chart": ["c"], "b": [], "c": []})
    _waves(bench, {"march": [], "analyst": ["writer"], "writer": ["analyst"]}, possible=False)
    _waves(bench, {"march": [], "april": [], "analyst": ["march", "april"]}, silent="april")
    _waves(bench, {})


CASES: list[Case] = [run_waves]
