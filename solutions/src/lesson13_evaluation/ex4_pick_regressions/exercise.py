# %% [markdown] id="statement" minutes=15
# ## The smallest regression set
#
# To find out which worlds are worth keeping, the team planted bugs in copies of a healthy agent, one bug in each, and ran them all. Write `pick_regressions(failures, healthy)`.
#
# `failures` maps a bug's name to the list of seeds on which its copy failed. `healthy` lists the seeds on which the healthy agent fails too. Such a seed would fail after every change, so it catches nothing and must not be picked. Any other seed catches the bugs whose copies fail on it.
#
# Return a list of **as few seeds as possible** that together catch every bug that can be caught. If several lists are equally short, any will do. There are at most 12 different seeds.
#
# <details><summary>New to <code>combinations</code>?</summary>
#
# `combinations([1, 2, 3], 2)`, {{imported in the first cell||already imported}}, yields every way to choose two of the items: `(1, 2)`, `(1, 3)`, `(2, 3)`. With 0 it yields one empty tuple.
#
# </details>
#
# [In the lesson](lesson:13_evaluation#regressions-intro)

# %% id="starter"
def pick_regressions(failures, healthy):
    ...  # your code

# %% id="solution"
def pick_regressions(failures, healthy):
    catchers = [set(seeds) - set(healthy) for seeds in failures.values()]
    catchable = [seeds for seeds in catchers if seeds]
    useful = sorted(set().union(*catchable))
    for size in range(len(useful) + 1):
        for picked in combinations(useful, size):
            if all(seeds & set(picked) for seeds in catchable):
                return list(picked)

# %% id="try"
failures = {
    _("cuts results"): [2, 6, 9],
    _("loose search"): [5, 6, 18],
    _("too few steps"): [2, 5, 6],
    _("sends twice"): [6, 18],
}
print(pick_regressions(failures, healthy=[6]))  # should be 2 and 18

# %% [markdown] id="hints"
# - First strike the healthy agent's failures from every list. A bug whose list is then empty can't be caught.
# - The seeds that catch most may all catch the same bugs. Even if you always take the seed that catches most new bugs, the list can come out too long.
# - Twelve seeds have only 4096 subsets. Try all of size 0, then of size 1, and so on, and stop at the first that has a seed from every bug's list.
