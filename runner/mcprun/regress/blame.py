"""Which change a regression comes from. Like the verdict, this knows only counts."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from math import ceil
from typing import Literal

from mcprun.regress.statistics import PassCount, drop, p_value, paired, total
from mcprun.regress.verdict import ArmT, RegressionVerdict, Sample

ALPHA = 0.02  # the probability that a harmless description is named
SAMPLES = 40  # at least, for each description that is reverted
REPEATS = 6  # at least, or a description that costs one row could not be named
MAX_ROWS = 12
LIKELY_DROP = 0.4

Cause = Literal[
    "descriptions",
    "together",  # only reverting all of them restores the rows
    "other",  # the rows fail today with the old descriptions too
    "unclear",
]


@dataclass(frozen=True)
class Blame:
    """The cause of a regression, and the samples that show it."""

    cause: Cause
    tools: list[str] = field(default_factory=list)  # the labels of the changes at fault
    rows: list[str] = field(default_factory=list)  # those that were run
    unrestored: PassCount = field(default_factory=PassCount)
    restored: dict[str, PassCount] = field(default_factory=dict)  # with each one reverted


async def blame(
    verdict: RegressionVerdict,
    changed: Sequence[str],
    sample: Sample[ArmT],
    revert: Callable[[Collection[str]], ArmT],
) -> Blame:
    """Revert each change in turn. `revert` gives the arm with those changes undone."""
    if not changed:
        return Blame("other")
    rows = _rows_to_sample(verdict)
    choices = [(), *((tool,) for tool in changed), *([changed] if len(changed) > 1 else [])]
    repeats = max(REPEATS, ceil(SAMPLES / len(rows)))
    control, *others = await sample(list(map(revert, choices)), rows, repeats)
    p_values = [p_value(paired(other, control).values()) for other in others]
    tools = [tool for tool, p in zip(changed, p_values, strict=False) if p <= ALPHA / len(changed)]
    baseline = {row: verdict.screened[row][0] for row in rows}
    cause: Cause = "unclear"
    if tools:
        cause = "descriptions"
    elif len(changed) > 1 and p_values[-1] <= ALPHA:
        cause = "together"
    elif p_value(paired(baseline, others[-1]).values()) <= ALPHA:
        cause = "other"
    restored = {tool: total(other.values()) for tool, other in zip(changed, others, strict=False)}
    return Blame(cause, tools, rows, total(control.values()), restored)


def _rows_to_sample(verdict: RegressionVerdict) -> list[str]:
    drops = {row: drop(verdict.pooled(row)) for row in verdict.screened}
    likely = [row for row in verdict.screened if row in verdict.rows or drops[row] >= LIKELY_DROP]
    rows = likely or sorted(drops, key=drops.__getitem__, reverse=True)[:MAX_ROWS]
    # Spread over the file, where one tool's rows tend to stand together.
    return rows if len(rows) <= MAX_ROWS else [rows[n * len(rows) // MAX_ROWS] for n in range(MAX_ROWS)]
