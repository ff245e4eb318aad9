"""`python -m course_lib` is the `course` command."""

import sys

from .cli import main

if __name__ == "__main__":
    sys.exit(main())
