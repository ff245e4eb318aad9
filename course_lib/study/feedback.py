"""`check` and `hint`, as a student calls them in a notebook."""

import ast
import inspect
import os
import textwrap
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..checks.runner import Verdict, judge
from ..errors import CourseError
from ..language import LANGUAGES, tr
from . import catalog, progress, try_it

_hints_given: Counter[str] = Counter()
try_it.register()  # every exercise notebook imports `check` first


def check(exercise: str, function: Callable[..., Any]) -> None:
    """Try a function on the simulator, whatever the backend, and say how it did.

    With COURSE_STRICT=1 an unsolved exercise raises, so that its cell fails.
    """
    verdict = assess(exercise, function)
    progress.note(Path.cwd(), exercise, verdict)
    if not verdict.passed and os.environ.get("COURSE_STRICT", "").strip() not in ("", "0"):
        raise CourseError(report(exercise, verdict))
    print(report(exercise, verdict))


def hint(exercise: str) -> None:
    """Show one more hint for an exercise."""
    hints = catalog.exercise(exercise)["hints"]
    _hints_given[exercise] += 1
    for number, text in enumerate(hints[: _hints_given[exercise]], 1):
        print(tr(f"Hint {number} of {len(hints)}. ", f"Подсказка {number} из {len(hints)}. ") + text)
    if _hints_given[exercise] >= len(hints):
        print(
            tr(
                "That was the last. To get the solutions, start the course again with --solutions.",
                "Это была последняя. Чтобы получить решения, запустите курс заново с ключом --solutions.",
            )
        )


def assess(exercise: str, function: Callable[..., Any]) -> Verdict:
    from ..backends.transport import client_for  # the SDK takes seconds to import, and `hint` has no use for it

    name = catalog.exercise(exercise)["function"]
    if not callable(function):
        message = tr(
            f"Pass the function itself: {name}, with no brackets.", f"Передайте саму функцию: {name}, без скобок."
        )
        return Verdict("not-a-function", message)
    return Verdict("not-started") if _is_starter(exercise, function) else judge(exercise, function, client_for)


def _is_starter(exercise: str, function: Callable[..., Any]) -> bool:
    try:
        written = ast.dump(ast.parse(textwrap.dedent(inspect.getsource(function))))
    except (OSError, TypeError, SyntaxError):
        return False
    starters = [ast.parse(catalog.exercises(language)[exercise]["starter"]) for language in LANGUAGES]
    return any(written == ast.dump(ast.Module(starter.body[-1:], [])) for starter in starters)


def report(exercise: str, verdict: Verdict) -> str:
    name = f"{exercise} {catalog.exercise(exercise)['function']}"
    if verdict.code == "not-started":
        return tr(f"○ {name}: not started.", f"○ {name}: не начато.")
    lines = [tr(f"✓ {name}: passed.", f"✓ {name}: решено.")]
    if not verdict.passed:
        lines = [tr(f"✗ {name}: not yet.", f"✗ {name}: пока нет."), verdict.message]
        for title, text in (
            (tr("Your line", "Ваша строка"), verdict.where),
            (tr("Tried on", "На чём проверяли"), verdict.given),
            (tr("The last history that you sent", "Последняя история, которую вы отправили"), verdict.sent),
            (tr("Your code printed", "Ваш код напечатал"), verdict.printed),
        ):
            lines += [f"\n{title}:\n{textwrap.indent(text, '  ')}"] if text else []
        lines.append(tr(f'\nFor a hint, run hint("{exercise}").', f'\nЗа подсказкой: hint("{exercise}").'))
    if verdict.survived:
        count, total = verdict.survived
        text = tr(
            f"Of the {total} faults that the course throws at an agent, yours handles {count}.",
            f"Из {total} неприятностей, которые курс готовит агенту, ваш справляется с {count}.",
        )
        later = tr(" The rest come in later lessons.", " Остальные — в следующих уроках.")
        lines.append(text + later * (verdict.passed and count < total))
    return "\n".join(lines)
