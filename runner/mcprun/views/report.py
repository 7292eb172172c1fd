"""A run's report, and writing it and the index to their files."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from mcprun.errors import Busy, StoreError
from mcprun.store.database import reports_folder
from mcprun.store.files import write_atomically
from mcprun.store.locks import index_lock
from mcprun.store.reader import Reader, open_reader
from mcprun.store.records import StoredRun
from mcprun.views import findings, summary
from mcprun.views.case_cards import CaseCards
from mcprun.views.changes import changes_since_last_run
from mcprun.views.costs import Total
from mcprun.views.index import index_html, report_link
from mcprun.views.overview import RunOverview
from mcprun.views.parallel_tracing import traced_in_parallel
from mcprun.wording import plural
from mcprun_reports import run_page

_VERDICTS = {
    "ok": "The run succeeded.",
    "failed": "The run failed.",
    "waiting": "The run is waiting for a person.",
    "interrupted": "The run was stopped before it finished.",
    "skipped": "The run was skipped.",
    "running": "The run has not ended.",
}
_AGAINST_A_BASELINE = {"ok": "No regression is confirmed.", "interrupted": "The test could not tell."}


def report_html(reader: Reader, run: StoredRun) -> Iterator[str]:
    return _page(_contents(reader, run), run, None)


def heading(reader: Reader, run: StoredRun) -> dict[str, Any]:
    """What the top of a run's page shows."""
    found = reader.findings(run.id)
    total = Total.of(reader.costs(run.id))
    return {"verdict": _verdict(run, found), "usage": reader.usage(run.id), "total": total, "findings": found}


def _contents(reader: Reader, run: StoredRun) -> dict[str, Any]:
    with traced_in_parallel(reader.home, run) as traced:
        overview = RunOverview(run, reader.cases(run.id))
        cards = CaseCards(reader, run, overview, traced)
        causes = [(cause, cards.of_cause(cause)) for cause in overview.causes()]
        others = cards.of_the_rest()
    return heading(reader, run) | {
        "tool_calls": sum(tool.calls for tool in overview.tools.values()),
        "overview": overview,
        "causes": causes,
        "others": others,
        "cards": cards,
        "setups": list(cards.setups()),
        "changes": changes_since_last_run(reader, run),
        "servers": reader.servers(run.id),
    }


def _page(contents: dict[str, Any], run: StoredRun, folder: Path | None) -> Iterator[str]:
    """Render a report. Only one in the reports `folder` links to others; any other may travel alone."""
    last_link = folder and contents["changes"] and report_link(contents["changes"].last, folder)
    links = {"beside_index": bool(folder), "last_link": last_link, "to_case": "#c"}
    return run_page(summary=summary, tables=findings, run=run, **contents, **links)


def _verdict(run: StoredRun, found: findings.Findings) -> str:
    if any(comparison["regressed"] for comparison in found.get("comparisons", ())):
        return "A regression is confirmed."
    if "optimized" in found and run.status == "ok":
        return findings.optimized_verdict(found)
    if "tuned" in found and run.status == "ok":
        better = len(found["tuned"]["changes"])
        changes = plural(better, "better description was", "better descriptions were")
        return f"{changes} found." if better else "No improvement was found."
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


def write_report(home: Path, run: StoredRun, path: Path) -> None:
    """Write a run's report. The index links to a copy of its own, which no other run can replace."""
    folder = reports_folder(home)
    folder.mkdir(mode=0o700, exist_ok=True)
    with open_reader(home) as reader:
        contents = _contents(reader, run)
    write_atomically(path, _page(contents, run, folder if path.parent == folder else None))
    if path != (copy := folder / f"{run.id}.html"):
        with suppress(OSError):
            write_atomically(copy, _page(contents, run, folder))


def write_index(home: Path) -> None:
    """Rewrite the index if possible. Writers take turns, so that the last page is also the newest."""
    with suppress(OSError, Busy, StoreError), index_lock(home), open_reader(home) as reader:
        reports_folder(home).mkdir(mode=0o700, exist_ok=True)
        write_atomically(reports_folder(home) / "index.html", index_html(reader, reports_folder(home)))
