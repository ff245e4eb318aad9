"""Bring the Russian catalogues in line with the English sources: python scripts/update_translations.py"""

from pathlib import Path

from course_lib.authoring.translation import update_catalogue

if __name__ == "__main__":
    root = Path(__file__).parent.parent
    for source in [*root.glob("lessons/src/*.py"), *root.glob("solutions/src/*.py")]:
        update_catalogue(source, "ru")
