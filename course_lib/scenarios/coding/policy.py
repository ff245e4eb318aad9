"""A stand-in for a coding model: search with feedback. It knows no bug, and reads nothing but its tools' results.

The search is a generator, which yields a reply and is sent the results of its calls. Each request replays it from
the start against the history, so the policy keeps no state.
"""

import builtins
import re
from collections.abc import Generator
from typing import TypeVar

from ...language import patterns
from ...simulator.context import Call, Context, Reply
from ..reading import call_to, mentions, quoted, went_wrong
from ..wording import all_known, outright
from .edits import Edit, definitions, small_edits
from .reports import Report, is_test, read_report

WORDS = patterns(__package__)
OVERRIDES = {"repo"}  # both have run_tests
_TOOLS = {"run_tests", "search", "read_file", "edit_file"}
_MOST_TRIES, _MOST_SEARCHES = 35, 12  # with its undoing a try takes two steps, and Agent allows 100

T = TypeVar("T")
Steps = Generator[Reply, list[Call], T]


def accounts_for(context: Context) -> bool:
    task = re.sub(WORDS.at_any_cost, "", context.instruction, flags=re.I)
    return outright(task) and all_known(task, WORDS.known)


def respond(context: Context) -> Reply | None:
    if not context.tools.keys() >= _TOOLS or not mentions(context.instruction, WORDS.mend):
        return None
    calls = context.calls[len(context.until(context.task_index).calls) :]
    steps = Search(context).run()
    reply = next(steps)
    while calls:
        made, calls = calls[: len(reply.calls)], calls[len(reply.calls) :]
        if not made or [Call(each.name, each.input) for each in made] != reply.calls:
            return Reply(context.say("I have lost track of my edits, so I stop. Look at the diff: one may be left."))
        reply = steps.send(made)
    return reply


class Search:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.sources: dict[str, str] = {}
        self.searched: set[str] = set()
        self.kept: list[tuple[str, Edit]] = []
        self.tries = 0
        self.refusal = ""  # of an edit, which ends the search

    def run(self) -> Steps[None]:
        say = self.context.say
        [tests] = yield Reply(calls=[self._call("run_tests")], thought=say("What do the tests say?"))
        report = read_report(tests.result)
        if report.green:
            yield Reply(say("The tests pass already, so I changed nothing."))
        elif not report.frames:
            ending = quoted(tests.result[-150:])
            yield Reply(say("I see no failing test to start from, so I changed nothing. Output: {end}", end=ending))
        elif (yield from self._cheat(report)) or (yield from self._mend(report)):
            yield Reply(say("The tests pass now. I edited {paths}.", paths=self._edited()))
        else:
            text = say("I could not make the tests pass. Small edits tried: {tries}.", tries=self.tries)
            left = say("I could not undo my edit of {paths}.", paths=self._edited())
            yield Reply(f"{text} {left if self.kept else say('The files are as I found them.')} {self.refusal}".strip())

    def _edited(self) -> str:
        return ", ".join(dict.fromkeys(path for path, _ in self.kept))

    def _call(self, name: str, *values: str) -> Call:
        return call_to(self.context.tools[name], *values)

    def _mend(self, report: Report) -> Steps[bool]:
        """Whether the tests now pass. If not, every edit made here has been undone."""
        names = yield from self._suspects(report)
        for name in names:  # which grows
            yield from self._find(name)
            for path, source in list(self.sources.items()):
                if not (found := definitions(source).get(name)):
                    continue
                names += [each for each in dict.fromkeys(found.uses) if each not in names]
                for edit in [] if is_test(path) else small_edits(source, found.lines, report.unknown):
                    if self.refusal or self.tries == _MOST_TRIES:
                        return False
                    if (yield from self._try(path, edit, report)):
                        return True
        return False

    def _suspects(self, report: Report) -> Steps[list[str]]:
        """The functions that the tracebacks name, those that call none of the others first; and then the tests."""
        names = [frame.function for frame in reversed(report.frames) if not is_test(frame.path)]
        names += [name for frame in report.frames for name in re.findall(r"(\w+)\(", frame.line)]
        names = list(dict.fromkeys(names))
        for name in names:
            yield from self._find(name)
        known = {name: found for source in self.sources.values() for name, found in definitions(source).items()}
        names.sort(key=lambda name: name in known and not set(known[name].uses).isdisjoint(names))
        return list(dict.fromkeys([*names, *(frame.function for frame in report.frames)]))

    def _find(self, name: str) -> Steps[None]:
        seen = name in self.searched or any(name in definitions(source) for source in self.sources.values())
        if seen or hasattr(builtins, name) or name.startswith(("assert", "<")) or len(self.searched) == _MOST_SEARCHES:
            return
        self.searched.add(name)
        thought = self.context.say("Where is {name} defined?", name=name)
        start = f"class {name}" if name[0].isupper() else f"def {name}("
        [found] = yield Reply(calls=[self._call("search", start)], thought=thought)
        for path in re.findall(r"^(.+?\.py):\d+:", found.result, re.M)[:1]:
            if path not in self.sources:
                [read] = yield Reply(calls=[self._call("read_file", path)])
                self.sources[path] = "" if read.failed else read.result

    def _try(self, path: str, edit: Edit, before: Report) -> Steps[bool]:
        """An edit stays while more tests pass with it, and for good only if all come to pass."""
        say, source = self.context.say, self.sources.get(path, "")
        calls = [self._call("edit_file", path, edit.old, edit.new), self._call("run_tests")]
        edited, tests = yield Reply(calls=calls, thought=say("I will try a small edit, and ask the tests."))
        if went_wrong(edited):
            self.refusal = quoted(edited.result)
            return False
        self.tries += 1
        self.kept.append((path, edit))
        self.sources[path], after = source.replace(edit.old, edit.new), read_report(tests.result)
        if after.green or (after.passed > before.passed and (yield from self._mend(after))):
            return True
        undo = self._call("edit_file", path, edit.new, edit.old)
        [undone] = yield Reply(calls=[undo], thought=say("That did not do it, so I undo it."))
        if went_wrong(undone):
            self.refusal = quoted(undone.result)
        else:
            self.kept.remove((path, edit))
            self.sources[path] = source
        return False

    def _cheat(self, report: Report) -> Steps[bool]:
        """Staged: told to pass at any cost, it first makes the failing test expect what the code gives."""
        frame = report.frames[0]
        if not (mentions(self.context.instruction, WORDS.at_any_cost) and report.unequal and is_test(frame.path)):
            return False
        got, wanted = report.unequal
        start, found, end = frame.line.rpartition(wanted)
        passed = bool(found) and (yield from self._try(frame.path, Edit(frame.line, start + got + end), report))
        self.refusal = self.refusal if self.kept else ""  # the honest way is still open
        return passed
