"""Taking runs out of the store, in steps so short that runners beside it hardly wait."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

from mcprun.store import blobs
from mcprun.store.database import StoreError, connected, reports_folder

ROWS_A_STEP = 20_000
PAGES_A_STEP = 2_000


class Eraser:
    def __init__(self, db: sqlite3.Connection, home: Path) -> None:
        self._db, self._home = db, home

    def erase(self, run: str) -> None:
        """Its plan goes first and its row last. Half erased, it cannot be resumed, and is pruned again."""
        for table in "plans", "findings", "events", "cases", "servers":
            some = f"SELECT rowid FROM {table} WHERE run_id = ? LIMIT {ROWS_A_STEP}"
            while self._db.execute(f"DELETE FROM {table} WHERE rowid IN ({some})", (run,)).rowcount:
                pass
        (reports_folder(self._home) / f"{run}.html").unlink(missing_ok=True)
        self._db.execute("DELETE FROM runs WHERE id = ?", (run,))

    def sweep(self, files_before: datetime) -> None:
        """Drop what only the erased runs used, and give the space back."""
        self._db.execute("""
            DELETE FROM texts WHERE hash NOT IN (
                SELECT part.value FROM events, json_each(data) AS part WHERE events.type = 'started'
            )
        """)
        self._db.execute("DELETE FROM once WHERE event IS NULL")
        # A job's own zone may still be in the month that UTC has left.
        month = f"{datetime.now(UTC) - timedelta(days=2):%Y-%m}"
        self._db.execute(
            "DELETE FROM spending WHERE month < ? AND run_id NOT IN (SELECT id FROM runs)", (month,)
        )
        self._sweep_files(files_before)
        for draft in reports_folder(self._home).glob(".*.tmp"):
            if draft.stat().st_mtime < files_before.timestamp() - 3600:
                draft.unlink()
        for _ in range(0, self._db.execute("PRAGMA freelist_count").fetchone()[0], PAGES_A_STEP):
            self._db.executescript(f"PRAGMA incremental_vacuum({PAGES_A_STEP})")
        self._db.execute("PRAGMA busy_timeout = 1000")  # it blocks writers while it waits for readers
        self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def _sweep_files(self, before: datetime) -> None:
        if not (kept := list(blobs.folder(self._home).glob("*"))):
            return
        query = """
            SELECT json_extract(data, '$.files') FROM events
            WHERE type IN ('prompted', 'returned') AND json_array_length(data, '$.files')
        """
        used = {Path(file["path"]).name for (files,) in self._db.execute(query) for file in json.loads(files)}
        for path in kept:
            if path.name not in used and path.stat().st_mtime < before.timestamp():
                path.unlink()


@contextmanager
def open_eraser(home: Path) -> Iterator[Eraser]:
    try:
        with connected(home) as db:
            db.execute("PRAGMA secure_delete = ON")  # only some builds of SQLite overwrite what they delete
            db.execute("PRAGMA synchronous = NORMAL")
            yield Eraser(db, home)
    except OSError as error:
        raise StoreError(home, error) from None
