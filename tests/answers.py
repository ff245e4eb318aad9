"""Each exercise's sample answers, by its number."""

from course_lib.authoring.exercises import answers_in
from course_lib.checks.folders import exercise_folders

ANSWERS = {number: answers_in(folder) for number, folder in exercise_folders().items()}
