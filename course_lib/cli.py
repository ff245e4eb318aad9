"""The `course` command. Each subcommand imports what it needs, so that `--help` is quick."""

import argparse
import io
import os
import signal
import sys
from contextlib import ExitStack
from pathlib import Path

from .errors import CourseError
from .export import command as exports
from .language import languages, set_language, tr

__all__ = ["main"]

_DEFAULT_FOLDER = Path("my-course")


def _folder(arguments: argparse.Namespace) -> Path:
    """The student's folder: the one named, the one that we are in, or my-course here. Sets the language to match."""
    from .student import folder, progress

    named = getattr(arguments, "dir", None)
    place: Path = named.expanduser() if named else progress.home(Path.cwd()) or _DEFAULT_FOLDER
    set_language(arguments.lang or folder.language_of(place))
    return place


def _start(arguments: argparse.Namespace) -> bool:
    from .student import folder, lab

    place = _folder(arguments)
    print(*folder.fill(place, solutions=arguments.solutions), sep="\n", flush=True)
    lab.open_lab(place, arguments.port, not arguments.no_browser)
    return True


def _check(arguments: argparse.Namespace) -> bool:
    from .student import check_files, feedback, folder, progress

    sound = True
    for given in arguments.paths:
        found = [path for path in sorted(given.rglob("*.ipynb")) if ".ipynb_checkpoints" not in path.parts]
        for path in found or [given]:
            in_folder = path.parent.name if path.parent.name in languages() else None
            set_language(arguments.lang or in_folder or folder.language_of(progress.home(path)))
            try:
                checked = check_files.check_file(path, arguments.lang)
            except CourseError as error:
                print(f"✗ {error}")
                sound = False
                continue
            set_language(checked.language)
            verdicts = checked.verdicts
            print(path, *(feedback.report(number, verdict) for number, verdict in verdicts.items()), sep="\n")
            sound &= all(verdict.passed for verdict in verdicts.values())
    return sound


def _progress(arguments: argparse.Namespace) -> bool:
    from .student import catalog, first_answers, progress

    place = _folder(arguments)
    if (home := progress.home(place)) is None:
        print(tr("There is no course in {place} yet: run `course start`.", place=place))
    passed, first = progress.load(home), first_answers.load(place)
    for lesson in catalog.lessons():
        print(lesson["title"])
        for each in lesson["exercises"]:
            print(f"  {progress.mark(passed, each['id'])} {each['id']} {each['title']}")
        if answered := first_answers.summary(lesson, first):
            print(f"  {answered}")
    print(progress.summary(passed))
    return True


def _doctor(arguments: argparse.Namespace) -> bool:
    from .student.doctor import examine

    _folder(arguments)
    return examine()


def _serve(arguments: argparse.Namespace) -> bool:
    from .backends.clients import simulator
    from .backends.server import Server

    _folder(arguments)
    try:
        server = Server(simulator(), arguments.port)
    except OSError as error:
        raise CourseError(
            tr(
                "Can't listen on port {port}: {cause}. Choose another with --port.",
                port=arguments.port,
                cause=error.strerror,
            )
        ) from None
    with server:
        print(tr("The simulator is at {url} and takes any API key. Ctrl-C stops it.", url=server.url), flush=True)
        try:
            server.serve_forever()
        except KeyboardInterrupt:
            print(tr("Stopped."))
    return True


def _leave(number: int, frame: object) -> None:
    """Unwind, so that children are ended. A second signal must not cut that short."""
    signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt


def _stress(arguments: argparse.Namespace) -> bool:
    from .stress.command import stress_command
    from .stress.faults import chosen
    from .student.passed import agent_file

    place = _folder(arguments)
    faults = chosen(None if arguments.cases is None else arguments.cases.split(","))
    if arguments.list:
        print(*(f"{fault.lesson} {fault.name:18} {fault.title}" for fault in faults), sep="\n")
        return True
    command = arguments.command[1:] if arguments.command[:1] == ["--"] else arguments.command
    if command and arguments.file:
        raise CourseError(
            tr("Name one agent: `course stress -- COMMAND`, or `course stress --file FILE` for its my_agent.")
        )
    if not command:
        path = agent_file(place, arguments.file)
        if path != arguments.file:
            print(tr("The agent is the my_agent of {path}.", path=path), flush=True)
        command = [sys.executable, "-P", "-m", "course_lib.student.stress_file", str(path)]
    before = {number: signal.signal(number, _leave) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        card = stress_command(command, faults, arguments.timeout, arguments.jobs, lambda each: print(each, flush=True))
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
    if skipped := sum(score.code == "not-run" for score in card.scores):
        print(tr("Cases not run: {skipped}. Mend `plain` first.", skipped=skipped))
    print("\n" + card.summary)
    return not card.failures


def _build(arguments: argparse.Namespace) -> bool:
    from .authoring.build import build

    stale = build(Path.cwd(), arguments.lessons, check=arguments.check)
    for path in stale:
        print("stale:" if arguments.check else "wrote", path.as_posix())
    if not stale:
        print("Everything is up to date.")
    return not (stale and arguments.check)


def _grade(arguments: argparse.Namespace) -> bool:
    from .grading.command import grade_class

    set_language(arguments.lang)
    options = {name: value for name, value in vars(arguments).items() if name not in ("run", "lang", "own")}
    with ExitStack() as stack:
        if arguments.own:
            from .grading.own_exercises import loaded

            options["own"] = stack.enter_context(loaded(arguments.own))
        print(grade_class(**options))
    return True


def _exercise(arguments: argparse.Namespace) -> bool:
    from .grading.own_exercises import build, new

    set_language(arguments.lang)
    print(new(arguments.folder) if arguments.action == "new" else build(arguments.folder, arguments.out))
    return True


def _path(text: str) -> Path:
    return Path(text).expanduser()


def _jobs(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 60:
        raise argparse.ArgumentTypeError("give a number from 1 to 60")
    return int(text)


def _export(arguments: argparse.Namespace) -> bool:
    out = (arguments.out or Path("export", f"{arguments.target}-{arguments.lang}")).expanduser()
    count = exports.export(arguments.target, arguments.lang, out)
    print(f"Files written to {out}: {count}.")
    return True


def _publish(arguments: argparse.Namespace) -> bool:
    from .export.stepik.publish import publish_course

    set_language(arguments.lang)
    state = (arguments.state or Path(f"stepik-{arguments.lang}.json")).expanduser()
    options = {"dry_run": arguments.dry_run, "delete_steps": arguments.delete_steps}
    publish_course(arguments.url, state, **options, report=lambda line: print(line, flush=True))
    return True


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError("a port is a number from 0 to 65535")
    return int(text)


def _count(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) <= 3600:
        raise argparse.ArgumentTypeError("expected a whole number from 1 to 3600")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="course", description="A course on how LLM agents work.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    made = {}
    for run, text in (
        (_start, "copy the course into your own folder and open it in JupyterLab"),
        (_check, "check exercise notebooks or .py files; exits 0 only if all pass"),
        (_grade, "grade a class: a table of marks, a page for each student and a report"),
        (_exercise, "set exercises of your own, with private solutions"),
        (_progress, "show what is done and what is next"),
        (_doctor, "say what is wrong with the set-up and how to mend it"),
        (_serve, "serve the simulator on 127.0.0.1, for any SDK"),
        (_stress, "run your own agent through the faults of real ones; exits 0 only if all pass"),
        (_build, "make the notebooks from their sources"),
        (_export, "write the course in another platform's format"),
        (_publish, "create the course on Stepik, or bring it up to date"),
    ):
        made[run] = commands.add_parser(run.__name__[1:], help=text, description=text)
        made[run].set_defaults(run=run)
    for run in (_start, _check, _progress, _doctor, _serve, _stress):
        made[run].add_argument("--lang", choices=languages(), help="default: the language of your course folder, or en")
    for run in (_start, _progress):
        made[run].add_argument("--dir", type=Path, help="default: the course folder that you are in, or ./my-course")
    made[_start].add_argument("--port", type=_port, help="default: 8888, or the next free one")
    made[_start].add_argument("--no-browser", action="store_true", help="only print the address")
    made[_start].add_argument("--solutions", action="store_true", help="copy the solutions too")
    made[_check].add_argument("paths", nargs="+", type=Path, metavar="PATH", help="a file, or a folder of notebooks")
    option = made[_grade].add_argument
    option("source", type=_path, metavar="PATH", help="a folder of notebooks or of students' folders, or a zip of them")
    option("--out", type=_path, default=Path("grades.csv"), metavar="FILE.csv", help="default: grades.csv")
    option("--lessons", help="what was set, such as 03 or 01,04-06; default: what most of the class handed in")
    option("--lang", choices=languages(), default="en", help="of the report and the notes; default: en")
    option("--jobs", type=_jobs, metavar="N", help="files to check at once; default: one for each core, up to 8")
    option("--delimiter", choices=(",", ";"), default=",", metavar="CHAR", help="';' if your Excel expects it")
    option("--gradebook", type=_path, metavar="FILE", help="a sheet from Moodle, Canvas or Blackboard to fill in")
    option("--column", metavar="NAME", help="the assignment, if the sheet has several")
    option("--replace-marks", action="store_true", help="also where the sheet already has a mark")
    option("--with", dest="own", type=_path, metavar="FOLDER", help="your own exercises; see `course exercise`")
    option = made[_exercise].add_argument
    option("action", choices=("new", "build"), help="write an example; or prove the exercises, and make the notebooks")
    option("folder", type=_path, metavar="FOLDER", help="holds your sets of exercises: hw1, hw2...")
    option("--out", type=_path, default=Path("handouts"), metavar="DIR", help="for the notebooks; default: ./handouts")
    option("--lang", choices=languages(), default="en", help="of this command and of a new set's checks; default: en")
    made[_serve].add_argument("--port", type=_port, default=8765, help="default: 8765; 0 takes any free one")
    add = made[_stress].add_argument
    add("--file", type=Path, help="a notebook or a script whose my_agent is run; default: your my_agent.py")
    add("--cases", metavar="A,B", help="names of cases or numbers of lessons; default: all")
    add("--list", action="store_true", help="only list the cases")
    add("--timeout", type=_count, default=30, metavar="SECONDS", help="for one case; default: 30")
    add("--jobs", type=_count, default=min(os.cpu_count() or 1, 8), metavar="N", help="default: one a core, up to 8")
    add("command", nargs=argparse.REMAINDER, metavar="-- COMMAND", help="an agent in any language; see below")
    made[_stress].epilog = (
        "COMMAND is started once for each case. It reads the task from the variable STRESS_TASK and the tools, as "
        "JSON, from STRESS_TOOLS, and sends its requests to ANTHROPIC_BASE_URL, with a limit of 31 to 200 steps. "
        'To run a tool it posts {"name": ..., "input": {...}} to STRESS_TOOL_URL, and gets {"output": ...} or '
        '{"error": {"type": ..., "message": ...}}. It ends by printing {"status": ..., "text": ...} on one line; '
        'the status of a finished run is "done".'
    )
    made[_build].add_argument("lessons", nargs="*", metavar="LESSON", help="such as 08 11; default: all that changed")
    made[_build].add_argument("--check", action="store_true", help="write nothing, and fail if anything is stale")
    add = made[_export].add_argument
    add("target", choices=exports.TARGETS)
    add("--lang", choices=languages(), default="en", help="default: en")
    add("--out", type=Path, metavar="DIR", help="default: ./export/TARGET-LANG")
    add = made[_publish].add_argument
    add("target", choices=["stepik"])
    add("--lang", choices=languages(), default="en", help="default: en")
    add("--dry-run", action="store_true", help="only say what would change; needs no account")
    add("--delete-steps", action="store_true", help="go on even if students' results on a step would be lost")
    add("--state", type=Path, metavar="FILE", help="where to note what has been made; default: ./stepik-LANG.json")
    add("--url", default="https://stepik.org", help="default: %(default)s")
    return parser


def main(argv: list[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")  # a pipe on Windows would refuse ✓ and Cyrillic
    # Jupyter imports jsonschema, which takes two seconds over this optional grammar that no notebook needs.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    arguments = _parser().parse_args(argv)
    try:
        return 0 if arguments.run(arguments) else 1
    except (CourseError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
