# %% [markdown] id="title"
# # 12. Alarms and recovery
#
# A cook tastes the sauce: too sour. He adds sugar. Too sweet. He adds lemon. Watch him through the kitchen door and you see a man hard at work, and each thing that he does is a sensible answer to the last spoonful.
#
# From outside, a stuck agent looks like that: busy. Lesson 11's clever walls watched for errors, and today's agent won't make one. We will learn to tell circles from work, to warn before we stop, and to leave things in order when we do stop.
#
# The failures are staged, so all examples but the last use the simulator, `sim`, whatever your backend is.

# %% id="setup"
import re
from collections import Counter

from course_lib import Agent, connect, set_language, tool
from course_lib.agent import CircuitBreaker, Tries, Wall
from course_lib.scenarios.circles import Export, Till
from course_lib.scenarios.desk import Desk
from course_lib.views import plot_steps, show, show_cost, show_question, show_quiz

set_language(_("en"))
sim = connect("sim")


def work(task, tools, *guards, **options):
    """Run an agent with lesson 11's walls, and these guards besides."""
    guards = [CircuitBreaker(), Tries(), *guards]
    return Agent(sim, tools=tools, guards=guards, max_steps=24, **options).run(task)


def report(name, run):
    print(_(f"{name:<12} {run.status:<11} steps: {run.steps:<3} alarms: {len(run.alarms)}"))

# %% [markdown] id="circles-intro"
# ## Sugar, lemon, sugar
#
# A shop's till does not round its prices, and a test fails. The agent can run the tests and change the rounding. `run.rounds` keeps, for each reply, its calls and what came of them.
#
# **Predict:** the tests will keep failing. Which of lesson 11's walls stops the run?

# %% [markdown] id="circles-question" role="number"
# An agent has a breaker at 3 identical errors, a limit of 5 failed tries of one action, and a limit of 24 steps. Its tool `run_tests` never raises: it returns a report, which always says that a test failed. The agent never gives up. How many steps does it make?
#
# - 24

# %% id="circles"
till = Till()
cook = work(till.task, [till.run_tests, till.set_rounding])
for calls in cook.rounds[:9]:
    for call in calls:
        print(f"{call.name:<13} {str(call.input):<17} {call.text}")
report(_("cook"), cook)
print(_("its last words:"), cook.text)

# %% [markdown] id="count-intro"
# Only the step limit. A test failed, but the *tool* worked: it ran the tests and reported. So there was no error to count, and the model's own words were cheerful to the end.
#
# This is **oscillation**: each fix undoes the one before. We staged it by letting the simulated model attend only to the latest failure.
#
# ## First idea: count repeated calls
#
# The cook keeps making the same calls, so let us stop any call at its third time. (`Counter` makes a dict of how many times each item occurs.) A guard for `Agent` is a function of the run, and it stops the run by raising `Wall`.
#
# We test it on honest work as well. One agent waits for an export, asking how far it has got; that is called **polling**. Another closes twelve tickets.
#
# **Predict:** which of the three does this guard stop?

# %% [markdown] id="count-question" role="matching"
# A guard stops a run when one call, with the same arguments, has been made three times. Match each agent with what happens to it.
#
# - runs the tests after each of two fixes that undo each other :: stopped, and rightly
# - asks for an export's status, and gets 8%, 16%, 25% :: stopped by mistake
# - closes twelve different tickets :: not stopped

# %% id="count"
def same_call(run):
    counts = Counter((call.name, str(call.input)) for calls in run.rounds for call in calls)
    if max(counts.values()) >= 3:
        raise Wall("stuck", _("One call was made three times."))


def three_jobs(*guards):
    till, export = Till(), Export()
    runs = {
        _("cook"): work(till.task, [till.run_tests, till.set_rounding], *guards),
        _("polling"): work(export.task, [export.export_status], *guards),
        _("tickets"): work(_("Close tickets 201 to 212."), [Desk().close_ticket], *guards),
    }
    for name, run in runs.items():
        report(name, run)
    return runs


counted = three_jobs(same_call)

# %% [markdown] id="news-intro"
# It caught the cook, and it also gave up on an export that was a quarter done. A guard like that gets switched off within a week.
#
# ## Second idea: count what is new
#
# The poller repeats its *question*, but the *answer* changes. The cook hears answers that he has heard before. So look at pairs, a call with its result, and count how many different ones a run has seen. Here are the three jobs with no new guard. `call.action` is lesson 11's action, the tool and its arguments, as one string.
#
# <details><summary>New to sets?</summary>
#
# A set keeps each value once: `{1, 2, 2}` has a length of 2. `set()` is an empty one, and `seen |= other` adds everything in `other` to `seen`.
#
# </details>

# %% id="news"
def news(run):
    """After each round, how many different pairs the run has seen."""
    seen, counts = set(), []
    for calls in run.rounds:
        seen |= {(call.action, call.text) for call in calls}
        counts.append(len(seen))
    return counts


runs = three_jobs()
plot_steps(_("Different pairs of a call and its result"), {name: news(run) for name, run in runs.items()})

# %% [markdown] id="action-intro"
# Work climbs, and the two honest jobs share one line. A circle goes flat, whether it takes two steps or ten to go round. **Stuck means learning nothing new.**
#
# One detail: we used `call.action`, and not the raw arguments. A model that finds nothing seldom repeats its search to the letter. It shuffles the words, and each shuffle would pass for news. So `action` brings a search query to one form: it picks out the words, lowers their case and sorts them.

# %% id="action"
def plain(query):
    return " ".join(sorted(re.findall(r"\w+", query.lower())))


queries = _("gift card refund|Refund: gift card|gift card, refund?|voucher money back")
for query in queries.split("|"):
    print(f"{query:<28} → {plain(query)}")

# %% [markdown] id="alarm-intro"
# Three wordings became one action. The fourth means the same and slips through, while "from A to B" and "from B to A" would be merged by mistake. This is a guess, and so is everything in this lesson. That is a reason to warn before we stop.
#
# *Practise: [exercise 12.1](exercise:12_alarms_and_recovery#action-key).*
#
# ## Ring first
#
# A wall ends the run. An **alarm** only says something, to two listeners: the owner, and the model, which gets it after its latest results. A false alarm costs a sentence, so an alarm can afford to be early. A guard rings by returning that sentence.
#
# Ours rings after three rounds with no news, and becomes a wall after five.

# %% id="alarm"
def circling(run):
    counts = news(run)
    stale = counts.count(counts[-1]) - 1  # rounds since the count last rose
    if stale >= 5:
        raise Wall("stuck", _("Five rounds brought nothing new."))
    if stale == 3:
        return _("Three rounds brought nothing new. Try another way, or stop.")


watched = three_jobs(circling)

# %% [markdown] id="heeded-intro"
# The honest jobs finish, and the cook is stopped. He heard the alarm, but with those two tools he had nothing else to try. Now we also give him the shop's rules to read, and pass `on_alarm`, which is where you would send yourself a message.

# %% id="heeded"
def notify(text):
    print(_("To the owner:"), text)


till = Till()
tools = [till.run_tests, till.set_rounding, till.read_rules]
run = work(till.task, tools, circling, on_alarm=notify)
report(_("cook"), run)
task, *turns = run.messages
turns = [{**turn, "content": [b for b in turn["content"] if b["type"] != "thinking"]} for turn in turns]
show([task, *turns], start=-8)

# %% [markdown] id="queue-intro"
# The alarm told the model the one thing that no single result could: that it had been here before. Our simulated model is written to take the hint. A real one may or may not, which is why the wall stands behind the alarm.
#
# ## When nothing new is fine
#
# An export can sit in a queue, and then the poller hears the same answer again and again. No rule can tell that from a circle by the trace alone. But *you* know what the tool is for, and can say so. The library's version of our guard is `Repetition`. Its thresholds differ a little, and it passes over tools that are marked `repeatable`.

# %% id="queue"
from course_lib.agent import Repetition

for repeatable in (False, True):
    export = Export(queued=8)
    status = tool(export.export_status, repeatable=repeatable)  # or @tool(repeatable=True) above a def
    report(f"repeatable={repeatable!s:<5}", work(export.task, [status], Repetition()))

# %% [markdown] id="growth-intro"
# A queue that never moves is now a job for the deadline. Every exception that you make to a clever guard leans on a dull wall.
#
# *Practise: [exercise 12.2](exercise:12_alarms_and_recovery#stuck-or-working).*
#
# ## All news, and still wrong
#
# Somebody leaves debug logging on, and the export's status starts to arrive with its whole log. Every result is new, and the job will even finish. What is wrong is the *pace*: the context, and with it the price of each step, grows much faster than is usual for this task.
#
# "Usual" is something that you measure. `run.contexts` has the size of each request, so we take the pace of the healthy run, and ring at three times that.

# %% id="growth"
def pace(sizes):
    """Tokens added in a step, on average over the last three."""
    return (sizes[-1] - sizes[-4]) / 3 if len(sizes) >= 4 else 0


healthy = runs[_("polling")]
usual = pace(healthy.contexts)


def swelling(run):
    if pace(run.contexts[:-1]) <= 3 * usual < pace(run.contexts):  # ring once, on crossing the line
        return _(f"Step {run.steps}: {pace(run.contexts):.0f} tokens a step, and {usual:.0f} is usual.")


export = Export(noisy=True)
noisy = work(export.task, [export.export_status], circling, swelling, on_alarm=notify)
print(_(f"{noisy.status}, at {noisy.dollars / healthy.dollars:.1f} times the usual price"))
plot_steps(_("Tokens in the request"), {_("as usual"): healthy.contexts, _("with the log"): noisy.contexts})

# %% [markdown] id="wall-intro"
# The status is `done`, so without the alarm you would have learnt of this from the invoice. It has no wall of its own, since a big job may honestly be big; the money wall stands behind it. The library's alarm is `Growth(usual=...)`. It and `Repetition` are on by default, but the default `usual` is 3,000 tokens a step, so give it your own figure.
#
# ## At the wall
#
# Stopping is half of the job. Somebody will read the result in the morning, and they need an honest status, the reason, and whatever was achieved.
#
# **Predict:** the cook hits the wall. The till began with its rounding off. What is the setting now?

# %% [markdown] id="wall-question" role="number"
# A setting is 0. An agent sets it to 1, then to 0, then to 1, and then a wall stops the run with the status "stuck". What is the setting now?
#
# - 1

# %% id="wall"
stuck_till = Till()
before = stuck_till.mode
cooks_tools = [stuck_till.run_tests, stuck_till.set_rounding]
stuck = work(stuck_till.task, cooks_tools, circling)

print(stuck.status, "|", stuck.reason)
print(_("last words:"), stuck.text)
findings = {call.text for calls in stuck.rounds for call in calls if call.name == "run_tests"}
print(_("findings:"), *sorted(findings), sep="\n  ")
left = stuck_till.mode
print(_("rounding:"), before, "→", left)

# %% [markdown] id="recover-intro"
# It rounds down. A wall stops the loop and undoes nothing, so the shop is now running on the cook's last experiment. And his last words would make a poor report: take the status from your code, and the findings from the tools.
#
# From here there are four ways on.
#
# | way | when |
# |---|---|
# | hand over the **partial result** | a part is useful by itself: nine tickets of twelve, or the findings above |
# | **roll back**: undo the changes | half a change is worse than none |
# | try **another approach** | you have another tool, prompt or model to offer |
# | ask a **person** | the agent lacks a fact or a decision |
#
# The last two need not start from nothing. `stuck.messages` is a history that the API accepts, with a result for every call, because the wall fell *between* rounds. We printed the partial result above; here are the other three ways.

# %% id="recover"
stuck_till.set_rounding(before)
print(_("rolled back:"), stuck_till.mode)

stuck_till.mode = left  # each way starts from the till as the wall left it
run = Agent(sim, tools=[*cooks_tools, stuck_till.read_rules]).resume(stuck)
print(_("another tool:"), run.status, run.steps, stuck_till.mode, stuck_till.run_tests())

stuck_till.mode = left
run = Agent(sim, tools=cooks_tools).run(_("Use the mode nearest."), conversation=stuck)
print(_("a person's answer:"), run.status, run.steps, stuck_till.mode, stuck_till.run_tests())

# %% [markdown] id="recap" role="terms"
# Each time, something changed before the run went on. `resume` gives fresh limits, so code that resumes a stuck run again and again, with nothing changed, is just another retry storm. And if you roll back *and* resume, tell the model, whose history still says that its changes stand. Some things can't be rolled back at all, such as a letter that has been sent ([lesson 10](lesson:10_resume_and_fork)).
#
# *Practise: exercises [12.3](exercise:12_alarms_and_recovery#unwind) and [12.4](exercise:12_alarms_and_recovery#my-agent).*
#
# ## If the agent is somebody else's
#
# You may own an agent that you did not write. You can't see its guards, but you can see its bill: for anything that runs unattended, look at the spend each day, and set a cap with the provider. And ask its builder one question: **what happens when it gets stuck?** A good answer has numbers in it, and names who gets told. "It doesn't get stuck", or no answer, is a red flag.
#
# ## Recap
#
# Judge a run by what it learns, and not by how busy it is. Ring first, and stop later. Test each guard on honest work. At the wall, tell the truth, and leave a world and a history that someone can carry on from.
#
# - **oscillation**: a run in which each fix undoes the one before
# - **polling**: asking the same question until the answer changes
# - **alarm**: a warning to the model and the owner, which does not stop the run
# - **partial result**: what a run had achieved when it was stopped
# - **rollback**: undoing the changes that a run made

# %% [markdown] id="quiz-1" role="quiz"
# ## Quiz
#
# **1.** What should a guard make of this, and on what ground?
#
# ```text
# run_tests()      9 failed
# edit_file(a.py)  Saved.
# run_tests()      6 failed
# edit_file(b.py)  Saved.
# run_tests()      2 failed
# ```
#
# - [ ] Stuck: the very same call has been made three times :: Its result was different each time.
# - [ ] Working: no tool raised an error :: The cook had no errors either. That does not tell work from a circle.
# - [x] Working: no call got the same result twice :: No call has brought back a result that the run had seen from it before.

# %% [markdown] id="quiz-2" role="quiz"
# **2.** A tool begins each result with the time of day. An agent calls it in circles. What does our `circling` do?
#
# - [ ] It rings after three rounds, as usual :: It compares whole results, and no two are equal.
# - [x] It neither rings nor stops :: The clock passes for news. Strip it before comparing, and keep the dull walls.
# - [ ] It skips the alarm, and stops the run :: Its wall needs five rounds with no news, and it sees none.

# %% [markdown] id="quiz-3" role="quiz"
# **3.** Why does an alarm get a lower threshold than its wall?
#
# - [x] A false alarm does less harm than a false stop :: It costs a sentence. A false wall costs the whole job.
# - [ ] An alarm's test is more exact than a wall's :: It is the same test, applied to less evidence.
# - [ ] An alarm is slow to reach the model :: The model gets the alarm in its very next request.

# %% [markdown] id="quiz-4" role="quiz"
# **4.** An agent was renaming a column in ten files, and hit a wall after six. The program no longer starts, and nobody will look until morning. What should your code do?
#
# - [ ] Hand the six changed files over as a useful partial result :: This part is not useful by itself: it has broken the program.
# - [ ] Resume the run, as only four are left :: With nothing changed, it will probably hit the same wall, at the same price each time.
# - [x] Put the six files back as they were before the run :: Half of this change is worse than none, and the history is still there for the morning.

# %% [markdown] id="real"
# ## Try it on a real model
#
# {{||This part is for the course installed on your own computer: the code on this page can only be read. }}[Switch the backend](lesson:contents#real-model): the code below follows it, with the library's default guards. The tool's description names only up and down. Does the model go in circles at all, or does it think of a third mode? If an alarm rings, what is its next call?

# %% id="cost"
till = Till()
run = Agent(connect(), tools=[till.run_tests, till.set_rounding], max_steps=14).run(till.task)
report(_("cook"), run)
print([call.input or call.name for calls in run.rounds for call in calls])
show_cost()

# %% [markdown] id="next"
# **Next:** [the exercises](exercise:12_alarms_and_recovery), and then [lesson 13](lesson:13_evaluation). Or back to the [contents](lesson:contents).
