"""Whether a difference or a change goes the way that the answer says, which takes knowing its base."""

from collections.abc import Callable

from mcprun.checks.grounding import directions, vocabulary
from mcprun.checks.grounding.claims import Claim
from mcprun.checks.grounding.formulas import Formula
from mcprun.checks.grounding.glossary import terms
from mcprun.checks.grounding.operands import Operand, period
from mcprun.checks.grounding.tables import Row

# Each of these gives a key that is lower for the base, or None where it knows nothing.
Order = Callable[[Claim, Operand], tuple[int, ...] | None]


def goes_its_way(claim: Claim, formula: Formula) -> bool:
    """Whether a formula gives a rise where the answer says so, and a fall likewise."""
    if not (said := claim.comparison):
        return True
    if formula.kind in ("rate", "share") and len(formula.operands) == 2:  # only of a change or a balance
        part = formula.operands[0]
        return bool(part.claim and part.claim.comparison) or (_is_signed(part) and said * part.value > 0)
    if formula.kind in ("margin", "count") or (formula.kind == "mean" and claim.compared_words):
        return directions.is_a_balance(claim.phrase) and formula.kind == "margin" and said > 0
    if len(formula.operands) != 2 or formula.kind not in ("change", "difference", "rest"):
        return True
    a, b = formula.operands
    base = _base(claim, a, b)
    if formula.kind == "change":  # it is divided by its base
        return base is not a and said * formula.value >= 0
    return base is None or (said > 0) == (base is b)


def _is_signed(one: Operand) -> bool:
    return directions.is_a_balance(one.field) or "growth" in terms(one.field)


def _base(claim: Claim, a: Operand, b: Operand) -> Operand | None:
    """Which of two values the other is measured against, if anything tells."""
    for order in _ORDERS:
        first, second = order(claim, a), order(claim, b)
        if first is not None and second is not None and first != second:
            return a if first < second else b
    return None


def _compared_row(claim: Claim, one: Operand) -> tuple[int, ...] | None:
    if not isinstance(one.rows, Row):
        return None
    compared = claim.compared(one.rows.table)
    return (all(label.text.lower() not in compared for label in one.rows.labels),)


def _compared_field(claim: Claim, one: Operand) -> tuple[int, ...] | None:
    return (-len(terms(one.field) & claim.compared_terms),) if one.field else None


def _recency(claim: Claim, one: Operand) -> tuple[int, ...] | None:
    return (*(period(one.rows) if isinstance(one.rows, Row) else ()), *vocabulary.period(one.field)) or None


def _actuality(claim: Claim, one: Operand) -> tuple[int, ...] | None:
    return (not vocabulary.is_a_baseline(one.field),) if one.field else None


def _end_point(claim: Claim, one: Operand) -> tuple[int, ...] | None:
    """In "it rose by 11 to 25", the 25 is not the base."""
    return (directions.end_point(one.claim.words_before) if one.claim and one.is_beside(claim) else 0,)


def _balance(claim: Claim, one: Operand) -> tuple[int, ...] | None:
    """A profit or a net gain is what came in, less what went out."""
    is_a_balance = one.field and directions.is_a_balance(claim.phrase)
    return (terms(one.field).isdisjoint(directions.OUTGOING),) if is_a_balance else None


def _subject_field(claim: Claim, one: Operand) -> tuple[int, ...] | None:
    """In "it solved 37 fewer than it received", the field before the figure is not the base."""
    return (
        (len(terms(one.field) & terms(claim.words_before)),) if one.field and claim.compared_words else None
    )


def _subject(claim: Claim, one: Operand) -> tuple[int, ...] | None:
    """In "it sold 472, 81 more than the next", what the sentence has spoken of is not the base."""
    if not claim.compared_words:
        return None
    if one.leads_up_to(claim):
        return (2,)
    return (int(isinstance(one.rows, Row) and any(cell.row is one.rows for cell in claim.beside)),)


_ORDERS: tuple[Order, ...] = (
    *(_compared_row, _compared_field, _recency, _actuality),
    *(_end_point, _balance, _subject_field, _subject),
)
