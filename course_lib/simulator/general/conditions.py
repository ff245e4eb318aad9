"""Whether the condition of a clause holds, by a result that is there or by a call made to find out."""

from . import results
from .calls import Unsure
from .choice import reader_for
from .clauses import Clause
from .steps import Steps
from .tokens import COMPARISONS, Token
from .vocabulary import GET


class Conditions:
    def __init__(self, steps: Steps) -> None:
        self.steps, self.calls = steps, steps.calls
        self._verdicts: dict[tuple[Token, ...], bool | None] = {}

    def allow(self, clause: Clause) -> bool:
        fields, say = {"condition": clause.condition, "clause": clause.text}, self.steps.context.say
        if clause.test not in self._verdicts:
            self._verdicts[clause.test] = self._judge(clause)
        if (verdict := self._verdicts[clause.test]) is None:
            raise Unsure(say("I can't tell whether “{condition}” holds, so I left “{clause}” undone.", **fields))
        if not verdict:
            self.steps.notes.append(say("“{condition}” does not hold, so I left “{clause}” undone.", **fields))
        return verdict

    def _judge(self, clause: Clause) -> bool | None:
        opener, *claim = clause.test
        if opener.has("otherwise", "so") and self._verdicts:
            verdict = [*self._verdicts.values()][-1]
            return None if verdict is None else verdict == opener.has("so")
        if not any(each.content or each.has(*COMPARISONS) for each in claim):  # "Is it open? If so", "If it is"
            asked = [token for each in self.steps.clauses if not each.test for token in each.tokens]
            claim += [
                each for each in asked if each not in self.steps.used and GET not in each.senses and not each.has("if")
            ]
        elif match := reader_for(claim, clause, self.steps.tools, fresh=not self.calls.done):
            last = self.calls.done[-1] if self.calls.done else None
            given = match.filled.values if match.filled.used - match.filled.guessed else {}
            if (
                not last
                or last.name != match.tool.name
                or any([last.input.get(key)] != each for key, each in given.items())
            ):
                self.steps.take(match, False)
                self.calls.wait()
            claim = [
                each
                for each in claim
                if each not in match.filled.used or (each in match.filled.guessed and not self._was_passed(each))
            ]
        step = self.calls.steps[-1] if self.calls.steps else []
        tool = next((each for each in self.steps.tools if step and each.name == step[0].name), None)
        if tool is None or len(step) != 1 or results.went_wrong(step[0]):
            return None
        verdict = results.holds(claim, tool.vocabulary, step[0])
        return None if verdict is None else verdict != opener.has("unless", "otherwise")

    def _was_passed(self, token: Token) -> bool:
        return any(token.text[:-1] in str(each.input) for each in self.calls.done[-1:])
