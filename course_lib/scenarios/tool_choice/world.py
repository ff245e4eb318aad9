"""Lesson 02's experiment: the same three tools with vague and with precise descriptions, and a real model's picks.

The questions and their right tools are model-written and model-labelled. They are in English, the only
language that the recorded model knows.
"""

from ...simulator.blocks import of_type, text_in
from ...simulator.wire import Json

DESCRIPTIONS = {
    "vague": {"search": "Searches data.", "lookup": "Looks up information.", "query": "Queries records."},
    "precise": {
        "search": "Searches support tickets: complaints and bug reports that customers have sent. "
        "Returns up to 5 tickets with number, subject and status.",
        "lookup": "Looks up a customer's order: its payment, shipping and delivery date. "
        "Returns 1 order with items, total and tracking code.",
        "query": "Queries the book catalogue by title, author or topic. "
        "Returns up to 10 books with price and copies in stock.",
    },
}
QUESTIONS = {
    "search": [
        "Has anyone complained about the app crashing?", "Find tickets about password resets.",
        "Did other customers report torn covers?", "Are there open bug reports about the checkout page?",
        "Show complaints about rude couriers.", "Who else wrote to support about being logged out?",
        "Is the broken coupon field a known problem?", "List support requests that mention dark mode.",
        "Have people told us that emails land in spam?", "What is the status of the ticket about slow downloads?",
        "Any reports of missing bookmarks?", "Look for customers unhappy with the new font.",
    ],
    "lookup": [
        "Where is order 4417?", "Has order 5120 been paid?", "When will purchase 3308 arrive?",
        "Give me the tracking code for order 7781.", "What was the total of order 2954?",
        "Which items are in order 6032?", "Did parcel 8845 ship yet?", "Find the delivery date of order 1276.",
        "Was the payment for 9013 accepted?", "Check whether shipment 4690 has left the warehouse.",
        "How much did the customer pay for purchase 3571?", "Search for order 7208.",
    ],
    "query": [
        "Do we have Moby-Dick in stock?", "How much does Pride and Prejudice cost?", "Find books by Jules Verne.",
        "What do we sell about astronomy?", "How many copies of Dracula are left?",
        "Look up the price of Anna Karenina.", "Is there a cookbook for beginners?",
        "Show novels by Mary Shelley.", "Which Sherlock Holmes titles do we carry?",
        "Recommend something on Roman history.", "Can I buy Treasure Island here?", "Search for poetry collections.",
    ],
}  # fmt: skip


def tools(style: str) -> list[Json]:
    schema = {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]}
    return [{"name": name, "description": text, "input_schema": schema} for name, text in DESCRIPTIONS[style].items()]


def pick(request: Json, response: Json) -> Json:
    """One exchange as a row: the style of the descriptions, the question, the right tool and the picked one."""
    question = text_in(request["messages"][0]["content"])
    calls = of_type(response.get("content"), "tool_use")
    return {
        "style": next(style for style in DESCRIPTIONS if tools(style) == request["tools"]),
        "question": question,
        "right": next(name for name, questions in QUESTIONS.items() if question in questions),
        "picked": calls[0]["name"] if calls else None,
    }
