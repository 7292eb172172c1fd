"""What the index page shows: every job, with its latest runs."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

from mcprun.store.database import now
from mcprun.store.reader import Reader, StoredRun
from mcprun.views import summary
from mcprun_reports import index_page

RUNS_A_JOB = 60


def index_html(reader: Reader, folder: Path) -> Iterator[str]:
    jobs: list[dict[str, Any]] = []
    for path in reader.jobs():
        if not (runs := reader.runs(RUNS_A_JOB + 1, path)):  # it has been pruned just now
            continue
        rows = [_row(reader, run, folder) for run in runs[:RUNS_A_JOB]]
        # A test or a chat says nothing of how the job itself is doing.
        latest = next((row for row in rows if row["kind"] == "run"), rows[0])
        jobs.append({"path": path, "latest": latest, "runs": rows, "more": len(runs) > RUNS_A_JOB})
    jobs.sort(key=lambda job: job["latest"]["status"] == "ok")
    return index_page(jobs=jobs, made=summary.local_time(now()))


def _row(reader: Reader, run: StoredRun, folder: Path) -> dict[str, Any]:
    tokens, cost, _ = reader.spent(run.id)
    report = Path(run.report) if run.report else None
    return summary.run_facts(run) | {
        "started": summary.local_time(run.started_at),
        "duration": summary.duration(run),
        "tally": summary.tally(run.counts),
        "tokens": tokens,
        "cost": cost,
        "dollars": summary.dollars(cost) if cost else "",
        "link": report and (quote(report.name) if report.parent == folder else report.as_uri()),
    }
