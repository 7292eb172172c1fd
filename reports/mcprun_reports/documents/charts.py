"""`chart()`: from a tool's result to the labels and series that are drawn."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from mcprun_reports.documents.columns import Field, Fields, cell, headed, rows_of
from mcprun_reports.documents.numbers import Amount, read
from mcprun_reports.documents.plots import Chart, Series

COLORS = ("#1f4e8c", "#e08a1e", "#2a9d8f", "#a8457e", "#7fb2e0", "#6b7686", "#8a9a2b", "#7a5230")

Point = tuple[str, str, Amount]  # its series, its label and its value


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
    decimal: str = ".",
) -> Chart:
    if kind not in ("bar", "line"):
        raise ValueError(f'there is no chart of the kind "{kind}"; choose "bar" or "line"')
    if (kind == "line" and horizontal) or (kind == "bar" and not zero):
        raise ValueError("horizontal=true is for bars, and zero=false for lines; remove it")
    if isinstance(colors, str) or not all(re.fullmatch(r"#?\w+", color) for color in colors):
        raise ValueError('give "colors" as a list, such as ["#1f4e8c", "teal"]')
    points = _in_one_unit(list(_points(rows_of(data), x, headed(y), series, decimal)), unit)
    values: dict[str, dict[str, Amount]] = {}
    for name, label, amount in points:
        if label in values.setdefault(name, {}):
            raise ValueError(f'two rows have the label "{label}"; name what tells them apart in series=…')
        values[name][label] = amount
    if len(values) > len(colors):
        raise ValueError(
            f'{len(values)} series have {len(colors)} colours; draw fewer, or give more "colors"'
        )
    labels = list(dict.fromkeys(label for _, label, _ in points))
    drawn = [
        Series(name, color, [amounts.get(label) for label in labels])
        for (name, amounts), color in zip(values.items(), colors, strict=False)
    ]
    return Chart(kind, _line(title), labels, drawn, horizontal, zero)


def _points(
    rows: list[Any], x: Field, ys: dict[str, Field], series: Field | None, decimal: str
) -> Iterator[Point]:
    if not rows or not ys:
        raise ValueError("the chart has nothing to draw; put it under {% if … %} for when there are no rows")
    if series is not None and len(ys) > 1:
        raise ValueError('with "series", give one field as "y"')
    for number, row in enumerate(rows, 1):
        label = _line(cell(row, x, number))
        for heading, field in ys.items():
            value = cell(row, field, number)
            try:
                amount = read(value, decimal)
            except ValueError as error:
                raise ValueError(f'the chart\'s "{field}" for "{label}": {error}') from None
            yield _line(heading if series is None else cell(row, series, number)), label, amount


def _in_one_unit(points: list[Point], unit: str | None) -> list[Point]:
    units = {(amount.prefix, amount.suffix) for _, _, amount in points} - {("", "")}
    if len(names := sorted({"".join(pair).strip() for pair in units})) > 1:
        raise ValueError(f"the chart mixes {' and '.join(names)} on one axis; draw one chart for each")
    prefix, suffix = min(units, default=("", ""))
    if unit is not None:
        prefix, suffix = (unit, "") if re.fullmatch(r"[A-Z]{0,2}[$€£¥￥₹₩₽₺]", unit) else ("", unit)
    return [(name, label, replace(amount, prefix=prefix, suffix=suffix)) for name, label, amount in points]


def _line(value: object) -> str:
    return " ".join(re.sub(r"[\x00-\x1f]", " ", "" if value is None else str(value)).split())
