"""The index of all runs: how each job is doing, and links to its reports."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from mcprun.errors import NotFound
from mcprun.store.database import now
from mcprun.store.pending_writes import waiting_cases
from mcprun.store.reader import Reader
from mcprun.store.records import StoredRun
from mcprun.views import summary
from mcprun.views.costs import Total
from mcprun_reports import index_page, live_page

RUNS_A_JOB = 60
_HEAD_BYTES = 40_000  # of a report, within which it names its run
_SHOWN_FIELDS = ("name", "kind", "narrowed", "period", "status", "reason", "seconds", "report")

Link = Callable[[StoredRun], str | None]  # gives the address of a run's page


def index_html(reader: Reader, folder: Path) -> Iterator[str]:
    return index_page(**_contents(reader, reader.jobs(), partial(report_link, folder=folder)))


def live_index_html(reader: Reader, job: str = "", page: int = 1) -> Iterator[str]:
    """The index as `serve` shows it: of all jobs, or of one with a page of its runs."""
    paths, skip = [job] if job else reader.jobs(), (page - 1) * RUNS_A_JOB
    data = _contents(reader, paths, lambda run: f"runs/{run.id}", skip)
    if not data["jobs"] and (job or skip):
        raise NotFound("there are no such runs")
    version = " ".join(f"{one['runs'][0]['run']} {one['runs'][0]['status']}" for one in data["jobs"])
    return live_page("live_index", **data, root="./", only=job, page=page, version=version, may_change=True)


def _contents(reader: Reader, paths: list[str], link: Link, skip: int = 0) -> dict[str, Any]:
    jobs: list[dict[str, Any]] = []
    month = datetime.now().astimezone().isoformat()[:7]
    costs = reader.costs(month=month)
    pending = waiting_cases(reader)
    waiting = {run.job: run.id for run, _ in pending}
    for path in paths:
        if not (runs := reader.runs(RUNS_A_JOB + 1, path, skip)):  # it has been pruned just now
            continue
        recent = reader.status_runs(path) or runs[:1]
        latest = next((run for run in recent if _has_outcome(run)), recent[0])
        is_bad = _has_outcome(latest) and latest.status != "ok"
        steps = summary.next_steps(latest) or [("See why", f"mcp-run show {latest.id}")]
        jobs.append(
            {
                "path": path,
                "runs": [_row(reader, run, link) for run in runs[:RUNS_A_JOB]],
                "more": len(runs) > RUNS_A_JOB,
                "total": Total.of([one for one in costs if one.job == path]),
                "latest": _row(reader, latest, link),
                "running": recent[0].status == "running",
                "under_way": [run for run in runs if run.status == "running"],
                "waiting": waiting.get(path),
                "needs_attention": is_bad or path in waiting,
                "steps": steps if is_bad and waiting.get(path) != latest.id else [],
            }
        )
    jobs.sort(key=lambda job: not job["needs_attention"])
    return {
        "jobs": jobs,
        "month": month,
        "total": Total.of(costs),
        "made": summary.local_time(now()),
        "waiting_writes": sum(len(cases) for _, cases in pending),
    }


def _has_outcome(run: StoredRun) -> bool:
    """Whether it has ended. One that is running and has a report had ended badly, and has been resumed."""
    return run.status != "running" or run.report is not None


def _row(reader: Reader, run: StoredRun, link: Link) -> dict[str, Any]:
    total = Total.of(reader.costs(run.id))
    return {name: getattr(run, name) for name in _SHOWN_FIELDS} | {
        "run": run.id,
        "started": summary.local_time(run.started_at),
        "duration": summary.duration(run),
        "cases": summary.format_counts(run.counts),
        "tokens": total.tokens,
        "cost": total.dollars,
        "is_priced": not total.unpriced,
        "dollars": total.amount if total.dollars or total.unpriced else "",
        "link": link(run),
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
