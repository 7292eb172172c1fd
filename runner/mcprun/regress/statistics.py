"""Exact tests on counts of passes. Each row is compared only with itself."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from math import comb, sqrt
from statistics import NormalDist
from typing import NamedTuple

LARGE_VARIANCE = 100  # from here on the normal curve is as good, and the exact sum is slow


class PassCount(NamedTuple):
    passes: int = 0
    runs: int = 0

    @property
    def rate(self) -> float:
        return self.passes / self.runs if self.runs else 0.0

    def __str__(self) -> str:
        return f"{self.passes}/{self.runs}"


PassCounts = Mapping[str, PassCount]  # by row
Pair = tuple[PassCount, PassCount]  # a row before and after


def total(tallies: Iterable[PassCount]) -> PassCount:
    return PassCount(*map(sum, zip(*tallies, strict=True)))


def paired(before: PassCounts, after: PassCounts) -> dict[str, Pair]:
    """The rows that have a result on both sides."""
    return {
        row: (old, after[row]) for row, old in before.items() if old.runs and after.get(row, PassCount()).runs
    }


def drop(pair: Pair) -> float:
    return pair[0].rate - pair[1].rate


def confidence_interval(tally: PassCount) -> tuple[float, float]:
    """Wilson's 95% interval."""
    z, runs = 1.96, tally.runs
    middle = tally.passes + z * z / 2
    reach = z * sqrt(tally.passes * (1 - tally.rate) + z * z / 4)
    return max(0.0, (middle - reach) / (runs + z * z)), min(1.0, (middle + reach) / (runs + z * z))


def p_value(pairs: Iterable[Pair]) -> float:
    """If the sides were alike, how often would the first get this many of each row's passes, or more?

    For one row this is Fisher's exact test, one-sided. For several it is its stratified form.
    """
    shares = [(old.passes, _shares(old.runs, new.runs, old.passes + new.passes)) for old, new in pairs]
    seen, mean, variance = sum(passes for passes, _ in shares), 0.0, 0.0
    for _, share in shares:
        own = sum(count * chance for count, chance in share.items())
        mean += own
        variance += sum((count - own) ** 2 * chance for count, chance in share.items())
    if variance > LARGE_VARIANCE:
        return NormalDist(mean, sqrt(variance)).cdf(2 * mean - seen + 0.5)
    sums = {0: 1.0}
    for _, share in shares:
        earlier, sums = sums, {}
        for so_far, reached in earlier.items():
            for count, chance in share.items():
                sums[so_far + count] = sums.get(so_far + count, 0.0) + reached * chance
    return min(1.0, round(sum(chance for count, chance in sums.items() if count >= seen), 15))


@cache
def _shares(first: int, second: int, passes: int) -> dict[int, float]:
    """How many of a row's passes the first side gets by chance: the hypergeometric distribution."""
    counts = range(max(0, passes - second), min(first, passes) + 1)
    return {n: comb(first, n) * comb(second, passes - n) / comb(first + second, passes) for n in counts}


def min_p_value(pair: Pair) -> float:
    """The most that this row could have shown, with as many passes as it had on both sides together."""
    old, new = pair
    share = _shares(old.runs, new.runs, old.passes + new.passes)
    return share[max(share)]


def regressed_rows(pairs: Mapping[str, Pair], alpha: float) -> list[str]:
    """The rows that fell, with at most a chance of `alpha` that any is named wrongly.

    This is Holm's method, with Tarone's rule that a row which could not have been named is not counted.
    """
    chances = {row: p_value([pair]) for row, pair in pairs.items()}
    least = {row: min_p_value(pair) for row, pair in pairs.items()}
    while True:
        bar = alpha / _testable(sorted(least.values()), alpha)
        named = [row for row in least if chances[row] <= bar]
        if not named:
            return [row for row in pairs if row not in least]
        for row in named:
            del least[row]


def _testable(least: Sequence[float], alpha: float) -> int:
    """The smallest k for which at most k rows could reach alpha / k."""
    return next(k for k in range(1, len(least) + 2) if k >= len(least) or least[k] > alpha / k)


def likely_regressed_rows(pairs: Mapping[str, Pair], share: float) -> list[str]:
    """Rows that fell, of which about this share may be named wrongly: Benjamini and Hochberg's method."""
    able = sorted((p_value([pair]), row) for row, pair in pairs.items() if min_p_value(pair) <= share)
    count = max((n for n, (chance, _) in enumerate(able, 1) if chance <= share * n / len(able)), default=0)
    return [row for _, row in able[:count]]
