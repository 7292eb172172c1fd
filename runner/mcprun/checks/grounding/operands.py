"""The numbers that a model may have computed a figure from: those of its answer, and those it left out."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import chain, combinations
from statistics import median

from mcprun.checks.grounding import vocabulary
from mcprun.checks.grounding.claims import Claim
from mcprun.checks.grounding.evidence import Match
from mcprun.checks.grounding.figure_matching import field_power
from mcprun.checks.grounding.numbers import Number, ParsedText
from mcprun.checks.grounding.tables import Cell, Row, Table

_PLAIN = re.compile(r"-?\d{1,30}(?:\.\d{1,30})?")
_MAX_GROUPS = 4  # labels of one table that a sentence is taken to speak of
_MAX_FIELDS = 8  # of a table whose columns are multiplied by each other
_SHORT_RESULT = 600  # characters; any number of such a result may be an operand


@dataclass(frozen=True, slots=True)
class Operand:
    """A number that a figure may be computed from."""

    value: Decimal  # as its source has it
    unit: str = ""
    field: str = ""
    rows: object = None  # the row, or the rows, that it is of
    claim: Claim | None = None  # where the answer states it
    source: Match | None = None
    words: str = ""  # what it is, where the answer leaves it out

    @classmethod
    def stated(cls, claim: Claim, value: Decimal, source: Match | None = None) -> "Operand":
        cell = source.cell if source else None
        field, row = (cell.field, cell.row) if cell else ("", None)
        if source and field_power(field) and not source.number.power:
            value = source.number.values[0].scaleb(field_power(field))
        return cls(value, claim.unit, field, row, claim, source)

    @property
    def dimension(self) -> str:
        return self.unit or vocabulary.dimension(self.field)


Summary = dict[str, Operand]  # one field's total, mean and so on, or the count of some rows, by kind


class SourceTable:
    """A table in a result that the model saw whole, and what its rows add up to."""

    def __init__(self, table: Table, text: ParsedText, event: int | None) -> None:
        self.table, self._text, self._event = table, text, event

    @cached_property
    def summaries(self) -> list[Summary]:
        """Of all its rows."""
        table = self.table
        if len(table.rows) < 2:
            return []
        cells = chain.from_iterable(chain(table.labels.values(), table.columns.values()))
        first = next((cell for cell in cells if cell.end), None)
        count = [self._count(first, len(table.rows), "the number of rows")] if first else []
        return [*count, *self._summarize(table.columns.values(), table, "over {:,} rows")]

    def groups(self, claim: Claim, text: str) -> Iterator[tuple[list[Row], str]]:
        """The rows that a text names: those of each label, of two labels at once, and of any of a field's."""
        labels = [self.table.labels[label] for label in claim.named(self.table, text)][:_MAX_GROUPS]
        for cells in labels:
            yield [cell.row for cell in cells], cells[0].text
        for one, other in combinations(labels, 2):
            if one[0].field != other[0].field:
                shared = {cell.row for cell in other}
                yield [cell.row for cell in one if cell.row in shared], f"{one[0].text}, {other[0].text}"
        for field in dict.fromkeys(cells[0].field for cells in labels):
            if len(alike := [cells for cells in labels if cells[0].field == field]) > 1:
                yield [cell.row for cell in chain(*alike)], " and ".join(cells[0].text for cells in alike)

    def of_group(self, rows: Sequence[Row], name: str) -> Iterator[Summary]:
        if 1 < len(rows) < len(self.table.rows):
            columns: dict[str, list[Cell]] = {}
            for cell in (cell for row in rows for cell in row.amounts):
                columns.setdefault(cell.field, []).append(cell)
            yield self._count(rows[0].labels[0], len(rows), f"the number of rows of {name}")
            yield from self._summarize(columns.values(), name, "over the {:,} rows of ", name)

    def of_row(self, row: Row) -> list[Operand]:
        return [
            Operand(value, _unit(cell), cell.field, row, source=self._place(cell), words=cell.text)
            for cell in row.amounts
            if (value := _amount(cell)) is not None
        ]

    def row_before(self, row: Row) -> Row | None:
        """The row of the time before, in a table whose rows are times."""
        if not (time := period(row)):
            return None
        at = self.table.rows.index(row)
        return next(
            (one for one in self.table.rows[max(at - 1, 0) : at + 2] if () < period(one) < time), None
        )

    @cached_property
    def products(self) -> list[Operand]:
        """The totals of an amount of money times another field, as of an order's lines."""
        whole = [cells for cells in self.table.columns.values() if len(cells) == len(self.table.rows) > 1]
        found = []
        for one, other in combinations(whole, 2) if len(whole) <= _MAX_FIELDS else ():
            kinds = {one[0].dimension, other[0].dimension}
            if kinds in ({"money", "count"}, {"money", ""}):
                pairs = zip(_amounts(one), _amounts(other), strict=False)
                total = sum((a * b for a, b in pairs), Decimal(0))
                words = f'the total of "{one[0].field}" × "{other[0].field}"'
                found.append(Operand(total, "money", source=self._place(one[0]), words=words))
        return found

    def _count(self, first: Cell, rows: int, words: str) -> Summary:
        return {"count": Operand(Decimal(rows), rows=self, source=self._place(first), words=words)}

    def _summarize(
        self, columns: Iterable[list[Cell]], rows: object, over: str, name: str = ""
    ) -> Iterator[Summary]:
        for cells in columns:
            if len(values := _amounts(cells)) > 1:
                total, first = sum(values, Decimal(0)), cells[0]
                found = {"total": total, "mean": total / len(values), "median": median(values)}
                found |= {"least": min(values), "greatest": max(values)}
                of = f'of "{first.field}" {over.format(len(values))}{name}'
                place = self._place(first)
                yield {
                    kind: Operand(value, _unit(first), first.field, rows, None, place, f"the {kind} {of}")
                    for kind, value in found.items()
                }

    def _place(self, cell: Cell) -> Match:
        return Match(Decimal(0), Number(cell.start, cell.end, "", ()), self._text, self._event, 0)


class WholeResults:
    """The results that the model saw whole. The total of a truncated table is not that table's total."""

    def __init__(self, texts: Sequence[tuple[int | None, ParsedText]]) -> None:
        self._texts = texts
        self.tables = [SourceTable(one, text, event) for event, text in texts for one in text.layout.tables]

    @cached_property
    def short(self) -> list[list[Operand]]:
        """The numbers of each short result."""
        texts = ((event, text) for event, text in self._texts if len(text.plain) <= _SHORT_RESULT)
        return [list(self._numbers(text, event)) for event, text in texts]

    def _numbers(self, text: ParsedText, event: int | None) -> Iterator[Operand]:
        if text.layout.tables:
            for table in (table for table in self.tables if table.table in text.layout.tables):
                yield from chain.from_iterable(map(table.of_row, table.table.rows))
            return
        for number in text.numbers():
            place, words = (
                Match(number.values[0], number, text, event, 0),
                text.plain[number.start : number.end],
            )
            yield Operand(place.value, number.unit, source=place, words=words)


def period(row: Row) -> tuple[int, ...]:
    return next(filter(None, (vocabulary.period(label.text) for label in row.labels)), ())


def _unit(cell: Cell) -> str:
    return vocabulary.written_dimension(cell.text)


def _amounts(cells: Sequence[Cell]) -> list[Decimal]:
    """The values of the cells, or none unless each is one number."""
    values = [value for cell in cells if (value := _amount(cell)) is not None]
    return values if len(values) == len(cells) else []


def _amount(cell: Cell) -> Decimal | None:
    text, power = cell.text, field_power(cell.field)
    if _PLAIN.fullmatch(text):
        return Decimal(text).scaleb(power)
    numbers = ParsedText(text).numbers()
    if len(numbers) != 1:
        return None
    is_negative = text.startswith("(") or vocabulary.direction(text, numbers[0].start, numbers[0].end) < 0
    value = numbers[0].values[0].scaleb(0 if numbers[0].power else power)
    return -value if is_negative else value
