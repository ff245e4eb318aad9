"""`course export` and `course publish`: the course in the formats of other platforms."""
