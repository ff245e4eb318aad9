"""Tokens and dollars, written as the reader's language writes them."""

from ..language import tr


def tokens(count: float) -> str:
    return f"{count:,.0f}".replace(",", tr(","))


def dollars(amount: float) -> str:
    return f"${amount:.2f}" if amount >= 1 else f"${amount:.3f}" if amount >= 0.01 else f"${amount:.5f}"
