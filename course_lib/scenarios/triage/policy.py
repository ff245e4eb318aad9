"""Sorting a customer's message to one of three teams."""

import re

from ...language import N_, patterns
from ...simulator.context import Context, Reply
from ...simulator.schema import variants
from ...simulator.wire import compact
from ..reading import mentions, properties, words

WORDS = patterns(__package__)
TEAMS = (N_("billing"), N_("delivery"), N_("technical"))
_ANY_NAME = "|".join(WORDS.teams.values())
_DEFINITION = re.compile(rf"(?:{_ANY_NAME})\w*\W{{0,3}}(?:\([^)]*\)|(?:[:—–=-]|{WORDS.meaning})[^;\n.]*)", re.I)


def instructions(context: Context) -> str:
    return "\n".join([context.system, context.task, compact(context.schema or "")])


_LONGEST_PROMPT = 8000  # characters; a longer one names the teams in passing
OVERRIDES = {"desk", "invoice"}  # a letter may be about anything


def accounts_for(context: Context) -> bool:
    if context.schema is None:
        sortable = mentions(instructions(context), "|".join([_ANY_NAME, *WORDS.signs.values()]))
        return sortable and not context.tools and len(context.system) < _LONGEST_PROMPT
    return mentions(compact(next(iter(properties(context.schema).items()), "")), f"{WORDS.field}|{_ANY_NAME}|ref")


def respond(context: Context) -> Reply | None:
    prompt = instructions(context)
    named = sum(mentions(prompt, name) for name in WORDS.teams.values())
    if named < 2 and not mentions(prompt, WORDS.which_team):
        return None
    message = context.task
    if len(_DEFINITION.findall(message)) > 1:  # the prompt explains the teams, in the very words that we look for
        message = _DEFINITION.sub("", message)
    if named > 1:
        for name in WORDS.teams.values():
            message = message if mentions(context.system, name) else re.sub(name, "", message, count=1, flags=re.I)
    scores = {team: sum(mentions(word, signs) for word in words(message)) for team, signs in WORDS.signs.items()}
    best = max(TEAMS, key=lambda team: (scores[team], team == "delivery" and mentions(message, WORDS.negation)))
    return verdict(context, best if scores[best] else None)


def verdict(context: Context, team: str | None) -> Reply:
    """Name the team as the request asks: in a sentence, in one word, or in a field."""
    say, prompt = context.say, instructions(context)
    name = team if team is None or mentions(prompt, team) else say(team)
    data = None
    if fields := properties(context.schema):
        key, field = next(iter(fields.items()))
        allowed = variants(field, context.schema or {})[0].get("enum") or [name or "other"]
        others = [option for option in allowed if not mentions(str(option), _ANY_NAME)]
        data = {key: name if name in allowed else (others or allowed)[0]}
    thought = say("The customer's words point to a team.")
    if name is None:
        unsure = say("other (no word here is on the simulator's lists)")
        return Reply(unsure, data=data)
    if mentions(prompt, WORDS.one_word):
        return Reply(name, thought=thought, data=data)
    return Reply(say("This is one for the {name} team.", name=name), thought=thought, data=data)
