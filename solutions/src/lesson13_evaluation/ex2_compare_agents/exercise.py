# %% [markdown] id="statement" minutes=10
# ## The agent that always loses
#
# `compare_agents(first, second, make_world, judge, seeds)` runs paired trials. For each seed, each agent is called once, as `agent(world)`, in the world that `make_world(seed)` builds. `judge(world)` then returns a list of problems, empty for a pass. An agent that raises an exception has failed that trial; an exception from the judge must reach the caller. The result counts the seeds under `"both"`, `"only_first"`, `"only_second"` and `"neither"`.
#
# The team has compared three new agents with the old one, and each lost heavily. Then somebody compared the old agent with itself, and it lost too. {{Run the cells below,||Read the output below,}} and mend the function. A world can be any object, even one that can't be copied.
#
# [In the lesson](lesson:13_evaluation#repeats-intro)

# %% id="starter"
def compare_agents(first, second, make_world, judge, seeds):
    def passes(agent, world):
        try:
            agent(world)
        except Exception:
            return False
        return not judge(world)

    names = {
        (True, True): "both",
        (True, False): "only_first",
        (False, True): "only_second",
        (False, False): "neither",
    }
    counts = dict.fromkeys(names.values(), 0)
    for seed in seeds:
        world = make_world(seed)
        outcome = tuple(passes(agent, copy.copy(world)) for agent in (first, second))
        counts[names[outcome]] += 1
    return counts

# %% id="solution"
def compare_agents(first, second, make_world, judge, seeds):
    def passes(agent, world):
        try:
            agent(world)
        except Exception:
            return False
        return not judge(world)

    names = {
        (True, True): "both",
        (True, False): "only_first",
        (False, True): "only_second",
        (False, False): "neither",
    }
    counts = dict.fromkeys(names.values(), 0)
    for seed in seeds:
        outcome = tuple(passes(agent, make_world(seed)) for agent in (first, second))
        counts[names[outcome]] += 1
    return counts

# %% id="try"
def make_world(seed):
    return {"owed": 10 + seed, "refunds": []}


def old_agent(world):
    world["refunds"].append(world["owed"])


def judge(world):
    problems = [] if sum(world["refunds"]) == world["owed"] else [_("wrong sum")]
    print(world, problems)
    return problems


print(compare_agents(old_agent, old_agent, make_world, judge, seeds=range(3)))

# %% [markdown] id="hints"
# - The agent pays once. How many refunds does the judge see in every second line?
# - The two agents need equal worlds that have nothing in common. What do these two still share?
# - A shallow copy shares the lists inside it. The same seed always builds the same world, so there is no need to copy at all.
