"""What the HTML report shows of a run. Cases are read as the page is written."""

import json
import shlex
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import Any

from mcprun.events import Checked, Started
from mcprun.store.reader import Reader, StoredCase, StoredRun
from mcprun.views import findings, summary
from mcprun.views.trace import steps
from mcprun_reports import run_page

TRACE_BUDGET = 20_000_000  # characters; past about this, a browser labours


def report_html(reader: Reader, run: StoredRun) -> Iterator[str]:
    cases = _Cases(reader, run.id)
    statuses = summary.ordered(run.counts).keys()
    troubled = (case for case in reader.cases(run.id) if case.status in summary.NEEDS_ATTENTION)
    others = (case for case in reader.cases(run.id) if case.status not in summary.NEEDS_ATTENTION)
    usage = reader.usage(run.id)
    facts = {"started": summary.local_time(run.started_at), "duration": summary.duration(run)}
    return run_page(
        run=summary.run_facts(run)
        | facts
        | {"counts": summary.ordered(run.counts), "next": summary.next_steps(run)},
        usage=asdict(usage) | {"cost": None if usage.cost is None else summary.dollars(usage.cost)},
        findings=_findings(found) if (found := reader.findings(run.id)) else None,
        attention=cases.shown(troubled) if statuses & summary.NEEDS_ATTENTION else None,
        others=cases.shown(others) if statuses - set(summary.NEEDS_ATTENTION) else None,
        setups=cases.setups(),
        servers=[asdict(server) for server in reader.servers(run.id)],
    )


def _findings(found: findings.Findings) -> dict[str, Any]:
    tables = {"columns": findings.COLUMNS, "rates": findings.rates(found), "grid": findings.grid(found)}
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


class _Cases:
    """Gives each case its whole trace while the budget lasts. Those that need attention come first."""

    def __init__(self, reader: Reader, run: str) -> None:
        self._reader, self._run = reader, run
        self._room = TRACE_BUDGET
        self._setups: dict[Started, int] = {}

    def shown(self, cases: Iterable[StoredCase]) -> Iterator[dict[str, Any]]:
        for case in cases:
            whole = self._room > 0
            events = (self._reader.events if whole else self._reader.checks)(self._run, case.id)
            trace = [step for step in steps(events) if step.kind not in ("check", "start")]
            self._room -= sum(len(step.note) + len(step.body) + 100 for step in trace)
            started = next((event for event in events if isinstance(event, Started)), None)
            checked = next((event for event in reversed(events) if isinstance(event, Checked)), Checked(()))
            yield summary.case_facts(case) | {
                "anchor": f"case-{case.position}",
                "checks": [asdict(check) for check in checked.checks],
                "setup": started and self._setups.setdefault(started, len(self._setups) + 1),
                "trace": trace if whole else None,
                "command": shlex.join(["mcp-run", "show", self._run, case.id]),
            }

    def setups(self) -> Iterator[dict[str, Any]]:
        """What the model was given in the cases shown so far. Each tool list is spelled out once."""
        first_with: dict[str, int] = {}
        for started, number in self._setups.items():
            first = first_with.setdefault(started.tools, number)
            yield {
                "number": number,
                "model": started.model,
                "system": self._reader.text(started.system),
                "tools": json.loads(self._reader.text(started.tools)) if first == number else [],
                "tools_as_in": None if first == number else first,
            }
