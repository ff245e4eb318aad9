"""A text of a world, in the current language."""

from ..language import current_language


def either(english: str, russian: str) -> str:
    return russian if current_language() == "ru" else english
