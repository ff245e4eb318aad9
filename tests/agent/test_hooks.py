"""Hooks hold for every call, and whatever is not a clear yes is a no."""

import os
from functools import partial
from pathlib import Path

import pytest
from scripted import calls, played, results_of, says

from course_lib import Agent, connect, set_language, tool
from course_lib.agent import AgentDefinition, Tries, task_tool
from course_lib.agent.hooks import Allow, Ask, Deny, PostToolUse, PreToolUse
from course_lib.student.feedback import assess
from course_lib.testing import call, scripted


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


def pay(amount: int):
    return "paid"


def look():
    return "seen"


def deny(call):
    return Deny("No.")


async def deny_later(call):
    return Deny("No.")


@pytest.mark.parametrize("hook", [deny, deny_later])
@pytest.mark.parametrize("named", ["pay", ["pay"], pay, [pay], tool(pay), partial(pay, 1)], ids=range(6))
def test_a_hook_holds_for_the_tool_that_it_names_and_no_other(named, hook):
    script = [calls(("pay", {"amount": 1}), "look"), says()]
    run, _ = played(script, [pay, look], hooks=[PreToolUse(hook, named)])
    assert [each["content"] for each in results_of(run)] == ["Denied, so pay did not run. No.", "seen"]


@pytest.mark.parametrize(
    "named", ["pya", "Pay", "pay,look", "pay|look", "*", "", [], ["pay", "lok"], "web_search", print]
)
def test_a_hook_that_could_never_fire_is_refused(named):
    search = {"type": "web_search_20250305", "name": "web_search"}
    with pytest.raises(ValueError, match="Did you mean 'pay'" if named in ("pya", "Pay") else "no tool that"):
        Agent(connect("sim"), tools=[pay, look, search], hooks=[PreToolUse(deny, named)])


@pytest.mark.parametrize(
    "options",
    [
        lambda: {"hooks": [PreToolUse("pay", deny)]},
        lambda: {"hooks": [PostToolUse(deny)]},
        lambda: {"approve": lambda call: True},
        lambda: {"guards": [Tries]},
    ],
)
def test_a_rule_that_could_not_be_called_is_refused(options):
    with pytest.raises(TypeError, match="is called with"):
        Agent(connect("sim"), tools=[pay], **options())


def test_a_hook_may_name_the_tools_of_spokes_declared_or_made_on_the_fly():
    inner = scripted(call("pay", amount=1), "Refused.")

    def delegate():
        return Agent(inner, tools=[pay]).run("Pay.").rounds[0][0].text

    run, _ = played([calls("delegate"), says()], [tool(delegate, spoke_tools=[pay])], hooks=[PreToolUse(deny, "pay")])
    assert run.rounds[0][0].text.startswith("Denied")
    below = task_tool(inner, [AgentDefinition("payer", "Pays.", tools=[pay])])
    Agent(
        inner,
        tools=[task_tool(inner, [AgentDefinition("chief", "Asks.", tools=[below])])],
        hooks=[PreToolUse(deny, pay)],
    )
    with pytest.raises(ValueError, match="spoke_tools"):
        Agent(inner, tools=[delegate], hooks=[PreToolUse(deny, "pay")])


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


def test_a_spoke_cannot_approve_what_its_hubs_hook_asks_about():
    def delegate():
        inner = Agent(scripted(call("pay", amount=1), "Refused."), tools=[pay], approve=lambda call, question: True)
        return inner.run("Pay.").rounds[0][0].text

    hooks = [PreToolUse(lambda call: Ask("Pay?") if call.name == "pay" else None)]
    run, _ = played([calls("delegate"), says()], [delegate], hooks=hooks, approve=lambda call, question: False)
    assert "did not approve" in run.rounds[0][0].text


def test_the_owner_alone_learns_why_a_hook_crashed():
    run, sent = played([calls("look"), says()], [look], hooks=[PreToolUse(lambda call: call.input["amt"])])
    assert "KeyError: 'amt'" in run.alarms[0] and "amt" not in str(sent)


def test_a_refusal_is_in_the_students_language():
    set_language("ru")
    with pytest.raises(ValueError, match="Может быть, 'pay'"):
        Agent(connect("sim"), tools=[pay], hooks=[PreToolUse(deny, "pya")])
