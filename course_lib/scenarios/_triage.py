"""Sorting a customer's message to one of three teams."""

import re

from ..simulator.context import Context, Reply
from ..simulator.schema import variants
from ..simulator.wire import compact
from ._reading import mentions, properties, words

TEAMS = ("billing", "delivery", "technical")
_RUSSIAN = {"billing": "бухгалтерия", "delivery": "доставка", "technical": "техподдержка"}
_NAMES = {"billing": "billing|бухгалтери", "delivery": "delivery|доставк", "technical": "technical|техподдержк"}
_SIGNS = {
    "billing": "(over)?charg|discount|coupon|promo|cost|pay|paid|refund|money|card|invoice|price|bill|receipt|subscri|"
    "спис[аы]|плат|оплат|заплат|ден[еь]г|карт|сч[её]т|цен[аыу]|чек|подписк|возврат|скидк|промокод|купон",
    "delivery": "parcel|package|courier|ship|arriv|deliver|track|address|box|torn|"
    "receiv|sent|wrong|late|lost|missing|damag|pages|cover|where|came|получ|присла|где|жду|опазд|потер|страниц|облож|"
    "посылк|курьер|достав|приш[её]?л|привез|трек|адрес|коробк|порван",
    "technical": "app\\b|crash|log(ged|in|s)?\\b|password|error|bug|site|website|button|load|freez|screen|"
    "download|e-?book|open|account|sign|code|work|открыва|скач|электрон|код\\b|работает|"
    "приложен|вылета|парол|ошибк|сайт|кнопк|груз|завис|экран|войти|аккаунт",
}
_ANY_NAME = "|".join(_NAMES.values())
_DEFINITION = re.compile(rf"(?:{_ANY_NAME})\w*\W{{0,3}}(?:\([^)]*\)|(?:[:—–=-]|for\b|if\b)[^;\n.]*)", re.I)
_ONE_WORD = r"(one|single|1)[ -]word|only|just|nothing (else|but)|exactly one|одн\w+ слов|только|ровно"


def instructions(context: Context) -> str:
    return "\n".join([context.system, context.task, compact(context.schema or "")])


def respond(context: Context) -> Reply | None:
    prompt = instructions(context)
    named = sum(mentions(prompt, name) for name in _NAMES.values())
    if named < 2 and not mentions(prompt, r"(which|what) (team|department)|как\w+ (отдел|команд)"):
        return None
    message = context.task
    if len(_DEFINITION.findall(message)) > 1:  # the prompt explains the teams, in the very words that we look for
        message = _DEFINITION.sub("", message)
    if named > 1:
        for name in _NAMES.values():
            message = message if mentions(context.system, name) else re.sub(name, "", message, count=1, flags=re.I)
    scores = {team: sum(mentions(word, signs) for word in words(message)) for team, signs in _SIGNS.items()}
    best = max(TEAMS, key=lambda team: (scores[team], team == "delivery" and mentions(message, "not|never|не\\b")))
    return verdict(context, best if scores[best] else None)


def verdict(context: Context, team: str | None) -> Reply:
    """Name the team as the request asks: in a sentence, in one word, or in a field."""
    say, prompt = context.say, instructions(context)
    name = team if team is None or mentions(prompt, team) else say(team, _RUSSIAN[team])
    data = None
    if fields := properties(context.schema):
        key, field = next(iter(fields.items()))
        allowed = variants(field, context.schema or {})[0].get("enum") or [name or "other"]
        others = [option for option in allowed if not mentions(str(option), _ANY_NAME)]
        data = {key: name if name in allowed else (others or allowed)[0]}
    thought = say("The customer's words point to a team.", "По словам клиента видно, чей это вопрос.")
    if name is None:
        unsure = say("other (no word here is on the simulator's lists)", "другое (этих слов нет в списках симулятора)")
        return Reply(unsure, data=data)
    if mentions(prompt, _ONE_WORD):
        return Reply(name, thought=thought, data=data)
    return Reply(
        say(f"This is one for the {name} team.", f"Это вопрос для отдела «{name}»."), thought=thought, data=data
    )
