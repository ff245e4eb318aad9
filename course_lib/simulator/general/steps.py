"""A step of a plan: a tool, the clause that asks for it, and where each of its arguments comes from."""

from dataclasses import dataclass, field

from ..context import Call
from .arguments import Row, Value, used_by
from .clauses import Clause
from .tokens import Token, keys_in
from .tools import Parameter, Tool
from .vocabulary import nouns


class Unsure(Exception):
    """A clause can't be carried out. The message tells the student why."""


@dataclass(frozen=True)
class Link:
    """An argument that another step supplies: its result, or else the argument that it was itself given."""

    step: "Step"
    argument: str = ""


@dataclass(eq=False)
class Step:
    tool: Tool
    clause: Clause
    rows: list[Row] = field(default_factory=lambda: [{}])  # the values that the task gives, a row for each call
    links: dict[str, Link] = field(default_factory=dict)
    sources: list["Step"] = field(default_factory=list)  # reads that nobody asked for, which supply a link
    hits: list[Token] = field(default_factory=list)  # the words that point at the tool
    left: list[Token] = field(default_factory=list)  # the words that nothing explains
    spent: set[Token] = field(default_factory=set)  # the old value, in an order to set a new one
    score: float = 0
    times: int = 1
    again: bool = False  # the step before it used the same tool
    mends: bool = False  # and failed, in an earlier task
    rivals: list["Step"] = field(default_factory=list)  # the readings that fit just as well
    runner_up: Tool | None = None  # a tool that fits almost as well
    check: "Step | None" = None  # whose result decides its condition
    calls: list[Call] | None = None  # once it has run

    @property
    def used(self) -> frozenset[Token]:
        return frozenset(self.spent).union(*map(used_by, self.rows), *(each.used for each in self.sources))

    @property
    def chain(self) -> list["Step"]:
        return [self, *(step for each in self.sources for step in each.chain)]

    @property
    def own(self) -> list[Value]:
        """The values that its own clause gives."""
        return [each for each in self.rows[0].values() if not each.tokens.isdisjoint(self.clause.tokens)]

    def has(self, *kinds: str) -> bool:
        return any(each.kind in kinds for each in self.rows[0].values())

    @property
    def named(self) -> bool:
        """Whether the task has more of the tool than its verb, or the tool's name is no more than that."""
        tool, clause = self.tool, self.clause
        words = [each for each in (*self.hits, *clause.background) if each.content and each is not clause.verb]
        things = tool.subject | tool.described - tool.inputs if self.writes and tool.nouns else tool.vocabulary
        own = (
            clause.action & (tool.subject or nouns(tool.verbs)) or self.links or (self.has("option") and not self.left)
        )
        return bool(own or nouns(keys_in(words) & things))

    @property
    def picks(self) -> bool:
        """Whether it takes a value out of another step's records. Its spare words must then describe the record."""
        linked = [each for each in self.tool.parameters if each.name in self.links and each.kind != "text"]
        single = [each for each in linked if self.writes or not (each.many or each.kind == "number") or each.is_id]
        return any(not self.links[each.name].argument for each in single)

    @property
    def given(self) -> set[str]:
        return {*self.rows[0], *self.links, *(self.calls[0].input if self.calls else ())}

    @property
    def missing(self) -> list[Parameter]:
        given = self.given
        return [e for e in self.tool.parameters if e.required and e.name not in given and e.kind != "brief"]

    @property
    def formula(self) -> Token | None:
        """A sum that this tool can't take whole, to be worked out one operation at a time."""
        return next((each for each in self.hits if each.kind == "sum" and each not in self.used), None)

    @property
    def writes(self) -> bool:
        """Whether it may. A tool of unknown effect is taken to read when it is asked, and to write when ordered."""
        return self.tool.effect == "writes" or (self.tool.effect == "unknown" and self.clause.orders_change)
