# %% [markdown] id="statement" minutes=10
# ## Split an overgrown prompt
#
# You have inherited a huge system prompt, and a log of which of its sections each chat really needed. Decide what stays in the prompt, the *core*, and what becomes a skill.
#
# Write `split_prompt(sections, chats)`. A section is a dict with its `name`, its size in `tokens`, the size of the `line` that it would take in the index, and `safety`, which is true for a safety rule. A chat is a list of the names of the sections that it needed, perhaps with repeats. We count simply:
#
# - In the core, a section costs its `tokens` in every chat.
# - As a skill, it costs its `line` in every chat, plus its `tokens` once in each chat that needs it.
#
# A section becomes a skill if that is strictly cheaper over the whole log, unless it is a safety rule. Return `{"core": [...], "skills": [...]}`, with the names in their given order.
#
# [In the lesson](lesson:09_skills#core-intro)

# %% id="starter"
def split_prompt(sections, chats):
    ...  # your code

# %% id="solution"
def split_prompt(sections, chats):
    split = {"core": [], "skills": []}
    for section in sections:
        needed = sum(section["name"] in chat for chat in chats)
        in_core = section["tokens"] * len(chats)
        as_skill = section["line"] * len(chats) + section["tokens"] * needed
        optional = as_skill < in_core and not section["safety"]
        split["skills" if optional else "core"].append(section["name"])
    return split

# %% id="try"
sections = [
    {"name": "tone", "tokens": 200, "line": 30, "safety": False},
    {"name": "customs", "tokens": 1500, "line": 30, "safety": False},
    {"name": "card-data", "tokens": 400, "line": 30, "safety": True},
]
chats = [["tone"], ["tone", "customs", "customs"], ["tone"]]
print(split_prompt(sections, chats))  # only customs should become a skill

# %% [markdown] id="hints"
# - Each section can be decided alone: work out its two prices over the whole log.
# - Count the chats that need a section, not the times that its name appears.
# - One kind of section stays whatever the prices say. Remember the run in which the model did not see the rule about cards.
