"""The formulas that can sensibly be made of some operands."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import permutations
from typing import NamedTuple

from mcprun.checks.grounding import vocabulary
from mcprun.checks.grounding.claims import Claim
from mcprun.checks.grounding.cues import Cues
from mcprun.checks.grounding.operands import Operand, Summary


class Formula(NamedTuple):
    """One way to work out a figure."""

    kind: str  # as `cues.py` names it
    value: Decimal
    pattern: str  # a format string of its operands
    operands: tuple[Operand, ...]

    def as_operand(self, claim: Claim) -> Operand:
        """The figure that it gives, for use in another formula. A column's total keeps its field."""
        stated, first = Operand.stated(claim, abs(self.value)), self.operands[0]
        if self.is_a_summary and first.field:
            return replace(stated, field=first.field, rows=first.rows, is_a_total=first.is_a_total)
        return stated

    @property
    def is_a_summary(self) -> bool:
        """Whether it is just its one operand, such as a column's total or a count of rows."""
        return self.pattern == "{}"

    @property
    def shape(self) -> tuple[str, ...]:
        """What it shares with the same formula for another row."""
        return self.pattern, *(one.field for one in self.operands)


class Arithmetic:
    """Makes the formulas whose result has one figure's unit."""

    def __init__(self, claim: Claim, cues: Cues) -> None:
        self._unit, self._cues = claim.unit, cues
        self.is_percentage = claim.unit == "percent"

    def of_summaries(self, summaries: Iterable[Summary]) -> Iterator[Formula]:
        for summary in summaries:
            are_fractions = self.is_percentage and "greatest" in summary and summary["greatest"].value <= 1
            for kind, one in summary.items():
                yield Formula(kind, one.value * (100 if are_fractions else 1), "{}", (one,))

    def of_one(self, one: Operand) -> Iterator[Formula]:
        """A change of unit, or the rest of a percentage."""
        if self.is_percentage and one.unit == "percent":
            yield Formula("difference", 100 - one.value, "100% − {}", (one,))
        elif self._unit == "money" and vocabulary.is_in_cents(one.field):
            yield Formula("conversion", one.value / 100, "{} ÷ 100", (one,))
        elif self._unit == "money" and "yearly" in self._cues:
            yield Formula("conversion", one.value * 12, "{} × 12", (one,))
        elif not one.unit and "fahrenheit" in self._cues:
            yield Formula("conversion", one.value * 9 / 5 + 32, "{} × 1.8 + 32", (one,))
        elif not one.unit and (not one.field or vocabulary.physical_unit(one.field)):
            for by in self._cues.factors:
                yield Formula("conversion", one.value / by, f"{{}} ÷ {by}", (one,))

    def of_two(self, a: Operand, b: Operand) -> Iterator[Formula]:
        if self.is_percentage:
            yield from _percentages(a, b)
            return
        if are_alike(a, b) and (not self._unit or a.dimension in ("", self._unit)):
            yield from self._of_like_amounts(a, b)
        if a.dimension != "percent" and not (a.field and a.field == b.field):
            yield from _of_a_percentage(a, b) if b.dimension == "percent" else self._of_unlike_amounts(a, b)

    def of_three(self, operands: Sequence[Operand]) -> Iterator[Formula]:
        """Two steps on any three amounts of one kind."""
        for a, b, c in permutations(operands, 3):
            if not (are_alike(a, b) and are_alike(b, c) and c.value and "percent" not in (a.unit, b.unit)):
                continue
            if not self.is_percentage:
                yield Formula("total", a.value + b.value + c.value, "{} + {} + {}", (a, b, c))
                if a.value + b.value > c.value:
                    yield Formula("difference", a.value + b.value - c.value, "{} + {} − {}", (a, b, c))
            elif a.value + b.value < c.value:
                yield Formula("share", 100 * (a.value + b.value) / c.value, "({} + {}) ÷ {}", (a, b, c))

    def _of_like_amounts(self, a: Operand, b: Operand) -> Iterator[Formula]:
        is_signed = a.value < 0 or b.value < 0
        if is_part_of(a, b) or (is_signed and not (a.field and b.field and _are_comparable(a, b))):
            return
        if a.value >= b.value:
            yield Formula("rest" if is_part_of(b, a) else "difference", a.value - b.value, "{} − {}", (a, b))
            if not is_part_of(b, a):
                yield Formula("total", a.value + b.value, "{} + {}", (a, b))
        if b.value and not self._unit and "multiple" in self._cues:
            yield Formula("multiple", a.value / b.value, "{} ÷ {}", (a, b))

    def _of_unlike_amounts(self, a: Operand, b: Operand) -> Iterator[Formula]:
        is_money = a.dimension == "money" or (self._unit == "money" and not a.dimension)
        if b.dimension == "money":
            if b.value and is_money and "return" in self._cues:
                yield Formula("return", a.value / b.value, "{} ÷ {}", (a, b))
        elif is_money or not self._unit:
            if b.value > 0 and (is_money or "mean" in self._cues) and not vocabulary.is_an_average(b.field):
                yield Formula("mean", a.value / b.value, "{} ÷ {}", (a, b))
            if is_money or not a.dimension:
                yield Formula("product", a.value * b.value, "{} × {}", (a, b))


def _percentages(a: Operand, b: Operand) -> Iterator[Formula]:
    if is_part_of(a, b) and a.dimension != "percent" and b.value:
        yield Formula("share", 100 * a.value / b.value, "{} ÷ {}", (a, b))
    if is_part_of(a, b) or is_part_of(b, a):
        return
    if a.dimension == b.dimension == "percent" and a.value > b.value:
        yield Formula("difference", a.value - b.value, "{} − {}", (a, b))
        yield Formula("total", a.value + b.value, "{} + {}", (a, b))
    if b.value and are_alike(a, b):
        ratio = 100 * a.value / b.value
        if 0 < a.value < b.value * 2 and a.dimension != "percent" != b.dimension:
            yield Formula("share" if a.field == b.field else "rate", ratio, "{} ÷ {}", (a, b))
            if a.value < b.value and (a.field != b.field or not a.field):
                yield Formula("margin", 100 - ratio, "({1} − {0}) ÷ {1}", (a, b))
        if _are_comparable(a, b):
            yield Formula("change", ratio - 100, "({0} − {1}) ÷ {1}", (a, b))


def _of_a_percentage(a: Operand, b: Operand) -> Iterator[Formula]:
    """That much of an amount, or the amount before or after such a change."""
    is_fraction = not b.unit and abs(b.value) < 1
    share = b.claim.number.values[0] / 100 if b.claim and b.unit else b.value / (1 if is_fraction else 100)
    yield Formula("product", a.value * share, "{} × {}", (a, b))
    if b.claim and b.claim.direction:
        sign, factor = "+" if b.claim.direction > 0 else "−", 1 + b.claim.direction * share
        yield Formula("product", a.value * factor, f"{{}} × (1 {sign} {{}})", (a, b))
        if factor:
            yield Formula("product", a.value / factor, f"{{}} ÷ (1 {sign} {{}})", (a, b))


def priced_differences(row: Sequence[Operand]) -> Iterator[Formula]:
    """What a shortfall comes to at its price, or a change of price at its quantity."""
    for a, b, c in permutations(row, 3):
        kinds = a.dimension, c.dimension
        if a.value > b.value and kinds.count("money") == 1 and "percent" not in kinds and are_alike(a, b):
            yield Formula("product", (a.value - b.value) * c.value, "({} − {}) × {}", (a, b, c))


def sums(operands: Sequence[Operand], at_least: int) -> Iterator[Formula]:
    """The sum of the operands, if there are enough and they measure one kind of thing."""
    if len(operands) >= at_least and len({one.dimension for one in operands} - {""}) < 2:
        total = sum((one.value for one in operands), Decimal(0))
        yield Formula("total", total, " + ".join(["{}"] * len(operands)), tuple(operands))


def is_part_of(part: Operand, whole: Operand) -> bool:
    """Whether one value is counted in the other, which is a total."""
    if part.field != whole.field or not (isinstance(whole.rows, frozenset) and whole.is_a_total):
        return False
    return part.rows < whole.rows if isinstance(part.rows, frozenset) else part.rows in whole.rows


def are_alike(a: Operand, b: Operand) -> bool:
    """Whether two values may measure the same kind of thing."""
    if a.field and b.field and vocabulary.physical_unit(a.field) != vocabulary.physical_unit(b.field):
        return False
    kinds = {a.dimension, b.dimension}
    if "percent" in (a.unit, b.unit) and a.field != b.field:
        return kinds == {"percent"}
    is_bare = any(one.claim and not one.dimension for one in (a, b))  # beside one that has a unit
    return len(kinds - {""}) < 2 and not (is_bare and (a.unit or b.unit))


def _are_comparable(a: Operand, b: Operand) -> bool:
    """Whether one may have changed into the other, or is its target."""
    are_stated = a.claim and b.claim and a.dimension == b.dimension
    if are_stated or a.field == b.field or not (a.field and b.field):
        return True
    return any(vocabulary.period(one.field) or vocabulary.is_a_baseline(one.field) for one in (a, b))
