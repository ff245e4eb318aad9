import pytest
from helpers import define

from course_lib.student.definitions import needed


@pytest.mark.parametrize(
    "cells",
    [
        ["def f(): return g()", "def g(): return 1", "def broken(:", "def g(): return 7"],
        ["import os, math as m; x = 1 / 0", "def f(): return m.isqrt(49)"],
        ["T = {}", "T['a'] = 3\nT.update(b=4)", "def f(): return sum(T.values())"],
        ["A = 3", "B = A + 1", "A = 2", "A += 1", "def f(): return A + B"],
        ["N = 7", "def f(n=N): return n", "N = 1 / 0"],
        ["from math import *", "def f(): return isqrt(49)"],
        ["import xml.dom", "import xml.sax", "def f(): return len(xml.dom.__name__)"],
        ["def twice(g): return lambda: 2 * g() + 1", "@twice\ndef f(): return 3"],
        ["K = 7\nclass C:\n    def m(self): return K", "f = lambda: C().m()"],
        ["reply = 1 / 0", "def f():\n    reply = 7\n    return reply\nprint(f() / 0)"],
        ["try:\n    from math import nothing as n\nexcept ImportError:\n    n = 7", "def f(): return n"],
    ],
)
def test_a_function_runs_on_what_is_picked_out(cells):
    assert define(needed(cells, ["f"]), {})["f"]() == 7


def test_comments_stay_and_what_is_given_goes():
    code = "# моё\ndef f():\n    return MODEL  # why"
    assert needed(["MODEL = 1", code, "f()"], ["f"], given={"MODEL"}) == code
