"""What the general policy says: calls, an answer that quotes their results, a typed answer, or an honest decline."""

from dataclasses import replace

from ..blocks import of_type
from ..context import Call, Context, Reply
from ..schema import fits
from .calls import shown
from .plan import Plan
from .results import gist, went_wrong
from .running import Run
from .tokens import has, tokenize
from .typed import typed_answer

_LONGEST_TASK = 4000
_LONGEST_QUOTE = 2000


def respond(context: Context) -> Reply:
    context = _with_newest_task(context)
    if len(context.instruction) > _LONGEST_TASK:
        return _decline(context, [context.say("I read tasks of up to {most} characters.", most=_LONGEST_TASK)])
    opening = tokenize(context.instruction)[:4]
    if context.task_index and has(opening, "explain"):
        return _explain(context.until(context.task_index))
    if context.tools and has(opening, "abilities"):
        return Reply(context.say("I can call these tools: {tools}.", tools=", ".join(context.tools)))
    choice = context.request.get("tool_choice") or {}
    if choice.get("type") == "tool":
        return _forced(context, choice["name"])
    run = Run(Plan(context))
    done, thought = run.calls.done, " ".join(_reasons(run.plan))
    if run.calls.pending:
        return Reply(calls=run.calls.pending, thought=thought)
    if context.schema is not None:
        return _typed(context, done)
    if opening and not run.plan.clauses and has(opening, "polite"):
        return Reply(context.say("I see no task in that. I am the course's simulator: give me one for your tools."))
    if not done and (run.gaps or not run.notes):
        return _decline(context, [*run.notes, *run.gaps])
    lines = [*(_report(context, call) for call in done), *dict.fromkeys(run.notes)]
    for each in run.calls.corrected:
        lines.append(context.say("{call} failed, so I took the value that its error names.", call=shown(each)))
    if words := ", ".join(run.plan.spare):
        lines += [context.say("I made no use of the words “{words}”. If they matter, this is no answer.", words=words)]
    if run.gaps:
        lines += [context.say("Not done:"), *run.gaps, _ways_on(context)]
    return Reply("\n".join(lines), thought=thought)


def _with_newest_task(context: Context) -> Context:
    """After a run that stopped short, the next task shares a turn with the last results, as a loop's reminder does.

    Only a text that is understood to the last word is taken for a task.
    """
    for i in range(len(context.turns) - 1, context.task_index, -1):
        turn = context.turns[i]
        if turn["role"] == "user" and (texts := of_type(turn["content"], "text")):
            halves = [turn | {"content": each} for each in (of_type(turn["content"], "tool_result"), texts[-1:])]
            later = replace(context, turns=[*context.turns[:i], *halves, *context.turns[i + 1 :]])
            plan = Plan(later) if later.task[:1] != "<" and len(later.task) < _LONGEST_TASK else None
            if plan and plan.used and not (plan.gaps or plan.spare or plan.bans):
                return later
    return context


def _reasons(plan: Plan) -> list[str]:
    return [
        plan.context.say(
            "For “{clause}” I chose {tool}: its name, description and arguments best fit the words “{words}”.",
            clause=step.clause.text,
            tool=step.tool.label,
            words=", ".join(each.text for each in step.hits or [t for t in step.clause.tokens if t in step.used]),
        )
        for step in plan.steps
    ]


def _report(context: Context, call: Call) -> str:
    text = gist(call)
    text = text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + context.say(" [the rest is left out]")
    if went_wrong(call):
        return context.say("{call} failed: {error}", call=shown(call), error=text.removeprefix(f"{call.name} failed. "))
    return f"{shown(call)} → {text}"


def _forced(context: Context, name: str) -> Reply:
    """A forced tool is either something to do or a form to fill in."""
    alone = replace(context, request=context.request | {"tools": [context.tools[name]]})
    run = Run(plan := Plan(alone))
    acts = any(each.effect == "writes" for each in plan.tools)
    forbids = any(each.question or each.negated or each.test for each in plan.clauses[:1])
    reply = _typed(context, context.calls[-10:])
    if reply.data is not None and not (acts and forbids):
        return Reply(calls=[Call(name, reply.data)])
    if run.calls.pending:
        return Reply(calls=run.calls.pending, thought=" ".join(_reasons(plan)))
    return _decline(context, run.gaps + run.notes) if reply.data is not None else reply


def _typed(context: Context, calls: list[Call]) -> Reply:
    schema = context.schema or {}
    data, missing = typed_answer(schema, context.instruction, calls)
    if not missing and fits(data, schema):
        return Reply(data=data)
    gap = context.say("Neither the task nor a result gives a value for: {fields}.", fields=", ".join(missing))
    return _decline(context, [gap])


def _explain(before: Context) -> Reply:
    run = Run(Plan(before))
    closing = before.say("I match words; I don't understand them.")
    return Reply("\n".join([*_reasons(run.plan), *run.notes, *run.gaps, closing]))


def _decline(context: Context, reasons: list[str]) -> Reply:
    opening = context.say("I am the course's simulator, not a language model, and I can't follow this.")
    return Reply("\n".join([opening, *reasons, _ways_on(context)]))


def _ways_on(context: Context) -> str:
    if context.schema is not None:
        first = context.say("You can put each value in the task, next to its field's name.")
    elif context.tools:
        first = context.say(
            "You can use the words of a tool's name or description ({tools}), and put any text in quotes.",
            tools=", ".join(list(context.tools)[:12]),
        )
    else:
        first = context.say("You can give me a tool that does the job.")
    return first + " " + context.say("Or ask a real model: set COURSE_BACKEND to local or claude.")
