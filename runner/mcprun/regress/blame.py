"""Which changed description a regression comes from. Like the verdict, this knows only counts."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from math import ceil
from typing import Literal

from mcprun.regress.statistics import PassCount, drop, p_value, paired, total
from mcprun.regress.verdict import RegressionVerdict, Sample, Side

ALPHA = 0.02  # the chance that a harmless description is named
SAMPLES = 40  # at least, for each description that is put back
REPEATS = 6  # at least, or a description that costs one row could not be named
MAX_ROWS = 12
LIKELY_DROP = 0.4

Cause = Literal[
    "descriptions",
    "together",  # only putting all of them back restores the rows
    "other",  # the rows fail today with the old descriptions too
    "unclear",
]


@dataclass(frozen=True)
class Blame:
    cause: Cause
    tools: list[str] = field(default_factory=list)
    rows: list[str] = field(default_factory=list)  # those that were run
    unrestored: PassCount = field(default_factory=PassCount)
    restored: dict[str, PassCount] = field(default_factory=dict)  # with each one put back


async def blame(
    verdict: RegressionVerdict,
    changed: Sequence[str],
    sample: Sample[Side],
    put_back: Callable[[Collection[str]], Side],
) -> Blame:
    """`put_back` gives the candidate with the baseline's descriptions of those tools."""
    if not changed:
        return Blame("other")
    rows = _rows_that_fell(verdict)
    choices = [(), *((tool,) for tool in changed), *([changed] if len(changed) > 1 else [])]
    control, *others = await sample(
        list(map(put_back, choices)), rows, max(REPEATS, ceil(SAMPLES / len(rows)))
    )
    chances = [p_value(paired(other, control).values()) for other in others]
    tools = [tool for tool, chance in zip(changed, chances, strict=False) if chance <= ALPHA / len(changed)]
    cause: Cause = (
        "descriptions" if tools else "together" if chances[-1] <= ALPHA and changed[1:] else "unclear"
    )
    once = {row: verdict.screened[row][0] for row in rows}
    if cause == "unclear" and p_value(paired(once, others[-1]).values()) <= ALPHA:
        cause = "other"
    restored = {tool: total(other.values()) for tool, other in zip(changed, others, strict=False)}
    return Blame(cause, tools, rows, total(control.values()), restored)


def _rows_that_fell(verdict: RegressionVerdict) -> list[str]:
    drops = {row: drop(verdict.pooled(row)) for row in verdict.screened}
    likely = [row for row in verdict.screened if row in verdict.rows or drops[row] >= LIKELY_DROP]
    rows = likely or sorted(drops, key=drops.__getitem__, reverse=True)[:MAX_ROWS]
    # Spread over the file, where one tool's rows tend to stand together.
    return rows if len(rows) <= MAX_ROWS else [rows[n * len(rows) // MAX_ROWS] for n in range(MAX_ROWS)]
