"""The model half of the simulator: finds the scenario that covers a request, or says that none does."""

from . import (
    _arithmetic,
    _desk_policy,
    _handover,
    _invoice,
    _letters,
    _long_term,
    _recall,
    _repo_policy,
    _shop_policy,
    _skills_policy,
    _summary,
    _triage,
    circles,
    flaky,
    outage,
    payments,
)
from ._choosing import among
from .blog import _policy as blog
from .research import _hub as research

_POLICIES = (
    outage.respond,  # before the blog's policy, which gives up at a time-out
    _handover.respond,
    blog.respond,
    circles.respond,
    research.respond,
    _skills_policy.respond,
    _shop_policy.respond,
    _long_term.respond,
    _summary.respond,
    payments.respond,
    flaky.respond,
    _triage.respond,
    _invoice.respond,
    _letters.respond,
    _desk_policy.respond,
    _repo_policy.respond,
    _arithmetic.respond,
    _long_term.answer,
    _recall.respond,
)

respond = among(*_POLICIES)
