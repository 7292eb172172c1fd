"""Which stage of a `test`, `tune` or `optimize` each case belongs to, and whether it is in the pass rate.

This follows from a case's variant and repeat, so it holds for any stored run.
"""

import math
import re
from typing import Any

from mcprun.events import CaseEnded
from mcprun.store.reader import Reader
from mcprun.store.records import StoredCase, StoredRun

_EXPERIMENTS = ("test", "tune", "optimize")
_UNMET_NEED = re.compile(r'it needs "(.+)", which did not succeed')
REVERTED_MARK = "+old:"  # is in the name of each arm that blame adds


class Stages:
    """The columns that an export adds for one run's cases. An ordinary run has none."""

    def __init__(self, reader: Reader, run: StoredRun) -> None:
        self._reader, self._run, self._found = reader, run, reader.findings(run.id)
        self.columns: tuple[str, ...] = ("variant", "repeat", "stage") if run.kind in _EXPERIMENTS else ()
        self._held_out = set(self._found.get("tuned", {}).get("held_out", ()))
        if run.kind == "test":
            self.columns += ("counted",)
            self._screened = _screening_repeats(self._found)
            arms = self._found.get("variants", ())
            self._rest_on_fakes = {case for arm in arms for case in arm.get("untold_cases", ())}
            self._blame: set[int | None] = set()  # the repeats of that stage
            self._lost = set[tuple[str | None, int | None, str]]()  # each trial's tasks that met an outage
            for case in reader.cases(run.id):
                if REVERTED_MARK in (case.variant or ""):
                    self._blame.add(case.repeat)
                if self._met_outage(case):
                    self._lost.add((case.variant, case.repeat, case.task))

    def of(self, case: StoredCase) -> dict[str, Any]:
        if not self.columns:
            return {}
        # A run that was killed has no findings to tell its stages apart.
        stage = self._stage(case) if self._found else None
        counted = (
            {"counted": stage == "screening" and self._is_sample(case)} if "counted" in self.columns else {}
        )
        return {"variant": case.variant, "repeat": case.repeat, "stage": stage, **counted}

    def _stage(self, case: StoredCase) -> str:
        if case.repeat is None:
            return "proposal"
        if self._run.kind == "tune":
            return "held-out" if case.case.row_id in self._held_out else "training"
        if self._run.kind == "optimize":
            return "proof" if case.repeat == 1 else "confirmation"
        if case.repeat <= self._screened:
            return "screening"
        return "blame" if case.repeat in self._blame else "confirmation"

    def _is_sample(self, case: StoredCase) -> bool:
        """Whether it is a pass or a fail. One that was left out, cut short or faked is neither."""
        if case.id in self._rest_on_fakes:
            return False
        is_left_out = case.status == "skipped" and not _UNMET_NEED.match(case.reason or "")
        return not (is_left_out or case.status == "pending" or self._met_outage(case))

    def _met_outage(self, case: StoredCase) -> bool:
        """Whether an outage ended it, or a task that it was skipped for."""
        if case.status == "skipped" and (need := _UNMET_NEED.match(case.reason or "")):
            return (case.variant, case.repeat, need[1]) in self._lost
        events = self._reader.events(self._run.id, case.id) if case.status == "error" else ()
        return any(isinstance(event, CaseEnded) and event.outage for event in events)


def _screening_repeats(found: dict[str, Any]) -> float:
    """How often a test ran every row. Later repeats are of rows that were picked for failing."""
    arms = [arm for arm in found.get("variants", ()) if arm["tokens"] is not None]  # not a stored baseline
    if not (arms and found.get("comparisons")):
        return math.inf
    most = (
        runs + arm.get("untold", {}).get(row, 0) for arm in arms for row, (_, runs) in arm["rows"].items()
    )
    with_outages = (math.ceil((arm["runs"] + arm["outages"]) / len(arm["rows"])) for arm in arms)
    return int(max(*most, min(with_outages)))
