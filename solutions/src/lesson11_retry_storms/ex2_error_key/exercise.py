# %% [markdown] id="statement" minutes=10
# ## The same error in new clothes
#
# A circuit breaker stops a run after three identical errors. But a warehouse's service never words an error the same way twice, so the breaker never stops anything. Write `error_key(text)`, which returns a string for the breaker to compare. Two errors get the same key if they differ only in these, wherever and however often they occur:
#
# - a timestamp, such as `2026-11-28 03:10:59`;
# - a duration, such as `250 ms` or `1.5 s`;
# - a request's id: `req_` and then letters and digits.
#
# Any other difference, in words or in numbers, gives different keys: 403 is not 503.
#
# <details><summary>New to replacing by a pattern?</summary>
#
# `re.sub(r"\d+ kg\b", "#", text)` replaces each match with `#`. In a pattern, `\d` is a digit, `\w` a letter or a digit, `\.` a dot and `\b` the edge of a word. `+` means one or more, `{2}` exactly two, and `?` makes the thing before it optional, which may be a group in brackets.
#
# </details>
#
# [In the lesson](lesson:11_retry_storms#tries-intro)

# %% id="starter"
def error_key(text):
    ...  # your code

# %% id="solution"
def error_key(text):
    text = re.sub(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d", "<time>", text)
    text = re.sub(r"\d+(\.\d+)? m?s\b", "<duration>", text)
    return re.sub(r"req_\w+", "<id>", text)

# %% id="try"
# the first two keys should be equal, and the third different
print(error_key("2026-11-28 03:10:59 req_a81f: 503 after 250 ms"))
print(error_key("2026-11-28 03:11:04 req_9Zc2: 503 after 1.5 s"))
print(error_key("2026-11-28 03:11:09 req_77b0: 403 after 250 ms"))

# %% [markdown] id="hints"
# - Don't try to pick out what matters. Blank out the three things that don't.
# - Removing every digit goes too far. Write a pattern for the shape of each of the three, and apply them in turn.
# - A duration is digits, perhaps a dot and more digits, a space, and ms or s. End the pattern at a word's edge, or "12 seats" will match.
