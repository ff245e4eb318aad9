"""Students' answers to each exercise, with the verdict that each must get.

An answer is a whole source, or a tuple of old and new texts to replace in the English solution.
"""

from . import lesson00, lesson01, lesson02, lesson03

ANSWERS = lesson00.ANSWERS | lesson01.ANSWERS | lesson02.ANSWERS | lesson03.ANSWERS
