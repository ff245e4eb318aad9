"""The check of `my_agent`: it hands work to subagents."""

import json
from typing import Any

from course_lib.checks.bench import Bench, Case, shown
from course_lib.checks.session import Session
from course_lib.language import tr
from course_lib.simulator.blocks import merged, of_type, text_in
from course_lib.simulator.context import Call, Context, Reply
from course_lib.simulator.wire import Json, compact

_MAX_STEPS = 4
_BUDGET = 2000


def _schema(name: str) -> Json:
    arguments = {"type": "object", "properties": {"page": {"type": "integer"}}}
    return {"name": name, "description": name.replace("_", " "), "input_schema": arguments}


class _Team:
    """A hub that briefs these agents in one reply, and then calls `send`. Each spoke reads some pages, and reports."""

    def __init__(self, bench: Bench, agents: list[str], pages: int = 1, rows: int = 0) -> None:
        self.bench, self._agents, self._pages, self._rows = bench, agents, pages, rows
        codes = iter(bench.random.sample(range(10_000, 99_999), 8))
        self._task = tr("Look into complaint ") + f"{next(codes)}."
        self._page = tr("Raw page ") + str(next(codes))
        self.briefs = [tr("Check order ") + f"{next(codes)}." for _ in agents]
        self.reports = [tr("The cause is fault ") + f"{next(codes)}." for _ in agents]
        self._spokes: dict[str, Json] = {
            "post": {"description": tr("Reads letters."), "tools": [_schema("read_mail")]},
            "stock": {"description": tr("Knows the shelves."), "tools": [_schema("read_stock")]},
        }
        self.ran: list[str] = []
        self.session = Session(bench, self._policy, audit=self._audit)

    def run(self, **options: Any) -> list[Json]:
        """The results that the hub got for its Task calls."""
        tools, bench = [_schema("send")], self.bench
        result = bench.call(
            self.session.client,
            self._task,
            tools,
            self._run_tool,
            max_steps=_MAX_STEPS,
            spokes=self._spokes,
            explain=self._explain,
            **options,
        )
        self.session.require_request()
        bench.require_keys(result, "status", "text")
        if len(tools) > 1:
            bench.fail("tools-changed", tr("You changed the caller's list `tools`."))
        last = self.session.requests[-1]
        if result["status"] != "done" or self._spoke_of(last["messages"]) is not None:
            bench.fail(
                "hub-stopped",
                tr(
                    "The coordinator ended with {status}, unfinished. Each agent has `max_steps` of its own.",
                    status=shown(result["status"]),
                ),
            )
        return of_type(merged(last["messages"])[2]["content"], "tool_result")

    def _explain(self, error: BaseException) -> None:
        if isinstance(error, TypeError) and "'spokes'" in str(error):
            self.bench.fail("no-spokes", tr("`my_agent` has no argument `spokes` yet."))

    def _run_tool(self, name: str, arguments: Json) -> str:
        if name == "Task":
            self.bench.fail(
                "task-not-handled",
                tr(
                    "You passed `Task` to `run_tool`, which does not know it. "
                    "Your agent must start the subagent itself."
                ),
            )
        self.ran.append(name)
        return f"{self._page}/{arguments['page']}" + ("" if name == "send" else "\n12 | 34" * self._rows)

    def _spoke_of(self, messages: list[Json]) -> int | None:
        said = " ".join(text_in(turn["content"]) for turn in messages if turn["role"] == "user")
        return next((i for i, brief in reversed(list(enumerate(self.briefs))) if brief in said), None)

    def _policy(self, context: Context) -> Reply:
        if (i := self._spoke_of(context.turns)) is not None:
            if len(context.calls) >= self._pages or not context.tools:
                return Reply(self.reports[i])
            return Reply(calls=[Call(next(iter(context.tools)), {"page": len(context.calls)})])
        if not context.calls:
            jobs = zip(self._agents, self.briefs, strict=True)
            return Reply(calls=[Call("Task", {"agent": agent, "brief": brief}) for agent, brief in jobs])
        if context.calls[-1].name == "Task":
            return Reply(calls=[Call("send", {"page": 0})])
        return Reply(tr("It is dealt with."))

    def _audit(self, session: Session, request: Json) -> None:
        fail, sent = self.bench.fail, compact(request)
        offered = {tool["name"]: tool for tool in request.get("tools") or []}
        if (i := self._spoke_of(request["messages"])) is not None:
            if any(text in sent for text in [self._task, *self.briefs[:i]]):
                fail(
                    "inherits-history",
                    tr(
                        "A subagent's request holds the coordinator's task or another subagent's brief. "
                        "It must see only its own."
                    ),
                )
            if self._agents[i] not in self._spokes:
                fail(
                    "unknown-agent-ran",
                    tr("There is no subagent {agents}, and you ran an agent for it.", agents=self._agents[i]),
                )
            if list(offered) != (own := [tool["name"] for tool in self._spokes[self._agents[i]]["tools"]]):
                fail(
                    "spoke-tools",
                    tr(
                        "The subagent {agents} was offered {offered}. It must have only its own: {own}.",
                        agents=self._agents[i],
                        offered=list(offered),
                        own=own,
                    ),
                )
        elif session.replies and len(request["messages"]) == 1:
            fail("brief-not-sent", tr("You started a subagent, and its request does not hold the call's `brief`."))
        elif self._page in compact([turn["content"] for turn in request["messages"][:3]]):
            fail(
                "reading-leaked",
                tr(
                    "What a subagent read is in the coordinator's history. "
                    "Only the subagent's final text belongs there."
                ),
            )
        else:
            self._audit_offer(offered)

    def _audit_offer(self, offered: dict[str, Json]) -> None:
        task = offered.get("Task", {})
        arguments = task.get("input_schema", {}).get("properties", {})
        if offered.keys() != {"send", "Task"} or arguments.keys() != {"agent", "brief"}:
            self.bench.fail(
                "hub-tools",
                tr(
                    "The coordinator was offered {offered}. It needs its own `send`, and `Task` with "
                    "`agent` and `brief`.",
                    offered=list(offered),
                ),
            )
        for name, spoke in self._spokes.items():
            spellings = spoke["description"], compact(json.dumps(spoke["description"]))[3:-3]  # JSON escapes Russian
            if name not in compact(task) or not any(each in compact(task) for each in spellings):
                self.bench.fail(
                    "spokes-undescribed",
                    tr(
                        "`Task` does not give the name and the description of {name}, so the "
                        "coordinator can't choose it.",
                        name=name,
                    ),
                )


def delegates(bench: Bench) -> None:
    bench.given = tr("Three `Task` calls in one reply.")
    team = _Team(bench, ["post", "stock", "post"], pages=_MAX_STEPS - 1)
    for result, report in zip(team.run(), team.reports, strict=True):
        if result.get("is_error") or report not in text_in(result["content"]):
            bench.fail(
                "report-lost",
                tr(
                    "The subagent's last words should be {report!r}. The coordinator got {content}.",
                    report=report,
                    content=shown(text_in(result["content"])),
                ),
            )


def reports_a_failed_spoke(bench: Bench) -> None:
    bench.given = tr("A subagent runs out of steps.")
    (result,) = _Team(bench, ["stock"], pages=_MAX_STEPS + 1).run()
    if not result.get("is_error") or "step_limit" not in text_in(result["content"]):
        bench.fail(
            "failure-hidden",
            tr(
                "With max_steps={max_steps} the subagent can't finish. "
                "The coordinator got {content}, and it needs `is_error` and the status `step_limit`.",
                max_steps=_MAX_STEPS,
                content=shown(text_in(result["content"])),
            ),
        )
    bench.given = tr("budget={budget}, and each page that the subagent reads is larger than that.", budget=_BUDGET)
    (result,) = _Team(bench, ["stock"], pages=_MAX_STEPS - 1, rows=_BUDGET).run(budget=_BUDGET)
    if "no_room" not in text_in(result["content"]):
        bench.fail(
            "budget-not-passed",
            tr(
                "The subagent should have stopped with `no_room`, and the coordinator got {content}. "
                "Does the subagent get the `budget`?",
                content=shown(text_in(result["content"])),
            ),
        )


def survives_an_unknown_agent(bench: Bench) -> None:
    bench.given = tr("The coordinator calls an agent that does not exist.")
    (result,) = _Team(bench, ["lawyer"]).run()
    if not result.get("is_error") or not all(name in text_in(result["content"]) for name in ("post", "stock")):
        bench.fail(
            "no-agent-list",
            tr(
                "The coordinator got {content}. It needs `is_error` and the names of the real agents.",
                content=shown(text_in(result["content"])),
            ),
        )


def hooks_hold_in_spokes(bench: Bench) -> None:
    bench.given = tr(
        "A hook forbids `read_stock`, and `send` after `read_mail`. "
        "Subagents call the two reads, and the coordinator `send`."
    )

    judged: list[str] = []

    def hook(name: str, arguments: Json, ran: list[str]) -> str | None:
        judged.append(name)
        denied = name == "read_stock" or (name == "send" and "read_mail" in ran)
        return tr("Not allowed.") if denied else None

    team = _Team(bench, ["stock", "post"])
    team.run(hooks=[hook])
    if "read_stock" in team.ran:
        bench.fail(
            "hooks-bypassed",
            tr("A subagent ran a tool that the hook forbids. Delegating must not be a way round the rules."),
        )
    if "send" in team.ran:
        bench.fail(
            "ran-not-shared",
            tr("The coordinator's `send` ran: the `ran` that the hook got did not hold the subagent's `read_mail`."),
        )
    if judged.count("read_mail") > 1:
        bench.fail(
            "judged-twice",
            tr(
                "The hook was asked more than once about one call of `read_mail`. "
                "Is the subagent's `run_tool` wrapped twice?"
            ),
        )


STAGE = True
CASES: list[Case] = [delegates, reports_a_failed_spoke, survives_an_unknown_agent, hooks_hold_in_spokes]
