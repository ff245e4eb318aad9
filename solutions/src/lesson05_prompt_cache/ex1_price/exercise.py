# %% [markdown] id="statement" minutes=8
# ## The dashboard and the invoice
#
# Since the cache was switched on, your cost dashboard shows a fraction of what the invoice says. Write `price(usage, prices)`, which returns the dollars for one request, unrounded. Both arguments are dicts, as in the example below.
#
# - `prices` has the dollars for a million tokens of `"input"`, `"output"` and `"cache_read"`.
# - A cache write costs 1.25 times the input price if its lifetime is five minutes, and 2 times if it is an hour. `usage["cache_creation"]` says how the written tokens divide between the two.
# - A backend with no cache may give `None` in all three fields whose names begin with `cache_`.
#
# [In the lesson](lesson:05_prompt_cache#room-intro)

# %% id="starter"
def price(usage, prices):
    ...  # your code

# %% id="solution"
def price(usage, prices):
    written = usage["cache_creation"] or {}
    short, long = written.get("ephemeral_5m_input_tokens", 0), written.get("ephemeral_1h_input_tokens", 0)
    sending = (usage["input_tokens"] + 1.25 * short + 2 * long) * prices["input"]
    reading = (usage["cache_read_input_tokens"] or 0) * prices["cache_read"]
    return (sending + reading + usage["output_tokens"] * prices["output"]) / 1e6

# %% id="try"
usage = {
    "input_tokens": 500,
    "output_tokens": 300,
    "cache_read_input_tokens": 80_000,
    "cache_creation_input_tokens": 12_000,
    "cache_creation": {"ephemeral_5m_input_tokens": 2000, "ephemeral_1h_input_tokens": 10_000},
}
print(price(usage, {"input": 2, "output": 10, "cache_read": 0.1}))  # should give 0.057

# %% [markdown] id="hints"
# - How large was the prompt in the example? It was not 500 tokens.
# - There are five kinds of token, each with a price of its own, and no token is of two kinds. One number in the record is the sum of two others.
# - `value or 0` turns None into 0, and `value or {}` turns it into an empty dict.
