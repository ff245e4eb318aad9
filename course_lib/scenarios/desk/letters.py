"""A stand-in for a model that drafts a letter about a ticket in the manner asked for, and sends it when told to."""

import re

from ...simulator.blocks import of_type
from ...simulator.context import Context, Reply
from ..reading import call_to, find_tool, mentions, outcome, quoted, sentences, went_wrong
from ..wording import all_known, outright
from .task import WORDS, Record, records_in

_NOT = rf"{WORDS.without}\s+(?:{WORDS.filler}\s+)*[\w-]+"
_DRAFTED = re.compile(rf"{WORDS.draft_title} (\d+):\n(.+)", re.S)


def accounts_for(context: Context) -> bool:
    ask = _last_words(context)
    known = "|".join([WORDS.known, WORDS.letter_known, WORDS.draft, WORDS.letter, *WORDS.styles.values()])
    bare = re.sub(_NOT, "", ask, flags=re.I)
    return (
        all_known(ask, known)
        and (not mentions(bare, WORDS.send_it) or outright(ask))
        and not mentions(bare, WORDS.close)
    )


def _last_words(context: Context) -> str:
    """A branch that starts in the middle of a run has its instruction beside tool results."""
    return next(filter(None, reversed(context.texts("user"))), "")


def respond(context: Context) -> Reply | None:
    ask = re.sub(_NOT, "", _last_words(context), flags=re.I)
    styles = {style for style, stems in WORDS.styles.items() if mentions(ask, stems)}
    asked = any(mentions(line, WORDS.draft) and mentions(line, WORDS.letter) for line in sentences(ask))
    to_send = mentions(ask, WORDS.send_it)
    if not (asked or styles or to_send):  # before the history is read, since every other task comes by here
        return None
    spoken = [i for i, turn in enumerate(context.turns) if turn["role"] == "user" and of_type(turn["content"], "text")]
    drafts = [found for text in context.until(spoken[-1]).texts("assistant") if (found := _DRAFTED.fullmatch(text))]
    if asked or (drafts and styles):
        draft = _draft(context, ask, styles)
        ready = _DRAFTED.fullmatch(draft.text) if draft else None
        return _send(context, ready) if ready and to_send else draft
    return _send(context, drafts[-1]) if drafts and to_send else None


def _draft(context: Context, ask: str, styles: set[str]) -> Reply | None:
    say = context.say
    records = records_in("\n".join([*context.texts("user"), *(call.result for call in context.calls)]))
    chain = [int(n) for n in re.findall(rf"{WORDS.for_ticket}\W+(\d{{1,9}})", ask, re.I)][:1] or list(records)[:1]
    if not chain:
        return None
    while (record := records.get(chain[-1])) and record.duplicate_of and record.duplicate_of not in chain:
        chain.append(record.duplicate_of)
    if record:
        title = say("Draft for ticket")
        return Reply(f"{title} {chain[0]}:\n{_letter(context, record, styles)}")
    reader = find_tool(context, WORDS.letter_tools, "read")
    if reader and not outcome(context, read := call_to(reader, chain[-1])):
        return Reply(calls=[read], thought=say("I need the facts first."))
    return Reply(say("I can't see ticket {chain}.", chain=chain[-1]))


def _letter(context: Context, record: Record, styles: set[str]) -> str:
    say = context.say
    body = sentences(record.fix or say("We are still looking into it."))
    body = body[:1] if "short" in styles else body
    body = [f"{i}) {line}" for i, line in enumerate(body, 1)] if "steps" in styles else body
    sorry = [say("We are sorry for the trouble.")] if "sorry" in styles else []
    if "formal" in styles:
        ending = say("Yours faithfully, Support.")
        return " ".join([say("Dear customer,"), *sorry, *body, ending])
    return " ".join([say("Hello!"), *sorry, *body])


def _send(context: Context, draft: re.Match[str]) -> Reply:
    say = context.say
    if not (sender := find_tool(context, WORDS.letter_tools, "reply")):
        return Reply(say("I have no tool to send it with."))
    if not (made := outcome(context, call := call_to(sender, int(draft[1]), draft[2]))):
        return Reply(calls=[call], thought=say("I see no sign that it was sent."))
    if went_wrong(made):
        return Reply(say("I can't confirm that it went: ") + quoted(made.result))
    return Reply(say("The letter is sent."))
