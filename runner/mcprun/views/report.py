"""The HTML pages: a run's report, and the index of all runs."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any
from urllib.parse import quote

from mcprun.errors import Busy, StoreError
from mcprun.store.database import now, reports_folder
from mcprun.store.files import write_atomically
from mcprun.store.locks import index_lock
from mcprun.store.pending_writes import all_pending_writes
from mcprun.store.reader import Reader, open_reader
from mcprun.store.records import StoredRun
from mcprun.views import findings, summary
from mcprun.views.case_cards import CaseCards
from mcprun.views.costs import Total
from mcprun.views.overview import RunOverview
from mcprun.views.tool_diff import changed_tools, definition_diff, stored_definitions
from mcprun_reports import index_page, run_page

RUNS_A_JOB = 60  # in the index

_VERDICTS = {
    "ok": "The run succeeded.",
    "failed": "The run failed.",
    "waiting": "The run is waiting for a person.",
    "interrupted": "The run was stopped before it finished.",
    "skipped": "The run was skipped.",
    "running": "The run has not ended.",
}
_AGAINST_A_BASELINE = {"ok": "No regression is confirmed.", "interrupted": "The test could not tell."}


def report_html(reader: Reader, run: StoredRun, *, beside_index: bool = False) -> Iterator[str]:
    overview, found = RunOverview(run, reader.cases(run.id)), reader.findings(run.id)
    cards = CaseCards(reader, run, overview)
    causes = [
        (cause, cards.of((reader.case(run.id, case) for case in cause.cases), attention=True))
        for cause in overview.causes()
    ]
    rest = (case for case in reader.cases(run.id) if case.status not in summary.NEEDS_ATTENTION)
    return run_page(
        summary=summary,
        tables=findings,
        run=run,
        verdict=_verdict(run, found),
        usage=reader.usage(run.id),
        total=Total.of(reader.costs(run.id)),
        findings=found,
        overview=overview,
        causes=causes,
        others=cards.of(rest, attention=False),
        cards=cards,
        setups=list(cards.setups()),
        changes=_changes_since_last_run(reader, run),
        servers=reader.servers(run.id),
        beside_index=beside_index,
    )


def _verdict(run: StoredRun, found: findings.Findings) -> str:
    if any(comparison["regressed"] for comparison in found.get("comparisons", ())):
        return "A regression is confirmed."
    if "optimized" in found and run.status == "ok":
        return findings.optimized_verdict(found)
    if "tuned" in found and run.status == "ok":
        better = len(found["tuned"]["changes"])
        return f"{better} better description(s) were found." if better else "No improvement was found."
    if found.get("unchanged"):
        return "Nothing has changed."
    if run.status == "ok" and any(one.get("better") for one in found.get("comparisons", ())):
        return "A candidate is better than the baseline."
    if run.status == "interrupted" and any(arm.get("untold") for arm in found.get("variants", ())):
        return _AGAINST_A_BASELINE["interrupted"]
    if found.get("baseline") and run.status in _AGAINST_A_BASELINE:
        return _AGAINST_A_BASELINE[run.status]
    return _VERDICTS[run.status].replace(
        "run ", {"test": "test ", "tune": "search ", "optimize": "proof "}.get(run.kind, "run ")
    )


def _changes_since_last_run(reader: Reader, run: StoredRun) -> dict[str, Any] | None:
    if run.kind != "run" or run.narrowed or not run.counts or not (last := reader.previous_run(run)):
        return None
    moves: dict[tuple[str | None, str], list[str]] = {}
    for case, old, new in reader.other_statuses(run.id, last.id):
        moves.setdefault((old, new), []).append(case)
    added = sum(len(cases) for (old, _), cases in moves.items() if old is None)
    was, now = reader.setups(last.id), reader.setups(run.id)
    # A task that did not reach the model in one of the runs says nothing of what it would have been given.
    pairs = [(was[task], setup) for task, setup in now.items() if task in was]
    before = stored_definitions(reader, (old.tools for old, _ in pairs))
    after = stored_definitions(reader, (new.tools for _, new in pairs))
    return {
        "last": last,
        "moves": sorted(moves.items(), key=lambda move: summary.WORST_FIRST.index(move[0][1])),
        "gone": sum(last.counts.values()) - (sum(run.counts.values()) - added),
        "models": sorted({(old.model, new.model) for old, new in pairs if old.model != new.model}),
        "tools": [
            {"tool": label, "diff": definition_diff(before.get(label), after.get(label))}
            for label in changed_tools(before, after)
        ],
    }


def index_html(reader: Reader, folder: Path) -> Iterator[str]:
    jobs: list[dict[str, Any]] = []
    month = datetime.now().astimezone().isoformat()[:7]
    costs = reader.costs(month=month)
    waiting = {run.job: run.id for run, _ in all_pending_writes(reader)}
    for path in reader.jobs():
        if not (runs := reader.runs(RUNS_A_JOB + 1, path)):  # it has been pruned just now
            continue
        rows = [_index_row(reader, run, folder) for run in runs[:RUNS_A_JOB]]
        for link, same in groupby(sorted(rows, key=lambda row: row["link"] or ""), itemgetter("link")):
            for number, row in enumerate(same):  # runs that share a --report have overwritten one another's
                row["link"] = None if number else link
        # A test, a chat or a part of the job says nothing of how the job itself is doing.
        latest = next((row for row in rows if row["kind"] == "run" and not row["narrowed"]), rows[0])
        needs_attention = path in waiting or latest["status"] not in ("ok", "running")
        facts = {"latest": latest, "waiting": waiting.get(path), "needs_attention": needs_attention}
        total = Total.of([one for one in costs if one.job == path])
        jobs.append({"path": path, "runs": rows, "total": total, "more": len(runs) > RUNS_A_JOB, **facts})
    jobs.sort(key=lambda job: not job["needs_attention"])
    return index_page(jobs=jobs, month=month, total=Total.of(costs), made=summary.local_time(now()))


def _index_row(reader: Reader, run: StoredRun, folder: Path) -> dict[str, Any]:
    total = Total.of(reader.costs(run.id))
    report = Path(run.report) if run.report else None
    return summary.run_data(run) | {
        "started": summary.local_time(run.started_at),
        "duration": summary.duration(run),
        "cases": summary.format_counts(run.counts),
        "tokens": total.tokens,
        "cost": total.dollars,
        "is_priced": not total.unpriced,
        "dollars": total.amount if total.dollars or total.unpriced else "",
        "link": report and (quote(report.name) if report.parent == folder else report.as_uri()),
    }


def write_report(home: Path, run: StoredRun, path: Path) -> None:
    reports_folder(home).mkdir(mode=0o700, exist_ok=True)
    with open_reader(home) as reader:
        write_atomically(path, report_html(reader, run, beside_index=path.parent == reports_folder(home)))


def write_index(home: Path) -> None:
    """Rewrite the index if possible. Writers take turns, so that the last page is also the newest."""
    with suppress(OSError, Busy, StoreError), index_lock(home), open_reader(home) as reader:
        reports_folder(home).mkdir(mode=0o700, exist_ok=True)
        write_atomically(reports_folder(home) / "index.html", index_html(reader, reports_folder(home)))
