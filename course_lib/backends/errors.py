"""The error that a backend raises in the middle of an SDK call."""

import anthropic

from ..errors import CourseError


class BackendError(CourseError, anthropic.AnthropicError):
    """The SDK lets an `AnthropicError` through. Any other would be retried and reported as "Connection error"."""
