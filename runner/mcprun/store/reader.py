"""The queries. Under WAL a reader waits for nobody, so these are plain calls that a template can make."""

import json
import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields, replace
from functools import partial
from pathlib import Path
from typing import Any, cast

from mcprun.errors import NotFound
from mcprun.events import CaseStarted, CaseStatus, Event, Usage, WriteBlocked
from mcprun.job.plan import FrozenJob
from mcprun.store.database import connect
from mcprun.store.locks import ALREADY_RUNNING, is_alive
from mcprun.store.records import (
    CaseOutline,
    KeptDecision,
    KeyEvent,
    StoredBatch,
    StoredCase,
    StoredCost,
    StoredEvent,
    StoredRun,
    StoredServer,
    Trial,
    case_position,
    decode_event,
)
from mcprun.store.redacted_keys import RedactedKeys
from mcprun.store.search import CaseFilter

PAGE = 500

_RUNS = f"SELECT {', '.join(field.name for field in fields(StoredRun))} FROM runs"
_WITHIN = "run_id = ?1 AND position >= ?2 AND position < ?3"
_CASES = f"SELECT {', '.join(field.name for field in fields(StoredCase))} FROM cases"
_TOOL_IN_CALLS = re.compile(r'\[("[^"\\]*(?:\\.[^"\\]*)*")')


class Reader:
    """Reads runs, cases and events from the database."""

    def __init__(self, db: sqlite3.Connection, home: Path) -> None:
        self._db, self.home = db, home
        self._key_periods: dict[tuple[str, str], str | None] = {}
        self._redacted_keys = RedactedKeys(db)

    def _value(self, query: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        row = self._db.execute(query, values).fetchone()
        return row[0] if row else None

    def _column(self, query: str, *values: object) -> list[Any]:
        return [value for (value,) in self._db.execute(query, values)]

    def _runs(self, clauses: str, *values: object) -> list[StoredRun]:
        return [self._run(row) for row in self._db.execute(f"{_RUNS} {clauses}", values).fetchall()]

    def runs(self, limit: int, job: str | None = None, skip: int = 0) -> list[StoredRun]:
        """The latest runs, of one job or of all. The newest comes first."""
        clauses = f"{'' if job is None else 'WHERE job = ?1'} ORDER BY number DESC LIMIT ?2 OFFSET ?3"
        return self._runs(clauses, job, limit, skip)

    def jobs(self) -> list[str]:
        """Every job that has run. The one that ran last comes first."""
        return self._column("SELECT job FROM runs GROUP BY job ORDER BY max(number) DESC")

    def previous_run(self, run: StoredRun) -> StoredRun | None:
        """The job's last whole run that had cases."""
        clauses = """
            WHERE job = ? AND number < (SELECT number FROM runs WHERE id = ?)
            AND kind = 'run' AND NOT narrowed AND counts != '{}' ORDER BY number DESC LIMIT 1
        """
        return next(iter(self._runs(clauses, run.job, run.id)), None)

    def status_runs(self, job: str) -> list[StoredRun]:
        """The last two runs that say how a job is doing, since the newer may be under way.

        A test, a chat and a part of the job do not, nor does a copy that gave way to a running one.
        """
        clauses = """
            WHERE job = ? AND kind = 'run' AND NOT narrowed
            AND NOT (status = 'skipped' AND reason IS ?) ORDER BY number DESC LIMIT 2
        """
        return self._runs(clauses, job, ALREADY_RUNNING)

    def waiting_runs(self) -> list[StoredRun]:
        """The runs that can be resumed, and in which something may need a person. The newest comes first."""
        return self._runs("""
            WHERE id IN (SELECT run_id FROM plans)
            AND (status = 'running' OR stopped_by IS NOT NULL OR json_extract(counts, '$.waiting'))
            ORDER BY number DESC
        """)

    def to_resume(self, name: str) -> StoredRun:
        """A run by name, where `last` ignores chats and runs that never began."""
        latest = self._value("SELECT run_id FROM plans ORDER BY rowid DESC LIMIT 1")
        return self.run(latest if latest and name == "last" else name)

    def began_runs(self, job: str, period: str | None = None) -> Iterator[tuple[StoredRun, FrozenJob]]:
        """A job's runs, without skipped ones, tests and chats. The newest comes first."""
        clauses = """
            WHERE job = ?1 AND number < coalesce((SELECT number FROM runs WHERE id = ?2), 1 << 62)
            AND (?3 IS NULL OR period = ?3)
            AND EXISTS (SELECT 1 FROM plans WHERE run_id = id) ORDER BY number DESC LIMIT 20
        """
        last = None
        while page := self._runs(clauses, job, last, period):
            yield from ((run, frozen) for run in page if (frozen := self.frozen_job(run.id)))
            last = page[-1].id

    def pruned_periods(self, job: str, period: str) -> list[str]:
        """What `prune` has kept of each of this period's runs, as JSON."""
        return self._column("SELECT data FROM pruned_periods WHERE job = ? AND period = ?", job, period)

    def may_go_on(self, job: str, period: str | None) -> bool:
        """Whether any of the job's runs for this period has neither ended `ok` nor been abandoned."""
        query = """
            SELECT 1 FROM runs JOIN plans ON run_id = id WHERE runs.job = ?1 AND coalesce(period = ?2, 1)
            AND NOT abandoned
            AND (status != 'ok' OR narrowed AND id IN (SELECT run_id FROM sources))
        """
        return bool(self._value(query, job, period))

    def is_abandoned(self, run: str) -> bool:
        return bool(self._value("SELECT abandoned FROM plans WHERE run_id = ?", run))

    def sources(self, run: str) -> list[StoredRun]:
        """The runs whose cases this one may adopt, in order of preference."""
        return self._runs("JOIN sources ON source = id WHERE run_id = ? ORDER BY rank", run)

    def successors(self, run: str) -> list[StoredRun]:
        """The runs that have gone on from this one, or from one of those. The newest comes first."""
        clauses = """
            WHERE id IN (
                WITH RECURSIVE later (run) AS (
                    SELECT ?1 UNION SELECT run_id FROM sources, later WHERE source = run
                )
                SELECT run FROM later WHERE run != ?1
            ) ORDER BY number DESC
        """
        return self._runs(clauses, run)

    def redo(self, run: str) -> list[str]:
        return list(json.loads(self._value("SELECT redo FROM plans WHERE run_id = ?", run) or "[]"))

    def number(self, run: str) -> int:
        return int(self._value("SELECT number FROM runs WHERE id = ?", run) or 0)

    def adopted_by(self, run: str) -> str | None:
        """The latest run that has gone on from this one. It may have been pruned."""
        adopter = self._value("SELECT run_id FROM sources WHERE source = ? ORDER BY rowid DESC", run)
        return next((later.id for later in self.successors(run)), str(adopter)) if adopter else None

    def writers_since(self, run: StoredRun) -> Iterator[StoredRun]:
        """The job's other runs that have begun a write since this one started, other than its sources."""
        query = """
            SELECT id FROM runs WHERE job = ?1 AND id != ?2 AND coalesce(ended_at, ?3) >= ?3
            AND id NOT IN (SELECT source FROM sources WHERE run_id = ?2) AND EXISTS (
                SELECT 1 FROM events INDEXED BY intents WHERE run_id = id AND type = 'intended' AND at >= ?3
            ) ORDER BY number
        """
        return map(self.run, self._column(query, run.job, run.id, run.started_at))

    def last_write_at(self, run: str) -> str:
        """When the run last began a write, or else nothing."""
        query = "SELECT max(at) FROM events INDEXED BY intents WHERE run_id = ? AND type = 'intended'"
        return str(self._value(query, run) or "")

    def later_writer(self, run: StoredRun, file: str) -> str | None:
        """A later run whose report this file is, or one of the same job whose output it is."""
        query = """
            SELECT id FROM runs WHERE number > (SELECT number FROM runs WHERE id = ?2)
            AND (report = ?3 OR job = ?1 AND ?3 IN (SELECT value FROM json_each(outputs)))
        """
        return cast(str | None, self._value(query, run.job, run.id, file))

    def frozen_job(self, run: str) -> FrozenJob | None:
        query = f"SELECT {', '.join(field.name for field in fields(FrozenJob))} FROM plans WHERE run_id = ?"
        row = self._db.execute(query, (run,)).fetchone()
        return FrozenJob(*row) if row else None

    def has_written(self, run: str, task: str | None = None) -> bool:
        query = """
            SELECT 1 FROM events INDEXED BY intents WHERE run_id = ?1 AND type = 'intended'
            AND (?2 IS NULL OR (SELECT task FROM cases WHERE run_id = ?1 AND id = case_id) = ?2)
        """
        return bool(self._value(query, run, task))

    def written_cases(self, run: str, *, repeatable: bool = True) -> dict[str, str]:
        """The id and task of each case that has begun a write, in this run or before it was adopted."""
        query = """
            SELECT DISTINCT id, task FROM events INDEXED BY intents
            CROSS JOIN cases ON cases.run_id = ?1 AND id = case_id
            WHERE events.run_id = ?1 AND type = 'intended' AND (?2 OR NOT json_extract(data, '$.repeatable'))
        """
        return dict(self._db.execute(query, (run, repeatable)))

    def writing_tasks(self, run: str) -> set[str]:
        """The tasks that have begun a write in this run itself."""
        query = """
            SELECT DISTINCT task FROM events AS own INDEXED BY intents
            CROSS JOIN cases ON cases.run_id = ?1 AND id = case_id
            WHERE own.run_id = ?1 AND type = 'intended' AND NOT EXISTS (
                SELECT 1 FROM events WHERE run_id = ?1 AND case_id = id AND seq > own.seq AND type = 'adopted'
            )
        """
        return set(self._column(query, run))

    def adopted_cases(self, run: str, source: str) -> set[str]:
        """The ids of those cases of `source` whose events this run has."""
        query = """
            SELECT json_extract(data, '$.case') FROM events INDEXED BY adoptions
            WHERE run_id = ? AND type = 'adopted' AND json_extract(data, '$.run') = ?
        """
        return set(self._column(query, run, source))

    def seen_through(self, job: str) -> str:
        """Every tick of the job up to this time has been dealt with."""
        return str(self._value("SELECT seen_through FROM ticks WHERE job = ?", job) or "")

    def run(self, name: str) -> StoredRun:
        """A run by its id, a prefix of it, or `last`."""
        if not name:
            raise NotFound("the run's name is empty; give its id, or `last`")
        found = (
            self.runs(1) if name == "last" else self._runs("WHERE id >= ?1 AND id < ?1 || 'z' LIMIT 2", name)
        )
        if len(found) > 1:
            raise NotFound(f'several runs start with "{name}"; give more of the id')
        if not found and name == "last":
            raise NotFound("there are no runs yet")
        if not found:
            raise NotFound(f'no run "{name}"', hint="see: mcp-run runs")
        return found[0]

    def _run(self, row: Any) -> StoredRun:
        id, *head, counts, outputs, notes = row
        run = StoredRun(*(*head, *map(json.loads, (counts, outputs, notes))), id=id)
        run = replace(run, narrowed=bool(run.narrowed))
        if run.status != "running":
            return run
        # This takes half the time of GROUP BY, which sorts every case.
        statuses = self._value("SELECT group_concat(status, ' ') FROM cases WHERE run_id = ?", run.id) or ""
        run = replace(run, counts=dict(Counter(statuses.split())))
        if is_alive(self.home, run.id):
            return run
        if (again := self._db.execute(f"{_RUNS} WHERE id = ?", (run.id,)).fetchone()) and again != row:
            return self._run(again)  # it has ended just now
        reason = "its process was killed, or could not store any more"
        return replace(run, status="interrupted", reason=reason, stopped_by="kill", exit_code=3)

    def usage(self, run: str) -> Usage:
        query = """
            SELECT total(input_tokens), total(cached_tokens), total(output_tokens),
                   CASE WHEN count(cost) = count(*) THEN sum(cost) END
            FROM cases WHERE run_id = ? AND (model_calls > 0 OR adopted_from NOTNULL)
        """
        *tokens, cost = self._db.execute(query, (run,)).fetchone()
        input_tokens, cached_tokens, output_tokens = map(int, tokens)
        return Usage(input_tokens, cached_tokens, output_tokens, cost)

    def cases(
        self, run: str, trial: Trial | None = None, task: str | None = None, status: CaseStatus | None = None
    ) -> Iterator[StoredCase]:
        """A run's cases in order. They come in pages, since an open read keeps the WAL from being emptied."""
        query = f"""
            {_CASES} WHERE {_WITHIN} {"AND task = ?4" if task else ""} AND status = coalesce(?5, status)
            ORDER BY position LIMIT {PAGE}
        """
        start, stop = _positions(trial)
        while page := self._db.execute(query, (run, start, stop, task, status)).fetchall():
            yield from (StoredCase(*row) for row in page)
            start = page[-1][0] + 1

    def answers(
        self, run: str, tasks: Sequence[str], variant: str | None, repeat: int | None
    ) -> list[tuple[str, str | None, str]]:
        """The id, key and answer of each `usable` case of these tasks, in one trial."""
        query = """
            SELECT id, key, coalesce(answer, '') FROM cases
            WHERE run_id = ? AND task = ? AND variant IS ? AND repeat IS ?
            AND (status = 'ok' OR status = 'skipped' AND answer NOTNULL) ORDER BY position
        """
        return [row for task in tasks for row in self._db.execute(query, (run, task, variant, repeat))]

    def positions(self, run: str, wanted: CaseFilter) -> dict[str, list[int]]:
        """By status, the positions of the cases that fit, in order."""
        condition, values = wanted.condition()
        query = f"SELECT status, json_group_array(position) FROM cases WHERE run_id = ? AND {condition}"
        rows = self._db.execute(f"{query} GROUP BY status", (run, *values))
        return {status: sorted(json.loads(positions)) for status, positions in rows}

    def tasks(self, run: str) -> list[str]:
        query = "SELECT task FROM cases WHERE run_id = ? GROUP BY task ORDER BY min(position)"
        return self._column(query, run)

    def tool_calls(self, run: str) -> Counter[str]:
        """The number of calls of each tool. `json_each` would take several times as long."""
        calls = self._value("SELECT group_concat(calls) FROM cases WHERE run_id = ?", run) or ""
        counts = Counter(_TOOL_IN_CALLS.findall(calls))
        return Counter({json.loads(tool): count for tool, count in counts.items()})

    def counts(self, run: str, trial: Trial | None = None) -> defaultdict[str, Counter[str]]:
        """Each task's cases by status."""
        counts = defaultdict[str, Counter[str]](Counter)
        query = f"SELECT task, status, count(*) FROM cases WHERE {_WITHIN} GROUP BY 1, 2"
        for task, status, count in self._db.execute(query, (run, *_positions(trial))):
            counts[task][status] = count
        return counts

    def fallback_counts(self, run: str) -> list[tuple[str, int]]:
        """Each fallback model, and the number of cases to which it replied."""
        query = """
            SELECT json_extract(data, '$.model'), count(DISTINCT case_id) FROM events AS own
            WHERE run_id = ?1 AND type = 'fell_back' AND (
                SELECT type FROM events WHERE run_id = ?1 AND case_id = own.case_id AND seq > own.seq
                AND type IN ('replied', 'judged', 'fell_back', 'ended') ORDER BY seq LIMIT 1
            ) IN ('replied', 'judged') GROUP BY 1
        """
        return self._db.execute(query, (run,)).fetchall()

    def outlines(self, run: str) -> dict[str, list[CaseOutline]]:
        """Each task's cases, in order."""
        found = defaultdict[str, list[CaseOutline]](list)
        query = f"SELECT task, {', '.join(CaseOutline._fields)} FROM cases WHERE run_id = ? ORDER BY position"
        for task, *outline in self._db.execute(query, (run,)):
            found[task].append(CaseOutline(*outline))
        return found

    def setups(self, run: str) -> dict[str, CaseStarted]:
        """What the model was given in the first case of each task that had one, even if it never replied."""
        query = """
            SELECT task, data FROM (SELECT DISTINCT task FROM cases WHERE run_id = ?1) AS tasks
            JOIN events ON run_id = ?1 AND type = 'started' AND case_id = (
                SELECT id FROM cases WHERE run_id = ?1 AND task = tasks.task AND EXISTS (
                    SELECT 1 FROM events WHERE run_id = ?1 AND case_id = id AND type = 'started'
                    AND json_extract(data, '$.model') != ''
                ) ORDER BY position LIMIT 1
            ) ORDER BY seq
        """
        found = ((task, decode_event(data)) for task, data in self._db.execute(query, (run,)))
        return {task: event for task, event in found if isinstance(event, CaseStarted)}

    def possibly_blocked_cases(self, run: str) -> list[str]:
        """The ids of the cases that wait, and of the unfinished ones that have begun or blocked a write."""
        query = """
            SELECT id FROM cases WHERE run_id = ?1 AND (status = 'waiting' OR status = 'pending' AND id IN (
                SELECT case_id FROM events INDEXED BY intents WHERE run_id = ?1 AND type = 'intended'
                UNION SELECT case_id FROM events INDEXED BY holds WHERE run_id = ?1 AND type = 'held'
            )) ORDER BY position
        """
        return self._column(query, run)

    def has_met_unfinished_key(self, run: str) -> bool:
        """Whether a case has waited for a `once` key that another run left unfinished."""
        query = """
            SELECT 1 FROM events INDEXED BY holds
            WHERE run_id = ? AND type = 'held' AND json_extract(data, '$.why') = 'earlier'
        """
        return bool(self._value(query, run))

    def kept_decisions(self, run: str) -> dict[str, KeptDecision]:
        """By the id of its write, each decision that is kept for this run or one that it went on from."""
        query = """
            SELECT write_id, answer, decided_by, decided_at, note FROM decisions
            WHERE run_id IN (SELECT ?1 UNION SELECT source FROM sources WHERE run_id = ?1)
        """
        return {write: KeptDecision(*rest) for write, *rest in self._db.execute(query, (run,))}

    def runs_with_decisions(self, job: str | None) -> list[str]:
        query = """
            SELECT run_id FROM decisions CROSS JOIN runs ON id = run_id WHERE coalesce(job = ?, 1)
            GROUP BY run_id ORDER BY min(decided_at)
        """
        return self._column(query, job)

    def is_busy(self, run: StoredRun) -> bool:
        """Whether this run, or the latest of its job, is under way."""
        return any(one.status == "running" for one in (run, *self.status_runs(run.job)))

    def case(self, run: str, case: str) -> StoredCase:
        if row := self._db.execute(f"{_CASES} WHERE run_id = ? AND id = ?", (run, case)).fetchone():
            return StoredCase(*row)
        raise NotFound(f'run {run} has no case "{case}"', hint=f"see: mcp-run show {run}")

    def case_at(self, run: str, position: int) -> StoredCase:
        if row := self._db.execute(f"{_CASES} WHERE run_id = ? AND position = ?", (run, position)).fetchone():
            return StoredCase(*row)
        raise NotFound(f"run {run} has no such case")

    def events(self, run: str, case: str) -> list[Event]:
        query = "SELECT CAST(data AS BLOB) FROM events WHERE run_id = ? AND case_id = ? ORDER BY seq"
        return [decode_event(data) for (data,) in self._db.execute(query, (run, case))]

    def stored_events(self, run: str, case: str) -> list[StoredEvent]:
        query = "SELECT at, clock, type, data FROM events WHERE run_id = ? AND case_id = ? ORDER BY seq"
        return [StoredEvent(*row) for row in self._db.execute(query, (run, case))]

    def clock(self, run: str, case: str, at: str | None = None) -> float:
        """The seconds of its time limit that a case had used at its last event, or its last of one type."""
        query = """
            SELECT clock FROM events WHERE run_id = ? AND case_id = ? AND type = coalesce(?, type)
            ORDER BY seq DESC LIMIT 1
        """
        return float(self._value(query, run, case, at) or 0)

    def once_key(self, job: str, case: str, run: str, source: str | None = None) -> KeyEvent:
        """What is stored on a `once` key. Neither the run's own entry blocks it, nor that of its `source`."""
        read = partial(self._exact_once_key, job, run=run, source=source)
        return read(case) or self._redacted_keys.lookup(job, case, run, read)

    def _exact_once_key(self, job: str, case: str, run: str, source: str | None) -> KeyEvent:
        period = self._key_period(run, case.partition("/")[0])
        query = """
            SELECT run_id, event FROM once WHERE job = ? AND case_id = ? AND event IS NOT NULL
            AND period = coalesce(?, period) ORDER BY json_extract(event, '$.type') = 'held', period DESC
        """
        for owner, data in self._db.execute(query, (job, case, period)).fetchall():
            event = decode_event(data)
            if not (isinstance(event, WriteBlocked) and owner in (run, source)):
                return cast(KeyEvent, event)
        return None

    def _key_period(self, run: str, task: str) -> str | None:
        """The only period whose keys count for this task, if any. The query parses the run's whole job."""
        if (run, task) not in self._key_periods:
            query = "SELECT period FROM per_period_tasks WHERE run_id = ? AND task = ?"
            self._key_periods[run, task] = self._value(query, run, task)
        return self._key_periods[run, task]

    def spent(self, run: str) -> tuple[int, float, float]:
        """A run's tokens, dollars and seconds."""
        query = "SELECT total(tokens), total(cost), coalesce(max(seconds), 0) FROM spending WHERE run_id = ?"
        tokens, cost, seconds = self._db.execute(query, (run,)).fetchone()
        return int(tokens), cost, seconds

    def month_cost(self, job: str, month: str) -> float:
        return float(self._value("SELECT total(cost) FROM spending WHERE job = ? AND month = ?", job, month))

    def costs(
        self, run: str | None = None, job: str | None = None, month: str | None = None
    ) -> list[StoredCost]:
        """What has been spent, by month, job and model. Each argument that is given narrows it."""
        given = {"run_id": run, "job": job, "month": month}
        where = " AND ".join(f"{column} = :{column}" for column in given if given[column] is not None)
        query = f"""
            SELECT month, job, model, sum(tokens), total(cost), max(unpriced) FROM costs
            WHERE {where or "TRUE"} GROUP BY month, job, model ORDER BY month, job, model
        """
        return [StoredCost(*row) for row in self._db.execute(query, given)]

    def batches(self, run: str) -> list[StoredBatch]:
        return [
            StoredBatch(*row) for row in self._db.execute("SELECT * FROM batches WHERE run_id = ?", (run,))
        ]

    def unclosed_batches(self, run: str) -> list[StoredBatch]:
        """A run's batches that have yet to be collected, or to have their files deleted."""
        return [batch for batch in self.batches(run) if batch.state != "closed"]

    def open_batches(self, job: str) -> list[StoredBatch]:
        """The job's batches that have not been collected, and may still be billed."""
        query = "SELECT batches.* FROM batches JOIN plans USING (run_id) WHERE state = 'open' AND job = ?"
        return [StoredBatch(*row) for row in self._db.execute(query, (job,))]

    def runs_with_batches(self, job: str) -> list[StoredRun]:
        """Those of the job's runs that have not ended `ok` or been abandoned. The newest comes first."""
        clauses = """
            WHERE id IN (SELECT run_id FROM batches JOIN plans USING (run_id) WHERE job = ? AND NOT abandoned)
            AND status != 'ok' ORDER BY number DESC
        """
        return self._runs(clauses, job)

    def cases_waiting_for(self, run: str, batch: str) -> dict[str, str]:
        """By the id of its request, each case that has taken no step since it joined this batch."""
        query = """
            SELECT json_extract(data, '$.request'), case_id FROM events AS own
            WHERE run_id = ?1 AND type = 'batched' AND json_extract(data, '$.batch') = ?2
            AND seq = (SELECT max(seq) FROM events WHERE run_id = ?1 AND case_id = own.case_id)
        """
        return dict(self._db.execute(query, (run, batch)))

    def clocks(self, run: str, case: str) -> list[float]:
        return self._column(
            "SELECT clock FROM events WHERE run_id = ? AND case_id = ? ORDER BY seq", run, case
        )

    def findings(self, run: str) -> dict[str, Any]:
        return dict(json.loads(self._value("SELECT data FROM findings WHERE run_id = ?", run) or "{}"))

    def text(self, name: str) -> str:
        return str(self._value("SELECT text FROM texts WHERE hash = ?", name))

    def servers(self, run: str) -> list[StoredServer]:
        query = "SELECT name, protocol, output FROM servers WHERE run_id = ? ORDER BY name"
        return [StoredServer(*row) for row in self._db.execute(query, (run,))]


def _positions(trial: Trial | None) -> tuple[int, int]:
    return (case_position(trial.number), case_position(trial.number + 1)) if trial else (0, 1 << 62)


@contextmanager
def open_reader(home: Path) -> Iterator[Reader]:
    with connect(home) as db:
        db.execute("PRAGMA query_only = ON")
        yield Reader(db, home)
