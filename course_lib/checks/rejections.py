"""From the API's 400 to the mistake behind it."""

import re
from typing import NoReturn

from ..simulator.blocks import merged, of_type
from ..simulator.wire import Json
from .bench import Bench

# What the API's message holds, the code of the diagnosis, and the diagnosis.
_CAUSES = [
    (
        "role 'system'",
        "system-in-messages",
        "the system prompt is among the messages. It has a parameter of its own.",
        "системный промпт оказался среди сообщений. Для него есть отдельный параметр.",
    ),
    (
        "`is_error` is true",
        "empty-error",
        "an error result has no text. Some exceptions have no message, so name the type too.",
        "в результате с ошибкой нет текста. Исключение бывает без сообщения, поэтому указывайте и его тип.",
    ),
    (
        r"content\.\d+\.content: Extra inputs",
        "extra-field",
        "a block that is not a result has the field `content`. Look at a block's `type` before you change it.",
        "поле `content` появилось у блока, который не является результатом. Прежде чем менять блок, проверьте `type`.",
    ),
    (
        r"content\.\d+\.content[.:]",
        "result-not-text",
        "a result's `content` is not a string. Turn the tool's value into text first.",
        "`content` результата — не строка. Сначала превратите значение в текст.",
    ),
    (
        "prefill",
        "ends-with-assistant",
        "the history ends with the model's own message. A user message must follow it.",
        "история кончается сообщением самой модели. После него нужно сообщение user.",
    ),
    (
        "not allowed here|\\.role:",
        "wrong-role",
        "a message has the wrong role. The model's reply goes back as `assistant`, and results go as `user`.",
        "у сообщения не та роль. Ответ модели идёт с ролью `assistant`, результаты — с ролью `user`.",
    ),
    (
        "single result",
        "answered-twice",
        "one call has two results.",
        "на один вызов отправлено два результата.",
    ),
    (
        "non-empty|non-whitespace",
        "empty-message",
        "the history holds an empty message. A reply with nothing in it must not be stored.",
        "в истории есть пустое сообщение. Пустой ответ сохранять нельзя.",
    ),
    (
        "`signature`",
        "history-edited",
        "the earlier part of the conversation has changed. Only append to it, and keep `system` and `tools`.",
        "изменилось начало разговора. Историю можно только дополнять, а `system` и `tools` менять нельзя.",
    ),
    (
        "'additionalProperties' must",
        "open-schema",
        'the schema allows keys that it does not list. Add `"additionalProperties": False` to each object in it.',
        'схема допускает ключи, которых в ней нет. Добавьте `"additionalProperties": False` в каждый её объект.',
    ),
    (
        "Extra inputs",
        "extra-field",
        "the request has a field that the API does not know.",
        "в запросе есть поле, которого API не знает.",
    ),
]


def explain_rejection(bench: Bench, step: int, message: str, request: Json, asked: list[Json]) -> NoReturn:
    def fail(code: str, english: str, russian: str) -> NoReturn:
        said = message.split(". ")[0]
        bench.fail(code, f"Step {step}: {english}\nThe API said: {said}", f"Шаг {step}: {russian}\nОтвет API: {said}")

    if "unexpected `tool_use_id`" in message:
        if any(call["id"] in message for call in asked):
            fail(
                "result-without-call",
                "you sent a result, but the model's reply with that call is not right before it in the history.",
                "результат отправлен, а ответа модели с этим вызовом прямо перед ним в истории нет.",
            )
        fail(
            "wrong-id",
            "a result's `tool_use_id` is not the `id` of any call.",
            "`tool_use_id` результата не совпадает с `id` ни одного вызова.",
        )
    no_results = {"role": "user", "content": []} in request["messages"] and "non-empty content" in message
    if found := re.match(r"messages\.(\d+): " + ("" if no_results else "`tool_use` ids were found without"), message):
        turn, after = [*merged(request["messages"])[max(int(found[1]) - no_results, 0) :], {"content": []}][:2]
        calls, results = len(of_type(turn["content"], "tool_use")), len(of_type(after["content"], "tool_result"))
        if not calls:
            fail(
                "empty-message",
                "you sent an empty list of results, though the model had made no call.",
                "вы отправили пустой список результатов, хотя модель ничего не вызывала.",
            )
        if results == calls:
            fail("results-not-first", "results must come first in their message.", "результаты должны идти первыми.")
        fail(
            "unanswered-call",
            f"the model made {calls} tool call(s), and your next message held {results} `tool_result` block(s). "
            "Every call needs its result.",
            f"вызовов в ответе модели: {calls}, а блоков `tool_result` в вашем следующем сообщении: {results}. "
            "Результат нужен каждому вызову.",
        )
    for sign, code, english, russian in _CAUSES:
        if re.search(sign, message):
            fail(code, english, russian)
    fail("rejected", "the API rejected your request.", "API отклонил ваш запрос.")
