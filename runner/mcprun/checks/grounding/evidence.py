"""Weighing a match: whether a number with the right digits is also what the answer says it is."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from mcprun.checks.grounding import vocabulary
from mcprun.checks.grounding.claims import Claim
from mcprun.checks.grounding.numbers import Number, ParsedText
from mcprun.checks.grounding.tables import Cell, Table
from mcprun.checks.grounding.vocabulary import MEASURES, terms

MAX_CHANCE = 0.03  # a match that is likelier than this by chance needs more evidence
_MIN_IN_TABLE, _MIN_IN_PROSE = 3, 8  # other numbers of about its size, before chance is considered
_ERROR_FIELDS = {"error", "exception", "traceback", "stderr", "error_message"}


@dataclass(frozen=True, slots=True)
class Neighbours:
    """The other numbers of about a figure's size, and how likely they make a match by chance."""

    size: int = 0
    chance: float = 0.0


@dataclass(frozen=True, slots=True)
class Match:
    """A number in a source that has a figure's value."""

    value: Decimal
    number: Number
    text: ParsedText
    event: int | None
    offset: int  # of the text in that event's text

    @property
    def cell(self) -> Cell | None:
        return self.text.layout.cell_at(self.number.start)

    @property
    def direction(self) -> int:
        """Which way it goes. Without a sign or a word, only a field of changes tells that it is a rise."""
        stated, cell = vocabulary.direction(self.text.plain, self.number.start, self.number.end), self.cell
        if cell and cell.is_negative:  # in a line of CSV, a number has lost its sign
            return -1
        return stated or int(bool(cell and cell.is_amount and self.value and "growth" in terms(cell.field)))


class Objection(NamedTuple):
    """Why a match is not a figure's source. The greatest is the one to the nearest miss."""

    tests_passed: int
    reason: str


def objection(claim: Claim, match: Match, neighbours: Neighbours) -> Objection | None:
    """Why the match is not the figure's source, or None if it is."""
    reasons = enumerate(_tests(claim, match, neighbours))
    return next((Objection(passed, reason) for passed, reason in reasons if reason), None)


def _tests(claim: Claim, match: Match, neighbours: Neighbours) -> Iterator[str | None]:
    cell, doubtful = match.cell, neighbours.chance > MAX_CHANCE
    if cell and not cell.is_amount:
        if cell.field.lower() in _ERROR_FIELDS:
            yield "it is only in an error message"
        if cell.text.lower() in claim.clause.lower():  # a part of a name, such as "Store 12"
            return
    yield _wrong_row(claim, cell) if cell else None
    yield _chance(claim, match, neighbours) if doubtful else None
    yield wrong_field(claim, cell, doubtful) if cell and cell.is_amount else None
    yield wrong_direction(claim, match.direction) if claim.direction else None
    if cell and cell.is_negative and claim.comparison > 0:
        yield "the source has it below zero"
    yield wrong_currency(claim, match)


def _wrong_row(claim: Claim, cell: Cell) -> str | None:
    table = cell.row.table
    if len(table.rows) < 2:
        return None
    own = {label.field: label.text for label in cell.row.labels}
    for text in claim.clause, claim.sentence:
        named = claim.named(table, text)
        agreed = {name for name, label in own.items() if label.lower() in named}
        if any(len(table.labels[own[name].lower()]) == 1 for name in agreed):
            return None
        for other in (table.labels[label][0] for label, is_subject in named.items() if is_subject):
            if other.field in own and other.field not in agreed:
                return f"the source gives it for {own[other.field]}, not {other.text}"
        if agreed:
            return None
    before = claim.row_beside
    if before and before is not cell.row and before.table is table and _goes_on(claim, cell):
        theirs = next((one for one in before.labels if own.get(one.field, one.text) != one.text), None)
        return f"the source gives it for {own[theirs.field]}, not {theirs.text}" if theirs else None
    return None


def _goes_on(claim: Claim, cell: Cell) -> bool:
    """Whether its clause names its measure and nothing else, and so speaks of the same row as the last."""
    said = terms(claim.clause)
    return bool(said) and said <= terms(cell.field) and not claim.named(cell.row.table, claim.sentence)


def wrong_field(claim: Claim, cell: Cell, doubtful: bool) -> str | None:
    """An objection if the answer calls the figure by the name of another field or measure."""
    own, kind = terms(cell.field), cell.dimension
    reason = f'the source gives it as "{cell.field}"'
    known = not own.isdisjoint(MEASURES)
    if known and claim.noun not in own and MEASURES.get(claim.noun) == "count":
        return reason
    is_an_amount = kind in ("money", "count") and len(own) == 1 and "0." not in cell.text[:3]
    if claim.number.unit == "percent" and is_an_amount:
        return reason
    if _is_of_another_time(claim, cell):
        return reason
    if not own or claim.noun in own or (claim.direction and "growth" in own):
        return None
    if not known and len(cell.row.table.columns) < 2:
        return None
    if not known and cell.field.isascii() != claim.phrase.isascii():
        return None  # its name may stand there in a translation that is not known
    rivals = [terms(name) for name, cells in cell.row.table.columns.items() if cells[0].dimension == kind]
    if doubtful and known:
        rivals += [frozenset([name]) for name, its_kind in MEASURES.items() if its_kind == kind]
    return reason if any(_is_called(claim, rival - own, own - rival) for rival in rivals) else None


def _is_of_another_time(claim: Claim, cell: Cell) -> bool:
    """Whether the answer says it of a time that has another column, as August has beside July."""
    if vocabulary.is_a_baseline(cell.field) and not all(
        map(vocabulary.is_a_baseline, cell.row.table.columns)
    ):
        return claim.header is None and claim.leads_its_clause and vocabulary.is_of_the_present(claim.clause)
    if not (time := vocabulary.period(cell.field)) or not claim.period or set(time) <= set(claim.period):
        return False
    return claim.period in map(vocabulary.period, cell.row.table.columns)


def _is_called(claim: Claim, theirs: frozenset[str], ours: frozenset[str]) -> bool:
    """Whether the answer has the words that tell another field from the figure's own, and not the reverse."""
    if not theirs or not ours:
        return False
    said = terms(claim.phrase)
    if not theirs <= said and (theirs & said).isdisjoint(MEASURES):
        return False
    return ours.isdisjoint(terms(claim.clause) if claim.header is None else said)


def wrong_direction(claim: Claim, direction: int) -> str | None:
    if claim.direction * direction >= 0:
        return None
    return f"the source has it {'rising' if direction > 0 else 'falling, or below zero'}"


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
    cell = match.cell
    if cell and (own := _distinguishing(cell.row.table, (label.text.lower() for label in cell.row.labels))):
        if (
            neighbours.size < _MIN_IN_TABLE
            or cell.row is claim.row_beside
            or _names_row(claim, cell.row.table, own)
        ):
            return None
        return "it may match by chance, and its row is not named"
    if neighbours.size < _MIN_IN_PROSE:
        return None
    around = match.text.plain[max(match.number.start - 80, 0) : match.number.end + 40]
    said, found = terms(f"{claim.sentence} {claim.phrase}"), terms(f"{around} {cell.field if cell else ''}")
    if not said or said & found or _shares_characters(claim, around):
        return None
    return "it may match by chance, and no word near it is in the source"


def _distinguishing(table: Table, labels: Iterable[str]) -> set[str]:
    """The labels that tell some rows from others."""
    return {label for label in labels if len(table.labels[label]) < len(table.rows)}


def _names_row(claim: Claim, table: Table, own: set[str]) -> bool:
    """Whether the nearest text that names any row names this one."""
    for text in claim.contexts():
        named = claim.named(table, text)
        if not own.isdisjoint(named):
            return True
        if _distinguishing(table, (label for label, is_subject in named.items() if is_subject)):
            break
    return False


def _shares_characters(claim: Claim, around: str) -> bool:
    """Chinese has no spaces, so any two characters may be a word."""
    return any(pair in around for pair in re.findall(r"(?=([一-鿿]{2}))", claim.sentence))
