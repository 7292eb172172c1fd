"""The numbers that a model may have computed a figure from: those of its answer, and those it left out."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import chain, combinations
from statistics import median

from propcache import cached_property

from mcprun.checks.grounding import directions, vocabulary
from mcprun.checks.grounding.claims import Claim
from mcprun.checks.grounding.evidence import Match
from mcprun.checks.grounding.figure_matching import field_power
from mcprun.checks.grounding.names import names_of
from mcprun.checks.grounding.numbers import Number, ParsedText
from mcprun.checks.grounding.pages import Pages
from mcprun.checks.grounding.tables import Cell, Row, Table

_PLAIN = re.compile(r"-?\d{1,30}(?:\.\d{1,30})?")
_TOTAL_ROWS = ("total", "grand total", "合计", "总计")
_MAX_GROUPS = 4  # labels of one table that a sentence is taken to speak of
_MAX_FIELDS = 8  # of a table whose columns are multiplied by each other
_SHORT_RESULT = 600  # characters; any number of such a result may be an operand


@dataclass(frozen=True)
class Operand:
    """A number that a figure may be computed from."""

    value: Decimal  # as its source has it
    unit: str = ""
    field: str = ""
    rows: Row | frozenset[Row] | None = None  # the row, or the rows, that it is of
    claim: Claim | None = None  # where the answer states it
    source: Match | None = None
    words: str = ""  # what it is, where the answer leaves it out
    is_a_total: bool = False

    @classmethod
    def stated(cls, claim: Claim, value: Decimal, source: Match | None = None) -> "Operand":
        cell = source.cell if source else None
        field, row = (cell.field, cell.row) if cell else ("", None)
        if source and field_power(field) and not source.number.power:
            value = source.number.values[0].scaleb(field_power(field))
        return cls(value, claim.unit, field, row, claim, source)

    @cached_property
    def as_written(self) -> "Operand":
        """The same operand with the value that the answer has rounded it to."""
        return replace(self, value=self.claim.number.values[0]) if self.claim else self

    def is_beside(self, claim: Claim) -> bool:
        """Whether it is stated in a figure's sentence."""
        return self.claim is not None and self.claim.sentence == claim.sentence

    def leads_up_to(self, claim: Claim) -> bool:
        """Whether it is stated before a figure, in the same sentence."""
        return (
            self.claim is not None and self.is_beside(claim) and self.claim.number.start < claim.number.start
        )

    @property
    def is_scaled_by_a_header(self) -> bool:
        """Whether it is stated in another scale than its source's, as 2.2 is under "Target ($M)"."""
        return bool(self.source and self.unit != "percent" and self.value * 100 < self.source.value)

    @property
    def is_in_a_column(self) -> bool:
        return len(self.rows.table.rows) > 1 if isinstance(self.rows, Row) else bool(self.rows)

    @property
    def is_a_count_of_rows(self) -> bool:
        return isinstance(self.rows, frozenset) and not self.field

    @cached_property
    def dimension(self) -> str:
        row = next(iter(self.rows)) if isinstance(self.rows, frozenset) else self.rows
        if self.unit or not (row and self.field):
            return self.unit
        return row.table.dimension(self.field) or ("count" if row.table.marks_its_money else "")


Summary = dict[str, Operand]  # one field's total, mean and so on, or the count of some rows, by kind


@dataclass(frozen=True, slots=True, eq=False)
class Group:
    """One row or several, with a value for each field: the row's own, or their total."""

    rows: Sequence[Row]
    values: list[Operand]
    summaries: list[Summary]


class SourceTable:
    """A table in one or more results that the model saw whole, and what its rows add up to."""

    def __init__(self, table: Table, results: Mapping[Table, "WholeResult"]) -> None:
        self.table, self._results = table, results  # that hold it, or its pages
        self._groups: dict[frozenset[Row], Group] = {}
        self._filtered: dict[str, Group | None] = {}
        self._scales: dict[str, int] = {}

    @cached_property
    def whole(self) -> Group:
        """All its rows but one on each page that sums the others up."""
        totals = {cell.row for label in _TOTAL_ROWS for cell in self.table.labels.get(label, ())}
        on_page = Counter(row.table for row in totals)
        rows = [row for row in self.table.rows if row not in totals or on_page[row.table] > 1]
        return self.group(rows if len(rows) > 1 else self.table.rows)

    @cached_property
    def lists(self) -> list[Group]:
        """The JSON lists that it is made of, such as "this_month" and "last_month", if there are a few."""
        rows: dict[str, list[Row]] = {}
        for row in self.whole.rows:
            rows.setdefault(row.list_key, []).append(row)
        is_few = 1 < len(rows) <= _MAX_GROUPS
        return [self.group(its, f'"{key}"') for key, its in rows.items()] if is_few else []

    def group(self, rows: Sequence[Row], name: str = "") -> Group:
        if (key := frozenset(rows)) not in self._groups:
            if len(rows) == 1:
                self._groups[key] = Group(rows, self._of_row(rows[0]), [])
            else:
                summaries = list(self._summarize(rows, "" if len(rows) == len(self.table.rows) else name))
                totals = [one["total"] for one in summaries if "total" in one]
                self._groups[key] = Group(rows, list(filter(_adds_up, totals)), summaries)
        return self._groups[key]

    def group_of(self, operand: Operand) -> Group | None:
        """The rows of this table that an operand is of."""
        if isinstance(operand.rows, Row):
            return self.group([operand.rows]) if self.table.holds(operand.rows) else None
        return self._groups.get(operand.rows) if operand.rows else None

    def groups(self, claim: Claim, text: str, *, compared: bool = False) -> Iterator[Group]:
        """The rows that a text names: those of each label, of two at once, and of several of a field."""
        named = (label for label, one in claim.named(self.table, text).items() if one.is_compared == compared)
        labels = [self.table.labels[label] for label in named][:_MAX_GROUPS]
        for cells in labels:
            yield self.group([cell.row for cell in cells], cells[0].text)
        for one, other in combinations(labels, 2):
            if shared := {cell.row for cell in one} & {cell.row for cell in other}:
                rows = [cell.row for cell in one if cell.row in shared]
                yield self.group(rows, f"{one[0].text}, {other[0].text}")
        fields = dict.fromkeys(cells[0].field for cells in labels)
        several = [[cells for cells in labels if cells[0].field == field] for field in fields]
        several += ([self.table.labels[one] for one in kin] for kin in names_of(self.table).together(text))
        for alike in several:
            if len(alike) > 1:
                name = " and ".join(cells[0].text for cells in alike)
                yield self.group([cell.row for cell in chain(*alike)], name)

    def before(self, group: Group) -> Group | None:
        """The row of the time before, in a table whose rows are times."""
        if len(group.rows) > 1 or not (time := period(group.rows[0])) or group.rows[0] not in self.table.rows:
            return None
        at = self.table.rows.index(group.rows[0])
        near = self.table.rows[max(at - 1, 0) : at + 2]
        return next((self.group([one]) for one in near if () < period(one) < time), None)

    def where(self, field: str, sign: int, than: str = "") -> Group | None:
        """The rows in which a field is above, or below, zero or another field."""
        name = f'"{field}" {">" if sign > 0 else "<"} ' + (f'"{than}"' if than else "0")
        if name not in self._filtered:
            values = self._by_field.items()
            rows = [row for row, its in values if field in its and (its[field] - its.get(than, 0)) * sign > 0]
            self._filtered[name] = self.group(rows, name) if 1 < len(rows) < len(self.whole.rows) else None
        return self._filtered[name]

    @cached_property
    def _by_field(self) -> dict[Row, dict[str, Decimal]]:
        return {
            row: {cell.field: _amount(cell) or Decimal(0) for cell in row.amounts} for row in self.whole.rows
        }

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

    def _of_row(self, row: Row) -> list[Operand]:
        amounts = ((cell, value) for cell in row.amounts if (value := _amount(cell)) is not None)
        return [
            Operand(
                value * self._scale(cell), _unit(cell), cell.field, row, None, self._place(cell), cell.text
            )
            for cell, value in amounts
        ]

    def _summarize(self, rows: Sequence[Row], name: str) -> Iterator[Summary]:
        key, columns = frozenset(rows), dict[str, list[Cell]]()
        for cell in (cell for row in rows for cell in row.amounts):
            columns.setdefault(cell.field, []).append(cell)
        if first := next((cell for row in rows for cell in row.labels + row.amounts if cell.end), None):
            words = f"the number of rows of {name}" if name else "the number of rows"
            yield {"count": Operand(Decimal(len(rows)), rows=key, source=self._place(first), words=words)}
        for field, cells in columns.items():
            if len(values := _amounts(cells)) > 1:
                total, scale, place = sum(values, Decimal(0)), self._scale(cells[0]), self._place(cells[0])
                found = {"total": total, "mean": total / len(values), "median": median(values)}
                found |= {"least": min(values), "greatest": max(values)}
                over = f"the {len(values):,} rows of {name}" if name else f"{len(values):,} rows"
                yield {
                    kind: Operand(
                        value * scale,
                        _unit(cells[0]),
                        field,
                        key,
                        None,
                        place,
                        f'the {kind} of "{field}" over {over}',
                        kind == "total",
                    )
                    for kind, value in found.items()
                }

    def _scale(self, cell: Cell) -> int:
        """100 for a rate that is given as a fraction, and otherwise 1."""
        if cell.field not in self._scales:
            is_bare = cell.dimension == "percent" and "%" not in cell.text + cell.field
            values = _amounts(self.table.columns[cell.field]) if is_bare else []
            self._scales[cell.field] = 100 if values and max(map(abs, values)) <= 1 else 1
        return self._scales[cell.field]

    def _place(self, cell: Cell) -> Match:
        result = self._results[cell.row.table]
        return Match(Decimal(0), Number(cell.start, cell.end, "", ()), result.text, result.event, 0)


class WholeResult:
    """A result that the model saw whole. The total of a truncated table is not that table's total."""

    def __init__(self, text: ParsedText, event: int | None) -> None:
        self.text, self.event = text, event
        self.tables = [SourceTable(one, {one: self}) for one in text.layout.tables]

    @cached_property
    def loose(self) -> list[Operand]:
        """Its numbers that are in no column: those of single records, or of short prose."""
        if self.tables or len(self.text.plain) > _SHORT_RESULT:
            return [one for table in self.tables if len(table.table.rows) == 1 for one in table.whole.values]
        return list(map(self._of_prose, self.text.numbers()))

    def _of_prose(self, number: Number) -> Operand:
        place = Match(number.values[0], number, self.text, self.event, 0)
        return Operand(
            place.value, number.unit, source=place, words=self.text.plain[number.start : number.end]
        )


def joined_tables(results: Sequence[WholeResult], pages: Pages) -> list[SourceTable]:
    """The tables that run over several of these results."""
    alike: dict[frozenset[str], dict[Table, WholeResult]] = {}
    for result in results if len(results) > 1 else ():
        for one in result.tables:
            alike.setdefault(one.table.fields, {})[one.table] = result
    found = []
    for whole in alike.values():
        if len(set(whole.values())) > 1 and (table := pages.joined(next(iter(whole)))):
            # The rows of a truncated page are left out.
            found.append(
                SourceTable(table if table.pages == whole.keys() else Table.joined(list(whole)), whole)
            )
    return found


def period(row: Row) -> tuple[int, ...]:
    return next(filter(None, (vocabulary.period(label.text) for label in row.labels)), ())


def _adds_up(total: Operand) -> bool:
    """The total of percentages, or of averages, means nothing."""
    return total.dimension != "percent" and not vocabulary.is_an_average(total.field)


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
    is_negative = text.startswith("(") or directions.direction(text, numbers[0].start, numbers[0].end) < 0
    value = numbers[0].values[0].scaleb(0 if numbers[0].power else power)
    return -value if is_negative else value
