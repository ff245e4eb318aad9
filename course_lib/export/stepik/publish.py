"""`course publish stepik`: first the sections and lessons, so that every link has an address, and then the steps."""

import os
from collections.abc import Callable
from contextlib import closing
from itertools import count
from pathlib import Path

from ...checks.folders import COURSE
from ...errors import CourseError
from ...language import current_language
from .api import Stepik
from .course import plan
from .remote import Remote
from .state import State
from .steps import Course, Lesson, Step

_NAMES = {"courses": "course", "sections": "sections", "lessons": "lessons", "step-sources": "steps"}
_CREDENTIALS = ("STEPIK_CLIENT_ID", "STEPIK_CLIENT_SECRET")


def publish_course(
    url: str, state_path: Path, *, dry_run: bool, delete_steps: bool = False, report: Callable[[str], None]
) -> None:
    url = url.rstrip("/")
    state = State(state_path, url, current_language())
    if dry_run:
        report("A dry run: nothing is sent or saved.")
        return publish(plan(COURSE), Remote(None, state), url, report)
    credentials = [os.environ.get(name, "").strip() for name in _CREDENTIALS]
    if not all(credentials):
        raise CourseError(f"Set {' and '.join(_CREDENTIALS)}. docs/instructors/stepik.md says where to get them.")
    with closing(Stepik(url, *credentials)) as api:
        course = plan(COURSE)
        try:
            publish(course, Remote(api, state), url, report, delete_steps)
        except CourseError as error:
            resume = f"\nWhat is done so far is noted in {state_path}. The same command goes on from there."
            raise CourseError(f"{error}{resume * bool(state.made and state_path.exists())}") from None


def publish(
    course: Course, remote: Remote, url: str, report: Callable[[str], None], delete_steps: bool = False
) -> None:
    if (doomed := _doomed(course, remote.state)) and not delete_steps:
        said = "\n  ".join(["Students' results on these steps would be lost. To go on, add --delete-steps:", *doomed])
        if remote.api:
            raise CourseError(said)
        report(said)
    course_id = _frame(course, remote)
    positions = {lesson.key: _make_room(lesson, remote) for lesson in course.lessons}
    links: dict[str, str] = {}
    for lesson in course.lessons:
        for step, position in zip(lesson.steps, positions[lesson.key], strict=True):
            address = f"{url}/lesson/{remote.state.made[_key(lesson)].id}/step/{position}"
            for target in (lesson.notebook, *(f"{lesson.notebook}#{cell}" for cell in step.cells)):
                links.setdefault(target, address)
    for lesson in course.lessons:
        before = remote.counts.copy()
        for step, position in zip(lesson.steps, positions[lesson.key], strict=True):
            _send(lesson, step, position, links, remote)
        if changed := sum(
            n for (kind, done), n in (remote.counts - before).items() if kind == "step-sources" and done != "unchanged"
        ):
            report(f"{lesson.title}: {changed} of {len(lesson.steps)} steps")

    planned = {*map(_key, course.lessons), *(f"section/{section.key}" for section in course.sections)}
    for key, made in remote.state.made.items():
        kind, *rest = key.split("/")
        if made.id and key not in planned and (kind, len(rest)) in (("lesson", 2), ("section", 1)):
            report(f"No longer in the course, and left for you to delete: {kind} {made.id} ({'/'.join(rest)}).")
    for resource, name in (_NAMES | {"attachments": "pictures"}).items():
        done = [f"{n} {what}" for (kind, what), n in sorted(remote.counts.items()) if kind == resource and n]
        report(f"{name}: {', '.join(done) or 'none'}")
    if course_id:
        report(f"{url}/course/{course_id}")


def _key(lesson: Lesson, step: Step | None = None) -> str:
    """Stepik can't change a step's kind, so the kind is part of what a step is."""
    return f"lesson/{lesson.key}" + (f"/step/{step.cells[0]}.{step.kind}" if step else "")


def _doomed(course: Course, state: State) -> list[str]:
    """Published steps that take answers, and have left their lesson's part or changed their kind."""
    planned = {_key(lesson, step) for lesson in course.lessons for step in lesson.steps}
    within = tuple(f"{_key(lesson)}/step/" for lesson in course.lessons)
    gone = [key for key, made in state.made.items() if made.id and key.startswith(within) and key not in planned]
    return [key for key in gone if not key.endswith(".text")]


def _frame(course: Course, remote: Remote) -> int:
    def settled(resource: str, key: str, **fields: object) -> int:
        remote.look_up(resource, key)
        return remote.settle(resource, key, fields).id

    language = current_language()
    course_id = settled("courses", "course", title=course.title, summary=course.summary, language=language)
    for number, section in enumerate(course.sections, 1):
        section_id = settled(
            "sections", f"section/{section.key}", title=section.title, course=course_id, position=number
        )
        for position, lesson in enumerate(section.lessons, 1):
            lesson_id = settled("lessons", _key(lesson), title=lesson.title, language=language)
            settled("units", f"{_key(lesson)}/unit", section=section_id, lesson=lesson_id, position=position)
    return course_id


def _make_room(lesson: Lesson, remote: Remote) -> list[int]:
    """Remove our steps that the lesson no longer has. Returns positions for the rest, around other people's steps."""
    made = remote.state.made[_key(lesson)]
    ours = {key: each for key, each in remote.state.made.items() if key.startswith(f"{_key(lesson)}/step/")}
    for each in ours.values():
        if not each.id:
            remote.recover(each, "step-sources", {"lesson": made.id})
    if remote.api:
        there = set(remote.api.get("lessons", made.id)["steps"])
        foreign = there - {each.id for each in ours.values()}
        made.taken = sorted(remote.api.get("step-sources", id)["position"] for id in foreign)
        for each in ours.values():
            if each.id not in there:
                each.id, each.mark = 0, ""
        remote.state.save()
    for key in ours.keys() - {_key(lesson, step) for step in lesson.steps}:
        remote.remove_step(key)
    free = (position for position in count(1) if position not in made.taken)
    return [next(free) for _ in lesson.steps]


def _send(lesson: Lesson, step: Step, position: int, links: dict[str, str], remote: Remote) -> None:
    lesson_id = remote.state.made[_key(lesson)].id
    pictures = {f"picture:{name}": remote.picture(_key(lesson), lesson_id, png) for name, png in step.pictures.items()}
    block = step.block(lambda target: pictures.get(target) or links.get(target) or links.get(target.partition("#")[0]))
    fields = {"lesson": lesson_id, "position": position, "cost": step.cost, "block": block}
    remote.settle("step-sources", _key(lesson, step), fields)
