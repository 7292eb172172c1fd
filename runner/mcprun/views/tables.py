"""Cases as the lines of a CSV or JSON Lines file, and the layout of such a file that is appended to."""

import codecs
import csv
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

from mcprun.errors import JobError, SourceLocation
from mcprun.job.outputs import RESULT_COLUMNS
from mcprun.parsing.files import detect_encoding
from mcprun.parsing.values import from_json, to_json
from mcprun.store.records import StoredCase
from mcprun.templating.outputs import csv_cell
from mcprun.templating.template import Scope, Template
from mcprun.views.stages import Stages
from mcprun.views.summary import SPENDING

Record = Mapping[str, Any]  # a line's values, by heading
Cases = Callable[[], Iterable[StoredCase]]

BOM = "\ufeff"  # without it, Excel reads a CSV file in the system's code page

_MAX_HEADER = 100_000  # characters
_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


def cases_table(
    cases: Cases, format: str, *, spending: bool = False, stages: Stages | None = None
) -> Iterator[str]:
    """The cases as CSV or JSON Lines. For CSV they are read twice, since rows may differ in their columns."""
    results = ("task", *RESULT_COLUMNS, *SPENDING) if spending else RESULT_COLUMNS
    own = ("case", *results, *(stages.columns if stages else ()))
    records = (case_record(case, own, stages) for case in cases())
    if format == "jsonl":
        return TableLayout(False, newline="\n").lines((), records)
    columns, any_output = dict[str, None](), False
    for case in cases():
        columns |= dict.fromkeys(row_columns(case.case.row, own))
        any_output |= case.output is not None
    return TableLayout(True).lines(case_header(columns, own, has_output=any_output), records)


def case_header(of_rows: Iterable[str], own: tuple[str, ...], *, has_output: bool) -> list[str]:
    """The headings of `case_record`, given those that the rows have."""
    return ["case", *of_rows, *(name for name in own[1:] if name != "output" or has_output)]


def case_record(case: StoredCase, own: tuple[str, ...], stages: Stages | None = None) -> dict[str, Any]:
    trial = stages.of(case) if stages else {}
    results = {name: getattr(case, name) for name in own[1:] if name not in trial} | trial
    results["output"] = case.output and from_json(case.output)
    return {"case": case.id, **row_columns(case.case.row, own), **results}


def row_columns(row: object, taken: tuple[str, ...]) -> dict[str, Any]:
    """A row's values by heading. One whose name is `taken` becomes `row.NAME`."""
    if not isinstance(row, dict):
        return {} if row is None else {"row": row}
    return {f"row.{name}" if name.casefold() in taken else name: value for name, value in row.items()}


def column_values(columns: Mapping[str, Template], scope: Scope) -> tuple[Record, list[JobError]]:
    """A case's line, and the errors of the cells that have been left empty."""
    record, errors = dict[str, Any](), []
    for heading, column in columns.items():
        try:
            record[heading] = _plain(column.value(scope))
        except JobError as error:
            record[heading] = None
            errors.append(error)
    return record, errors


def _plain(value: Any) -> Any:
    """The value as JSON can hold it. A date becomes the text that a template would print."""
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    return value if isinstance(value, str | int | float | None) else str(value)


@dataclass(frozen=True)
class TableLayout:
    """How a table's file is written. A spreadsheet that saves it again may change any of this."""

    is_csv: bool
    header: Sequence[str] | None = None  # as in the file, if that has one
    encoding: str = "utf-8"
    delimiter: str = ","
    newline: str = "\r\n"
    opening: str = ""  # what must come first: the mark of a new file, or the newline that an old one lacks

    @classmethod
    def new(cls, path: Path) -> "TableLayout":
        return cls(True, opening=BOM) if path.suffix.lower() == ".csv" else cls(False, newline="\n")

    @classmethod
    def of(cls, path: Path) -> "TableLayout":
        """The layout of the file as it is now. Raises `JobError` or `OSError`."""
        new = cls.new(path)
        if not path.is_file() or not path.stat().st_size:
            return new
        with path.open("rb") as file:
            encoding = _encoding(file, path)
            file.seek(-min(2 if encoding.startswith("utf-16") else 1, path.stat().st_size), os.SEEK_END)
            is_ended = file.read().decode(encoding, "replace") in ("\n", "\r")
        with path.open(encoding=encoding, errors="replace", newline="") as text:
            start = text.read(_MAX_HEADER).removeprefix(BOM)
        if not start.strip():
            return cls(new.is_csv, None, encoding, newline=new.newline)
        newline = next((one for one in ("\r\n", "\n", "\r") if one in start), new.newline)
        opening = "" if is_ended else newline
        if not new.is_csv:
            return cls(False, None, encoding, newline=newline, opening=opening)
        lines = start.lstrip("\r\n").splitlines(keepends=True)
        headers = {one: next(csv.reader(lines, delimiter=one)) for one in ",;\t"}
        delimiter = max(headers, key=lambda one: len(headers[one]))
        header = headers[delimiter]
        while header and not header[-1]:  # Excel pads every line to the longest
            header.pop()
        return cls(True, list(map(_heading, header)), encoding, delimiter, newline, opening)

    def lines(self, header: Sequence[str], records: Iterable[Record]) -> Iterator[str]:
        """What to add to the file for these records."""
        yield self.opening
        if self.is_csv and self.header is None:
            yield self._line(header)
        for record in records:
            yield self._line(map(record.get, header)) if self.is_csv else to_json(record) + self.newline

    def _line(self, values: Iterable[Any]) -> str:
        # A blank line would be read as no row at all.
        return (self.delimiter.join(map(csv_cell, values)) or '""') + self.newline


def _heading(cell: str) -> str:
    """A heading without the quote that `csv_cell` puts before what looks like a formula."""
    return cell[1:] if cell.startswith("'") and csv_cell(cell[1:]).lstrip('"').startswith("'") else cell


def _encoding(file: BinaryIO, path: Path) -> str:
    """The file's encoding. Excel's plain CSV has no mark, and is in the system's code page."""
    start = file.read(3)
    for mark, encoding in _MARKS.items():
        if start.startswith(mark):
            return encoding
    file.seek(0)
    sample = b"".join(islice((line for line in file if not line.isascii()), 200))
    try:
        sample.decode()
    except UnicodeDecodeError:
        encoding = codecs.lookup(detect_encoding(sample, path)).name
        if encoding.startswith("utf"):
            raise JobError(SourceLocation(path), "its encoding is mixed; save it as CSV UTF-8") from None
        return encoding
    return "utf-8"
