"""Reading a file of rows, one row at a time."""

import io
import json
from collections.abc import Callable, Collection, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NoReturn, TextIO

from mcprun.errors import JobError, SourceLocation
from mcprun.parsing.documents import json_syntax_problem, parse_yaml
from mcprun.parsing.files import MAX_FILE_BYTES, detect_encoding, read_bytes
from mcprun.parsing.values import from_json, infer_types
from mcprun.rows.tables import MAX_ROW_LENGTH, TOO_LONG, read_table
from mcprun.rows.workbooks import WORKBOOK_SUFFIXES, read_workbook

MAX_ROW_FILE_BYTES = 500_000_000  # bytes
MAX_JSON_LIST_BYTES = 100_000_000  # bytes, since it is parsed whole
MAX_LINES = 5_000_000

Rows = Iterator[tuple[SourceLocation, object]]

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
        data = read_bytes(path, named_at, MAX_ROW_FILE_BYTES)
        yield from read_workbook(data, path, wanted, named_at, sheet=sheet, hidden_rows=hidden_rows)
        return
    if (suffix := path.suffix.lower()) not in _READERS:
        fix = f"use a {', '.join(_READERS)} or .xlsx file"
        saved = ", which a spreadsheet makes with Save As" if suffix in _OTHER_WORKBOOKS else ""
        raise JobError(named_at, f'cannot take rows from "{path.name}"; {fix}{saved}')
    reader, largest = _READERS[suffix]
    data = read_bytes(path, named_at, largest)
    if max(data.count(b"\n"), data.count(b"\r")) > MAX_LINES:
        raise JobError(
            SourceLocation(path), f"this file has over {MAX_LINES:,} lines; split it among several runs"
        )
    if not encoding:
        encoding = detect_encoding(data, path)
        if encoding.lower() not in ("ascii", "utf-8", "utf-8-sig"):
            note(f'{path} is read as {encoding}; if that is wrong, name its "encoding"')
    try:
        text = io.TextIOWrapper(io.BytesIO(data), encoding)
    except LookupError:
        raise JobError(named_at, f'"{encoding}" is not an encoding; try utf-8, gb18030 or cp1252') from None
    try:
        yield from reader(text, path, wanted)
    except UnicodeError:
        raise JobError(SourceLocation(path), f"this is not {encoding} text; save it as UTF-8") from None


def _lines(text: TextIO, path: Path) -> Iterator[str]:
    for number, line in enumerate(iter(partial(text.readline, MAX_ROW_LENGTH + 1), ""), 1):
        if len(line) > MAX_ROW_LENGTH:
            raise JobError(SourceLocation(path, number), f"this line {TOO_LONG}")
        yield line.removeprefix(_BOM)  # where files were joined, each has brought its own


def _json(text: str, path: Path, line: int | None = None) -> Any:
    place = SourceLocation(path, line)

    def once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if key in found:
                raise JobError(place, f'"{key}" is set twice in a row; remove one')
            found[key] = value
        return found

    def no_number(word: str) -> NoReturn:
        raise JobError(place, f"{word} is not a JSON value; write a number, or null")

    try:
        return from_json(text, object_pairs_hook=once, parse_constant=no_number)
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


def _read_table(text: TextIO, path: Path, wanted: Collection[str]) -> Rows:
    return read_table(_lines(text, path), path, wanted)


def _read_json(text: TextIO, path: Path, _: Collection[str]) -> Rows:
    place = SourceLocation(path)
    for row in _as_list(_json(text.read().removeprefix(_BOM).rstrip() or "[]", path), path):
        yield place, row


def _read_jsonl(text: TextIO, path: Path, _: Collection[str]) -> Rows:
    for number, line in enumerate(_lines(text, path), 1):
        if line.strip():
            yield SourceLocation(path, number), _json(line, path, number)


def _read_text(text: TextIO, path: Path, wanted: Collection[str]) -> Rows:
    """Excel's "Unicode Text" is a table. Where the task names no column, each line is a row."""
    if wanted:
        return _read_table(text, path, wanted)
    lines = enumerate(map(str.strip, _lines(text, path)), 1)
    return ((SourceLocation(path, number), line) for number, line in lines if line)


def _read_yaml(text: TextIO, path: Path, _: Collection[str]) -> Rows:
    document = parse_yaml(text.read().removeprefix(_BOM), path)
    for number, row in enumerate(_as_list(document.value or [], path)):
        yield document.place(number), infer_types(row)


_READERS: dict[str, tuple[Callable[[TextIO, Path, Collection[str]], Rows], int]] = {
    ".csv": (_read_table, MAX_ROW_FILE_BYTES),
    ".tsv": (_read_table, MAX_ROW_FILE_BYTES),
    ".txt": (_read_text, MAX_ROW_FILE_BYTES),
    ".json": (_read_json, MAX_JSON_LIST_BYTES),
    ".jsonl": (_read_jsonl, MAX_ROW_FILE_BYTES),
    ".ndjson": (_read_jsonl, MAX_ROW_FILE_BYTES),
    ".yaml": (_read_yaml, MAX_FILE_BYTES),
    ".yml": (_read_yaml, MAX_FILE_BYTES),
}
