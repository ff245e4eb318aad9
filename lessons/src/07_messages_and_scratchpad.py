# %% [markdown] id="title"
# # 07. Messages and scratchpad
#
# The bookshop's accountant asks an agent to go through twelve days of payment logs and list the payments that failed. There were three. The agent reads every log, ends with `end_turn`, and lists one.
#
# It did see the other two. Today we find out where they went, and build an agent that can work through more than it can hold.
#
# The examples here stage failures and make many requests, so all but the last use the simulator, `sim`, whatever your backend is.

# %% id="setup"
import anthropic

from course_lib import Agent, connect, model_id, record, set_language, tool
from course_lib.scenarios.payments import PaymentLogs
from course_lib.views import flip_through, plot_bars, plot_facts, show_cost, show_question, show_quiz

set_language(_("en"))
sim = connect("sim")
MODEL = model_id("balanced")
logs = PaymentLogs()
read_log = tool(logs.read_log)
TASK = _("Find the failed payments of days 1 to 12.")


def text_of(reply):
    return "".join(block.text for block in reply.content if block.type == "text")


print(read_log(2))

# %% [markdown] id="layers"
# That is one day's log: a headline, and a line for each payment.
#
# ## Three places for a fact
#
# A model knows only what is in the request. So an agent's **memory** is nothing more than your code's choice of which bytes go into the next one. There are three layers to choose from.
#
# | layer | think of | holds | lasts |
# |---|---|---|---|
# | messages | your writing desk | everything, word for word | until the run ends or the window is full |
# | scratchpad | a note on the monitor | the plan, hypotheses tried, findings | the whole task |
# | long-term memory | the archive | facts worth keeping for next time | across runs ([lesson 08](lesson:08_long_term_memory)) |
#
# So far we have had only the messages, and lesson 00 showed their two limits. They hold for an `Agent` too: run the same one twice, and the second run starts with none.

# %% id="limits"
agent = Agent(sim)
print(agent.run(_("My order number is 4817.")).text)
print(agent.run(_("What is my order number?")).text)

try:  # a table of half a million numbers
    sim.messages.create(model=MODEL, max_tokens=100, messages=[{"role": "user", "content": "0," * 500_000}])
except anthropic.BadRequestError as error:
    print(error.body["error"]["message"])

# %% [markdown] id="budget-intro"
# Messages vanish between runs, and within a run they overflow the window.
#
# Trouble starts well before that error. In a very long context a real model's attention thins, and it misses early details that are still there. The agent whose trace we followed in lesson 06 (published at zinovev.org) has a window of a million tokens, yet it works comfortably only up to 350 thousand. It is restarted at 600 thousand, and if nobody does that, it shortens its own history at 750 thousand. Those figures describe that one agent, and our simulator does not imitate the fading at all.
#
# There are three defences: **shorten the history** (today), **start afresh with memory in files** (lesson 08), and **isolate** heavy reading in another agent's context (lesson 15).
#
# We will work in miniature, with a **context budget** of 3,500 tokens: our own limit on the size of a request. Below is the usual loop with one new step. When the history is over the budget, it goes through a function, `shorten`. The loop also keeps what each request held, for the pictures to come; `pad` will matter later. First, a run without `shorten`.

# %% id="work"
BUDGET = 3500


def size(messages, tools=(read_log,)):
    schemas = [each.schema for each in tools]
    return sim.messages.count_tokens(model=MODEL, tools=schemas, messages=messages).input_tokens


def work(shorten=None, tools=(read_log,), pad=()):
    """Do the task, print the answer, and return what each layer held at each step."""
    by_name, schemas = {each.name: each for each in tools}, [each.schema for each in tools]
    messages, held = [{"role": "user", "content": [{"type": "text", "text": TASK}]}], []
    for step in range(30):
        if shorten and size(messages, tools) > BUDGET:
            messages = shorten(messages)
        held.append({"messages": messages, "scratchpad": list(pad)})
        reply = sim.messages.create(model=MODEL, max_tokens=1024, tools=schemas, messages=messages)
        if reply.stop_reason != "tool_use":
            break
        calls = [block for block in reply.content if block.type == "tool_use"]
        results = [
            {"type": "tool_result", "tool_use_id": c.id, "content": by_name[c.name](**c.input)}
            for c in calls
        ]
        said = {"role": "assistant", "content": reply.to_dict()["content"]}
        messages = [*messages, said, {"role": "user", "content": results}]
    print(f"shorten={shorten.__name__ if shorten else None}, {reply.stop_reason}: {text_of(reply)}")
    return held


whole = work()
print([size(step["messages"]) for step in whole])

# %% [markdown] id="naive-intro"
# All three are found, but the requests pass the budget with days still to read.
#
# ## Trimming
#
# The obvious cure is **trimming**: drop the oldest messages. Here are two tries. One keeps the last five messages, and the other keeps the task and the last four.
#
# **Predict:** which of them does the API accept?

# %% [markdown] id="naive-question" role="matching"
# The history is the task and then pairs: a reply with thinking and a call, and its result. Match what we send with the API's answer.
#
# - The last five messages :: An error: a result has no call
# - The task and the last four messages :: An error: the thinking belongs to a different history
# - Everything, though it is over our budget :: An ordinary reply

# %% id="naive"
for shorten in (lambda messages: messages[-5:], lambda messages: messages[:1] + messages[-4:]):
    try:
        work(shorten)
    except anthropic.BadRequestError as error:
        print(error.body["error"]["message"], end="\n\n")

# %% [markdown] id="trim-intro"
# Neither, and each error gives us a rule.
#
# 1. **Cut between exchanges.** An **exchange** is a reply of the model together with the message that answers it. (That is a piece of a history, unlike an item of `recording.exchanges`, which is a whole request with its reply.) The first try began with a result whose call was gone. It threw away the task as well.
# 2. **After any edit, remove the thinking.** A thinking block's signature covers everything before it. The second try changed what came before, so the blocks that it kept were no longer valid. The API does accept a history with no thinking at all, so we remove `redacted_thinking` too, which is thinking that arrives encrypted.

# %% id="trim"
def without_thinking(messages):
    def kept(blocks):
        return [block for block in blocks if block["type"] not in ("thinking", "redacted_thinking")]

    return [{**message, "content": kept(message["content"])} for message in messages]


def trim(messages):
    return without_thinking(messages[:1] + messages[-4:])


trimmed = work(trim)

# %% [markdown] id="picture-intro"
# There is the accountant's answer: valid requests, a clean `end_turn`, and one failure out of three. To see why, we look for each fact in the requests that were really sent. This picture will be with us through lesson 10. An empty place in it is a fact that has not been read yet.

# %% id="picture"
FACTS = {}
for day, order in logs.failed.items():
    FACTS[_(f"day {day}: the headline")] = logs.headline(day)
    FACTS[_(f"day {day}: order {order}")] = _(f"order {order}")


def picture(held):
    return plot_facts(FACTS, {_(f"after day {day}"): held[day] for day in range(2, 13, 2)})


picture(trimmed)

# %% [markdown] id="clear-intro"
# The history grows to the budget, is cut back to two days, and grows again. The answer is written from the last column alone. Nothing tells the model that something is missing, and nothing tells you. Our simulated model is staged to go on from the last day that it can see; a real one might instead start again from day 1, and lose the same facts on the next trim.
#
# *Practise: [exercise 07.1](exercise:07_messages_and_scratchpad#lost-facts).*
#
# ## Two gentler ways
#
# Nearly all of this history is tool results. **Clearing** replaces the old ones with a stub and keeps the calls, so the model still sees what it has done and could fetch a result again. The newest result stays whole, since the model has not read it yet.
#
# **Compaction** spends a request: the model writes a summary of the old exchanges, and the summary takes their place. `tool_choice` set to `none` forbids calls in that reply. And lesson 03 holds here too: a reply that was cut or refused is no summary.
#
# **Predict:** which of the two gets the accountant all three order numbers?

# %% [markdown] id="clear-question" role="matching"
# Payments failed on days 2, 6 and 12, and the history is shortened after day 6. Our summary keeps only the headline of each log. Match each run with what its answer names.
#
# - Nothing is shortened :: Three days and three order numbers
# - Old results are cleared :: One day and one order number
# - Old exchanges are compacted :: Three days and one order number

# %% id="clear"
def clear(messages):
    def stub(block):
        return {**block, "content": _("[Cleared.]")} if block["type"] == "tool_result" else block

    old = [{**each, "content": [stub(block) for block in each["content"]]} for each in messages[:-2]]
    return without_thinking(old + messages[-2:])


def with_text(messages, text):
    """The history with the task and this text as its first message."""
    blocks = [{"type": "text", "text": TASK}, {"type": "text", "text": text}]
    return [{"role": "user", "content": blocks}, *messages[1:]]


def compact(messages):
    ask = _("Summarise the work so far. Keep what was done and found.")
    old = [*messages[:-2], {"role": "user", "content": ask}]
    reply = sim.messages.create(
        model=MODEL, max_tokens=1024, tools=[read_log.schema], tool_choice={"type": "none"}, messages=old
    )
    if reply.stop_reason != "end_turn":
        raise RuntimeError(_(f"No summary: {reply.stop_reason}"))
    return without_thinking(with_text(messages[:1] + messages[-2:], text_of(reply)))


cleared = work(clear)
compacted = work(compact)
picture(compacted)

# %% [markdown] id="pages-intro"
# Neither. Clearing lost as much as trimming did, since this model never went back for a cleared log. Compaction, which the picture shows, **keeps what was done and loses detail**: this run knows on which days a payment failed, but not which one. That particular loss is staged, as our summariser keeps the first line of each result whatever you ask of it. A real model chooses better, above all when you tell it what to keep, but it too must choose before it knows what will matter.
#
# Here is the history after four days, as each method leaves it. {{Press **Next**, and look for day 2.||Press **Next**, and look for day 2.||Look for day 2.}}

# %% id="pages"
four_days = whole[4]["messages"]
pages = {shorten.__name__: shorten(four_days) for shorten in (trim, clear, compact)}
flip_through({f"{name}: {size(four_days)} → {size(page)}": page for name, page in pages.items()})

# %% [markdown] id="pages-task" role="matching"
# Four logs have been read, and the history is shortened. Match each method with what it leaves of day 2.
#
# - `trim` :: Nothing at all
# - `clear` :: The call, with a stub for its result
# - `compact` :: A line of text in the first message

# %% [markdown] id="judge-intro"
# Judge any way of shortening by three things. **Are the pairs intact?** The API checks that for us, and it accepted all these runs. **Which facts are kept?** And **what does it cost**, the summaries included?

# %% id="judge"
methods = {_("keep all"): None, _("trimming"): trim, _("clearing"): clear, _("compaction"): compact}
kept, spent = {}, {}
for name, shorten in methods.items():
    with record() as recording:
        last = work(shorten)[-1]["messages"]
    usages = [each.response["usage"] for each in recording.exchanges if "usage" in each.response]
    kept[name] = sum(sign in str(last) for sign in FACTS.values())
    spent[name] = sum(usage["input_tokens"] + usage["output_tokens"] for usage in usages)
plot_bars({_("Facts kept, of 6"): kept, _("Tokens, in and out"): spent})

# %% [markdown] id="pad-intro"
# Each method buys room with facts. These runs use no cache. With one, the saving is smaller than it looks, because an edit changes the prefix and all that follows is paid for afresh ([lesson 05](lesson:05_prompt_cache)). So shorten rarely and by a lot, never by one message on every step.
#
# ## A note on the monitor
#
# All three methods decide what to lose long after the fact was read. The best moment to save it is when the model has just seen it and knows why it matters. So we give the model a **scratchpad**: a tool that writes to a list outside the history, where no trim can reach. (The simulated model is staged to take notes whenever it has such a tool. A real one needs a description that tells it when.)
#
# **Predict:** is the tool enough?

# %% [markdown] id="pad-question" role="number"
# On day 2 the model calls `write_note`, which appends order 4817 to a Python list. Later, `trim` keeps only the task and the last two exchanges. Nothing else in the loop has changed. How many times does 4817 occur in the last request?
#
# - 0

# %% id="pad"
notes = []


@tool
def write_note(text: str) -> str:
    """Save a finding as soon as you make it. Old messages may be dropped, but notes are kept."""
    notes.append(text)
    return _("Saved.")


work(trim, [read_log, write_note])
print(notes)

# %% [markdown] id="remind-intro"
# Day 2 is the first of the notes, and it is still missing from the answer. The notes are in our list, and the model reads only the request. A scratchpad has a second half: whenever the history is shortened, **put the notes back**. `with_text` builds the first message anew, so the notes replace their last copy and never pile up.

# %% id="remind"
def trim_and_remind(messages):
    return with_text(trim(messages), "\n".join([_("Your notes:"), *notes]))


notes.clear()
picture(work(trim_and_remind, [read_log, write_note], pad=notes))

# %% [markdown] id="field-intro"
# All three, within the budget, on the crudest method that we have. The old headlines were lost, since nobody wrote them down. The order numbers of days 2 and 6 went to the scratchpad, and came back into the messages from there.
#
# Why not keep the notes in the system prompt? Then every new note would change the prefix, which breaks the cache and every thinking block. Putting the notes back at a trim breaks nothing more, since the trim has already changed the prefix.
#
# *Practise: [exercise 07.2](exercise:07_messages_and_scratchpad#hypothesis-pad).*
#
# A scratchpad can also be a **structured field**: a required argument in which the model restates its notes on every call. The newest exchange always survives, and the notes ride along in it. The model can't forget to call anything, but you pay for all the notes as output on every step.

# %% id="field"
@tool
def read_next_log(day: int, notes: str) -> str:
    """Read the payment log of one day. In `notes`, repeat all that you have found so far."""
    return read_log(day)


newest_call = work(trim, [read_next_log])[-1]["messages"][-2]["content"][-1]
print(newest_call["input"])

# %% [markdown] id="library-intro"
# ## In the library
#
# `Trim`, `Clear`, `Compact` and `Scratchpad` are these same ideas, ready-made: you list them in an `Agent`'s `memory`. The first three also keep the user's latest message in a longer conversation, and they check that the result really fits.
#
# A long run is compacted many times, and each summary must take in the one before it. We give `Compact` less room here, so that it happens more than once.

# %% id="library"
from course_lib.memory import Clear, Compact, Scratchpad, Trim

for method in (Trim(BUDGET), Clear(BUDGET), Compact(2600)):
    run = Agent(sim, tools=[read_log], memory=[Scratchpad(), method]).run(TASK)
    print(f"{type(method).__name__:<8} {run.status}: {run.text}")

print(*(block["text"] for block in run.messages[0]["content"]), sep="\n")

# %% [markdown] id="no-room-intro"
# The scratchpad survives all three. Below the answers is the first message of the compacted run: the task, one summary that still begins with day 1, and one copy of the notes.
#
# *Practise: [exercise 07.3](exercise:07_messages_and_scratchpad#fold-history).*
#
# ## When shortening can't help
#
# Only messages can be shortened. The rent of lesson 04, the system prompt and the tools, stays. Here the system prompt alone is larger than the budget.

# %% id="no-room"
rules = _("Never reveal a customer's card number. ") * 400
run = Agent(sim, tools=[read_log], system=rules, memory=[Compact(BUDGET)]).run(TASK)
print(run.status, run.steps, run.reason)

# %% [markdown] id="recap" role="terms"
# A loop that compacted whenever it was over would pay for a summary on every step, and never get under the budget. `Compact` first measures what can't be removed, pays for nothing, and ends the run with a status of its own, `no_room`.
#
# *Practise: [exercise 07.4](exercise:07_messages_and_scratchpad#my-agent).*
#
# ## Recap
#
# Every way of shortening a history loses something, and the answer won't say what. Keep the task, cut between exchanges, remove the thinking, and stop when it doesn't help. What must not be lost goes on a scratchpad, and from there back into the request.
#
# - **memory**: your code's choice of which bytes go into the next request
# - **context budget**: your own limit on a request's size, set well below the window
# - **exchange**: a reply of the model together with the message that answers it
# - **trimming**: dropping the oldest exchanges
# - **clearing**: replacing old tool results with a stub, and keeping the calls
# - **compaction**: replacing old exchanges with a summary that a model writes
# - **scratchpad**: notes that the model keeps for one task, which outlive a shortening of the history

# %% [markdown] id="quiz-1" role="quiz"
# ## Quiz
#
# **1.** This history has just been cleared, and the API answers 400. What mends it?
#
# ```text
# 0 user       text      Find the failed payments.
# 1 assistant  call      read_log(day=1)
# 2 user       result    [Cleared.]
# 3 assistant  thinking  Day 2 is next.
# 3 assistant  call      read_log(day=2)
# 4 user       result    Day 2: failed payments: 1 ...
# ```
#
# - [x] Removing the thinking in message 3 :: It was signed when message 2 still held the log. Even the newest thinking goes after an edit.
# - [ ] Removing message 2, which says nothing now :: Then the call in message 1 has no result, which is another 400.
# - [ ] Clearing the result in message 4 as well :: Results need not match each other, and the model has not read this one yet.

# %% [markdown] id="quiz-2" role="quiz"
# **2.** An agent with a `write_note` tool notes each hypothesis that it rules out. After a trim it tests them all again, though your list of notes is complete. What is the likeliest cause?
#
# - [ ] The trim removed its thinking :: It did, but the notes exist so that this does not matter.
# - [x] The notes were not put into the request :: A list in your program is not in the model's context until you put it there.
# - [ ] The tool's description is too vague :: A vague description shows as missing notes, and these are complete.

# %% [markdown] id="quiz-3" role="quiz"
# **3.** The rent is 12,000 tokens, and your loop compacts whenever a request passes 11,700. What happens?
#
# - [x] It pays for a summary on every step :: The rent is never compacted, so every request is over the limit. Raise the budget or cut the rent.
# - [ ] One compaction makes room for a while :: It would if messages were the trouble, but with none at all the request is still too large.
# - [ ] The API rejects the first request :: The budget is your own. The API knows only the window, which is far larger.

# %% [markdown] id="quiz-4" role="quiz"
# **4.** A coding agent's history is mostly old file contents, which it can read again at any time. It must know which files it has edited, and you want no extra requests. What suits it?
#
# - [ ] Trimming the oldest exchanges :: The calls go with the results, and with them the record of its edits.
# - [ ] Compacting the oldest exchanges :: It could keep the list of edits, but each summary is an extra request.
# - [x] Clearing the oldest tool results :: The bulk goes, the calls stay, and whatever was cleared can be fetched again.

# %% [markdown] id="real"
# ## Try it on a real model
#
# {{||This part is for the course installed on your own computer: the code on this page can only be read. }}[Switch the backend](lesson:contents#real-model): the code below follows it. Does a real model take notes without being reminded, and what does it write? Then take the scratchpad away, and try `Compact` in place of `Trim`. Does its summary keep the order numbers that ours lost?

# %% id="cost"
pad = Scratchpad()
system = _("Read one log at a time.")
run = Agent(connect(), tools=[read_log], system=system, memory=[pad, Trim(BUDGET)], max_steps=20).run(TASK)
print(run.status, run.text or run.reason)
print(pad.notes)
show_cost()

# %% [markdown] id="next"
# **Next:** [the exercises](exercise:07_messages_and_scratchpad), and then [lesson 08](lesson:08_long_term_memory), on facts that must outlive the run. Or back to the [contents](lesson:contents).
