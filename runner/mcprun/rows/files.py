"""Reading a file of rows, one row at a time."""

import io
import json
from collections.abc import Callable, Collection, Iterator
from functools import partial
from itertools import repeat
from pathlib import Path
from typing import Any, NoReturn, TextIO

from mcprun.errors import JobError, SourceLocation, how_to_install
from mcprun.parsing.documents import json_syntax_problem, parse_yaml, unique_keys
from mcprun.parsing.files import MAX_FILE_BYTES, detect_encoding, read_bytes
from mcprun.parsing.values import from_json, infer_types
from mcprun.rows import MAX_ROW_FILE_BYTES, WORKBOOK_SUFFIXES, Rows
from mcprun.rows.decimals import mark_decimals, with_decimal_marks
from mcprun.rows.tables import MAX_ROW_LENGTH, TOO_LONG, read_table

MAX_JSON_LIST_BYTES = 100_000_000  # bytes, since it is parsed whole
MAX_LINES = 5_000_000

_MAX_BYTES = {  # by the suffix of each text format
    **dict.fromkeys((".csv", ".tsv", ".txt", ".jsonl", ".ndjson"), MAX_ROW_FILE_BYTES),
    ".json": MAX_JSON_LIST_BYTES,
    **dict.fromkeys((".yaml", ".yml"), MAX_FILE_BYTES),
}
_BOM = "\ufeff"
_OTHER_WORKBOOKS = (".xls", ".xlsb", ".ods", ".numbers", ".et")


def read_rows(
    path: Path,
    wanted: Collection[str],
    named_at: SourceLocation,
    note: Callable[[str], None],
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    hidden_rows: str | None = None,
) -> Rows:
    if path.name.lower().endswith(WORKBOOK_SUFFIXES):
        try:
            from mcprun.rows.workbooks import read_workbook
        except ImportError:
            raise JobError(named_at, f"reading xlsx is not installed; {how_to_install('xlsx')}") from None
        yield from read_workbook(path, wanted, named_at, note, sheet, hidden_rows)
        return
    if (suffix := path.suffix.lower()) not in _MAX_BYTES:
        fix = f"use a {', '.join(_MAX_BYTES)} or .xlsx file"
        saved = ", which a spreadsheet makes with Save As" if suffix in _OTHER_WORKBOOKS else ""
        raise JobError(named_at, f'cannot take rows from "{path.name}"; {fix}{saved}')
    data = read_bytes(path, named_at, _MAX_BYTES[suffix])
    if max(data.count(b"\n"), data.count(b"\r")) > MAX_LINES:
        problem = f"this file has over {MAX_LINES:,} lines; split it among several runs"
        raise JobError(SourceLocation(path), problem)
    if not encoding:
        fix = 'save it as UTF-8, or name its "encoding", as in each: {file: …, encoding: cp1252}'
        encoding = detect_encoding(data, path, fix_if_unclear=fix)
        if encoding.lower() not in ("ascii", "utf-8", "utf-8-sig"):
            note(f'{path} is read as {encoding}; if that is wrong, name its "encoding"')

    def open_text() -> TextIO:
        return io.TextIOWrapper(io.BytesIO(data), encoding)

    try:
        open_text()
    except LookupError:
        raise JobError(named_at, f'"{encoding}" is not an encoding; try utf-8, gb18030 or cp1252') from None
    try:
        yield from _parse_rows(open_text, path, wanted, note)
    except UnicodeError:
        raise JobError(SourceLocation(path), f"this is not {encoding} text; save it as UTF-8") from None


def _parse_rows(
    open_text: Callable[[], TextIO], path: Path, wanted: Collection[str], note: Callable[[str], None]
) -> Rows:
    suffix, text = path.suffix.lower(), open_text()
    if suffix == ".json":
        rows = _as_list(_parse_json(text.read().removeprefix(_BOM).rstrip() or "[]", path), path)
        yield from zip(repeat(SourceLocation(path)), mark_decimals(rows))
    elif suffix in (".yaml", ".yml"):
        document = parse_yaml(text.read().removeprefix(_BOM), path)
        rows = mark_decimals(infer_types(_as_list(document.value or [], path)))
        yield from ((document.place(number), row) for number, row in enumerate(rows))
    elif suffix in (".csv", ".tsv") or (suffix == ".txt" and wanted):  # Excel's "Unicode Text" is a table
        yield from read_table(lambda: _lines(open_text(), path), path, wanted, note)
    else:
        yield from with_decimal_marks(_row_per_line(text, path), lambda: _row_per_line(open_text(), path))


def _row_per_line(text: TextIO, path: Path) -> Rows:
    is_json = path.suffix.lower() != ".txt"
    for number, line in enumerate(_lines(text, path), 1):
        if line.strip():
            yield SourceLocation(path, number), _parse_json(line, path, number) if is_json else line.strip()


def _lines(text: TextIO, path: Path) -> Iterator[str]:
    for number, line in enumerate(iter(partial(text.readline, MAX_ROW_LENGTH + 1), ""), 1):
        if len(line) > MAX_ROW_LENGTH:
            raise JobError(SourceLocation(path, number), f"this line {TOO_LONG}")
        yield line.removeprefix(_BOM)  # where files were joined, each has brought its own


def _parse_json(text: str, path: Path, line: int | None = None) -> Any:
    place = SourceLocation(path, line)

    def refuse_constant(word: str) -> NoReturn:
        raise JobError(place, f"{word} is not a JSON value; write a number, or null")

    try:
        return from_json(text, object_pairs_hook=partial(unique_keys, place), parse_constant=refuse_constant)
    except json.JSONDecodeError as error:
        shape = "one row on each line" if line else "one list of rows"
        problem = f"{json_syntax_problem(error)} (the file must hold {shape})"
        raise JobError(SourceLocation(path, line or error.lineno), problem) from None
    except (RecursionError, ValueError):
        raise JobError(place, "a value is nested too deeply or too long; make it smaller") from None


def _as_list(value: object, path: Path) -> list[object]:
    if not isinstance(value, list):
        raise JobError(SourceLocation(path, 1), "the file must hold a list of rows, with nothing around it")
    return value
