"""Rows from CSV and its relatives, as spreadsheets save them and as people type them."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator
from functools import partial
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
    skipped, separator = _find_header(top, wanted)
    records = _records(chain(top[skipped:], lines), separator, path, skipped)
    return rows_under_header(
        records, f'quote any cell that holds "{separator}", and remove titles, notes and totals'
    )


def rows_under_header(records: Iterator[tuple[Place, list[str]]], fix: str) -> Iterator[tuple[Place, object]]:
    """The first record is the header. `fix` is for a row that has more or fewer cells."""
    if (first := next(records, None)) is None:
        return
    place, header = first
    while not header[-1]:
        header.pop()
    columns = _columns(header, place)
    for place, cells in records:
        if len(cells) < len(columns) or any(cells[len(columns) :]):
            raise JobError(
                place, f"the header has {len(columns)} column(s) and this row has {len(cells)}; {fix}"
            )
        if "" in cells[: len(columns)] and _TOTAL.fullmatch(label := next(filter(None, cells))):
            problem = f'"{label}" looks like a row of totals; remove it, or fill in its blank cells'
            raise JobError(place, problem)
        if len(columns) == 1 or cells[: len(columns)] != header:  # joined files repeat their header
            yield place, dict(zip(columns, cells, strict=False))


def header_among(
    lines: Iterable[tuple[int, list[str]]], wanted: Collection[str]
) -> tuple[tuple[int, ...], int]:
    """The first line that has the most of the wanted columns: how well it fits, and its number."""
    widest, best = 0, ((-1, 0, 0), 0)
    for number, cells in lines:
        names = {folded(cell) for cell in cells} - {""}
        if len(names) > widest:  # a title is narrower than the header; below a line as wide, this is data
            widest = len(names)
            best = max(best, ((len(names.intersection(map(folded, wanted))), -number, len(cells)), number))
    return best


def _find_header(top: list[str], wanted: Collection[str]) -> tuple[int, str]:
    """How many lines stand above the header, and the separator that splits it best."""
    lines = [(number, line) for number, line in enumerate(top) if line.strip(f'{_SEPARATORS}" \n')]
    declared = lines and re.fullmatch(rf'"?sep=([{_SEPARATORS}])"?\s*', lines[0][1])  # Excel's own hint

    def split_by(separator: str) -> tuple[tuple[int, ...], int]:
        split = partial(csv.reader, delimiter=separator, skipinitialspace=True)
        return header_among(
            ((number, next(split([line]))) for number, line in lines[bool(declared) :]), wanted
        )

    separator = declared[1] if declared else max(_SEPARATORS, key=split_by)
    return split_by(separator)[1], separator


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
