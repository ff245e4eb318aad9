"""The course on Stepik: its steps, their export as files, and their publication. See docs/instructors/stepik.md."""
