"""A student's function as another start of Python would have it, without running their cells again."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from types import FunctionType
from typing import Any


@contextmanager
def other_hash(namespace: dict[str, Any]) -> Iterator[None]:
    """To the student's code, `hash` is as in another process: the same for numbers, and different for text."""

    def salted(value: object) -> int:
        parts = value if isinstance(value, tuple | frozenset) else ()
        return hash(value) + isinstance(value, str | bytes) + sum(salted(each) - hash(each) for each in parts)

    namespace.setdefault("hash", salted)
    try:
        yield
    finally:
        if namespace.get("hash") is salted:
            del namespace["hash"]


def twin_of(function: Callable[..., Any]) -> Callable[..., Any]:
    """A twin of the function and its helpers.

    The twin has its own copy of each dict, list and set among the globals and default arguments, so what it adds to
    one reaches neither another twin nor the notebook. Methods and decorated functions still use the notebook's.
    """
    if not isinstance(function, FunctionType):
        return function
    original = function.__globals__
    namespace: dict[str, Any] = {}

    def own(value: Any) -> Any:
        if isinstance(value, FunctionType) and value.__globals__ is original:
            defaults = tuple(map(own, value.__defaults__ or ()))
            twin = FunctionType(value.__code__, namespace, value.__name__, defaults, value.__closure__)
            twin.__kwdefaults__ = {name: own(each) for name, each in (value.__kwdefaults__ or {}).items()}
            vars(twin).update(vars(value))
            return twin
        return copy(value) if isinstance(value, dict | list | set) else value

    namespace.update({name: own(value) for name, value in dict(original).items()})
    twin: Callable[..., Any] = own(function)
    return twin
