"""For authors and instructors: making the notebooks from their sources."""
