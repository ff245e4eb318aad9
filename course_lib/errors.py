"""The error for anything that a user can mend."""


class CourseError(Exception):
    """Its message names the cause and the cure, so it is shown without a traceback."""

    def _render_traceback_(self) -> list[str]:
        """What IPython prints in place of a traceback."""
        return [str(self)]
