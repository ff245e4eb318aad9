"""Checks for lesson 00, One call."""

import copy

from ..language import tr
from ..simulator.blocks import merged, text_in
from ..simulator.context import Context, Reply
from ..simulator.wire import MESSAGES, Json
from .bench import Bench, Case, shown
from .session import Session, reply_with


def final_text(bench: Bench) -> None:
    for shape in (
        "text",
        "thinking text",
        "thinking text text",
        "thinking text thinking text",
        "text thinking text text text",
        "text redacted_thinking text",
        "",
        "thinking",
        "text thinking",
    ):
        _final_text_of(bench, shape.split())


def _final_text_of(bench: Bench, kinds: list[str]) -> None:
    pieces = [f"{tr('piece', 'кусок')} {bench.random.randrange(100, 999)}." for _ in kinds]
    blocks = [
        {"type": kind, kind.replace("redacted_thinking", "data"): piece}
        for kind, piece in zip(kinds, pieces, strict=True)
    ]
    listed = ", ".join(f"{kind} {piece!r}" for kind, piece in zip(kinds, pieces, strict=True))
    bench.given = tr(f"A reply with the blocks [{listed}].", f"Ответ с блоками [{listed}].")
    start = max((i + 1 for i, kind in enumerate(kinds) if kind != "text"), default=0)
    wanted = "".join(pieces[start:]) or None

    def no_answer(got: object) -> None:
        if wanted is None:
            bench.fail(
                "no-final-text",
                f"This reply does not end with text, so the result must be None. You gave {shown(got)}.",
                f"Этот ответ не заканчивается текстом, значит, нужно вернуть None. У вас получилось {shown(got)}.",
            )

    result = bench.call(
        reply_with(bench, blocks), explain=lambda e: no_answer(e) if isinstance(e, IndexError) else None
    )
    if result == wanted:
        return
    no_answer(result)
    if not isinstance(result, str):
        bench.wrong_result(result, wanted)
    if early := [kind for kind, piece in zip(kinds[:start], pieces, strict=False) if piece in result]:
        bench.fail(
            "thinking-included" if "thinking" in early else "draft-included",
            f"You returned {shown(result)}. Only the text after the last non-text block is final: {wanted!r}.",
            f"Вы вернули {shown(result)}. Окончательный текст — только после нетекстовых блоков: {wanted!r}.",
        )
    if any(piece in result for piece in pieces) and not all(piece in result for piece in pieces[start:]):
        bench.fail(
            "one-block",
            f"You returned {shown(result)}, but the answer is split over several text blocks: {wanted!r}.",
            f"Вы вернули {shown(result)}, но ответ разбит на несколько текстовых блоков: {wanted!r}.",
        )
    bench.wrong_result(result, wanted)


def follow_up(bench: Bench) -> None:
    for _ in range(3):
        _one_follow_up(bench)


def _one_follow_up(bench: Bench) -> None:
    shop, copies, code = (bench.random.randrange(low, 10 * low) for low in (10, 2, 1000))
    system = tr(f"You work in bookshop {shop}.", f"Ты работаешь в книжном магазине №{shop}.")
    first = tr(f"Put {copies} copies aside for me.", f"Отложи для меня книги, {copies} шт.")
    second = tr("Which code did you give me?", "Какой код ты мне назвал?")
    offer = tr(f"Done. Your pickup code is {code}.", f"Готово. Код получения: {code}.")
    bench.given = f"follow_up(client, {system!r}, {first!r}, {second!r})"

    def clerk(context: Context) -> Reply:
        if second not in context.task:
            return Reply(offer)
        told = str(code) in "".join(context.texts("assistant"))
        return Reply(tr(f"It was {code}.", f"Код {code}.") if told else tr("I gave you none.", "Я не называл кода."))

    def audit(session: Session, request: Json) -> None:
        if system not in text_in(request.get("system")):
            bench.fail(
                "system-lost",
                f"Request {session.step} lacks the system prompt in `system`. The model forgets earlier requests.",
                f"В запросе {session.step} нет системного промпта в `system`. Прошлых запросов модель не помнит.",
            )

    session = Session(bench, clerk, audit=audit)
    result = bench.call(session.client, system, first, second)
    session.require_request()
    if len(session.requests) != 2:
        bench.fail(
            "request-count",
            f"You made {len(session.requests)} request(s). It takes two: the second must hold the first one's answer.",
            f"Отправлено запросов: {len(session.requests)}. Нужно два: во втором должен быть ответ на первый.",
        )
    turns = [(turn["role"], text_in(turn["content"])) for turn in merged(session.requests[1]["messages"])]
    if not any(role == "assistant" and offer in text for role, text in turns):
        bench.fail(
            "assistant-turn-lost",
            f"Request 2 has no `assistant` message with the model's first answer, so it said {session.text!r}",
            f"В запросе 2 нет сообщения `assistant` с первым ответом модели, поэтому она сказала: {session.text!r}",
        )
    if turns != [("user", first), ("assistant", offer), ("user", second)]:
        bench.fail(
            "wrong-history",
            "Request 2 must hold three messages: the first question, its answer and the second question.",
            "В запросе 2 должно быть три сообщения: первый вопрос, ответ на него и второй вопрос.",
        )
    if result != session.text:
        bench.wrong_result(result, session.text)


def mend_request(bench: Bench) -> None:
    for authors in (["customer", "shop", "customer"], ["customer", "customer", "shop", "shop", "customer"]):
        rules = tr("Be brief. Rule ", "Отвечай кратко. Правило ") + str(bench.random.randrange(100))
        log = [
            {
                "time": f"10:0{i}",
                "author": author,
                "text": f"{tr('Line', 'Реплика')} {bench.random.randrange(100, 999)}.",
            }
            for i, author in enumerate(authors)
        ]
        bench.given = tr("A chat log with the authors ", "Журнал чата, авторы: ") + ", ".join(authors) + "."
        _judge_request(bench, bench.call(rules, copy.deepcopy(log)), rules, log)


def _judge_request(bench: Bench, request: Json, rules: str, log: list[Json]) -> None:
    bench.require_keys(request, "model", "max_tokens", "messages")
    Session(bench).answer(MESSAGES, request, {})
    turns = merged(request["messages"])
    if any(rules in text_in(turn["content"]) for turn in turns):
        bench.fail(
            "rules-as-message",
            "The 400 is gone, but the rules now pass for a line of the chat. They are the system prompt.",
            "Ошибки 400 больше нет, но правила теперь выглядят как реплика в чате. А это системный промпт.",
        )
    if rules not in text_in(request.get("system")):
        bench.fail("rules-lost", "The 400 is gone, and so are the rules.", "Ошибка 400 пропала, но вместе с правилами.")
    for line in log:
        role = "user" if line["author"] == "customer" else "assistant"
        if not any(turn["role"] == role and line["text"] in text_in(turn["content"]) for turn in turns):
            bench.fail(
                "line-lost",
                f"{line['text']!r} should be in a message with the role `{role}`, and is not.",
                f"{line['text']!r} должна быть в сообщении с ролью `{role}`, но её там нет.",
            )


CASES: dict[str, list[Case]] = {"00.1": [final_text], "00.2": [follow_up], "00.3": [mend_request]}
