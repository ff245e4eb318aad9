ABOUT = '" ".join(spoke["description"].split())'
READY = 'all(need in results for need in job["needs"])'
SPOKE = 'spokes[arguments["agent"]]["tools"]'
START = "        tools, run_tool = with_task(client, tools, run_tool, spokes, max_steps, budget)\n"
GUARD = "    run_tool = guarded(run_tool, hooks)\n"

ANSWERS = {
    "15.1": [
        (
            "passed",
            """
def split_briefs(question, files, answer_format, most):
    left, briefs = sorted(set(files)), []
    while left:
        size = -(-len(left) // (most - len(briefs)))
        briefs.append(f"Files: {left[:size]}. {question} {answer_format}")
        left = left[size:]
    return briefs
""",
        ),
        ("unseen-context", ("{question}", "{question if i == 0 else 'As above.'}")),
        ("no-format", ("{answer_format}", "")),
        ("overlap", ("list(dict.fromkeys(files))", "list(files)")),
        ("overlap", ("read the rest.", "read the rest of {files}.  # pasted from the lesson")),
        ("idle-spoke", ("min(most, len(files))", "most")),
        ("file-lost", ("files[i::count]", "files[i * (len(files) // count):][:len(files) // count]")),
        ("uneven", ("files[i::count]", "files[i:i + 1] if i < count - 1 else files[i:]")),
        ("unseen-context", "def split_briefs(*args): return ['Read mon.log.']  # hard-coded"),
    ],
    "15.2": [
        (
            "passed",
            """
def task_schema(spokes):
    menu = {spoke["name"]: spoke["description"] for spoke in spokes}
    agent = {"type": "string", "enum": list(menu), "description": json.dumps(menu, ensure_ascii=False)}
    inputs = {"type": "object", "properties": {"brief": {"type": "string"}, "agent": agent}}
    return {"name": "Task", "description": "Delegate.", "input_schema": inputs}
""",
        ),
        ("cannot-tell-apart", (ABOUT, 'spoke["description"].split(". ")[-1]')),
        ("cannot-tell-apart", (ABOUT, 'spoke["description"][:100]')),
        ("prompt-in-schema", (ABOUT, "str(spoke)")),
        ("unlabelled", ("{spoke['name']}: ", "")),
        ("wrong-agents", ('[spoke["name"] for spoke in spokes]', '["desk_1", "desk_2"]', "for spoke in spokes:",
            "for spoke in spokes:  # hard-coded")),
        ("wrong-shape", "def task_schema(spokes):  # pasted from the lesson\n"
            "    return '\\n'.join(f\"- {each['name']}: {each['description']}\" for each in spokes)"),
    ],
    "15.3": [
        (
            "passed",
            """
from graphlib import TopologicalSorter
def run_waves(jobs, run_wave):
    order, results = TopologicalSorter({name: job["needs"] for name, job in jobs.items()}), {}
    order.prepare()
    while names := order.get_ready():
        results |= run_wave({n: f"{[results[each] for each in jobs[n]['needs']]} {jobs[n]['brief']}" for n in names})
        order.done(*names)
    return results
""",
        ),
        ("started-early", "def run_waves(jobs, run_wave):  # all at once, pasted from the lesson\n"
            "    return run_wave({name: job['brief'] for name, job in jobs.items()})"),
        ("started-early", ("need in results for", "need in results or need in wave for", "results[need]",
            "results.get(need)")),
        ("not-at-once", (READY, f"not wave and {READY}")),
        ("unseen-context", (": {results[need]}", "")),
        ("needless-context", ('}" for need in job["needs"]', '}" for need in results')),
        ("empty-wave", ("if not wave:", "if False:")),
        ("stuck-unreported", ("if not wave:", "if not wave:\n            break")),
        ("wrong-result", "def run_waves(*args): return {'march': '41'}  # hard-coded"),
    ],
    "15.4": [
        ("passed", ('return result["text"]', 'return json.dumps({"report": result["text"]}, ensure_ascii=False)',
            '"agent": {"type": "string"}', '"agent": {"type": "string", "enum": list(spokes)}')),
        ("inherits-history", ("spokes, max_steps, budget)", "spokes, max_steps, budget, task)",
            'arguments["brief"]', 'task + arguments["brief"]')),
        ("brief-not-sent", ('arguments["brief"]', 'arguments["agent"]')),
        ("spoke-tools", (SPOKE, f"tools + {SPOKE}")),
        ("reading-leaked", ('return result["text"]', "return result")),
        ("failure-hidden", ('result["status"] != "done"', "False")),
        ("failure-hidden", ("run_tool, max_steps, budget)", "run_tool)")),
        ("no-agent-list", ("Agents: {list(spokes)}", "")),
        ("spokes-undescribed", (" + menu", "")),
        ("tools-changed", ("return [*tools, schema], run", "tools.append(schema)\n    return tools, run")),
        ("hooks-bypassed", (GUARD, "", START, START + GUARD)),
        ("ran-not-shared", (GUARD, "", START, START.replace("run_tool, spokes", "guarded(run_tool, hooks), spokes")
            + "    else:\n    " + GUARD, "        if name != \"Task\":\n            return run_tool(name, arguments)",
            "        if name != \"Task\":\n            return own(name, arguments)", "spokes, max_steps, budget):",
            "spokes, max_steps, budget, own):", "spokes, max_steps, budget)\n",
            "spokes, max_steps, budget, guarded(run_tool, hooks))\n")),
        ("no-request", "def my_agent(*args, **options): return {'status': 'done', 'text': ''}  # hard-coded"),
    ],
}  # fmt: skip
