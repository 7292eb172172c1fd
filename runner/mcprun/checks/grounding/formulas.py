"""Formulas, and the operands that can sensibly stand together in one, whatever the answer says."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from mcprun.checks.grounding import vocabulary
from mcprun.checks.grounding.claims import Claim
from mcprun.checks.grounding.operands import Operand, SourceTable
from mcprun.checks.grounding.tables import Row


class Formula(NamedTuple):
    """One way to work out a figure."""

    kind: str
    value: Decimal
    pattern: str  # a format string of its operands
    operands: tuple[Operand, ...]

    def as_operand(self, claim: Claim) -> Operand:
        """The figure that it gives, for use in another formula. A column's total keeps its field."""
        stated, first = Operand.stated(claim, abs(self.value)), self.operands[0]
        return (
            replace(stated, field=first.field, rows=first.rows)
            if self.pattern == "{}" and first.field
            else stated
        )

    @property
    def shape(self) -> tuple[str, ...]:
        """What it shares with the same formula for another row."""
        return self.pattern, *(one.field for one in self.operands)


def percentages(a: Operand, b: Operand) -> Iterator[Formula]:
    if a.dimension == b.dimension == "percent" and a.value > b.value:
        yield Formula("difference", a.value - b.value, "{} − {}", (a, b))
        yield Formula("total", a.value + b.value, "{} + {}", (a, b))
    if b.value and are_alike(a, b):
        if 0 < a.value < b.value * 2 and a.dimension != "percent" != b.dimension:
            yield Formula("share", 100 * a.value / b.value, "{} ÷ {}", (a, b))
            if a.value < b.value and a.field != b.field:  # as a margin is
                yield Formula("share", 100 * (b.value - a.value) / b.value, "({1} − {0}) ÷ {1}", (a, b))
        if _are_comparable(a, b):
            yield Formula("change", 100 * (a.value - b.value) / b.value, "({0} − {1}) ÷ {1}", (a, b))


def sums(operands: Sequence[Operand], at_least: int) -> Iterator[Formula]:
    """The sum of the operands, if there are enough and they measure one kind of thing."""
    if len(operands) >= at_least and len({one.dimension for one in operands} - {""}) < 2:
        total = sum((one.value for one in operands), Decimal(0))
        yield Formula("total", total, " + ".join(["{}"] * len(operands)), tuple(operands))


def go_together(a: Operand, b: Operand) -> bool:
    """One row's revenue is set against its own cost or another's revenue, but not against another's cost."""
    if any(isinstance(one.rows, SourceTable) for one in (a, b)):  # a number of rows
        return not (a.field or b.field)
    if any(isinstance(one.rows, Row) and len(one.rows.table.rows) == 1 for one in (a, b)):
        return True
    if not (isinstance(a.rows, Row) and isinstance(b.rows, Row)):
        return a.rows == b.rows or a.field == b.field or not (a.field and b.field)
    return a.rows is b.rows or a.field == b.field or a.rows.table is not b.rows.table


def _are_comparable(a: Operand, b: Operand) -> bool:
    """Whether one may have changed into the other, or is its target."""
    if (a.claim and b.claim) or a.field == b.field or not (a.field and b.field):
        return True
    return any(vocabulary.period(one.field) or vocabulary.is_a_baseline(one.field) for one in (a, b))


def are_alike(a: Operand, b: Operand) -> bool:
    kinds = {a.dimension, b.dimension}
    is_bare = any(one.claim and not one.dimension for one in (a, b))  # beside one that has a unit
    if "percent" in (a.unit, b.unit) and a.field != b.field:
        return kinds == {"percent"}
    return len(kinds - {""}) < 2 and not (is_bare and (a.unit or b.unit))
