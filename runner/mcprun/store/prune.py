"""Pruning: which runs may be erased, and erasing them in steps so short that other runs hardly wait."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from mcprun.errors import Busy, NotFound, StoreError
from mcprun.store.database import connect, reports_folder
from mcprun.store.files import blob_folder
from mcprun.store.locks import run_lock
from mcprun.store.pending_writes import pending_writes
from mcprun.store.reader import Reader, open_reader
from mcprun.store.records import StoredRun

EVERY = -1  # as SQLite's LIMIT
ROWS_A_STEP = 20_000
PAGES_A_STEP = 2_000


def expired_runs(reader: Reader, job: str | None, older_than: float, keep: int) -> Iterator[StoredRun]:
    """Those older than so many seconds, apart from each job's latest `keep` and the run of its last tick."""
    now, runs = datetime.now(UTC), reader.runs(EVERY, job)
    last_ticks = {run.job: run for run in sorted(runs, key=lambda run: run.tick or "") if run.tick}
    seen = Counter[tuple[str, bool]]()
    for run in runs:
        group = (
            run.job,
            run.kind == "run" and not run.narrowed,
        )  # tests and partial runs do not push out whole runs
        spared = seen[group] < keep or last_ticks.get(run.job) is run
        seen[group] += run.status != "skipped"  # or these could push out every run that did something
        age = (now - datetime.fromisoformat(run.ended_at or run.started_at)).total_seconds()
        if run.status != "running" and not spared and age >= older_than:
            yield run


def is_needed(reader: Reader, run: StoredRun) -> bool:
    if reader.frozen_job(run.id) is None or reader.replaced_by(run):  # nothing could go on with it
        return False
    return run.unfinished or any(not write.settled for write in pending_writes(reader, run.id))


def prune(home: Path, runs: Sequence[StoredRun]) -> int:
    """Erase these runs, and say how many. One that has been resumed or erased meanwhile is left alone."""
    erased, began = 0, datetime.now(UTC)
    try:
        with open_reader(home) as reader, connect(home) as db:
            db.execute("PRAGMA secure_delete = ON")  # only some builds of SQLite overwrite what they delete
            db.execute("PRAGMA synchronous = NORMAL")
            for run in runs:
                with suppress(Busy, NotFound), run_lock(home, run.id, wait=0):
                    if reader.run(run.id).ended_at == run.ended_at:
                        _erase(db, home, run.id)
                        erased += 1
            running = (run.started_at for run in reader.runs(EVERY) if run.status == "running")
            _sweep(db, home, files_before=min(map(datetime.fromisoformat, running), default=began))
    except OSError as error:
        raise StoreError(home, error) from None
    return erased


def disk_use(home: Path) -> int:
    size = 0
    for path in (*home.glob("runs.db*"), *reports_folder(home).glob("*"), *blob_folder(home).glob("*")):
        with suppress(OSError):
            size += path.stat().st_size
    return size


def _erase(db: sqlite3.Connection, home: Path, run: str) -> None:
    """Erase a run, its frozen job first and its row last, so that half erased it cannot be resumed."""
    for table in "plans", "findings", "events", "cases", "servers":
        some = f"SELECT rowid FROM {table} WHERE run_id = ? LIMIT {ROWS_A_STEP}"
        while db.execute(f"DELETE FROM {table} WHERE rowid IN ({some})", (run,)).rowcount:
            pass
    (reports_folder(home) / f"{run}.html").unlink(missing_ok=True)
    db.execute("DELETE FROM runs WHERE id = ?", (run,))


def _sweep(db: sqlite3.Connection, home: Path, files_before: datetime) -> None:
    """Drop what only the erased runs used, and give the space back."""
    db.execute("""
        DELETE FROM texts WHERE hash NOT IN (
            SELECT part.value FROM events, json_each(data) AS part
            WHERE events.type IN ('started', 'tools_changed')
        )
    """)
    db.execute("DELETE FROM once WHERE event IS NULL")
    # A job's own zone may still be in the month that UTC has left.
    month = f"{datetime.now(UTC) - timedelta(days=2):%Y-%m}"
    db.execute("DELETE FROM spending WHERE month < ? AND run_id NOT IN (SELECT id FROM runs)", (month,))
    _sweep_files(db, home, files_before)
    for draft in reports_folder(home).glob(".*.tmp"):
        if draft.stat().st_mtime < files_before.timestamp() - 3600:
            draft.unlink()
    for _ in range(0, db.execute("PRAGMA freelist_count").fetchone()[0], PAGES_A_STEP):
        db.executescript(f"PRAGMA incremental_vacuum({PAGES_A_STEP})")
    db.execute("PRAGMA busy_timeout = 1000")  # it blocks writers while it waits for readers
    db.execute("PRAGMA wal_checkpoint(TRUNCATE)")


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
