"""The one writer. Rows gather for a moment and go to disk together, in one synced transaction."""

import asyncio
import sqlite3
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from itertools import chain
from pathlib import Path

import aiosqlite

from mcprun.store.database import StoreError, lock_wait, prepared

GATHER = 0.05  # seconds
MOST_WAITING = 5_000  # rows; past this, no new case starts
ROWS_A_STATEMENT = 200

Values = Sequence[object]


class Writer:
    def __init__(self, home: Path, db: aiosqlite.Connection, give_up: asyncio.Event) -> None:
        self.home, self._db, self._give_up = home, db, give_up
        self._waiting: defaultdict[str, list[Values]] = defaultdict(list)
        self._count = 0
        self._committed = asyncio.Event()  # set when the rows now waiting are on disk, or have failed
        self._work, self._hurry = asyncio.Event(), asyncio.Event()
        self._error: Exception | None = None

    def add(self, statement: str, values: Values) -> None:
        """Queue a row. Where the statement has `VALUES {}`, many rows go in at once."""
        self.check()
        self._waiting[statement].append(values)
        self._count += 1
        self._work.set()

    async def sync(self) -> None:
        """Return once every row added so far is on disk."""
        self.check()
        self._work.set()
        self._hurry.set()
        await self._committed.wait()
        self.check()

    async def room(self) -> None:
        if self._count > MOST_WAITING:
            await self.sync()

    def check(self) -> None:
        if self._error:
            raise StoreError(self.home, self._error)

    async def work(self) -> None:
        while not self._error:
            await self._work.wait()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._hurry.wait(), GATHER)
            self._work.clear()
            self._hurry.clear()
            batch, self._waiting, self._count = self._waiting, defaultdict(list), 0
            committed, self._committed = self._committed, asyncio.Event()
            try:
                await self._commit(batch)
            except (sqlite3.Error, ValueError, OverflowError) as error:
                self._error = error
            committed.set()
        self._committed.set()

    async def _commit(self, batch: dict[str, list[Values]]) -> None:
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
        await self._db.execute("COMMIT")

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
    """Whoever adds rows calls `sync` before leaving. `give_up` ends any waiting for a lock."""
    path = await asyncio.to_thread(prepared, home)
    # A cached statement holds on to its last rows, and batches differ in size.
    async with aiosqlite.connect(path, timeout=1, isolation_level=None, cached_statements=0) as db:
        await db.execute("PRAGMA synchronous = FULL")
        await db.execute("PRAGMA secure_delete = ON")  # or a row that moves leaves a copy that `prune` misses
        writer = Writer(home, db, give_up)
        working = asyncio.create_task(writer.work())
        try:
            yield writer
        finally:
            working.cancel()
            await asyncio.gather(working, return_exceptions=True)
