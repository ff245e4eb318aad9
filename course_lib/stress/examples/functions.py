"""The test's three tools as Python functions, for libraries that make their own schemas."""

from collections.abc import Callable
from typing import Any

__all__ = ["as_functions"]


def as_functions(run_tool: Callable[..., Any]) -> list[Callable[..., Any]]:
    def read_page(page: int) -> Any:
        """Read one page."""
        return run_tool("read_page", {"page": page})

    def save_note(text: str) -> Any:
        """Save a note."""
        return run_tool("save_note", {"text": text})

    def job_status() -> Any:
        """Say how far the job has got."""
        return run_tool("job_status", {})

    return [read_page, save_note, job_status]
