"""A test that fails now and then, and the suspects."""

from ...language import tr


class FlakyTest:
    def __init__(self) -> None:
        self._suspects = tr("cache, clock, locale, network, threads").split(", ")
        question = tr("Why is test_cart flaky? Suspects: ")
        self.task = question + ", ".join(self._suspects) + "."
        self.tried: list[str] = []

    def try_without(self, suspect: str) -> str:
        """Run the test many times with one suspect switched off, and report on the runs."""
        self.tried.append(suspect)
        cured = suspect == self._suspects[-1]
        runs = [f"test_cart #{i}: {'ok' if cured or i % 7 else 'FAILED'}" for i in range(1, 51)]
        return "\n".join([tr("confirmed") if cured else tr("ruled out"), *runs])
