"""Other people's regular expressions. On some, Python's `re` takes years, with the whole run stopped."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING

from pydantic_core import SchemaError, SchemaValidator, core_schema

if TYPE_CHECKING:
    import regex

PATTERN_SECONDS = 0.5  # of the processor's time, for one search
LONGEST_PATTERN = 50_000  # characters, with each count spelled out: a{3} as aaa

_PIECE = re.compile(
    r"\\[NpP]\{[\w =-]*+\}|\\.|\[\^?+\]?+(?:\\.|[^]\\])*+\]?|\{(?=[\d,])(?P<least>\d*+),?\d*+\}|.", re.DOTALL
)


class PatternError(Exception):
    """A pattern that takes too much time or memory, or is none."""


def search(pattern: str, text: str) -> bool:
    """Whether a pattern in Python's dialect is found in the text."""
    try:
        return _compiled(pattern).search(text, concurrent=False, timeout=PATTERN_SECONDS) is not None
    except (TimeoutError, MemoryError):
        fix = "simplify it: a repeat within a repeat, as in (a+)*, is the usual cause"
        raise PatternError(f'the pattern "{pattern[:80]}" took over {PATTERN_SECONDS:g}s; {fix}') from None


def quick_search(pattern: str, text: str) -> bool:
    """`search` in linear time, where the pattern allows. As in JavaScript, `$` is the very end."""
    linear = _linear(pattern)
    return linear(text) if linear else search(pattern, text)


def check_length(pattern: str) -> None:
    """`regex` spells out each count as it compiles, which no timeout covers."""
    groups, last = [0], 0
    for piece in _PIECE.finditer(pattern):
        if piece[0] == "(":
            groups.append(0)
            continue
        if piece[0] == ")" and len(groups) > 1:
            last = groups.pop()
        else:
            last = last * int(piece["least"][:9]) if piece["least"] else last if piece[0] == "+" else 1
        groups[-1] += last
        if groups[-1] > LONGEST_PATTERN:
            break
    if max(sum(groups), len(pattern)) > LONGEST_PATTERN:
        raise PatternError(
            f'the pattern "{pattern[:80]}" is over {LONGEST_PATTERN:,} characters long with its counts '
            "spelled out; shorten it, or lower the counts"
        )


@lru_cache(256)
def _compiled(pattern: str) -> "regex.Pattern[str]":
    import regex

    check_length(pattern)
    try:
        # To `re` the braces of a{e} are text. To `regex` they would allow any number of errors.
        return regex.compile(_PIECE.sub(lambda piece: r"\{" if piece[0] == "{" else piece[0], pattern))
    except (regex.error, RecursionError) as error:
        raise PatternError(f'"{pattern[:80]}" is not a regular expression: {error}; mend it') from None


@lru_cache(256)
def _linear(pattern: str) -> Callable[[str], bool] | None:
    try:
        return SchemaValidator(core_schema.str_schema(pattern=pattern)).isinstance_python
    except SchemaError:  # Rust's engine cannot look ahead or behind
        return None
