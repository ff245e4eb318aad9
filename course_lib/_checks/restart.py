"""A student's function as another start of Python would have it, without running their cells again."""

from collections.abc import Callable
from copy import copy
from types import FunctionType
from typing import Any


def in_process(number: int, function: Callable[..., Any]) -> Callable[..., Any]:
    """A twin of the function and its helpers. `hash` of text depends on `number`, and `hash` of a number does not.

    The twin has its own copy of each dict, list and set among the globals and default arguments, so what it adds to
    one reaches neither another twin nor the notebook. Anything else, such as a closure or an object, is shared.
    """
    if not isinstance(function, FunctionType):
        return function
    original = function.__globals__

    def salted(value: object) -> int:
        parts = value if isinstance(value, tuple | frozenset) else ()
        return hash(value) + number * isinstance(value, str | bytes) + sum(salted(each) - hash(each) for each in parts)

    namespace: dict[str, Any] = {"hash": salted}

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
