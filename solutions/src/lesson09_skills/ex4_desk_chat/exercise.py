# %% [markdown] id="statement" minutes=12
# ## The chat that balloons
#
# The support team moved to skills, and long chats became *more* expensive. The answers are right, but even a short follow-up adds hundreds of tokens.
#
# `desk_chat(client, questions, index, bodies)` asks the questions in turn, in one conversation, and returns the list of answers. `bodies` maps a skill's name to its text. {{Run the cells below,||Read the output below,}} find the cause, and mend it. There are two cures. Either passes here, but only one works no matter what the model does{{: once you pass, compare with the solution (start the course with `--solutions` to get it)||: work out which}}.
#
# - No request may carry the same body twice, or a body that no question has needed yet.
# - The model must still have the whole body that each answer needs, and all the earlier questions and answers.
# - Each call of `desk_chat` is a new conversation.
#
# [In the lesson](lesson:09_skills#layers-intro)

# %% id="starter"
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

# %% id="solution"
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

# %% id="try"
index, bodies = "", {}
for path in sorted(skills_folder().glob("*/SKILL.md")):
    header, body = path.read_text(encoding="utf-8").split("\n---\n", 1)
    index += f"- {path.parent.name}: {header.partition('description: ')[2]}\n"
    bodies[path.parent.name] = body.strip()
asked = [_("A book came with a torn cover."), _("And if it is wet?"), _("And if the box was crushed?")]
with record() as recording:
    desk_chat(client, asked, index, bodies)
print(_("input tokens:"), [each.response["usage"]["input_tokens"] for each in recording.exchanges])
show(recording)

# %% [markdown] id="hints"
# - Count the calls in the trace, and compare their results. Did the second one bring anything new?
# - The model is not being stupid. Read all that it is told, as literally as it does.
# - There are two cures: change what the model is told, or answer a repeated call with a short note. A record of what is loaded must last as long as the history, and no longer.
