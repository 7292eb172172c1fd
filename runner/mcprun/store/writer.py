"""The one writer. Rows gather for a moment and go to disk together, in one synced transaction."""

import asyncio
import sqlite3
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from itertools import chain
from pathlib import Path

import aiosqlite

from mcprun.batching import Batcher
from mcprun.errors import StoreError
from mcprun.store.database import lock_wait, prepare_database
from mcprun.store.reserve import MIN_BYTES, reserve_size, resize_reserve

MAX_WAITING = 5_000  # rows; past this, no new case starts
ROWS_A_STATEMENT = 200
_DATABASE_BYTES = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"

Values = Sequence[object]


class Writer:
    """Queues the rows of every run in this process, and commits them in batches."""

    def __init__(self, home: Path, db: aiosqlite.Connection, give_up: asyncio.Event) -> None:
        self.home, self._db, self._give_up = home, db, give_up
        self._waiting: defaultdict[str, list[Values]] = defaultdict(list)
        self._count = 0
        self._has_committed = False
        self.batcher = Batcher(self._commit, sqlite3.Error, OSError, ValueError, OverflowError)

    def add(self, statement: str, values: Values) -> None:
        """Queue a row. Where the statement has `VALUES {}`, many rows go in at once."""
        self._raise_if_failed()
        self._waiting[statement].append(values)
        self._count += 1
        self.batcher.schedule()

    async def sync(self) -> None:
        """Return once every row added so far is on disk."""
        await self.batcher.flush_now()
        self._raise_if_failed()

    async def wait_for_room(self) -> None:
        if self._count > MAX_WAITING:
            await self.sync()

    def _raise_if_failed(self) -> None:
        if self.batcher.error:
            raise StoreError(self.home, self.batcher.error)

    async def _commit(self) -> None:
        batch, self._waiting, self._count = self._waiting, defaultdict(list), 0
        if not batch:
            return
        await self._begin()
        for statement, rows in batch.items():
            if "{}" not in statement:
                await self._db.executemany(statement, rows)
                continue
            # executemany takes the GIL back for each row, and waits for the busy event loop every time.
            for start in range(0, len(rows), ROWS_A_STATEMENT):
                some = rows[start : start + ROWS_A_STATEMENT]
                marks = ",".join([f"({','.join('?' * len(some[0]))})"] * len(some))
                await self._db.execute(statement.format(marks), list(chain.from_iterable(some)))
        await self._reserve_room()
        await self._db.execute("COMMIT")
        self._has_committed = True

    async def _reserve_room(self) -> None:
        """Set aside what the database will grow by when the write-ahead log is copied into it.

        Until that copy is made the log cannot be emptied, and `prune` could free nothing.
        """
        ((size,),) = await self._db.execute_fetchall(_DATABASE_BYTES)
        try:
            needed = MIN_BYTES + max(0, size - (self.home / "runs.db").stat().st_size)
            # The first commit also gives back what an earlier, larger run has set aside.
            if reserve_size(self.home) < needed or not self._has_committed:
                await asyncio.to_thread(resize_reserve, self.home, needed)
        except OSError:
            await self._db.rollback()
            raise

    async def _begin(self) -> None:
        """Wait for other processes a second at a time, since SQLite's own waiting cannot be interrupted."""
        deadline = time.monotonic() + lock_wait()
        while True:
            try:
                await self._db.execute("BEGIN IMMEDIATE")
                return
            except sqlite3.OperationalError as error:
                if "locked" not in str(error) or time.monotonic() >= deadline or self._give_up.is_set():
                    raise


@asynccontextmanager
async def open_writer(home: Path, give_up: asyncio.Event) -> AsyncIterator[Writer]:
    """Open the writer. Call `sync` before leaving. `give_up` ends any waiting for a lock."""
    path = await asyncio.to_thread(prepare_database, home)
    # A cached statement holds on to its last rows, and batches differ in size.
    async with aiosqlite.connect(path, timeout=1, isolation_level=None, cached_statements=0) as db:
        await db.execute("PRAGMA synchronous = FULL")
        await db.execute("PRAGMA secure_delete = ON")  # or a row that moves leaves a copy that `prune` misses
        writer = Writer(home, db, give_up)
        async with writer.batcher:
            yield writer
