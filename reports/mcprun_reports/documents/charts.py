"""`chart()`: from a tool's result to the labels and series that are drawn."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from decimal import Context
from typing import Any, NamedTuple

from mcprun_reports.documents.columns import Field, Fields, column, headed, rows_of
from mcprun_reports.documents.numbers import GAP, Amount, gap_text, gaps_in, read
from mcprun_reports.documents.ordering import axis_order
from mcprun_reports.documents.plots import Chart, Series

COLORS = ("#1f4e8c", "#e08a1e", "#2a9d8f", "#a8457e", "#7fb2e0", "#6b7686", "#8a9a2b", "#7a5230")

_MOST_DECIMALS = 6  # a number with more has come from a division, and nobody wrote it so


class Point(NamedTuple):
    """One value of a chart. A gap has no amount, and `text` stands for it."""

    series: str
    label: str
    amount: Amount | None
    text: str = GAP


def chart_of(
    data: Any,
    x: Field = "key",
    y: Fields = "value",
    *,
    kind: str = "bar",
    series: Field | None = None,
    title: str = "",
    unit: str | None = None,
    horizontal: bool = False,
    zero: bool = True,
    colors: Sequence[str] = COLORS,
    decimal: str | None = None,
    values: bool = True,
) -> Chart:
    if kind not in ("bar", "line"):
        raise ValueError(f'there is no chart of the kind "{kind}"; choose "bar" or "line"')
    if (kind == "line" and horizontal) or (kind == "bar" and not zero):
        raise ValueError("horizontal=true is for bars, and zero=false for lines; remove it")
    if isinstance(colors, str) or not all(re.fullmatch(r"#?\w+", color) for color in colors):
        raise ValueError('give "colors" as a list, such as ["#1f4e8c", "teal"]')
    points = _in_one_unit(list(_points(rows_of(data), x, headed(y), series, decimal)), unit)
    by_series: dict[str, dict[str, Point]] = {}
    for point in _with_texts(points):
        if point.label in by_series.setdefault(point.series, {}):
            raise ValueError(
                f'two rows have the label "{point.label}"; name what tells them apart in series=…'
            )
        by_series[point.series][point.label] = point
    if len(by_series) > len(colors):
        raise ValueError(
            f'{len(by_series)} series have {len(colors)} colours; draw fewer, or give more "colors"'
        )
    labels = axis_order([point.label for point in points], [list(own) for own in by_series.values()])
    drawn = []
    for (name, own), color in zip(by_series.items(), colors, strict=False):
        row = [own.get(label, Point(name, label, None)) for label in labels]
        drawn.append(Series(name, color, [point.amount for point in row], [point.text for point in row]))
    return Chart(kind, _line(title), labels, drawn, horizontal, zero, values)


def _points(
    rows: list[Any], x: Field, ys: dict[str, Field], series: Field | None, decimal: str | None
) -> Iterator[Point]:
    if not rows or not ys:
        raise ValueError("the chart has nothing to draw; put it under {% if … %} for when there are no rows")
    if series is not None and len(ys) > 1:
        raise ValueError('with "series", give one field as "y"')
    for heading, field in ys.items():
        labels = [_line(label) or GAP for label in column(rows, x)]
        names = [heading] * len(rows) if series is None else column(rows, series)
        values = column(rows, field)
        for name, label, value, is_gap in zip(names, labels, values, gaps_in(values), strict=True):
            try:
                amount = None if is_gap else read(value, decimal)
            except ValueError as error:
                raise ValueError(f'the chart\'s "{field}" for "{label}": {error}') from None
            yield Point(_line(name) or GAP, label, amount, _line(gap_text(value)))


def _in_one_unit(points: list[Point], unit: str | None) -> list[Point]:
    units = {(point.amount.prefix, point.amount.suffix) for point in points if point.amount} - {("", "")}
    if len(names := sorted({"".join(pair).strip() for pair in units})) > 1:
        raise ValueError(f"the chart mixes {' and '.join(names)} on one axis; draw one chart for each")
    prefix, suffix = min(units, default=("", ""))
    if unit is not None:
        prefix, suffix = (unit, "") if re.fullmatch(r"[A-Z]{0,2}[$€£¥￥₹₩₽₺]", unit) else ("", unit)
    are_fractions = suffix in ("%", "％") and _are_fractions(
        [point.amount for point in points if point.amount]
    )

    def converted(amount: Amount) -> Amount:
        amount = amount.as_percentage() if are_fractions else amount  # as `percent` reads it
        return replace(amount, prefix=prefix, suffix=suffix)

    return [point._replace(amount=converted(point.amount)) if point.amount else point for point in points]


def _are_fractions(amounts: list[Amount]) -> bool:
    """Whether the bare numbers of a chart in % are fractions, such as 0.4, rather than percentages."""
    largest = max((abs(amount.value) for amount in amounts if not amount.suffix), default=0)
    if 1 < largest <= 2:
        fix = 'pass fractions through `percent` first, or write unit=" %" for percentages'
        raise ValueError(f"{largest} may mean {largest}% or {largest:.0%}; {fix}")
    return largest <= 1


def _with_texts(points: list[Point]) -> list[Point]:
    texts = _written({point.amount for point in points if point.amount})
    return [point._replace(text=texts(point.amount)) if point.amount else point for point in points]


def _written(amounts: Collection[Amount]) -> Callable[[Amount], str]:
    """Writes an amount as it was given. A quotient gets as many decimals as tell it from the others."""

    def text(amount: Amount, least: int) -> str:
        if amount.prefix and amount.decimals == 1:  # JSON gives $12.50 as 12.5
            return amount.text(2)
        if amount.decimals <= _MOST_DECIMALS:
            return amount.text(amount.decimals)
        return amount.text(min(amount.decimals, max(least, 1 - amount.value.adjusted())))

    distinct = len({Context(prec=14).plus(one.value) for one in amounts})  # without a float's noise
    least = next((n for n in range(2, 15) if len({text(one, n) for one in amounts}) >= distinct), 15)
    return lambda amount: text(amount, least)


def _line(value: object) -> str:
    return " ".join(re.sub(r"[\x00-\x1f]", " ", "" if value is None else str(value)).split())
