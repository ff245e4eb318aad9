"""A shift at the support desk: short unrelated jobs, and one long handbook that each of them is sent with."""

import random

from ...language import tr
from ..desk import Desk


class Shift(Desk):
    def __init__(self, seed: int = 0) -> None:
        super().__init__()
        dice = random.Random(seed)
        tasks = [
            tr("Close ticket {}.").format(dice.randrange(201, 207)),
            tr("Find tickets about a torn cover."),
            tr("Reply to the customer on ticket 102."),
            tr("Close ticket {}.").format(dice.randrange(207, 213)),
            tr("What fixed ticket 104?"),
        ]
        hour = dice.randrange(10, 18)
        self.jobs = [{"time": f"{hour}:{20 + 3 * i}", "task": task} for i, task in enumerate(tasks)]
        self.tools = self.schemas("read_ticket", "search_tickets", "close_ticket", "send_reply")
        rules = tr("You work at a bookshop's support desk. Quote delivery terms only from this list.")
        line = tr("Zone {}: by post in {} days for ${}, by courier for ${}; free for orders over ${}.")
        ranges = ((2, 15), (3, 9), (10, 30), (40, 90))
        zones = [line.format(zone, *(dice.randrange(*each) for each in ranges)) for zone in range(1, 121)]
        self.handbook = "\n".join([rules, *zones])
