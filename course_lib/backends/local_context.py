"""Notices when a local server has cut a prompt to fit its context.

Ollama drops the oldest messages, then the start of what is left, and says nothing. Its count of the prompt is the
only sign. That count is in tokens that we can only estimate, and on some servers it leaves out what was cached.
"""

from collections.abc import Callable

from ..language import tr
from ..models import prompt_tokens
from ..simulator.blocks import as_blocks, text_in
from ..simulator.wire import Json, compact
from ..tokens import count_tokens
from .errors import BackendError

LEAST_CONTEXT = 8192  # tokens that `course doctor` asks for
_ADVISED_CONTEXT = 16_384
_TOLERANCE = 1.25  # how far two tokenizers may disagree on English prose
_FRAMING = 20  # tokens that a template may put around a message or a tool
_TOOL_PROMPT = 300  # tokens of the instructions that a template may add to the tools
_SMALLEST_CUT = 1000  # a count below this comes from a cache, not from a context that is full
_MARKER = {"type": "text", "text": "one two three four five six seven eight "}


def was_cut(sent: Json, usage: Json, context: int | None, recount: Callable[[Json], Json]) -> bool:
    """`context` is None if the server does not tell it. `recount` sends another request and returns its usage."""
    read, written, parts = prompt_tokens(usage), usage.get("output_tokens") or 0, _parts(sent)
    estimate = sum(map(count_tokens, parts))
    if context is None:
        doubtful = _SMALLEST_CUT < read < estimate / _TOLERANCE
    elif not read:
        return estimate > context * _TOLERANCE
    elif read > context:  # this server grows its context as it needs
        return False
    elif read + written >= context or estimate > context * _TOLERANCE:  # a long reply pushes the prompt out too
        return True
    else:  # a message was dropped only if there was no room for it
        sizes = [_at_most(part) for part in parts]
        doubtful = size_of(sent) > context and read + max(sizes) > context
    if not doubtful:
        return False
    # Words put before the first message change the count, unless the server never reads that far back.
    first, *rest = sent["messages"]
    blocks = [_MARKER, *first["content"]]
    return prompt_tokens(recount(sent | {"max_tokens": 1, "messages": [first | {"content": blocks}, *rest]})) == read


def too_small(model: str, context: int | None, needed: int = 0) -> BackendError:
    advised = _ADVISED_CONTEXT
    while advised <= max(context or 0, needed):
        advised *= 2
    return BackendError(
        tr(
            "The context of {model} is too small{size}: the server can't take in a long prompt whole. Quit Ollama and "
            "start it again with OLLAMA_CONTEXT_LENGTH={advised}, or send less. If that changes nothing, the limit is "
            "the model's own, or num_ctx in its Modelfile. For llama-server, set --ctx-size.",
            model=model,
            size=tr(" ({context} tokens)", context=context) if context else "",
            advised=advised,
        )
    )


def size_of(sent: Json) -> int:
    """A high estimate of the prompt's tokens."""
    tools = _TOOL_PROMPT + _at_most(compact(sent["tools"])) if sent.get("tools") else 0
    return tools + sum(map(_at_most, _parts(sent | {"tools": []})))


def _parts(sent: Json) -> list[str]:
    """The texts that every template shows to the model. Thinking and the details of schemas may be left out."""
    tools = [f"{tool['name']} {tool.get('description') or ''}" for tool in sent.get("tools") or []]
    return [sent.get("system", ""), *tools, *("\n".join(map(_text, turn["content"])) for turn in sent["messages"])]


def _text(block: Json) -> str:
    if block["type"] == "tool_use":
        return f"{block['name']} {compact(block['input'])}"
    return text_in(as_blocks(block.get("content")) if block["type"] == "tool_result" else [block])


def _at_most(text: str) -> int:
    """Small models spend a token on each digit, and nearly one on each letter outside ASCII."""
    dear = sum(character.isdigit() or not character.isascii() for character in text)
    return round(count_tokens(text) * _TOLERANCE) + dear + _FRAMING
