"""Spending added up, and written so that a total never passes for whole while it lacks a price."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from typing import Any

from mcprun.store.records import StoredCost
from mcprun.views.summary import format_cost

UNKNOWN_MODEL = "(not recorded)"


@dataclass(frozen=True, slots=True)
class Total:
    """What some replies cost."""

    tokens: int
    dollars: float  # of those that had a price
    unpriced: tuple[str, ...]  # the models of the others

    @classmethod
    def of(cls, costs: Sequence[StoredCost]) -> "Total":
        unpriced = sorted({one.model or UNKNOWN_MODEL for one in costs if one.unpriced})
        dollars = round(math.fsum(one.cost for one in costs), 9)
        return cls(sum(one.tokens for one in costs), dollars, tuple(unpriced))

    @property
    def amount(self) -> str:
        return format_cost(self.dollars, whole=not self.unpriced)

    @property
    def caveat(self) -> str:
        return f"no price is known for {', '.join(self.unpriced)}" if self.unpriced else ""

    def as_data(self) -> dict[str, Any]:
        """`cost` is null unless it is whole, as it is for a run."""
        whole = None if self.unpriced else self.dollars
        return {"tokens": self.tokens, "cost": whole, "known_cost": self.dollars}


def costs_data(costs: Sequence[StoredCost]) -> dict[str, Any]:
    """What `cost --json` prints."""
    total = Total.of(costs)
    rows = [
        {"month": one.month, "job": one.job, "model": one.model or None, **Total.of([one]).as_data()}
        for one in costs
    ]
    return total.as_data() | {"unpriced": total.unpriced, "spending": rows}


def costs_table(costs: Sequence[StoredCost]) -> Iterator[str]:
    """A line for each month, job and model, and the totals. The job comes last, since its path is long."""

    def row(month: str, model: str, some: Sequence[StoredCost], job: str = "") -> tuple[str, ...]:
        total = Total.of(some)
        return month, total.amount, f"{total.tokens:,}", model, job

    rows: list[tuple[str, ...]] = [("Month", "Cost", "Tokens", "Model", "Job")]
    months = {month: list(some) for month, some in groupby(costs, attrgetter("month"))}
    for month, some in months.items():
        rows += (row(month, one.model or UNKNOWN_MODEL, [one], one.job) for one in some)
        if len(months) > 1 and len(some) > 1:
            rows.append(row(month, "(all)", some))
    rows.append(row("Total", "", costs))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for cells in rows:
        yield "  ".join(map("{:{}{}}".format, cells, "<>><<", widths)).rstrip()
    if caveat := Total.of(costs).caveat:
        yield f"The total is not whole: {caveat}. A model's `price` gives one to its later runs."
