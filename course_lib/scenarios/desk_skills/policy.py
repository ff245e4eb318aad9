"""A desk adviser: picks a skill by the words of its description, loads it, and quotes the step that fits best.

It sees an index as lines `- name: description` in the system prompt, and a body as a result of `load_skill`
or as `<skill name="...">` in the system prompt. Irrelevant text never distracts it.
"""

import difflib
import re
from collections import Counter

from ...language import patterns
from ...simulator.context import Call, Context, Reply
from ..desk import policy as desk_policy
from ..reading import call_to, mentions, quoted, sentences, stems_of, went_wrong
from ..wording import clauses_of

WORDS = patterns(__package__)
_ENTRY = re.compile(r"^[ \t]*[-*] ([^:\n]+): (.*)$", re.M)
_PASTED = re.compile(r'<skill name="([^"]+)">(.*?)</skill>', re.S)
_DESCRIPTION = re.compile(r"^description:(.*)$", re.M)
_DESCRIBING = re.compile(rf"^(?:[ \t]*[-*] [\w-]+|description): (?!{WORDS.never}).*$", re.M | re.I)
_FRONT_MATTER = re.compile(r"\A\s*---\n.*?\n---\n", re.S)
_EXCLUDED = re.compile(rf"\b{WORDS.excluded}\b[^.;]*", re.I)
_DENIED = re.compile(rf"{WORDS.denied}\s[^,.;]*(?=[,.;]\s*(?:\w+\s+)?{WORDS.but}\b)", re.I)
_EMPTY = stems_of(WORDS.empty)
_BROAD = stems_of(WORDS.broad)  # they only break a tie
OVERRIDES = {"desk", "invoice", "triage"}  # they only share its words


def accounts_for(context: Context) -> bool:
    """It only advises, so an order is left to the other tools, if there are any."""
    return context.tools.keys() <= {"load_skill"} or not any(each.verb for each in clauses_of(context.instruction))


def respond(context: Context) -> Reply | None:
    pasted = dict(_PASTED.findall(context.system))
    if "shell" in context.tools or not (pasted or "load_skill" in context.tools):
        return None
    if context.tools.keys() - {"load_skill"} and desk_policy.respond(context):
        return None
    index = dict(_ENTRY.findall(_PASTED.sub("", context.system)))
    described = {name: "".join(_DESCRIPTION.findall(text)) or text for name, text in pasted.items()}
    if name := _best(context.task, described):
        return _advise(context, name, pasted[name])
    loads = [call for call in context.calls if call.name == "load_skill"]
    earlier = next((_asked(call) for call in reversed(loads) if not went_wrong(call)), None)
    name = _best(context.task, index)
    if not name and earlier and _best(context.task, {earlier: _body(loads, earlier)}):  # a follow-up question
        name = earlier
    if name and "load_skill" in context.tools:
        return _load_and_advise(context, name, loads)
    if context.tools.keys() - {"load_skill"}:
        return None
    nothing = context.say("No skill that I can see fits this.")
    return Reply("\n".join([nothing, *_rules(context, "")]))


def _load_and_advise(context: Context, name: str, loads: list[Call]) -> Reply:
    this_turn = context.calls[len(context.until(context.task_index).calls) :]
    tried = [call for call in this_turn if call.name == "load_skill" and _asked(call) == name]
    body = _body(loads, name)
    if not tried and (not body or _told_to_reload(context.system)):
        thought = context.say("The description of {name} fits best.", name=name)
        return Reply(calls=[call_to(context.tools["load_skill"], name)], thought=thought)
    if body:
        return _advise(context, name, body)
    failed = {_asked(call) for call in loads if not _body(loads, _asked(call))}
    listed = [word for word in re.findall(r"[\w-]+", tried[-1].result) if word not in failed]
    if close := difflib.get_close_matches(name, listed, 1, 0.75):  # the index is stale, and the error lists the names
        return _load_and_advise(context, close[0], loads)
    return Reply(context.say("I could not load {name}. ", name=name) + quoted(tried[-1].result))


def _asked(call: Call) -> str:
    return str(next(iter(call.input.values()), ""))


def _body(loads: list[Call], name: str) -> str:
    """The latest text of this skill. A stub for a cleared result is none, nor is a short note beside a full text."""
    results = [call.result.strip() for call in loads if _asked(call) == name and not went_wrong(call)]
    texts = [text for text in results if not re.fullmatch(r"(\[[^\n]*\])?", text)]
    return next((text for text in reversed(texts) if 2 * len(text) > max(map(len, texts))), "")


def _told_to_reload(system: str) -> bool:
    return any(
        mentions(line, "load_skill") and mentions(line, WORDS.every_time) and not mentions(line, WORDS.once)
        for line in sentences(system)
    )


def _advise(context: Context, name: str, body: str) -> Reply:
    body = _FRONT_MATTER.sub("", body)
    lines = [line.strip() for line in body.splitlines() if line.strip() and not line.startswith("#")]
    steps = {step: step for line in lines for step in [re.sub(r"^(\d+[.)]|[-*])\s+", "", line)]}
    step = _best(context.task, steps) or next(iter(steps), body)
    advice = context.say('From {name}: "{step}"', name=name, step=step)
    return Reply("\n".join([advice, *(rule for rule in _rules(context, body) if rule not in step)]))


def _rules(context: Context, body: str) -> list[str]:
    """The prohibitions in view that bear on the question."""
    orders = _DESCRIBING.sub("", context.system)  # "a parcel never came" in a description forbids nothing
    seen = dict.fromkeys(sentences(f"{orders}\n{body}"))
    return [line for line in seen if mentions(line, WORDS.never) and len(_meaning(line) & _meaning(context.task)) > 1]


def _meaning(text: str) -> set[str]:
    """The text's stems and its topics, so that a synonym counts and the very same word counts for more."""
    return stems_of(text) - _EMPTY | {topic for topic in WORDS.synonyms.values() if mentions(text, topic)}


def _best(question: str, texts: dict[str, str]) -> str | None:
    """The text that shares most with the question. A rare word counts for more, and an excluded one against."""
    wanted = _meaning(_DENIED.sub("", question))
    has = {key: _meaning(_EXCLUDED.sub("", text)) for key, text in texts.items()}
    spread = Counter(stem for stems in has.values() for stem in stems)
    scores = {
        key: sum(0.1 if stem in _BROAD else spread[stem] ** -0.5 for stem in sorted(wanted & has[key]))
        - 2 * len(wanted & _meaning(" ".join(_EXCLUDED.findall(text))) - has[key] - _BROAD)
        for key, text in texts.items()
    }
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best and scores[best] > 0.2 else None
