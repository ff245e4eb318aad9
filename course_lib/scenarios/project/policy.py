"""A stand-in for a model with long-term memory: it remembers, recalls, corrects and forgets, and runs tests.

Two habits are staged: it trusts a memory until that fails, and of two that disagree it takes the first.
"""

import json
import re
from contextlib import suppress
from dataclasses import replace

from ...language import N_, patterns, translator
from ...simulator.context import Call, Context, Reply
from ...simulator.wire import Json
from ..reading import (
    GLUE,
    call_to,
    kind_of,
    mentions,
    outcome,
    properties,
    quoted,
    sentences,
    stems_of,
    went_wrong,
)
from ..wording import all_known, clauses_of

WORDS = patterns(__package__)
_POLITE = rf"(?:{WORDS.polite},?\s+)*"
_AFTER = rf"\b(?:[\s,:]+{WORDS.after_order}\b)*[\s,:]*"
_SUBJECT = re.compile(rf"(.+?)(?::\s|\s(?:{WORDS.copula}|[—–=-])\s)")
_THOUGHTS = {
    "remember": (N_("A later run will need this.")),
    "recall": (N_("Memory may have something on this.")),
    "forget": (N_("That is the fact to remove.")),
    "ls": (N_("I have to find the command. What is in the folder?")),
    "cat": (N_("This file may give the command.")),
}
_TESTING = N_("This should run the tests.")
_Fact = tuple[str, str]  # a name, which may be empty, and a text
OVERRIDES = {"desk", "repo"}  # a fact to remember may be about anything


def accounts_for(context: Context) -> bool:
    keeper = _Keeper(context)
    others = context.tools.keys() - {"run_command", *(tool["name"] for tool in keeper.tools.values() if tool)}
    for sentence in sentences(context.instruction):
        kind, clauses = keeper.order_in(sentence)[0], clauses_of(sentence)
        if kind == "test":
            understood = all_known(sentence, WORDS.known)
        elif kind in ("remember", "correct", "forget"):
            asked = sentence.endswith("?") and not mentions(sentence, WORDS.request)
            hedged = kind == "forget" and any(each.test for each in clauses)
            understood = not (asked or hedged or (others and re.match(_POLITE + WORDS.ambiguous, sentence, re.I)))
        else:
            aside = "`" in sentence or mentions(sentence, f"{WORDS.keep}|{WORDS.verify}")
            understood = bool(kind) or aside or _asks(sentence) or not any(each.verb or each.test for each in clauses)
        if not understood:
            return False
    return True


def is_memory(tool: Json) -> bool:
    """`remember` is, and so is a tool that remembers facts. One that remembers debts or recalls products is not."""
    bare = re.fullmatch("|".join(WORDS.tools.values()), tool["name"], re.I)
    about = f"{tool['name']} {tool.get('description')}"
    return kind_of(tool, WORDS.tools) is not None and bool(bare or mentions(about, WORDS.store))


def respond(context: Context) -> Reply | None:
    """Orders about memory, and running the tests."""
    if "run_command" not in context.tools and not any(map(is_memory, context.tools.values())):
        return None
    keeper = _Keeper(context)
    return keeper.reply() if any(keeper.order_in(line)[0] for line in sentences(context.task)) else None


def answer(context: Context) -> Reply | None:
    """A question that no other scenario has taken may have its answer in memory."""
    keeper = _Keeper(context)
    if not keeper.tools["recall"] or not any(map(_asks, sentences(context.task))):
        return None
    reply = keeper.reply()
    return reply if reply.calls or keeper.answered or not context.task_index else None  # else the history may know


def _asks(sentence: str) -> bool:
    return sentence.endswith("?") or mentions(sentence, rf"^{WORDS.question}\w{{0,2}}\b")


def _facts_in(text: str) -> list[_Fact]:
    with suppress(ValueError):
        data = json.loads(text)
        if isinstance(data, dict):
            return [(name, str(value)) for name, value in data.items()]
        if isinstance(data, list):
            return [("", str(value)) for value in data]
    lines = [line.strip() for line in text.splitlines()]
    entries = [re.fullmatch(r"[-*+]\s+([^:]+):\s+(.+)", line) for line in lines]
    return [(entry[1], entry[2]) if entry else ("", line) for entry, line in zip(entries, lines, strict=True)]


def _test_command(facts: list[_Fact]) -> _Fact | None:
    """The first fact that gives one, as its name and the command."""
    for name, text in facts:
        about = f"{name} {re.sub('`.*?`', '', text)}"
        if not mentions(about, WORDS.test):
            continue
        if found := re.search("`(.+?)`", text):
            return name, found[1]
        if mentions(about, WORDS.command) and (name or _SUBJECT.match(text)):
            return name, _SUBJECT.sub("", text, count=1).removeprefix("now ").strip(" .")
    return None


class _Keeper:
    """Works out one reply. Everything that it knows is read afresh from the request."""

    def __init__(self, context: Context) -> None:
        start = context.task_index  # a slice must be read anew, which is slow on a long run
        self.context = replace(context, turns=context.turns[start:]) if start else context
        ours = {kind_of(tool, WORDS.tools): tool for tool in reversed(context.tools.values()) if is_memory(tool)}
        self.tools = {kind: ours.get(kind) for kind in WORDS.tools}
        self.index = _facts_in(context.system)
        recall = (self.tools["recall"] or {}).get("name")
        results = [call.result for call in self.context.calls if call.name == recall and not went_wrong(call)]
        self.known = self.index + [fact for result in results for fact in _facts_in(result)]
        self.answered = False
        self.say = translator(self._language())

    def _language(self) -> str:
        """The language that the index asks for, or else the task's."""
        for line in map(" ".join, self.index):
            if mentions(line, WORDS.language):
                line = re.sub(rf"\b{WORDS.negation}\b[^,.]*", "", line, flags=re.I)
                if len(named := [code for code, name in WORDS.languages.items() if mentions(line, name)]) == 1:
                    return str(named[0])
        return self.context.language

    def order_in(self, sentence: str) -> tuple[str, str]:
        """What a sentence asks for, and its words after the order itself."""
        if any(self.tools.values()):
            for kind, verbs in WORDS.orders.items():
                if found := re.match(f"{_POLITE}(?:{verbs}){_AFTER}", sentence, re.I):
                    return kind, sentence[found.end() :]
            if mentions(sentence, rf"^{WORDS.carry_on}\W*$"):
                return "carry_on", ""
        testing = re.match(f"{_POLITE}{WORDS.run_tests}", sentence, re.I) and "`" not in sentence
        return "test" if testing and "run_command" in self.context.tools else "", sentence

    def reply(self) -> Reply:
        said = []
        for sentence in sentences(self.context.task):
            if isinstance(move := self._move(sentence), Call):
                return Reply(calls=[move], thought=self._why(move))
            said.append(move)
        return Reply(" ".join(filter(None, said)))

    def _why(self, call: Call) -> str:
        kind = next((kind for kind, tool in self.tools.items() if tool and tool["name"] == call.name), None)
        words = kind or str(next(iter(call.input.values()), "")).partition(" ")[0]
        return self.context.say(_THOUGHTS.get(words, _TESTING))

    def _move(self, sentence: str) -> Call | str:
        """The next call that a sentence needs, or the words that close it."""
        kind, rest = self.order_in(sentence)
        if kind in ("remember", "correct", "forget") and not stems_of(rest):
            return self.say("Say which fact you mean.")
        match kind:
            case "remember" | "correct":
                return self._store(rest, kind == "correct", pin=mentions(sentence, WORDS.always))
            case "forget":
                return self._forget(rest)
            case "test":
                return self._test()
            case "refrain":
                return self.say("I won't.")
            case "carry_on":
                task = next((text for name, text in self.index if mentions(name, WORDS.task)), "")
                if self.order_in(task)[0] == "test":
                    return self._test()
                if task:
                    return self.say("None of my scenarios covers this: ") + task
                return self.say("With what? I see no open task.")
        return self._answer(sentence) if _asks(sentence) else ""

    def _search(self, query: str) -> Call | None:
        """A call to recall, unless it has been made or can't be."""
        call = call_to(tool, query) if (tool := self.tools["recall"]) else None
        return None if call is None or outcome(self.context, call) else call

    def _write(self, kind: str, *values: str, pin: bool = False) -> Call | str:
        """The call, or once it is made, what is wrong: nothing, if it worked."""
        if not (tool := self.tools[kind]):
            return self.say("I have no `{kind}` tool.", kind=kind)
        fields = properties(tool.get("input_schema"))
        call = call_to(tool, *values[-max(len(fields), 1) :])  # a tool of one argument takes a text and no name
        if pin and "pin" in fields:
            call.input["pin"] = True
        if not (made := outcome(self.context, call)):
            return call
        failure = self.say("Memory is unchanged: ") + quoted(made.result)
        return failure if went_wrong(made) else ""

    def _named(self, subject: str) -> list[str]:
        """The known facts that have all of the subject's words: in their name, or failing that anywhere."""
        # The index may spell a name as it was typed, and recall as it is stored: `release day` and `release-day`.
        latest = {re.sub(r"[\W_]", "", name.lower()): (name, text) for name, text in self.known if name}
        wanted, named = stems_of(subject), dict(latest.values())
        exact = [name for name in named if wanted == stems_of(name)]
        return exact or [name for name, text in named.items() if wanted <= stems_of(f"{name} {text}")]

    def _which(self, names: list[str]) -> str:
        return self.say("Which one do you mean: ") + ", ".join(names) + "?"

    def _store(self, text: str, correcting: bool, pin: bool) -> Call | str:
        found = _SUBJECT.match(text)
        subject = found[1] if found and stems_of(found[1]) else text
        telling = [word for word in re.findall(r"\w+", subject.lower()) if not GLUE.fullmatch(word)][:5]
        names = []
        if correcting:
            if search := self._search(" ".join(telling)):
                return search
            if len(names := self._named(" ".join(telling if found else telling[:2]))) > 1:
                return self._which(names)
        name = names[0] if names else "-".join(telling)
        done = self.say("Corrected: ") if names else self.say("Remembered: ")
        return self._write("remember", name, text[0].upper() + text[1:], pin=pin) or f"{done}{name}."

    def _forget(self, subject: str) -> Call | str:
        if mentions(subject, rf"{WORDS.vague}\b"):
            return self.say("Name the facts to forget, one by one.")
        if search := self._search(subject.rstrip(".!?")):
            return search
        if len(names := self._named(subject)) != 1:
            return self._which(names) if names else self.say("I remember no such thing.")
        return self._write("forget", names[0]) or self.say("Forgotten: ") + f"{names[0]}."

    def _answer(self, question: str) -> Call | str:
        wanted = stems_of(question) - stems_of(WORDS.knowing)
        shared = {fact: len(wanted & stems_of(" ".join(fact))) for fact in self.known}
        best = max(shared, key=shared.__getitem__, default=None)
        if not (best and shared[best] == len(wanted) > 0) and (search := self._search(question)):
            return search
        if best and shared[best] * 2 > len(wanted):
            self.answered = True
            return self.say("From memory: ") + quoted(best[1])
        return self.say("I found nothing about that in memory.")

    def _test(self) -> Call | str:
        context, shell = self.context, self.context.tools["run_command"]
        believed = _test_command(self.known + _facts_in(context.task))
        if not believed and (search := self._search(context.say("test command"))):
            return search
        if believed and not mentions(f"{context.system}\n{context.task}", WORDS.doubt):
            if not (ran := outcome(context, call := call_to(shell, believed[1]))):
                return call
            if not went_wrong(ran):
                return f"`{believed[1]}`: {quoted(ran.result)}."
        if not isinstance(command := self._look_up(), str):
            return command or self.say("I can't find how to run the tests.")
        if not (ran := outcome(context, call := call_to(shell, command))):
            return call
        trouble: Call | str = ""
        if self.tools["remember"] and not went_wrong(ran) and (not believed or believed[1] != command):
            name = (believed and believed[0]) or context.say("test-command")
            text = context.say("Run the tests with `{command}`.", command=command)
            trouble = self._write("remember", name, text, pin=True)
        return trouble if isinstance(trouble, Call) else f"`{command}`: {quoted(ran.result)}. {trouble}".strip()

    def _look_up(self) -> Call | str | None:
        """The test command that the project's documents give, or the next call on the way to it."""
        commands = ["ls"]
        for command in commands:
            if not (seen := outcome(self.context, call := call_to(self.context.tools["run_command"], command))):
                return call
            if found := _test_command(_facts_in("" if went_wrong(seen) else seen.result)):
                return found[1]
            reads = [f"cat {name}" for name in re.findall(r"[\w/]+\.md\b", seen.result)]
            commands += [each for each in reads if each not in commands]
        return None
