"""Which variants are better than which. Like the verdict, this knows only counts."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

from mcprun.regress.statistics import Pair, PassCounts, gain, p_value, paired

ALPHA = 0.05  # the probability that any variant is wrongly called better than another


@dataclass(frozen=True)
class Difference:
    """How far one variant is ahead of another, on the rows that have a result in both."""

    variant: str
    other: str
    rows: int
    gain: float  # in the pass rate
    interval: tuple[float, float]
    p: float
    better: bool  # otherwise the data cannot tell


def ranked(arms: Mapping[str, PassCounts]) -> list[str]:
    """The arms by their pass rates on the rows that all of them have, the best first."""
    scored = {name: counts for name, counts in arms.items() if counts}
    rows = [row for row in next(iter(scored.values()), ()) if all(row in one for one in scored.values())]
    return sorted(scored, key=lambda name: -sum(scored[name][row].rate for row in rows))


def differences(arms: Mapping[str, PassCounts]) -> list[Difference]:
    """Each pair of arms, the one that is ahead first. Either may be, so each pair counts as two tests."""
    found = []
    for first, second in combinations(arms, 2):
        if pairs := list(paired(arms[first], arms[second]).values()):
            names = second, first
            if gain(pairs)[0] < 0:
                names, pairs = (first, second), _swapped(pairs)
            (size, interval), p = gain(pairs), p_value(_swapped(pairs))
            better = p <= ALPHA / len(arms) / (len(arms) - 1) and interval[0] > 0
            found.append(Difference(*names, len(pairs), size, interval, p, better))
    return found


def _swapped(pairs: list[Pair]) -> list[Pair]:
    return [(new, old) for old, new in pairs]
