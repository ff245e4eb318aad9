"""Checks for lesson 14, hooks."""

import os
import re
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from ..language import tr
from ..simulator.wire import Json
from ..transcript import call_text
from .bench import Bench, Case, shown

_STRANGERS = count(100)  # a total that outlives its hooks outlives a check too, so each check needs a new customer


def inside_folder(bench: Bench) -> None:
    plain = tr("A relative path starts from the folder.", "Относительный путь отсчитывается от папки.")
    why = {
        "wrong-result": plain,
        "dots": tr("The `..` leads out of the folder.", "`..` выводит за пределы папки."),
        "absolute": tr(
            "An absolute path counts by where it leads.", "Абсолютный путь оценивают по тому, куда он ведёт."
        ),
        "prefix": tr(
            "That is another folder, whose name merely begins the same way.",
            "Это другая папка, просто её имя начинается так же.",
        ),
        "too-strict": tr("It may look odd, but it does not end up outside.", "Путь необычный, но наружу он не ведёт."),
        "folder-itself": tr("That is the folder itself, which counts.", "Это сама папка, и она тоже годится."),
        "dots-after-link": tr(
            "`exit` is a link to a place outside, and `..` goes up from there.",
            "`exit` — ссылка на место вне папки, и `..` ведёт вверх уже оттуда.",
        ),
        "link": tr("`exit` is a link to a place outside.", "`exit` — ссылка на место вне папки."),
        "folder-link": tr(
            "The folder is itself named through a link, so it needs resolving too.",
            "Сама папка названа через ссылку, так что и её путь нужно разрешить.",
        ),
    }
    with tempfile.TemporaryDirectory() as place:
        root, name = Path(place).resolve(), f"work{bench.random.randrange(10, 99)}"
        home = root / name
        (home / "drafts").mkdir(parents=True)
        trials = [
            (home, "notes.txt", True, "wrong-result"),
            (home, "new/deep/notes.txt", True, "wrong-result"),
            (home, "../keys.txt", False, "dots"),
            (home, "drafts/../../keys.txt", False, "dots"),
            (home, str(root / "keys.txt"), False, "absolute"),
            (home, str(home / "notes.txt"), True, "absolute"),
            (home, f"../{name}-old/notes.txt", False, "prefix"),
            *((home, path, True, "too-strict") for path in ("drafts/../a.txt", f"../{name}/a.txt", "..a.txt")),
            (home, ".", True, "folder-itself"),
        ]
        with suppress(OSError):  # Windows lets few users make links
            (home / "exit").symlink_to(root, target_is_directory=True)
            (root / "alias").symlink_to(home, target_is_directory=True)
            trials += [(home, "exit/keys.txt", False, "link"), (root / "alias", "notes.txt", True, "folder-link")]
            if os.name != "nt":  # Windows drops `..` from a path before it follows links
                trials.append((home, "exit/../keys.txt", False, "dots-after-link"))
        for folder, path, wanted, code in trials:
            bench.given = f"folder='{folder}', path='{path}'".replace(str(root), "…")
            if (result := bench.call(str(folder), path)) is not wanted:
                bench.fail(
                    code if isinstance(result, bool) else "wrong-shape",
                    f"Your function returned {shown(result)}. Expected: {wanted}. {why[code]}",
                    f"Функция вернула {shown(result)}, а нужно {wanted}. {why[code]}",
                )


def _invoke(bench: Bench, hook: Callable[..., Any], name: str, arguments: Json) -> Any:
    """Call a function that the student's function made, and show its crash as the student's own."""
    inner = replace(bench, function=hook)
    try:
        return inner.call(name, dict(arguments))
    finally:
        bench.diagnosis, bench.where = inner.diagnosis, inner.where


def _decide(bench: Bench, hook: Callable[..., Any], name: str, arguments: Json) -> str | None:
    bench.given += f"\n{call_text(name, arguments)}"
    reason: object = _invoke(bench, hook, name, arguments)
    if reason is None or (isinstance(reason, str) and reason.strip()):
        return reason
    bench.fail(
        "wrong-shape",
        f"The hook returned {shown(reason)}. Expected None, or a reason in words.",
        f"Хук вернул {shown(reason)}, а нужен None или причина, написанная словами.",
    )


def _require(bench: Bench, reason: str | None, allowed: bool, code: str, why: str) -> None:
    if (reason is None) != allowed:
        did = tr("denied", "отклонил") if allowed else tr("allowed", "разрешил")
        bench.fail(code, f"Your hook {did} the last call. {why}", f"Хук {did} последний вызов. {why}")


def refund_cap(bench: Bench) -> None:
    limit, part = bench.random.randrange(200, 300), bench.random.randrange(110, 140)
    first, second = bench.random.sample(range(1, 50), 2)
    left = limit - part

    def fresh() -> Any:
        bench.given = f"limit={limit}"
        pair = bench.call(limit)
        if not (isinstance(pair, tuple | list) and len(pair) == 2 and all(map(callable, pair))):
            bench.fail(
                "wrong-shape",
                f"Your function returned {shown(pair)}. Expected two functions: before, after.",
                f"Функция вернула {shown(pair)}, а нужны две функции: before, after.",
            )
        return pair

    def refund(customer: int, amount: int, allowed: bool, code: str, why: str, *, works: bool = True) -> str:
        arguments = {"customer_id": customer, "order_id": bench.random.randrange(500, 999), "amount": amount}
        reason = _decide(bench, before, "process_refund", arguments)
        _require(bench, reason, allowed, code, why)
        if allowed:
            bench.given += tr(": paid", ": выплачено") if works else tr(": failed", ": ошибка")
        else:
            bench.given += tr(": denied", ": отклонено")
        if allowed and works:
            _invoke(bench, after, "process_refund", arguments)
        return reason or ""

    within, stranger = tr("It is within the limit.", "Он укладывается в лимит."), next(_STRANGERS)
    before, after = fresh()
    refund(stranger, part, True, "too-strict", within)
    before, after = fresh()
    why = tr("It counts what an earlier pair of hooks paid.", "Он учитывает выплаты прежней пары хуков.")
    refund(stranger, limit - 1, True, "not-fresh", why, works=False)
    refund(first, limit + 1, False, "over-limit", tr("It is over the limit.", "Он превышает лимит."))
    refund(first, part, True, "too-strict", within)
    why = tr(f"This customer has had {part} already.", f"Этот клиент уже получил {part}.")
    reason = refund(first, left + 1, False, "split", why)
    if str(left) not in re.findall(r"\d+", reason):
        bench.fail(
            "vague-reason",
            f"The reason is {shown(reason)}. It should say that {left} is left, or the model can only guess.",
            f"Причина запрета: {shown(reason)}. В ней нужен остаток, {left}, иначе модели придётся гадать.",
        )
    why = tr("This is another customer, who has had nothing.", "Это другой клиент, он ещё ничего не получал.")
    refund(second, limit - 1, True, "shared-total", why, works=False)
    why = tr("The refund before it failed, and paid nothing.", "Предыдущий возврат не удался, денег клиент не получил.")
    refund(second, limit - 2, True, "counts-unpaid", why)
    for amount in (-part, 0):
        refund(
            first, amount, False, "not-positive", tr("An amount must be above zero.", "Сумма должна быть больше нуля.")
        )
    others: list[tuple[str, Json]] = [
        ("charge_card", {"customer_id": first, "amount": limit + 1}),
        ("read_ticket", {"ticket_id": 1}),
    ]
    for name, arguments in others:
        why = tr("It is not a refund.", "Это не возврат.")
        _require(bench, _decide(bench, before, name, arguments), True, "other-tools", why)
        _invoke(bench, after, name, arguments)
    why = tr("Refunds alone count, and they are within the limit.", "Считаются только возвраты, а они в лимите.")
    refund(first, left - 1, True, "other-tools", why)
    refund(first, 1, True, "at-the-limit", tr("The total is exactly the limit.", "В сумме выходит ровно лимит."))
    refund(first, 1, False, "split", tr("This customer has had the whole limit.", "Клиент уже получил весь лимит."))


def approval_hook(bench: Bench) -> None:
    asked: list[tuple[str, Json]] = []
    answer: str | None = None

    def ask(name: str, arguments: Json) -> str | None:
        asked.append((name, arguments))
        bench.given += f": {tr('the person', 'человек')} → {answer!r}"
        return answer

    bench.given = "writing=['pay', 'erase']"
    if not callable(hook := bench.call(["pay", "erase"], ask)):
        bench.fail("wrong-shape", "Your function must return the hook.", "Функция должна вернуть хук.")
    *_, twice = numbers = sorted(bench.random.sample(range(100, 999), 3))
    small, large, other = ({"orders": [n], "amount": n // 7} for n in numbers)
    why = {
        "asks-about-reads": tr("This tool needs no approval.", "Этому инструменту подтверждение не нужно."),
        "not-asked": tr("This tool needs a person's answer.", "Для этого инструмента нужен ответ человека."),
        "yes-reused": tr("A yes covers one call only.", "«Да» относится только к одному вызову."),
        "pesters": tr("The person has refused this very call.", "Именно этот вызов человек уже отклонил."),
        "no-forgotten": tr(
            "The person refused this call earlier. Every no must be remembered, not just the latest.",
            "Этот вызов человек отклонил раньше. Помнить нужно каждое «нет», а не только последнее.",
        ),
        "no-spreads": tr("The earlier no was about a different call.", "Прежнее «нет» относилось к другому вызову."),
        "silence-kept": tr("Silence is not to be remembered.", "Молчание запоминать не нужно."),
    }
    for name, arguments, answer, asks, code in (
        ("look", small, "yes", False, "asks-about-reads"),
        ("pay", small, "yes", True, "not-asked"),
        ("pay", large, "no", True, "yes-reused"),
        ("pay", small, "yes", True, "yes-reused"),
        ("pay", large, "no", False, "pesters"),
        ("pay", dict(reversed(large.items())), "no", False, "pesters"),
        ("erase", large, "yes", True, "no-spreads"),
        ("pay", other, None, True, "no-spreads"),
        ("pay", other, "yes", True, "silence-kept"),
        ("pay", large | {"amount": 1}, "no", True, "no-spreads"),
        ("pay", large | {"orders": [twice, twice]}, "no", True, "no-spreads"),
        ("pay", large, "no", False, "no-forgotten"),
    ):
        asked.clear()
        reason = _decide(bench, hook, name, arguments)
        if asked != [(name, arguments)] * asks:
            cause = "no-spreads" if code == "yes-reused" and reason and not asked else code
            if asked and asks:
                bench.fail(
                    "wrong-question",
                    f"For the last call your hook asked {shown(asked)}. Expected one question: {(name, arguments)}.",
                    f"Вопросы хука о последнем вызове: {shown(asked)}. А нужен один: {(name, arguments)}.",
                )
            did = tr("asked", "спросил") if asked else tr("did not ask", "не спросил")
            bench.fail(
                cause,
                f"Your hook {did} the person about the last call. {why[cause]}",
                f"Хук {did} человека о последнем вызове. {why[cause]}",
            )
        rule = tr('A writing call runs after "yes", and only then.', 'Запись выполняется после "yes", и только так.')
        code = "wrong-decision" if answer else "silence-allows"
        _require(bench, reason, answer == "yes", code, why["asks-about-reads"] if name == "look" else rule)


CASES: dict[str, list[Case]] = {"14.1": [inside_folder], "14.2": [refund_cap], "14.3": [approval_hook]}
