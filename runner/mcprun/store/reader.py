"""The queries. Under WAL a reader waits for nobody, so these are plain calls that a template can make."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from mcprun.events import Event, Status, Usage
from mcprun.job.plan import Case
from mcprun.store.codec import decode
from mcprun.store.database import StoreError, lock_wait, prepared

PAGE = 500


class NotFound(Exception):
    """No one run or case goes by that name."""


@dataclass(frozen=True, slots=True)
class StoredRun:
    id: str
    job: str
    name: str
    period: str | None
    status: str
    reason: str | None
    started_at: str
    ended_at: str | None
    report: str | None
    counts: dict[str, int]
    outputs: list[str]


@dataclass(frozen=True, slots=True)
class StoredCase:
    position: int
    id: str
    task: str
    key: str | None
    row: str | None
    status: Status
    reason: str | None
    answer: str | None
    output: str | None
    tool_calls: int
    model_calls: int
    input_tokens: int
    cached_tokens: int
    output_tokens: int
    cost: float | None
    seconds: float

    @property
    def case(self) -> Case:
        return Case(self.task, self.key, self.row)


@dataclass(frozen=True, slots=True)
class StoredServer:
    name: str
    protocol: str | None
    output: str


_RUNS = f"SELECT {', '.join(field.name for field in fields(StoredRun))} FROM runs"
_CASES = f"SELECT {', '.join(field.name for field in fields(StoredCase))} FROM cases"


class Reader:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def runs(self, limit: int, job: str | None = None) -> list[StoredRun]:
        """The newest first."""
        query = f"{_RUNS} WHERE ?1 IS NULL OR job = ?1 ORDER BY number DESC LIMIT ?2"
        return [self._run(row) for row in self._db.execute(query, (job, limit))]

    def run(self, name: str) -> StoredRun:
        """A run by its id, a prefix of it, or `last`."""
        if name == "last":
            found = self.runs(1)
        else:
            rows = self._db.execute(f"{_RUNS} WHERE id >= ?1 AND id < ?1 || 'z' LIMIT 2", (name,))
            found = [self._run(row) for row in rows]
        if len(found) > 1:
            raise NotFound(f'several runs start with "{name}"; give more of the id')
        if not found:
            raise NotFound(
                "there are no runs yet" if name == "last" else f'no run "{name}"; see: mcp-run runs'
            )
        return found[0]

    def _run(self, row: Any) -> StoredRun:
        *head, counts, outputs = row
        if head[4] == "running":
            query = "SELECT status, count(*) FROM cases WHERE run_id = ? GROUP BY status"
            counts = json.dumps(dict(self._db.execute(query, head[:1])))
        return StoredRun(*(*head, json.loads(counts), json.loads(outputs)))

    def usage(self, run: str) -> Usage:
        query = """
            SELECT total(input_tokens), total(cached_tokens), total(output_tokens),
                   CASE WHEN count(cost) = count(*) THEN sum(cost) END
            FROM cases WHERE run_id = ? AND model_calls > 0
        """
        *tokens, cost = self._db.execute(query, (run,)).fetchone()
        input_tokens, cached_tokens, output_tokens = map(int, tokens)
        return Usage(input_tokens, cached_tokens, output_tokens, cost)

    def tasks(self, run: str) -> dict[str, range]:
        """The positions of each task's cases."""
        query = (
            "SELECT task, min(position), max(position) FROM cases WHERE run_id = ? GROUP BY task ORDER BY 2"
        )
        return {task: range(first, last + 1) for task, first, last in self._db.execute(query, (run,))}

    def cases(self, run: str, positions: range = range(1 << 62)) -> Iterator[StoredCase]:
        """In pages, so that no read stays open and keeps the WAL from being emptied."""
        query = f"{_CASES} WHERE run_id = ? AND position >= ? AND position < ? ORDER BY position LIMIT {PAGE}"
        start = positions.start
        while page := self._db.execute(query, (run, start, positions.stop)).fetchall():
            yield from (StoredCase(*row) for row in page)
            start = page[-1][0] + 1

    def case(self, run: str, case: str) -> StoredCase:
        if row := self._db.execute(f"{_CASES} WHERE run_id = ? AND id = ?", (run, case)).fetchone():
            return StoredCase(*row)
        raise NotFound(f'run {run} has no case "{case}"; see: mcp-run show {run}')

    def events(self, run: str, case: str) -> list[Event]:
        query = "SELECT data FROM events WHERE run_id = ? AND case_id = ? ORDER BY seq"
        return [decode(data) for (data,) in self._db.execute(query, (run, case))]

    def checks(self, run: str, case: str) -> list[Event]:
        """The `Checked` events alone. They are the last but one, so the trace is not read."""
        query = "SELECT type, data FROM events WHERE run_id = ? AND case_id = ? ORDER BY seq DESC LIMIT 2"
        return [decode(data) for kind, data in self._db.execute(query, (run, case)) if kind == "checked"]

    def text(self, name: str) -> str:
        return str(self._db.execute("SELECT text FROM texts WHERE hash = ?", (name,)).fetchone()[0])

    def servers(self, run: str) -> list[StoredServer]:
        query = "SELECT name, protocol, output FROM servers WHERE run_id = ? ORDER BY name"
        return [StoredServer(*row) for row in self._db.execute(query, (run,))]


@contextmanager
def open_reader(home: Path) -> Iterator[Reader]:
    try:
        with closing(sqlite3.connect(prepared(home), timeout=lock_wait())) as db:
            db.execute("PRAGMA query_only = ON")
            yield Reader(db)
    except sqlite3.Error as error:
        raise StoreError(home, error) from None
