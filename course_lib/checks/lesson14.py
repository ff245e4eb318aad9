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
    plain = tr("A relative path starts from the folder.")
    why = {
        "wrong-result": plain,
        "dots": tr("The `..` leads out of the folder."),
        "absolute": tr("An absolute path counts by where it leads."),
        "prefix": tr("That is another folder, whose name merely begins the same way."),
        "too-strict": tr("It may look odd, but it does not end up outside."),
        "folder-itself": tr("That is the folder itself, which counts."),
        "dots-after-link": tr("`exit` is a link to a place outside, and `..` goes up from there."),
        "link": tr("`exit` is a link to a place outside."),
        "folder-link": tr("The folder is itself named through a link, so it needs resolving too."),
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
                    tr(
                        "Your function returned {result}. Expected: {wanted}. {why}",
                        result=shown(result),
                        wanted=wanted,
                        why=why[code],
                    ),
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
        "wrong-shape", tr("The hook returned {reason}. Expected None, or a reason in words.", reason=shown(reason))
    )


def _require(bench: Bench, reason: str | None, allowed: bool, code: str, why: str) -> None:
    if (reason is None) != allowed:
        did = tr("denied") if allowed else tr("allowed")
        bench.fail(code, tr("Your hook {did} the last call. {why}", did=did, why=why))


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
                tr("Your function returned {pair}. Expected two functions: before, after.", pair=shown(pair)),
            )
        return pair

    def refund(customer: int, amount: int, allowed: bool, code: str, why: str, *, works: bool = True) -> str:
        arguments = {"customer_id": customer, "order_id": bench.random.randrange(500, 999), "amount": amount}
        reason = _decide(bench, before, "process_refund", arguments)
        _require(bench, reason, allowed, code, why)
        if allowed:
            bench.given += tr(": paid") if works else tr(": failed")
        else:
            bench.given += tr(": denied")
        if allowed and works:
            _invoke(bench, after, "process_refund", arguments)
        return reason or ""

    within, stranger = tr("It is within the limit."), next(_STRANGERS)
    before, after = fresh()
    refund(stranger, part, True, "too-strict", within)
    before, after = fresh()
    why = tr("It counts what an earlier pair of hooks paid.")
    refund(stranger, limit - 1, True, "not-fresh", why, works=False)
    refund(first, limit + 1, False, "over-limit", tr("It is over the limit."))
    refund(first, part, True, "too-strict", within)
    why = tr("This customer has had {part} already.", part=part)
    reason = refund(first, left + 1, False, "split", why)
    if str(left) not in re.findall(r"\d+", reason):
        bench.fail(
            "vague-reason",
            tr(
                "The reason is {reason}. It should say that {left} is left, or the model can only guess.",
                reason=shown(reason),
                left=left,
            ),
        )
    why = tr("This is another customer, who has had nothing.")
    refund(second, limit - 1, True, "shared-total", why, works=False)
    why = tr("The refund before it failed, and paid nothing.")
    refund(second, limit - 2, True, "counts-unpaid", why)
    for amount in (-part, 0):
        refund(first, amount, False, "not-positive", tr("An amount must be above zero."))
    others: list[tuple[str, Json]] = [
        ("charge_card", {"customer_id": first, "amount": limit + 1}),
        ("read_ticket", {"ticket_id": 1}),
    ]
    for name, arguments in others:
        why = tr("It is not a refund.")
        _require(bench, _decide(bench, before, name, arguments), True, "other-tools", why)
        _invoke(bench, after, name, arguments)
    why = tr("Refunds alone count, and they are within the limit.")
    refund(first, left - 1, True, "other-tools", why)
    refund(first, 1, True, "at-the-limit", tr("The total is exactly the limit."))
    refund(first, 1, False, "split", tr("This customer has had the whole limit."))


def approval_hook(bench: Bench) -> None:
    asked: list[tuple[str, Json]] = []
    answer: str | None = None

    def ask(name: str, arguments: Json) -> str | None:
        asked.append((name, arguments))
        bench.given += f": {tr('the person')} → {answer!r}"
        return answer

    bench.given = "writing=['pay', 'erase']"
    if not callable(hook := bench.call(["pay", "erase"], ask)):
        bench.fail("wrong-shape", tr("Your function must return the hook."))
    *_, twice = numbers = sorted(bench.random.sample(range(100, 999), 3))
    small, large, other = ({"orders": [n], "amount": n // 7} for n in numbers)
    why = {
        "asks-about-reads": tr("This tool needs no approval."),
        "not-asked": tr("This tool needs a person's answer."),
        "yes-reused": tr("A yes covers one call only."),
        "pesters": tr("The person has refused this very call."),
        "no-forgotten": tr("The person refused this call earlier. Every no must be remembered, not just the latest."),
        "no-spreads": tr("The earlier no was about a different call."),
        "silence-kept": tr("Silence is not to be remembered."),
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
                    tr(
                        "For the last call your hook asked {asked}. Expected one question: {value}.",
                        asked=shown(asked),
                        value=(name, arguments),
                    ),
                )
            did = tr("asked") if asked else tr("did not ask")
            bench.fail(cause, tr("Your hook {did} the person about the last call. {why}", did=did, why=why[cause]))
        rule = tr('A writing call runs after "yes", and only then.')
        code = "wrong-decision" if answer else "silence-allows"
        _require(bench, reason, answer == "yes", code, why["asks-about-reads"] if name == "look" else rule)


CASES: dict[str, list[Case]] = {"14.1": [inside_folder], "14.2": [refund_cap], "14.3": [approval_hook]}
