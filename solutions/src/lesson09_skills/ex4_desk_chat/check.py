"""The check of `desk_chat`."""

from course_lib.checks.bench import Bench, Case, shown
from course_lib.checks.session import Session
from course_lib.language import tr
from course_lib.scenarios.desk_skills import policy as skills_policy
from course_lib.scenarios.policies import among
from course_lib.simulator.blocks import merged, of_type, text_in
from course_lib.simulator.wire import Json


def _chat(bench: Bench, order: list[int]) -> None:
    topics = {"atlases": tr("atlas"), "calendars": tr("calendar"), "comics": tr("comic"), "posters": tr("poster")}
    numbers = bench.random.sample(range(1000, 9999), 2 * len(topics))
    shelves = dict(zip(topics, map(str, numbers), strict=False))
    titles = {name: f"# {name} {number}" for name, number in zip(topics, numbers[len(topics) :], strict=True)}
    count = tr("Count the copies, and note the total in the log.\n")
    bodies = {
        name: f"{titles[name]}\n{count * 8}{word.capitalize()}: {tr('shelf')} {shelves[name]}."
        for name, word in topics.items()
    }
    index = "\n".join(f"- {name}: {tr('Storage')}, {word}." for name, word in topics.items())
    needed = [list(topics)[i] for i in order]
    questions = [tr("{i}. Where does this {topics} go?", i=i, topics=topics[name]) for i, name in enumerate(needed, 1)]
    bench.given = tr("A new chat whose questions need: ") + ", ".join(needed)

    def audit(session: Session, request: Json) -> None:
        turns = merged(request["messages"])
        said = "\n".join(text_in(turn["content"]) for turn in turns if turn["role"] == "user")
        asked = max((i + 1 for i, question in enumerate(questions) if question in said), default=0)
        answered = [text_in(reply["content"]) for reply in session.replies if reply["stop_reason"] == "end_turn"]
        replies = "\n".join(text_in(turn["content"]) for turn in turns if turn["role"] == "assistant")
        if any(each not in said for each in questions[:asked]) or any(each not in replies for each in answered):
            bench.fail(
                "history-dropped",
                tr(
                    "Request {step} lacks an earlier question or answer. It must remain one conversation.",
                    step=session.step,
                ),
            )
        results = [text_in(block.get("content")) for turn in turns for block in of_type(turn["content"], "tool_result")]
        whole = "\n".join([text_in(request.get("system")), said, *results])
        for name, title in titles.items():
            if (copies := whole.count(title)) > 1:
                bench.fail(
                    "loaded-again",
                    tr(
                        "Request {step} carries {copies} copies of the body of {name}.",
                        step=session.step,
                        copies=copies,
                        name=name,
                    ),
                )
            if copies and name not in needed[:asked]:
                bench.fail(
                    "unneeded-skill",
                    tr(
                        "Request {step} carries the body of {name}, which no question has needed so far.",
                        step=session.step,
                        name=name,
                    ),
                )

    session = Session(bench, among(skills_policy.respond), audit=audit)
    result = bench.call(session.client, list(questions), index, bodies)
    session.require_request()
    answers = [text_in(reply["content"]) for reply in session.replies if reply["stop_reason"] == "end_turn"]
    for i, (name, answer) in enumerate(zip(needed, answers, strict=False), 1):
        if shelves[name] not in answer:
            bench.fail(
                "body-missing",
                tr(
                    "At question {i} the model did not have the whole body of {name}, and said {answer}.",
                    i=i,
                    name=name,
                    answer=shown(answer),
                ),
            )
    if len(answers) != len(questions):
        bench.fail(
            "unanswered",
            tr(
                "There were {count} questions, and the model finished {finished} answers.",
                count=len(questions),
                finished=len(answers),
            ),
        )
    if result != answers:
        bench.wrong_result(result, answers)


def desk_chat(bench: Bench) -> None:
    _chat(bench, [0, 0, 1, 0, 1])
    _chat(bench, [1, 2, 1])


CASES: list[Case] = [desk_chat]
