"""`mcp-run test`: screen every row, confirm the suspects, and find the description at fault."""

import json
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from mcprun.engine.context import RunContext
from mcprun.errors import RunError
from mcprun.regress.baselines import Baseline
from mcprun.regress.blame import blame
from mcprun.regress.experiment import Arm, Experiment, ToolOrder
from mcprun.regress.findings import Comparison, test_findings
from mcprun.regress.samples import Samples
from mcprun.regress.statistics import paired, total
from mcprun.regress.suites import Suite
from mcprun.regress.verdict import ALPHA, SCREENING_REPEATS, RegressionVerdict
from mcprun.store.files import write_atomically
from mcprun.views.tool_diff import changed_tools

SAVED_REPEATS = 6  # repeats of a baseline that is saved; with fewer, a row's drift is never confirmed
BASELINE_ARM = "(baseline)"  # it has a stored baseline's descriptions; no variant can have this name


async def run_test(suite: Suite, context: RunContext) -> None:
    test = _RegressionTest(suite, context)
    await test.run()
    status, reason = test.outcome()
    if suite.save_to:
        status, reason = test.save(suite.save_to, status, reason)
    kept = {name: test.results[name].as_data() for name in suite.candidates if name in test.results}
    found = test_findings(suite, test.screened, test.comparisons, test.notes()) | {"kept": kept}
    await test.end(status, reason, found)


class _RegressionTest(Experiment):
    def __init__(self, suite: Suite, context: RunContext) -> None:
        order = ToolOrder(suite.stored.seed, suite.stored.repeats) if suite.stored else ToolOrder(suite.seed)
        super().__init__(context, suite.variants, order)
        self._suite = suite
        for resources in self._resources.values():
            resources.is_compared = len(self._resources) > 1
        self.screened = {name: Samples() for name in suite.variants}
        self.results: dict[str, Baseline] = {}
        self.comparisons: list[Comparison] = []

    async def start(self) -> Iterable[str]:
        """An expected call that only some variants can meet is a difference. Refuse one that none can."""
        notes = await super().start()
        first, *others = (resources.lacks for resources in self._resources.values())
        for problem, message in first.items():
            if all(problem in lacks for lacks in others):
                raise RunError(message)
        return notes

    async def work(self) -> None:
        suite = self._suite
        repeats = self.new_repeats(suite.repeat or (SAVED_REPEATS if suite.save_to else SCREENING_REPEATS))
        order = ToolOrder(self.order.seed, self.order.cycle or len(repeats))
        arms = [Arm(name, name) for name in self.screened]
        await self.observe(arms, list(self.screened.values()), None, repeats)
        for name, samples in self.screened.items():
            self.results[name] = Baseline.of(self.model_name(name), order, self.definitions(name), samples)
        if suite.baseline:
            self.comparisons = [self._comparison(name) for name in suite.candidates]
        for comparison in self.comparisons:
            await self._confirm(comparison)
        for comparison in self.comparisons:
            if comparison.verdict.regressed:
                await self._blame(comparison)

    def _comparison(self, name: str) -> Comparison:
        suite, new = self._suite, self.results[name]
        old = suite.stored or self.results[str(suite.baseline)]
        pairs = paired(old.counts, new.counts)
        if suite.stored:
            pairs = {row: pair for row, pair in pairs.items() if old.digest(row) == new.digest(row)}
        verdict = RegressionVerdict(pairs, ALPHA / len(suite.candidates))
        return Comparison(name, old, new, changed_tools(old.definitions, new.definitions), verdict)

    async def _confirm(self, comparison: Comparison) -> None:
        suite, name, verdict = self._suite, comparison.candidate, comparison.verdict
        if suite.repeat:
            verdict.conclude()
            return
        baseline: Arm | None = Arm(str(suite.baseline), str(suite.baseline))
        if suite.stored:
            baseline = _reverted(comparison, comparison.changed, BASELINE_ARM) if comparison.changed else None
        if count := len(verdict.unsure):
            self.context.say(f'"{name}" may have regressed on {count} row(s); sampling the worst again')
        await verdict.confirm(self.sample, baseline, Arm(name, name), stored=bool(suite.stored))

    async def _blame(self, comparison: Comparison) -> None:
        name, labels = comparison.candidate, comparison.changed

        def revert(some: Collection[str]) -> Arm:
            which = "all" if len(some) > 1 else "".join(some)
            return _reverted(comparison, some, f"{name}+old:{which}" if some else name)

        if count := len(labels):
            self.context.say(f'"{name}" has regressed; reverting {count} changed description(s) in turn')
        comparison.blame = await blame(comparison.verdict, labels, self.sample, revert)

    def outcome(self) -> tuple[str, str | None]:
        """The run's status, and the reason for it."""
        unfinished, arms = self.why_unfinished(), self.screened.values()
        lost = [row for samples in arms for row in samples.lost_rows()]
        if not self._suite.baseline:
            failed = any(count.rate < 1 for samples in arms for count in samples.counts.values())
            if failed or self.context.errors or any(samples.outages for samples in arms):
                return "failed", unfinished
            return "interrupted" if unfinished else "ok", unfinished
        if any(comparison.verdict.regressed for comparison in self.comparisons):
            return "failed", unfinished
        if unfinished or lost:
            return "interrupted", unfinished or f"an outage took most samples of {len(set(lost))} row(s)"
        if self.faked and self._baseline_passes_nothing():
            fixes = "; ".join(self.read_only_lines())
            return "interrupted", f"the baseline passes no row, and writes were faked; {fixes}"
        if vanished := list(self._vanished()):
            return "interrupted", f"{len(vanished)} row(s), such as {vanished[0]}, ran on the baseline alone"
        fix = "save it again with --save-baseline"
        if not all(comparison.verdict.screened for comparison in self.comparisons):
            return "interrupted", f"no row is the same as in the baseline; {fix}"
        if self._suite.stored and any(map(_most_rows_changed, self.comparisons)):
            return "interrupted", f"most rows have changed since the baseline; {fix}"
        return "ok", None

    def _vanished(self) -> Iterator[str]:
        """Rows that a candidate's own answers have turned off, through `when` or `from`."""
        for comparison in self.comparisons if not self._suite.stored else ():
            old, new = comparison.old, comparison.new
            planned = {case.id for case in self.jobs[comparison.candidate].cases}
            for row, count in old.counts.items():
                if count.runs == old.repeats and row not in new.rows and {row, row.split("/")[0]} & planned:
                    yield row

    def _fakes_left_no_pass(self) -> bool:
        passes = any(total(samples.counts.values()).passes for samples in self.screened.values())
        return bool(self.faked) and not passes

    def _baseline_passes_nothing(self) -> bool:
        return any(not total(comparison.old.counts.values()).passes for comparison in self.comparisons)

    def notes(self) -> list[str]:
        notes = []
        if not any(task.expect for job in self.jobs.values() for task in job.tasks.values()):
            notes.append('No task has an "expect", so any answer passes.')
        if self._baseline_passes_nothing():
            notes.append("The baseline passes no row, so nothing could regress.")
        elif self._fakes_left_no_pass():
            notes += [f"No row passes, and writes were faked; {line}." for line in self.read_only_lines()]
        return notes

    def save(self, path: Path, status: str, reason: str | None) -> tuple[str, str | None]:
        """Save the baseline, unless its results are suspect: a row saved as failing can no longer regress."""
        (name,) = self._suite.candidates
        unsure = any(one.verdict.unsure for one in self.comparisons)
        suspect = self._suite.baseline and (status != "ok" or unsure)
        if suspect or not self.finished or self.screened[name].lost_rows() or self._fakes_left_no_pass():
            return status, "; ".join(filter(None, (reason, f"{path} is not written")))
        text = json.dumps(self.results[name].as_data(), indent=1, ensure_ascii=False)
        try:
            write_atomically(path, [text, "\n"])
        except OSError as error:
            return "failed", f"{path} could not be written: {error.strerror}"
        self.context.say(f"saved the baseline in {path}")
        return status, reason


def _most_rows_changed(comparison: Comparison) -> bool:
    old, new = comparison.old, comparison.new
    changed = sum(old.digest(row) != new.digest(row) for row in old.rows.keys() & new.rows.keys())
    return changed > len(comparison.verdict.screened)


def _reverted(comparison: Comparison, labels: Collection[str], name: str) -> Arm:
    return Arm(name, comparison.candidate, {label: comparison.old.definitions.get(label) for label in labels})
