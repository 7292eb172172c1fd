"""Laying out a bar or line chart as SVG, with only what browsers and WeasyPrint draw alike."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import chain, groupby

from mcprun_reports.documents.drawing import (
    FONTS,
    GRID,
    INK,
    LEADING,
    MUTED,
    SIZE,
    element,
    fitted,
    line,
    pieces,
    plain,
    text,
    width_of,
    wrapped,
)
from mcprun_reports.documents.numbers import Amount

WIDE, NARROW = 680, 330
_PLOT_HEIGHT = 180
_PART_HEIGHT = 450  # a drawing cannot break across pages, and two of this height fit on one
_LOSS = "#b4442f"


@dataclass(frozen=True)
class Series:
    """One named series of values."""

    name: str
    color: str
    amounts: list[Amount | None]  # one for each label; None for a gap
    texts: list[str]  # each amount in full, or what stands in its gap


@dataclass(frozen=True)
class Chart:
    """Everything that a chart shows."""

    kind: str
    title: str
    labels: list[str]
    series: list[Series]
    horizontal: bool
    zero: bool
    lists_values: bool  # on paper, below a drawing that has no room for them all

    @property
    def amounts(self) -> list[Amount]:
        return [amount for series in self.series for amount in series.amounts if amount]

    def color(self, series: Series, amount: Amount) -> str:
        return _LOSS if amount.value < 0 and len(self.series) == 1 else series.color


@dataclass(frozen=True)
class Drawing:
    """A chart as one or more SVG elements, each to go below the last."""

    parts: list[str]
    is_whole: bool  # whether it shows every label and value in full


def svg(chart: Chart, width: int = WIDE, **attributes: str) -> str:
    """The chart as one element, however tall."""
    return draw(chart, width, math.inf, **attributes).parts[0]


def draw(chart: Chart, width: int, tallest: float = _PART_HEIGHT, **attributes: str) -> Drawing:
    legend, top = _legend(chart, width)
    frame = _Frame(chart, width, top + 22) if chart.amounts and not chart.horizontal else None
    if frame and (chart.kind == "line" or frame.fits_bars()):
        names, height, has_names = frame.names()
        parts = [([*frame.grid(), *(frame.bars() if chart.kind == "bar" else frame.lines()), *names], height)]
        is_whole = has_names and frame.texts == [series.texts for series in chart.series]
    else:
        parts, is_whole = _horizontal_bars(chart, width, top, tallest)
    drawn = [
        _svg(chart, [*legend, *marks], width, height, attributes | ({"aria_hidden": "true"} if n else {}))
        for n, (marks, height) in enumerate(parts)
    ]
    return Drawing(drawn, is_whole)


def _svg(chart: Chart, marks: list[str], width: int, height: float, attributes: dict[str, str]) -> str:
    name = chart.title or f"{chart.kind.capitalize()} chart of {', '.join(one.name for one in chart.series)}"
    described = "" if "aria_hidden" in attributes else element("desc", plain(_alt_text(chart)))
    content = [element("title", plain(name)), described, *marks]
    return element(
        "svg",
        "".join(content),
        xmlns="http://www.w3.org/2000/svg",
        role="img",
        viewBox=f"0 0 {width} {math.ceil(height)}",
        font_family=FONTS,
        font_size=SIZE,
        **attributes,
    )


def _alt_text(chart: Chart) -> str:
    def values(series: Series) -> str:
        return "; ".join(map(": ".join, zip(chart.labels, series.texts, strict=True)))

    return " ".join(f"{one.name} – {values(one)}." for one in chart.series)


def _legend(chart: Chart, width: int) -> tuple[list[str], float]:
    if len(chart.series) == 1:
        return [], 0
    marks, x, y = [], 0.0, 8
    for series in chart.series:
        lines = wrapped(series.name, width - 20)
        if x and x + 16 + width_of(series.name) > width:
            x, y = 0, y + 18
        marks.append(element("rect", x=x, y=y - 5, width=10, height=10, rx=2, fill=series.color))
        marks += [text(one, x + 15, y + n * LEADING, "start", INK) for n, one in enumerate(lines)]
        x, y = x + width_of(series.name) + 32, y + len(lines[1:]) * LEADING
    return marks, y + 14


def _ticks(chart: Chart) -> list[Decimal]:
    """Round values that span the data in about five steps."""
    values = [amount.value for amount in chart.amounts]
    values += [Decimal(0)] if chart.zero or len(set(values)) == 1 else []
    low, high = min(values), max(values)
    rough = (high - low) / 6 or Decimal(1)
    step = next(step for n in (1, 2, 5, 10) if (step := Decimal(n).scaleb(rough.adjusted())) >= rough)
    if all(value == int(value) for value in values):
        step = max(step, Decimal(1))
    first = math.floor(low / step)
    return [n * step for n in range(first, max(math.ceil(high / step), first + 1) + 1)]


def _tick_labels(chart: Chart) -> dict[Decimal, str]:
    ticks = [replace(chart.amounts[0], value=tick) for tick in _ticks(chart)]
    step = ticks[1].value - ticks[0].value
    decimals = max(0, -step.adjusted())
    return {tick.value: tick.short(15) if step >= 1000 else tick.text(decimals) for tick in ticks}


def _value(words: str, x: float, y: float) -> str:
    """On a patch of paper, so that no line strikes it through."""
    width = width_of(words)
    return element("rect", x=x - width / 2, y=y - 6, width=width, height=12, fill="#fff") + text(
        words, x, y, fill=INK
    )


def _value_texts(chart: Chart, room: float) -> list[list[str]] | None:
    """Each series' values in the fullest form in which all fit, and no two that differ look the same."""
    full = [series.texts for series in chart.series]
    short = [
        [amount.short() if amount else gap for amount, gap in zip(one.amounts, one.texts, strict=True)]
        for one in chart.series
    ]
    for texts in full, short:
        shown = set(chain(*texts))
        if len(shown) == len(set(chain(*full))) and all(width_of(one) <= room for one in shown):
            return texts
    return None


class _Frame:
    """An upright plot: values go up, and each label has a slot along the bottom."""

    def __init__(self, chart: Chart, width: int, top: float) -> None:
        self._chart, self._width, self._bottom = chart, width, top + _PLOT_HEIGHT
        self._ticks = _tick_labels(chart)
        self._low, self._high = min(self._ticks), max(self._ticks)
        self._left = max(map(width_of, self._ticks.values())) + 10
        self._slot = (width - self._left) / len(chart.labels)
        self._longest_word = max(
            (width_of(word.rstrip()) for label in chart.labels for word in pieces(label)), default=0
        )
        count = len(chart.series)
        self._pitch = min(self._slot * 0.8 / count, 64)
        room = self._slot - 3 if count == 1 else self._pitch - 1 if chart.kind == "bar" else 0
        self.texts = _value_texts(chart, room)

    def _x(self, position: int) -> float:
        return self._left + self._slot * (position + 0.5)

    def _y(self, value: Decimal) -> float:
        return self._bottom - _PLOT_HEIGHT * float((value - self._low) / (self._high - self._low))

    def fits_bars(self) -> bool:
        room = self._slot - 6
        return self._longest_word <= room and all(len(wrapped(one, room)) < 3 for one in self._chart.labels)

    def grid(self) -> Iterator[str]:
        for tick, label in self._ticks.items():
            yield line(self._left, self._y(tick), self._width, self._y(tick), GRID if tick else MUTED)
            yield text(label, self._left - 8, self._y(tick), "end")

    def names(self) -> tuple[list[str], float, bool]:
        """The labels, the height with them, and whether all are whole. A crowded line names only some."""
        needed = max(self._longest_word, *(width_of(label) / 2.5 for label in self._chart.labels))
        every = 1 if self._chart.kind == "bar" else math.ceil((min(needed, 76) + 10) / self._slot)
        top = self._bottom + (28 if self._low < 0 else 15)  # below the value of the lowest point
        marks, most = [], 1
        names, is_whole = fitted(self._chart.labels[::every], self._slot * every - 6, 3)
        for position, lines in zip(range(0, len(self._chart.labels), every), names, strict=True):
            half, x = max(map(width_of, lines), default=0) / 2, self._x(position)
            if every == 1 or position == 0 or x + half <= self._width:
                marks += [text(one, max(x, half), top + n * LEADING, fill=INK) for n, one in enumerate(lines)]
                most = max(most, len(lines))
        return marks, top + most * LEADING - 4, is_whole and every == 1

    def bars(self) -> Iterator[str]:
        chart, count, pitch = self._chart, len(self._chart.series), self._pitch
        for n, series in enumerate(chart.series):
            for position, amount in enumerate(series.amounts):
                x = self._x(position) + (n - (count - 1) / 2) * pitch
                value = amount.value if amount else Decimal(0)
                top, bottom = sorted((self._y(value), self._y(Decimal(0))))
                if amount:
                    box = {"x": x - pitch * 0.46, "y": top, "width": pitch * 0.92, "height": bottom - top}
                    yield element("rect", **box, fill=chart.color(series, amount))
                if self.texts:
                    yield _value(self.texts[n][position], x, bottom + 10 if value < 0 else top - 9)

    def lines(self) -> Iterator[str]:
        for number, series in enumerate(self._chart.series):
            for _, stretch in groupby(enumerate(series.amounts), lambda point: point[1] is None):
                points = [(self._x(n), self._y(amount.value)) for n, amount in stretch if amount]
                if len(points) > 1:
                    path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
                    style = {"stroke": series.color, "stroke_width": "2.2", "stroke_linejoin": "round"}
                    yield element("polyline", points=path, fill="none", **style)
                for x, y in points if self._slot > 12 or len(points) == 1 else ():
                    yield element("circle", cx=x, cy=y, r=3.5, fill=series.color)
            for n, words in enumerate(self.texts[number] if self.texts else ()):
                amount = series.amounts[n]
                y = self._y(amount.value) + (15 if amount.value < 0 else -15) if amount else self._bottom - 9
                yield _value(words, self._x(n), y)


def _horizontal_bars(
    chart: Chart, width: int, top: float, tallest: float
) -> tuple[list[tuple[list[str], float]], bool]:
    """The marks and height of each part, all to one scale, and whether every label and value is whole.

    Each bar carries its value, so there is no axis. A negative one's is across the zero line.
    """
    names, has_names = fitted(chart.labels, width * 0.36, 8)
    left = max((width_of(one) for lines in names for one in lines), default=0) + 12
    texts = _value_texts(chart, width * 0.4)
    values = [Decimal(0), *(amount.value for amount in chart.amounts)]
    room = width - left - max(map(width_of, chain(*texts or [[""]]))) - 8
    scale = room / float(max(values) - min(values) or 1)
    origin, pitch = left - float(min(values)) * scale, 20 if len(chart.series) == 1 else 16
    parts, marks, y = [], list[str](), top
    for position, lines in enumerate(names):
        height = max(len(lines) * LEADING, len(chart.series) * pitch) + 10
        if marks and y + height > tallest:
            parts.append((marks, y))
            marks, y = [], top
        first = y + (height - (len(lines) - 1) * LEADING) / 2
        marks += [text(one, 0, first + n * LEADING, "start", INK) for n, one in enumerate(lines)]
        for n, series in enumerate(chart.series):
            middle, end = y + height / 2 + (n - (len(chart.series) - 1) / 2) * pitch, origin
            if amount := series.amounts[position]:
                start, end = sorted((origin, origin + float(amount.value) * scale))
                box = {"x": start, "y": middle - pitch / 2 + 1, "width": end - start, "height": pitch - 2}
                marks.append(element("rect", **box, fill=chart.color(series, amount)))
            if texts:
                marks.append(text(texts[n][position], end + 6, middle, "start", INK))
        y += height
    parts.append((marks, y))
    with_axis = [([*marks, line(origin, top, origin, y, MUTED)], y) for marks, y in parts]
    return with_axis, has_names and texts == [series.texts for series in chart.series]
