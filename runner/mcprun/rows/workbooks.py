"""Rows from an xlsx workbook: choosing the sheet, and reading it as a person sees it."""

import io
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, time, timedelta
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from openpyxl import load_workbook
from openpyxl.cell import MergedCell
from openpyxl.utils.datetime import from_excel
from openpyxl.worksheet.cell_range import CellRange

from mcprun.errors import JobError, SourceLocation, suggestion
from mcprun.parsing.files import read_bytes
from mcprun.rows import MAX_ROW_FILE_BYTES, Rows
from mcprun.rows.decimals import with_decimal_marks
from mcprun.rows.footnotes import Records
from mcprun.rows.tables import LINES_ABOVE_HEADER, find_header, rows_under_header

MAX_UNPACKED_BYTES = 500_000_000  # bytes of a workbook, and characters of a sheet's text
MAX_CELLS = 20_000_000  # from A1 to a sheet's last filled row and column
MAX_MERGED_CELLS = 2_000_000  # in a workbook, with the cells that links cover

_RANGE = re.compile(rb"""[<:](?:mergeCell|hyperlink)\s[^<>]{0,2000}?\bref\s*=\s*["']([$\w]+:[$\w]+)""")
_NEVER_COMPUTED = re.compile(rb"""fullCalcOnLoad=["'](1|true)""")
_ASIAN_DATE_FORMATS = {*range(27, 37), *range(50, 59)}  # built into Chinese, Japanese and Korean Excel

_ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-Fa-f])_")  # openpyxl leaves these as they are stored
_TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^][]*\]|.')
_MAX_EXACT = 1e15  # a spreadsheet keeps 15 digits, and beyond them 0.1 + 0.2 has noise


class _StoredNumber(str):
    """The text of a true number, whose decimal mark is a point whatever the text cells beside it have."""

    __slots__ = ()


@dataclass
class _Sheet:
    """The text of a sheet's filled cells. Rows and columns count from 1."""

    hidden: set[int]
    merges: dict[int, dict[int, int]]  # the last row of each merged range, by its first row and column
    rows: dict[int, dict[int, str]] = field(default_factory=dict)
    error: JobError | None = None  # raised only if this sheet is the chosen one

    def lines(self) -> Iterator[tuple[int, list[str]]]:
        """Each row that is not blank, with its number. A cell merged over several belongs to them all."""
        filled = {column for texts in self.rows.values() for column in texts}
        columns = range(min(filled, default=0), max(filled, default=0) + 1)
        carried: dict[int, tuple[str, int]] = {}
        for number, texts in self.rows.items():
            carried = {n: (text, last) for n, (text, last) in carried.items() if last >= number}
            texts = {n: text for n, (text, _) in carried.items()} | texts
            carried |= {n: (texts.get(n, ""), last) for n, last in self.merges.get(number, {}).items()}
            yield number, [texts.get(n, "") for n in columns]

    def header(self, wanted: Collection[str]) -> tuple[int, int]:
        """How many of the wanted columns the header has, and its row."""
        fit, number = find_header(islice(self.lines(), LINES_ABOVE_HEADER + 1), wanted)
        return fit[0], number


class _Workbook:
    """Reads sheets through openpyxl, within the limits on size.

    It takes two of openpyxl's modes. Only a full load gives merged cells and hidden rows, and only a
    read-only one skips empty cells without creating them. Each gives either formulas or their values.
    """

    def __init__(self, data: bytes, path: Path) -> None:
        self._path = path
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            self._check_size(archive)
            data = _with_declared_names(archive)
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            # openpyxl reports this flag as set wherever a workbook leaves it out.
            self._never_computed = bool(_NEVER_COMPUTED.search(archive.read("xl/workbook.xml")))
        self._values = load_workbook(io.BytesIO(data), data_only=True, keep_links=False)
        self._formulas = load_workbook(io.BytesIO(data), read_only=True, keep_links=False)
        self.names = [sheet.title for sheet in self._values.worksheets]
        self.visible = [name for name in self.names if self._values[name].sheet_state == "visible"]

    def read(self, name: str) -> _Sheet:
        values = self._values[name]
        sheet = _Sheet({n for n, row in values.row_dimensions.items() if row.hidden}, defaultdict(dict))
        for merged in values.merged_cells.ranges:
            sheet.merges[merged.min_row][merged.min_col] = merged.max_row
        with warnings.catch_warnings(record=True) as bad_dates:
            # openpyxl only warns of such a cell, and reads it as #VALUE!.
            warnings.filterwarnings("always", "Cell .* is marked as a date")
            for cell in self._filled_cells(name):
                stored = values.cell(cell.row, cell.column) if cell.data_type == "f" else cell
                if cell.data_type == "f" and not sheet.error and self._is_uncomputed(stored):
                    problem = "a formula here has no stored value; open it in a spreadsheet and save it"
                    sheet.error = JobError(SourceLocation(self._path, cell.row), problem)
                if text := self._text(stored.value, cell):
                    sheet.rows.setdefault(cell.row, {})[cell.column] = text
        if bad_dates:
            sheet.error = _unreadable(self._path, str(bad_dates[0].message).partition(". ")[0])
        return sheet

    def _check_size(self, archive: zipfile.ZipFile) -> None:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            problem = f"this workbook unpacks to over {MAX_UNPACKED_BYTES // 10**6} MB; save its rows as CSV"
            raise JobError(SourceLocation(self._path), problem)
        # openpyxl creates every cell of these ranges as it loads, so they are counted before it does.
        ranges = (found for part in archive.infolist() for found in _RANGE.findall(archive.read(part)))
        sizes = (CellRange(found.decode()).size for found in ranges)
        if sum(size["rows"] * size["columns"] for size in sizes) > MAX_MERGED_CELLS:
            problem = f"this workbook merges or links over {MAX_MERGED_CELLS:,} cells; save its rows as CSV"
            raise JobError(SourceLocation(self._path), problem)

    def _filled_cells(self, name: str) -> Iterator[Any]:
        formulas = self._formulas[name]
        formulas.reset_dimensions()  # some programs state a wrong size, to which the rows would be cut
        width = characters = 0
        previous = None
        for row in formulas.iter_rows(max_col=self._values[name].max_column):
            if row is previous:  # one tuple stands for all the rows that the file leaves out
                continue
            previous = row
            for cell in row:
                if cell.value is None:
                    continue
                width = max(width, cell.column)
                characters += len(cell.value) if cell.data_type == "s" else 0
                if cell.row * width > MAX_CELLS:
                    problem = f'the sheet "{name}" spans over {MAX_CELLS:,} cells with {cell.coordinate}'
                    fix = "clear stray cells, or save its rows as CSV"
                    raise JobError(SourceLocation(self._path, cell.row), f"{problem}; {fix}")
                if characters > MAX_UNPACKED_BYTES:
                    problem = f'the sheet "{name}" holds over {MAX_UNPACKED_BYTES:,} characters'
                    fix = "split it among several runs"
                    raise JobError(SourceLocation(self._path, cell.row), f"{problem}; {fix}")
                yield cell

    def _text(self, value: Any, cell: Any) -> str:
        if type(value) in (int, float) and cell.style_array.numFmtId in _ASIAN_DATE_FORMATS:
            with suppress(OverflowError):  # a number too large for a date stays a number
                value = from_excel(value, self._values.epoch)  # openpyxl does not know these formats
        return "" if value is None else _cell_text(value, cell.number_format)

    def _is_uncomputed(self, stored: Any) -> bool:
        """Whether a formula lacks a result. In its place openpyxl stores nothing, and XlsxWriter a zero."""
        if stored.value is None:  # "str" marks a result that is empty text
            return stored.data_type != "str" and not isinstance(stored, MergedCell)
        return self._never_computed and stored.value == 0


def read_workbook(
    path: Path,
    wanted: Collection[str],
    named_at: SourceLocation,
    note: Callable[[str], None],
    sheet: str | None,
    hidden_rows: str | None,
) -> Rows:
    data = read_bytes(path, named_at, MAX_ROW_FILE_BYTES)
    try:
        with warnings.catch_warnings(action="ignore"):  # openpyxl warns of all that it could not save again
            book = _Workbook(data, path)
            if sheet is not None and sheet not in book.names:
                raise JobError(named_at, f'{path} has no sheet "{sheet}"; {suggestion(sheet, book.names)}')
            names = [sheet] if sheet is not None else book.visible or book.names
            chosen = _choose({name: book.read(name) for name in names}, wanted, path, named_at)
    except JobError:
        raise
    except Exception as error:  # zip, XML and openpyxl each have many errors
        raise _unreadable(path, str(error.__cause__ or error)) from None
    if chosen.error:
        raise chosen.error
    fix = "give each column a header, and remove notes beside the table"

    def read(note: Callable[[str], None] = lambda _: None) -> Rows:
        return rows_under_header(_records(chosen, wanted, hidden_rows, path), wanted, fix, note)

    return with_decimal_marks(read(note), read)


def _with_declared_names(archive: zipfile.ZipFile) -> bytes:
    """A copy that openpyxl can open where a part's name has backslashes, or is in another case."""
    parts = {name.replace("\\", "/").lower(): name for name in archive.namelist()}
    if "xl/workbook.xml" not in parts:
        raise ValueError("it is in another format")
    manifest = archive.read(parts["[content_types].xml"]).decode()
    declared = {name.lower(): name for name in re.findall(r'PartName="/([^"]+)"', manifest)}
    with zipfile.ZipFile(copy := io.BytesIO(), "w") as renamed:
        for folded, name in parts.items():
            renamed.writestr(declared.get(folded, name.replace("\\", "/")), archive.read(name))
    return copy.getvalue()


def _unreadable(path: Path, reason: str) -> JobError:
    problem = f"this is not a workbook that can be read ({reason}); save it as .xlsx, with no password"
    return JobError(SourceLocation(path), problem)


def _choose(sheets: dict[str, _Sheet], wanted: Collection[str], path: Path, place: SourceLocation) -> _Sheet:
    """The only sheet that has the most of the task's columns."""
    fits = {name: sheet.header(wanted)[0] for name, sheet in sheets.items()}
    most = max(fits.values())
    best = [name for name, fit in fits.items() if fit == most]
    if len(best) > 1 and most >= 0:
        raise JobError(place, f'{path} has several sheets; name one of {", ".join(best)} with "sheet"')
    return sheets[best[0]]


def _records(sheet: _Sheet, wanted: Collection[str], hidden_rows: str | None, path: Path) -> Records:
    header = previous = sheet.header(wanted)[1]
    for number, cells in sheet.lines():
        if number > max(header, previous) + 1:
            yield SourceLocation(path, number - 1), []
        previous = number
        hidden = number > header and number in sheet.hidden
        if hidden and hidden_rows is None:
            fix = 'show it, or write each: {file: …, hidden_rows: skip}, or "read" to take such rows too'
            raise JobError(SourceLocation(path, number), f"this row is hidden or filtered out; {fix}")
        if number >= header and not (hidden and hidden_rows == "skip"):
            yield SourceLocation(path, number), cells


def _cell_text(cell: object, number_format: str) -> str:
    if isinstance(cell, str):
        text = _ESCAPED_CONTROL.sub(lambda found: chr(int(found[1], 16)), cell)
        return text.replace("\r\n", "\n").strip()
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, int | float):
        return _StoredNumber(_number_text(cell, number_format))
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(round(abs(cell.total_seconds())), 60)
        return f"{'-' if cell < timedelta() else ''}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    if isinstance(cell, datetime) and cell.time() == time():
        return str(cell.date())
    return str(cell)


def _number_text(number: float, number_format: str) -> str:
    if abs(number) >= _MAX_EXACT:
        return f"{number:.15G}"  # as a CSV has it, where it is known for a rounded number
    tokens = _tokens(number_format)
    if "%" in tokens:
        return f"{number * 100:.15g}%"
    # An identifier's format is one such as 00000, 000-00-0000 or "INV-"0000.
    is_identifier = tokens.count("0") > 1 and {*".,?/@EeYyMmDdHhSs"}.isdisjoint(tokens)
    if is_identifier and number >= 0 and number == int(number):
        return _format_identifier(str(int(number)), number_format)
    return f"{number + 0:.15g}"


@lru_cache(256)
def _tokens(number_format: str) -> list[str]:
    """The tokens of a number format's part for positive numbers, without colours, locales and padding."""
    tokens = [token for token in _TOKEN.findall(number_format) if token[0] not in "[_*"]
    return tokens[: tokens.index(";")] if ";" in tokens else tokens


def _format_identifier(digits: str, number_format: str) -> str:
    # ZIP+4 is [<=99999]00000;00000-0000.
    if choice := re.fullmatch(r"\[<=(\d{1,15})\]([^;]*);([^;]*)", number_format):
        number_format = choice[2] if int(digits) <= int(choice[1]) else choice[3]
    tokens = _tokens(number_format)
    slots = [n for n, token in enumerate(tokens) if token in ("0", "#")]
    shown = [token.strip('"') if token[0] == '"' else token[-1] for token in tokens]
    for n in reversed(slots):
        taken = len(digits) if n == slots[0] else 1
        shown[n], digits = digits[-taken:] or tokens[n].strip("#"), digits[:-taken]
    return "".join(shown).strip() + digits
