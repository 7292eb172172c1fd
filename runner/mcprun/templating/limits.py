"""The limits on the time that a template may take, and on the text and numbers that it may make."""

import math
from collections.abc import Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from time import monotonic, thread_time
from typing import Any

from mcprun.errors import TemplateLimitError
from mcprun_reports.documents.numbers import (
    Cell,
    is_number,
    quoted,
)


@dataclass(frozen=True, slots=True)
class RenderLimits:
    """How long a rendering may take, and how much text it may make."""

    seconds: float  # of the processor's time, so that a busy machine refuses nothing more
    characters: int


PROMPT_LIMITS = RenderLimits(1, 20_000_000)  # the run stands still while one of these is rendered
OUTPUT_LIMITS = RenderLimits(10, 100_000_000)  # an output, which has a thread of its own
EXTRA_PER_CASE = RenderLimits(0.01, 20_000)  # more, for each case in `tasks`
EXTRA_SECONDS_PER_CHARACTER = 2e-6  # of the longest text that a filter such as `from_csv` reads
MAX_DIGITS = 4_000

_CLOCK_INTERVAL = 0.02  # seconds between two readings of the processor's clock, which is slow to read


class RenderLimiter:
    """Checks one rendering against its limits."""

    def __init__(self, limits: RenderLimits, scope: Mapping[str, Any]) -> None:
        self.seconds, self.characters = limits.seconds, limits.characters
        if tasks := scope.get("tasks"):
            cases = sum(len(task.get("cases") or ()) for task in tasks.values())
            self.seconds += cases * EXTRA_PER_CASE.seconds
            self.characters += cases * EXTRA_PER_CASE.characters
        self._next_reading = monotonic() + _CLOCK_INTERVAL
        self._began: float | None = None
        self._longest_text = 0

    def allow_reading(self, text: str) -> None:
        """Adds the time to read this text and go through its rows. Reading it again adds no more."""
        self.seconds += max(len(text) - self._longest_text, 0) * EXTRA_SECONDS_PER_CHARACTER
        self._longest_text = max(len(text), self._longest_text)

    def check_time(self) -> None:
        if monotonic() < self._next_reading:
            return
        self._next_reading, now = monotonic() + _CLOCK_INTERVAL, thread_time()
        if self._began is None:
            self._began = now
        if now - self._began > self.seconds:
            fix = "look for loops within loops, or a macro that calls itself"
            raise TemplateLimitError(f"the template took over {self.seconds:g}s; {fix}")

    def check_size(self, size: int) -> None:
        if size > self.characters:
            fix = "check its loops, and what it repeats or pads"
            raise TemplateLimitError(f"the template makes over {self.characters:,} characters; {fix}")

    def check_operands(self, operator: str, left: Any, right: Any) -> None:
        """Refuses a `*` or `**` whose result would be too large, before it is worked out."""
        if isinstance(left, int) and isinstance(right, int):
            exponent = min(max(right, 0), 10**9)  # a larger one may not fit a float
            digits = _digits(left) + _digits(right) if operator == "*" else _digits(left) * exponent
            if digits > MAX_DIGITS:
                problem = f"the template makes a number of over {MAX_DIGITS:,} digits"
                raise TemplateLimitError(f"{problem}; check its arithmetic")
        elif operator == "*":
            times, repeated = (left, right) if isinstance(left, int) else (right, left)
            if isinstance(repeated, Cell) and is_number(repeated):
                raise ValueError(f"{quoted(repeated)} is text, which * would repeat; add | to_number")
            if isinstance(times, int) and isinstance(repeated, str | bytes | list | tuple):
                self.check_size(len(str(repeated)) * times)


def _digits(number: int) -> float:
    return math.log10(abs(number) or 1)


LIMITER: ContextVar[RenderLimiter] = ContextVar("limiter")  # set while a template is rendered
