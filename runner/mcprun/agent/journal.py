"""What the loop needs from the world around it, besides a model and tools."""

from collections.abc import Awaitable, Callable
from typing import Protocol

from mcprun.events import Call, Event


class Journal(Protocol):
    """Where one case's events go. Each method raises `RunError` once nothing more can be stored."""

    def append(self, event: Event) -> None:
        """Take an event, to be stored soon."""

    def name(self, text: str) -> str:
        """Store a text that many cases share, and return the hash that names it."""

    async def sync(self) -> None:
        """Return once everything appended is on disk."""


Consent = Callable[[Call], Awaitable[bool | None]]
"""Ask a person about a write. None means that there is nobody to ask."""
