# %% [markdown] id="statement" minutes=10
# ## The whole bill
#
# Your agent now has the server compact its history and search the web, and the invoice is above your dashboard. Write `true_bill(usages, prices)`, which returns the dollars for a whole run, unrounded. `usages` has the `usage` of each reply, as a dict.
#
# - `prices` has the dollars for a million tokens of `"input"`, `"output"` and `"cache_read"`, and for one `"search"`.
# - Tokens are counted in `input_tokens`, `output_tokens` and `cache_read_input_tokens`. Nothing is written to the cache in these runs.
# - `iterations` lists every pass of the model in that request, each with the same three counts. The top-level counts leave out the passes that were compactions.
# - Searches are counted only at the top level, in `usage["server_tool_use"]["web_search_requests"]`.
# - `iterations` and `server_tool_use` may each be missing, or `None`.
#
# [In the lesson](lesson:21_api_features#iterations-intro)

# %% id="starter"
def true_bill(usages, prices):
    ...  # your code

# %% id="solution"
def true_bill(usages, prices):
    dollars = 0
    for usage in usages:
        for each in usage.get("iterations") or [usage]:
            dollars += each["input_tokens"] * prices["input"] / 1e6
            dollars += each["output_tokens"] * prices["output"] / 1e6
            dollars += each["cache_read_input_tokens"] * prices["cache_read"] / 1e6
        dollars += (usage.get("server_tool_use") or {}).get("web_search_requests", 0) * prices["search"]
    return dollars

# %% id="try"
plain = {"input_tokens": 5000, "output_tokens": 1000, "cache_read_input_tokens": 100_000}
summary = {"type": "compaction", "input_tokens": 150_000, "output_tokens": 3000, "cache_read_input_tokens": 0}
message = {"type": "message", "input_tokens": 10_000, "output_tokens": 1000, "cache_read_input_tokens": 0}
busy = {
    "input_tokens": 10_000,
    "output_tokens": 1000,
    "cache_read_input_tokens": 0,
    "iterations": [summary, message],
    "server_tool_use": {"web_search_requests": 2},
}
print(true_bill([plain, busy], {"input": 2, "output": 10, "cache_read": 0.1, "search": 0.01}))  # should be about 0.41

# %% [markdown] id="hints"
# - In the example, how many times did the model run? It is more than the number of replies.
# - The pass of type `message` appears both in the list and at the top level. Take the tokens from one place, and the searches from the other.
# - `usage.get("iterations")` gives `None` whether the key is missing or holds `None`. In that case the usage itself is the only pass.
