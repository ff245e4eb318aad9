"""The model half of the simulator: finds the scenario that covers a request, or says that none does."""

from . import (
    arithmetic,
    circles,
    desk_policy,
    flaky,
    handover,
    invoice,
    letters,
    long_term,
    outage,
    payments,
    recall,
    repo_policy,
    shop_policy,
    skills_policy,
    summary,
    triage,
)
from .blog import policy as blog
from .choosing import among
from .research import hub as research

_POLICIES = (
    outage.respond,  # before the blog's policy, which gives up at a time-out
    handover.respond,
    blog.respond,
    circles.respond,
    research.respond,
    skills_policy.respond,
    shop_policy.respond,
    long_term.respond,
    summary.respond,
    payments.respond,
    flaky.respond,
    triage.respond,
    invoice.respond,
    letters.respond,
    desk_policy.respond,
    repo_policy.respond,
    arithmetic.respond,
    long_term.answer,
    recall.respond,
)

respond = among(*_POLICIES)
