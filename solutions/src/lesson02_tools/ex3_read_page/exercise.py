# %% [markdown] id="statement" minutes=10
# ## Page by page
#
# A cap loses whatever lies past it. A paged tool lets the model come back for more. Write `read_page(text, offset, size)`:
#
# - It returns the `size` characters of `text` that start at `offset`, or as many as are left.
# - If any text remains after them, it adds a newline and `next_offset=N`, where `N` is where the next page starts.
# - If `offset` is negative or greater than the length of the text, it raises a `ValueError` whose message gives that length.
#
# So `read_page("abcde", 0, 3)` is `"abc\nnext_offset=3"`, and `read_page("abcde", 3, 3)` is `"de"`.
#
# [In the lesson](lesson:02_tools#cap-intro)

# %% id="starter"
def read_page(text, offset, size):
    ...  # your code

# %% id="solution"
def read_page(text, offset, size):
    if not 0 <= offset <= len(text):
        raise ValueError(_(f"The offset must be from 0 to {len(text)}, the length of the text."))
    end = offset + size
    return text[offset:end] + (f"\nnext_offset={end}" if end < len(text) else "")

# %% id="try"
manual = _("Open at nine. Count the till. Water the fern. Dust the atlases. The alarm code is 7431. Lock up at six.")


def read_manual(offset: int):
    """Read a page of the shop's manual. Start at offset 0."""
    return read_page(manual, offset, 40)


show(Agent(client, tools=[read_manual]).run(_("What is the alarm code?")))

# %% [markdown] id="hints"
# - Work out once where the page ends. The slice and the marker both need that number.
# - A slice does not include its end, so the next page starts exactly there.
# - Try a text whose length is exactly two pages. The second page must have no marker.
