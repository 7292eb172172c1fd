"""Whether a candidate is worse than its baseline. This knows only counts, so a simulation can drive it."""

from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from mcprun.regress import statistics
from mcprun.regress.statistics import Pair, PassCount, PassCounts, drop, p_value, paired, total

ArmT = TypeVar("ArmT")
# Run these rows so many times in each arm, with tool orders that are new and the same for all of them.
Sample = Callable[[Sequence[ArmT], Collection[str], int], Awaitable[list[PassCounts]]]

ALPHA = 0.05  # the probability of a false alarm: half for the rows taken together, and half for single rows
SCREENING_REPEATS = 4  # repeats of every row
CONFIRMATION_REPEATS = 12  # more repeats of a suspect
SUSPECT_DROP = 0.5


@dataclass
class RegressionVerdict:
    """Which rows have regressed. It is filled in as samples come, so a stopped test keeps its findings."""

    screened: dict[str, Pair]
    alpha: float = ALPHA
    resampled: dict[str, Pair] = field(default_factory=dict)  # the suspects' further samples
    rows: list[str] = field(default_factory=list)  # those that are confirmed to have regressed

    def __post_init__(self) -> None:
        self.p_value = p_value(self.screened.values())

    @property
    def regressed(self) -> bool:
        return self.p_value <= self.alpha / 2 or bool(self.rows)

    @property
    def unsure(self) -> list[str]:
        """The rows that seem to have regressed, and have been neither confirmed nor cleared."""
        return [
            row for row in self.screened if row not in self.rows and drop(self.pooled(row)) >= SUSPECT_DROP
        ]

    def pooled(self, row: str) -> Pair:
        old, new = zip(self.screened[row], self.resampled.get(row, (PassCount(), PassCount())), strict=True)
        return total(old), total(new)

    def conclude(self) -> None:
        """Decide from the screening alone, with no more samples to come."""
        self.rows = statistics.regressed_rows(self.screened, self.alpha / 2)
        if self.regressed:
            named = {*self.rows, *statistics.likely_regressed_rows(self.screened, ALPHA)}
            self.rows = [row for row in self.screened if row in named]

    async def confirm(
        self, sample: Sample[ArmT], baseline: ArmT | None, candidate: ArmT, *, stored: bool = False
    ) -> None:
        """Sample the suspects again, the worst first, for as long as most of them turn out to have regressed.

        Where the baseline's screening was `stored`, it is also compared with all of the new samples.
        That finds what has changed besides descriptions. With no `baseline` to run, it is the only test.
        """
        ranks = {row: (p_value([self.screened[row]]), -drop(self.screened[row])) for row in self.unsure}
        suspects = sorted(ranks, key=ranks.__getitem__)
        arms = [candidate] if baseline is None else [baseline, candidate]
        size = max(4, len(self.screened) // CONFIRMATION_REPEATS)  # as costly as one more repeat of every row
        alpha = self.alpha / 2 / (stored + (baseline is not None))
        while batch := suspects[:size]:
            *before, after = await sample(arms, batch, CONFIRMATION_REPEATS)
            old = before[0] if before else {}
            self.resampled |= {row: (old.get(row, PassCount()), after.get(row, PassCount())) for row in batch}
            named = set(statistics.regressed_rows(paired(old, after), alpha))
            named |= {row for row in batch if stored and self._drifted(row, alpha)}
            self.rows = [row for row in self.screened if row in named or row in self.rows]
            suspects = suspects[size:] if 2 * len(named) >= len(batch) else []

    def _drifted(self, row: str, alpha: float) -> bool:
        """Whether a row is worse than stored. This reuses its screening, so every row counts as tested."""
        return p_value([(self.screened[row][0], self.pooled(row)[1])]) <= alpha / len(self.screened)
