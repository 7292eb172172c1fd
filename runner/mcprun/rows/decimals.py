"""Finding each column's decimal mark, so that 1.250 beside 1.234,56 is over a thousand.

A cell keeps its text. Where its reading depends on its column, it becomes a `Cell` that has the mark.
"""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, TypeGuard

from mcprun.errors import JobError
from mcprun.rows import Rows
from mcprun_reports.documents.numbers import UNSETTLED, Cell, is_number


def _amount(digits: str) -> re.Pattern[str]:
    """Matches a line that has these digits, with at most a sign and a unit around them."""
    return re.compile(rf"^[^\d.,\n]{{0,6}}+(?:{digits})[^\d.,\n]{{0,5}}$", re.MULTILINE)


def _proof_of(mark: str, grouping: str) -> re.Pattern[str]:
    """Matches the numbers that can be read only with this decimal mark."""
    whole = r"(?:\d++|\d{1,3}(?:[ '’\xa0\u202f]\d{3})++)?"
    fraction = rf"(?![1-9]\d{{0,2}}[{mark}]\d{{3}}(?!\d)){whole}[{mark}]\d++"
    thousands = rf"[1-9]\d{{0,2}}(?:[{grouping}]\d{{2,3}})*[{grouping}]\d{{3}}"
    return _amount(rf"{fraction}|{thousands}(?:[{mark}]\d++|[{grouping}]\d{{3}})")


_PROOFS = {".": _proof_of(".", ","), ",": _proof_of(",", ".")}
_AMBIGUOUS = _amount(r"[1-9]\d{0,2}[.,]\d{3}")
_SEPARATED = _amount(r"[\d '’\xa0\u202f]*+[.,][\d.,]*\d")
_MAY_NEED_MARK = re.compile(r",\d|\.\d{3}(?!\d)")
_IP_ADDRESS = re.compile(r"((25[0-5]|2[0-4]\d|1?\d?\d)(\.|$)){4}")
_BATCH = 1000  # rows whose cells are searched at once


def with_decimal_marks(rows: Rows, read_again: Callable[[], Rows], separator: str = ",") -> Rows:
    """Marks the cells of each row as it passes. The table is read again only if a cell calls for it."""
    marks = None
    for place, row in rows:
        if _may_need_mark(row):
            marks = marks or _ColumnMarks((row for _, row in read_again()), separator)
            marks.apply(row)
        yield place, row


def mark_decimals(rows: list[Any], separator: str = ",") -> list[Any]:
    """The same for rows that are all in memory, which are changed in place."""
    if any(map(_may_need_mark, rows)):
        marks = _ColumnMarks(iter(rows), separator)
        for row in filter(_may_need_mark, rows):
            marks.apply(row)
    return rows


def _may_need_mark(row: object) -> TypeGuard[dict[str, Any]]:
    if not isinstance(row, dict):
        return False
    return bool(_MAY_NEED_MARK.search("\n".join([cell for cell in row.values() if type(cell) is str])))


def _is_amount(cell: str) -> bool:
    return is_number(cell) and not _IP_ADDRESS.fullmatch(cell)


class _ColumnMarks:
    """The decimal mark of each column of a table."""

    def __init__(self, rows: Iterator[object], separator: str) -> None:
        self._proven = defaultdict[str, set[str]](set)
        with suppress(JobError):  # a bad row is reported when its turn comes
            while batch := list(islice(rows, _BATCH)):
                self._survey([row for row in batch if isinstance(row, dict)])
        in_table = set[str]().union(*self._proven.values())
        # Semicolons suggest a decimal comma, as spreadsheets use them, but do not prove one.
        if separator == ";":
            self._unproven: str | None = "," if in_table == {","} else UNSETTLED
        else:
            self._unproven = UNSETTLED if in_table == {","} else None

    def _survey(self, rows: list[dict[str, Any]]) -> None:
        for column in set[str]().union(*rows):
            cells = (row.get(column) for row in rows)
            text = "\n".join([cell for cell in cells if type(cell) is str and "\n" not in cell])
            for mark in _PROOFS.keys() - self._proven[column]:
                if any(_is_amount(found[0]) for found in _PROOFS[mark].finditer(text)):
                    self._proven[column].add(mark)

    def apply(self, row: dict[str, Any]) -> None:
        for column, cell in row.items():
            if type(cell) is str and _SEPARATED.fullmatch(cell) and (mark := self._mark(column, cell)):
                row[column] = Cell(cell, column, mark)

    def _mark(self, column: str, cell: str) -> str | None:
        proven = self._proven[column]
        if len(proven) == 1:
            return "," if "," in proven else "." if "," in cell else None
        if not _AMBIGUOUS.fullmatch(cell):
            return None
        return UNSETTLED if proven else self._unproven


def marks_of(row: object) -> str | None:
    """The marks of a row's cells as JSON, to be stored beside the row. Most rows have none."""
    if isinstance(row, dict) and {*map(type, row.values())} == {str}:
        return None
    marks = _marks(row)
    return json.dumps(marks, ensure_ascii=False) if marks else None


def _marks(value: object) -> Any:
    if isinstance(value, Cell):
        return value.decimal
    items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    return {str(key): mark for key, item in items if type(item) is not str and (mark := _marks(item))}


def with_marks(row: Any, marks: str | None) -> Any:
    """Undoes the loss of the marks when the row became JSON. `marks` is what `marks_of` gave."""
    return _marked(row, json.loads(marks), "row") if marks else row


def _marked(value: Any, marks: Any, column: str) -> Any:
    if isinstance(marks, str):
        return Cell(value, column, marks) if isinstance(value, str) else value
    if isinstance(value, list):
        return [_marked(item, marks.get(str(n), {}), column) for n, item in enumerate(value)]
    if isinstance(value, dict):
        value |= {key: _marked(value[key], marks[key], key) for key in marks.keys() & value.keys()}
    return value
