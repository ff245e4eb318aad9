"""The support desk's twenty procedures as SKILL.md folders, and a question for each. All are model-written."""

from pathlib import Path

from ..language import current_language
from ._pairs import either

__all__ = ["questions", "skills_folder"]

_QUESTIONS = {
    "account-takeover": (
        "A customer's account was hacked. What comes first?", "У клиента взломали аккаунт. Что делать первым делом?",
    ),
    "app-logout": ("The app logs a customer out every hour.", "Приложение каждый час выкидывает клиента."),
    "book-club": ("Can a member pause their subscription?", "Можно ли приостановить подписку?"),
    "cancel-order": ("Can we cancel an order that has been shipped?", "Можно ли отменить отправленный заказ?"),
    "change-address": ("The customer gave the wrong address.", "Клиент указал неверный адрес."),
    "customs": ("Who pays the customs duty?", "Кто платит пошлину на таможне?"),
    "damaged-book": (
        "A book came with a torn cover. What do we offer?", "Книга пришла с порванной обложкой. Что предложить?",
    ),
    "delete-account": ("How do we delete an account?", "Как удалить аккаунт?"),
    "double-charge": ("A customer was charged twice.", "У клиента дважды списали деньги."),
    "ebook-download": ("The file of an e-book won't open.", "Файл электронной книги не открывается."),
    "gift-card": ("A gift card expired last week.", "Подарочный сертификат истёк на прошлой неделе."),
    "late-parcel": ("Tracking has not moved for 5 days or more.", "Трек не двигается 5 дней или дольше."),
    "out-of-stock": ("The book is sold out in the warehouse.", "Книга закончилась на складе."),
    "payment-declined": ("A card was declined by the bank.", "Банк отклонил карту."),
    "preorder": (
        "The release was postponed. What about the pre-order?", "Выход книги перенесли. Что будет с предзаказом?",
    ),
    "promo-code": ("The customer forgot to enter a promo code.", "Клиент забыл ввести промокод."),
    "refund-status": ("A customer is still waiting for their money.", "Клиент всё ещё ждёт деньги за возврат."),
    "return-unwanted": ("For how many days may a customer return a book?", "Сколько дней есть, чтобы вернуть книгу?"),
    "school-order": ("A school wants 100 copies.", "Школа хочет купить 100 экземпляров."),
    "wrong-item": ("We sent the wrong edition.", "Мы прислали другое издание."),
}  # fmt: skip


def skills_folder() -> Path:
    """The shipped skills in the current language. Copy them before editing."""
    return Path(__file__).parent / "skills" / current_language()


def questions() -> dict[str, str]:
    """For each skill's name, a question that needs it."""
    return {name: either(*pair) for name, pair in _QUESTIONS.items()}
