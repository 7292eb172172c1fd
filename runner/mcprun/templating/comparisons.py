"""How templates compare, rank and add up cells: text counts as the number or date that it plainly is."""

import operator
import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import Any

from jinja2 import Environment, pass_environment
from jinja2.filters import make_attrgetter, make_multi_attrgetter, sync_do_groupby

from mcprun.parsing.values import FORMATTED_NUMBER, PLAIN_NUMBER, SpelledFloat
from mcprun_reports.documents.numbers import (
    Cell,
    is_gap,
    is_number,
    is_read_by_column,
    quoted,
    read,
    to_number,
)

_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_DATE = re.compile(r"(\d{4}|\d\d?)[-/.年](\d\d?)[-/.月](\d{4}|\d\d?)(?!\d)日?")
_BOOLEANS = {"true": True, "false": False}
_COMPARISONS = {
    operator.eq: ("eq", "==", "equalto"),
    operator.ne: ("ne", "!="),
    operator.gt: ("gt", ">", "greaterthan"),
    operator.ge: ("gteq", "ge", ">="),
    operator.lt: ("lt", "<", "lessthan"),
    operator.le: ("lteq", "le", "<="),
}


def plain_number(text: str) -> int | float | None:
    """The number in a text that has no unit, and no separator but those that its column explains."""
    if is_read_by_column(text):
        return to_number(text)
    if PLAIN_NUMBER.fullmatch(text):
        return float(text) if "." in text else int(text)
    return None


def not_a_number(value: object) -> ValueError:
    name = f"row.{value.column}" if isinstance(value, Cell) and value.column.isidentifier() else "row.amount"
    if is_number(value):
        return ValueError(
            f"{quoted(value)} is not a plain number; convert it first, as in {name} | to_number"
        )
    fix = f'correct it, test for it first with "is numeric", or give it a default, as in {name} | float(0)'
    return ValueError(f"{quoted(value)} is not a number; {fix}")


def _coerce(text: Any, other: Any) -> Any:
    """Text, read as the type of what it is compared with, if it plainly is one."""
    if not isinstance(text, str):
        return str(text) if isinstance(text, date) and isinstance(other, str) else text
    if isinstance(other, bool):
        return _BOOLEANS.get(text.strip().lower(), text)
    if isinstance(other, int | float):
        if (number := plain_number(text)) is not None:
            return number
        if FORMATTED_NUMBER.fullmatch(text):
            raise not_a_number(text)
    dated = isinstance(other, date) or (isinstance(other, str) and _ISO_DATE.match(other))
    if dated and (day := _DATE.match(text)):
        if len(day[1]) < 4:
            raise ValueError(
                f"{quoted(text)} may have its day or its month first; write dates like 2026-01-31"
            )
        return f"{day[1]}-{day[2]:0>2}-{day[3]:0>2}{text[day.end() :]}"
    return text


def _ordered(a: Any, b: Any) -> Sequence[Any]:
    """The two sides of `<` or its like, as values that Python can order."""
    if not (isinstance(a, int | float) or isinstance(b, int | float)):
        return _ranks([a, b], case_sensitive=True)
    sides = _coerce(a, b), _coerce(b, a)
    for side, given in zip(sides, (a, b), strict=True):
        if side is None or isinstance(side, str):
            raise not_a_number(given)
    return sides


def _comparing(compare: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    if compare in (operator.eq, operator.ne):
        return lambda a, b: compare(_coerce(a, b), _coerce(b, a))
    return lambda a, b: compare(*_ordered(a, b))


_equal = _comparing(operator.eq)


def equality_key(value: Any) -> Hashable:
    """What all values have in common that `==` takes as equal. None where only a comparison can tell."""
    if type(value) in (int, float, bool, SpelledFloat):
        return float(value) if abs(value) < 1e300 else None
    if type(value) not in (str, Cell):
        return None
    if is_read_by_column(value):
        return None
    if PLAIN_NUMBER.fullmatch(value):
        return equality_key(float(value))
    if FORMATTED_NUMBER.fullmatch(value):
        return None
    if day := _DATE.match(value):
        return (day[1], day[2].zfill(2), day[3].zfill(2)) if len(day[1]) == 4 else None
    return _BOOLEANS.get(value.strip().lower(), str(value))


def _is_in(value: Any, among: Any) -> bool:
    if isinstance(among, list | tuple):
        return any(_equal(value, item) for item in among)
    if isinstance(among, range | dict) and isinstance(value, str) and value not in among:
        return _coerce(value, 0) in among if isinstance(next(iter(among), None), int | float) else False
    return value in among


def _is_numeric(value: Any) -> bool:
    if isinstance(value, str):
        return bool(PLAIN_NUMBER.fullmatch(value)) or is_number(value)
    return isinstance(value, int | float) and not isinstance(value, bool)


def _numbers(values: Sequence[Any]) -> list[Any]:
    """The values as numbers. They may have a unit, if all have the same."""
    numbers, units = [], dict[str, Any]()
    for value in values:
        number, unit = plain_number(value) if isinstance(value, str) else value, ""
        if number is None:
            if not is_number(value):
                raise not_a_number(value)
            amount = read(value)
            number, unit = to_number(value), (amount.prefix + amount.suffix).strip()
        numbers.append(number)
        if number:  # zero is the same in any unit
            units.setdefault(unit, value)
    if len(units) > 1:
        one, other, *_ = map(quoted, units.values())
        raise ValueError(f"{one} and {other} have different units; convert them first, with to_number")
    return numbers


def _ranks(values: Sequence[Any], case_sensitive: bool, gap: float | None = None) -> list[Any]:
    """What each value is ordered by. A gap among numbers ranks as `gap`, and without that it is refused."""
    if values and all(isinstance(one, list | tuple) and len(one) == len(values[0]) > 0 for one in values):
        parts = (_ranks(part, case_sensitive, gap) for part in zip(*values, strict=True))
        return list(zip(*parts, strict=True))
    filled = [one for one in values if not is_gap(one)]
    if filled and all(map(_is_numeric, filled)):
        if gap is None:
            return _numbers(values)
        numbers = iter(_numbers(filled))
        return [(gap, str(one)) if is_gap(one) else (next(numbers), "") for one in values]
    dates = (
        one for one in filled if isinstance(one, date) or (isinstance(one, str) and _ISO_DATE.match(one))
    )
    if (day := next(dates, None)) and any(isinstance(one, str) for one in values):
        values = [_coerce(one, str(day)) for one in values]
    return [one.lower() if isinstance(one, str) and not case_sensitive else one for one in values]


def _in_order(items: list[Any], values: list[Any], case_sensitive: bool, reverse: bool = False) -> list[Any]:
    """The items in the order of their values, with the gaps last."""
    ranks = _ranks(values, case_sensitive, float("-inf" if reverse else "inf"))
    return [items[n] for n in sorted(range(len(items)), key=ranks.__getitem__, reverse=reverse)]


@pass_environment
def _sort(
    environment: Environment,
    value: Iterable[Any],
    reverse: bool = False,
    case_sensitive: bool = False,
    attribute: Any = None,
) -> list[Any]:
    items = list(value)
    values = list(map(make_multi_attrgetter(environment, attribute), items))
    return _in_order(items, values, case_sensitive, reverse)


def _dictsort(
    value: Mapping[Any, Any], case_sensitive: bool = False, by: str = "key", reverse: bool = False
) -> list[Any]:
    if by not in ("key", "value"):
        raise ValueError(f'dictsort cannot sort by "{by}"; choose "key" or "value"')
    return _in_order(
        list(value.items()), list(value if by == "key" else value.values()), case_sensitive, reverse
    )


@pass_environment
def _groupby(
    environment: Environment, value: Any, attribute: Any, default: Any = None, case_sensitive: bool = False
) -> list[Any]:
    groups = sync_do_groupby(environment, value, attribute, default, case_sensitive)
    return _in_order(groups, [group.grouper for group in groups], case_sensitive)


def _extreme(choose: Callable[..., int]) -> Callable[..., Any]:
    @pass_environment
    def extreme(
        environment: Environment, value: Iterable[Any], case_sensitive: bool = False, attribute: Any = None
    ) -> Any:
        if not (items := list(value)):
            return environment.undefined(f"an empty list has no {choose.__name__}")
        ranks = _ranks(list(map(make_attrgetter(environment, attribute), items)), case_sensitive)
        return items[choose(range(len(items)), key=ranks.__getitem__)]

    return extreme


@pass_environment
def _sum(environment: Environment, items: Any, attribute: Any = None, start: Any = 0) -> Any:
    """Jinja's `sum`, which adds decimals as they are written, so that amounts add up to the cent."""
    values = list(items if attribute is None else map(make_attrgetter(environment, attribute), items))
    if not isinstance(start, int | float):
        return sum(values, start)
    numbers = [start, *_numbers(values)]
    if any(isinstance(one, float) for one in numbers) and all(
        isinstance(one, int | float) for one in numbers
    ):
        return float(sum(Decimal(repr(float(one))) for one in numbers))
    return sum(numbers)


TESTS: dict[str, Callable[..., Any]] = {
    **{name: _comparing(compare) for compare, names in _COMPARISONS.items() for name in names},
    "in": _is_in,
    "notin": lambda value, among: not _is_in(value, among),
    "numeric": _is_numeric,
}
FILTERS: dict[str, Callable[..., Any]] = {
    "sort": _sort,
    "dictsort": _dictsort,
    "groupby": _groupby,
    "min": _extreme(min),
    "max": _extreme(max),
    "sum": _sum,
}
