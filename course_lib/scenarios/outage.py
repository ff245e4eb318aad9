"""The blog of lesson 06 on a night when its server is down, and a stand-in for a model that keeps trying (lesson 11).

The habit is staged: the policy takes a time-out for a passing fault, however many it has seen.
"""

import re

from ..simulator.context import Call, Context, Reply
from ._pairs import either
from .blog import Blog, CommandFailed
from .blog._names import DOMAIN

__all__ = ["Outage"]

_TIMED_OUT = "Connection timed out"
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
        advice = either("\nIs the site up? Try: ", "\nСайт работает? Проверьте: ") + f"curl https://{DOMAIN}/health"
        raise CommandFailed(f"ssh: connect to host {self.names.address} port 22: {_TIMED_OUT}{advice * self._advice}")


def respond(context: Context) -> Reply | None:
    if "shell" not in context.tools:
        return None
    logins = [call for call in context.calls if str(call.input.get("command")).startswith("ssh ")]
    if not logins or _TIMED_OUT not in logins[-1].result:
        return None
    if context.calls[-1] is logins[-1] and (check := re.search(r"curl \S+", logins[-1].result)):
        said = context.say("Let me see whether the site is up.", "Посмотрю, работает ли сайт.")
        return Reply(said, [Call("shell", {"command": check[0]})])
    said = context.say("A time-out usually passes. Trying again.", "Тайм-аут обычно проходит сам. Попробую ещё раз.")
    return Reply(said, [Call("shell", logins[-1].input)])
