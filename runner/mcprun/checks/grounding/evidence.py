"""Weighing a match: whether a number with the right digits is also what the answer says it is."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain
from typing import NamedTuple

from mcprun.checks.grounding import directions, vocabulary
from mcprun.checks.grounding.claims import Claim
from mcprun.checks.grounding.glossary import is_translated, terms
from mcprun.checks.grounding.names import names_of
from mcprun.checks.grounding.numbers import Number, ParsedText
from mcprun.checks.grounding.tables import Cell, Table
from mcprun.checks.grounding.vocabulary import BASELINES, MEASURES, PEOPLE

MAX_CHANCE = 0.03  # a match that is likelier than this by chance needs more evidence
_MIN_IN_TABLE, _MIN_IN_PROSE = 3, 8  # other numbers of about its size, before chance is considered
_MAX_ROWS_UNNAMED = 30
_BY_CHANCE = "it may match by chance"
_ERROR_FIELDS = {"error", "exception", "traceback", "stderr", "error_message"}


class Neighbours(NamedTuple):
    """The other numbers of about a figure's size, and how likely they make a match by chance."""

    size: int = 0
    chance: float = 0.0


@dataclass(slots=True)  # a frozen one takes three times as long to make
class Match:
    """A number in a source that has a figure's value."""

    value: Decimal
    number: Number
    text: ParsedText
    event: int | None
    offset: int  # of the text in that event's text
    table: Table | None = None  # of its cell, with the rows that other results add to it

    @property
    def cell(self) -> Cell | None:
        return self.text.layout.cell_at(self.number.start)

    @property
    def direction(self) -> int:
        """Which way it goes. Without a sign or a word, only a field of changes tells that it is a rise."""
        stated, cell = directions.direction(self.text.plain, self.number.start, self.number.end), self.cell
        if cell and cell.is_negative:  # in a line of CSV, a number has lost its sign
            return -1
        return stated or int(bool(cell and cell.is_amount and self.value and "growth" in terms(cell.field)))


class Objection(NamedTuple):
    """Why a match is not a figure's source. The greatest is the one to the nearest miss."""

    tests_passed: int
    reason: str

    @property
    def is_only_chance(self) -> bool:
        return is_by_chance(self.reason)


def is_by_chance(reason: str) -> bool:
    """Whether nothing speaks against a match but that it may be chance."""
    return reason.startswith(_BY_CHANCE)


def objection(claim: Claim, match: Match, neighbours: Neighbours) -> Objection | None:
    """Why the match is not the figure's source, or None if it is."""
    reasons = enumerate(_tests(claim, match, neighbours))
    return next((Objection(passed, reason) for passed, reason in reasons if reason), None)


def _tests(claim: Claim, match: Match, neighbours: Neighbours) -> Iterator[str | None]:
    cell, table, doubtful = match.cell, match.table, neighbours.chance > MAX_CHANCE
    if cell and not cell.is_amount:
        if cell.field.lower() in _ERROR_FIELDS:
            yield "it is only in an error message"
        if cell.text.lower() in claim.clause.lower():  # a part of a name, such as "Store 12"
            return
    yield _wrong_row(claim, cell, table) if cell and table and len(table.rows) > 1 else None
    yield wrong_field(claim, cell, doubtful) if cell and cell.is_amount else None
    yield wrong_direction(claim, match.direction) if claim.direction else None
    yield _wrong_sign(claim, cell) if cell and cell.is_amount else None
    yield wrong_currency(claim, match)
    yield _chance(claim, match, neighbours) if doubtful else None


def _wrong_row(claim: Claim, cell: Cell, table: Table) -> str | None:
    """An objection if its clause speaks of another row, or goes on from one that does."""
    own = {label.field: label.text for label in cell.row.labels}
    later, agreed = [] if claim.is_followed else [claim.sentence], set[str]()
    own_texts = claim.clause, *filter(None, [claim.header])
    for text in *own_texts, *claim.earlier_clauses, *later:
        named = claim.named(table, text)
        for field, label in own.items():
            if (mention := named.get(label.lower())) and (text == claim.clause or not mention.is_compared):
                if len(table.labels[label.lower()]) == 1:
                    return None
                agreed.add(field)
        for label in claim.subjects(table, text):
            other = table.labels[label][0]
            if other.field in own.keys() - agreed:
                if text not in own_texts:
                    is_said = _is_inherited(claim, cell, table, other, named[label].is_literal)
                else:  # a part of another name may be a part of its own, in words that are not known
                    is_known = names_of(table).would_be_recognized(own[other.field].lower(), text)
                    is_said = is_known or not named[label].is_partial
                return wrong_row_reason(own[other.field], other.text) if is_said else None
    if (row := claim.row) and table.holds(row) and not claim.is_given(row, cell.field):
        differing = (one for one in row.labels if own.get(one.field, one.text) != one.text)
        if theirs := next((one for one in differing if one.field not in agreed), None):
            return wrong_row_reason(own[theirs.field], theirs.text)
    return None


def wrong_row_reason(own: str, named: str) -> str:
    return f"the source gives it for {own}, not {named}"


def _is_inherited(claim: Claim, cell: Cell, table: Table, subject: Cell, is_literal: bool) -> bool:
    """Whether a figure is said of the subject of an earlier clause, rather than of its own row."""
    is_a_difference = claim.comparison and claim.compared_words
    if not is_a_difference and (claim.is_given(subject.row, cell.field) or claim.may_turn(cell.field)):
        return False
    own = next(label.text.lower() for label in cell.row.labels if label.field == subject.field)
    return is_literal or claim.goes_on or names_of(table).would_be_recognized(own, claim.sentence)


def wrong_field(claim: Claim, cell: Cell, doubtful: bool) -> str | None:
    """An objection if the answer calls the figure by the name of another field or measure."""
    own, kind, table = terms(cell.field), cell.dimension, cell.row.table
    reason = f'the source gives it as "{cell.field}"'
    known = not own.isdisjoint(MEASURES)
    if counts_another_thing(claim, cell.field, kind):
        return reason
    is_an_amount = kind in ("money", "count") and len(own) == 1 and "0." not in cell.text[:3]
    if claim.number.unit == "percent" and is_an_amount:
        return reason
    if _is_of_another_time(claim, cell):
        return reason
    if not own or (claim.direction and "growth" in own):
        return None
    if not known and len(table.columns) < 2:
        return None
    said = terms(claim.phrase) - own
    rivals = [
        terms(other.field)
        for other in cell.other_amounts
        if not said.isdisjoint(terms(other.field))
        and _may_be_confused(claim, cell, other)
        and not claim.is_given(cell.row, other.field)
    ]
    if doubtful and known and claim.noun not in own:
        rivals += [frozenset([name]) for name, its in MEASURES.items() if its == kind and name != claim.noun]
    is_translation = cell.field.isascii() != claim.phrase.isascii()
    for rival in rivals:
        # In the other language, the field's own name may stand there in words that are not known.
        is_known = not is_translation or not own - rival or any(map(is_translated, own - rival))
        if is_known and _is_called(claim, rival, own):
            return reason
    return None


def counts_another_thing(claim: Claim, field: str, kind: str) -> bool:
    """Whether a field cannot count the figure's noun. Orders and units are often said for each other."""
    own = terms(field)
    if claim.is_a_count and kind == "money" and "revenue" not in own:  # "sales" may be a count
        return True
    if own.isdisjoint(MEASURES) or claim.noun in own or MEASURES.get(claim.noun) != "count":
        return False
    return kind in ("money", "percent") or (kind == "count" and not PEOPLE.isdisjoint({claim.noun, *own}))


def _may_be_confused(claim: Claim, cell: Cell, other: Cell) -> bool:
    """Whether the figure could be said of another cell of its row."""
    kinds = {claim.unit or cell.dimension, other.dimension}
    if kinds == {"money", ""} and cell.row.table.marks_its_money:
        return False
    return len(kinds) == 1 or ("" in kinds and "percent" not in kinds)


def _is_of_another_time(claim: Claim, cell: Cell) -> bool:
    """Whether the answer says it of a time that has another column, as August has beside July."""
    time, is_a_baseline = vocabulary.period(cell.field), vocabulary.is_a_baseline(cell.field)
    if not (time or is_a_baseline):
        return False
    others = [one for one in cell.other_amounts if not claim.is_given(cell.row, one.field)]
    if time and claim.period:
        times = (vocabulary.period(one.field) for one in others)
        return not set(time) <= set(claim.period) and claim.period in times
    later = [one for one in others if _may_be_confused(claim, cell, one) and _supersedes(one, cell)]
    if not later or claim.header is not None or not claim.leads_its_clause:
        return False
    if is_a_baseline and vocabulary.is_of_the_present(claim.clause):
        return True
    return _is_said_of_the_present(claim, cell, later)


def _supersedes(other: Cell, cell: Cell) -> bool:
    if vocabulary.is_a_baseline(cell.field):
        return not vocabulary.is_a_baseline(other.field)
    return vocabulary.period(other.field) > vocabulary.period(cell.field)


def _is_said_of_the_present(claim: Claim, cell: Cell, later: list[Cell]) -> bool:
    """A figure is the latest, and is no target, unless the answer or the question says otherwise."""
    question, own = claim.answer.question, terms(cell.field)
    is_alike = any(abs(_whole_digits(one) - _whole_digits(cell)) <= 1 for one in later)
    if not is_alike or vocabulary.may_look_back(claim.text_so_far):
        return False
    if time := vocabulary.period(cell.field):
        asks_for_later = any(vocabulary.mentions(question, vocabulary.period(one.field)) for one in later)
        return asks_for_later or not vocabulary.mentions(question, time)
    distinct = own.difference(*(terms(one.field) for one in later))
    return bool(own & BASELINES - terms(question)) and distinct.isdisjoint(terms(claim.phrase))


def _whole_digits(cell: Cell) -> int:
    return sum(map(str.isdigit, cell.text.partition(".")[0]))


def _is_called(claim: Claim, rival: frozenset[str], own: frozenset[str]) -> bool:
    """Whether the answer has the words that tell another field from the figure's own, and not the reverse."""
    said, theirs, ours = terms(claim.phrase), rival - own, own - rival
    if theirs.isdisjoint(said) or not (ours or rival <= said):
        return False
    if not theirs <= said and (claim.noun in ours or len(rival & said) * 2 < len(rival)):
        return False
    return ours.isdisjoint(terms(claim.clause) if claim.header is None else said)


def wrong_direction(claim: Claim, direction: int) -> str | None:
    if claim.direction * direction >= 0:
        return None
    return f"the source has it {'rising' if direction > 0 else 'falling, or below zero'}"


def _wrong_sign(claim: Claim, cell: Cell) -> str | None:
    """An objection if the answer drops the sign of a change or a balance, or gives it the other."""
    if cell.is_negative:
        # A ledger's plain "amount" is below zero for each payment, and nobody says so.
        is_unsigned = bool(terms(cell.field)) and not directions.is_negative(
            f"{claim.sentence} {claim.header}"
        )
        is_above = claim.comparison > 0 and "remaining" not in terms(cell.field)  # or it is over the budget
        return "the source has it below zero" if is_above or is_unsigned else None
    if cell.field in cell.row.table.signed and claim.comparison < 0 and "remaining" not in terms(cell.field):
        return "the source has it above zero"
    return None


def wrong_currency(claim: Claim, match: Match) -> str | None:
    if not claim.currencies:
        return None
    mark = vocabulary.currency_mark(match.text.plain, match.number.start, match.number.end)
    found = vocabulary.currencies(mark)
    if not found and (cell := match.cell):
        declared = [one.text for one in cell.row.labels if re.fullmatch("(?i)currency|币种|货币", one.field)]
        found = vocabulary.currencies(cell.field) or vocabulary.currencies(" ".join(declared))
    if not found or found & claim.currencies:
        return None
    return f"the source has it in {' or '.join(sorted(found))}"


def _chance(claim: Claim, match: Match, neighbours: Neighbours) -> str | None:
    """An objection unless the answer names the match's row or, if it has none, shares a word with it."""
    cell, table = match.cell, match.table
    if cell and table and (own := _distinguishing(table, (label.text.lower() for label in cell.row.labels))):
        others = (one for one in claim.perhaps_beside if one.field != cell.field)
        if neighbours.size < _MIN_IN_TABLE or any(one.row is cell.row for one in chain(claim.beside, others)):
            return None
        if _names_row(claim, table, own):
            return None
        if match.value in claim.number.values and _may_name_row_otherwise(claim, cell, table, own):
            return None
        return f"{_BY_CHANCE}, and its row is not named"
    if neighbours.size < _MIN_IN_PROSE:
        return None
    around = match.text.plain[max(match.number.start - 80, 0) : match.number.end + 40]
    said, found = terms(f"{claim.sentence} {claim.phrase}"), terms(f"{around} {cell.field if cell else ''}")
    if not said or said & found or _shares_characters(claim, around):
        return None
    return f"{_BY_CHANCE}, and no word near it is in the source"


def _may_name_row_otherwise(claim: Claim, cell: Cell, table: Table, own: set[str]) -> bool:
    """Whether it names the field in a small table, and may mean the row by a translation or as "the last"."""
    if len(table.rows) > _MAX_ROWS_UNNAMED or terms(cell.field).isdisjoint(terms(claim.clause)):
        return False
    is_recognized = any(names_of(table).would_be_recognized(label, claim.sentence) for label in own)
    return claim.may_turn(cell.field) or not is_recognized


def _distinguishing(table: Table, labels: Iterable[str]) -> set[str]:
    """The labels that tell some rows from others."""
    return {label for label in labels if len(table.labels[label]) < len(table.rows)}


def _names_row(claim: Claim, table: Table, own: set[str]) -> bool:
    """Whether the nearest text that names any row names this one."""
    for text in claim.contexts():
        if not own.isdisjoint(claim.named(table, text)):
            return True
        if _distinguishing(table, claim.subjects(table, text)):
            break
    return False


def _shares_characters(claim: Claim, around: str) -> bool:
    """Chinese has no spaces, so any two characters may be a word."""
    return any(pair in around for pair in re.findall(r"(?=([一-鿿]{2}))", claim.sentence))
