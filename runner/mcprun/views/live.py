"""A run's pages as `serve` shows them: read from the database, a page of cases at a time."""

import math
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any
from urllib.parse import urlencode

from mcprun.errors import NotFound
from mcprun.store.reader import Reader
from mcprun.store.records import StoredRun
from mcprun.store.search import CaseFilter
from mcprun.views import findings, summary
from mcprun.views.case_cards import LiveCards
from mcprun.views.changes import changes_since_last_run
from mcprun.views.overview import RunOverview
from mcprun.views.report import heading
from mcprun_reports import live_page

CASES_A_PAGE = 25
CHECKED_A_PAGE = 500  # in search of marked figures, which are not stored and take milliseconds a case to find
MAX_SUMMED_UP = 5_000  # cases; a larger run has its causes, changes and spending on a page of their own

_ORDER = (*summary.NEEDS_ATTENTION, "declined", "ok", "skipped", "pending")


@dataclass(frozen=True, slots=True)
class CaseQuery:
    """Which of a run's cases a page shows. Each field is a parameter of its address."""

    words: str = ""
    status: str = ""
    task: str = ""
    tool: str = ""
    cause: str = ""  # the id of one case that has it
    marked: bool = False
    page: int = 1

    @property
    def is_slow(self) -> bool:
        """Whether it may read all of a large run's traces or reasons."""
        return bool(self.words or self.cause or self.marked)

    @property
    def is_filtered(self) -> bool:
        return replace(self, page=1) != CaseQuery()

    def address(self, **changes: Any) -> str:
        """The query string of the first page with these changes, unless they name another."""
        chosen, usual = asdict(self) | {"page": 1} | changes, asdict(CaseQuery())
        return "?" + urlencode({name: value for name, value in chosen.items() if value != usual[name]})


def cases_html(reader: Reader, run: StoredRun, query: CaseQuery) -> Iterator[str]:
    """A page of a run's cases. The first one also sums up the run, where that is quick."""
    by_status = reader.positions(run.id, _filter(reader, run, query))
    positions = [position for status in _ORDER for position in by_status.get(status, ())]
    size = CHECKED_A_PAGE if query.marked else CASES_A_PAGE
    pages = max(1, math.ceil(len(positions) / size))
    query = replace(query, page=min(query.page, pages))  # a running job's pending cases grow fewer
    start = (query.page - 1) * size
    cases = [reader.case_at(run.id, position) for position in positions[start : start + size]]
    cards, is_front = LiveCards(reader, run, f"{run.id}/cases/"), query == CaseQuery()
    shown = [card for case in cases if (card := cards.brief(case, query.words.split(), query.marked))]
    is_small = all(
        sum(one.counts.values()) <= MAX_SUMMED_UP for one in (run, reader.previous_run(run)) if one
    )
    data = _run_data(reader, run, "../") | (_summary_data(reader, run) if is_front and is_small else {})
    data["listing"] = {
        "cards": shown,
        "unsourced": len(cards.unsourced),
        "first": start + 1,
        "last": start + len(cases),
        "matches": len(positions),
        "pages": pages,
    }
    return live_page("live_run", **data, query=query, is_front=is_front, tasks=reader.tasks(run.id))


def summary_html(reader: Reader, run: StoredRun) -> Iterator[str]:
    """All of a run's page but its cases. It reads every one of them."""
    data = _run_data(reader, run, "../../") | _summary_data(reader, run)
    return live_page("live_run", **data, is_front=True)


def progress_html(reader: Reader, run: StoredRun) -> Iterator[str]:
    """A run's verdict and totals alone, with which the open pages of its cases bring theirs up to date."""
    return live_page("live_run", **_run_data(reader, run, "../../"), is_front=False)


def case_html(reader: Reader, run: StoredRun, position: int) -> Iterator[str]:
    """One case with its whole trace."""
    case, cards = reader.case_at(run.id, position), LiveCards(reader, run, "")
    card, is_open = cards.whole(case), case.status == "pending"
    return live_page(
        "live_case",
        root="../../../",
        run=run,
        summary=summary,
        case=case,
        card=card,
        setups=list(cards.setups()),
        version=f"{case.status} {is_open and run.status} {len(reader.clocks(run.id, case.id))}",
        may_change=case.status == "waiting" or (is_open and run.status == "running"),
    )


def _filter(reader: Reader, run: StoredRun, query: CaseQuery) -> CaseFilter:
    ids = None
    if query.cause:
        alike = reader.cases(run.id, status=reader.case(run.id, query.cause).status)
        ids = next((one.cases for one in RunOverview(run, alike).causes() if query.cause in one.cases), None)
        if ids is None:
            raise NotFound(f'the case "{query.cause}" needs no attention now')
    return CaseFilter(query.status, query.task, query.tool, query.words.split(), ids)


def _run_data(reader: Reader, run: StoredRun, root: str) -> dict[str, Any]:
    """What every page of a run has. `root` is the index's address from that page."""
    tools = reader.tool_calls(run.id)
    return heading(reader, run) | {
        "root": root,
        "run": run,
        "summary": summary,
        "tables": findings,
        "to_case": f"{root}runs/{run.id}/cases/",
        "tools": sorted(tools),
        "tool_calls": tools.total(),
        "servers": reader.servers(run.id),
        "version": f"{run.status} {summary.format_counts(run.counts)}",
        "may_change": run.status in ("running", "waiting"),
        **dict.fromkeys(("overview", "changes", "listing")),
    }


def _summary_data(reader: Reader, run: StoredRun) -> dict[str, Any]:
    """The parts that take a pass over all cases. A run that has not ended is compared with no other."""
    return {
        "overview": RunOverview(run, reader.cases(run.id)),
        "changes": run.status != "running" and changes_since_last_run(reader, run),
    }
