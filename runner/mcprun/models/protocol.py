"""What the loop asks of a model."""

from collections.abc import Callable, Mapping, Sequence
from typing import Protocol

from mcprun.events import Replied, Turn
from mcprun.tools.catalog import Tool

OnText = Callable[[str], None] | None  # is given the answer piece by piece, redacted


class TryAgain(Exception):
    """A request failed in a way that may pass."""

    def __init__(
        self, reason: str, *, wait: float | None = None, throttled: bool = False, unreachable: bool = False
    ) -> None:
        super().__init__(reason)
        self.wait = wait  # seconds, if the provider named them
        self.throttled = throttled
        self.unreachable = unreachable
        # If throttled: for how long every case now waits, and how often in a row none has had a reply.
        self.pause, self.streak = 0.0, 0


class Model(Protocol):
    """A model with a fixed set of tools. `reply` raises `TryAgain`, `CaseError` or `RunError`."""

    @property
    def name(self) -> str: ...

    @property
    def fallback(self) -> "Model | None":
        """The model for a case to which this one has failed to give a first reply."""

    async def turn(self) -> None:
        """Wait until one request may go. A case's clock stands still meanwhile.

        A local fallback starts here, so this may raise `RunError`.
        """

    async def reply(
        self, system: str, turns: Sequence[Turn], *, last: bool, on_text: OnText = None
    ) -> Replied:
        """Make one request. `last` asks for an answer with no more calls. `on_text` asks for a stream."""


Tools = Mapping[str, Tool]
