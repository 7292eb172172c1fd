"""`mcp-run test`: screen every row, confirm what looks fallen, and find the description at fault."""

import json
from collections.abc import Collection

from mcprun.engine.context import RunContext
from mcprun.regress import findings
from mcprun.regress.baselines import Baseline
from mcprun.regress.blame import blame
from mcprun.regress.experiment import Arm, Experiment, ToolOrder
from mcprun.regress.findings import Comparison
from mcprun.regress.samples import Samples
from mcprun.regress.statistics import paired, total
from mcprun.regress.suites import Suite
from mcprun.regress.verdict import ALPHA, SCREENING_REPEATS, RegressionVerdict
from mcprun.store.files import write_atomically
from mcprun.views.tool_diff import changed_tools

SAVED = 6  # repeats of a baseline that is saved; with fewer, one row's drift could not be confirmed
BASELINE = "(baseline)"  # the side that has a stored baseline's descriptions; no variant can have this name


async def run_test(suite: Suite, context: RunContext) -> None:
    orders = suite.stored.orders if suite.stored else ToolOrder(suite.seed)
    test = _Test(suite, Experiment(context, suite.variants, orders))
    await test.experiment.run(test.work)
    status, reason = test.outcome()
    if suite.save_to:
        status, reason = test.save(status, reason)
    kept = {name: test.results[name].as_data() for name in suite.candidates if name in test.results}
    found = findings.test_findings(suite, test.screened, test.comparisons, test.notes()) | {"kept": kept}
    await test.experiment.end(status, reason, found)


class _Test:
    def __init__(self, suite: Suite, experiment: Experiment) -> None:
        self._suite, self.experiment = suite, experiment
        self.screened = {name: Samples() for name in suite.variants}
        self.results: dict[str, Baseline] = {}
        self.comparisons: list[Comparison] = []

    async def work(self) -> None:
        suite, experiment = self._suite, self.experiment
        repeats = experiment.fresh(suite.repeat or (SAVED if suite.save_to else SCREENING_REPEATS))
        orders = ToolOrder(experiment.orders.seed, experiment.orders.cycle or len(repeats))
        sides = [Arm(name, name) for name in self.screened]
        await experiment.observe(sides, list(self.screened.values()), None, repeats)
        for name, seen in self.screened.items():
            model = next(iter(experiment.jobs[name].tasks.values())).model.name
            self.results[name] = Baseline(
                experiment.jobs[name].redactor.text(model),
                orders,
                experiment.wordings(name),
                seen.tallies,
                seen.digests,
            )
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
        same = {
            row: tally
            for row, tally in old.tallies.items()
            if old.digests[row] == new.digests.get(row) or not suite.stored
        }
        verdict = RegressionVerdict(paired(same, new.tallies), ALPHA / len(suite.candidates))
        return Comparison(name, old, new, changed_tools(old.wordings, new.wordings), verdict)

    async def _confirm(self, comparison: Comparison) -> None:
        suite, name, verdict = self._suite, comparison.candidate, comparison.verdict
        if suite.repeat:
            verdict.settle()
            return
        baseline: Arm | None = Arm(str(suite.baseline), str(suite.baseline))
        if suite.stored:
            baseline = _put_back(comparison, comparison.changed, BASELINE) if comparison.changed else None
        if verdict.unsure:
            self.experiment.context.say(
                f'"{name}" may have fallen on {len(verdict.unsure)} row(s); sampling the worst afresh'
            )
        await verdict.confirm(self.experiment.sample, baseline, Arm(name, name), stored=bool(suite.stored))

    async def _blame(self, comparison: Comparison) -> None:
        name, labels = comparison.candidate, comparison.changed

        def put_back(some: Collection[str]) -> Arm:
            which = "all" if len(some) > 1 else "".join(some)
            return _put_back(comparison, some, f"{name}+old:{which}" if some else name)

        if labels:
            self.experiment.context.say(
                f'"{name}" has regressed; putting back {len(labels)} changed description(s) in turn'
            )
        comparison.blame = await blame(comparison.verdict, labels, self.experiment.sample, put_back)

    def outcome(self) -> tuple[str, str | None]:
        unfinished, experiment = self.experiment.why_unfinished(), self.experiment
        lost = [row for seen in self.screened.values() for row in seen.lost()]
        if not self._suite.baseline:
            failed = any(
                seen.outages or any(one.rate < 1 for one in seen.tallies.values())
                for seen in self.screened.values()
            )
            return (
                "failed" if failed or experiment.context.errors else "interrupted" if unfinished else "ok",
                unfinished,
            )
        if any(comparison.verdict.regressed for comparison in self.comparisons):
            return "failed", unfinished
        if unfinished or lost:
            return "interrupted", unfinished or f"an outage took most samples of {len(set(lost))} row(s)"
        if experiment.faked and self._baseline_passes_nothing():
            fixes = "; ".join(experiment.read_only_lines())
            return "interrupted", f"the baseline passes no row, and writes were faked; {fixes}"
        if vanished := self._vanished():
            return "interrupted", f"{len(vanished)} row(s), such as {vanished[0]}, ran on the baseline alone"
        if not all(comparison.verdict.screened for comparison in self.comparisons):
            return "interrupted", "no row is the same as in the baseline; make that anew with --save-baseline"
        if any(map(_mostly_other_rows, self.comparisons if self._suite.stored else ())):
            return (
                "interrupted",
                "most rows have changed since the baseline; make it anew with --save-baseline",
            )
        return "ok", None

    def _vanished(self) -> list[str]:
        """Rows that a candidate's own answers have turned off, through `when` or `from`."""
        rows = []
        for comparison in self.comparisons if not self._suite.stored else ():
            job, old = self.experiment.jobs[comparison.candidate], comparison.old
            own = {case.id for case in job.cases}
            always = (row for row, tally in old.tallies.items() if tally.runs == old.orders.cycle)
            rows += [
                row
                for row in always
                if row not in comparison.new.tallies and {row, row.partition("/")[0]} & own
            ]
        return rows

    def _fakes_left_no_pass(self) -> bool:
        return bool(self.experiment.faked) and not any(
            total(seen.tallies.values()).passes for seen in self.screened.values()
        )

    def _baseline_passes_nothing(self) -> bool:
        return any(not total(comparison.old.tallies.values()).passes for comparison in self.comparisons)

    def notes(self) -> list[str]:
        notes = []
        if not any(task.expect for job in self.experiment.jobs.values() for task in job.tasks.values()):
            notes.append('No task has an "expect", so any answer passes.')
        if self._baseline_passes_nothing():
            notes.append("The baseline passes no row, so nothing could fall.")
        elif self._fakes_left_no_pass():
            notes += [
                f"No row passes, and writes were faked; {line}." for line in self.experiment.read_only_lines()
            ]
        return notes

    def save(self, status: str, reason: str | None) -> tuple[str, str | None]:
        """Never results that are in doubt: a row that is saved as failing can no longer fall."""
        suite, (name,) = self._suite, self._suite.candidates
        assert suite.save_to
        doubts = suite.baseline and (status != "ok" or any(one.verdict.unsure for one in self.comparisons))
        if doubts or not self.experiment.finished or self.screened[name].lost() or self._fakes_left_no_pass():
            return status, "; ".join(filter(None, (reason, f"{suite.save_to} is not written")))
        try:
            write_atomically(
                suite.save_to, [json.dumps(self.results[name].as_data(), indent=1, ensure_ascii=False), "\n"]
            )
        except OSError as error:
            return "failed", f"{suite.save_to} could not be written: {error.strerror}"
        self.experiment.context.say(f"saved the baseline in {suite.save_to}")
        return status, reason


def _mostly_other_rows(comparison: Comparison) -> bool:
    old, new = comparison.old.digests, comparison.new.digests
    return sum(old[row] != new[row] for row in old.keys() & new.keys()) > len(comparison.verdict.screened)


def _put_back(comparison: Comparison, labels: Collection[str], name: str) -> Arm:
    return Arm(name, comparison.candidate, {label: comparison.old.wordings.get(label) for label in labels})
