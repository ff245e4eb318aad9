"""The check of `handle_return`."""

import re
from datetime import date, timedelta
from typing import Any

from course_lib.checks.bench import Bench, Case, shown
from course_lib.language import tr
from course_lib.simulator.wire import Json


def _not_called() -> tuple[str, str]:
    return "not-called", tr("`today` is a function. To get the date, call it, with brackets: `today()`.")


def _cause(number: int, sent: str, day: date, bought: date) -> tuple[str, str]:
    """Why a request's last message is not the recorded one."""
    near_now = [date.today() + timedelta(shift) for shift in (-1, 0, 1)]  # in any time zone
    if "<function " in sent:
        return _not_called()
    if number == 1 and str(day) not in sent:
        if any(str(each) in sent for each in near_now):
            return "clock-in-prompt", tr("The prompt holds the real date, which is another one every day.")
        if re.search(r"\d{4}-\d\d-\d\d", sent):
            return "fixed-date", tr("The prompt holds a date of your own. It must be the one that `today` returns.")
        return "no-date", tr("The date is gone from the prompt, and the model needs it.")
    if number == 2 and any(f" {(each - bought).days} " in sent for each in near_now):
        return "clock-in-result", tr("The prompt is right now, but this result still depends on the real date.")
    return "departs", tr("The recording is right: send what it holds.")


def _replay(bench: Bench, day: date, age: int, order_id: int) -> None:
    bought = day - timedelta(age)
    call = {"type": "tool_use", "id": f"call_{order_id}", "name": "order_age", "input": {}}
    answer = "Yes, you can." if age <= 30 else "No, it is too late."
    replies: list[tuple[str, Json]] = [("tool_use", call), ("end_turn", {"type": "text", "text": answer})]
    task = f"Today is {day}. Returns are accepted for 30 days.\nCan I return order {order_id}?"
    result = {"type": "tool_result", "tool_use_id": call["id"], "content": f"Bought {age} days ago."}
    history: list[Json] = [
        {"role": "user", "content": task},
        {"role": "assistant", "content": [call]},
        {"role": "user", "content": [result]},
    ]
    played = 0

    def model(messages: Any) -> Json:
        nonlocal played
        played += 1
        if played > len(replies):
            bench.fail("departs", tr("The recording has two requests, and you made a third."))
        recorded = history[: 2 * played - 1]
        if messages != recorded:
            old, new = recorded, messages
            if isinstance(new, list) and new[:-1] == old[:-1] and new and isinstance(new[-1], dict):
                old, new = old[-1]["content"], new[-1].get("content")
            code, why = _cause(played, str(new), day, bought)
            said = tr(
                "Request {number} departs from the recording. {why}\n"
                "  recorded: {old!r:.400}\n  sent:     {new!r:.400}",
                number=played,
                why=why,
                old=old,
                new=new,
            )
            bench.fail(code, said)
        stop_reason, block = replies[played - 1]
        return {"stop_reason": stop_reason, "content": [dict(block)]}

    def explain(error: BaseException) -> None:
        if isinstance(error, TypeError | AttributeError) and "'function'" in str(error):
            bench.fail(*_not_called())

    order = {"id": order_id, "bought": bought}
    bench.given = tr("A recording of {day}, with the order {order}", day=day, order=shown(order))
    got = bench.call(model, order, lambda: day, explain=explain)
    if played < len(replies):
        bench.fail("stops-early", tr("The recording has two requests, and you made {count}.", count=played))
    if got != (wanted := {"answer": answer, "handled_on": day}):
        if isinstance(got, dict) and callable(got.get("handled_on")):
            bench.fail(*_not_called())
        bench.wrong_result(got, wanted)


def handle_return(bench: Bench) -> None:
    pick = bench.random.randrange
    for age in (pick(13, 30), pick(31, 90), pick(2, 12)):
        _replay(bench, date(2024, 1, 1) + timedelta(pick(365)), age, pick(1000, 9999))


CASES: list[Case] = [handle_return]
