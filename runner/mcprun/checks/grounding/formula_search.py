"""Finding the formula behind a figure that the model worked out.

Each formula that is tried is one more way to match by chance. The plainest are few: a column's total, or
two nearby figures of the answer. Any other counts only if the formulas that are at least as plausible
would seldom hit a made-up figure of the same size and precision.
"""

import math
import re
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cached_property
from heapq import nsmallest
from itertools import chain, permutations

from mcprun.checks.grounding import evidence, vocabulary
from mcprun.checks.grounding.claims import Claim
from mcprun.checks.grounding.figure_matching import field_power
from mcprun.checks.grounding.formulas import Formula, are_alike, go_together, percentages, sums
from mcprun.checks.grounding.operands import Operand, SourceTable, Summary, WholeResults, period
from mcprun.checks.grounding.tables import Row, Table
from mcprun.checks.grounding.vocabulary import MEASURES

_CUES = {
    name: re.compile(words, re.IGNORECASE)
    for name, words in {
        "total": r"total|\bsum|\ball\b|overall|altogether|together|combined|across|[总共合]|累计|全",
        "count": r"total|\ball\b|\bof\b|among|across|[总共中]",
        "mean": r"average|\bmean|\bavg|\bper\b|\beach\b|\ba (?:day|week|month|year)|均|每|单[价产]|亩产",
        "median": r"median|中位",
        "least": r"lowest|least|smallest|\bmin|worst|cheapest|fewest|rang(?:e|ing)|trough|quietest"
        r"|最[低少小差]|低谷",
        "greatest": r"highest|greatest|largest|biggest|\bmost|\bmax|best|\btop|peak|rang(?:e|ing)"
        r"|busiest|最[高多大好]|峰",
        "difference": r"more|less|fewer|\bby\b|gap|differ|ahead|behind|\bnet\b|left|leav|remain|point|short"
        r"|\bover\b|under|\brest\b|other|[多少差超高低剩余净]|其他",
        "share": r"% of|share|rate|ratio|margin|account|represent|ma[dk]es? up|[占率]",
        "change": r"change|more|less|fewer|above|below|ahead|behind|\blift|\bover\b|under|[比高低多少超]",
        "multiple": r"\d ?(?:times|[x×倍])",
        "product": r"total|worth|cost|value|comes? to|[总共合]|价值|金额",
    }.items()
}
_UNIT_WORDS = {  # a unit after a figure, and how many of other units make one of it
    re.compile(rf"\** ?(?:{words})(?![a-z])", re.IGNORECASE): [Decimal(one) for one in factors.split()]
    for words, factors in {
        "s|sec(?:ond)?s?|秒": "1000",
        "min(?:ute)?s?|分钟": "60 60000",
        "h|hrs?|hours?|个?小时": "60 3600",
        "days?|天": "24 86400",
        "years?|年": "12 365",
        "[kmgt]i?b": "1000 1024 1000000 1048576 1000000000 1073741824",
        "km|kg|t|tonnes?|tons?|[km]wh|lit(?:re|er)s?|公里|千米|公斤|千克|吨": "1000",
        "mph|miles?|英里": "1.609344",
        "lbs?|pounds?|磅": "0.45359237",
    }.items()
}
_UNIT_IN_A_FIELD = re.compile(
    r"(?<![a-z])(?:m?s|sec(?:ond)?s?|min(?:ute)?s?|hours?|days|months|bytes|[kmg]b|k?[mg]|kph)(?![a-z])"
    r"|秒|分钟|小时",
    re.IGNORECASE,
)
_YEARLY = re.compile(r"\bARR\b|annual|yearly|(?:a|per) year|年化|每年")
_MAX_OPERANDS = 4  # the sourced figures that are nearest to a figure
_MAX_LEFT_OUT = 24  # operands that the answer does not state; a bound keeps the time linear
_NEEDS_NO_CUE = 3  # significant digits
_PRECISE = 4  # significant digits, with which a figure may have more operands, and be a product
_MAX_CHANCE = {True: 0.05, False: 0.02}  # of a match, by whether the words lead one to expect its formula
_SAME_SIZE = 3  # values within this factor of a figure are its rivals

# What makes a formula less plausible. Those of its operands and its own are added up.
_STATED, _NAMED, _IMPLIED, _ANY = range(4)
_NO_CUE = 3


class FormulaSearch:
    """Looks for the formula of one figure.

    `used` holds the shapes of the answer's other formulas, which it may well repeat for another row.
    A `suspect` figure stands in a source for something else, so it needs a cue however precise it is.
    """

    def __init__(
        self, claim: Claim, results: WholeResults, used: Container[tuple[str, ...]], *, suspect: bool
    ) -> None:
        self._claim, self._results, self._used, self._suspect = claim, results, used, suspect
        self._is_percentage = claim.number.unit == "percent"
        self._cues: dict[str, bool] = {}

    def of_column(self) -> Formula | None:
        """The total, mean, median, least, greatest or count of a whole table that the figure is."""
        for table in self._results.tables:
            for summary in table.summaries:
                for formula in self._of_summary(summary):
                    if self._equals(formula) and self._speaks_of(table.table, formula):
                        return formula
        return None

    def of_figures(self, sourced: Sequence[Operand]) -> Formula | None:
        """The sum, difference, share, change or average of nearby figures that the figure is."""
        if not sourced:
            return None
        near = self._nearest(sourced)
        formulas = chain(self._of_pairs(permutations(near, 2)), self._of_stated(near, sourced))
        if self._digits > 2:  # a model may also work from the figures as it has rounded them
            near, sourced = _as_written(near), _as_written(sourced)
            formulas = chain(formulas, self._of_pairs(permutations(near, 2)), self._of_stated(near, sourced))
        for formula in filter(self._equals, formulas):
            needs = _PRECISE if formula.kind == "product" else _NEEDS_NO_CUE
            is_announced = self._has_cue(formula.kind) and formula.kind != "product"
            if (is_announced or (self._digits >= needs and not self._suspect)) and self._fits(formula):
                return formula
        return None

    def of_sources(self, sourced: Sequence[Operand]) -> Formula | None:
        """The most plausible formula of any operands that gives the figure, unless that may be chance."""
        if not (value := self._value):
            return None
        smallest, largest = value / _SAME_SIZE, value * _SAME_SIZE
        rivals = [
            (
                _STATED if self._repeats(formula) else doubt + _NO_CUE * (not self._has_cue(formula.kind)),
                formula,
            )
            for doubt, formula in self._candidates(self._nearest(sourced))
            if smallest <= abs(formula.value) <= largest
        ]
        if not any(self._equals(one) for _, one in rivals):
            return None
        rivals = [
            (doubt, one) for doubt, one in rivals if self._fits(one) and not self._passes_over_its_row(one)
        ]
        if not (hits := [(doubt, one) for doubt, one in rivals if self._equals(one)]):
            return None
        least, formula = min(hits, key=lambda hit: hit[0])
        if self._suspect and (least > _IMPLIED or not self._has_cue(formula.kind)):
            return None
        values = {abs(one.value) for doubt, one in rivals if doubt <= least}
        low, high = self._claim.bounds
        chance = len(values) * float((high - low) / value) / math.log(_SAME_SIZE**2)
        # The only reading of a sentence that names its operands is no search, however few its digits.
        is_plain = len(values) == 1 and least <= _NAMED
        is_expected = (self._has_cue(formula.kind) or self._repeats(formula)) and not self._suspect
        return formula if is_plain or chance <= _MAX_CHANCE[is_expected] else None

    def _repeats(self, formula: Formula) -> bool:
        return all(formula.shape) and formula.shape in self._used and len(formula.operands) > 1

    def _passes_over_its_row(self, formula: Formula) -> bool:
        """Whether the figure is said of a row, though its formula is only of other rows or of them all."""
        sources = (one.source and one.source.cell for one in formula.operands)
        for table in {cell.row.table for cell in sources if cell}:
            named = self._claim.named(table, self._claim.clause)
            rows = {table.labels[label][0].row for label, is_subject in named.items() if is_subject}
            if rows and all(
                isinstance(one.rows, Row | Table) and one.rows not in rows for one in formula.operands
            ):
                return all(len(table.labels[label]) == 1 for label in named)
        return False

    def _candidates(self, near: Sequence[Operand]) -> Iterator[tuple[int, Formula]]:
        """Formulas, each with how implausible it is."""
        doubts = {id(one): _STATED if self._is_beside(one) else _NAMED for one in near}
        pool = list(near)
        known = {(one.value, one.field) for one in near}
        for doubt, one in sorted(self._left_out(near), key=lambda found: found[0]):
            if (one.value, one.field) not in known and len(pool) < len(near) + _MAX_LEFT_OUT:
                known.add((one.value, one.field))
                doubts[id(one)] = doubt
                pool.append(one)
        pairs = (pair for pair in permutations(pool, 2) if go_together(*pair))
        for formula in chain(self._of_pairs(pairs), self._of_one(pool), self._of_three(near)):
            yield sum(doubts[id(one)] for one in formula.operands), formula
        for table in self._results.tables:
            for summary in self._group_summaries(table):
                for formula in self._of_summary(summary):
                    if formula.kind in ("total", "count") or self._has_cue(formula.kind):
                        yield self._doubt(formula.operands[0]), formula
            for summary in table.summaries:
                if "total" in summary:
                    yield self._doubt(summary["total"]), next(self._of_summary(summary))
            if not self._is_percentage:
                yield from ((_IMPLIED, Formula("total", one.value, "{}", (one,))) for one in table.products)
                for amounts in map(table.of_row, self._rows(table, near)):
                    yield from ((_NAMED, formula) for formula in sums(amounts, 3))
        for numbers in () if self._is_percentage else self._results.short:
            for power in {one.source.number.power for one in numbers if one.source} - {0}:
                alike = [one for one in numbers if one.source and one.source.number.power == power]
                yield from ((_IMPLIED, formula) for formula in sums(alike, 3))
            for size in 3, 4:
                for at in range(len(numbers) - size + 1):
                    yield from ((_ANY, formula) for formula in sums(numbers[at : at + size], size))

    def _left_out(self, near: Sequence[Operand]) -> Iterator[tuple[int, Operand]]:
        """The values of the rows that the sentence speaks of, totals, and all that a short result holds."""
        for table in self._results.tables:
            summaries = chain(self._group_summaries(table), table.summaries)
            kinds = ("total", "count") if self._is_percentage else ("total",)
            totals = (one[kind] for one in summaries for kind in kinds if kind in one)
            totals = (one for one in totals if one.dimension != "percent")
            rows = self._rows(table, near)
            yield from ((self._doubt(one), one) for row in rows for one in table.of_row(row))
            yield from ((self._doubt(one), one) for one in totals)
            if self._has_cue("change"):
                earlier = filter(None, map(table.row_before, rows))
                yield from ((self._doubt(one), one) for row in earlier for one in table.of_row(row))
        yield from ((_ANY, one) for numbers in self._results.short for one in numbers)

    def _doubt(self, operand: Operand) -> int:
        named = not operand.field or not self._terms.isdisjoint(vocabulary.terms(operand.field))
        converts = self._factors and _UNIT_IN_A_FIELD.search(operand.field)
        return _NAMED if named or converts else _IMPLIED

    def _groups(self, table: SourceTable) -> list[tuple[list[Row], str]]:
        """The rows that its sentence names, or else the nearest text that names any."""
        texts = chain([self._claim.sentence], self._claim.contexts())
        return next((groups for text in texts if (groups := list(table.groups(self._claim, text)))), [])

    def _group_summaries(self, table: SourceTable) -> Iterator[Summary]:
        return (summary for group in self._groups(table) for summary in table.of_group(*group))

    def _rows(self, table: SourceTable, near: Sequence[Operand]) -> Iterable[Row]:
        """The single rows that it speaks of, by name or by a figure beside it."""
        if len(table.table.rows) == 1:
            return table.table.rows
        named = [rows[0] for rows, _ in self._groups(table) if len(rows) == 1]
        stated = [one for one in near if self._is_beside(one)] or ([] if named else near[-1:])
        rows = chain(named, (one.rows for one in stated if isinstance(one.rows, Row)))
        return dict.fromkeys(row for row in rows if row.table is table.table)

    def _of_summary(self, summary: Summary) -> Iterator[Formula]:
        holds_fractions = self._is_percentage and "greatest" in summary and summary["greatest"].value <= 1
        for kind, one in summary.items():
            yield Formula(kind, one.value * (100 if holds_fractions else 1), "{}", (one,))

    def _of_pairs(self, pairs: Iterable[tuple[Operand, ...]]) -> Iterator[Formula]:
        for a, b in pairs:
            yield from percentages(a, b) if self._is_percentage else self._amounts(a, b)

    def _amounts(self, a: Operand, b: Operand) -> Iterator[Formula]:
        unit = self._claim.unit
        if are_alike(a, b) and (not unit or a.dimension in ("", unit)):
            if a.value >= b.value:
                yield Formula("difference", a.value - b.value, "{} − {}", (a, b))
                yield Formula("total", a.value + b.value, "{} + {}", (a, b))
            if b.value and not unit and self._has_cue("multiple"):
                yield Formula("multiple", a.value / b.value, "{} ÷ {}", (a, b))
        if a.dimension == "percent" or (a.field and a.field == b.field):
            return
        is_money = a.dimension == "money" or (unit == "money" and not a.dimension)
        if b.dimension == "percent":
            is_fraction = not b.unit and abs(b.value) < 1
            share = (
                b.claim.number.values[0] / 100
                if b.claim and b.unit
                else b.value / (1 if is_fraction else 100)
            )
            yield Formula("product", a.value * share, "{} × {}", (a, b))
            if b.claim and b.claim.direction:
                sign, factor = "+" if b.claim.direction > 0 else "−", 1 + b.claim.direction * share
                yield Formula("product", a.value * factor, f"{{}} × (1 {sign} {{}})", (a, b))
                if factor:
                    yield Formula("product", a.value / factor, f"{{}} ÷ (1 {sign} {{}})", (a, b))
        elif b.dimension != "money":
            if b.value and (is_money or self._has_cue("mean")):
                yield Formula("mean", a.value / b.value, "{} ÷ {}", (a, b))
            if is_money or not (unit or a.dimension):
                yield Formula("product", a.value * b.value, "{} × {}", (a, b))

    def _of_stated(self, near: Sequence[Operand], sourced: Sequence[Operand]) -> Iterator[Formula]:
        """A figure's share of its column, or the sum or mean of all the figures from one field."""
        if self._is_percentage:
            totals = [
                one["total"] for table in self._results.tables for one in table.summaries if "total" in one
            ]
            for a in (one for one in near if one.field and self._is_beside(one)):
                for total in (one for one in totals if one.field == a.field and one.value):
                    yield Formula("share", 100 * a.value / total.value, "{} ÷ {}", (a, total))
            return
        groups: dict[tuple[str, str, bool], list[Operand]] = {}
        for one in sourced:
            groups.setdefault((one.field, one.unit, one.source is None), []).append(one)
        for group in groups.values():
            for whole in sums(group, 2):
                yield whole
                yield Formula(
                    "mean", whole.value / len(group), f"({whole.pattern}) ÷ {len(group)}", whole.operands
                )

    def _of_one(self, pool: Sequence[Operand]) -> Iterator[Formula]:
        """A change of unit, or the rest of a percentage."""
        plain, end = self._claim.answer.text.plain, self._claim.number.end
        for one in pool:
            if self._is_percentage and one.unit == "percent":
                yield Formula("difference", 100 - one.value, "100% − {}", (one,))
            elif self._claim.unit == "money" and vocabulary.is_in_cents(one.field):
                yield Formula("conversion", one.value / 100, "{} ÷ 100", (one,))
            elif self._claim.unit == "money" and _YEARLY.search(self._claim.clause):
                yield Formula("conversion", one.value * 12, "{} × 12", (one,))
            elif not one.unit:
                yield from (
                    Formula("conversion", one.value / by, f"{{}} ÷ {by}", (one,)) for by in self._factors
                )
                if plain.startswith(("°F", " °F"), end):
                    yield Formula("conversion", one.value * 9 / 5 + 32, "{} × 1.8 + 32", (one,))

    def _of_three(self, near: Sequence[Operand]) -> Iterator[Formula]:
        """Two steps on figures of the answer."""
        for a, b, c in permutations(near[-_MAX_OPERANDS - 1 :], 3):
            if not (are_alike(a, b) and are_alike(b, c) and c.value and "percent" not in (a.unit, b.unit)):
                continue
            if self._is_percentage and a.value + b.value < c.value:
                yield Formula("share", 100 * (a.value + b.value) / c.value, "({} + {}) ÷ {}", (a, b, c))
            elif not self._is_percentage:
                yield Formula("total", a.value + b.value + c.value, "{} + {} + {}", (a, b, c))
                yield Formula("difference", a.value + b.value - c.value, "{} + {} − {}", (a, b, c))

    def _equals(self, formula: Formula) -> bool:
        low, high = self._claim.bounds
        value, power = abs(formula.value), field_power(formula.operands[0].field)
        return low <= value <= high or (power > 0 and low <= value.scaleb(-power) <= high)

    def _fits(self, formula: Formula) -> bool:
        """Whether the words around the figure agree with its formula's direction, field and currency."""
        claim, first = self._claim, formula.operands[0]
        if formula.kind in ("change", "difference") and not self._goes_its_way(formula):
            return False
        if formula.kind == "difference" and isinstance(first.rows, Table) and not self._has_cue("difference"):
            return first.field != formula.operands[-1].field  # or it is what the other rows come to
        if formula.kind == "count":
            return not (claim.number.unit or claim.number.power) and self._value == formula.value
        fields = [vocabulary.terms(one.field) for one in formula.operands]
        counts_other_things = all(claim.noun not in one and not one.isdisjoint(MEASURES) for one in fields)
        if MEASURES.get(claim.noun) == "count" and counts_other_things:
            return False
        if first.claim or not first.source:
            return True
        if formula.pattern == "{}" and first.field and (cell := first.source.cell):
            if evidence.wrong_field(claim, cell, doubtful=self._digits < _PRECISE):
                return False
            if formula.value < 0 and evidence.wrong_direction(claim, -1):
                return False
        return not evidence.wrong_currency(claim, first.source)

    def _goes_its_way(self, formula: Formula) -> bool:
        """Whether a difference or a change is a rise where the answer says so, and a fall likewise."""
        if len(formula.operands) != 2 or not (said := self._claim.comparison):
            return True
        a, b = formula.operands
        base = self._base(a, b)
        if formula.kind == "change":  # it is divided by its base
            return base is not a and said * formula.value >= 0
        return base is None or (said > 0) == (base is b)

    def _base(self, a: Operand, b: Operand) -> Operand | None:
        """Which of two values the other is measured against, if anything tells."""
        for order in self._prominence, _recency, _actuality:
            if (first := order(a)) is not None and (second := order(b)) is not None and first != second:
                return a if first < second else b
        return None

    def _prominence(self, one: Operand) -> list[int] | None:
        """Lower for the row that the sentence compares with, as after "than" or "from"."""
        if not isinstance(one.rows, Row):
            return None
        compared = self._claim.compared(one.rows.table)
        return [all(label.text.lower() not in compared for label in one.rows.labels)]

    def _speaks_of(self, table: Table, formula: Formula) -> bool:
        """Whether the answer speaks of the whole table, rather than of one row or of what the rows hold."""
        claim, has_cue = self._claim, self._has_cue(formula.kind)
        names_a_row = any(claim.named(table, claim.clause).values())
        is_in_a_row = formula.kind in ("least", "greatest", "median")
        if formula.kind == "count":
            counted = (name for name in table.columns if name.lower() != claim.noun)  # "build" numbers them
            held = chain(map(vocabulary.terms, counted), map(str.split, table.labels))
            is_announced = (has_cue or not names_a_row) and not any(claim.noun in words for words in held)
        elif names_a_row:
            is_announced = has_cue and self._digits > 2 and not is_in_a_row
        else:
            is_announced = has_cue or (self._digits >= _NEEDS_NO_CUE and not is_in_a_row)
        return is_announced and self._fits(formula)

    def _nearest(self, sourced: Sequence[Operand]) -> list[Operand]:
        def start(one: Operand) -> int:
            return one.claim.number.start if one.claim else 0

        def distance(one: Operand) -> tuple[bool, int]:
            return not self._is_beside(one), abs(start(one) - self._claim.number.start)

        return sorted(
            nsmallest(_MAX_OPERANDS * (1 + (self._digits >= _PRECISE)), sourced, distance), key=start
        )

    def _is_beside(self, operand: Operand) -> bool:
        return operand.claim is not None and operand.claim.sentence == self._claim.sentence

    def _has_cue(self, kind: str) -> bool:
        """Whether a word near the figure announces this kind of formula."""
        if kind not in self._cues:
            claim = self._claim
            self._cues[kind] = (
                kind == "conversion"
                or (kind == "share" and claim.answer.text.plain.endswith(("(", "（"), 0, claim.number.start))
                or (kind in ("change", "difference") and bool(claim.comparison))
                or bool(_CUES[kind].search(f"{claim.clause} {claim.header or ''}"))
            )
        return self._cues[kind]

    @property
    def _value(self) -> Decimal:
        return self._claim.number.values[0]

    @cached_property
    def _factors(self) -> list[Decimal]:
        """What a number in another unit is divided by to give one in the figure's."""
        plain, end = self._claim.answer.text.plain, self._claim.number.end
        return next((factors for unit, factors in _UNIT_WORDS.items() if unit.match(plain, end)), [])

    @cached_property
    def _terms(self) -> frozenset[str]:
        return vocabulary.terms(f"{self._claim.sentence} {self._claim.header or ''}")

    @cached_property
    def _digits(self) -> int:
        """How many significant digits the figure has."""
        written = self._claim.number.digits
        digits = re.sub(r"\D", "", written).lstrip("0")
        return len(digits if "." in written else digits.rstrip("0"))


def _recency(one: Operand) -> list[int] | None:
    return [*(period(one.rows) if isinstance(one.rows, Row) else ()), *vocabulary.period(one.field)] or None


def _actuality(one: Operand) -> list[int] | None:
    return [not vocabulary.is_a_baseline(one.field)] if one.field else None


def _as_written(operands: Sequence[Operand]) -> list[Operand]:
    return [replace(one, value=one.claim.number.values[0]) if one.claim else one for one in operands]
