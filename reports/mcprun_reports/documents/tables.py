"""Rows of data as a table, in HTML or in Markdown."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from mcprun_reports.documents.columns import Fields, column, headed, rows_of
from mcprun_reports.documents.drawing import SIZE, width_of
from mcprun_reports.documents.inert import literal
from mcprun_reports.documents.numbers import gaps_in, is_missing, is_number


@dataclass(frozen=True)
class Table:
    """A table whose cells are already text."""

    headings: list[str]
    rows: list[list[str]]
    total: list[str] | None

    @property
    def body(self) -> list[list[str]]:
        return [*self.rows, self.total] if self.total else self.rows

    def numeric(self) -> list[bool]:
        """Which columns are set to the right. The first names the rows, even where it holds years."""
        columns = ([Markup(row[n]).striptags() for row in self.rows] for n in range(len(self.headings)))
        return [bool(n) and _holds_numbers(cells) for n, cells in enumerate(columns)]


def _holds_numbers(cells: list[str]) -> bool:
    filled = [text for text, is_gap in zip(cells, gaps_in(cells), strict=True) if not is_gap]
    return any(cells) and all(map(is_number, filled))


def _not_to_format(values: list[Any]) -> list[bool]:
    """Among numbers, any other text, such as "<0.1%". A column of nothing but words is the wrong field."""
    if any(map(is_number, values)):
        return [is_missing(one) or (isinstance(one, str) and not is_number(one)) for one in values]
    return list(map(is_missing, values))


def tabulate(
    data: Any,
    columns: Fields | None,
    formats: Mapping[str, Callable[[Any], Any]],
    total: Any,
    as_text: Callable[[Any], str],
) -> Table:
    """`formats` is by heading. A null is an empty cell and "n/a" stays as it is, whatever the format."""
    rows = rows_of(data)
    if columns is None and not all(isinstance(row, Mapping) for row in rows):
        raise ValueError('these rows have no field names; give the columns, as in {"Name": 0, "Sum": 1}')
    fields = {str(key): key for row in rows for key in row} if columns is None else headed(columns)
    for heading in formats.keys() - fields.keys() if fields else ():
        raise ValueError(f'"formats" names no column "{heading}"; choose from {", ".join(fields)}')

    def texts(heading: str) -> Iterator[str]:
        values = column(rows, fields[heading])
        as_given = _not_to_format(values) if heading in formats else [True] * len(values)
        for number, (value, is_kept) in enumerate(zip(values, as_given, strict=True), 1):
            try:
                yield as_text(value if is_kept else formats[heading](value))
            except ValueError as error:
                raise ValueError(f'row {number}, "{heading}": {error}') from None

    lines = [list(line) for line in zip(*map(texts, fields), strict=True)]
    if total is not None and (not isinstance(total, list | tuple) or len(total) != len(fields)):
        raise ValueError(f'"total" is the last line; give it as a list of {len(fields)} cells')
    return Table(list(fields), lines, list(map(as_text, total)) if total else None)


def html_table(table: Table) -> Markup:
    numeric = table.numeric()

    def cell(tag: str, text: str, is_numeric: bool) -> Markup:
        """A short text, such as a date or a Chinese name, is kept on one line."""
        is_short = len(text) < 30 and width_of(text) <= 7 * SIZE
        names = ["number"] * is_numeric + ["short"] * (is_short and not (is_numeric and tag == "td"))
        classes = Markup(' class="{}"').format(" ".join(names)) if names else ""
        return Markup("<{0}{1}>{2}</{0}>").format(tag, classes, text)

    def part(name: str, tag: str, rows: list[list[str]]) -> Markup:
        lines = (Markup().join(cell(tag, *one) for one in zip(row, numeric, strict=True)) for row in rows)
        return Markup("<{0}>{1}</{0}>").format(
            name, Markup().join(map(Markup("<tr>{}</tr>\n").format, lines))
        )

    parts = part("thead", "th", [table.headings]) + part("tbody", "td", table.rows)
    parts += part("tfoot", "td", [table.total]) if table.total else ""
    return Markup('<div class="table"><table>{}</table></div>').format(parts) if table.headings else Markup()


def pipe_table(table: Table) -> str:
    head, *body = ([literal(text) for text in row] for row in (table.headings, *table.body))
    rule = ["---:" if numeric else "---" for numeric in table.numeric()]
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, rule, *body)) if head else ""
