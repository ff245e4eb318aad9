"""What surrounds a student's work: their folder, feedback and hints, progress, and a check of the set-up."""
