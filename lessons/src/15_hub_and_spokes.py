# %% [markdown] id="title"
# # 15. Hub and spokes
#
# An editor wants a one-page survey of what is known about AI in the creative industries. To write that page, someone has to read a stack of papers. An agent can, but everything it reads stays in its history, and is sent again with every later request.
#
# A person in charge of such a job would hand out the reading and ask for notes. Today we build that: one agent that hands work to others. It takes very little code. The hard part is what to tell them.
#
# The papers are fiction, and so are their findings. These runs take hundreds of requests, so they use the simulator, `sim`, whatever your backend is.

# %% id="setup"
import json
import time
from textwrap import shorten

from course_lib import Agent, connect, model_id, set_language
from course_lib.scenarios.research import Papers
from course_lib.views import flip_through, plot_bars, plot_timeline, plot_tree, show_cost, show_question, show_quiz

set_language(_("en"))
sim = connect("sim")
papers = Papers()
READING = [papers.semantic_search, papers.read_paper]
SURVEY = _("Survey the papers on AI in the creative industries: music, film and games.")

print(papers.semantic_search(_("AI music")), end="\n\n")
print(*papers.read_paper("P11").splitlines()[:10], "…", sep="\n")

# %% [markdown] id="alone-intro"
# ## One agent reads it all
#
# There are two tools. One finds papers by meaning, and gives each a score from 0 to 1 for how well it fits the query. (A small thesaurus stands in for a real search engine.) The other returns a whole paper: a few lines that a survey needs, then a method and a long table.
#
# **Predict:** when the agent sits down to write, how many times larger is its context than when it began?

# %% [markdown] id="alone-question" role="number"
# An agent reads 18 papers, one a step, and then writes its answer in one more request. Nothing is ever removed from its history. In how many requests is the first paper's text sent to the model?
#
# - 18

# %% id="alone"
def skim(run):
    for line in run.text.splitlines():
        print(shorten(line, 110, placeholder=" …"))


papers.opened.clear()
alone = Agent(sim, tools=READING).run(SURVEY)
skim(alone)
first, last = alone.contexts[0], alone.contexts[-1]
print(_(f"\nPapers read: {len(papers.opened)}."))
print(_(f"Context: from {first} to {last} tokens, {last / first:.0f} times larger."))

# %% [markdown] id="task-intro"
# The survey is fine. But it uses one sentence of each paper, and the agent carried every table to the end. Our papers are a page long. With real ones of twenty pages, this is the crowded window of [lesson 07](lesson:07_messages_and_scratchpad).
#
# ## An agent inside a tool
#
# A tool is a function, and the model sees only what it returns. So let the function run *another agent*, and return only that agent's last words. Whatever it read stays in its own history, which the first agent never sees.
#
# The agent that hands out work is the **hub**, or coordinator. Those that get it are **spokes**, or subagents. The text that goes from one to the other is a **brief**. By custom the tool is named `Task`.

# %% id="task"
SPOKES = {
    "searcher": {
        "description": _("Searches for papers on one subject, reads them, and returns their findings."),
        "prompt": _("You look for papers. Report only what you have read."),
        "tools": READING,
    },
}


def Task(agent: str, brief: str) -> str:
    spoke = SPOKES[agent]
    return Agent(sim, name=agent, system=spoke["prompt"], tools=spoke["tools"]).run(brief).text


menu = "\n".join(f"- {name}: {spoke['description']}" for name, spoke in SPOKES.items())
Task.__doc__ = _("Hand a job to one of these agents.\n") + menu  # the docstring is the tool's description

# %% [markdown] id="naive-intro"
# That is the whole mechanism. The hub is an ordinary agent whose only tool is `Task`.
#
# **Predict:** the same papers, the same search, the same model. Is the survey the same?

# %% [markdown] id="naive-question" role="matching"
# A hub is asked for a survey of AI in music, film and games. It calls `Task("searcher", "Your part: music.")`. Match each text with the agents whose requests hold it.
#
# - The user's task :: Only the hub
# - The full text of a paper :: Only the spoke
# - The words "Your part: music." :: Both

# %% id="naive"
BARE_HUB = _("You coordinate research. Delegate the reading.")
naive = Agent(sim, system=BARE_HUB, tools=[Task]).run(SURVEY)
skim(naive)

# %% [markdown] id="contexts-intro"
# Coughing, popcorn and dice. Every agent finished with `done`, and two papers in three are not about AI at all. To see why, look at what each of them had in front of it. The library notices when a tool starts an agent, and keeps that run in `run.spokes`. That record is for us: the hub's model never sees it.

# %% id="contexts"
flip_through(
    {
        _("The hub"): naive.messages[:2],
        _("The first spoke"): naive.spokes[0].messages[:3],
        _("The second spoke"): naive.spokes[1].messages[:3],
    }
)

# %% [markdown] id="contexts-question" role="number"
# A hub's history holds 12 messages when it calls `Task`. How many messages are in the spoke's first request?
#
# - 1

# %% [markdown] id="briefs-intro"
# "Your part: music" is perfectly clear to the hub, which has just read the task. The spoke has not. **A spoke starts with an empty context.** It inherits no history and no system prompt, and does not know that other spokes exist. It searched for music, and found music. Nobody said how much to read, so it took the first three hits. (The three, and the hub's curt briefs, are staged. The empty context is real.)
#
# The partition that keeps the tables from the hub also keeps the hub's task from the spoke.
#
# ## What a brief must hold
#
# Let us write the briefs ourselves, in four ways. All of them end by asking for a result in a fixed form: 5 to 10 papers with their search scores, as JSON. That says when to stop, and lets code count what came back.
#
# **Predict:** which briefs bring papers that are off the subject, and which have one paper read twice?

# %% [markdown] id="briefs-question" role="matching"
# Three spokes search for papers on AI in music, film and games. Match what their briefs hold with what comes back.
#
# - The question alone :: All three bring the same general papers
# - Each one's field alone :: Some papers are not about AI
# - The question and the field :: All are about AI, but those on two fields come twice
# - The question, the field and what the others cover :: All are about AI, and each comes once

# %% id="briefs"
FIELDS = [_("music"), _("film"), _("games")]
QUESTION = _("What is known of AI in the creative industries? ")
FORMAT = _("Return 5 to 10 scored papers as JSON.")


def briefs_for(field):
    part = _(f"Your part: {field}. ")
    others = _("Other agents cover ") + ", ".join(each for each in FIELDS if each != field) + ". "
    return {
        _("the question only"): QUESTION + FORMAT,
        _("its part only"): part + FORMAT,
        _("both"): QUESTION + part + FORMAT,
        _("both, and the others' parts"): QUESTION + part + others + FORMAT,
    }


useful, repeated, astray = {}, {}, {}
for style in briefs_for(FIELDS[0]):
    found = [paper["id"] for field in FIELDS for paper in json.loads(Task("searcher", briefs_for(field)[style]))]
    useful[style] = sum(papers.shelf[number].about_ai for number in set(found))
    repeated[style] = len(found) - len(set(found))
    astray[style] = len(set(found)) - useful[style]
plot_bars({_("Papers on AI"): useful, _("Repeated reads"): repeated, _("Off the subject"): astray}, same_scale=True)

# %% [markdown] id="hub-intro"
# Each missing piece has its own symptom. Without **its own part**, every spoke does the same work: all three bring the same two general papers. Without **the question**, it can't tell what is relevant, and brings the popcorn along with the AI. Without **what the others cover**, a paper on music for films is read by two. A good test of a brief: could a stranger do the job from this note alone?
#
# *Practise: [exercise 15.1](exercise:15_hub_and_spokes#split-briefs).*
#
# In a real run it is the hub that writes the briefs, so these rules belong in its system prompt. (Our simulated hub puts into a brief just what its prompt lists. That is staged: a real model may do better unasked, or worse.)
#
# **Predict:** the task names three fields. How many briefs does the hub send?

# %% [markdown] id="hub-question" role="sorting"
# A hub surveys three fields, and follows up a question that the papers leave open. Put its work in order.
#
# - It sends three briefs, one for each field
# - It reads in the reports that several papers ask about copyright
# - It sends a brief on copyright
# - It merges four reports into an answer

# %% id="hub"
HUB = BARE_HUB
HUB += _(" An agent sees only your brief. In each, give the question, its part and what the others cover,")
HUB += _(" and ask for 5 to 10 scored papers as JSON.")


def show_briefs(run):
    for step, calls in enumerate(run.rounds, 1):
        for call in calls:
            print(_(f"step {step}:"), call.input["brief"])


show_briefs(Agent(sim, system=HUB, tools=[Task]).run(SURVEY))

# %% [markdown] id="threads-intro"
# Four. Nobody mentioned copyright to the hub: it came up in the reports, as a question that several papers leave open. (Ours is staged to follow up the commonest one.) **What comes back decides what the hub asks next**, and that is why it is an agent. If you know all the briefs beforehand, write a `for` loop as we did above: that is a workflow, and it is cheaper.
#
# ## At the same time
#
# The hub asked for three searches in one reply, and our tool ran them one after another. Yet a spoke spends nearly all its time waiting for the API, and three can wait together.
#
# <details><summary>New to threads?</summary>
#
# A thread is a second line of execution inside your program. While one thread waits for the network, others go on. `ThreadPoolExecutor().map(f, items)` is like `map(f, items)`, but runs `f` on the items in threads, at once. The results still come in the order of the items.
#
# </details>
#
# The simulator answers at once, so we add a **simulated delay** to each request. The threads and the clock are real.
#
# **Predict:** in threads, do three searches take as long as all three, as the longest, or as a third of one?

# %% [markdown] id="threads-question" role="number"
# Three spokes need 7, 7 and 5 seconds, nearly all of it spent waiting for the API. They start together, each in its own thread. After how many seconds does the hub have all three reports?
#
# - 7

# %% id="threads"
from concurrent.futures import ThreadPoolExecutor


def delayed(request, send):
    time.sleep(0.05)
    return send(request)


slow = sim.with_middleware(delayed)  # each request of this client goes through `delayed`
SECONDS = _("seconds, with a simulated delay of 0.05 s a request")


def search(field):
    return Agent(slow, name=field, tools=READING).run(QUESTION + _(f"Your part: {field}."))


in_turn = list(map(search, FIELDS))
with ThreadPoolExecutor() as pool:
    at_once = list(pool.map(search, FIELDS))
plot_timeline(SECONDS, {_("One after another"): in_turn, _("In threads"): at_once})

# %% [markdown] id="team-intro"
# About as long as the longest. It is safe because these spokes only read, and none needs another's result.
#
# ## A team
#
# The library's `task_tool` is our `Task` with those threads. Each entry of `SPOKES` becomes an `AgentDefinition`, and has five things to decide:
#
# | field | who reads it | how to choose |
# |---|---|---|
# | `name` | the hub | It goes into the call. |
# | `description` | the hub | It is all that the hub knows of this spoke. Say when to use it. |
# | `prompt` | the spoke | Its system prompt: what is true of every job that it gets. |
# | `tools` | the spoke | The fewest that will do. What it lacks, it can't misuse. |
# | `model` | the API | The small one (Haiku) to read, the balanced one (Sonnet) to analyse, the strongest (Opus) to write the result. |
#
# **Predict:** the hub will start four searchers, an analyst and a writer. Which of them can work at the same time?

# %% [markdown] id="team-question" role="number"
# A hub needs three searches, then a fourth on a question that those raise, then an analysis of all the findings, then a text written from the analysis. It starts each job as early as it can. How many of its replies hold `Task` calls?
#
# - 4

# %% id="team"
from course_lib.agent import AgentDefinition, task_tool

TEAM = [
    AgentDefinition("searcher", **SPOKES["searcher"], model=model_id("small")),
    AgentDefinition(
        "analyst",
        description=_("Weighs the findings that you give it, and says which are weak."),
        prompt=_("You judge evidence by the size of its sample."),
        model=model_id("balanced"),
    ),
    AgentDefinition(
        "writer",
        description=_("Writes the final text from findings and their weights. Use it last."),
        prompt=_("You write plainly, and cite every claim."),
        model=model_id("strongest"),
    ),
]
team = Agent(slow, system=HUB, tools=[task_tool(slow, TEAM)]).run(SURVEY)
skim(team)
plot_timeline(SECONDS, {_("The whole survey"): [team]})

# %% [markdown] id="tree-intro"
# Only the first three searchers. The fourth needs their reports, the analyst needs all the findings, and the writer needs the analysis. **Only independent work can run at once.** The hub says which is which by putting calls in one reply or in several.
#
# Here is the same run as a tree. "Context" is an agent's largest request, and "tokens" is all that it sent and received.

# %% id="tree"
plot_tree(team)

# %% [markdown] id="defences-intro"
# The searchers handle most of the tokens for a small part of the bill, since the heavy reading went to the cheapest model. The hub never saw a table. Yet it costs the most, and much of that is for *writing*: the analyst and the writer inherit nothing either, so it had to copy the findings into both briefs.
#
# The team is a menu, and the hub need not order all of it. It picks spokes by their descriptions, and by how hard the task is. The lesson's last example asks only for a search, and the analyst and the writer stay idle. (That judgement is staged: to our hub, only a survey is hard.)
#
# *Practise: exercises [15.2](exercise:15_hub_and_spokes#task-schema) and [15.3](exercise:15_hub_and_spokes#run-waves).*
#
# ## Was it worth it?
#
# We now have all three defences against a full window: compaction from lesson 07, a fresh start with notes from [lesson 08](lesson:08_long_term_memory), and **isolation**. Let each do the survey. For fresh starts we stop the agent every ten steps and begin again with only its notes, which a list holds in place of a file.
#
# **Predict:** each defence adds work of its own. Does it spend more tokens than no defence, or fewer?

# %% [markdown] id="defences-question" role="matching"
# Match each defence against a full window with what gets past it.
#
# - Compaction :: What a summary happened to keep, written after the reading
# - A fresh start :: What the agent saved in its notes as it went
# - Isolation :: What a brief asked another agent to report

# %% id="defences"
from course_lib.memory import Compact

notes, starts = [], []


def save_note(text: str) -> str:
    """Keep one finding for your next start."""
    notes.append(text)
    return "OK"


while not starts or starts[-1].status == "step_limit":
    starts.append(Agent(sim, system="\n".join(notes), tools=[*READING, save_note], max_steps=10).run(SURVEY))

ways = {
    _("no defence"): [alone],
    _("compaction"): [Agent(sim, tools=READING, memory=[Compact(8000)]).run(SURVEY)],
    _("fresh starts"): starts,
    _("isolation"): [team],
}
largest, spent = {}, {}
for way, runs in ways.items():
    largest[way] = max(max(agent.contexts) for run in runs for agent in [run, *run.spokes])
    spent[way] = round(sum(run.tokens for run in runs) / 1000)
plot_bars({_("Largest context"): largest, _("Thousands of tokens"): spent})

# %% [markdown] id="price-intro"
# Fewer: all three keep the context down, so there is less to send again. They differ in what they risk. A summary has to guess afterwards what mattered. (Ours is staged to keep only first lines, which flatters its token count.) Notes and briefs say beforehand what to keep.
#
# And time? What you wait for is the longest chain of requests that must come one after another.

# %% id="price"
steps = [spoke.steps for spoke in team.spokes]
requests = team.steps + sum(steps)
in_a_row = team.steps + max(steps[:3]) + sum(steps[3:])  # the first three spokes worked at once
print(_(f"one agent: {alone.steps} requests, {alone.steps} in a row, ${alone.dollars:.2f}"))
print(_(f"the team:  {requests} requests, {in_a_row} in a row, ${team.dollars:.2f}"))

# %% [markdown] id="recap" role="terms"
# Three searchers did not make the survey three times faster: the hub, the follow-up, the analyst and the writer all take their turns. The team is cheaper here, but much of that is the small model, and the lone agent ran without [the cache](lesson:05_prompt_cache), which would have cut its bill. These are figures of one simulated job. When there is little to read, a team only adds briefs and requests, and every brief is a chance to lose something.
#
# So start with one agent. Add spokes when the work splits into independent parts, each with much to read and little to report.
#
# *Practise: [exercise 15.4](exercise:15_hub_and_spokes#my-agent) gives your own agent a `Task` tool.*
#
# ## Recap
#
# A spoke is an agent inside a tool. It knows only its brief, and the hub knows only its report. Put the question, its part, the others' parts and the form of the answer in every brief.
#
# - **hub**: an agent that splits a task, hands out the parts and merges the results; also called a coordinator
# - **spoke**: an agent that another one starts through a tool, with an empty context; also called a subagent
# - **brief**: the text that a spoke gets as its task, and all that it knows of the job
# - **`AgentDefinition`**: a spoke's name, description, system prompt, tools and model
# - **isolation**: keeping heavy reading in another agent's context, so that only the result reaches yours

# %% [markdown] id="quiz-1" role="quiz"
# ## Quiz
#
# **1.** What went wrong in this run of a hub?
#
# ```text
# user    Compare our two suppliers, Alder and Birch. Ignore the price.
# call    Task(agent="analyst", brief="Assess the second one.")
# result  I can't tell what to assess.
# ```
#
# - [ ] The analyst's model is too small for the job :: No model could know who "the second one" is.
# - [x] The brief points at words that the spoke can't see :: The names, and the rule about the price, are only in the hub's history.
# - [ ] The analyst lacks a tool for looking suppliers up :: It would not know whom to look up.

# %% [markdown] id="quiz-2" role="quiz"
# **2.** The hub keeps sending legal questions to the wrong spoke. What do you edit first?
#
# - [ ] The system prompt of the legal spoke :: The hub never sees it. It matters only once that spoke is chosen.
# - [ ] The model of the legal spoke :: That decides how well it answers, and not whether it is asked.
# - [x] The description of the legal spoke :: Names and descriptions are all that the hub has to choose by.

# %% [markdown] id="quiz-3" role="quiz"
# **3.** Which two `Task` calls belong in one reply?
#
# - [x] Read March's log, and read April's log :: Neither needs the other's result, and neither changes anything.
# - [ ] Find the bug, and write a test for that bug :: The second brief can't be written until the first report is in.
# - [ ] Reword a file, and fix the typos in that file :: Both write to the same place, so one may overwrite the other.

# %% [markdown] id="quiz-4" role="quiz"
# **4.** Every night you need a summary of each of the same five logs, and then one page made of the five. What do you build?
#
# - [ ] A hub with a spoke for each log :: It would work, but you would pay a model to rediscover the same plan every night.
# - [ ] One agent with a tool to read logs :: It would carry every log to the end, and there is no route to choose.
# - [x] A workflow that makes six fixed requests :: No result changes what is asked next. Each request still has a clean context, and five can go at once.

# %% [markdown] id="real"
# ## Try it on a real model
#
# {{||This part is for the course installed on your own computer: the code on this page can only be read. }}[Switch the backend](lesson:contents#real-model): the code below follows it. Read the briefs that the model writes. Could a stranger work from them? Then cut the system prompt down to its first two sentences, and see what a real hub leaves out.

# %% id="cost"
client = connect()
hub = Agent(client, system=HUB, tools=[task_tool(client, TEAM)], max_steps=6, max_dollars=0.5)
run = hub.run(_("Find papers on AI in music and film."))
for spoke in run.spokes:
    print(spoke.name, spoke.status, repr(spoke.messages[0]["content"]))
print(run.status)
skim(run)
show_cost()

# %% [markdown] id="next"
# **Next:** [the exercises](exercise:15_hub_and_spokes), then [lesson 16](lesson:16_when_spokes_fail), where spokes fail. Or back to the [contents](lesson:contents).
