"""A project whose test command has to be looked up, and can change. Its shell is pretend: nothing is executed."""

from ...language import tr


class Project:
    def __init__(self, test_command: str = "make test", *, leftover: str | None = None) -> None:
        """`leftover` is an earlier command that still works, but misses the new tests, one of which fails."""
        self._outputs = {test_command: "1 failed, 19 passed" if leftover else "12 passed"}
        if leftover:
            self._outputs[leftover] = "12 passed"
        self._files = {
            "README.md": tr("An online shop. See CONTRIBUTING.md."),
            "CONTRIBUTING.md": tr("Run the tests with `{test_command}`.", test_command=test_command),
        }

    def run_command(self, command: str) -> str:
        """Run one command in the project's folder: `ls`, `cat FILE`, or the command that runs its tests."""
        known = {"ls": " ".join(self._files)} | {f"cat {name}": text for name, text in self._files.items()}
        if (output := (known | self._outputs).get(" ".join(command.split()))) is None:
            raise LookupError(tr("{command}: no such command here", command=command))
        return output
