# %% [markdown] id="statement" minutes=12
# ## The simplest thing that works
#
# Sorting mail needs no agent, and sometimes no model. Write the workflow `route_ticket(client, text)`, which returns `"billing"`, `"delivery"`, `"technical"` or `"human"`.
#
# - If the text holds an invoice number, `INV-` and five digits, it is `"billing"`. Don't ask the model.
# - Otherwise make **one** request. Code will read the answer, so ask for [structured output](lesson:00_one_call#path): an object with one required key. Give that key the schema `{"type": "string", "enum": ["billing", "delivery", "technical", "other"]}`, where `enum` lists the only values allowed.
# - Return `"human"` if the model chooses `"other"`, or if the reply's `stop_reason` is not `"end_turn"`.
#
# [In the lesson](lesson:01_the_loop#workflow-intro)

# %% id="starter"
def route_ticket(client, text):
    ...  # your code

# %% id="solution"
def route_ticket(client, text):
    if re.search(r"INV-\d{5}", text):
        return "billing"
    shape = {
        "type": "object",
        "properties": {"team": {"type": "string", "enum": ["billing", "delivery", "technical", "other"]}},
        "required": ["team"],
        "additionalProperties": False,
    }
    reply = client.messages.create(
        model=MODEL,
        max_tokens=1024,
        system=_("Choose the team that should answer this letter."),
        messages=[{"role": "user", "content": text}],
        output_config={"format": {"type": "json_schema", "schema": shape}},
    )
    if reply.stop_reason != "end_turn":
        return "human"
    team = json.loads(text_of(reply))["team"]
    return "human" if team == "other" else team

# %% id="try"
for text in (_("Where is INV-20931?"), _("The app crashes."), _("Do you buy old books?")):
    print(text, "→", route_ticket(client, text))

# %% [markdown] id="hints"
# - Try the free test first, and return at once if it matches. In a regular expression, \d{5} means five digits.
# - Start from lesson 00's `shape`, with one key in `properties`. It goes in the request as output_config={"format": {"type": "json_schema", "schema": shape}}.
# - Look at reply.stop_reason first. Then json.loads(text_of(reply)) is a dict, and the team is under your key.
