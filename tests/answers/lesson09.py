NO_SKILL = """f"No such skill. There are: {', '.join(skills)}\""""
NO_FILE = """f"No such file. There are: {', '.join(files)}\""""
JOINED = '"\\n".join(lines.values())'
RELOADING = ("Load a skill once, when you need it.", "Call load_skill before every answer.")
UNGUARDED = ("loaded.add(name)", "pass")
ASK = 'messages.append({"role": "user", "content": question})'

ANSWERS = {
    "09.1": [
        ("passed", """
def skill_tool(skills, path):
    pages = {f"{name}/{file}": text for name, files in skills.items() for file, text in files.items()}
    if path in skills:
        return f"Files: {[each for each in pages if each.startswith(path + '/')]}\\n{pages[path + '/SKILL.md']}"
    if path in pages:
        return pages[path]
    raise ValueError("Choose from", list(skills.get(path.split("/")[0], skills)))
"""),
        ("no-list", (NO_SKILL, '"No such skill."')),
        ("no-list", (NO_SKILL, 'f"Unknown skill {name}"')),
        ("no-list", (NO_FILE, NO_SKILL)),
        ("not-raised", ("raise ValueError", "return ValueError")),
        ("key-error", ("if name not in skills:", "if False:")),
        ("loads-everything", ("See also {name}/{each}", "{name}/{each}: {files[each]}")),
        ("file-not-offered", (", *others]", "]")),
        ("no-body", "def skill_tool(skills, path): return 'The recipient pays the duty.'  # hard-coded"),
        ("wrong-shape", """
def skill_tool(bodies, name):  # pasted from the lesson
    if name not in bodies:
        raise ValueError(f"No such skill. There are: {', '.join(bodies)}")
    return bodies[name]
"""),
    ],
    "09.2": [
        ("passed", """
def build_index(skills, budget):
    for _ in range(len(skills) + 1):
        text = "\\n".join(" ".join(filter(None, ["-", s["name"] + ":", s["about"], s["when"]])) for s in skills)
        if len(text) <= budget:
            return text
        max(skills, key=lambda s: len(s["about"]))["about"] = ""
    raise ValueError
"""),
        ("cuts-the-choice", ("while len(index", f"return {JOINED}[:budget]\n    while len(index")),
        ("cuts-the-choice", ("{longest['when']}", "{longest['about']}")),
        ("drops-too-much", ("> budget", ">= budget")),
        ("wrong-order", ("waiting.pop()", "waiting.pop(0)")),
        ("wrong-order", ('len(s["about"])', 'len(s["about"] + s["when"])')),
        ("over-budget", ("> budget", "> budget + len(skills) - 1")),
        ("not-raised", ("raise ValueError", "return ValueError")),
        ("needless-error", ("if not waiting:", "if len(waiting) < 2:")),
        ("wrong-format", ("return index", "return index.replace('- ', '* ')")),
        ("cuts-the-choice", "def build_index(skills, budget): return '- customs: Use for duty.'  # hard-coded"),
        ("over-budget", """
def build_index(skills, budget):  # pasted from the lesson
    return "\\n".join(f"- {s['name']}: {s['about']} {s['when']}" for s in skills)
"""),
    ],
    "09.3": [
        ("passed", """
def split_prompt(sections, chats):
    def saving(s):
        return sum(s["tokens"] * (s["name"] not in set(chat)) - s["line"] for chat in chats)

    skills = [s["name"] for s in sections if not s["safety"] and saving(s) > 0]
    return {"skills": skills, "core": [s["name"] for s in sections if s["name"] not in skills]}
"""),
        ("safety-optional", (' and not section["safety"]', "")),
        ("safety-optional", ('not section["safety"]', 'not (section["safety"] and needed)')),
        ("line-is-free", ('section["line"] * len(chats)', 'section["line"]')),
        ("counts-repeats", ('section["name"] in chat for', 'chat.count(section["name"]) for')),
        ("tie", ("as_skill < in_core", "as_skill <= in_core")),
        ("wrong-side", ("as_skill < in_core", "needed < len(chats) / 2")),
        ("wrong-side", ("as_skill < in_core", "True", "return split",
            "return split  # all but the rule is a skill, pasted from the lesson")),
        ("wrong-result", "def split_prompt(*args): return {'core': ['tone'], 'skills': ['customs']}  # hard-coded"),
    ],
    "09.4": [
        ("passed", RELOADING),
        ("passed", UNGUARDED),
        ("passed", ("Load a skill once, when you need it.", "Call load_skill for each new topic.", *UNGUARDED)),
        ("passed", (*RELOADING, '"Already loaded: see above."', 'f"The skill {name} is above, with its shelf."')),
        ("loaded-again", (*RELOADING, *UNGUARDED)),
        ("loaded-again", (*RELOADING, ASK, f"{ASK}; loaded = set()")),
        ("history-dropped", (ASK, f"messages, loaded = [], set(); {ASK}")),
        ("body-missing", ("index, bodies):", "index, bodies, loaded=set()):", "answers, loaded = [], [], set()",
            "answers = [], []")),
        ("body-missing", ("if name in loaded", "if loaded")),
        ("body-missing", ("else bodies[name]", "else bodies[name][:200]")),
        ("unneeded-skill", ("+ index", "+ '\\n'.join(bodies.values())  # pasted from the lesson")),
        ("no-request", "def desk_chat(*args): return ['Offer a replacement.']  # hard-coded"),
    ],
}  # fmt: skip
