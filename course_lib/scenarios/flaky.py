"""A test that fails now and then, and a stand-in for a model that tries the suspects one by one.

It tries the first suspect of which the request says nothing, so it repeats whatever it has forgotten.
"""

import re

from ..simulator.blocks import text_in
from ..simulator.context import Context, Reply
from ._pairs import either
from ._reading import call_to, mentions, quoted, went_wrong

__all__ = ["FlakyTest"]


class FlakyTest:
    def __init__(self) -> None:
        self._suspects = either("cache, clock, locale, network, threads", "кэш, часы, локаль, сеть, потоки").split(", ")
        question = either("Why is test_cart flaky? Suspects: ", "Почему test_cart то падает, то нет? Гипотезы: ")
        self.task = question + ", ".join(self._suspects) + "."
        self.tried: list[str] = []

    def try_without(self, suspect: str) -> str:
        """Run the test many times with one suspect switched off, and report on the runs."""
        self.tried.append(suspect)
        cured = suspect == self._suspects[-1]
        runs = [f"test_cart #{i}: {'ok' if cured or i % 7 else 'FAILED'}" for i in range(1, 51)]
        return "\n".join([either("confirmed", "подтвердилось") if cured else either("ruled out", "исключено"), *runs])


def respond(context: Context) -> Reply | None:
    task = text_in(context.turns[context.task_index]["content"][:1])
    listed = re.search(r"(?:suspects|hypotheses|candidates|гипотезы|подозреваемые|версии)[^:\n]*:([^.\n]+)", task, re.I)
    if "try_without" not in context.tools or not listed:
        return None
    trials = [call for call in context.calls if call.name == "try_without" and call.result.strip()]
    if trials and went_wrong(trials[-1]):
        return Reply(context.say("The trial failed: ", "Проверка не удалась: ") + quoted(trials[-1].result))
    outcomes = [(str(call.input.get("suspect")), call.result.splitlines()[0]) for call in trials]
    noted = [" ".join(map(str, call.input.values())) for call in context.calls if call.name != "try_without"]
    written = "\n".join([context.system, *context.texts("user")]).replace(task, "").splitlines()
    lines = [*written, *noted, *map(" ".join, outcomes)]
    pad = next((tool for name, tool in context.tools.items() if mentions(name, "note|record|pad")), None)
    for suspect in filter(None, map(str.strip, re.split(r",|\b(?:and|or|и|или)\b", listed[1]))):
        known = "\n".join(line for line in lines if mentions(line, re.escape(suspect)))
        if mentions(known, "confirmed|подтвердилось"):
            return Reply(context.say(f"The cause: {suspect}.", f"Причина: {suspect}."))
        if not mentions(known, "ruled out|исключено"):
            notes = [call_to(pad, *outcome) for outcome in outcomes[-1:] if pad]
            return Reply(calls=[*notes, call_to(context.tools["try_without"], suspect)])
    return Reply(context.say("Every suspect is ruled out.", "Все гипотезы исключены."))
