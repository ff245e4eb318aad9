"""Two jobs that repeat their calls, one in vain and one not."""

from decimal import ROUND_DOWN, ROUND_HALF_UP, ROUND_UP, Decimal

from ...language import tr

_MODES = {"off": None, "down": ROUND_DOWN, "up": ROUND_UP, "nearest": ROUND_HALF_UP}
_TESTS = [("test_receipt", "10.014", "10.01"), ("test_invoice", "10.016", "10.02")]
_POLLS = 12


class Till:
    """A shop's rounding of prices. Rounding down fails one test, and rounding up fails the other."""

    def __init__(self) -> None:
        self.mode = "off"
        self.task = tr("Mend the rounding so that the tests pass.")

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
            raise ValueError(tr("The modes are: ") + ", ".join(_MODES))
        self.mode = mode
        return tr("Saved.")

    def read_rules(self) -> str:
        """Read the shop's rules on prices."""
        return tr("Prices are rounded to a cent, in the mode `nearest`.")


class Export:
    """A job that moves on with each look at it, after `queued` looks. A `noisy` one sends its whole log every time."""

    def __init__(self, *, queued: int = 0, noisy: bool = False) -> None:
        self._looks, self._noisy = -queued, noisy
        self.task = tr("Wait until the export has finished.")

    def export_status(self) -> str:
        """Wait a little, and say how far the export has got."""
        self._looks += 1
        if self._looks <= 0:
            return tr("In the queue.")
        done = min(self._looks, _POLLS)
        log = [f"DEBUG row {row} written" for row in range(10 * done * self._noisy)]
        return "\n".join([f"{100 * done // _POLLS}%", *log])
