"""Rows from the tables that database servers return: CSV, Markdown, and columns beside rows in JSON."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from mcprun.rows import Row, normalize_column
from mcprun.rows.decimals import mark_decimals
from mcprun.rows.tables import MAX_ROW_LENGTH

_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_RULE = re.compile(r"\|?\s*+:?-++:?\s*+(\|\s*+:?-++:?\s*+)*+\|?")  # the line below a Markdown table's header
_PIPE = re.compile(r"(?<!\\)\|")


def from_csv(text: str, separator: str = ",") -> list[Row]:
    """The rows below the header, with each cell as text."""
    csv.field_size_limit(MAX_ROW_LENGTH)
    reader = csv.reader(_lines(text.removeprefix("\ufeff")), delimiter=separator, strict=True)
    try:
        header = next(filter(None, reader), [])
        # In a table of one column, a blank line is a row with a null.
        return _rows(header, (cells or [""] for cells in reader if cells or len(header) == 1), separator)
    except csv.Error as error:
        raise ValueError(f"line {reader.line_num} is not CSV: {error}") from None


def from_markdown(text: str) -> list[Row]:
    """The rows of the one table in the text, with each cell as text."""
    lines, header = map(str.strip, _lines(text)), ""
    for line in lines:
        if "|" in header and _RULE.fullmatch(line):
            return _rows(_cells(header), _table_body(lines, has_border=header.endswith("|")))
        header = line
    raise ValueError(f"there is no Markdown table in {text[:80]!r}")


def _table_body(lines: Iterator[str], *, has_border: bool) -> Iterator[list[str]]:
    for line in lines:
        if "|" not in line:
            break
        if has_border and not line.endswith("|"):
            raise ValueError(f"the row {line[:80]!r} is cut short, or a cell holds a line break")
        cells = _cells(line)
        if _RULE.fullmatch(line) and all(len(cell) > 2 for cell in cells):
            raise ValueError("there are several tables; ask for one")
        yield cells
    if any(line.startswith("|") or line.endswith("|") for line in lines):
        raise ValueError("there are several tables, or a cell holds a line break; change the query")


def _cells(line: str) -> list[str]:
    cells = _PIPE.split(line.removeprefix("|"))
    return [cell.strip().replace("\\|", "|") for cell in (cells if cells[-1] else cells[:-1])]


def from_columns(data: Any) -> list[Row]:
    """The rows of {"columns": [names], "rows": [[values], …]}."""
    if not (isinstance(data, dict) and all(isinstance(data.get(key), list) for key in ("columns", "rows"))):
        raise ValueError(f'from_columns needs JSON with "columns" and "rows", and got {str(data)[:80]!r}')
    if data.get("truncated"):
        raise ValueError(f"the server cut its result to {len(data['rows']):,} rows; raise its limit")
    if not all(isinstance(row, list) for row in data["rows"]):
        raise ValueError('these "rows" are not lists of values; use .rows in place of from_columns')
    return _rows(list(map(str, data["columns"])), data["rows"])


def _lines(text: str) -> Iterator[str]:
    return (line[0] for line in _LINE.finditer(text))


def _rows(header: Sequence[str], records: Iterable[Sequence[Any]], separator: str = ",") -> list[Row]:
    columns = [name.strip() or f"column_{number}" for number, name in enumerate(header, 1)]
    if len(set(map(normalize_column, columns))) < len(columns):
        raise ValueError(f"two columns have the same name in {', '.join(columns)[:200]}; rename one with AS")
    rows = []
    for number, cells in enumerate(records, 1):
        if len(cells) != len(columns):
            problem = f"row {number} has {len(cells)} cells, and the header has {len(columns)}"
            raise ValueError(f"{problem}; a value may hold a separator that the server did not quote")
        rows.append(Row(zip(columns, cells, strict=True)))
    return mark_decimals(rows, separator)
