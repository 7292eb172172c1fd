"""Rows from an xlsx workbook. Each cell becomes the text that a CSV of the sheet would hold."""

import re
import zipfile
from collections.abc import Collection, Iterable, Iterator
from datetime import datetime, time
from itertools import islice
from pathlib import Path

from mcprun.extras import how_to_install
from mcprun.job.errors import JobError, Place, suggestion
from mcprun.job.rows.tables import LINES_ABOVE_HEADER, header_among, rows_under_header

Grid = list[list[str]]

_UNCOMPUTED = re.compile(rb'<c (?![^>]*t="str")[^>]*><f[^<]*(?:</f>)?(?:<v ?/>|<v></v>)?</c>')


def read_workbook(
    path: Path, sheet: str | None, wanted: Collection[str], named_at: Place
) -> Iterator[tuple[Place, object]]:
    """Without `sheet`, it is the only visible one that has the task's columns."""
    grids = _sheets(path, sheet, named_at)
    headers = {
        name: header_among(enumerate(grid[: LINES_ABOVE_HEADER + 1]), wanted) for name, grid in grids.items()
    }
    most = max((fit[0] for fit, _ in headers.values()), default=0)
    best = [name for name, (fit, _) in headers.items() if fit[0] == most]
    if len(best) > 1:
        raise JobError(named_at, f'{path} has several sheets; name one of {", ".join(best)} with "sheet"')
    for name in best:
        lines = islice(enumerate(grids[name], 1), headers[name][1], None)
        records = ((Place(path, number), cells) for number, cells in lines if any(cells))
        yield from rows_under_header(records, "give each column a header, and remove notes beside the table")


def _sheets(path: Path, sheet: str | None, named_at: Place) -> dict[str, Grid]:
    try:
        from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum
    except ImportError:
        fix = how_to_install("xlsx")
        raise JobError(named_at, f"reading xlsx is not installed; {fix}") from None
    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            if sheet is not None and sheet not in book.sheet_names:
                raise JobError(
                    named_at, f'{path} has no sheet "{sheet}"; {suggestion(sheet, book.sheet_names)}'
                )
            shown = [
                about.name for about in book.sheets_metadata if about.visible == SheetVisibleEnum.Visible
            ]
            pages = [
                book.get_sheet_by_name(name, load_merged_cells=False)
                for name in ([sheet] if sheet else shown)
            ]
            if _has_uncomputed_formula(path):
                raise JobError(
                    Place(path), "a formula here has no stored value; open it in a spreadsheet and save it"
                )
            return {
                page.name: _grid(page.to_python(preserve_errors=True), page.start[0])
                for page in pages
                if page.start
            }
    except (CalamineError, zipfile.BadZipFile) as error:
        problem = f"this is not a workbook that can be read ({error}); save it as .xlsx"
        raise JobError(Place(path), problem) from None


def _has_uncomputed_formula(path: Path) -> bool:
    """Programs write such cells, and Calamine would read them as blank."""
    with zipfile.ZipFile(path) as book:
        sheets = (name for name in book.namelist() if name.startswith("xl/worksheets/"))
        return any(_UNCOMPUTED.search(book.read(name)) for name in sheets)


def _grid(cells: Iterable[Iterable[object]], top: int) -> Grid:
    """Calamine leaves out the empty margin. Its rows are put back, so that a message has the right number."""
    return [[] for _ in range(top)] + [[_text(cell) for cell in row] for row in cells]


def _text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        # A spreadsheet shows 15 digits, and beyond them 0.1 + 0.2 has noise.
        return str(int(cell)) if cell.is_integer() else f"{cell:.15g}"
    if isinstance(cell, datetime) and cell.time() == time():
        return str(cell.date())
    cell = getattr(cell, "value", cell)  # an error, such as #N/A
    return str(cell).replace("\r\n", "\n").strip()
