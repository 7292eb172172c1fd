"""What the loop asks of a model."""

from collections.abc import Callable, Mapping, Sequence
from typing import Protocol

from mcprun.events import ModelReply, Turn
from mcprun.tools.catalog import Tool

OnText = Callable[[str], None] | None  # is given the answer piece by piece, redacted


class Model(Protocol):
    """A model with a fixed set of tools. `reply` raises `RetryableModelError`, `CaseError` or `RunError`."""

    @property
    def name(self) -> str: ...

    @property
    def fallback(self) -> "Model | None":
        """The model for a case to which this one has failed to give a first reply."""

    async def wait_for_rate_limit(self) -> None:
        """Wait until one request may go. A case's clock stands still meanwhile.

        A local fallback starts here, so this may raise `RunError`.
        """

    async def reply(
        self, system: str, turns: Sequence[Turn], *, last: bool, on_text: OnText = None
    ) -> ModelReply:
        """Make one request. `last` asks for an answer with no more calls. `on_text` asks for a stream."""


Tools = Mapping[str, Tool]
