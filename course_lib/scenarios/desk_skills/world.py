"""The support desk's twenty procedures as SKILL.md folders, and a question for each. All are model-written."""

from pathlib import Path

from ...language import N_, current_language, tr

_QUESTIONS = {
    "account-takeover": N_("A customer's account was hacked. What comes first?"),
    "app-logout": (N_("The app logs a customer out every hour.")),
    "book-club": (N_("Can a member pause their subscription?")),
    "cancel-order": (N_("Can we cancel an order that has been shipped?")),
    "change-address": (N_("The customer gave the wrong address.")),
    "customs": (N_("Who pays the customs duty?")),
    "damaged-book": N_("A book came with a torn cover. What do we offer?"),
    "delete-account": (N_("How do we delete an account?")),
    "double-charge": (N_("A customer was charged twice.")),
    "ebook-download": (N_("The file of an e-book won't open.")),
    "gift-card": (N_("A gift card expired last week.")),
    "late-parcel": (N_("Tracking has not moved for 5 days or more.")),
    "out-of-stock": (N_("The book is sold out in the warehouse.")),
    "payment-declined": (N_("A card was declined by the bank.")),
    "preorder": N_("The release was postponed. What about the pre-order?"),
    "promo-code": (N_("The customer forgot to enter a promo code.")),
    "refund-status": (N_("A customer is still waiting for their money.")),
    "return-unwanted": (N_("For how many days may a customer return a book?")),
    "school-order": (N_("A school wants 100 copies.")),
    "wrong-item": (N_("We sent the wrong edition.")),
}


def skills_folder() -> Path:
    """The shipped skills in the current language. Copy them before editing."""
    folder = Path(__file__).with_name("texts") / current_language()
    return folder if folder.is_dir() else folder.with_name("en")


def questions() -> dict[str, str]:
    """For each skill's name, a question that needs it."""
    return {name: tr(question) for name, question in _QUESTIONS.items()}
