"""Pruning: which runs may be erased, and erasing them in steps so short that other runs hardly wait."""

import json
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

from mcprun.errors import Busy, NotFound, StoreError
from mcprun.store.approval_links import remove_expired_links
from mcprun.store.database import connect, reports_folder
from mcprun.store.files import blob_folder
from mcprun.store.lineage import guards_writes, replaced_by
from mcprun.store.locks import run_lock
from mcprun.store.pending_writes import pending_writes
from mcprun.store.periods import keep_period
from mcprun.store.reader import Reader, open_reader
from mcprun.store.records import StoredRun
from mcprun.store.reserve import release_reserve

EVERY = -1  # as SQLite's LIMIT
ROWS_A_STEP = 20_000
PAGES_A_STEP = 2_000

_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE, sqlite3.SQLITE_IOERR_SHMSIZE)
_NO_ROOM_TO_PRUNE = "there is no room even to erase runs; free a few MB on that disk, and prune again"


def expired_runs(reader: Reader, job: str | None, older_than: float, keep: int) -> Iterator[StoredRun]:
    """The runs older than so many seconds, but not each job's latest `keep` or that of its last tick."""
    now, runs = datetime.now(UTC), reader.runs(EVERY, job)
    last_ticks = {run.job: run for run in sorted(runs, key=lambda run: run.tick or "") if run.tick}
    seen = Counter[tuple[str, bool]]()
    for run in runs:
        # Tests and partial runs do not push out whole runs.
        group = run.job, run.kind == "run" and not run.narrowed
        spared = seen[group] < keep or last_ticks.get(run.job) is run
        seen[group] += run.status != "skipped"  # or these could push out every run that did something
        age = (now - datetime.fromisoformat(run.ended_at or run.started_at)).total_seconds()
        if run.status != "running" and not spared and age >= older_than:
            yield run


def is_needed(reader: Reader, run: StoredRun) -> bool:
    """Whether a run is unfinished, waits for a person, or keeps a later run from repeating its writes."""
    if guards_writes(reader, run):
        return True
    if reader.frozen_job(run.id) is None or replaced_by(reader, run):  # nothing could go on with it
        return False
    return run.unfinished or any(not write.settled for write in pending_writes(reader, run.id))


def prune(home: Path, runs: Sequence[StoredRun]) -> int:
    """Erase these runs, and say how many. One that has been resumed or erased meanwhile is left alone."""
    erased, began = 0, datetime.now(UTC)
    try:
        with open_reader(home) as reader, connect(home) as db:
            db.execute("PRAGMA secure_delete = ON")  # only some builds of SQLite overwrite what they delete
            db.execute("PRAGMA synchronous = NORMAL")
            db.execute("PRAGMA temp_store = MEMORY")  # the temporary folder may be on the full disk too
            steps = _Steps(db, home)
            for run in runs:
                with suppress(Busy, NotFound), run_lock(home, run.id, wait=0):
                    if reader.run(run.id).ended_at == run.ended_at:
                        steps.write(partial(keep_period, db, reader, run))
                        _erase(steps, home, run.id)
                        erased += 1
            remove_expired_links(home)
            running = (run.started_at for run in reader.runs(EVERY) if run.status == "running")
            _sweep(db, steps, home, files_before=min(map(datetime.fromisoformat, running), default=began))
    except OSError as error:
        raise StoreError(home, error) from None
    return erased


def disk_use(home: Path) -> int:
    size = 0
    for path in (*home.glob("runs.db*"), *reports_folder(home).glob("*"), *blob_folder(home).glob("*")):
        with suppress(OSError):
            size += path.stat().st_size
    return size


class _Steps:
    """Deletes rows and frees pages a few at a time, and fewer where the disk has no room for a step's log."""

    def __init__(self, db: sqlite3.Connection, home: Path) -> None:
        self._db, self._home = db, home

    def delete(self, table: str, condition: str, *values: object) -> None:
        statement = (
            f"DELETE FROM {table} WHERE rowid IN (SELECT rowid FROM {table} WHERE {condition} LIMIT ?)"
        )
        self._repeat(lambda rows: self._db.execute(statement, (*values, rows)).rowcount == rows, ROWS_A_STEP)

    def write(self, step: Callable[[], object]) -> None:
        """Take one step that cannot be made smaller."""

        def once(_: int) -> bool:
            step()
            return False

        self._repeat(once, 1)

    def shrink_database(self) -> None:
        """Give the free pages back to the disk."""

        def free(pages: int) -> bool:
            (left,) = self._db.execute("PRAGMA freelist_count").fetchone()
            self._db.executescript(f"PRAGMA incremental_vacuum({pages})")
            return bool(0 < self._db.execute("PRAGMA freelist_count").fetchone()[0] < left)

        self._repeat(free, PAGES_A_STEP)
        self._empty_log()

    def _repeat(self, step: Callable[[int], bool], size: int) -> None:
        """Take steps of at most this size, for as long as `step` says that there is more to do."""
        more, log_is_empty = True, False
        while more:
            try:
                more, log_is_empty = step(size), False
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode not in _NO_ROOM:
                    raise
                if log_is_empty and size == 1:
                    raise StoreError(self._home, _NO_ROOM_TO_PRUNE) from None
                size = max(1, size // 4) if log_is_empty else size
                self._make_room()
                log_is_empty = True

    def _make_room(self) -> None:
        release_reserve(self._home)  # a run may have set it aside again
        # Overwriting a freed page takes a page of the log. `shrink_database` removes those pages anyway.
        self._db.execute("PRAGMA secure_delete = FAST")
        with suppress(sqlite3.OperationalError):  # the next step then fails, and says why
            self._empty_log()

    def _empty_log(self) -> None:
        (timeout,) = self._db.execute("PRAGMA busy_timeout").fetchone()
        self._db.execute("PRAGMA busy_timeout = 1000")  # it blocks writers while it waits for readers
        try:
            self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        finally:
            self._db.execute(f"PRAGMA busy_timeout = {timeout}")


def _erase(steps: _Steps, home: Path, run: str) -> None:
    """Erase a run, its frozen job first and its row last, so that half erased it cannot be resumed."""
    (reports_folder(home) / f"{run}.html").unlink(missing_ok=True)  # which makes room for the rest
    for table in "plans", "findings", "events", "cases", "servers", "batches", "decisions":
        steps.delete(table, "run_id = ?", run)
    steps.delete("sources", "source = ?", run)
    steps.delete("runs", "id = ?", run)


def _sweep(db: sqlite3.Connection, steps: _Steps, home: Path, files_before: datetime) -> None:
    """Drop what only the erased runs used, and give the space back."""
    used_texts = """
        SELECT part.value FROM events, json_each(data) AS part
        WHERE events.type IN ('started', 'tools_changed')
    """
    steps.delete("texts", f"hash NOT IN ({used_texts})")
    steps.delete("once", "event IS NULL")
    steps.delete("deliveries", "run_id NOT IN (SELECT id FROM runs)")
    # A job's own zone may still be in the month that UTC has left.
    month = f"{datetime.now(UTC) - timedelta(days=2):%Y-%m}"
    steps.delete("spending", "month < ? AND run_id NOT IN (SELECT id FROM runs)", month)
    _sweep_files(db, home, files_before)
    for draft in reports_folder(home).glob(".*.tmp"):
        if draft.stat().st_mtime < files_before.timestamp() - 3600:
            draft.unlink()
    steps.shrink_database()


def _sweep_files(db: sqlite3.Connection, home: Path, before: datetime) -> None:
    if not (kept := list(blob_folder(home).glob("*"))):
        return
    query = """
        SELECT json_extract(data, '$.files') FROM events
        WHERE type IN ('prompted', 'returned') AND json_array_length(data, '$.files')
    """
    used = {Path(file["path"]).name for (files,) in db.execute(query) for file in json.loads(files)}
    for path in kept:
        if path.name not in used and path.stat().st_mtime < before.timestamp():
            path.unlink()
