"""A shift at the support desk: short unrelated jobs, and one long handbook that each of them is sent with."""

import random

from ._pairs import either
from .desk import Desk

__all__ = ["Shift"]


class Shift(Desk):
    def __init__(self, seed: int = 0) -> None:
        super().__init__()
        dice = random.Random(seed)
        tasks = [
            either("Close ticket {}.", "Закрой заявку {}.").format(dice.randrange(201, 207)),
            either("Find tickets about a torn cover.", "Найди заявки про порванную обложку."),
            either("Reply to the customer on ticket 102.", "Ответь клиенту по заявке 102."),
            either("Close ticket {}.", "Закрой заявку {}.").format(dice.randrange(207, 213)),
            either("What fixed ticket 104?", "Что помогло по заявке 104?"),
        ]
        hour = dice.randrange(10, 18)
        self.jobs = [{"time": f"{hour}:{20 + 3 * i}", "task": task} for i, task in enumerate(tasks)]
        self.tools = self.schemas("read_ticket", "search_tickets", "close_ticket", "send_reply")
        rules = either(
            "You work at a bookshop's support desk. Quote delivery terms only from this list.",
            "Ты работаешь в поддержке книжного магазина. Условия доставки бери только из этого списка.",
        )
        line = either(
            "Zone {}: by post in {} days for ${}, by courier for ${}; free for orders over ${}.",
            "Зона {}: почтой за {} дн. и ${}, курьером за ${}; при заказе от ${} бесплатно.",
        )
        ranges = ((2, 15), (3, 9), (10, 30), (40, 90))
        zones = [line.format(zone, *(dice.randrange(*each) for each in ranges)) for zone in range(1, 121)]
        self.handbook = "\n".join([rules, *zones])
