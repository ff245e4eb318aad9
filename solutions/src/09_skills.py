# %% [markdown] id="title"
# # Exercises for 09. The system prompt and skills
#
# Run the first cell. Then, for each exercise, write the function and run the `check` under it. If you are stuck, run `hint("09.1")` in a new cell, with that exercise's number: each run gives one more hint. Everything here uses the simulator, so it is free.
#
# [Back to the lesson](lesson:09_skills)

# %% id="setup"
from course_lib import check, connect, hint, model_id, record, set_language
from course_lib.memory import Skills
from course_lib.scenarios.desk_skills import skills_folder
from course_lib.views import show

set_language(_("en"))
client = connect("sim")
MODEL = model_id("balanced")
LOAD_SKILL = {
    "name": "load_skill",
    "description": _("Return the instructions of one skill, by its name in the index."),
    "input_schema": {"type": "object", "properties": {"name": {"type": "string"}}, "required": ["name"]},
}


def text_of(reply):
    return "".join(block.text for block in reply.content if block.type == "text")

# %% [markdown] id="skill-tool" exercise="09.1" minutes=8
# ## A skill with attachments
#
# The customs skill has grown a table of rates that few questions need. The lesson's idea works one level down: keep the table in a file beside the skill, and load it on demand too.
#
# Write `skill_tool(skills, path)`. `skills` maps each skill's name to its files, `{file name: text}`, one of which is always `"SKILL.md"`. Leave `skills` as it is. The model writes `path`.
#
# | `path` | what to do |
# |---|---|
# | `"customs"` | Return one string: the text of its `SKILL.md`, and the path of each of its other files, such as `customs/rates.md`, but not their text. |
# | `"customs/rates.md"` | Return just that file's text. All that follows the first `/` is the file's name. |
# | an unknown skill, with or without a file | Raise `ValueError` with the names of all the skills. |
# | an unknown file of a known skill | Raise `ValueError` with the names of that skill's files. |
#
# [In the lesson](lesson:09_skills#tool-intro)

# %% id="skill-tool-starter"
def skill_tool(skills, path):
    ...  # your code

# %% id="skill-tool-solution"
def skill_tool(skills, path):
    name, slash, file = path.partition("/")
    if name not in skills:
        raise ValueError(_(f"No such skill. There are: {', '.join(skills)}"))
    files = skills[name]
    if not file:
        others = [_(f"See also {name}/{each}") for each in files if each != "SKILL.md"]
        return "\n".join([files["SKILL.md"], *others])
    if file not in files:
        raise ValueError(_(f"No such file. There are: {', '.join(files)}"))
    return files[file]

# %% id="skill-tool-try"
shelf = {
    "customs": {"SKILL.md": _("The recipient pays the duty."), "rates.md": _("Books 0%, toys 12%.")},
    "preorder": {"SKILL.md": _("We charge when it ships.")},
}
for path in ("customs", "customs/rates.md", "custom", "customs/prices.md"):
    try:
        print(path, "->", repr(skill_tool(shelf, path)))
    except ValueError as error:
        print(path, "-> ValueError:", error)

# %% [markdown] id="skill-tool-hints"
# - First take the path apart into a skill's name and a file's name, which may be empty.
# - path.partition("/") always gives three parts, even when there is no slash or more than one.
# - Check the skill before the file. Each error lists the keys of the dict in which the look-up failed.

# %% [markdown] id="build-index" exercise="09.2" minutes=10
# ## An index on a budget
#
# The index is rent as well, and it grows with every skill. Write `build_index(skills, budget)`, which returns an index of at most `budget` characters, line breaks included.
#
# Each skill is a dict with a `name`, a sentence `about` what it is, and a sentence on `when` to use it.
#
# - Each skill gets one line, in the given order: `- name: about when`. Lines are joined by `"\n"`, with none at the end.
# - While the index is too long, drop the longest `about` that is left, which makes its line `- name: when`. Of equally long ones take any, and drop no more than you must.
# - If it is too long even with every `about` gone, raise `ValueError`.
#
# [In the lesson](lesson:09_skills#attention)

# %% id="build-index-starter"
def build_index(skills, budget):
    ...  # your code

# %% id="build-index-solution"
def build_index(skills, budget):
    lines = {s["name"]: f"- {s['name']}: {s['about']} {s['when']}" for s in skills}
    waiting = sorted(skills, key=lambda s: len(s["about"]))
    while len(index := "\n".join(lines.values())) > budget:
        if not waiting:
            raise ValueError(_("The names and occasions alone exceed the budget."))
        longest = waiting.pop()
        lines[longest["name"]] = f"- {longest['name']}: {longest['when']}"
    return index

# %% id="build-index-try"
entries = [
    {"name": "customs", "about": _("Delivery abroad."), "when": _("Use for duty and import tax.")},
    {"name": "preorder", "about": _("Books that have not been published yet."), "when": _("Use when a release slips.")},
]
print(build_index(entries, 110))  # only preorder should lose its `about`

# %% [markdown] id="build-index-hints"
# - Never cut the finished text. Choose a long or a short line for each skill, and join them afresh.
# - There are two orders here: the one in which lines are printed, and the one in which they are shortened.
# - Sort a copy of the list by the length of `about`. Measure the joined text before each drop, and once more after the last.

# %% [markdown] id="split-prompt" exercise="09.3" minutes=10
# ## Split an overgrown prompt
#
# You have inherited a huge system prompt, and a log of which of its sections each chat really needed. Decide what stays in the prompt, the *core*, and what becomes a skill.
#
# Write `split_prompt(sections, chats)`. A section is a dict with its `name`, its size in `tokens`, the size of its would-be `line` in the index, and `safety`, which is true for a safety rule. A chat is a list of the names that it needed, perhaps with repeats. We count simply:
#
# - In the core, a section costs its `tokens` in every chat.
# - As a skill, it costs its `line` in every chat, plus its `tokens` once in each chat that needs it.
#
# A section becomes a skill if that is strictly cheaper over the whole log, unless it is a safety rule. Return `{"core": [...], "skills": [...]}`, with the names in their given order.
#
# [In the lesson](lesson:09_skills#core-intro)

# %% id="split-prompt-starter"
def split_prompt(sections, chats):
    ...  # your code

# %% id="split-prompt-solution"
def split_prompt(sections, chats):
    split = {"core": [], "skills": []}
    for section in sections:
        needed = sum(section["name"] in chat for chat in chats)
        in_core = section["tokens"] * len(chats)
        as_skill = section["line"] * len(chats) + section["tokens"] * needed
        optional = as_skill < in_core and not section["safety"]
        split["skills" if optional else "core"].append(section["name"])
    return split

# %% id="split-prompt-try"
sections = [
    {"name": "tone", "tokens": 200, "line": 30, "safety": False},
    {"name": "customs", "tokens": 1500, "line": 30, "safety": False},
    {"name": "card-data", "tokens": 400, "line": 30, "safety": True},
]
chats = [["tone"], ["tone", "customs", "customs"], ["tone"]]
print(split_prompt(sections, chats))  # only customs should become a skill

# %% [markdown] id="split-prompt-hints"
# - Each section can be decided alone: work out its two prices over the whole log.
# - Count the chats that need a section, not the times that its name appears.
# - One kind of section stays whatever the prices say. Remember the run in which the model did not see the rule about cards.

# %% [markdown] id="desk-chat" exercise="09.4" minutes=12
# ## The chat that balloons
#
# The support team moved to skills, and long chats became *more* expensive. The answers are right, but even a short follow-up adds hundreds of tokens.
#
# `desk_chat(client, questions, index, bodies)` puts the questions in turn, in one conversation, and returns the list of answers. `bodies` maps a skill's name to its text. Run the next two cells, find the cause, and mend it. There are two cures. Either passes here, but only one holds whatever a model decides to do: once you pass, compare with the solution (start the course with `--solutions` to get it).
#
# - No request may carry the same body twice, or a body that no question has needed yet.
# - The model must still have the whole body that each answer needs, and all the earlier questions and answers.
# - Each call of `desk_chat` is a new conversation.
#
# [In the lesson](lesson:09_skills#layers-intro)

# %% id="desk-chat-starter"
def desk_chat(client, questions, index, bodies):
    system = _("You advise the staff of a bookshop. Call load_skill before every answer. Be brief.\n") + index
    messages, answers = [], []
    for question in questions:
        messages.append({"role": "user", "content": question})
        for step in range(5):
            reply = client.messages.create(
                model=MODEL, max_tokens=1024, system=system, tools=[LOAD_SKILL], messages=messages
            )
            messages.append({"role": "assistant", "content": reply.content})
            if reply.stop_reason != "tool_use":
                break
            results = []
            for call in reply.content:
                if call.type == "tool_use":
                    text = bodies[call.input["name"]]
                    results.append({"type": "tool_result", "tool_use_id": call.id, "content": text})
            messages.append({"role": "user", "content": results})
        answers.append(text_of(reply))
    return answers

# %% id="desk-chat-solution"
def desk_chat(client, questions, index, bodies):
    # The prompt ordered the reloads. Mending it saves the extra requests.
    # But a prompt only asks: `loaded` holds even if the model calls again.
    system = _("You advise the staff of a bookshop. Load a skill once, when you need it. Be brief.\n") + index
    messages, answers, loaded = [], [], set()
    for question in questions:
        messages.append({"role": "user", "content": question})
        for step in range(5):
            reply = client.messages.create(
                model=MODEL, max_tokens=1024, system=system, tools=[LOAD_SKILL], messages=messages
            )
            messages.append({"role": "assistant", "content": reply.content})
            if reply.stop_reason != "tool_use":
                break
            results = []
            for call in reply.content:
                if call.type == "tool_use":
                    name = call.input["name"]
                    text = _("Already loaded: see above.") if name in loaded else bodies[name]
                    loaded.add(name)
                    results.append({"type": "tool_result", "tool_use_id": call.id, "content": text})
            messages.append({"role": "user", "content": results})
        answers.append(text_of(reply))
    return answers

# %% id="desk-chat-try"
skills = Skills(skills_folder())
bodies = {path.parent.name: skills.load_skill(path.parent.name) for path in skills_folder().glob("*/SKILL.md")}
asked = [_("A book came with a torn cover."), _("And if it is wet?"), _("And if the box was crushed?")]
with record() as recording:
    desk_chat(client, asked, skills.prompt(), bodies)
print(_("input tokens:"), [each.response["usage"]["input_tokens"] for each in recording.exchanges])
show(recording)

# %% [markdown] id="desk-chat-hints"
# - Count the calls in the trace, and compare their results. Did the second one bring anything new?
# - The model is not being stupid. Read all that it is told, as literally as it does.
# - There are two cures: change what the model is told, or answer a repeated call with a short note. A record of what is loaded must last as long as the history, and no longer.

# %% [markdown] id="next"
# **Next:** [lesson 10](lesson:10_resume_and_fork). Or back to the [contents](lesson:contents).
