"""The queue of lines for `append` outputs, and moving them into their file exactly once.

A line is queued in the transaction that ends its case. To append, the file is copied to a draft, the lines
are added to that, and the draft is renamed over the file. Meanwhile the queued lines name the draft, so after
a kill they are in the file if and only if the draft is gone. The file itself is never asked, since a
spreadsheet may have rewritten it by then, or it may have been moved away.
"""

import hashlib
import os
import shutil
import sqlite3
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from mcprun.parsing.values import from_json
from mcprun.store.database import connect
from mcprun.store.locks import log_lock

_OF_LOG = "job = :job AND path = :path"
_IN_ORDER = "ORDER BY started_at, position"


def stored_path(job: str, file: Path) -> str:
    """What a log is queued under. A relative path still holds once the job has moved to another folder."""
    folder = Path(job).parent
    return str(file.relative_to(folder) if file.is_relative_to(folder) else file)


def queued_logs(home: Path, job: str) -> list[str]:
    with connect(home) as db:
        return [path for (path,) in db.execute("SELECT DISTINCT path FROM log_lines WHERE job = ?", (job,))]


class LogQueue:
    """The lines that one job has queued for one file."""

    def __init__(self, db: sqlite3.Connection, home: Path, job: str, path: str, file: Path) -> None:
        self._db, self._file, self._log = db, file, {"job": job, "path": path}
        digest = hashlib.sha256(os.fsencode(f"{home}\0{job}\0{path}")).hexdigest()[:16]
        self._draft = file.with_name(f".mcp-run-{digest}.append")

    def _execute(self, statement: str, **values: object) -> sqlite3.Cursor:
        return self._db.execute(statement, self._log | values)

    def records(self) -> Iterator[dict[str, Any]]:
        for (cells,) in self._execute(f"SELECT cells FROM log_lines WHERE {_OF_LOG} {_IN_ORDER}"):
            yield from_json(cells)

    def is_empty(self) -> bool:
        return not self._execute(f"SELECT 1 FROM log_lines WHERE {_OF_LOG} LIMIT 1").fetchall()

    def problems(self) -> tuple[int, str | None]:
        """How many lines have a cell that failed, and why one of them did."""
        query = f"SELECT count(problem), min(problem) FROM log_lines WHERE {_OF_LOG}"
        ((count, problem),) = self._execute(query).fetchall()
        return count, problem

    def settle(self) -> None:
        """Drop the lines whose draft has replaced the file, and put back those whose draft has not."""
        query = f"SELECT DISTINCT draft FROM log_lines WHERE {_OF_LOG} AND draft NOTNULL"
        for (name,) in self._execute(query).fetchall():
            lines, draft = f"{_OF_LOG} AND draft = :draft", self._file.with_name(name)
            if draft.exists():
                self._execute(f"UPDATE log_lines SET draft = NULL WHERE {lines}", draft=name)
                draft.unlink()
            else:
                self._execute(f"DELETE FROM log_lines WHERE {lines}", draft=name)

    def append(self, pieces: Iterable[bytes]) -> None:
        """Add the queued lines, encoded as `pieces`, to the file. They stay queued if this raises."""
        before = _version(self._file)
        if before and not (self._file.is_file() and os.access(self._file, os.W_OK)):
            raise OSError("it is not a plain file that may be written")
        self._draft.write_bytes(b"")
        _sync_folder(self._file.parent)
        self._execute(f"UPDATE log_lines SET draft = :draft WHERE {_OF_LOG}", draft=self._draft.name)
        try:
            if before:
                shutil.copymode(self._file, self._draft)
                shutil.copyfile(self._file, self._draft)
            with self._draft.open("ab") as draft:
                draft.writelines(pieces)
                draft.flush()
                os.fsync(draft.fileno())
            if _version(self._file) != before:
                raise OSError("another program changed it just now")
            self._draft.replace(self._file)
            _sync_folder(self._file.parent)
        finally:
            self.settle()


@contextmanager
def open_queue(home: Path, job: str, path: str, file: Path) -> Iterator[LogQueue]:
    """Lock the file against other jobs, and settle whatever a killed run was doing to it."""
    file.parent.mkdir(parents=True, exist_ok=True)
    with log_lock(home, file), _folder_lock(file.parent), connect(home) as db:
        db.execute("PRAGMA synchronous = FULL")
        db.execute("PRAGMA secure_delete = ON")
        queue = LogQueue(db, home, job, path, file)
        queue.settle()
        yield queue


def _version(file: Path) -> tuple[int, int, int] | None:
    try:
        status = file.stat()
    except FileNotFoundError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns


@contextmanager
def _folder_lock(folder: Path) -> Iterator[None]:
    """Keep out the jobs of other state folders too, where the file system can lock a folder."""
    with ExitStack() as stack:
        if sys.platform != "win32":
            import fcntl

            with suppress(OSError):
                fcntl.flock(stack.enter_context(_opened(folder)), fcntl.LOCK_EX)
        yield


def _sync_folder(folder: Path) -> None:
    with suppress(OSError), _opened(folder) as descriptor:  # Windows cannot open a folder
        os.fsync(descriptor)


@contextmanager
def _opened(folder: Path) -> Iterator[int]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)
