"""Rows from an xlsx workbook. Each cell becomes the text that a CSV of the sheet would hold."""

from collections.abc import Collection, Iterator
from datetime import datetime, time
from pathlib import Path

from mcprun.job.errors import JobError, Place, suggestion
from mcprun.job.tables import LINES_ABOVE_HEADER, header_among, rows_under_header


def read_workbook(
    path: Path, sheet: str | None, wanted: Collection[str], named_at: Place
) -> Iterator[tuple[Place, object]]:
    grid = [[_text(cell) for cell in row] for row in _cells(path, sheet, named_at)]
    margin = min((next(n for n, cell in enumerate(row) if cell) for row in grid if any(row)), default=0)
    grid = [row[margin:] for row in grid]
    start = header_among(enumerate(grid[: LINES_ABOVE_HEADER + 1]), wanted)[1]
    records = (
        (Place(path, number), cells) for number, cells in enumerate(grid[start:], start + 1) if any(cells)
    )
    return rows_under_header(records, "give each column a header, and remove notes beside the table")


def _cells(path: Path, sheet: str | None, named_at: Place) -> list[list[object]]:
    try:
        from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum
    except ImportError:
        raise JobError(
            named_at, 'reading xlsx is not installed; in mcp-run\'s folder, run: pip install ".[xlsx]"'
        ) from None
    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            if sheet is not None and sheet not in book.sheet_names:
                raise JobError(
                    named_at, f'{path} has no sheet "{sheet}"; {suggestion(sheet, book.sheet_names)}'
                )
            shown = [
                about.name for about in book.sheets_metadata if about.visible == SheetVisibleEnum.Visible
            ]
            filled = [page for page in map(book.get_sheet_by_name, [sheet] if sheet else shown) if page.end]
            if len(filled) > 1:
                names = ", ".join(page.name for page in filled)
                raise JobError(named_at, f'{path} has several sheets; name one of {names} with "sheet"')
            return [list(row) for page in filled for row in page.to_python(skip_empty_area=False)]
    except CalamineError as error:
        raise JobError(
            Place(path), f"this is not a workbook that can be read ({error}); save it as .xlsx"
        ) from None


def _text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        # A spreadsheet shows 15 digits, and beyond them 0.1 + 0.2 has noise.
        return str(int(cell)) if cell.is_integer() else f"{cell:.15g}"
    if isinstance(cell, datetime) and cell.time() == time():
        return str(cell.date())
    return str(cell).replace("\r\n", "\n").strip()
