"""Telling whose figure a result holds from its call's arguments, as where there is a call for each region."""

from collections import defaultdict
from collections.abc import Iterator

from mcprun.checks.grounding.claims import Claim
from mcprun.checks.grounding.evidence import Match, Objection, wrong_row_reason
from mcprun.checks.grounding.glossary import terms
from mcprun.checks.grounding.names import is_compared, names_of
from mcprun.checks.grounding.tables import Cell, Row, Table, add_label
from mcprun.checks.grounding.vocabulary import MEASURES
from mcprun.events import ToolCall

_MAX_WORDS = 3  # of a name; a longer argument is a query or a message


class CallArguments:
    """The calls of each tool as a table, with a row for each call that has its arguments as labels."""

    def __init__(self, calls: dict[int, ToolCall]) -> None:
        self._rows: dict[int | None, Row] = {}  # by the event of the call's result
        tables = defaultdict[str, Table](Table)
        for event, call in calls.items():
            for field, value in (call.args or {}).items():
                if isinstance(value, str) and _is_a_name(value):
                    row = self._rows.setdefault(event, Row(tables[call.label]))
                    add_label(Cell(0, 0, value, field, row, is_amount=False))

    def objection(self, claim: Claim, match: Match) -> Objection | None:
        """An objection if the figure is said of another call's argument, which its own result never names."""
        row = self._rows.get(match.event)
        if not row or len(row.table.labels) == len(row.labels):  # no call has another value
            return None
        for own in row.labels:
            other = _named_in_place_of(own, claim, match)
            if other and other.text.lower() not in claim.named(row.table, match.text.plain):
                return Objection(0, wrong_row_reason(own.text, other.text))
        return None


def _is_a_name(value: str) -> bool:
    """Whether an argument may name a subject. A measure does not, since one sentence often has several."""
    return len(value.split()) <= _MAX_WORDS and not (terms(value) and terms(value) <= MEASURES.keys())


def _named_in_place_of(own: Cell, claim: Claim, match: Match) -> Cell | None:
    """Another call's value of this argument, if that is named nearest to the figure and is its subject."""
    table, label = own.row.table, own.text.lower()
    is_specific = label in claim.subjects(table, label)  # which "all" is not
    if not (is_specific and names_of(table).would_be_recognized(label, claim.clause)):
        return None
    for text in claim.contexts():
        if label in claim.named(table, text):
            return None
        if others := _other_values(own, claim, text):
            is_subject = any(
                others[0] in _other_values(own, claim, one) for one in _subject_texts(claim, match)
            )
            return others[0] if is_subject else None
    return None


def _other_values(own: Cell, claim: Claim, text: str) -> list[Cell]:
    """The other calls' values of this argument that a text speaks of: as written, as dates or translated."""
    table, owned = own.row.table, {one.text.lower() for one in own.row.labels}
    return [
        cell
        for label, mention in claim.named(table, text).items()
        if mention.is_subject and not mention.is_partial and label not in owned
        if mention.is_literal or label in names_of(table).dates or label.isascii() != text.isascii()
        for cell in table.labels[label]
        if cell.field == own.field
    ]


def _subject_texts(claim: Claim, match: Match) -> Iterator[str]:
    """The texts that say whose a figure is, unless it may be what their subject is compared with."""
    yield from filter(None, [claim.header])
    if claim.may_turn() or is_compared(claim.words_before.lower(), len(claim.words_before)):
        return
    is_alone_in_its_field = (cell := match.cell) and all(one.field != cell.field for one in claim.beside)
    if is_alone_in_its_field or claim.leads_its_clause:
        yield claim.clause
    if is_alone_in_its_field:
        yield from claim.earlier_clauses if claim.goes_on else ()
        headings = claim.answer.heading_above(claim.number.start)
        yield from (one for one in headings if len(one.lstrip("#").split()) <= _MAX_WORDS)
