"""A small repository with failing tests. It lives in memory, and its functions are formulas."""

from ...language import tr
from . import formulas

_SOURCE = """\
def subtotal(price, quantity):
    return price + quantity

def with_discount(total, percent):
    return total + total * percent / 100
"""
_TESTS: list[tuple[str, list[float], float]] = [
    ("subtotal", [12, 3], 36),
    ("subtotal", [5, 1], 5),
    ("with_discount", [200, 10], 180),
    ("with_discount", [80, 0], 80),
]


class Repo:
    def __init__(self, source: str = _SOURCE, tests: list[tuple[str, list[float], float]] = _TESTS) -> None:
        self.files, self._tests = {"shop/cart.py": source}, tests

    def run_tests(self) -> str:
        """Run the repository's tests. Stops at the first failure and describes it."""
        for name, arguments, expected in self._tests:
            got = formulas.call(self.files["shop/cart.py"], name, arguments)
            if got != expected:
                return f"FAILED cart.py: {name}({', '.join(map(str, arguments))}) == {got:g}, expected {expected}"
        return f"{len(self._tests)} passed"

    def read_file(self, path: str) -> str:
        """Read one file of the repository."""
        if path not in self.files:
            known = ", ".join(self.files)
            raise FileNotFoundError(tr("No file {path}. Files: {known}", path=path, known=known))
        return self.files[path]

    def edit_file(self, path: str, old: str, new: str) -> str:
        """Replace a piece of text that occurs exactly once in a file."""
        if self.read_file(path).count(old) != 1:
            raise ValueError(tr("`old` must occur exactly once."))
        self.files[path] = self.files[path].replace(old, new)
        return tr("Saved.")
