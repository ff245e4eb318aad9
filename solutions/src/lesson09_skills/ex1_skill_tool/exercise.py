# %% [markdown] id="statement" minutes=8
# ## A skill with attachments
#
# The customs skill has grown a table of rates that few questions need. Keep the table in a file beside the skill, so that the model loads it only when it is needed.
#
# Write `skill_tool(skills, path)`. `skills` maps each skill's name to its files, `{file name: text}`, one of which is always `"SKILL.md"`. Leave `skills` as it is. The model writes `path`.
#
# | `path` | what to do |
# |---|---|
# | `"customs"` | Return one string: the text of its `SKILL.md`, and the path of each of its other files, such as `customs/rates.md`, but not their text. |
# | `"customs/rates.md"` | Return just that file's text. All that follows the first `/` is the file's name. |
# | an unknown skill, with or without a file | Raise `ValueError` with the names of all the skills. |
# | an unknown file of a known skill | Raise `ValueError` with the names of that skill's files. |
#
# [In the lesson](lesson:09_skills#tool-intro)

# %% id="starter"
def skill_tool(skills, path):
    ...  # your code

# %% id="solution"
def skill_tool(skills, path):
    name, slash, file = path.partition("/")
    if name not in skills:
        raise ValueError(_(f"No such skill. There are: {', '.join(skills)}"))
    files = skills[name]
    if not file:
        others = [_(f"See also {name}/{each}") for each in files if each != "SKILL.md"]
        return "\n".join([files["SKILL.md"], *others])
    if file not in files:
        raise ValueError(_(f"No such file. There are: {', '.join(files)}"))
    return files[file]

# %% id="try"
shelf = {
    "customs": {"SKILL.md": _("The recipient pays the duty."), "rates.md": _("Books 0%, toys 12%.")},
    "preorder": {"SKILL.md": _("We charge when it ships.")},
}
for path in ("customs", "customs/rates.md", "custom", "customs/prices.md"):
    try:
        print(path, "->", repr(skill_tool(shelf, path)))
    except ValueError as error:
        print(path, "-> ValueError:", error)

# %% [markdown] id="hints"
# - First take the path apart into a skill's name and a file's name, which may be empty.
# - path.partition("/") always gives three parts, even when there is no slash or more than one.
# - Check the skill before the file. Each error lists the keys of the dict in which the look-up failed.
