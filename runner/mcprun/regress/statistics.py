"""Exact tests on counts of passes. Each row is compared only with itself."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from math import comb, sqrt
from statistics import NormalDist
from typing import NamedTuple

LARGE_VARIANCE = 100  # from here on the normal curve is as good, and the exact sum is slow
LOWEST_P_VALUE = 1e-15  # a lower one would be rounded to 0


class PassCount(NamedTuple):
    """How many of a row's runs passed."""

    passes: int = 0
    runs: int = 0

    @property
    def rate(self) -> float:
        return self.passes / self.runs if self.runs else 0.0

    def __str__(self) -> str:
        return f"{self.passes}/{self.runs}"


PassCounts = Mapping[str, PassCount]  # by row
Pair = tuple[PassCount, PassCount]  # a row before and after


def total(counts: Iterable[PassCount]) -> PassCount:
    return PassCount(*map(sum, zip(*counts, strict=True)))


def paired(before: PassCounts, after: PassCounts) -> dict[str, Pair]:
    """The rows that have a result in both arms."""
    return {
        row: (old, after[row]) for row, old in before.items() if old.runs and after.get(row, PassCount()).runs
    }


def drop(pair: Pair) -> float:
    return pair[0].rate - pair[1].rate


def confidence_interval(count: PassCount) -> tuple[float, float]:
    """Wilson's 95% interval."""
    z, runs = 1.96, count.runs
    middle = count.passes + z * z / 2
    margin = z * sqrt(count.passes * (1 - count.rate) + z * z / 4)
    return max(0.0, (middle - margin) / (runs + z * z)), min(1.0, (middle + margin) / (runs + z * z))


def gain(pairs: Sequence[Pair]) -> tuple[float, tuple[float, float]]:
    """By how much these rows' mean pass rate is higher in the second arm, and the 95% interval of that."""
    variance = 0.0
    for pair in pairs:
        if min(count.runs for count in pair) > 1:
            variance += sum(count.rate * (1 - count.rate) / (count.runs - 1) for count in pair)
        else:  # one sample shows no spread, and this errs on the high side
            variance += drop(pair) ** 2
    # Samples that all agree do not prove that the next one would, so each arm is allowed one that differs.
    unseen = sum(total(arm).runs ** -2 for arm in zip(*pairs, strict=True))
    mean, margin = -sum(map(drop, pairs)) / len(pairs) + 0.0, 1.96 * sqrt(variance / len(pairs) ** 2 + unseen)
    return mean, (max(-1.0, mean - margin), min(1.0, mean + margin))


def p_value(pairs: Iterable[Pair]) -> float:
    """The probability that the first arm gets this many passes or more, if the arms are alike.

    For one row this is Fisher's exact test, one-sided. For several it is its stratified form.
    """
    distributions = [(old.passes, _hypergeometric(old, new)) for old, new in pairs]
    observed, mean, variance = sum(passes for passes, _ in distributions), 0.0, 0.0
    for _, distribution in distributions:
        row_mean = sum(count * p for count, p in distribution.items())
        mean += row_mean
        variance += sum((count - row_mean) ** 2 * p for count, p in distribution.items())
    if variance > LARGE_VARIANCE:
        return max(LOWEST_P_VALUE, NormalDist(mean, sqrt(variance)).cdf(2 * mean - observed + 0.5))
    sums = {0: 1.0}
    for _, distribution in distributions:
        earlier, sums = sums, {}
        for so_far, reached in earlier.items():
            for count, p in distribution.items():
                sums[so_far + count] = sums.get(so_far + count, 0.0) + reached * p
    tail = round(sum(p for count, p in sums.items() if count >= observed), 15)
    return max(LOWEST_P_VALUE, min(1.0, tail))


@cache
def _hypergeometric(old: PassCount, new: PassCount) -> dict[int, float]:
    """The probability of each number of passes in the first arm, if a row's passes are dealt at random."""
    passes, runs = old.passes + new.passes, old.runs + new.runs
    counts = range(max(0, passes - new.runs), min(old.runs, passes) + 1)
    return {n: comb(old.runs, n) * comb(new.runs, passes - n) / comb(runs, passes) for n in counts}


def min_p_value(pair: Pair) -> float:
    """The lowest p-value that this row could have had, given its passes in both arms together."""
    distribution = _hypergeometric(*pair)
    return distribution[max(distribution)]


def regressed_rows(pairs: Mapping[str, Pair], alpha: float) -> list[str]:
    """The rows that regressed, with a probability of at most `alpha` that any is named wrongly.

    This is Holm's method, with Tarone's rule that a row which could not have been named is not counted.
    """
    p_values = {row: p_value([pair]) for row, pair in pairs.items()}
    lowest = {row: min_p_value(pair) for row, pair in pairs.items()}
    while True:
        threshold = alpha / _testable(sorted(lowest.values()), alpha)
        named = [row for row in lowest if p_values[row] <= threshold]
        if not named:
            return [row for row in pairs if row not in lowest]
        for row in named:
            del lowest[row]


def _testable(lowest: Sequence[float], alpha: float) -> int:
    """The smallest k for which at most k rows could reach alpha / k."""
    return next(k for k in range(1, len(lowest) + 2) if k >= len(lowest) or lowest[k] > alpha / k)


def likely_regressed_rows(pairs: Mapping[str, Pair], rate: float) -> list[str]:
    """The rows that regressed, at this false discovery rate: Benjamini and Hochberg's method."""
    testable = sorted((p_value([pair]), row) for row, pair in pairs.items() if min_p_value(pair) <= rate)
    count = max((n for n, (p, _) in enumerate(testable, 1) if p <= rate * n / len(testable)), default=0)
    return [row for _, row in testable[:count]]
