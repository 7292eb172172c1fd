"""What a back-fill needs to know of each period's runs. `prune` keeps it, so that no write is repeated."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any, Self

from mcprun.job.plan import FrozenJob
from mcprun.store.lineage import Work, selection
from mcprun.store.reader import Reader
from mcprun.store.records import StoredRun


@dataclass(frozen=True)
class PeriodRun:
    """A run for one period, whether it is stored or has been pruned."""

    started_at: str
    is_ok: bool
    has_written: bool
    outputs: list[str]
    tasks: list[str]  # --task
    limit: int | None  # --limit
    options: list[str]  # the names that --var set
    vars: dict[str, str]  # hashed, since the values must not outlast `prune`

    @classmethod
    def of(cls, reader: Reader, run: StoredRun, frozen: FrozenJob) -> Self:
        work, part = Work.of_run(run, frozen), selection(frozen) if run.narrowed else None
        tasks, limit = part or ([], None)
        return cls(
            started_at=run.started_at,
            is_ok=run.status == "ok",
            has_written=reader.has_written(run.id),
            outputs=run.outputs,
            tasks=tasks,
            limit=limit,
            options=list(work.options),
            vars=_hashed(work.vars),
        )

    def covers(self, work: Work, tasks: list[str], limit: int | None) -> bool:
        """Whether it did this work: all of it, or the same part."""
        is_same_part = (self.tasks, self.limit) in (([], None), (tasks, limit))
        ours = _hashed(work.vars)
        names = work.distinguishing_vars(self.options, self.vars)
        return is_same_part and all(ours.get(name) == self.vars.get(name) for name in names)


def period_runs(reader: Reader, job: str, period: str) -> Iterator[PeriodRun]:
    """The period's runs, in no particular order."""
    yield from (PeriodRun.of(reader, run, frozen) for run, frozen in reader.began_runs(job, period))
    yield from (PeriodRun(**json.loads(data)) for data in reader.pruned_periods(job, period))


def keep_period(db: sqlite3.Connection, reader: Reader, run: StoredRun) -> None:
    """Before a run is erased, remember its period if a back-fill might repeat its writes or its lines."""
    if run.period and run.status == "ok" and (frozen := reader.frozen_job(run.id)):
        kept = PeriodRun.of(reader, run, frozen)
        if kept.has_written or kept.outputs:
            values = (run.id, run.job, run.period, json.dumps(asdict(kept)))
            db.execute("INSERT OR IGNORE INTO pruned_periods VALUES (?, ?, ?, ?)", values)


def _hashed(variables: dict[str, Any]) -> dict[str, str]:
    texts = {
        name: json.dumps(value, sort_keys=True) for name, value in variables.items() if value is not None
    }
    return {name: hashlib.sha256(text.encode()).hexdigest()[:16] for name, text in texts.items()}
