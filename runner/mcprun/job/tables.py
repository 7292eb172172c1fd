"""Rows from CSV and its relatives, as spreadsheets save them and as people type them."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from mcprun.job.errors import JobError, Place
from mcprun.job.plan import folded

LINES_ABOVE_HEADER = 20
LONGEST_CELL = 10_000_000

_SEPARATORS = ",\t;|"
_TOTAL = re.compile(r"(?i)((grand |sub-?)?totals?|sum|summe|gesamt|合计|总计|小计|合計|總計)[:：]?")


def read_table(text: Iterable[str], path: Path, wanted: Collection[str]) -> Iterator[tuple[Place, object]]:
    """`wanted`, the columns that the task names, tells the header from any title above it."""
    lines = iter(text)
    top = list(islice(lines, LINES_ABOVE_HEADER + 1))
    csv.field_size_limit(LONGEST_CELL)
    skipped, separator = _find_header(top, {folded(column) for column in wanted})
    records = _records(chain(top[skipped:], lines), separator, path, skipped)
    place, header = next(records, (Place(path), list[str]()))
    while header and not header[-1]:
        header.pop()
    columns = _columns(header, place)
    for place, cells in records:
        if len(cells) < len(columns) or any(cells[len(columns) :]):
            counts = f"the header has {len(columns)} column(s) and this row has {len(cells)}"
            fix = f'quote any cell that holds "{separator}", and remove titles, notes and totals'
            raise JobError(place, f"{counts}; {fix}")
        if "" in cells[: len(columns)] and _TOTAL.fullmatch(label := next(filter(None, cells))):
            raise JobError(
                place, f'"{label}" looks like a row of totals; remove it, or fill in its blank cells'
            )
        if len(columns) == 1 or cells[: len(columns)] != header:  # joined files repeat their header
            yield place, dict(zip(columns, cells, strict=False))


def _find_header(top: list[str], wanted: set[str]) -> tuple[int, str]:
    """How many lines stand above the header, and the separator that splits it best."""
    separators = _SEPARATORS
    widest = dict.fromkeys(separators, 0)
    best, found = (-1, 0, 0), (0, ",")
    for number, line in enumerate(top):
        if declared := re.fullmatch(rf'"?sep=([{_SEPARATORS}])"?\s*', line):  # Excel's own hint
            separators = declared[1]
            continue
        for separator in separators if line.strip(f'{_SEPARATORS}" \n') else ():
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            names = {folded(cell) for cell in cells} - {""}
            # A title is narrower than the header. Below a line as wide, this is a row of data.
            if (
                len(names) > widest[separator]
                and (score := (len(wanted & names), -number, len(cells))) > best
            ):
                best, found = score, (number, separator)
            widest[separator] = max(widest[separator], len(names))
    return found


def _records(
    lines: Iterable[str], separator: str, path: Path, skipped: int
) -> Iterator[tuple[Place, list[str]]]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        place = Place(path, skipped + reader.line_num + 1)
        try:
            cells = [cell.strip() for cell in next(reader)]
        except StopIteration:
            return
        except csv.Error as error:
            fix = 'close each quote, and write a quote within a quoted cell as ""'
            raise JobError(place, f"cannot read this row: {error}; {fix}") from None
        if any(cells):
            yield place, cells


def _columns(header: list[str], place: Place) -> list[str]:
    columns = [name or f"column_{number}" for number, name in enumerate(header, 1)]
    seen = set()
    for name in columns:
        if folded(name) in seen:
            raise JobError(place, f'two columns are named "{name}"; rename one')
        seen.add(folded(name))
    return columns
