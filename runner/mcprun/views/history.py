"""What the index page shows: every job, with its latest runs."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any
from urllib.parse import quote

from mcprun.store.database import now
from mcprun.store.reader import Reader
from mcprun.store.rows import StoredRun
from mcprun.views import summary
from mcprun.views.holds import every_hold
from mcprun_reports import index_page

RUNS_A_JOB = 60


def index_html(reader: Reader, folder: Path) -> Iterator[str]:
    jobs: list[dict[str, Any]] = []
    waiting = {run.job: run.id for run, _ in every_hold(reader)}
    for path in reader.jobs():
        if not (runs := reader.runs(RUNS_A_JOB + 1, path)):  # it has been pruned just now
            continue
        rows = [_row(reader, run, folder) for run in runs[:RUNS_A_JOB]]
        for link, same in groupby(sorted(rows, key=lambda row: row["link"] or ""), itemgetter("link")):
            for number, row in enumerate(same):  # runs that share a --report have overwritten one another's
                row["link"] = None if number else link
        # A test, a chat or a part of the job says nothing of how the job itself is doing.
        latest = next((row for row in rows if row["kind"] == "run" and not row["narrowed"]), rows[0])
        troubled = path in waiting or latest["status"] not in ("ok", "running")
        facts = {"latest": latest, "waiting": waiting.get(path), "troubled": troubled}
        jobs.append({"path": path, "runs": rows, "more": len(runs) > RUNS_A_JOB, **facts})
    jobs.sort(key=lambda job: not job["troubled"])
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
