"""What the loop asks of a model."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from mcprun.events import Prompted, Replied, Returned
from mcprun.tools.catalog import Tool

Turn = Prompted | Replied | Returned


class TryAgain(Exception):
    """A request failed in a way that may pass."""

    def __init__(
        self, reason: str, *, wait: float | None = None, throttled: bool = False, unreachable: bool = False
    ) -> None:
        super().__init__(reason)
        self.wait = wait  # seconds, if the provider named them
        self.throttled = throttled
        self.unreachable = unreachable


class Model(Protocol):
    """A model with a fixed set of tools. `reply` raises `TryAgain`, `CaseError` or `RunError`."""

    name: str

    async def reply(self, system: str, turns: Sequence[Turn], *, last: bool) -> Replied:
        """Make one request. `last` asks for an answer with no more calls."""


Tools = Mapping[str, Tool]
