"""Which runs may be forgotten, and forgetting them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from mcprun.batch.reports import write_index
from mcprun.store import blobs
from mcprun.store.database import reports_folder
from mcprun.store.erasing import open_eraser
from mcprun.store.locks import Busy, run_lock
from mcprun.store.reader import NotFound, Reader, open_reader
from mcprun.store.rows import StoredRun
from mcprun.views.holds import holds

EVERY = -1  # as SQLite's LIMIT


def expired(reader: Reader, job: str | None, older_than: float, keep: int) -> Iterator[StoredRun]:
    """Those older than so many seconds, apart from each job's latest `keep` and the run of its last tick."""
    now, runs = datetime.now(UTC), reader.runs(EVERY, job)
    last_ticks = {run.job: run for run in sorted(runs, key=lambda run: run.tick or "") if run.tick}
    seen = Counter[tuple[str, bool]]()
    for run in runs:
        sort = run.job, run.kind == "run" and not run.narrowed  # tests and tries do not push out whole runs
        spared = seen[sort] < keep or last_ticks.get(run.job) is run
        seen[sort] += run.status != "skipped"  # or these could push out every run that did something
        age = (now - datetime.fromisoformat(run.ended_at or run.started_at)).total_seconds()
        if run.status != "running" and not spared and age >= older_than:
            yield run


def is_needed(reader: Reader, run: StoredRun) -> bool:
    if reader.plan(run.id) is None or reader.replaced_by(run):  # nothing could go on with it
        return False
    return run.unfinished or any(not hold.settled for hold in holds(reader, run.id))


def prune(home: Path, runs: Sequence[StoredRun]) -> int:
    """Returns how many were erased. One that has been resumed or erased meanwhile is left alone."""
    erased, began = 0, datetime.now(UTC)
    with open_reader(home) as reader, open_eraser(home) as eraser:
        for run in runs:
            with suppress(Busy, NotFound), run_lock(home, run.id, wait=0):
                if reader.run(run.id).ended_at == run.ended_at:
                    eraser.erase(run.id)
                    erased += 1
        running = (run.started_at for run in reader.runs(EVERY) if run.status == "running")
        eraser.sweep(files_before=min(map(datetime.fromisoformat, running), default=began))
    write_index(home)
    return erased


def disk_use(home: Path) -> int:
    size = 0
    for path in (*home.glob("runs.db*"), *reports_folder(home).glob("*"), *blobs.folder(home).glob("*")):
        with suppress(OSError):
            size += path.stat().st_size
    return size
