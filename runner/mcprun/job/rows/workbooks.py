"""Rows from an xlsx workbook: choosing the sheet, and reading it as a person sees it."""

import io
import zipfile
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

from mcprun.extras import how_to_install
from mcprun.job.errors import JobError, Place, suggestion
from mcprun.job.rows.cells import cell_text
from mcprun.job.rows.layout import Layout, Package
from mcprun.job.rows.tables import LINES_ABOVE_HEADER, header_among, rows_under_header
from mcprun.job.spec.job import Each

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

Lines = Iterator[tuple[int, list[str]]]


def read_workbook(
    data: bytes, path: Path, each: Each, wanted: Collection[str], named_at: Place
) -> Iterator[tuple[Place, object]]:
    try:
        from python_calamine import CalamineWorkbook
    except ImportError:
        fix = how_to_install("xlsx")
        raise JobError(named_at, f"reading xlsx is not installed; {fix}") from None
    with _or_unreadable(path):
        package = Package(zipfile.ZipFile(io.BytesIO(data)), path)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        layouts = {name: package.survey(name) for name in _candidates(book, each.sheet, path, named_at)}
        name = _choose(book, layouts, wanted, path, named_at)
        if (layout := layouts[name]).uncomputed:
            problem = "a formula here has no stored value; open it in a spreadsheet and save it"
            raise JobError(Place(path, layout.uncomputed), problem)
        lines = _lines(book, name, layout)
        top = list(islice(lines, LINES_ABOVE_HEADER + 1))
        header = header_among(top, wanted)[1]
        records = _records(chain(top, lines), header, layout, each.hidden_rows, path)
        fix = "give each column a header, and remove notes beside the table"
        yield from rows_under_header(records, wanted, fix)


@contextmanager
def _or_unreadable(path: Path) -> Iterator[None]:
    try:
        yield
    except JobError:
        raise
    except BaseException as error:
        # Zip, XML and Calamine each have many errors, and a panic in Rust is no `Exception`.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        problem = f"this is not a workbook that can be read ({error}); save it as .xlsx, with no password"
        raise JobError(Place(path), problem) from None


def _candidates(book: "CalamineWorkbook", sheet: str | None, path: Path, named_at: Place) -> list[str]:
    from python_calamine import SheetVisibleEnum

    if sheet is None:
        shown = [about.name for about in book.sheets_metadata if about.visible == SheetVisibleEnum.Visible]
        return shown or book.sheet_names
    if sheet not in book.sheet_names:
        raise JobError(named_at, f'{path} has no sheet "{sheet}"; {suggestion(sheet, book.sheet_names)}')
    return [sheet]


def _choose(
    book: "CalamineWorkbook", layouts: dict[str, Layout], wanted: Collection[str], path: Path, named_at: Place
) -> str:
    """The only sheet that has the most of the task's columns."""
    if len(layouts) == 1:
        return next(iter(layouts))
    fits = {
        name: header_among(islice(_lines(book, name, layout), LINES_ABOVE_HEADER + 1), wanted)[0][0]
        for name, layout in layouts.items()
    }
    most = max(fits.values())
    best = [name for name, fit in fits.items() if fit == most]
    if len(best) > 1 and most >= 0:
        raise JobError(named_at, f'{path} has several sheets; name one of {", ".join(best)} with "sheet"')
    return best[0]


def _lines(book: "CalamineWorkbook", name: str, layout: Layout) -> Lines:
    """Each row that is not blank, with its number. A cell that is merged over several belongs to them all."""
    sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    if sheet.start is None:
        return
    left = sheet.start[1]  # Calamine leaves out the empty margin
    merges = defaultdict(list)
    for (first, column), (last, _) in sheet.merged_cell_ranges:
        if left <= column < left + sheet.width:
            merges[first + 1].append((column - left, last + 1))
    carried: dict[int, tuple[str, int]] = {}
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    for number, row in enumerate(rows, 1):
        cells = [cell_text(cell, layout.formats.get((number, n), "")) for n, cell in enumerate(row, left + 1)]
        if any(cells):
            carried = {n: (text, last) for n, (text, last) in carried.items() if last >= number}
            for n, (text, _) in carried.items():
                cells[n] = cells[n] or text
            carried |= {n: (cells[n], last) for n, last in merges.get(number, ())}
            yield number, cells


def _records(
    lines: Lines, header: int, layout: Layout, hidden_rows: str | None, path: Path
) -> Iterator[tuple[Place, list[str]]]:
    for number, cells in lines:
        hidden = number > header and number in layout.hidden
        if hidden and hidden_rows is None:
            fix = 'show it, or write each: {file: …, hidden_rows: skip}, or "read" to take such rows too'
            raise JobError(Place(path, number), f"this row is hidden or filtered out; {fix}")
        if number >= header and not (hidden and hidden_rows == "skip"):
            yield Place(path, number), cells
