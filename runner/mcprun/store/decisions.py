"""Decisions that are kept until their run goes on.

Only a process that holds a job's lock, and has its secrets, can add to a case. The server may have neither.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from mcprun.errors import NotFound
from mcprun.store.database import connect
from mcprun.store.lineage import replaced_by, runs_that_redid
from mcprun.store.pending_writes import PendingWrite, WriteRef, pending_writes
from mcprun.store.reader import Reader
from mcprun.store.records import KeptDecision, StoredRun


def current_run(reader: Reader, run: str) -> StoredRun | None:
    """The run that has this one's cases now: itself, or one that adopted them. None once it is pruned."""
    with suppress(NotFound):
        return reader.run(reader.adopted_by(run) or run)
    return None


def kept_decisions(reader: Reader, run: str) -> dict[str, KeptDecision]:
    """By write, those that stand. An approval lapses once another run has sent the same work's writes."""
    kept = reader.kept_decisions(run)
    others = runs_that_redid(reader, reader.run(run)) if kept else ()
    since = max(map(reader.last_write_at, others), default="")
    return {write: one for write, one in kept.items() if one.at > since or one.answer in ("no", "happened")}


def find_waiting(reader: Reader, refs: Iterable[WriteRef]) -> dict[WriteRef, tuple[StoredRun, PendingWrite]]:
    """Those of these writes that still wait, in a run that can go on."""
    by_run: dict[str, list[WriteRef]] = {}
    for ref in refs:
        by_run.setdefault(ref.run, []).append(ref)
    found = {}
    for id, some in by_run.items():
        if (run := current_run(reader, id)) and not replaced_by(reader, run):
            for ref in some:
                with suppress(NotFound):
                    for write in pending_writes(reader, run.id, [ref.case]):
                        if write.id == ref.write:
                            found[ref] = run, write
    return found


def keep_decision(home: Path, refs: Iterable[WriteRef], decision: KeptDecision) -> int:
    """Keep it for each of these writes that waits for such an answer and has none yet. Returns how many."""
    with connect(home) as db, db:
        db.execute("PRAGMA synchronous = FULL")
        db.execute("BEGIN IMMEDIATE")  # so that nobody decides between the look and the insert
        reader = Reader(db, home)
        waiting = find_waiting(reader, refs).values()
        kept = {id: kept_decisions(reader, id) for id in {run.id for run, _ in waiting}}
        rows = {
            (run.id, write.id, *decision)
            for run, write in waiting
            if decision.answer in write.answers and write.id not in kept[run.id]
        }
        db.executemany("INSERT OR REPLACE INTO decisions VALUES (?, ?, ?, ?, ?, ?)", rows)
    return len(rows)


def decided_writes(reader: Reader, run: str) -> list[tuple[PendingWrite, KeptDecision]]:
    """A run's waiting writes for which a decision is kept."""
    kept = kept_decisions(reader, run)
    waiting = pending_writes(reader, run) if kept else ()
    return [(one, kept[one.id]) for one in waiting if one.id in kept and kept[one.id].answer in one.answers]


def decided_runs(reader: Reader, job: str | None = None) -> Iterator[StoredRun]:
    """The runs, of one job or of all, that a kept decision lets go on. The first decided comes first."""
    runs = {run.id: run for id in reader.runs_with_decisions(job) if (run := current_run(reader, id))}
    return (run for run in runs.values() if decided_writes(reader, run.id) and not replaced_by(reader, run))


def drop_stale_decisions(home: Path, job: str) -> None:
    """Forget those whose write has been settled in another way, as by a later run or a change of the job."""
    with connect(home) as db, db:
        db.execute("BEGIN IMMEDIATE")
        reader = Reader(db, home)
        for id in reader.runs_with_decisions(job):
            run = current_run(reader, id)
            if not run or replaced_by(reader, run) or not (run.unfinished or decided_writes(reader, run.id)):
                db.execute("DELETE FROM decisions WHERE run_id = ?", (id,))
