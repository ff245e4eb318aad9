"""What every check stands on. Standard library only, so that the same verdict is reached in any grader's sandbox."""
