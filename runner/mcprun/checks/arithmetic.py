"""Finding the formula behind a figure that the model worked out.

Each formula that is tried is one more way to match by chance. So operands are few, and a figure of few
digits also needs a word that announces its formula, such as "total" or "up".
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from heapq import nsmallest
from itertools import chain, permutations

from mcprun.checks import evidence, figure_matching, vocabulary
from mcprun.checks.claims import Claim
from mcprun.checks.evidence import Match
from mcprun.checks.figures import Number, ParsedText
from mcprun.checks.tables import Cell

_CUES = {
    name: re.compile(words, re.IGNORECASE)
    for name, words in {
        "total": r"total|\bsum|\ball\b|overall|altogether|together|combined|across|[总共合]|累计|全",
        "count": r"total|\ball\b|\bof\b|among|across|[总共中]",
        "mean": r"average|\bmean|\bavg|\bper\b|\beach\b|均|每",
        "least": r"lowest|least|smallest|\bmin|worst|cheapest|fewest|rang(?:e|ing)|最[低少小差]",
        "greatest": r"highest|greatest|largest|biggest|\bmost|\bmax|best|\btop|peak|rang(?:e|ing)"
        r"|最[高多大好]",
        "difference": r"more|less|fewer|\bby\b|gap|differ|ahead|behind|\bnet\b|left|remain|point"
        r"|[多少差超高低剩]",
        "share": r"% of|share|rate|ratio|margin|account|represent|ma[dk]es? up|[占率]",
        "change": r"change|more|less|fewer|above|below|ahead|behind|\blift|[比高低多少]",
    }.items()
}
_PLAIN = re.compile(r"-?\d{1,30}(?:\.\d{1,30})?")
_MAX_OPERANDS = 4  # the sourced figures that are nearest to a figure
_NEEDS_NO_CUE = 3  # significant digits
_PRECISE = 4  # significant digits, with which a figure may have more operands, and be a product


@dataclass(frozen=True, slots=True)
class Operand:
    """A sourced figure in the answer."""

    claim: Claim
    value: Decimal  # as its source has it
    field: str = ""


@dataclass(frozen=True, slots=True)
class Column:
    """One field over all the rows of a table."""

    cell: Cell  # its first
    source: Match  # that cell's place
    values: dict[str, Decimal]  # its total, mean, least and greatest, or else the count of the rows

    def describe(self, kind: str) -> str:
        """The words for one of its values, as a format string."""
        if kind == "count":
            return "the number of rows"
        name = self.cell.field.replace("{", "{{").replace("}", "}}")
        return f'the {kind} of "{name}" over {self.cell.row.table.rows:,} rows'


@dataclass(frozen=True, slots=True)
class Formula:
    """One way to work out a figure."""

    kind: str
    value: Decimal
    pattern: str  # a format string of its operands
    operands: tuple[Operand, ...] = ()
    column: Column | None = None


def columns(text: ParsedText, event: int | None) -> Iterator[Column]:
    """The columns of a whole result, and for each of its tables one that counts the rows."""

    def column(cell: Cell, **values: Decimal) -> Column:
        return Column(cell, Match(Decimal(0), Number(cell.start, cell.end, "", ()), text, event, 0), values)

    for table in (table for table in text.layout.tables if table.rows > 1):
        firsts = [cells[0] for cells in chain(table.labels.values(), table.columns.values())]
        if first := next((cell for cell in firsts if cell.end), None):
            yield column(first, count=Decimal(table.rows))
        for cells in table.columns.values():
            values = [value for cell in cells if (value := _amount(cell.text)) is not None]
            if len(values) == len(cells) > 1:
                total = sum(values, Decimal(0))
                yield column(
                    cells[0], total=total, mean=total / len(values), least=min(values), greatest=max(values)
                )


def _amount(text: str) -> Decimal | None:
    if _PLAIN.fullmatch(text):
        return Decimal(text)
    numbers = ParsedText(text).numbers()
    if len(numbers) != 1:
        return None
    is_negative = text.startswith("(") or vocabulary.direction(text, numbers[0].start, numbers[0].end) < 0
    return -numbers[0].values[0] if is_negative else numbers[0].values[0]


def of_column(claim: Claim, all_columns: Sequence[Column]) -> Formula | None:
    """The total, mean, least, greatest or count that the figure is, if it is one."""
    low, high = figure_matching.bounds(claim.answer.text, claim.number)
    for column in all_columns:
        holds_fractions = claim.number.unit == "percent" and column.values.get("greatest", 2) <= 1
        for kind, value in column.values.items():
            if not low <= abs(value) * (100 if holds_fractions else 1) <= high:
                continue
            if _counts_rows(claim, column) if kind == "count" else _sums_up(claim, column, kind):
                return Formula(kind, value, column.describe(kind), column=column)
    return None


def _counts_rows(claim: Claim, column: Column) -> bool:
    """Whether the figure may count the rows, rather than something that they hold."""
    table, number = column.cell.row.table, claim.number
    if number.unit or number.power or number.values[0] != table.rows:
        return False
    if any(claim.noun in vocabulary.terms(name) for name in table.columns):
        return False
    if any(claim.noun in label.split() for label in table.labels):
        return False
    return not any(claim.named(table, claim.clause).values()) or _has_cue(claim, "count")


def _sums_up(claim: Claim, column: Column, kind: str) -> bool:
    """Whether the answer speaks of this value of the column, rather than of one row or another field."""
    digits, is_in_a_row = _digits(claim), kind in ("least", "greatest")
    if any(claim.named(column.cell.row.table, claim.clause).values()):
        announced = _has_cue(claim, kind) and digits > 2 and not is_in_a_row
    else:
        announced = _has_cue(claim, kind) or (digits >= _NEEDS_NO_CUE and not is_in_a_row)
    return announced and not (
        evidence.wrong_field(claim, column.cell, doubtful=digits < _PRECISE)
        or evidence.wrong_currency(claim, column.source)
        or (column.values[kind] < 0 and evidence.wrong_direction(claim, -1))
    )


def of_figures(
    claim: Claim, sourced: Sequence[Operand], all_columns: Sequence[Column], *, suspect: bool
) -> Formula | None:
    """The sum, difference, share, change or average of nearby figures that the figure is, if it is one.

    A `suspect` figure stands in the source for something else, so it needs a cue however precise it is.
    """
    low, high = figure_matching.bounds(claim.answer.text, claim.number)
    for formula in _candidates(claim, sourced, all_columns):
        # A change is divided by its base, so its size tells which way it goes.
        is_reversed = formula.kind == "change" and claim.direction * formula.value < 0
        is_announced = _has_cue(claim, formula.kind) or (_digits(claim) >= _NEEDS_NO_CUE and not suspect)
        if low <= abs(formula.value) <= high and is_announced and not is_reversed:
            return formula
    return None


def _candidates(claim: Claim, sourced: Sequence[Operand], all_columns: Sequence[Column]) -> Iterator[Formula]:
    def distance(one: Operand) -> tuple[bool, int]:
        return one.claim.sentence != claim.sentence, abs(one.claim.number.start - claim.number.start)

    nearest = nsmallest(_MAX_OPERANDS * (2 if _digits(claim) >= _PRECISE else 1), sourced, key=distance)
    near = sorted(nearest, key=lambda one: one.claim.number.start)
    is_percentage = claim.number.unit == "percent"
    yield from _percentages(claim, near, all_columns) if is_percentage else _amounts(claim, near, sourced)
    if _digits(claim) > 2:  # a model may also work from the figures as it has rounded them
        near = _as_written(near)
        yield from (
            _percentages(claim, near, ()) if is_percentage else _amounts(claim, near, _as_written(sourced))
        )


def _as_written(operands: Sequence[Operand]) -> list[Operand]:
    return [replace(one, value=one.claim.number.values[0]) for one in operands]


def _percentages(claim: Claim, near: Sequence[Operand], all_columns: Sequence[Column]) -> Iterator[Formula]:
    for a, b in permutations(near, 2):
        units = a.claim.number.unit, b.claim.number.unit
        if units == ("percent", "percent") and a.value > b.value:
            yield Formula("difference", a.value - b.value, "{} − {}", (a, b))
            yield Formula("total", a.value + b.value, "{} + {}", (a, b))
        if b.value and _are_alike(a, b):
            if 0 < a.value < b.value and "percent" not in units:
                yield Formula("share", 100 * a.value / b.value, "{} ÷ {}", (a, b))
            yield Formula("change", 100 * (a.value - b.value) / b.value, "({0} − {1}) ÷ {1}", (a, b))
    for a in (one for one in near if one.field and one.claim.sentence == claim.sentence):
        for column in all_columns:
            if column.cell.field == a.field and (total := column.values.get("total")):
                yield Formula("share", 100 * a.value / total, f"{{}} ÷ {column.describe('total')}", (a,))


def _amounts(claim: Claim, near: Sequence[Operand], sourced: Sequence[Operand]) -> Iterator[Formula]:
    for a, b in permutations(near, 2):
        if _are_alike(a, b) and claim.number.unit in ("", a.claim.number.unit):
            if a.value >= b.value:
                yield Formula("difference", a.value - b.value, "{} − {}", (a, b))
            yield Formula("total", a.value + b.value, "{} + {}", (a, b))
        elif b.value and a.claim.number.unit == "money" and not b.claim.number.unit:
            yield Formula("mean", a.value / b.value, "{} ÷ {}", (a, b))
        if a.claim.number.unit == "money" != b.claim.number.unit and _digits(claim) >= _PRECISE:
            factor = b.claim.number.values[0] / 100 if b.claim.number.unit else b.value
            yield Formula("total", a.value * factor, "{} × {}", (a, b))
    groups: dict[tuple[str, str], list[Operand]] = {}
    for one in sourced:
        groups.setdefault((one.field, one.claim.number.unit), []).append(one)
    for group in (group for group in groups.values() if len(group) > 1):
        total, pattern = sum((one.value for one in group), Decimal(0)), " + ".join(["{}"] * len(group))
        yield Formula("total", total, pattern, tuple(group))
        yield Formula("mean", total / len(group), f"({pattern}) ÷ {len(group)}", tuple(group))


def _are_alike(a: Operand, b: Operand) -> bool:
    kinds = {one.claim.number.unit or vocabulary.dimension(one.field) for one in (a, b)}
    return len(kinds - {""}) < 2 and (a.claim.number.unit == b.claim.number.unit or "" not in kinds)


def _has_cue(claim: Claim, kind: str) -> bool:
    if kind == "share" and claim.answer.text.plain.endswith(("(", "（"), 0, claim.number.start):
        return True
    moved = bool(claim.direction) and kind in ("change", "difference")
    return moved or bool(_CUES[kind].search(f"{claim.clause} {claim.header or ''}"))


def _digits(claim: Claim) -> int:
    digits = re.sub(r"\D", "", claim.number.digits).lstrip("0")
    return len(digits if "." in claim.number.digits else digits.rstrip("0"))
