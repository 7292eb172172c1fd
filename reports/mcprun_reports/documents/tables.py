"""Rows of data as a table, in HTML or in Markdown."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from mcprun_reports.documents.columns import Fields, cell, headed, rows_of
from mcprun_reports.documents.inert import literal
from mcprun_reports.documents.numbers import is_number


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
        columns = ([row[n] for row in self.rows if row[n]] for n in range(len(self.headings)))
        return [
            bool(n and cells) and all(is_number(Markup(text).striptags()) for text in cells)
            for n, cells in enumerate(columns)
        ]


def tabulate(
    data: Any,
    columns: Fields | None,
    formats: Mapping[str, Callable[[Any], Any]],
    total: Any,
    as_text: Callable[[Any], str],
) -> Table:
    """`formats` is by heading. A null is an empty cell, whatever its column's format."""
    rows = rows_of(data)
    if columns is None and not all(isinstance(row, Mapping) for row in rows):
        raise ValueError('these rows have no field names; give the columns, as in {"Name": 0, "Sum": 1}')
    fields = {str(key): key for row in rows for key in row} if columns is None else headed(columns)
    for heading in formats.keys() - fields.keys() if fields else ():
        raise ValueError(f'"formats" names no column "{heading}"; choose from {", ".join(fields)}')

    def text(row: Any, heading: str, number: int) -> str:
        value = row.get(fields[heading]) if columns is None else cell(row, fields[heading], number)
        try:
            return as_text(formats[heading](value) if heading in formats and value is not None else value)
        except ValueError as error:
            raise ValueError(f'row {number}, "{heading}": {error}') from None

    lines = [[text(row, heading, number) for heading in fields] for number, row in enumerate(rows, 1)]
    if total is not None and (not isinstance(total, list | tuple) or len(total) != len(fields)):
        raise ValueError(f'"total" is the last line; give it as a list of {len(fields)} cells')
    return Table(list(fields), lines, list(map(as_text, total)) if total else None)


def html_table(table: Table) -> Markup:
    classes = [Markup(' class="number"' if numeric else "") for numeric in table.numeric()]

    def part(name: str, tag: str, rows: list[list[str]]) -> Markup:
        cells = (zip(classes, row, strict=True) for row in rows)
        lines = (Markup().join(Markup("<{0}{1}>{2}</{0}>").format(tag, *one) for one in row) for row in cells)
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
