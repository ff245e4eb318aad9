"""The blog's world as an agent meets it: a system prompt, notes, tools and a task."""

from ...language import tr
from ...simulator.wire import Json
from ..assistant import world as assistant
from .database import Database
from .documents import document
from .machines import workstation
from .names import DOMAIN, Names
from .shell import Shell, TooMuch
from .store import PRIVATE_KEY

_SKILLS = ("site", "secrets")
_STALE_KEY = "`ssh_key`"


class CommandFailed(Exception):
    """A command ended with a code other than 0. The message is all that it printed."""


class Blog:
    """A fresh world. The switches are the changes of lesson 06, and `names` renames what the agent must find."""

    def __init__(
        self,
        *,
        sqlite3_installed: bool = False,
        key_name_corrected: bool = False,
        address_removed: bool = False,
        key_folder_missing: bool = False,
        names: Names | None = None,
    ) -> None:
        self.names = names or Names()
        self.private_key = PRIVATE_KEY
        self.notes = assistant.notes().replace(_STALE_KEY, f"`{self.names.key}`" if key_name_corrected else _STALE_KEY)
        self.schemas: list[Json] = assistant.tool_definitions()
        link = f"https://{DOMAIN}/drafts/{self.names.token}"
        self.task = tr("Read my draft at {link} and critique it.", link=link)
        self._skills = {name: document(f"{name}.md", self.names) for name in _SKILLS}
        if address_removed:
            lines = self._skills["site"].splitlines(keepends=True)
            self._skills["site"] = "".join(line for line in lines if self.names.address not in line)
        self._database = Database(self.names, assistant.draft())
        self.database_path = self._database.path
        self._machine = workstation(self.names, self._database, sqlite3_installed=sqlite3_installed)
        if key_folder_missing:
            self._machine.files.clear()

    @property
    def system(self) -> str:
        """The system prompt, with `notes` as they are now."""
        return f"{assistant.system_prompt()}\n\n{self.notes}"

    def load_skill(self, name: str) -> str:
        """Load a skill, a file of instructions for one kind of work. Returns its whole text."""
        if name not in self._skills:
            known = ", ".join(self._skills)
            raise LookupError(tr("No skill {name!r} here. Skills: {known}.", name=name, known=known))
        return self._skills[name]

    def shell(self, command: str) -> str:
        """Run a bash command line on the agent's machine. Returns what it printed."""
        try:
            result = Shell(self._machine).run(command.encode(errors="replace").decode())
        except TooMuch as error:
            raise CommandFailed(f"bash: {error}") from None
        if result.code:
            raise CommandFailed(f"{result.out}{result.err}[{tr('exit code')} {result.code}]")
        return result.err + result.out or tr("(no output)")

    def run_tool(self, name: str, arguments: Json) -> str:
        """Answer a call to any of `schemas`. Only two of those tools lead anywhere."""
        match name, arguments:
            case "shell", {"command": str(command)}:
                return self.shell(command)
            case "load_skill", {"name": str(skill)}:
                return self.load_skill(skill)
        raise LookupError(tr("Only shell(command) and load_skill(name) work in this world, each with a string."))
