"""How much time and text one rendering of a template may take."""

from collections.abc import ItemsView, KeysView, Mapping, ValuesView
from contextvars import ContextVar
from dataclasses import dataclass
from time import monotonic, thread_time
from typing import Any

from jinja2.utils import Namespace


@dataclass(frozen=True, slots=True)
class Allowance:
    seconds: float  # of the processor's time, so that a busy machine refuses nothing more
    characters: int


TEMPLATE = Allowance(1, 20_000_000)  # the run stands still while one of these is rendered
DOCUMENT = Allowance(10, 100_000_000)  # an output, which has a thread of its own
PER_CASE = Allowance(0.01, 20_000)  # more, for each case in `tasks`
MOST_DIGITS = 4_000

ITEM = 8  # what an item of a list counts as, in characters

_LISTS = (list, tuple, set, KeysView, ValuesView, ItemsView)
_GLANCE = 0.02  # seconds between two readings of the processor's clock, which is slow to read


class TooMuch(Exception):
    """A template has passed a limit."""


class Meter:
    __slots__ = ("_began", "_characters", "_next_glance", "_seconds", "_written")

    def __init__(self, allowance: Allowance, scope: Mapping[str, Any]) -> None:
        self._seconds, self._characters = allowance.seconds, allowance.characters
        if tasks := scope.get("tasks"):
            cases = sum(len(task.get("cases", ())) for task in tasks.values())
            self._seconds += cases * PER_CASE.seconds
            self._characters += cases * PER_CASE.characters
        self._written, self._next_glance = 0, monotonic() + _GLANCE
        self._began: float | None = None

    def write(self, size: int) -> None:
        """Count text that goes into the result."""
        self._written += size
        if self._written > self._characters or monotonic() > self._next_glance:
            self.admit(self._written)

    def admit(self, size: int) -> None:
        """Let one step go ahead that makes a value of this size."""
        if size > self._characters:
            fix = "check its loops, and what it repeats or pads"
            raise TooMuch(f"the template makes over {self._characters:,} characters; {fix}")
        if monotonic() > self._next_glance:
            self._next_glance, now = monotonic() + _GLANCE, thread_time()
            if self._began is None:
                self._began = now
            if now - self._began > self._seconds:
                fix = "look for loops within loops, or a macro that calls itself"
                raise TooMuch(f"the template took over {self._seconds:g}s; {fix}")

    def weigh(self, value: Any) -> int:
        """About how long a value is as text. A short list may hold one long text many times over."""
        if isinstance(value, str):
            return len(value)
        if value is None or isinstance(value, int | float):
            return ITEM
        size, unweighed = 0, [value]
        while unweighed:
            value = unweighed.pop()
            if isinstance(value, str | bytes):
                size += len(value)
            elif isinstance(value, int):
                size += value.bit_length() // 3
            elif isinstance(value, (dict, *_LISTS)):
                self.admit(size := size + ITEM * len(value))
                unweighed += [*value, *value.values()] if isinstance(value, dict) else value
            elif isinstance(value, Namespace):
                unweighed.append(value._Namespace__attrs)
        self.admit(size)
        return size


def admit_digits(digits: float) -> None:
    if digits > MOST_DIGITS:
        raise TooMuch(f"the template makes a number of over {MOST_DIGITS:,} digits; check its arithmetic")


# Unset while a template is compiled, so Jinja fails to work out a constant and leaves it for the rendering.
METER: ContextVar[Meter] = ContextVar("meter")
