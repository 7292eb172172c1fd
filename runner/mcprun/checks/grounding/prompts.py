"""Finding the figures that a prompt has only from other tasks' unsourced ones, which are no source either."""

from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache
from itertools import chain, groupby

from mcprun.checks.grounding.numbers import ParsedText, all_readings

MIN_INSERT = 4_000  # characters of a result in a prompt, from which it is read apart from the rest


def figures_added(prompt: Iterable[str], prompt_without: Iterable[str]) -> tuple[str, ...]:
    """The figures that a prompt holds only because other tasks' unsourced figures went into it.

    Each is given as the parts that its template printed, so that a large one is parsed once for all cases.
    """
    (small, large), (small_without, large_without) = _by_size(prompt), _by_size(prompt_without)
    in_small = all_readings(small_without)
    in_large = _readings_in_large(large_without)
    new = chain(_new_figures(small, in_large), _new_in_large(large, in_large))
    return tuple(dict.fromkeys(figure for figure, values in new if in_small.isdisjoint(values)))


def _by_size(parts: Iterable[str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The texts between the large parts, and those parts."""
    small, large = list[str](), list[str]()
    for is_large, run in groupby(parts, lambda part: len(part) >= MIN_INSERT):
        if is_large:
            large += run
        else:
            small.append("".join(run))
    return tuple(small), tuple(large)


def _new_figures(
    texts: tuple[str, ...], present: frozenset[Decimal]
) -> list[tuple[str, tuple[Decimal, ...]]]:
    """Each figure that has none of the `present` values, with its own."""
    numbers = ((text, number) for text in map(ParsedText, texts) for number in text.numbers())
    found = {text.plain[number.start : number.end]: number.readings for text, number in numbers}
    return [(figure, values) for figure, values in found.items() if present.isdisjoint(values)]


_readings_in_large, _new_in_large = lru_cache(4)(all_readings), lru_cache(4)(_new_figures)
