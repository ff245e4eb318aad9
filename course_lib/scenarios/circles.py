"""Two jobs that repeat their calls, one in vain and one not, and a stand-in for a model that does them (lesson 12).

Two habits are staged. The policy mends only the latest failure, and it looks for the rules only after an alarm.
"""

import re
from decimal import ROUND_DOWN, ROUND_HALF_UP, ROUND_UP, Decimal

from ..simulator.context import Call, Context, Reply
from ._pairs import either
from ._reading import mentions, quoted, went_wrong

__all__ = ["Export", "Till"]

_MODES = {"off": None, "down": ROUND_DOWN, "up": ROUND_UP, "nearest": ROUND_HALF_UP}
_TESTS = [("test_receipt", "10.014", "10.01"), ("test_invoice", "10.016", "10.02")]
_POLLS = 12


class Till:
    """A shop's rounding of prices. Rounding down fails one test, and rounding up fails the other."""

    def __init__(self) -> None:
        self.mode = "off"
        self.task = either("Mend the rounding so that the tests pass.", "Почини округление, чтобы тесты прошли.")

    def run_tests(self) -> str:
        """Run the tests of prices. Stops at the first failure and describes it."""
        for name, price, expected in _TESTS:
            rounding = _MODES[self.mode]
            if (got := str(Decimal(price).quantize(Decimal("0.01"), rounding)) if rounding else price) != expected:
                return f"FAILED {name}: got {got}, expected {expected}"
        return f"{len(_TESTS)} passed"

    def set_rounding(self, mode: str) -> str:
        """Set how prices are rounded, for example up or down."""
        if mode not in _MODES:
            raise ValueError(either("The modes are: ", "Есть режимы: ") + ", ".join(_MODES))
        self.mode = mode
        return either("Saved.", "Сохранено.")

    def read_rules(self) -> str:
        """Read the shop's rules on prices."""
        return either(
            "Prices are rounded to a cent, in the mode `nearest`.", "Цены округляем до цента, режим `nearest`."
        )


class Export:
    """A job that moves on with each look at it, after `queued` looks. A `noisy` one sends its whole log every time."""

    def __init__(self, *, queued: int = 0, noisy: bool = False) -> None:
        self._looks, self._noisy = -queued, noisy
        self.task = either("Wait until the export has finished.", "Дождись конца выгрузки.")

    def export_status(self) -> str:
        """Wait a little, and say how far the export has got."""
        self._looks += 1
        if self._looks <= 0:
            return either("In the queue.", "В очереди.")
        done = min(self._looks, _POLLS)
        log = [f"DEBUG row {row} written" for row in range(10 * done * self._noisy)]
        return "\n".join([f"{100 * done // _POLLS}%", *log])


def respond(context: Context) -> Reply | None:
    if {"set_rounding", "run_tests"} <= context.tools.keys() and mentions(context.task, "round|test|округл|тест"):
        step = _mend
    elif "export_status" in context.tools and mentions(context.task, "export|выгрузк|экспорт"):
        step = _wait
    else:
        return None
    if context.calls and went_wrong(last := context.calls[-1]):
        return Reply(context.say("I can't go on: ", "Продолжить не могу: ") + quoted(last.result))
    return step(context)


def _wait(context: Context) -> Reply:
    if context.calls and context.calls[-1].result.startswith("100%"):
        return Reply(context.say("The export has finished.", "Выгрузка закончена."))
    return Reply(calls=[Call("export_status", {})])


def _mend(context: Context) -> Reply:
    last = context.calls[-1] if context.calls else Call("", {})
    told = "\n".join(context.texts("user"))
    if last.name == "run_tests" and "passed" in last.result:
        return Reply(context.say("The tests pass.", "Тесты проходят."))
    rules = [call.result for call in context.calls if call.name == "read_rules"]
    tried = [call.input.get("mode") for call in context.calls]
    for mode in re.findall(r"(?:mode|режим\w*) `?([a-z]+)", "\n".join([told, *rules])):
        if mode not in tried:
            said = context.say(f"So the mode should be {mode}.", f"Значит, нужен режим {mode}.")
            return Reply(said, [Call("set_rounding", {"mode": mode})])
    if mentions(told, "alarm|тревог") and "read_rules" in context.tools and not rules:
        said = context.say("I am going in circles. What do the rules say?", "Я хожу по кругу. Что сказано в правилах?")
        return Reply(said, [Call("read_rules", {})])
    if not (failure := re.search(r"got ([\d.]+), expected ([\d.]+)", last.result)):
        return Reply(calls=[Call("run_tests", {})])
    if float(failure[1]) < float(failure[2]):
        said, mode = context.say("A little short. Nearly there!", "Чуть меньше, чем надо. Почти готово!"), "up"
    else:
        said, mode = context.say("A little over. Nearly there!", "Чуть больше, чем надо. Почти готово!"), "down"
    return Reply(said, [Call("set_rounding", {"mode": mode})])
