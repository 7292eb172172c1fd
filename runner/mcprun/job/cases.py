"""Turning tasks and their rows into cases. Every row is tried here, so none fails halfway through a run."""

import hashlib
import json
import re
import sqlite3
import tempfile
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import astuple
from itertools import islice
from json.encoder import encode_basestring_ascii

from mcprun.errors import JobError, SourceLocation, suggestion
from mcprun.job.plan import Case, Task
from mcprun.parsing.documents import MAX_DEPTH
from mcprun.parsing.values import is_nested_deeper, to_json
from mcprun.rows import Row, as_row, normalize_column
from mcprun.rows.decimals import marks_of
from mcprun.rows.python_literals import from_python
from mcprun.rows.tables import MAX_ROW_LENGTH, TOO_LONG
from mcprun.secrets import NO_SECRETS, Redactor
from mcprun.templating.sandbox import as_text
from mcprun.templating.template import Scope, Template

LocatedRow = tuple[SourceLocation, object]
EMPTY_LIST_REASON = 'the list that it takes its rows "from" is empty'
_HOLDS_SECRET = (
    "holds a secret that this job uses, and rows are stored and shown as they are; "
    "take it out of the row, or change the secret"
)
_ROUNDED = re.compile(r"[1-9]([.,][0-9]+)?E\+(1[1-9]|2[01])")  # Excel does this to codes of 12 to 22 digits
_PRINTED_CELL = re.compile(r"""\{\{ *row(?:\.\w+|\["[^"\\]*"\]|\['[^'\\]*'\]) *\}\}""")
_JINJA = re.compile(r"\{[{%#]")
_SHORT_ROW = 10_000  # characters; to print its cells cannot pass the limit on a template's text


class CaseBuffer:
    """A job's cases, kept on disk once there are many."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(1 << 20)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self.hash, self._count = hashlib.sha256(), 0

    def __len__(self) -> int:
        return self._count

    def extend(self, cases: Iterable[Case]) -> None:
        for case in cases:
            line = f"[{_quoted(case.task)}, {_quoted(case.key)}, {_quoted(case.row_json)}]\n".encode()
            self.hash.update(line)  # without the marks, which follow from the rows
            if case.decimal_marks:
                line = json.dumps(astuple(case)).encode() + b"\n"
            self._file.write(line)
            self._count += 1

    def __iter__(self) -> Iterator[Case]:
        offset = 0
        while True:  # each reader keeps its own offset, since a job may be run twice at once
            self._file.seek(offset)
            if not (line := self._file.readline()):
                return
            offset += len(line)
            yield Case(*json.loads(line))


def _quoted(text: str | None) -> str:
    """The same as `json.dumps`, at a fraction of its cost."""
    return "null" if text is None else encode_basestring_ascii(text)


def used_columns(task: Task) -> set[str]:
    names = (name for template in task.templates() for name in template.mentions)
    return {name[1] for name in names if name[0] == "row" and len(name) > 1}


def row_cases(
    task: Task, rows: Iterable[LocatedRow], scope: Scope, redactor: Redactor, limit: int | None
) -> Iterator[Case]:
    required = (item for template in task.templates() for item in template.requires.items())
    unseen = {name[1]: place for name, place in required if name[0] == "row" and len(name) > 1}
    uses_whole_row = any(("row",) in template.mentions for template in task.templates())
    used = None if uses_whole_row else {"id", *map(normalize_column, used_columns(task))}
    renderer, number, row = _RowRenderer(task, scope), 0, None
    with closing(sqlite3.connect("", check_same_thread=False)) as db:  # on disk once it is large
        keys = db.execute("CREATE TABLE keys (key TEXT PRIMARY KEY) WITHOUT ROWID")
        for number, (place, value) in enumerate(
            islice((one for one in rows if one[1] is not None), limit), 1
        ):
            row, stored, columns = _stored_row(value, number, place)
            redactor.keep(stored)
            if any(redactor.own.spans(stored)):
                raise JobError(place, f"row {number}: {_secret_cell(row, redactor)} {_HOLDS_SECRET}")
            if "E+" in stored and (problem := _rounded_code(row, used)):
                raise JobError(place, f"row {number}: {problem}")
            if unseen and isinstance(row, Row):
                unseen = {column: at for column, at in unseen.items() if column not in row}
            try:
                key = renderer.checked_key(number, row, columns)
            except JobError as error:
                missing = [column for column in unseen if f"'{column}' is undefined" in error.problem]
                problem = _no_column(missing[0], row) if missing else error.problem
                raise JobError(error.where, f"row {number} ({place}): {problem}") from None
            if any(redactor.own.spans(key)):
                raise JobError(place, f"row {number}: its key {_HOLDS_SECRET}")
            if not (key and keys.execute("INSERT OR IGNORE INTO keys VALUES (?)", (key,)).rowcount):
                problem = f'an earlier row has the key "{key}" too' if key else "its key is blank"
                raise JobError(place, f'row {number}: {problem}; fix the row, or give the task another "key"')
            yield Case(task.id, key, stored, decimal_marks=marks_of(row))
    if number and unseen and not limit:
        column, place = unseen.popitem()
        raise JobError(place, _no_column(column, row))


def _stored_row(value: object, number: int, place: SourceLocation) -> tuple[object, str, tuple[str, ...]]:
    """The row, its JSON, and its columns if it is short and all its cells are text, as in a table."""
    if isinstance(value, dict) and set(map(type, value.values())) == {str}:
        stored = to_json(value)
        if len(stored) <= _SHORT_ROW and NO_SECRETS.text(stored) == stored:
            return Row(value), stored, tuple(value)
    if is_nested_deeper(MAX_DEPTH, value):
        raise JobError(place, f"row {number} goes past {MAX_DEPTH} levels; make it flatter")
    row = as_row(NO_SECRETS.data(value))
    if len(stored := to_json(row)) > MAX_ROW_LENGTH:
        raise JobError(place, f"row {number} {TOO_LONG}")
    return row, stored, ()


class _RowRenderer:
    """Tries a task's templates on its rows. One that only prints cells is tried once for the same columns."""

    def __init__(self, task: Task, scope: Scope) -> None:
        self._task, self._scope, self._all = task, scope, list(_renderings(task))
        self._by_cell = [render for render, depends_on_cells in self._all if depends_on_cells]
        self._columns: tuple[str, ...] = ()  # of the last row on which all were tried
        self._has_id = False

    def checked_key(self, number: int, row: object, columns: tuple[str, ...]) -> str:
        """Returns the row's key. Raises `JobError`."""
        task, scope = self._task, {**self._scope, "row": row}
        is_known = bool(columns) and columns == self._columns
        is_numbered = is_known and not (task.key or self._has_id)
        key = str(number) if is_numbered else NO_SECRETS.text(_key(task, number, scope))
        if _is_chosen(task, scope):
            for render in self._by_cell if is_known else (render for render, _ in self._all):
                render(scope)
            if not is_known:
                self._columns, self._has_id = columns, isinstance(row, Row) and "id" in row
        return key


def rows_from(task: Task, scope: Scope) -> list[object]:
    assert task.rows_from
    rows = task.rows_from.value(scope, rows=True)
    is_data = any(name[::2] == ("tasks", "data") for name in task.rows_from.mentions)
    if is_data and isinstance(rows, str) and re.match(r"\s*\[\s*\{'", rows):  # as postgres-mcp prints them
        try:
            rows = from_python(rows)
        except ValueError as error:
            raise JobError(task.rows_from.place, str(error)) from None
    if not isinstance(rows, list):
        problem = f'"from" must give a list, and gave {str(as_text(rows))[:80]!r}'
        fix = "; read such text with from_csv, from_markdown or from_python" if isinstance(rows, str) else ""
        raise JobError(task.rows_from.place, problem + fix)
    return [row for row in rows if row is not None]


def _secret_cell(row: object, redactor: Redactor) -> str:
    cells = row.items() if isinstance(row, Row) else ()
    return next((f'"{column}"' for column, cell in cells if any(redactor.own.spans(to_json(cell)))), "it")


def _rounded_code(row: object, used: set[str] | None) -> str | None:
    """Finds a code that a spreadsheet has rounded. Many an export has one in a column that is not `used`."""
    for column, cell in row.items() if isinstance(row, Row) else [("row", row)]:
        is_rounded = isinstance(cell, str) and _ROUNDED.fullmatch(cell)
        if is_rounded and (used is None or normalize_column(column) in used):
            return (
                f'"{column}" is {cell}, a long number whose last digits a spreadsheet has dropped; '
                "export it again with that column as text, or write the number out"
            )
    return None


def _no_column(column: str, row: object) -> str:
    if not isinstance(row, Row):
        return f'"row.{column}" is undefined; this row is a single value, so write {{{{ row }}}}'
    return f'"row.{column}" is undefined; {suggestion(normalize_column(column), row)}'


def _key(task: Task, number: int, scope: Scope) -> str:
    if task.key:
        return task.key.text(scope).strip()
    row = scope["row"]
    if task.spec.once and not (isinstance(row, Row) and "id" in row):
        # A row's number would name another row as soon as one is added above it.
        raise JobError(task.place, '"once" needs a stable key for each row; add an "id" column, or a "key"')
    return str(as_text(row.get("id", number)) if isinstance(row, Row) else number).strip()


def check_rendering(task: Task, scope: Scope) -> None:
    """Render whatever does not wait for another task's results."""
    for render, _ in _renderings(task) if _is_chosen(task, scope) else ():
        render(scope)


def _is_chosen(task: Task, scope: Scope) -> bool:
    return not task.when or (not task.when.uses("tasks") and task.when.is_true(scope))


def _renderings(task: Task) -> Iterator[tuple[Callable[[Scope], object], bool]]:
    """Each rendering that waits for no results, and whether the text of a cell may make it fail."""
    for call in task.calls:
        if not (call.uses("tasks") or call.uses("calls")):
            yield call.arguments, not all(map(_only_prints_cells, call.templates))
    for prompt in task.prompts:
        if not any(template.uses("tasks") for template in prompt.templates()):
            may_be_blank = any(not _PRINTED_CELL.sub("", one.source).strip() for one in prompt.templates())
            yield prompt.text, may_be_blank or not all(map(_only_prints_cells, prompt.templates()))
    for attachment in task.attachments:
        if not attachment.name.uses("tasks"):
            yield attachment.name.text if attachment.server else attachment.path, attachment.name.uses("row")
    if not task.system.uses("tasks"):
        yield task.system.text, not _only_prints_cells(task.system)
    for part in task.row_tools, task.expect:
        if part and not any(template.uses("tasks") for template in part.templates):
            yield part.render, any(template.uses("row") for template in part.templates)


def _only_prints_cells(template: Template) -> bool:
    """Whether it does nothing with a row but print its cells as they are."""
    return not (template.uses("row") and _JINJA.search(_PRINTED_CELL.sub("", template.source)))
