# %% [markdown] id="statement" minutes=12
# ## A minute that took three
#
# `retry_until(send, seconds, clock)` retries a failed request, and nothing else in the program does. `send()` returns a result, or raises an error that has a `status_code`. `clock.now()` gives the time in seconds, and `clock.sleep(n)` waits. The rules:
#
# - Return the first result.
# - Retry only after 429, or 500 and above. Raise any other error at once.
# - Wait 1 second before the first retry, and twice as long before each next one.
# - The deadline is `seconds` after the function was called. If a wait would end at the deadline or after it, don't wait: raise the last error. An attempt that has begun may run past the deadline.
#
# One malformed request was given a minute, and held the program for nearly three. {{Run the cells below,||Read the output below,}} and mend the function. More than one thing is wrong.
#
# [In the lesson](lesson:11_retry_storms#nested-intro)

# %% id="starter"
def retry_until(send, seconds, clock):
    wait, spent = 1, 0
    while True:
        try:
            return send()
        except Exception as error:
            if error.status_code in (401, 403) or spent + wait >= seconds:
                raise
        clock.sleep(wait)
        spent += wait
        wait *= 2

# %% id="solution"
def retry_until(send, seconds, clock):
    wait, deadline = 1, clock.now() + seconds
    while True:
        try:
            return send()
        except Exception as error:
            passing = error.status_code == 429 or error.status_code >= 500
            if not passing or clock.now() + wait >= deadline:
                raise
        clock.sleep(wait)
        wait *= 2

# %% id="try"
from types import SimpleNamespace

import anthropic

from course_lib.testing import error, scripted


def rehearse(status):
    passed = []
    server = scripted(lambda request: error(status)).with_options(max_retries=0)
    clock = SimpleNamespace(now=lambda: sum(passed), sleep=passed.append)  # nothing really waits

    def send():
        print(_(f"  sent at {clock.now()} s"))
        clock.sleep(23)  # the server is slow tonight
        return server.messages.create(model=MODEL, max_tokens=9, messages=[{"role": "user", "content": "Hi"}])

    try:
        retry_until(send, 60, clock)
    except anthropic.APIStatusError:
        print(_(f"{status}: gave up at {clock.now()} s"))


rehearse(400)
rehearse(529)

# %% [markdown] id="hints"
# - Look at the 400 first. How many times should it have been sent? Then look at when the 529 was last sent.
# - A list of errors not to retry is never complete. And where does the time go, besides the waits?
# - Name the errors that are worth a retry. Work out the deadline once, from clock.now(), and ask the clock again before each wait.
