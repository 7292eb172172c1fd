"""The formulas that the words around a figure point to, ranked by how plainly they do.

Each comes with its doubt, a small number that is 0 for the rows and fields that the figure's clause names.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, islice, permutations, product

from propcache import cached_property

from mcprun.checks.grounding import directions, vocabulary
from mcprun.checks.grounding.claims import Claim
from mcprun.checks.grounding.cues import Cues
from mcprun.checks.grounding.formulas import Arithmetic, Formula, priced_differences, sums
from mcprun.checks.grounding.glossary import terms
from mcprun.checks.grounding.operands import Group, Operand, SourceTable, WholeResult

PLAIN, UNNAMED = 3, 6  # doubts: the most of a formula that the words point to, and the least of a guess
_UNNAMED_ROW = _UNNAMED_FIELD = 3

# These bounds keep the time linear.
_MAX_ROWS = 30  # of a table in which a row that is not named may be meant
_MAX_FILTERED = 2000  # rows of a table that are tested for a condition
_MAX_FIELDS = 12  # of a row that are set against each other
_MAX_LOOSE = 24  # numbers outside columns that the answer does not state
_MAX_IN_STEPS = 5  # figures of the answer that may be combined in two steps

Ranked = Iterator[tuple[int, Formula]]


def ranked_formulas(
    claim: Claim,
    cues: Cues,
    results: Sequence[WholeResult],
    tables: Sequence[SourceTable],
    near: Sequence[Operand],
    stated: Sequence[Operand],
) -> Ranked:
    """The formulas that may give a figure: within each table, and with a number that is in no column."""
    arithmetic = Arithmetic(claim, cues)
    loose = [(1 if one.is_beside(claim) else 2, one) for one in near if not one.is_in_a_column]
    known, said = {one.value for one in near}, terms(claim.sentence)
    left_out = (one for result in results for one in result.loose if one.value not in known)
    loose += (
        (1 if terms(one.field) & said else 2 if one.field else 3, one) for one in islice(left_out, _MAX_LOOSE)
    )
    in_columns = [(0 if one.is_beside(claim) else 2, one) for one in near if one.is_in_a_column]
    for table in tables:
        candidates = _InTable(claim, cues, table, stated)
        yield from candidates.formulas(arithmetic)
        in_columns += candidates.values()
    for (first, a), (second, b) in permutations(loose, 2):
        yield from _rank(first + second, arithmetic.of_two(a, b))
    for (first, a), (second, b) in product(loose, in_columns):
        yield from _rank(first + second + 1, chain(arithmetic.of_two(a, b), arithmetic.of_two(b, a)))
    for doubt, one in loose + in_columns:
        yield from _rank(doubt, arithmetic.of_one(one))
    yield from _rank(PLAIN, arithmetic.of_three(near[-_MAX_IN_STEPS:]))
    for result in () if arithmetic.is_percentage else results:
        yield from _sums_in_prose(result.loose)


def _sums_in_prose(numbers: list[Operand]) -> Ranked:
    """Of all the numbers with one scale, such as "million", or of a few that stand together."""
    for power in {one.source.number.power for one in numbers if one.source} - {0}:
        yield from _rank(
            PLAIN, sums([one for one in numbers if one.source and one.source.number.power == power], 3)
        )
    for size in 3, 4:
        for at in range(min(len(numbers), _MAX_LOOSE) - size + 1):
            yield from _rank(UNNAMED, sums(numbers[at : at + size], size))


def _rank(doubt: int, formulas: Iterator[Formula]) -> Ranked:
    return ((doubt, formula) for formula in formulas)


class _InTable:
    """What one figure may be computed from in one table."""

    def __init__(self, claim: Claim, cues: Cues, table: SourceTable, stated: Sequence[Operand]) -> None:
        self._claim, self._cues, self._table = claim, cues, table
        self._stated = [(one, group) for one in stated if (group := table.group_of(one))]
        self._as_stated = {(group, one.field): one for one, group in self._stated}
        self._doubts = {"": 0}

    def values(self) -> Iterator[tuple[int, Operand]]:
        for group, doubt in self._subjects.items():
            yield from ((doubt + self._doubt(one.field), one) for one in self._of(group))

    def formulas(self, arithmetic: Arithmetic) -> Ranked:
        for doubt, a, b in self._pairs():
            yield from _rank(doubt, arithmetic.of_two(a, b))
        for group, doubt in self._subjects.items():
            for one in arithmetic.of_summaries(group.summaries):
                is_plain = one.kind == "total" or (one.kind == "count" and group is not self._table.whole)
                if is_plain or (one.kind != "count" and one.kind in self._cues):
                    yield doubt + self._doubt(one.operands[0].field), one
        if arithmetic.is_percentage:
            return
        for group in self._by_condition():
            for one in arithmetic.of_summaries(group.summaries):
                if one.kind in ("total", "count"):
                    doubt = self._doubt(one.operands[0].field) + (one.kind == "total")
                    yield doubt, one._replace(kind="condition")
        for group, doubt in self._subjects.items():
            yield from _rank(doubt + PLAIN, self._of_a_row(group)) if len(group.rows) == 1 else ()
        yield from _rank(PLAIN, (Formula("total", one.value, "{}", (one,)) for one in self._table.products))

    def _of_a_row(self, group: Group) -> Iterator[Formula]:
        yield from sums(group.values, 3)
        for one in priced_differences(self._of(group)) if self._claim.digits > 2 else ():
            if self._doubt(one.operands[0].field) + self._doubt(one.operands[1].field) <= PLAIN:
                yield one

    @cached_property
    def _subjects(self) -> dict[Group, int]:
        """The rows that the figure may be said of."""
        claim, table, found = self._claim, self._table, dict[Group, int]()
        for text in claim.contexts():
            is_near = text in claim.sentence or text in (claim.header, *claim.earlier_clauses)
            if found and (not is_near or claim.subjects(table.table, claim.clause)):
                break
            doubt = 2 if found else int(not is_near)
            stated = (group for one, group in self._stated if one.claim and one.claim.clause in text)
            found = dict.fromkeys(chain(table.groups(claim, text), stated), doubt) | found
        if not claim.subjects(table.table, claim.clause):
            is_of_all = "whole" in self._cues or 0 not in found.values()
            if is_of_all or not claim.goes_on:
                unnamed = dict.fromkeys(self._any_row(), _UNNAMED_ROW)
                found = unnamed | {table.whole: 0 if is_of_all else 2} | found
        return found

    def _by_condition(self) -> Iterator[Group]:
        """The rows that meet a condition, as in "4 months were negative" or "3 are below their target"."""
        claim, table = self._claim, self._table.table
        fields = sorted(table.columns, key=self._doubt)[:_MAX_FIELDS]
        if sign := directions.condition(claim.clause):
            bases = [one for one in fields if terms(one) & claim.compared_terms]
            bases = bases or [one for one in fields if vocabulary.is_a_baseline(one)]
            conditions = [(one, base) for base in bases for one in fields if _may_be_compared(one, base)]
            conditions += ((one, "") for one in fields if one in table.signed)
        else:  # as in "$900 is overdue", of the rows that have any days overdue
            conditions = [(one, "") for one in fields if terms(one) & terms(claim.phrase)]
        if len(table.rows) <= _MAX_FILTERED and self._subjects.get(self._table.whole) == 0:
            yield from filter(None, (self._table.where(one, sign or 1, base) for one, base in conditions))

    def _pairs(self) -> Iterator[tuple[int, Operand, Operand]]:
        """Two fields of the same rows, or one field of different rows."""
        for group, doubt in self._subjects.items():
            own = self._of(group)
            for a, b in permutations(own, 2):
                unlike = a.dimension != b.dimension and "mean" not in self._cues
                yield doubt + self._doubt(a.field) + self._doubt(b.field) + unlike, a, b
            is_few = self._claim.compared_words and len(self._table.table.rows) <= _MAX_FIELDS
            for its_doubt, others in self._bases(group) if doubt < _UNNAMED_ROW or is_few else ():
                bases = {one.field: one for one in others}
                for a, b in ((one, bases[one.field]) for one in own if one.field in bases):
                    both = doubt + its_doubt + 2 * self._doubt(a.field)
                    yield from ((both, a, b), (both, b, a))

    def _of(self, group: Group) -> list[Operand]:
        """Its values in the fields that are most plainly meant, as the answer states them if it does."""
        values = sorted(group.values, key=lambda one: self._doubt(one.field))[:_MAX_FIELDS]
        stated = ((self._as_stated.get((group, one.field), one), one) for one in values)
        return [own if said.is_scaled_by_a_header else said for said, own in stated]

    def _doubt(self, field: str) -> int:
        """How far from the figure a field is named or used."""
        if field not in self._doubts:
            claim, own = self._claim, terms(field)
            stated = [one for one, _ in self._stated if one.field == field]
            is_beside = any(one.is_beside(claim) for one in stated)
            if own & terms(claim.phrase) or field == self._last_field:
                self._doubts[field] = 0
            elif own & terms(claim.sentence) or field == self._only_field or is_beside:
                self._doubts[field] = 1
            elif stated or own & terms(claim.answer.question) or vocabulary.is_a_baseline(field):
                self._doubts[field] = 2
            else:
                self._doubts[field] = _UNNAMED_FIELD
        return self._doubts[field]

    @cached_property
    def _only_field(self) -> str | None:
        """The field that holds money, if the figure is money and there is just one."""
        columns = self._table.table.columns.items() if self._claim.unit == "money" else ()
        fields = [name for name, cells in columns if cells[0].dimension == "money"]
        return fields[0] if len(fields) == 1 else None

    @cached_property
    def _last_field(self) -> str | None:
        """That of the figure just before it in its sentence, unless its own words name another."""
        claim, said = self._claim, terms(self._claim.phrase)
        if any(said & terms(name) for name in self._table.table.columns):
            return None
        before = (one for one, _ in self._stated if one.leads_up_to(claim))
        return max(((one.claim.number.start, one.field) for one in before if one.claim), default=(0, None))[1]

    def _bases(self, group: Group) -> Iterator[tuple[int, list[Operand]]]:
        """The values that those of a group may be set against."""
        claim, table = self._claim, self._table
        compared = list(table.groups(claim, claim.sentence, compared=True))
        is_a_field = any(terms(name) & claim.compared_terms for name in table.table.columns)
        is_a_row = claim.compared_words and not (is_a_field or vocabulary.is_a_baseline(claim.compared_words))
        others = dict.fromkeys(self._any_row(), 1 if is_a_row else UNNAMED) if not compared else {}
        others |= {one: 1 for one, doubt in self._subjects.items() if doubt < _UNNAMED_ROW}
        others |= dict.fromkeys(compared, 0)
        if before := table.before(group):
            others[before] = 0 if claim.comparison and not compared else 2
        others.pop(table.whole, None)
        if group is not table.whole:
            yield from ((doubt, self._of(other)) for other, doubt in others.items() if other is not group)
            if claim.number.unit == "percent":
                yield 0, self._of(table.whole)
            if "mean" in self._cues:
                yield 0, [one["mean"] for one in table.whole.summaries if "mean" in one]

    def _any_row(self) -> list[Group]:
        rows = self._table.table.rows
        return [self._table.group([row]) for row in rows] if len(rows) <= _MAX_ROWS else []


def _may_be_compared(field: str, base: str) -> bool:
    kinds = {vocabulary.dimension(field), vocabulary.dimension(base)}
    return field != base and (len(kinds) == 1 or kinds == {"", "count"} or not vocabulary.dimension(base))
