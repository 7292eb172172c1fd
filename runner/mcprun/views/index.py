"""The index of all runs: how each job is doing, and links to its reports."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from mcprun.store.database import now
from mcprun.store.pending_writes import all_pending_writes
from mcprun.store.reader import Reader
from mcprun.store.records import StoredRun
from mcprun.views import summary
from mcprun.views.costs import Total
from mcprun_reports import index_page

RUNS_A_JOB = 60
_HEAD_BYTES = 40_000  # of a report, within which it names its run


def index_html(reader: Reader, folder: Path) -> Iterator[str]:
    jobs: list[dict[str, Any]] = []
    month = datetime.now().astimezone().isoformat()[:7]
    costs = reader.costs(month=month)
    waiting = {run.job: run.id for run, _ in all_pending_writes(reader)}
    for path in reader.jobs():
        if not (runs := reader.runs(RUNS_A_JOB + 1, path)):  # it has been pruned just now
            continue
        telling = reader.telling_runs(path) or runs[:1]
        latest = next((run for run in telling if _has_outcome(run)), telling[0])
        is_bad = _has_outcome(latest) and latest.status != "ok"
        steps = summary.next_steps(latest) or [("See why", f"mcp-run show {latest.id}")]
        jobs.append(
            {
                "path": path,
                "runs": [_row(reader, run, folder) for run in runs[:RUNS_A_JOB]],
                "more": len(runs) > RUNS_A_JOB,
                "total": Total.of([one for one in costs if one.job == path]),
                "latest": _row(reader, latest, folder),
                "running": telling[0].id if telling[0].status == "running" else None,
                "waiting": waiting.get(path),
                "needs_attention": is_bad or path in waiting,
                "steps": steps if is_bad and waiting.get(path) != latest.id else [],
            }
        )
    jobs.sort(key=lambda job: not job["needs_attention"])
    return index_page(jobs=jobs, month=month, total=Total.of(costs), made=summary.local_time(now()))


def _has_outcome(run: StoredRun) -> bool:
    """Whether it has ended. One that is running and has a report had ended badly, and has been resumed."""
    return run.status != "running" or run.report is not None


def _row(reader: Reader, run: StoredRun, folder: Path) -> dict[str, Any]:
    total = Total.of(reader.costs(run.id))
    return summary.run_data(run) | {
        "started": summary.local_time(run.started_at),
        "duration": summary.duration(run),
        "cases": summary.format_counts(run.counts),
        "tokens": total.tokens,
        "cost": total.dollars,
        "is_priced": not total.unpriced,
        "dollars": total.amount if total.dollars or total.unpriced else "",
        "link": report_link(run, folder),
    }


def report_link(run: StoredRun, folder: Path) -> str | None:
    """The address of a run's report from a page in the reports folder. It is relative, so that can move."""
    if (folder / f"{run.id}.html").exists():
        return f"{run.id}.html"
    # Earlier versions kept no copy of a page under --report, which any run may have replaced since.
    with suppress(OSError):
        if run.report and (path := Path(run.report)).is_file():
            with path.open("rb") as page:
                return path.as_uri() if f" {run.id} · ".encode() in page.read(_HEAD_BYTES) else None
    return None
