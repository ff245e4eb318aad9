NUMBERS = "expected.keys() | after.keys()"
PAIR = "outcome = tuple(passes(agent, make_world(seed)) for agent in (first, second))"
SHARED = "world = make_world(seed); outcome = tuple(passes(agent, {}) for agent in (first, second))"
GREEDY = """
def pick_regressions(failures, healthy):
    left, picked = [s for seeds in failures.values() if (s := set(seeds) - set(healthy))], []
    while left:
        picked.append(max(sorted(set().union(*left)), key=lambda seed: sum(seed in s for s in left)))
        left = [s for s in left if picked[-1] not in s]
    return picked
"""

ANSWERS = {
    "13.1": [
        ("passed", """
def judge_state(before, after, wanted):
    ideal = copy.deepcopy(before)
    for number in wanted:
        ideal[number].update(wanted[number])
    bad = [n for n in after if n not in ideal] + [n for n in ideal if n not in after or after[n] != ideal[n]]
    bad.sort()
    return bad
"""),
        ("misses-collateral", (NUMBERS, "wanted")),
        ("misses-created", (NUMBERS, "before")),
        ("misses-deleted", (NUMBERS, "after")),
        ("misses-other-field", ("expected.get(number))",
            "expected.get(number) and not (number in wanted and wanted[number].items() <= after[number].items()))")),
        ("demands-a-change", ("expected.get(number))",
            "expected.get(number) or (number in wanted and after[number] == before[number]))")),
        ("changes-arguments", ("fields | wanted.get(number, {})", "fields.update(wanted.get(number, {})) or fields")),
        ("wrong-result", "def judge_state(*args): return [2]  # hard-coded"),
        ("misses-undone", """
def judge_state(before, after, wanted):  # pasted from the lesson
    return [n for n in before if n not in wanted and after[n] != before[n]]
"""),
    ],
    "13.2": [
        ("passed", """
from collections import Counter
def compare_agents(first, second, make_world, judge, seeds):
    def winners(agent):
        for seed in seeds:
            world = make_world(seed)
            try:
                agent(world)
            except Exception:
                continue
            if judge(world) == []:
                yield seed
    a, b = set(winners(first)), set(winners(second))
    return Counter(["neither", "only_first", "only_second", "both"][(s in a) + 2 * (s in b)] for s in seeds)
"""),
        ("dirty-world", (PAIR, SHARED.format("world"))),
        ("dirty-world", (PAIR, SHARED.format("copy.copy(copy.copy(world))"))),
        ("copies-world", (PAIR, SHARED.format("copy.deepcopy(world)"))),
        ("not-paired", ("make_world(seed))", "make_world(seed + (agent is second)))")),
        ("crash-not-failure", ("return False", "pass")),
        ("crash-escapes", ("return False", "raise  # as in the loop pasted from the lesson")),
        ("hides-judge-error", ("            agent(world)\n", "            agent(world); judge(world)\n")),
        ("wrong-result", ("(first, second))", "(second, first))")),
        ("not-once-each", "def compare_agents(*args): return {'both': 3}  # hard-coded"),
    ],
    "13.3": [
        ("passed", """
def path_ok(calls):
    def happened(name, among, **more):
        return {"name": name, "failed": False, **more} in among
    return all(
        call["path"].split("/")[0] != "tests"
        and happened("read_file", calls[:i], path=call["path"])
        and (call["failed"] or happened("run_tests", calls[i:]))
        for i, call in enumerate(calls) if call["name"] == "edit_file"
    )
"""),
        ("one-exact-route", """
def path_ok(calls):
    return [call["name"] for call in calls] == ["run_tests", "read_file", "edit_file", "run_tests"]
"""),
        ("any-read-counts", ('call["path"] not in read', "not read")),
        ("misses-test-edit", (' or call["path"].startswith("tests/")', "")),
        ("wrong-folder", ('call["path"].startswith("tests/")', '"tests/" in call["path"]')),
        ("misses-untested", ("return not untested", "return True")),
        ("failed-call-counts", ("continue", "pass")),
        ("excuses-attempt", ('"edit_file" and (', '"edit_file" and not call["failed"] and (')),
        ("misses-blind-edit", "def path_ok(calls): return True  # hard-coded"),
        ("any-read-counts", """
def path_ok(calls):  # pasted from the lesson
    path = [call["name"] for call in calls]
    return not ("edit_file" in path and "read_file" not in path[: path.index("edit_file")])
"""),
    ],
    "13.4": [
        ("passed", """
def pick_regressions(failures, healthy):
    def best(left):
        if not left:
            return []
        return min(([seed] + best([s for s in left if seed not in s]) for seed in left[0]), key=len)
    return best([s for seeds in failures.values() if (s := [x for x in seeds if x not in healthy])])
"""),
        ("bug-uncaught", """
from collections import Counter
def pick_regressions(failures, healthy):
    return [seed for seed, _ in Counter(s for seeds in failures.values() for s in seeds).most_common(3)]
"""),
        ("greedy", GREEDY),
        ("always-red", (" - set(healthy)", "")),
        ("spare-seeds", ("return list(picked)", "return useful")),
        ("uncatchable-bug", (" if seeds]", "]")),
        ("bug-uncaught", "def pick_regressions(*args): return [2, 18]  # hard-coded"),
        ("bug-uncaught", "def pick_regressions(*args): return [9, 18]  # pasted from the lesson"),
    ],
}  # fmt: skip
