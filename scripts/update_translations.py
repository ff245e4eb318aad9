"""Bring the catalogues in line with the English sources: python scripts/update_translations.py [NEW_LANGUAGE]"""

import sys
from pathlib import Path

from course_lib.authoring import messages
from course_lib.authoring.translation import sources_in, update_catalogue
from course_lib.language import languages

if __name__ == "__main__":
    root = Path(__file__).parent.parent
    for language in sys.argv[1:] or languages()[1:]:
        messages.update(root, language)
        for source in sources_in(root):
            update_catalogue(source, language)
        print(*(f"To translate: {each}\n" for each in messages.problems(root, language)), sep="", end="")
