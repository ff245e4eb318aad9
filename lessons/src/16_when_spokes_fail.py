# %% [markdown] id="title"
# # 16. When spokes fail
#
# A hub reports that there are no papers on AI in film. There are five. The search index was down for a while, a spoke came back with nothing, and on its way up "I could not look" turned into "there is nothing".
#
# A hub never sees what happened inside a spoke. That was the point of isolation, and now it is the problem: for the hub, whatever the report leaves out did not happen. Today's question is what a spoke should say when it fails, and what stops one that never says anything.
#
# The papers are fiction. Nearly all the examples stage a failure, so they use the simulator, `sim`, whatever your backend is.

# %% id="setup"
import json
from textwrap import shorten

from course_lib import Agent, connect, model_id, set_language
from course_lib.scenarios.research import Papers
from course_lib.views import flip_through, plot_bars, plot_tree, show_cost, show_question, show_quiz

set_language(_("en"))
sim = connect("sim")
papers = Papers(down=[_("film")])  # the film part of the semantic index is out of order
JOB = _("Find papers on AI in the creative industries: music, film and fashion.")
HUB = _("You coordinate research. In each brief give the question, the agent's part ")
HUB += _("and what the others cover, and ask for scored papers as JSON.")
TOOLS = {
    "by_meaning": [papers.semantic_search, papers.read_paper],
    "by_keyword": [papers.keyword_search, papers.read_paper],
}


def hub(report, system=HUB):
    """Lesson 15's hub. `report` turns a spoke's run into the text that the hub reads."""

    def Task(agent: str, brief: str) -> str:
        """Hand a job to an agent.
        - by_meaning: Searches for papers by meaning. The usual choice.
        - by_keyword: Searches for papers by exact words, and misses some.
        """
        return report(Agent(sim, name=agent, tools=TOOLS[agent], model=model_id("small")).run(brief))

    return Agent(sim, system=system, tools=[Task]).run(JOB)


def skim(run):
    for line in run.text.splitlines():
        print(shorten(line, 110, placeholder=" …"))

# %% [markdown] id="silence-intro"
# ## First idea: return what there is
#
# The job has three parts, with three fates. Music works. Film has papers, but its index is down. Fashion really has none. Our first `report` passes on the spoke's text, or an empty list if there is no text, so nothing ever crashes.
#
# **Predict:** how will the answer on film differ from the answer on fashion?

# %% [markdown] id="silence-question" role="number"
# A `Task` tool returns `[]` whenever a spoke has no findings. One spoke searched and found no papers. Another could not reach the index. How many different texts does the hub get from these two?
#
# - 1

# %% id="silence"
silent = hub(lambda run: run.text or "[]")
skim(silent)
plot_tree(silent)

# %% [markdown] id="vague-intro"
# Not at all. One of those two sentences is true and the other is false, and no reader can tell which.
#
# The tree shows which. The second spoke, on film, met the same error three times, and the circuit breaker of [lesson 11](lesson:11_retry_storms) stopped it. We had that status in our hands, and threw it away. **"Nothing found" is a result. "Could not look" is a failure.** They must never share a form.
#
# ## Second idea: say that it failed
#
# **Predict:** the hub has a second spoke, whose search works. Does it use it?

# %% [markdown] id="vague-question" role="number"
# A spoke calls a broken search until a circuit breaker stops it at 3 identical errors. The hub is told only "search unavailable", so it sends the same brief once more, to a fresh spoke of the same kind. How many times is the broken search called in all?
#
# - 6

# %% id="vague"
vague = hub(lambda run: run.text if run.status == "done" else _("search unavailable"))
skim(vague)
print([(spoke.name, spoke.status) for spoke in vague.spokes])

# %% [markdown] id="structured-intro"
# The lie is gone, and so is film. Which search is unavailable: one, or all? For a second, or for good? Had the spoke found anything before it failed? Two words answer none of this, so our simulated hub sends the same brief again and then gives up. A real model might guess better, but it would be guessing.
#
# ## An error that can be acted on
#
# Think of what the hub must decide, and give it a field for each question.
#
# | field | answers |
# |---|---|
# | `success` | Can I take this as the answer? |
# | `error_type` | Is it worth trying again? |
# | `partial_results` | What need not be done twice? |
# | `attempted_approach` | What should I not repeat? |
# | `alternative_suggestions` | What else is there? |
#
# Such a report is a **structured error**. Our code writes it from the spoke's run. We don't ask the spoke's model to: one that has been stopped writes nothing.

# %% id="structured"
def report(run):
    if run.status == "done":
        return json.dumps({"success": True, "result": run.text}, ensure_ascii=False)
    calls = [call for calls in run.rounds for call in calls]
    search_broke = any(call.failed and call.name == "semantic_search" for call in calls)
    advice = _("Search by keyword: its index is separate.")
    error = {
        "success": False,
        "error_type": run.status,
        "partial_results": [call.text[:300] for call in calls if not call.failed],
        "attempted_approach": sorted({f"{call.name}({call.input})" for call in calls}),
        "alternative_suggestions": [advice] if search_broke else [],
    }
    return json.dumps(error, ensure_ascii=False)


informed = hub(report)
print(json.dumps(json.loads(informed.rounds[0][1].text), indent=2, ensure_ascii=False))
skim(informed)

# %% [markdown] id="moves-intro"
# Film is back. The hub is the same in all three runs, and so is the fault. Compare them: only the report on film differs, and with it the hub's next move.

# %% id="moves"
runs = {_("An empty list"): silent, _("Two words"): vague, _("A structured error"): informed}
pages = {}
for title, run in runs.items():
    reports, next_move = run.messages[2:4]
    pages[title] = [*run.messages[:2], {"role": "user", "content": [reports["content"][1]]}, next_move]
flip_through(pages, start=2)

# %% [markdown] id="moves-question" role="matching"
# The semantic index is down, and the keyword index works. Match what the hub is told with what it does in the simulator.
#
# - An empty list :: It reports that there are no papers
# - "search unavailable" :: It sends the same brief again, and gives up
# - What was tried, and what else there is :: It turns to the keyword search

# %% [markdown] id="gaps-intro"
# A spoke should mend what it can by itself: had it held both searches, the hub need never have heard of this. Send up only what needs a wider view.
#
# *Practise: [exercise 16.1](exercise:16_when_spokes_fail#next-move).*
#
# ## An answer that admits its gaps
#
# Look at the count, though. Film has five papers, and the keyword search found three: the others speak of actors and screenplays, and never say "film". The answer reads as if it were complete.
#
# So ask the hub to name its gaps. (Ours does so only when asked, which is staged.) And since a prompt can only ask, as [lesson 14](lesson:14_hooks) showed, let code list the failures too.

# %% id="gaps"
CANDID_HUB = HUB + _(" End by naming the gaps in your answer.")
run = hub(report, system=CANDID_HUB)
skim(run)
print(_(f"\nThe hub's status: {run.status}. Spokes that failed:"))
for spoke in run.spokes:
    if spoke.status != "done":
        print(" ", spoke.status, "|", spoke.messages[0]["content"])

# %% [markdown] id="timeout-intro"
# Now a reader knows how far to trust each line. Note that the hub's own status is `done`: it says nothing of the spokes.
#
# ## A spoke that never comes back
#
# An error at least arrives. If a spoke's tool hangs, no report comes, and a step limit is no help, since no steps are being taken. The hub waits for ever, and the finished work of the other spokes waits with it.
#
# A **time-out** has to be kept from outside: run the spoke in a thread, and wait for that thread only so long. Below, a spoke hangs in the first of its six papers. We give up on it, and later let that read return.
#
# **Predict:** how many more papers does it open?

# %% [markdown] id="thread-question" role="number"
# A spoke in a thread has 6 papers to read, and hangs in the first. We stop waiting for the thread, and do nothing else. Later that read returns. How many more papers does the spoke open?
#
# - 5

# %% id="thread"
from threading import Thread

stuck = Papers(hangs="P31")
spoke = Agent(sim, tools=[stuck.semantic_search, stuck.read_paper])
thread = Thread(target=spoke.run, args=[_("Find up to 10 papers on AI. Your part: games.")])
thread.start()
thread.join(timeout=0.2)  # wait for it, but no longer than this
print(_("timed out:"), thread.is_alive())

stuck.release()  # the read returns at last
thread.join()
print(_("opened:"), *stuck.opened)

# %% [markdown] id="deadline-intro"
# Five, all paid for, for a report that nobody will read. **To stop waiting is not to stop the spoke.** Python can't kill a thread, so the spoke has to stop itself: the hub sets a flag, and the loop looks at it before every request and every call.
#
# The library's `task_tool` has the thread and the flag, and after `max_seconds` it reports the status `deadline`. To our five fields it adds `errors`: what went wrong, in words. Even a success gets that field if calls failed, since a spoke that gives up with an apology ends with `done` too.
#
# This time the fifth paper, P33, hangs. The clock is simulated, so you won't wait.
#
# **Predict:** the hub will try again. Which papers get opened twice?

# %% [markdown] id="timeout-question" role="number"
# A spoke hangs while reading a paper, and times out. Its report holds the papers that it had read, and names the one that hung. The hub tells a new spoke to skip all of those. How many papers are opened twice?
#
# - 0

# %% id="timeout"
from course_lib.agent import AgentDefinition, task_tool


def searcher(papers, **options):
    tools = [papers.semantic_search, papers.read_paper]
    return AgentDefinition("searcher", _("Searches for papers on one subject."), tools=tools, **options)


stuck = Papers(hangs="P33")
task = task_tool(sim, [searcher(stuck, model=model_id("small"), max_seconds=60)])
run = Agent(sim, system=CANDID_HUB, tools=[task], clock=stuck.clock).run(_("Find papers on AI in games."))
stuck.release()

for key, value in json.loads(run.rounds[0][0].text).items():
    print(f"{key}: {shorten(str(value), 130, placeholder=' …')}")
print(_("\nThe second brief:"), run.spokes[1].messages[0]["content"])
print(_("Opened:"), *stuck.opened, end="\n\n")
skim(run)

# %% [markdown] id="budget-intro"
# None. The report named the read that hung, and advised a smaller job. The hub kept the partial results, **narrowed the scope** to what was left (one more hit, P25), and named the one paper that it could not get. (Following the advice is staged too.)
#
# When its read returned, the first spoke saw the flag and opened nothing more. But the call that hung did complete. For a read that is harmless. Had it been a payment, "timed out" would mean *the outcome is unknown*, as in [lesson 10](lesson:10_resume_and_fork).
#
# *Practise: [exercise 16.2](exercise:16_when_spokes_fail#finish-remaining).*
#
# ## One budget for the whole tree
#
# We have ten cents, and five searches to start at once. Each spoke gets all that is left as its limit, `max_dollars`. For comparison, we then give each a fifth.
#
# **Predict:** which way keeps to the budget, and how many searches finish?

# %% [markdown] id="budget-question" role="number"
# 10 cents are left. Five spokes start at once, and each gets all that is left as its own limit. At most how many cents can they spend together?
#
# - 50

# %% id="budget"
from concurrent.futures import ThreadPoolExecutor

BUDGET = 0.10
PARTS = _("music, film, games, copyright, jobs")
working = Papers()
READING = [working.semantic_search, working.read_paper]


def search_all(allowance):
    def search(part):
        spoke = Agent(sim, tools=READING, max_dollars=allowance, max_tokens=600)
        return spoke.run(_(f"Find up to 10 papers on AI. Your part: {part}."))

    with ThreadPoolExecutor() as pool:
        return list(pool.map(search, PARTS.split(", ")))


ways = {_("each gets all that is left"): search_all(BUDGET), _("each gets a fifth"): search_all(BUDGET / 5)}
cents = {way: round(100 * sum(run.dollars for run in runs), 1) for way, runs in ways.items()}
finished = {way: sum(run.status == "done" for run in runs) for way, runs in ways.items()}
plot_bars({_("Cents spent (budget: 10)"): cents, _("Spokes that finished, of 5"): finished})

# %% [markdown] id="purse-intro"
# The first time, every spoke kept to its limit, and together they broke ours. The same ten cents were promised five times.
#
# Equal shares are safe, but rigid. Here no share covers a whole search, so nobody finishes. Half of the money is never spent: each spoke stops when its next request might cost more than it has left, and it can't borrow from the others.
#
# So keep **one purse**. Before each request, take out the most that it could cost, and afterwards put back the change. Like the delay in lesson 15, this goes between the client and the API. The lock lets in one thread at a time, or two could both see the last cents and both take them.
#
# The hub needs money too, or it could not even read the reports. So we keep a **reserve** of four cents out of the purse, and only the spokes draw on the rest.

# %% id="purse"
from threading import Lock

from course_lib.agent import Wall
from course_lib.ledger import prices_of

PRICES = prices_of(model_id("balanced"))
MOST = PRICES.cost({"input_tokens": 9000, "output_tokens": 600})  # no request here is larger
purse, lock = {"left": BUDGET - 0.04}, Lock()


def from_purse(request, send):
    with lock:
        if purse["left"] < MOST:
            raise Wall("money_limit", _("The purse can't cover another request."))
        purse["left"] -= MOST
    response = send(request)
    with lock:
        purse["left"] += MOST - PRICES.cost(response.parse().usage.to_dict())
    return response


task = task_tool(sim.with_middleware(from_purse), [searcher(working)])
run = Agent(sim, system=CANDID_HUB, tools=[task]).run(_("Find papers on AI: ") + PARTS)
print(_("the hub's status:"), run.status)
print(_("the whole tree kept to the budget:"), run.dollars <= BUDGET)
print(_("the answer says that the money ran out:"), "money_limit" in run.text)

# %% [markdown] id="depth-intro"
# No way of sharing makes ten cents enough for this work. But the budget held, and there is an answer that names what is missing. (We don't print it: which thread gets the last cent differs from run to run.)
#
# In the library, a hub's `max_dollars` is such a purse for the whole tree, and its `dollars` is the whole tree's bill. It keeps no reserve: a hub that runs dry stops with `money_limit`.
#
# *Practise: [exercise 16.3](exercise:16_when_spokes_fail#run-team).*
#
# ## Spokes of spokes
#
# Give a spoke the `Task` tool, and it can delegate too. Here is a deputy that is able to search, but is staged to pass the job on whenever it can. Each one takes a single step before it waits, and none repeats itself, so no step limit or circuit breaker will ever notice. We have to count levels: each `Task` knows how deep it stands, and gives its spoke one that stands a level deeper.
#
# **Predict:** with a **depth limit** of four, who does the work?

# %% [markdown] id="depth-question" role="number"
# A hub hands a job to a deputy. Each deputy passes it to a new deputy, and does it itself only if `Task` refuses. Spokes may be at most 4 levels below the hub. How many agents, the hub included, only pass the job on?
#
# - 4

# %% id="depth"
def task_at(depth):
    def Task(agent: str, brief: str) -> str:
        """Hand a job to an agent.
        - deputy: Takes over a whole job.
        """
        if depth > 4:
            raise RuntimeError(_("Too deep. Do this part yourself."))
        return Agent(sim, name=agent, tools=[*READING, task_at(depth + 1)]).run(brief).text

    return Task


plot_tree(Agent(sim, tools=[task_at(1)]).run(_("Find papers on AI in music.")))

# %% [markdown] id="recap" role="terms"
# The last one, which was refused. Everyone above it was paid to retell. With three calls at each level in place of one, the fourth level alone would hold 3⁴ = 81 agents. In `task_tool` this limit is `max_depth`, which is 1 unless you say otherwise. And the simplest limit of all is not to give a spoke `Task`.
#
# *Practise: [exercise 16.4](exercise:16_when_spokes_fail#roll-up) collects the gaps of a deep tree.*
#
# ## Recap
#
# The hub knows only what the report says, so let code write a report that it can act on. Keep "nothing found" apart from "could not look", all the way up to the reader. Time, money and depth are limits on the whole tree.
#
# - **structured error**: a report of a failure with its type, the partial results, what was tried and what else could be
# - **time-out**: a limit on how long the hub waits for a spoke; it does not undo a call that is under way
# - **depth limit**: the most levels of spokes that may stand below a hub
# - **gap**: a part of the task that the answer does not cover, and says so

# %% [markdown] id="quiz-1" role="quiz"
# ## Quiz
#
# **1.** A spoke was to check orders 1 to 40. What should the hub do with this report?
#
# ```text
# success             false
# error_type          deadline
# partial_results     orders 1 to 31: no duplicates
# attempted_approach  read_order, one at a time
# ```
#
# - [x] Send a new brief for orders 32 to 40 :: The partial results stand, and the smaller job fits the time.
# - [ ] Send the same brief to a fresh spoke again :: It would redo 31 orders, and probably run out of time at the same place.
# - [ ] Report that no duplicates exist :: Nobody has looked at nine of the orders.

# %% [markdown] id="quiz-2" role="quiz"
# **2.** A search ran properly and matched nothing. What should the spoke's report say?
#
# - [ ] Success, with the nearest papers instead :: The hub would take them for an answer to its question.
# - [x] Success, with an empty result :: It looked, and "none" is the answer.
# - [ ] Failure, with the error type `not_found` :: The hub would pay for another try, or name a gap where there is none.

# %% [markdown] id="quiz-3" role="quiz"
# **3.** A spoke timed out inside its call of `send_refund`, and its stop flag is set. What becomes of that call?
#
# - [ ] It is cancelled, since the flag stops the spoke :: The loop looks at the flag before a call. It can't take back one that is under way.
# - [ ] It is sent again by the next spoke, safely :: Only under an idempotency key. Without one, look before you send it again.
# - [x] It runs on, and the hub never hears how it ended :: A time-out ends only the waiting. The outcome is unknown until someone checks.

# %% [markdown] id="quiz-4" role="quiz"
# **4.** Every agent may take 10 steps, and every agent holds `Task`. There is no other limit. How many requests can one run make?
#
# - [ ] Ten, since the hub's limit covers the whole tree :: A step limit counts one agent's own requests.
# - [x] Any number, since each spoke gets ten more :: And each can start spokes of its own. It takes a depth limit or one budget to end that.
# - [ ] About a hundred, since ten take ten each :: Each of those ten spokes can start spokes of its own.

# %% [markdown] id="real"
# ## Try it on a real model
#
# {{||This part is for the course installed on your own computer: the code on this page can only be read. }}[Switch the backend](lesson:contents#real-model): the code below follows it. The film index is still down. (This time no spoke covers music, so a paper on film music makes a fourth find.) A real spoke may not wait for the circuit breaker, and may explain the trouble in its own words. Does the hub then turn to the keyword search? Does its answer admit the gap, and would it without the last sentence of `HUB`?

# %% id="cost"
client = connect()
about = {"by_meaning": _("Searches for papers by meaning."), "by_keyword": _("Searches for papers by exact words.")}
small = model_id("small")
team = [AgentDefinition(name, about[name], tools=TOOLS[name], model=small, max_steps=12) for name in TOOLS]
agent = Agent(client, system=CANDID_HUB, tools=[task_tool(client, team)], max_steps=6, max_dollars=0.5)
run = agent.run(_("Find papers on AI in film."))
print(run.status, [(spoke.name, spoke.status) for spoke in run.spokes])
print(run.text)
show_cost()

# %% [markdown] id="next"
# **Next:** [the exercises](exercise:16_when_spokes_fail), then [the capstone](lesson:17_refund_desk). Or back to the [contents](lesson:contents).
