"""What the loop needs from the world around it, besides a model and tools."""

from typing import Protocol

from mcprun.agent.state import State
from mcprun.events import Blob, Call, Decided, Event, File


class Journal(Protocol):
    """One case's events. Each method raises `RunError` once nothing more can be stored."""

    state: State  # a case that is resumed begins with its stored events folded in

    def record(self, event: Event) -> None:
        """Fold an event into `state`, and store it soon."""

    def name(self, text: str) -> str:
        """Store a text that many cases share, and return the hash that names it."""

    def keep(self, blob: Blob) -> File:
        """Store an image or another file."""

    async def sync(self) -> None:
        """Return once everything recorded is on disk."""


class Supervisor(Protocol):
    """Whoever has a say in what a case may still do."""

    @property
    def stopping(self) -> bool:
        """Once this is true, a case finishes the step that it is in and begins no other."""

    async def consent(self, call: Call) -> Decided | None:
        """Ask a person about a write. None means that there is nobody to ask."""
