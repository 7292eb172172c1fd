"""What `tune` keeps, and whether it is better. This knows only counts, so a simulation can drive it.

Changes accumulate on the training rows, where any gain will do. Only the whole bundle is tested, once, on
the held-out rows, which have had no part in choosing it.
"""

import math
from collections import defaultdict
from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from random import Random
from typing import Generic, TypeVar

from mcprun.regress.statistics import Pair, PassCount, PassCounts, paired
from mcprun.regress.verdict import ALPHA

T = TypeVar("T")
Changes = Mapping[str, T]  # by tool
# Run these rows with these changes, in the same tool orders every time.
Evaluate = Callable[[Changes[T], Collection[str]], Awaitable[PassCounts]]

TRAINING_REPEATS = 2
HELD_OUT_REPEATS = 4
# The test takes gains and losses to be alike in size, and errs more often where many rows gain a little and a
# few lose all. So it gets half of ALPHA, and the gain must outweigh such rows that the sample has missed:
# by the rule of three, they may be 3 in every n.
MAX_P_VALUE = ALPHA / 2
MIN_GAIN = 3  # in rows that go from always failing to always passing
MIN_IMPROVED_ROWS = math.ceil(-math.log2(MAX_P_VALUE))  # fewer would all improve by chance too often
MIN_ROWS = 2 * MIN_IMPROVED_ROWS


def split(groups: Mapping[str, str], seed: int) -> tuple[list[str], list[str]]:
    """The training rows and the held-out ones: half of each group, chosen without regard to results."""
    rows = sorted(groups)
    Random(seed).shuffle(rows)
    rows.sort(key=groups.__getitem__)
    return rows[::2], rows[1::2]


def failing(counts: PassCounts) -> list[str]:
    return [row for row, count in counts.items() if count.passes < count.runs]


def rows_needed(held_out: PassCounts) -> int | None:
    """About how many rows the suite needs, if even a perfect fix could not be confirmed on these."""
    most_gain = sum(1 - Fraction(*count) for count in held_out.values())
    shortfall = max(
        Fraction(MIN_IMPROVED_ROWS, len(failing(held_out)) or 1), MIN_GAIN / (most_gain or Fraction(1))
    )
    return max(MIN_ROWS, math.ceil(2 * len(held_out) * shortfall)) if shortfall > 1 else None


@dataclass(frozen=True)
class Candidate(Generic[T]):
    """Changes to try on top of those that are kept."""

    changes: Changes[T]
    # Changes that quote rows would pass those by heart. Each fold has rows, and a form that omits them.
    folds: Sequence[tuple[Collection[str], Changes[T]]] = ()


@dataclass
class Search(Generic[T]):
    """Accumulates the changes that gain on the training rows."""

    evaluate: Evaluate[T]
    counts: PassCounts  # of the training rows, with the changes that are kept
    kept: dict[str, T] = field(default_factory=dict)
    _runners_up: dict[str, tuple[Fraction, T]] = field(default_factory=dict)

    async def consider(self, candidate: Candidate[T]) -> bool:
        """Keep the candidate if it gains. The passing rows are run only if it gains on the failing ones."""
        after = await self._run(candidate, failing(self.counts))
        if self._gain(after) > 0:
            after |= await self._run(candidate, self.counts.keys() - failing(self.counts))
        if (gain := self._gain(after)) > 0:
            self.kept, self.counts = self.kept | dict(candidate.changes), {**self.counts, **after}
            self._runners_up = {
                tool: one for tool, one in self._runners_up.items() if tool not in candidate.changes
            }
        elif len(candidate.changes) == 1:
            ((tool, change),) = candidate.changes.items()
            if tool not in self._runners_up or gain > self._runners_up[tool][0]:
                self._runners_up[tool] = gain, change
        return gain > 0

    def merged(self) -> Candidate[T] | None:
        """Each tool's best rejected change, together. One good description may just draw the others' rows."""
        changes = {tool: change for tool, (_, change) in self._runners_up.items()}
        return Candidate(changes) if len(changes) > 1 else None

    async def _run(self, candidate: Candidate[T], rows: Collection[str]) -> dict[str, PassCount]:
        counts: dict[str, PassCount] = {}
        for fold, changes in candidate.folds or [(rows, candidate.changes)]:
            if some := [row for row in fold if row in rows]:
                counts |= await self.evaluate({**self.kept, **changes}, some)
        return counts

    def _gain(self, after: PassCounts) -> Fraction:
        return sum(map(_row_gain, paired(self.counts, after).values()), Fraction())


@dataclass(frozen=True)
class HeldOutVerdict:
    """Whether the kept changes are better on rows that had no part in choosing them."""

    improved: list[str]
    worsened: list[str]
    gain: Fraction  # the sum of the changes in the rows' pass rates
    p_value: float

    @classmethod
    def of(cls, before: PassCounts, after: PassCounts) -> "HeldOutVerdict":
        gains = {row: _row_gain(pair) for row, pair in paired(before, after).items()}
        improved, worsened = ([row for row in gains if sign * gains[row] > 0] for sign in (1, -1))
        return cls(improved, worsened, sum(gains.values(), Fraction()), _sign_flip_p_value(gains.values()))

    @property
    def better(self) -> bool:
        return self.p_value <= MAX_P_VALUE and self.gain >= MIN_GAIN


def _row_gain(pair: Pair) -> Fraction:
    return Fraction(*pair[1]) - Fraction(*pair[0])


def _sign_flip_p_value(gains: Iterable[Fraction]) -> float:
    """The probability of this total gain or more, if each row's gain could as well have been a loss.

    A row counts once, however often it was run: its repeats say nothing about other questions.
    """
    percents = [percent for gain in gains if (percent := round(100 * gain))]
    totals: dict[int, float] = {0: 1.0}
    for percent in percents:
        earlier, totals = totals, defaultdict(float)
        for so_far, probability in earlier.items():
            totals[so_far + percent] += probability / 2
            totals[so_far - percent] += probability / 2
    observed = sum(percents)
    return min(1.0, sum(probability for reached, probability in totals.items() if reached >= observed))
