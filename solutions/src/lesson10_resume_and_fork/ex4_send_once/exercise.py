# %% [markdown] id="statement" minutes=15
# ## Exactly one letter
#
# This mail service issues its own idempotency keys, and remembers a used key only until the end of the day. You have a journal on the disk:
#
# | method | what it does |
# |---|---|
# | `post.new_key()` | Returns a key that it has never issued before. Unused keys do no harm. |
# | `post.send(key, text)` | Delivers the letter and returns a receipt. Given the same key again that day, it only returns the same receipt. On a later day it delivers again. |
# | `journal.put(name, value)` | Stores a string or a dict under a name, whole or not at all. |
# | `journal.get(name)` | Returns a copy of what is stored, or `None`. |
#
# Write `send_once(journal, post, letter_id, text)`, which returns the letter's receipt. However often it is called with one `letter_id`, a string, exactly one letter must arrive. Different ids are different letters, even with the same text.
#
# The power may fail just before or after any `new_key`, `send` or `put`, and more than once. Your variables are then lost, and the function is called again the same day. Once it has returned a receipt, it may be called again on any later day too.
#
# [In the lesson](lesson:10_resume_and_fork#key-intro)

# %% id="starter"
def send_once(journal, post, letter_id, text):
    ...  # your code

# %% id="solution"
def send_once(journal, post, letter_id, text):
    entry = journal.get(letter_id)
    if entry is None:
        entry = {"key": post.new_key()}
        journal.put(letter_id, entry)  # the intent, before the act
    if "receipt" not in entry:
        entry["receipt"] = post.send(entry["key"], text)
        journal.put(letter_id, entry)
    return entry["receipt"]

# %% id="try"
text = _("Your refund is on its way.")
for moment in range(1, 9):
    power = Power(cut_at=moment)
    journal, post = Journal(power), Post(power)
    try:
        send_once(journal, post, "refund-105", text)
        when = _("no cut")
    except PowerCut as cut:
        when = str(cut)
    power.restore()
    send_once(journal, post, "refund-105", text)
    print(_(f"{when:<28} letters: {len(post.delivered)}"))

# %% [markdown] id="hints"
# - Suppose that the power fails just after the letter has left. What must the journal hold by then for the next call to be harmless?
# - A letter is in one of three states: never begun, begun with an unknown outcome, and finished. The journal must tell them apart.
# - Write twice: the key before sending, and the receipt after. A key with no receipt means send again with that key. A receipt means don't send at all.
