"""The exercises: a folder for each lesson, and in it a folder for each exercise. See docs/contributors/authoring.md."""
