"""What the HTML report shows of a run."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from mcprun.store.reader import Reader
from mcprun.store.rows import StoredRun
from mcprun.views import findings, summary
from mcprun.views.cards import Cards
from mcprun.views.changes import changes
from mcprun.views.overview import Overview
from mcprun_reports import run_page

MOST_ROWS = 1000  # of a test's grid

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
    overview, found, usage = (
        Overview(run, reader.cases(run.id)),
        reader.findings(run.id),
        reader.usage(run.id),
    )
    cards = Cards(reader, run, overview)
    causes = [
        vars(cause)
        | {"remedy": overview.remedy(cause)}
        | {"cards": cards.of((reader.case(run.id, case) for case in cause.cases), attention=True)}
        for cause in overview.causes()
    ]
    rest = (case for case in reader.cases(run.id) if case.status not in summary.NEEDS_ATTENTION)
    others = cards.of(rest, attention=False)
    times = {"started": summary.local_time(run.started_at), "duration": summary.duration(run)}
    return run_page(
        run=summary.run_facts(run) | times | {"counts": summary.ordered(run.counts)},
        verdict=_verdict(run, found),
        next_steps=summary.next_steps(run),
        usage=asdict(usage) | {"cost": usage.cost and summary.dollars(usage.cost)},
        findings=_findings(found) if found else None,
        causes=causes,
        others=others,
        untraced=cards.untraced,
        unchecked=cards.unchecked,
        left_out=cards.left_out,
        changes=changes(reader, run),
        tasks=overview.tasks(),
        tools=overview.tools(),
        setups=list(cards.setups()),
        doubted=cards.doubted,
        servers=[asdict(server) for server in reader.servers(run.id)],
        beside_index=beside_index,
    )


def _verdict(run: StoredRun, found: findings.Findings) -> str:
    if any(comparison["regressed"] for comparison in found.get("comparisons", ())):
        return "A regression is confirmed."
    if found.get("baseline") and run.status in _AGAINST_A_BASELINE:
        return _AGAINST_A_BASELINE[run.status]
    return _VERDICTS[run.status].replace("run ", {"test": "test ", "tune": "search "}.get(run.kind, "run "))


def _findings(found: findings.Findings) -> dict[str, Any]:
    tables: dict[str, Any] = {"rates": findings.rates(found), "grid": findings.grid(found)[:MOST_ROWS]}
    tables["rows"] = len({row for side in found["variants"] for row in side["rows"]})
    return (
        {"comparisons": [], "tuned": None}
        | found
        | tables
        | {
            "headline": findings.headline(found),
            "matrices": findings.matrices(found),
            "fall": findings.fall,
        }
    )
