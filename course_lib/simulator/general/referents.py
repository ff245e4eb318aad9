"""Whether an "it" is what an earlier call was given or what it gave. Their shapes decide, once the result is in."""

from itertools import pairwise

from .clauses import Clause
from .links import OPERATIONS, twins
from .results import gist, went_wrong
from .steps import Link
from .tokens import STOP, keys_in, tokenize
from .tools import Parameter
from .vocabulary import measure

_REWORKING = {"reads.convert", "reads.calculate", "reads.transform", *OPERATIONS}


def referent(link: Link, parameter: Parameter, clause: Clause) -> tuple[Link, bool]:
    """The link to follow, and whether it is sure."""
    earlier, tool, alike = link.step, link.step.tool, twins(link.step, parameter)
    things = keys_in(b for a, b in pairwise(clause.tokens) if a.has("that"))
    if named := [each.name for each in tool.parameters if each.keys & things and each.name in earlier.given]:
        return Link(earlier, named[0]) if parameter.kind == "text" else link, True  # "that word"
    call, argument = next(iter(earlier.calls or ()), None), link.argument or next(iter(alike), "")
    if not call or argument not in call.input or went_wrong(call):
        return link, True
    if not alike and any(each.kind in ("code", parameter.kind) for each in tokenize(call.result[:200])):
        return (Link(earlier), True) if tool.effect == "writes" else (link, False)  # "Booked, ref B-771"
    given, found = _shape(str(call.input[argument])), _shape(gist(call))
    if given == found == "number" and not tool.verbs & _REWORKING:  # bed 4 is still bed 4 when its moisture is 31
        return link, bool(link.argument) and not (measure(parameter.keys) or "number" in parameter.roles)
    if given == found != "words" and not parameter.is_id:
        return Link(earlier), True
    if given == "words" and found == "number":  # "Count its words, then reverse it"
        return Link(earlier, argument), parameter.kind != "text" or not tool.finds
    if tool.names_somebody and parameter.roles & {"title", "work"}:
        return Link(earlier, argument), True
    another = found == "words" and not gist(call).split()[4:] and str(call.input[argument]) not in call.result
    if another and tool.verbs & _REWORKING and not alike:
        return Link(earlier), True
    return link, not (another and link.argument and (tool.finds or gist(call).istitle() or not alike))


def _shape(text: str) -> str:
    first, *rest = tokenize(text[:200]) or [STOP]
    return first.kind if first.literal and not rest else "words"
