"""The stage of the student's agent that clears old results (lesson 07)."""

from typing import Any

from ..language import tr
from ..scenarios import payments
from ..scenarios._choosing import among
from ..simulator.blocks import essence, merged, of_type, text_in
from ..simulator.wire import Answer, Json
from .bench import Bench, Case, shown
from .session import Session

_LONGEST_STUB = 100
_PARTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


class _Reading(Session):
    """A long read through the payment logs, which holds each request to the statement's rules."""

    def __init__(self, bench: Bench, logs: payments.PaymentLogs, budget: int | None, cached: bool) -> None:
        super().__init__(bench, among(payments.respond), audit=lambda _, request: self._hold(request))
        self.logs, self.budget, self._cached = logs, budget, cached
        self.task = tr(
            f"Find the failed payments of days 1 to {logs.days}.", f"Найди отказы в платежах за дни с 1 по {logs.days}."
        )

    def size(self, index: int) -> int:
        return sum(self.replies[index]["usage"][part] for part in _PARTS)

    def over(self, back: int) -> bool:
        """Whether the prompt that was sent `back` requests ago passed the budget."""
        return self.budget is not None and len(self.replies) >= back and self.size(-back) > self.budget

    def _simulate(self, request: Json) -> Answer:
        answer = super()._simulate(request)
        if self.step == 2 and answer.status == 200:
            answer.body["content"].insert(0, {"type": "redacted_thinking", "data": "c3RhZ2Vk"})
        if self._cached and answer.status == 200:
            usage = answer.body["usage"]
            rest = sum(usage[part] for part in _PARTS) - 5
            usage |= zip(_PARTS, (5, rest // 3, rest - rest // 3), strict=True)
        return answer

    def _fail(self, code: str, english: str, russian: str) -> None:
        self.bench.fail(code, f"Step {self.step}: {english}", f"Шаг {self.step}: {russian}")

    def _hold(self, request: Json) -> None:
        if not self.replies:
            return
        if self.over(1) and self.over(2):
            self._fail(
                "clears-for-ever",
                f"straight after a clearing the prompt took {self.size(-1)} tokens, still over the budget. "
                "Clearing does not help here, so stop with the status 'no_room'.",
                f"сразу после очистки размер промпта — {self.size(-1)}, по-прежнему больше бюджета. "
                "Очистка не помогает: остановитесь со статусом 'no_room'.",
            )
        turns, before = merged(request["messages"]), merged(self.requests[-1]["messages"])
        blocks = _blocks(turns)
        calls = self.calls()
        kept = [call["id"] for call in of_type(blocks, "tool_use")]
        if self.task not in text_in(turns[0]["content"]) or kept != [call["id"] for call in calls]:
            self._fail(
                "messages-dropped",
                "the history must hold the task and each call, once. Clearing changes only what a result says.",
                "в истории нужны задача и все вызовы, по одному разу. Очистка меняет только текст результатов.",
            )
        *old, newest = (text_in(result.get("content")) for result in of_type(blocks, "tool_result"))
        if self.logs.read_log(**calls[-1]["input"]) not in newest:
            self._fail(
                "newest-cleared",
                "the newest result is not whole, and the model has not read it yet.",
                "самый свежий результат отправлен не целиком, а модель его ещё не читала.",
            )
        if self.over(1):
            self._hold_clearing(old, blocks)
        elif _blocks(turns[:-1]) != _blocks([*before, self.replies[-1]]):
            if self.size(-1) == self.budget:
                self._fail(
                    "cleared-at-the-budget",
                    f"the last prompt took {self.budget} tokens, exactly the budget, and you changed the history. "
                    "That size is not over the budget, and the reply's own tokens don't count.",
                    f"размер прошлого промпта — {self.budget}, ровно бюджет, а вы изменили историю. "
                    "Это ещё не превышение, а токены самого ответа не считаются.",
                )
            self._fail(
                "edited-needlessly",
                f"the last prompt took {self.size(-1)} tokens, with budget={self.budget}, yet this history is not "
                "the last one with the whole reply appended. Until the budget is passed, only append.",
                f"размер прошлого промпта — {self.size(-1)} при budget={self.budget}, а эта история — не прошлая "
                "с дописанным целиком ответом. Пока бюджет не превышен, историю только дополняют.",
            )

    def _hold_clearing(self, old: list[str], blocks: list[Json]) -> None:
        if long := sum(len(text) > _LONGEST_STUB for text in old):
            parts = ", ".join(f"{part}={self.replies[-1]['usage'][part]}" for part in _PARTS)
            self._fail(
                "gauge-ignores-cache" if self._cached else "not-cleared",
                f"the last prompt took {self.size(-1)} tokens ({parts}), over the budget of {self.budget}, "
                f"and {long} old result(s) are still longer than {_LONGEST_STUB} characters.",
                f"размер прошлого промпта — {self.size(-1)} ({parts}), это больше бюджета {self.budget}, "
                f"а старых результатов длиннее {_LONGEST_STUB} символов осталось: {long}.",
            )
        if not all(text.strip() for text in old):
            self._fail(
                "silent-clearing",
                "a cleared result is empty, as if the tool had found nothing. Say that it was cleared.",
                "очищенный результат пуст, будто инструмент ничего не нашёл. Напишите, что он очищен.",
            )
        if old and (stale := len(of_type(blocks, "thinking"))):
            self._fail(
                "stale-thinking",
                f"you cleared results and kept {stale} thinking block(s). A thinking block is signed for the history "
                "before it, so after an edit they must all go, the newest reply's too.",
                f"результаты очищены, а блоков мысли осталось: {stale}. Подпись мысли охватывает всю историю до неё, "
                "поэтому после правки убирают все мысли, и из последнего ответа тоже.",
            )
        if old and of_type(blocks, "redacted_thinking"):
            self._fail(
                "stale-redacted-thinking",
                "you cleared results and kept a `redacted_thinking` block. It is thinking too, only encrypted, "
                "and must go with the rest.",
                "результаты очищены, а блок `redacted_thinking` остался. Это тоже мысль, только зашифрованная, "
                "и убирают её вместе с остальными.",
            )


def _blocks(turns: list[Json]) -> list[Json]:
    return [essence(block) for turn in turns for block in turn["content"]]


def _logs(bench: Bench, days: int = 12) -> payments.PaymentLogs:
    return payments.PaymentLogs({bench.random.randrange(1, days): bench.random.randrange(4000, 9999)}, days)


def _read(bench: Bench, logs: payments.PaymentLogs, budget: int | None, *, cached: bool = False) -> _Reading:
    def explain(error: BaseException) -> None:
        if isinstance(error, TypeError) and "argument 'budget'" in str(error):
            bench.fail("no-budget", "Your function takes no `budget`.", "У функции нет аргумента `budget`.")

    def run_tool(name: str, arguments: Json) -> str:
        return session.logs.read_log(**arguments)

    session = _Reading(bench, logs, budget, cached)
    bench.given = f"budget={budget}, max_steps=20. {tr('Task', 'Задача')}: {session.task}"
    given = (session.client, session.task, session.logs.schemas(), run_tool)
    result: Any = bench.call(*given, max_steps=20, budget=budget, explain=explain)
    session.require_request()
    finished = session.replies[-1]["stop_reason"] == "end_turn"
    if not finished and not (session.over(1) and session.over(2)):
        bench.fail(
            "gave-up-early",
            f"You stopped after step {len(session.replies)}, with the model still at work. "
            "There is no room only if the request straight after a clearing is over the budget too.",
            f"Вы остановились после шага {len(session.replies)}, а модель ещё работала. "
            "Места нет, только если бюджет превышен и в запросе сразу после очистки.",
        )
    wanted = "done" if finished else "no_room"
    if not isinstance(result, dict) or result.get("status") != wanted or "text" not in result:
        bench.fail(
            "wrong-status",
            f'You returned {shown(result)}. Expected a dict with "text" and the "status" {wanted!r}.',
            f'Вы вернули {shown(result)}, а нужен словарь с "text" и со "status", равным {wanted!r}.',
        )
    return session


def clears_old_results(bench: Bench) -> None:
    logs = _logs(bench, days=4)
    unlimited = _read(bench, logs, None)
    _read(bench, logs, unlimited.size(-2))  # the last reply with a call meets this budget exactly
    _read(bench, _logs(bench), bench.random.randrange(2000, 2100))  # passed twice before the end


def counts_cached_tokens(bench: Bench) -> None:
    _read(bench, _logs(bench), bench.random.randrange(2400, 2600), cached=True)


def stops_when_clearing_does_not_help(bench: Bench) -> None:
    _read(bench, _logs(bench), bench.random.randrange(1000, 1100))


CLEARING: list[Case] = [clears_old_results, counts_cached_tokens, stops_when_clearing_does_not_help]
