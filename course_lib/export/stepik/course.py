"""The whole course in the current language, from the sources and built notebooks of a checkout."""

from pathlib import Path

from ...authoring import layout
from ...authoring.exercises import lesson_cells
from ...authoring.translation import translated
from ...errors import CourseError
from ...language import current_language, tr
from .exercises import exercise_steps
from .lessons import lessons
from .markup import html
from .steps import MOST_STEPS, Course, Lesson, Section, Step, short_title


def plan(root: Path) -> Course:
    language = current_language()
    course = _opening(root)
    solutions: dict[str, str] = {}
    for source in sorted((root / "lessons" / "src").glob("[0-9]*.py")):
        name, cells = source.stem, translated(source, language, "stepik")
        tasks = lesson_cells(root / "solutions" / "src", name, language, "stepik")
        try:
            parts = lessons(name, cells, root / "lessons" / language / f"{name}.ipynb")
        except CourseError as error:
            raise CourseError(f"{source.name}: {error}") from None
        steps = exercise_steps(tasks, layout.exercises_in(tasks, name, solutions))
        for number, start in enumerate(range(0, len(steps), MOST_STEPS), 1):
            title, some = short_title(layout.title_of(tasks)), steps[start : start + MOST_STEPS]
            parts.append(Lesson(f"{name}/exercises-{number}", f"exercise:{name}", title, some))
        course.sections.append(Section(name, short_title(layout.title_of(cells)), parts))
    return course


def _opening(root: Path) -> Course:
    """The contents page is about notebooks, so only its first paragraph and its note on real models are kept."""
    cells = translated(root / "lessons" / "src" / "contents.py", current_language(), "stepik")
    summary = cells[0].text.split("\n\n")[1]
    here = tr(
        "You can take the whole course here, with nothing to install. "
        "Each piece of code in the lessons is shown with what it printed. "
        "Where the text asks for a prediction, a question follows.\n\nYou write the exercises in the browser. "
        "Define the function, and the check will call it: there is no input to read and nothing to print. If you do "
        "print inside the function, a failed check shows the last lines. You have Python's standard library, and the "
        "`client` that a check passes in talks to a simulator of the API.\n\nTo change the lessons' code, or to try it "
        "on a real model, you need to install the course. The next step is for those who have."
    )
    steps = [Step(["title"], "text", html(f"{summary}\n\n{here}"))]
    steps += [Step([cell.id], "text", html(cell.text.split("\n## ")[0])) for cell in cells if cell.id == "real-model"]
    title = tr("About the course")
    section = Section("about", title, [Lesson("about/part-1", "lesson:contents", title, steps)])
    return Course(short_title(layout.title_of(cells)), summary, [section])
