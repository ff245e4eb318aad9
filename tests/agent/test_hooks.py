"""Hooks hold for every call, and whatever is not a clear yes is a no."""

import os
from pathlib import Path

import pytest
from scripted import calls, played, results_of, says

from course_lib import Agent, connect
from course_lib.agent.hooks import Allow, Ask, Deny, PostToolUse, PreToolUse
from course_lib.student.feedback import assess


def refunds(hooks, *amounts, **options):
    paid = []

    def refund(amount: int, note: str = "none"):
        paid.append(amount)
        return f"paid {amount}, card 4242"

    script = [calls(*(("refund", {"amount": each}) for each in amounts)), says()]
    run, _ = played(script, [refund], hooks=hooks, **options)
    assert run.status == "done"
    return paid, results_of(run)


def test_each_call_is_judged_as_the_tool_will_get_it():
    def cap(call):
        assert call.input["note"] == "none"
        amount, call.input["amount"] = call.input["amount"], 0
        return Deny("Over 100.") if amount > 100 else Allow()

    paid, results = refunds([PreToolUse(cap, "refund")], 50, "500", 70)
    assert paid == [50, 70] and "Over 100." in results[1]["content"] and results[1]["is_error"]


def test_a_hook_sees_the_effect_of_the_call_before_in_the_same_reply():
    done = []
    once = PreToolUse(lambda call: Deny("Once.") if done else None)
    assert refunds([once, PostToolUse(lambda call, text, failed: done.append(call))], 1, 2)[0] == [1]


@pytest.mark.parametrize(
    "hook", [lambda call: 1 / 0, lambda call: False, lambda call: "no", lambda call: Deny(""), exit]
)
def test_a_hook_that_crashes_or_is_unclear_denies(hook):
    assert refunds([PreToolUse(lambda call: Allow()), PreToolUse(hook)], 5)[0] == []


def test_a_hook_for_another_tool_is_not_asked():
    assert refunds([PreToolUse(lambda call: Deny("No."), ["refund_all"])], 5)[0] == [5]


@pytest.mark.parametrize(
    ("approve", "paid"),
    [
        (None, []),
        (lambda call, question: call.input["amount"] == 2, [2]),
        (lambda *_: "no", []),
        (lambda *_: 1 / 0, []),
    ],
)
def test_a_person_is_asked_about_each_call(approve, paid):
    assert refunds([PreToolUse(lambda call: Ask("Pay?"))], 1, 2, approve=approve)[0] == paid


def test_nobody_is_asked_about_what_another_hook_denies():
    asked = []
    refunds(
        [PreToolUse(lambda call: Ask("Pay?")), PreToolUse(lambda call: Deny("No."))],
        1,
        approve=lambda *a: asked.append(a),
    )
    assert not asked


def test_a_later_hook_rewrites_a_result_or_withholds_it_by_crashing():
    _, (shown,) = refunds([PostToolUse(lambda call, text, failed: text.replace("4242", "****"))], 1)
    paid, (hidden,) = refunds([PostToolUse(lambda call, text, failed: int(text))], 1)
    assert shown["content"] == "paid 1, card ****"
    assert paid == [1] and "did run" in hidden["content"] and "4242" not in hidden["content"]


def test_a_bare_function_is_refused_as_a_hook():
    with pytest.raises(TypeError, match="PreToolUse"):
        Agent(connect("sim"), hooks=[print])


@pytest.mark.skipif(os.name == "nt", reason="Windows drops `..` before it follows links")
def test_the_folder_check_refuses_a_path_tidied_before_its_links_are_followed():
    def inside_folder(folder, path):
        home = Path(folder).resolve()
        return Path(os.path.normpath(home / path)).resolve().is_relative_to(home)

    assert assess("14.1", inside_folder).code == "dots-after-link"
