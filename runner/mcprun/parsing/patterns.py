"""Searching with other people's regular expressions, by `regex`, which has the timeout that `re` lacks."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from mcprun.errors import MatchTimeoutError, PatternError

if TYPE_CHECKING:
    import regex

PATTERN_SECONDS = 0.5  # of the processor's time, for one search
MAX_PATTERN_LENGTH = 50_000  # characters, with each count spelled out: a{3} as aaa

# All but tab and newline, with the marks that reverse the direction of text.
CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")

_PIECE = re.compile(
    r"\\[NpP]\{[\w =-]*+\}|\\.|\[\^?+\]?+(?:\\.|[^]\\])*+\]?|\{(?=[\d,])(?P<least>\d*+),?\d*+\}|.", re.DOTALL
)
_MULTILINE_FLAG = re.compile(r"\(\?[a-z]*m")


def search(pattern: str, text: str, *, strict_end: bool = False) -> bool:
    """Whether a pattern in Python's dialect is found in the text.

    With `strict_end`, `$` does not match before a final newline, as in JavaScript.
    """
    compiled = compile_pattern(pattern, strict_end)
    try:
        return compiled.search(text, concurrent=False, timeout=PATTERN_SECONDS) is not None
    except (TimeoutError, MemoryError):
        problem = f'the pattern "{pattern[:80]}" took over {PATTERN_SECONDS:g}s'
        fix = "simplify it: a repeat within a repeat, as in (a+)*, is the usual cause"
        raise MatchTimeoutError(f"{problem}; {fix}") from None


def _check_length(pattern: str) -> None:
    """Refuses a pattern too long to compile. `regex` spells out each count, and no timeout covers that."""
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
        if groups[-1] > MAX_PATTERN_LENGTH:
            break
    if max(sum(groups), len(pattern)) > MAX_PATTERN_LENGTH:
        raise PatternError(
            f'the pattern "{pattern[:80]}" is over {MAX_PATTERN_LENGTH:,} characters long with its counts '
            "spelled out; shorten it, or lower the counts"
        )


@lru_cache(256)
def compile_pattern(pattern: str, strict_end: bool = False) -> "regex.Pattern[str]":
    """Compiles a pattern in Python's dialect. Raises `PatternError` if it is invalid or too long."""
    import regex

    _check_length(pattern)
    # To `re` the braces of a{e} are text. To `regex` they would allow any number of errors.
    replacements = {"{": r"\{"}
    if strict_end and not _MULTILINE_FLAG.search(pattern):
        replacements["$"] = r"\Z"
    try:
        return regex.compile(_PIECE.sub(lambda piece: replacements.get(piece[0], piece[0]), pattern))
    except (regex.error, ValueError, RecursionError, MemoryError) as error:
        problem = f'"{pattern[:80]}" is not a regular expression: {error}'
        raise PatternError(f'{problem}; escape it with "\\"') from None
