"""A simulated web search. It reaches no network: it looks through four pages of its own, and says so.

The server makes one search a request. A task of several questions therefore pauses, with the next search begun.
"""

import base64
import re

from ...language import N_, patterns
from ..built_in import offered, since_task
from ..compose import ServerReply
from ..context import Context, Policy, Reply
from ..wire import Json, digest

_HOST = "simulated.example"
_PAGES = {
    "agents": (
        N_("Agents and their loop"),
        N_("An agent is a model in a loop: it calls tools and reads their results until the task is done."),
    ),
    "prompt-cache": (
        N_("Prompt caching and the cache's lifetime"),
        N_("The prompt cache keeps the start of a request for five minutes, and each read renews it."),
    ),
    "context-window": (
        N_("The context window"),
        N_("The context window is the most tokens that a model can hold at once, its own reply included."),
    ),
    "pause-turn": (
        N_("The stop reason pause_turn"),
        N_("A reply that ends with pause_turn is unfinished: send it back as it is, and the server goes on."),
    ),
}


def respond(context: Context, policy: Policy) -> Reply:
    """Searches when told to, and when the policy declines a question."""
    if not (tool := offered(context, "web_search")):
        return policy(context)
    words, begun = patterns(__package__), since_task(context, "server_tool_use")
    sentences = re.split(r"(?<=[.?!])\s+|\n+", context.task.strip())
    questions = [each for each in sentences if each.endswith("?")]
    orders = [each for each in sentences if re.match(rf"({words.filler},? )*{words.search}", each, re.I)]
    forced = (context.request.get("tool_choice") or {}).get("name")
    if not (begun or forced):
        reply = policy(context)
        declined = "COURSE_BACKEND" in reply.text and not since_task(context, "tool_use")
        if not (declined and questions or orders and (declined or len(orders + questions) == len(sentences))):
            return reply
    queries = [
        re.sub(words.search, "", each, flags=re.I).strip(" ,:.") for each in sentences if each in orders + questions
    ]
    return _search(context, tool, [query for query in queries if _stems(query)] or [context.task], begun)


def _search(context: Context, tool: Json, queries: list[str], begun: list[Json]) -> Reply:
    def call(number: int) -> Json:
        call_id = f"srvtoolu_{digest(context.task, str(context.task_index), str(number))}"
        return {"type": "server_tool_use", "id": call_id, "name": "web_search", "input": {"query": queries[number]}}

    done = len(since_task(context, "web_search_tool_result"))
    blocks = [] if len(begun) > done else [call(min(done, len(queries) - 1))]
    current = (blocks or begun)[-1]
    result: Json = {"type": "web_search_tool_result", "tool_use_id": current["id"]}
    if done >= (tool.get("max_uses") or len(queries)):
        error = {"type": "web_search_tool_result_error", "error_code": "max_uses_exceeded"}
        text = context.say("The simulated search has reached max_uses, so the rest of the task is not done.")
        return ServerReply(text, blocks=[*blocks, result | {"content": error}])
    query = str(current["input"].get("query"))
    pages = _find(context, query) if _allowed(tool) else []
    blocks += [result | {"content": [page for page, _ in pages]}, _report(context, query, pages)]
    if done + 1 < len(queries):
        return ServerReply(blocks=[*blocks, call(done + 1)], stop="pause_turn")
    return ServerReply(blocks=blocks)


def _allowed(tool: Json) -> bool:
    return _HOST in (tool.get("allowed_domains") or [_HOST]) and _HOST not in (tool.get("blocked_domains") or [])


def _stems(text: str) -> set[str]:
    filler = patterns(__package__).filler
    return {word[:3] for word in re.findall(r"[^\W_]+", text.lower()) if not re.fullmatch(filler, word)}


def _find(context: Context, query: str) -> list[tuple[Json, str]]:
    """The pages that hold every word of the query, and some of them in the title, each with its text."""
    found, wanted = [], _stems(query)
    for name, page in _PAGES.items():
        title, text = (context.say(part) for part in page)
        if wanted & _stems(f"{title} {name}") and wanted <= _stems(f"{title} {text} {name}"):
            result = {
                "type": "web_search_result",
                "title": context.say("{title} (simulated page)", title=title),
                "url": f"https://{_HOST}/{name}",
                "encrypted_content": base64.b64encode(text.encode()).decode(),
            }
            found.append((result, text))
    return found


def _report(context: Context, query: str, pages: list[tuple[Json, str]]) -> Json:
    if not pages:
        text = context.say(
            'The simulated search found nothing for "{query}". It is not the web, and has only these pages: {titles}. '
            "For a real search, set COURSE_BACKEND to claude.",
            query=query,
            titles="; ".join(context.say(title) for title, _ in _PAGES.values()),
        )
        return {"type": "text", "text": text + "\n"}
    page, words = pages[0]
    citation = {"type": "web_search_result_location", "url": page["url"], "title": page["title"]}
    return {
        "type": "text",
        "text": context.say('The simulated search found this: "{words}"', words=words) + "\n",
        "citations": [citation | {"cited_text": words, "encrypted_index": digest(words)}],
    }
