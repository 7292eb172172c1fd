"""The samples of one arm: passes by row, the tools that were chosen, and what they cost."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from mcprun.agent.state import CaseState
from mcprun.checks.calls import is_named
from mcprun.errors import JobError
from mcprun.events import Prompt, ToolCall, Usage
from mcprun.job.plan import Job
from mcprun.job.spec.expect import Expect
from mcprun.regress.statistics import PassCount
from mcprun.store.records import StoredCase

NO_TOOL = "(none)"

Choice = tuple[str, str]  # the tool that was expected, and the one that was chosen


@dataclass
class Samples:
    """What the cases of one arm add up to."""

    counts: dict[str, PassCount] = field(default_factory=dict)
    outages: Counter[str] = field(default_factory=Counter)
    choices: defaultdict[str, Counter[Choice]] = field(default_factory=lambda: defaultdict(Counter))
    digests: dict[str, str] = field(default_factory=dict)  # of each row's data
    prompts: dict[str, str] = field(default_factory=dict)
    failures: dict[str, StoredCase] = field(default_factory=dict)  # of each row, the first case that failed
    untold: Counter[str] = field(default_factory=Counter)  # the samples whose verdicts rest on a fake
    untold_cases: list[str] = field(default_factory=list)  # their ids
    covered: set[str] = field(default_factory=set)  # globs of the tools that the rows test
    error: str | None = None  # what stopped the test, where that came from this arm
    usage: Usage = field(default_factory=Usage)
    tool_calls: int = 0

    def count(self, row: str, case: StoredCase) -> None:
        passes, runs = self.counts.get(row, PassCount())
        self.counts[row] = PassCount(passes + (case.status == "ok"), runs + 1)
        self.digests[row] = hashlib.sha256((case.row or "").encode()).hexdigest()[:8]

    def add(self, job: Job, case: StoredCase, state: CaseState) -> None:
        row = case.case.row_id
        self.count(row, case)
        if case.status != "ok":
            self.failures.setdefault(row, case)
        self.usage += state.usage
        self.tool_calls += case.tool_calls
        if state.model_calls:
            self.prompts[row] = next(turn.text for turn in state.turns if isinstance(turn, Prompt))
            chosen = [result.call for result in state.model_results]
            self.choices[row].update(_choices(expectation_of(job, case), chosen))

    def cover(self, expect: Expect | None, case: StoredCase, state: CaseState) -> None:
        """A row covers the tools that it expects, or where it names none, those with which it passes."""
        if expect and expect.calls:
            self.covered.update(name for call in expect.calls for name in call.names)
        elif case.status == "ok":
            self.covered.update(result.call.label for result in state.results)

    def untold_rows(self) -> list[str]:
        """The rows of which at least half of the samples rest on a fake."""
        return [row for row, count in self.untold.items() if count >= self.counts.get(row, PassCount()).runs]

    def lost_rows(self) -> list[str]:
        """The rows of which an outage took more samples than it left."""
        return [row for row, count in self.outages.items() if count > self.counts.get(row, PassCount()).runs]


def expectation_of(job: Job, case: StoredCase) -> Expect | None:
    """What the case had to meet. It is None also where that is built from another task's results."""
    with suppress(JobError):
        if template := job.tasks[case.task].expect:
            return template.render({**job.scope, "row": case.case.row})
    return None


def _choices(expect: Expect | None, made: list[ToolCall]) -> Iterator[Choice]:
    expected = [call.names or [NO_TOOL] for call in expect.calls] if expect else []
    others = (call for call in made if not any(is_named(call, name) for names in expected for name in names))
    instead = next((call.tool or call.name for call in others), NO_TOOL)
    for names in expected:
        chosen = next(
            (call.tool or call.name for call in made for name in names if is_named(call, name)), None
        )
        yield (chosen, chosen) if chosen else (names[0], instead)
