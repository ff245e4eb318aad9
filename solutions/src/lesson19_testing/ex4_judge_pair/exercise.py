# %% [markdown] id="statement" minutes=12
# ## A fair hearing
#
# You have changed a prompt, and want to know whether the new summary of a ticket beats the old one. `ask(a, b)` shows a judging model two texts, as A and B, and returns its reply. The judge reasons first, and may change its mind on the way. Only its last non-blank line counts, and that should be `Verdict: A`, `Verdict: B` or `Verdict: tie`, perhaps with spaces around it.
#
# The judge may favour a place, first or second. Write `judge_pair(ask, new, old)`, which asks at most twice and returns:
#
# - `"new"` or `"old"`, if that text wins in both orders;
# - `"unreadable"`, if either reply does not end in a verdict, as when it was cut off;
# - `"tie"` in every other case.
#
# [In the lesson](lesson:19_testing#swap-intro)

# %% id="starter"
def judge_pair(ask, new, old):
    ...  # your code

# %% id="solution"
def judge_pair(ask, new, old):
    def winner(reply, a, b):
        last_line = reply.strip().split("\n")[-1].strip()
        return {"Verdict: A": a, "Verdict: B": b, "Verdict: tie": "tie"}.get(last_line, "unreadable")

    first = winner(ask(new, old), "new", "old")
    second = winner(ask(old, new), "old", "new")
    if "unreadable" in (first, second):
        return "unreadable"
    return first if first == second else "tie"

# %% id="try"
def fair(a, b):
    return "Only one names the order.\nVerdict: " + ("A" if "5021" in a else "B")


def likes_the_first(a, b):
    return "Both will do.\nVerdict: A\n"


def cut_off(a, b):
    return "My first thought was Verdict: A, but on the other"


for ask in (fair, likes_the_first, cut_off):  # should be new, tie, unreadable
    print(ask.__name__, judge_pair(ask, "Order 5021 is late.", "An order is late."))

# %% [markdown] id="hints"
# - Ask twice, with the texts in opposite places. In the second reply, which text does A stand for?
# - Turn each reply into `"new"`, `"old"`, `"tie"` or `"unreadable"` before you compare the two.
# - Strip the reply, take its last line, and strip that. Then demand one of the three exact forms: `in` would also find a verdict that the judge has taken back.
