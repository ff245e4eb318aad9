# %% [markdown] id="statement" minutes=10
# ## The same call in other words
#
# A research agent repeats its searches in slightly different words, and gives a new `reason` each time. To detect that, a guard must see such calls as one *action*. Write `action_key(name, arguments)`, which returns a string that is equal for two calls exactly when they are the same action.
#
# - In the argument `query`, these don't matter: case, punctuation, the order of words, and a word said twice. A query may be in any language.
# - The argument `reason` does not matter at all. Nor does the order of the arguments.
# - Everything else matters exactly as it is: the tool's name, a page, a path, a list of filters.
#
# A call may have neither `query` nor `reason`. Don't change `arguments`: the call has yet to run.
#
# [In the lesson](lesson:12_alarms_and_recovery#action-intro)

# %% id="starter"
def action_key(name, arguments):
    ...  # your code

# %% id="solution"
def action_key(name, arguments):
    kept = {key: value for key, value in arguments.items() if key != "reason"}
    if "query" in kept:
        kept["query"] = sorted(set(re.findall(r"\w+", kept["query"].lower())))
    return json.dumps([name, kept], sort_keys=True, ensure_ascii=False)

# %% id="try"
# the first two keys should be equal, and the third different
print(action_key("search", {"query": "AI in film", "page": 1}))
print(action_key("search", {"page": 1, "query": "Film: AI in film?", "reason": "once more"}))
print(action_key("search", {"query": "AI in film", "page": 2}))

# %% [markdown] id="hints"
# - Only one argument is free text. Treat it apart from the others.
# - Build a new dict: leave one argument out, replace one, and copy the rest.
# - A set drops repeated words, and sorted() fixes their order. json.dumps with sort_keys=True does the same for the arguments.
