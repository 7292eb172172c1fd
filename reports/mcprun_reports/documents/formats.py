"""How Markdown, changes, tables and charts are written in each format of document."""

from collections.abc import Callable
from typing import Any

from markupsafe import Markup

from mcprun_reports.documents import inert
from mcprun_reports.documents.charts import chart_of
from mcprun_reports.documents.drawing import plain
from mcprun_reports.documents.numbers import percent, read
from mcprun_reports.documents.plots import NARROW, WIDE, Chart, draw, svg
from mcprun_reports.documents.tables import Table, html_table, pipe_table
from mcprun_reports.prose import markdown

_FLUID = "width:100%;max-width:52rem;height:auto"


class Plain:
    """Text of no known format, in which Markdown reads well."""

    def markdown(self, text: str) -> str:
        return inert.defused(text)

    def change(self, value: object, decimals: int = 1) -> str:
        size = percent(value, decimals).removeprefix("−")
        return f"{'▲' if read(value).value > 0 else '▼'} {size}" if read(size).value else size

    def table(self, table: Table) -> str:
        return pipe_table(table)

    def chart(self, *args: Any, **options: Any) -> str:
        return f"<figure>{svg(chart_of(*args, **options), style=_FLUID)}</figure>\n"


class Markdown(Plain):
    """The same, marked as safe, since the template defuses whatever else it prints."""

    def markdown(self, text: str) -> str:
        return Markup(super().markdown(text))

    def table(self, table: Table) -> str:
        return Markup(super().table(table))

    def chart(self, *args: Any, **options: Any) -> str:
        return Markup(super().chart(*args, **options))


class Html(Plain):
    """An HTML page, or one that is printed as a PDF."""

    def __init__(self, *, printed: bool = False) -> None:
        self._printed = printed

    def markdown(self, text: str) -> str:
        return markdown(text)

    def change(self, value: object, decimals: int = 1) -> str:
        text = super().change(value, decimals)
        return Markup('<span class="{}">{}</span>').format(
            {"▲": "up", "▼": "down"}.get(text[0], "flat"), text
        )

    def table(self, table: Table) -> str:
        return html_table(table)

    def chart(self, *args: Any, **options: Any) -> str:
        """Drawn twice, since text that shrank with the chart could not be read on a phone."""
        chart = chart_of(*args, **options)
        caption = f"<figcaption>{plain(chart.title)}</figcaption>" if chart.title else ""
        wide, narrow = self._drawing(chart, WIDE), self._drawing(chart, NARROW)
        drawings = f'<div class="wide">{wide}</div><div class="narrow" style="display:none">{narrow}</div>'
        return Markup(f'<figure class="chart">{caption}{drawings}</figure>')

    def _drawing(self, chart: Chart, width: int) -> str:
        """The chart, and for paper a list of its values if it has no room for them all."""
        drawing = draw(chart, width, style=f"display:block;{_FLUID}")
        html = "".join(drawing.parts)
        if drawing.is_whole or not chart.lists_values:
            return html
        hidden = "" if self._printed else ' style="display:none"'
        for series in chart.series:
            name = f"<b>{plain(series.name)}</b> " if len(chart.series) > 1 else ""
            pairs = zip(map(plain, chart.labels), map(plain, series.texts), strict=True)
            items = " ".join(
                f'<span style="display:inline-block">{label}: {text};</span>' for label, text in pairs
            )
            html += f'<p class="chart-values"{hidden}>{name}{items}</p>'
        return html


class Svg(Html):
    """An SVG file, which holds one chart."""

    def chart(self, *args: Any, **options: Any) -> str:
        return Markup(svg(chart_of(*args, **options)))


class Delimited(Plain):
    """A CSV or TSV file."""

    def __init__(self, separator: str, cell: Callable[[Any], str]) -> None:
        self._separator, self._cell = separator, cell

    def table(self, table: Table) -> str:
        lines = (self._separator.join(map(self._cell, row)) for row in (table.headings, *table.body))
        return Markup("\n".join(lines))

    def chart(self, *args: Any, **options: Any) -> str:
        raise ValueError("a CSV file cannot hold a chart; use table()")
