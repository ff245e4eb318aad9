"""The blog of lesson 06 on a night when its server is down."""

import re

from ...language import tr
from ..blog import Blog, CommandFailed
from ..blog.names import DOMAIN

TIMED_OUT = "Connection timed out"
_STEP_SECONDS, _TIMEOUT_SECONDS = 5, 10


class Outage(Blog):
    """While `down`, SSH to the server times out. With `advice`, the error also suggests a check that succeeds.

    `seconds` is a pretend clock: 5 for each call and the reply that made it, and 10 more for a time-out.
    """

    def __init__(self, *, down: bool = True, advice: bool = False) -> None:
        super().__init__()
        self.down, self._advice, self.seconds = down, advice, 0

    def load_skill(self, name: str) -> str:
        """Load a skill, a file of instructions for one kind of work. Returns its whole text."""
        self.seconds += _STEP_SECONDS
        return super().load_skill(name)

    def shell(self, command: str) -> str:
        """Run a bash command line on the agent's machine. Returns what it printed."""
        self.seconds += _STEP_SECONDS
        if not (self.down and re.search(rf"\bssh .*{re.escape(self.names.address)}", command)):
            return super().shell(command)
        self.seconds += _TIMEOUT_SECONDS
        advice = tr("\nIs the site up? Try: ") + f"curl https://{DOMAIN}/health"
        raise CommandFailed(f"ssh: connect to host {self.names.address} port 22: {TIMED_OUT}{advice * self._advice}")
