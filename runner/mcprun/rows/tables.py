"""Rows from CSV and its relatives, as spreadsheets save them and as people type them."""

import csv
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from mcprun.errors import JobError, SourceLocation
from mcprun.rows import Rows, normalize_column
from mcprun.rows.decimals import with_decimal_marks
from mcprun.rows.footnotes import Records, without_footnotes
from mcprun.wording import plural

_HeaderFit = tuple[tuple[int, ...], int]  # a line's score as the header, and its number

LINES_ABOVE_HEADER = 20
MAX_ROW_LENGTH = 10_000_000  # characters
TOO_LONG = f"is over {MAX_ROW_LENGTH:,} characters long; put long text in a file of its own, and attach that"

_SEPARATORS = ",\t;|"
_TOTAL = re.compile(r"(?i)((grand |sub-?)?totals?|sum|summe|gesamt|合计|总计|小计|合計|總計)[:：]?")
_FIGURE = re.compile(r"\W{0,2}\d[\d.,'\s]*\W?")
_UNIT = re.compile(r"[(\[（【].{1,12}[)\]）】]|[-–—/]")


def read_table(
    lines: Callable[[], Iterator[str]], path: Path, wanted: Collection[str], note: Callable[[str], None]
) -> Rows:
    """Reads delimited text. `wanted`, the columns that the task names, tells the header from a title."""
    top = list(islice(lines(), LINES_ABOVE_HEADER + 1))
    if top and top[0].startswith("```"):
        raise JobError(SourceLocation(path, 1), "remove the ``` lines around the file")
    csv.field_size_limit(MAX_ROW_LENGTH)
    skipped, separator = _detect_layout(top, wanted, "\t" if path.suffix.lower() == ".tsv" else ",")
    fix = f'quote any cell that holds "{separator}", and remove titles, notes and totals'

    def read(note: Callable[[str], None] = lambda _: None) -> Rows:
        records = _records(islice(lines(), skipped, None), separator, path, skipped)
        return rows_under_header(records, wanted, fix, note)

    return with_decimal_marks(read(note), read, separator)


def rows_under_header(
    records: Records, wanted: Collection[str], fix: str, note: Callable[[str], None]
) -> Rows:
    """Makes rows of the records below the first. `fix` is for a row that has more or fewer cells."""
    if (first := next((record for record in records if record[1]), None)) is None:
        return
    place, header = first
    lone = len(header) == 1  # then nothing shows the separator, and a comma at a line's end may be text
    while not header[-1]:
        header.pop()
    columns = _columns(header, place)
    if len(columns) == 1 and not wanted and normalize_column(columns[0]) != "id":
        problem = f'"{columns[0]}" may be a header or the first row'
        raise JobError(place, f"{problem}; name the column in the task, or list the rows in a .txt file")
    rows, cells = 0, header
    for place, record in without_footnotes(records, len(columns), note):
        cells, beyond = record[: len(columns)], record[len(columns) :]
        if len(cells) < len(columns) or any(beyond) or (lone and beyond):
            problem = f"the header has {plural(len(columns), 'column')} and this row has {len(record)}; {fix}"
            raise JobError(place, problem)
        if "" in cells and _TOTAL.fullmatch(label := next(filter(None, cells))):
            problem = f'"{label}" looks like a row of totals; remove it, or fill in its blank cells'
            raise JobError(place, problem)
        if not rows and not cells[0] and all(map(_UNIT.fullmatch, filter(None, cells))):
            raise JobError(place, "this looks like a row of units; remove it, or move them into the header")
        if len(columns) == 1 or cells != header:  # joined files repeat their header
            rows += 1
            yield place, dict(zip(columns, cells, strict=True))
    if rows > 1 and cells[1:] and _TOTAL.fullmatch(cells[0]) and all(map(_FIGURE.fullmatch, cells[1:])):
        problem = f'"{cells[0]}" looks like a row of totals; remove it, or move it up if it is data'
        raise JobError(place, problem)


def find_header(lines: Iterable[tuple[int, list[str]]], wanted: Collection[str]) -> _HeaderFit:
    """The first line that has the most of the wanted columns."""
    widest, best = 0, ((-1, 0, 0), 0)
    for above, (number, cells) in enumerate(lines):
        names = set(map(normalize_column, set(cells))) - {""}
        # A title is narrower than the header, unless that has one column. Below a line as wide, this is data.
        if len(names) > widest or len(names) == above == widest == 1:
            widest = len(names)
            matched = names.intersection(map(normalize_column, wanted))
            best = max(best, ((len(matched), -number, len(cells)), number))
    return best


def _detect_layout(top: list[str], wanted: Collection[str], usual: str) -> tuple[int, str]:
    """How many lines stand above the header, and the separator that splits it best."""
    lines = [(number, line) for number, line in enumerate(top) if line.strip(f'{_SEPARATORS}" \n')]
    declared = lines and re.fullmatch(rf'"?sep=([{_SEPARATORS}])"?\s*', lines[0][1])  # Excel's own hint

    def split_by(separator: str) -> _HeaderFit:
        split = partial(csv.reader, delimiter=separator, skipinitialspace=True)
        records = ((number, next(split([line]))) for number, line in lines[bool(declared) :])
        return find_header(records, wanted)

    separator = declared[1] if declared else max(usual + _SEPARATORS, key=split_by)
    return split_by(separator)[1], separator


def _records(lines: Iterable[str], separator: str, path: Path, skipped: int) -> Records:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        place = SourceLocation(path, skipped + reader.line_num + 1)
        try:
            cells = [_unwrapped(cell) if cell[:1] == "=" else cell.strip() for cell in next(reader)]
        except StopIteration:
            return
        except csv.Error as error:
            fix = 'close each quote, and write a quote within a quoted cell as ""'
            raise JobError(place, f"cannot read this row: {error}; {fix}") from None
        yield place, cells if any(cells) else []


def _unwrapped(cell: str) -> str:
    """Exports write ="007" so that a spreadsheet shows 007."""
    wrapped = re.fullmatch(r'="([^"]*)"\s*', cell)
    return (wrapped[1] if wrapped else cell).strip()


def _columns(header: list[str], place: SourceLocation) -> list[str]:
    columns = [name or f"column_{number}" for number, name in enumerate(header, 1)]
    seen = set()
    for name in columns:
        if normalize_column(name) in seen:
            raise JobError(place, f'two columns are named "{name}"; rename one')
        seen.add(normalize_column(name))
    return columns
