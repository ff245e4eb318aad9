# %% [markdown] id="statement" minutes=15
# ## Two servers, one agent
#
# Your agent now needs several MCP servers, whose authors have never met. Two of them have a tool called `search`.
#
# Write `bridge_mcp(servers)`, which returns the pair `tools, run_tool`. `servers` is a dict from a name to a connection. A connection has `list_tools()` and `call_tool(name, arguments)`, which return dicts with the protocol's own keys, as in the code below.
#
# - Offer each tool as `SERVER__TOOL`, with two underscores. MCP allows names that the API rejects, so replace each character other than a Latin letter, a digit, `_` or `-` with `_`. If two tools still get one name, raise `ValueError`.
# - A definition has exactly `name`, `description` (`""` if the server gave none) and `input_schema`.
# - `run_tool(name, arguments)` calls the right server with the tool's original name, and returns the result's text blocks joined by `"\n"`.
# - If the result's `isError` is true, raise an exception that holds that text. A result with no `isError` is a success.
#
# [In the lesson](lesson:18_out_into_the_world#bridge-intro)

# %% id="starter"
def bridge_mcp(servers):
    ...  # your code

# %% id="solution"
def bridge_mcp(servers):
    tools, routes = [], {}
    for label, server in servers.items():
        for each in server.list_tools()["tools"]:
            name = re.sub(r"[^a-zA-Z0-9_-]", "_", f"{label}__{each['name']}")
            if name in routes:
                raise ValueError(_(f"Two tools are named {name}."))
            routes[name] = (server, each["name"])
            about = each.get("description", "")
            tools.append({"name": name, "description": about, "input_schema": each["inputSchema"]})

    def run_tool(name, arguments):
        server, original = routes[name]
        result = server.call_tool(original, arguments)
        text = "\n".join(block["text"] for block in result["content"] if block["type"] == "text")
        if result.get("isError"):
            raise RuntimeError(text)
        return text

    return tools, run_tool

# %% id="try"
class Connection:
    def __init__(self, found):
        self.found = found

    def list_tools(self):
        schema = {"type": "object", "properties": {"query": {"type": "string"}}}
        return {"tools": [{"name": "search", "description": _("Search by words."), "inputSchema": schema}]}

    def call_tool(self, name, arguments):
        return {"content": [{"type": "text", "text": f"{name}: {self.found}"}], "isError": False}


tools, run_tool = bridge_mcp({"desk": Connection(_("ticket 103")), "shop.eu": Connection(_("order 5521"))})
for each in tools:
    print(each["name"], "→", run_tool(each["name"], {"query": _("parcel")}))

# %% [markdown] id="hints"
# - The model knows a tool by one name, and its server knows it by another.
# - The original can't be worked out from the new name: dots are gone, and a name may hold `__` of its own. Write it down while you still have it.
# - Keep a dict from each new name to its connection and its original name. It also tells you when a name is taken. `re.sub` with a negated class, `[^...]`, does the replacing.
