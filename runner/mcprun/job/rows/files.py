"""Reading a file of rows, one row at a time."""

import codecs
import json
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Any, TextIO

from mcprun.job.errors import JobError, Place
from mcprun.job.rows.tables import read_table
from mcprun.job.rows.workbooks import read_workbook
from mcprun.job.scalars import from_json, typed
from mcprun.job.spec.job import Each
from mcprun.job.yamlfile import parse_yaml, unreadable

Rows = Iterator[tuple[Place, object]]


def read_rows(
    path: Path, each: Each, wanted: Collection[str], named_at: Place, notice: Callable[[str], None]
) -> Rows:
    try:
        if path.suffix.lower() == ".xlsx":
            yield from read_workbook(path, each.sheet, wanted, named_at)
            return
        if (reader := _READERS.get(path.suffix.lower())) is None:
            raise JobError(
                named_at, f'cannot take rows from "{path.name}"; use a {", ".join(_READERS)} or .xlsx file'
            )
        encoding = each.encoding or _detect(path.read_bytes(), path)
        if not each.encoding and encoding.lower() not in ("ascii", "utf-8", "utf-8-sig"):
            notice(f'{path} is read as {encoding}; if that is wrong, name its "encoding"')
        with path.open(encoding="utf-8-sig" if _is_utf8(encoding, named_at) else encoding) as text:
            yield from reader(text, path, wanted)
    except OSError as error:
        raise unreadable(path, named_at, error) from None
    except UnicodeError:
        raise JobError(Place(path), f"this is not {encoding} text; save it as UTF-8") from None


def decode(data: bytes, path: Path) -> str:
    return data.decode(_detect(data, path), "replace").replace("\r\n", "\n")


def _detect(data: bytes, path: Path) -> str:
    import chardet

    era = chardet.EncodingEra.MODERN_WEB
    found = chardet.detect(data, encoding_era=era, max_bytes=len(data) or 1, prefer_superset=False)
    if found["encoding"] is None:
        raise JobError(Place(path), "this does not look like text; save it as UTF-8")
    return found["encoding"]


def _is_utf8(encoding: str, named_at: Place) -> bool:
    try:
        "".encode(encoding)
    except LookupError:
        raise JobError(named_at, f'"{encoding}" is not an encoding; try utf-8, gb18030 or cp1252') from None
    return codecs.lookup(encoding).name == "utf-8"


def _json(text: str, path: Path, line: int | None = None) -> Any:
    def once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(found := dict(pairs)) < len(pairs):
            keys = [key for key, _ in pairs]
            raise JobError(
                Place(path, line), f'"{max(keys, key=keys.count)}" is set twice in a row; remove one'
            )
        return found

    try:
        return from_json(text, object_pairs_hook=once)
    except json.JSONDecodeError as error:
        shape = "one row on each line" if line else "one list of rows"
        problem = f"this is not valid JSON: {error.msg}; the file must hold {shape}"
        raise JobError(Place(path, line or error.lineno), problem) from None
    except (RecursionError, ValueError):
        raise JobError(
            Place(path, line), "a value is nested too deeply or too long; make it smaller"
        ) from None


def _as_list(value: object, path: Path) -> list[object]:
    if not isinstance(value, list):
        raise JobError(Place(path, 1), "the file must hold a list of rows, with nothing around it")
    return value


def _read_json(text: TextIO, path: Path, _: Collection[str]) -> Rows:
    for row in _as_list(_json(text.read().rstrip() or "[]", path), path):
        yield Place(path), row


def _read_jsonl(text: TextIO, path: Path, _: Collection[str]) -> Rows:
    for number, line in enumerate(text, 1):
        if line.strip():
            yield Place(path, number), _json(line, path, number)


def _read_text(text: TextIO, path: Path, wanted: Collection[str]) -> Rows:
    """Excel's "Unicode Text" is a table. Where the task names no column, each line is a row."""
    if wanted:
        return read_table(text, path, wanted)
    return ((Place(path, number), line.strip()) for number, line in enumerate(text, 1) if line.strip())


def _read_yaml(text: TextIO, path: Path, _: Collection[str]) -> Rows:
    document = parse_yaml(text.read(), path)
    for number, row in enumerate(_as_list(document.value or [], path)):
        yield document.place(number), typed(row)


_READERS: dict[str, Callable[[TextIO, Path, Collection[str]], Rows]] = {
    ".csv": read_table,
    ".tsv": read_table,
    ".txt": _read_text,
    ".json": _read_json,
    ".jsonl": _read_jsonl,
    ".ndjson": _read_jsonl,
    ".yaml": _read_yaml,
    ".yml": _read_yaml,
}
