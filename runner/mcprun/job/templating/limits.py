"""Limits on the time and size of one rendering, which stop a template's mistake from stalling the run."""

import math
from collections.abc import Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from time import monotonic, thread_time
from typing import Any


@dataclass(frozen=True, slots=True)
class Allowance:
    """How long a rendering may take, and how much text it may make."""

    seconds: float  # of the processor's time, so that a busy machine refuses nothing more
    characters: int


TEMPLATE = Allowance(1, 20_000_000)  # the run stands still while one of these is rendered
DOCUMENT = Allowance(10, 100_000_000)  # an output, which has a thread of its own
PER_CASE = Allowance(0.01, 20_000)  # more, for each case in `tasks`
MOST_DIGITS = 4_000

_CLOCK_INTERVAL = 0.02  # seconds between two readings of the processor's clock, which is slow to read


class TemplateLimitError(Exception):
    """A template took too long, or made too much text or too large a number."""


class Meter:
    """Checks one rendering against its allowance."""

    def __init__(self, allowance: Allowance, scope: Mapping[str, Any]) -> None:
        self.seconds, self.characters = allowance.seconds, allowance.characters
        if tasks := scope.get("tasks"):
            cases = sum(len(task.get("cases", ())) for task in tasks.values())
            self.seconds += cases * PER_CASE.seconds
            self.characters += cases * PER_CASE.characters
        self._next_reading = monotonic() + _CLOCK_INTERVAL
        self._deadline: float | None = None

    def check_time(self) -> None:
        if monotonic() < self._next_reading:
            return
        self._next_reading, now = monotonic() + _CLOCK_INTERVAL, thread_time()
        if self._deadline is None:
            self._deadline = now + self.seconds
        if now > self._deadline:
            fix = "look for loops within loops, or a macro that calls itself"
            raise TemplateLimitError(f"the template took over {self.seconds:g}s; {fix}")

    def check_size(self, size: int) -> None:
        if size > self.characters:
            fix = "check its loops, and what it repeats or pads"
            raise TemplateLimitError(f"the template makes over {self.characters:,} characters; {fix}")

    def check_operands(self, operator: str, left: Any, right: Any) -> None:
        """Refuses a `*` or `**` whose result would be too large, before it is worked out."""
        if isinstance(left, int) and isinstance(right, int):
            if operator == "*":
                digits = _digits(left) + _digits(right)
            else:
                digits = _digits(left) * min(max(right, 0), 10**9)  # a larger exponent may not fit a float
            if digits > MOST_DIGITS:
                problem = f"the template makes a number of over {MOST_DIGITS:,} digits"
                raise TemplateLimitError(f"{problem}; check its arithmetic")
        elif operator == "*":
            times, repeated = (left, right) if isinstance(left, int) else (right, left)
            if isinstance(times, int) and isinstance(repeated, str | bytes | list | tuple):
                self.check_size(len(str(repeated)) * times)


def _digits(number: int) -> float:
    return math.log10(abs(number) or 1)


METER: ContextVar[Meter] = ContextVar("meter")  # set while a template is rendered
