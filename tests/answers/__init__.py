"""Students' answers to each exercise, with the verdict that each must get.

An answer is a whole source, or a tuple of old and new texts to replace in the English solution.
"""

from importlib import import_module
from pkgutil import iter_modules

ANSWERS = {}
for module in iter_modules(__path__):
    for number, answers in import_module(f".{module.name}", __name__).ANSWERS.items():
        ANSWERS.setdefault(number, []).extend(answers)
