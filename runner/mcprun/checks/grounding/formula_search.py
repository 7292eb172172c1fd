"""Finding the formula behind a figure that the model worked out.

Each formula that is tried is one more way to match by chance. The plainest are few: a column's total, or
two nearby figures of the answer. Any other counts only if the formulas that are at least as plausible
would seldom hit a made-up figure of the same size and precision.
"""

import math
from bisect import bisect_left, insort
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from heapq import nsmallest
from itertools import chain, islice, permutations, starmap

from mcprun.checks.grounding import evidence
from mcprun.checks.grounding.candidates import PLAIN, UNNAMED, ranked_formulas
from mcprun.checks.grounding.claims import Claim
from mcprun.checks.grounding.comparisons import goes_its_way
from mcprun.checks.grounding.cues import Cues
from mcprun.checks.grounding.figure_matching import field_power
from mcprun.checks.grounding.formulas import Arithmetic, Formula, sums
from mcprun.checks.grounding.glossary import terms
from mcprun.checks.grounding.operands import Operand, SourceTable, WholeResult
from mcprun.checks.grounding.tables import Row, Table

_MAX_OPERANDS = 4  # the sourced figures that are nearest to a figure
_NEEDS_NO_CUE = 3  # significant digits
_PRECISE = 4  # significant digits, with which a figure may have more operands, and be a product
_MAX_CHANCE = {True: 0.05, False: 0.02}  # of a match, by whether the words lead one to expect its formula
_SAME_SIZE = 3  # values within this factor of a figure are its rivals
_NO_CUE = 4  # the doubt that is added to a formula that no word announces

# These bounds keep the time linear.
_MAX_COMPUTED = 200  # figures of one answer for which a formula is sought
_MAX_AROUND = 150  # sourced figures on each side of one that may be its operands
_MAX_TABLES = 8  # whose rows are combined for one figure
_MAX_TRIED = 300_000  # formulas with operands that the answer leaves out, for one answer


def find_formulas(
    unsourced: dict[Claim, str],
    sourced: list[Operand],
    results: Sequence[WholeResult],
    tables: Sequence[SourceTable],
) -> dict[Claim, Formula | str]:
    """The formula of each figure that has one, and otherwise why it is marked.

    `unsourced` holds the objection to each figure's best match. A computed figure is an operand in turn.
    """
    operands, shared = sorted(sourced, key=_start), _Progress()
    found: dict[Claim, Formula | str] = {
        claim: reason or "the answer has too many figures to look for this one's formula"
        for claim, reason in islice(unsourced.items(), _MAX_COMPUTED, None)
    }
    left = {
        claim: _Search(
            claim, results, tables, shared, suspect=bool(reason) and not evidence.is_by_chance(reason)
        )
        for claim, reason in islice(unsourced.items(), _MAX_COMPUTED)
    }
    # A figure may be computed from one that stands after it, and that only a later way finds.
    by_column, by_figures = (lambda search, _: search.of_column()), _Search.of_figures
    for way in by_column, by_figures, _Search.of_sources, by_figures:
        for claim, search in list(left.items()):
            at = bisect_left(operands, claim.number.start, key=_start)
            if formula := way(search, operands[max(at - _MAX_AROUND, 0) : at + _MAX_AROUND]):
                found[claim] = formula
                del left[claim]
                shared.shapes.add(formula.shape)
                insort(operands, formula.as_operand(claim), key=_start)
    return found | {claim: search.objection for claim, search in left.items() if search.objection}


@dataclass
class _Progress:
    """What the searches for the figures of one answer share."""

    shapes: set[tuple[str, ...]] = field(default_factory=set)  # of its formulas, which another row may repeat
    tried: int = 0


class _Search:
    """Looks for the formula of one figure.

    A `suspect` figure stands in a source for something else, so it needs a cue however precise it is.
    """

    def __init__(
        self,
        claim: Claim,
        results: Sequence[WholeResult],
        tables: Sequence[SourceTable],
        progress: _Progress,
        *,
        suspect: bool,
    ) -> None:
        self._claim, self._results, self._progress, self._suspect = claim, results, progress, suspect
        self._tables = tables
        self._value, self._cues = claim.number.values[0], Cues(claim)
        self._arithmetic = Arithmetic(claim, self._cues)
        self.objection = ""  # to its plainest formula

    def of_column(self) -> Formula | None:
        """The total, mean, median, least, greatest or count of a whole table that the figure is."""
        for table in self._tables:
            summaries = (one for group in (table.whole, *table.lists) for one in group.summaries)
            for formula in self._arithmetic.of_summaries(summaries):
                if self._equals(formula) and self._speaks_of(table.table, formula):
                    return formula
        return None

    def of_figures(self, sourced: Sequence[Operand]) -> Formula | None:
        """The sum, difference, share, change or average of nearby figures that the figure is."""
        if not sourced or self.objection:
            return None
        formulas = self._of_stated(sourced)
        if self._claim.digits < _NEEDS_NO_CUE and any(one.is_beside(self._claim) for one in sourced):
            formulas = (one for one in formulas if any(its.is_beside(self._claim) for its in one.operands))
        if self._claim.digits > 2:  # a model may also work from the figures as it has rounded them
            formulas = chain(formulas, self._of_stated([one.as_written for one in sourced]))
        for formula in filter(self._equals, formulas):
            needs = _PRECISE if formula.kind == "product" else _NEEDS_NO_CUE
            is_announced = formula.kind in self._cues and formula.kind != "product"
            if (is_announced or (self._claim.digits >= needs and not self._suspect)) and self._fits(formula):
                return formula
        return None

    def of_sources(self, sourced: Sequence[Operand]) -> Formula | None:
        """The most plausible formula of any operands that gives the figure, unless that may be chance."""
        low, high = self._claim.bounds  # they are equal where it has more digits than arithmetic keeps
        if not self._value or low == high or self._progress.tried >= _MAX_TRIED:
            return None
        rivals = self._rivals(sourced)
        for doubt, formula in rivals:
            if not self._equals(formula):
                continue
            if self._fits(formula):
                as_plausible = [one for its_doubt, one in rivals if its_doubt <= doubt]
                is_found = not self.objection and self._is_beyond_chance(doubt, formula, as_plausible)
                return formula if is_found else None
            if doubt < UNNAMED and self._is_only_reversed(doubt, formula, rivals):
                self.objection = f"in the source, it goes {'down' if self._claim.comparison > 0 else 'up'}"
        return None

    def _rivals(self, sourced: Sequence[Operand]) -> list[tuple[int, Formula]]:
        """The formulas of about the figure's size, each with its doubt, the most plausible first."""
        smallest, largest = self._value / _SAME_SIZE, self._value * _SAME_SIZE
        tables, near = self._likeliest_tables(sourced), self._nearest(sourced)
        ranked = list(ranked_formulas(self._claim, self._cues, self._results, tables, near, sourced))
        self._progress.tried += len(ranked)
        found = [
            (doubt // 2 if self._repeats(one) else doubt + _NO_CUE * (one.kind not in self._cues), one)
            for doubt, one in ranked
            if smallest <= abs(one.value) <= largest
        ]
        return sorted(found, key=lambda rival: rival[0])

    def _likeliest_tables(self, sourced: Sequence[Operand]) -> list[SourceTable]:
        """The tables of several rows. Of too many, first those that it names or that nearby figures use."""
        tables = [one for one in self._tables if len(one.table.rows) > 1]
        if len(tables) <= _MAX_TABLES:
            return tables
        sentence, near = self._claim.sentence.lower(), self._nearest(sourced)
        quoted = [one.rows for one in near if isinstance(one.rows, Row)]
        return nsmallest(
            _MAX_TABLES,
            tables,
            lambda one: (not one.table.labels_within(sentence), not any(map(one.table.holds, quoted))),
        )

    def _is_only_reversed(self, doubt: int, formula: Formula, rivals: list[tuple[int, Formula]]) -> bool:
        """Whether a formula goes the wrong way, and none that is as plausible gives the figure."""
        if formula.kind not in ("difference", "change") or goes_its_way(self._claim, formula):
            return False
        return not any(its <= doubt and self._equals(one) and self._fits(one) for its, one in rivals)

    def _is_beyond_chance(self, doubt: int, formula: Formula, rivals: list[Formula]) -> bool:
        is_expected = formula.kind in self._cues or self._repeats(formula)
        if self._suspect and (doubt > PLAIN + 1 or not is_expected):
            return False
        value, (low, high) = self._value, self._claim.bounds
        # Rivals that round to the same figure are one chance, not several.
        figures = {
            math.floor((abs(one.value) - low) / (high - low))
            for one in rivals
            if self._fits(one) and not (one.kind == "rate" and value < 100 < one.value)
        }
        chance = len(figures) * float((high - low) / value) / math.log(_SAME_SIZE**2)
        # The only reading of a sentence that names its operands is no search, however few its digits.
        is_plain = len(figures) == 1 and doubt <= PLAIN + _NO_CUE * (not is_expected)
        return is_plain or chance <= _MAX_CHANCE[is_expected and not self._suspect]

    def _repeats(self, formula: Formula) -> bool:
        return len(formula.operands) > 1 and formula.shape in self._progress.shapes and all(formula.shape)

    def _of_stated(self, sourced: Sequence[Operand]) -> Iterator[Formula]:
        """Of two nearby figures, of one and its column's total, or of all the figures from one field."""
        near = self._nearest(sourced)
        yield from chain.from_iterable(starmap(self._arithmetic.of_two, permutations(near, 2)))
        if self._arithmetic.is_percentage:
            totals = [one for table in self._tables for one in table.whole.values if one.is_a_total]
            for a in (one for one in near if one.field and one.is_beside(self._claim)):
                for total in (one for one in totals if one.field == a.field and one.value):
                    yield Formula("share", 100 * a.value / total.value, "{} ÷ {}", (a, total))
            return
        groups: dict[tuple[str, str, bool], list[Operand]] = {}
        for one in sourced:
            groups.setdefault((one.field, one.unit, one.source is None), []).append(one)
        for group in groups.values():
            for whole in sums(group, 2):
                yield whole
                pattern = f"({whole.pattern}) ÷ {len(group)}"
                yield Formula("mean", whole.value / len(group), pattern, whole.operands)

    def _equals(self, formula: Formula) -> bool:
        low, high = self._claim.bounds
        value, power = abs(formula.value), field_power(formula.operands[0].field)
        return low <= value <= high or (power > 0 and low <= value.scaleb(-power) <= high)

    def _fits(self, formula: Formula) -> bool:
        """Whether the words around the figure agree with its formula's direction, field and currency."""
        claim, first = self._claim, formula.operands[0]
        if not goes_its_way(claim, formula) or (formula.kind == "rest" and "rest" not in self._cues):
            return False
        if formula.is_a_summary and first.is_a_count_of_rows:
            return not (claim.unit or claim.number.power) and self._value == formula.value
        if all(evidence.counts_another_thing(claim, one.field, one.dimension) for one in formula.operands):
            return False
        if first.claim or not first.source:
            return True
        if formula.is_a_summary and first.field and (cell := first.source.cell):
            if evidence.wrong_field(claim, cell, doubtful=claim.digits < _PRECISE):
                return False
            if formula.value < 0 and evidence.wrong_direction(claim, -1):
                return False
        return not evidence.wrong_currency(claim, first.source)

    def _speaks_of(self, table: Table, formula: Formula) -> bool:
        """Whether the answer speaks of the whole table, rather than of one row or of what the rows hold."""
        claim, has_cue = self._claim, formula.kind in self._cues
        names_a_row = bool(claim.subjects(table, claim.clause))
        if formula.kind == "count":
            counted = (name for name in table.columns if name.lower() != claim.noun)  # "build" numbers them
            held = chain(map(terms, counted), map(str.split, table.labels))
            goes_on = claim.goes_on and any(table.holds(cell.row) for cell in claim.beside)
            is_announced = has_cue or not (names_a_row or goes_on)
            is_announced = is_announced and not any(claim.noun in words for words in held)
        elif formula.kind in ("least", "greatest", "median"):
            is_announced = has_cue and not (names_a_row or self._suspect)
        elif names_a_row:
            is_announced = has_cue and claim.digits > 2
        else:
            is_announced = has_cue or claim.digits >= _NEEDS_NO_CUE
        return is_announced and self._fits(formula)

    def _nearest(self, sourced: Sequence[Operand]) -> list[Operand]:
        """The few figures that may be its operands, in their order: first those of its own sentence."""

        def distance(one: Operand) -> tuple[bool, int]:
            return not one.is_beside(self._claim), abs(_start(one) - self._claim.number.start)

        count = _MAX_OPERANDS * (1 + (self._claim.digits >= _PRECISE))
        return sorted(nsmallest(count, sourced, distance), key=_start)


def _start(operand: Operand) -> int:
    return operand.claim.number.start if operand.claim else 0
