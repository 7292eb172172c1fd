"""`mcp-run test`: screen every row, confirm the suspects, and find the change at fault."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from mcprun.engine.context import RunContext
from mcprun.engine.ending import end_run
from mcprun.errors import JobError, RunError
from mcprun.job.plan import Overrides
from mcprun.regress.baselines import Baseline
from mcprun.regress.blame import blame
from mcprun.regress.changes import changes_between, models_of, reverted, system_prompts
from mcprun.regress.experiment import Arm, Experiment, ToolOrder
from mcprun.regress.fakes import named_like_writes, no_longer_writes, writes_among
from mcprun.regress.findings import Comparison, gone_rows, test_findings
from mcprun.regress.inputs import changed_inputs, inputs_of, inputs_without_model
from mcprun.regress.samples import Samples
from mcprun.regress.statistics import paired, total
from mcprun.regress.suites import Suite, load_suite
from mcprun.regress.verdict import ALPHA, SCREENING_REPEATS, RegressionVerdict
from mcprun.store.files import write_atomically
from mcprun.tools.catalog import Tool, matches
from mcprun.views.findings import listed
from mcprun.views.stages import REVERTED_MARK
from mcprun.wording import plural

SAVED_REPEATS = 6  # repeats of a baseline that is saved; with fewer, a row's drift is never confirmed
BASELINE_ARM = "(baseline)"  # it has what a stored baseline had; no variant can have this name


async def load_if_changed(
    path: Path, overrides: Overrides, home: Path, say: Callable[[str], object], **options: Any
) -> Suite:
    """The suite for `--if-changed`. It needs its models' keys only if it must run, and `say` is told why."""
    suite = load_suite(path, replace(overrides, keyless=True), home, **options)
    if reason := await _changes_since_baseline(suite, home):
        say(f"The test runs, since {reason}.")
        return load_suite(path, overrides, home, **options)
    return replace(suite, unchanged=True)


async def run_test(suite: Suite, context: RunContext) -> None:
    if suite.unchanged:
        await _record_unchanged(suite, context)
        return
    test = _RegressionTest(suite, context)
    await test.run()
    status, reason = test.outcome()
    if suite.save_to:
        status, reason = test.save(suite.save_to, status, reason)
    kept = {name: test.results[name].as_data() for name in suite.candidates if name in test.results}
    found = test_findings(suite, test.screened, test.comparisons, test.notes())
    still_faked = test.still_faked(*suite.candidates)
    await test.end(
        status, reason, found | {"uncovered": test.uncovered(), "still_faked": still_faked, "kept": kept}
    )


async def _changes_since_baseline(suite: Suite, home: Path) -> str | None:
    """Why `--if-changed` must run the test, if it must. This starts the servers, and no model."""
    if not suite.stored:
        raise JobError("--if-changed", "it compares with a stored baseline; add --baseline FILE")
    if not suite.stored.inputs:
        return "the baseline does not record what it depends on; save it again with --save-baseline"
    if suite.save_to and suite.save_to.resolve() != Path(str(suite.baseline)).resolve():
        return f"{suite.save_to} is to be saved"
    for name in suite.candidates:
        try:
            changed = changed_inputs(
                suite.stored.inputs, await inputs_without_model(suite.variants[name], home)
            )
        except RunError:
            return f'a server of "{name}" did not start'
        if changed:
            return f'"{name}" differs from the baseline in {listed(changed)}'
    return None


async def _record_unchanged(suite: Suite, context: RunContext) -> None:
    """Store a test that had nothing to run, so that its report and exports exist as any other's do."""
    note = "Nothing that the baseline depends on has changed, so no row was run."
    if not all(task.spec.choice_only for task in suite.job.tasks.values()):
        note += " A change in what a tool returns is seen only without --if-changed."
    found = test_findings(suite, {}, [], [note]) | {"unchanged": True, "kept": {}, "faked": []}
    context.recorder.add_findings(found)
    await end_run(context, "ok", None, None)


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
        self.kept_writes = {name: self._writes_to_keep(name) for name in suite.candidates}
        setups = {name: await self._setup(name) for name in self.screened}
        repeats = self.new_repeats(suite.repeat or (SAVED_REPEATS if suite.save_to else SCREENING_REPEATS))
        order = ToolOrder(self.order.seed, self.order.cycle or len(repeats))
        arms = [Arm(name, name) for name in self.screened]
        await self.observe(arms, list(self.screened.values()), None, repeats)
        for name, samples in self.screened.items():
            self.results[name] = Baseline.of(
                self.model_name(name), order, self.definitions(name), samples, **setups[name]
            )
        if suite.baseline:
            self.comparisons = [self._comparison(name) for name in suite.candidates]
        for comparison in self.comparisons:
            await self._confirm(comparison)
        for comparison in self.comparisons:
            if comparison.verdict.regressed:
                await self._blame(comparison)

    def _tools(self, variant: str) -> list[Tool]:
        return [tool for one in self._resources[variant].connections.values() for tool in one.tools]

    def _writes_to_keep(self, candidate: str) -> dict[str, str]:
        """The baseline's writes that the candidate would send as reads. A test must not trust that change."""
        suite, tools = self._suite, self._tools(candidate)
        if stored := suite.stored:
            if stored.writes is None:
                return named_like_writes(tools)
            return no_longer_writes(stored.writes, stored.definitions, tools)
        old = self._tools(suite.baseline) if suite.baseline else []
        return no_longer_writes(writes_among(old), (tool.label for tool in old), tools)

    def still_faked(self, *candidates: str) -> list[str]:
        """Those of their kept writes that are not sent. One on a sandbox is sent, to the case's copy."""
        tools = (
            (name, tool) for name in candidates if self.kept_writes.get(name) for tool in self._tools(name)
        )
        return sorted(
            {one.label for name, one in tools if one.label in self.kept_writes[name] and not one.sandboxed}
        )

    async def _setup(self, variant: str) -> dict[str, Any]:
        """What a baseline records besides its tools' definitions and its results."""
        resources, job = self._resources[variant], self.jobs[variant]
        writes = writes_among(self._tools(variant)) | self.kept_writes.get(variant, {})
        return {
            "writes": dict(sorted(writes.items())),
            "instructions": {name: one.instructions for name, one in resources.connections.items()},
            "system": system_prompts(job),
            "models": models_of(job, with_params=True),
            "inputs": await inputs_of(resources),
        }

    def _comparison(self, name: str) -> Comparison:
        suite, new = self._suite, self.results[name]
        old = suite.stored or self.results[str(suite.baseline)]
        pairs = paired(old.counts, new.counts)
        if suite.stored:
            pairs = {row: pair for row, pair in pairs.items() if old.digest(row) == new.digest(row)}
        changes = changes_between(old, new, self.jobs[name], None if suite.stored else suite.baseline)
        verdict = RegressionVerdict(pairs, ALPHA / len(suite.candidates))
        return Comparison(name, old, new, {change.label: change for change in changes}, verdict)

    async def _confirm(self, comparison: Comparison) -> None:
        suite, name, verdict = self._suite, comparison.candidate, comparison.verdict
        if suite.repeat:
            verdict.conclude()
            return
        baseline: Arm | None = Arm(str(suite.baseline), str(suite.baseline))
        if suite.stored:
            changes = comparison.changes.values()
            baseline = reverted(BASELINE_ARM, name, changes) if comparison.revertible else None
        if count := len(verdict.unsure):
            self.context.say(
                f'"{name}" may have regressed on {plural(count, "row")}; sampling the worst again'
            )
        await verdict.confirm(self.sample, baseline, Arm(name, name), stored=bool(suite.stored))

    async def _blame(self, comparison: Comparison) -> None:
        name, labels = comparison.candidate, comparison.revertible

        def revert(some: Collection[str]) -> Arm:
            which = "all" if len(some) > 1 else "".join(some)
            return reverted(
                f"{name}{REVERTED_MARK}{which}" if some else name,
                name,
                map(comparison.changes.__getitem__, some),
            )

        if count := len(labels):
            self.context.say(f'"{name}" has regressed; reverting {plural(count, "change")} in turn')
        comparison.blame = await blame(comparison.verdict, labels, self.sample, revert)

    def outcome(self) -> tuple[str, str | None]:
        """The run's status, and the reason for it."""
        unfinished, arms = self.why_unfinished(), self.screened.values()
        if stopped := [
            f'"{name}"' for name, one in self.screened.items() if one.error and one.error in str(unfinished)
        ]:
            unfinished = f"in {' and '.join(stopped)}, {unfinished}"
        if not self._suite.baseline:
            failed = any(count.rate < 1 for samples in arms for count in samples.counts.values())
            doubt = unfinished or self.resting_on_fakes(row for samples in arms for row in samples.untold)
            if failed or self.context.errors or any(samples.outages for samples in arms):
                return "failed", doubt
        elif any(comparison.verdict.regressed for comparison in self.comparisons):
            return "failed", unfinished
        else:
            doubt = unfinished or "; and ".join(self._doubts()) or None
        return "interrupted" if doubt else "ok", doubt

    def _doubts(self) -> Iterator[str]:
        """Why a test that has confirmed no regression is still no pass."""
        arms, fix = self.screened.values(), "save it again with --save-baseline alone"
        if lost := {row for samples in arms for row in samples.lost_rows()}:
            yield f"an outage took most samples of {plural(len(lost), 'row')}"
        if untold := self.resting_on_fakes(row for samples in arms for row in samples.untold_rows()):
            yield untold
        if lost or untold:
            return
        if vanished := list(self._vanished()):
            yield f"{plural(len(vanished), 'row')}, such as {vanished[0]}, ran on the baseline alone"
        if not all(comparison.verdict.screened for comparison in self.comparisons):
            yield f"no row is the same as in the baseline; {fix}"
        elif self._suite.stored and any(map(self._most_rows_differ, self.comparisons)):
            yield f"most rows have changed or gone since the baseline; {fix}"
        elif failing := list(
            dict.fromkeys(row for one in self.comparisons for row in one.failing_uncompared)
        ):
            rows_fail = plural(len(failing), "row fails", "rows fail")
            problem = f"{rows_fail} and cannot be compared with the baseline: {listed(failing)}"
            yield f"{problem}; fix them" + (f", or to accept them, {fix}" if self._suite.stored else "")

    def _most_rows_differ(self, comparison: Comparison) -> bool:
        old, new = comparison.old, comparison.new
        changed = sum(old.digest(row) != new.digest(row) for row in old.rows.keys() & new.rows.keys())
        gone = gone_rows(comparison, self.screened[comparison.candidate], self._suite)
        return changed + len(gone) > len(comparison.verdict.screened)

    def _vanished(self) -> Iterator[str]:
        """Rows that a candidate's own answers have turned off, through `when` or `from`."""
        for comparison in self.comparisons if not self._suite.stored else ():
            old, new = comparison.old, comparison.new
            planned = {case.id for case in self.jobs[comparison.candidate].cases}
            for row, count in old.counts.items():
                if count.runs == old.repeats and row not in new.rows and {row, row.split("/")[0]} & planned:
                    yield row

    def uncovered(self) -> list[str]:
        """The candidates' tools that no row tests. Only the whole job can show that."""
        if self._suite.job.narrowed or not self.finished:
            return []
        return sorted(
            {
                label
                for name in self._suite.candidates
                for label, tool in self.results[name].definitions.items()
                if not matches(self.screened[name].covered, label, tool.tool, f"{tool.server}__{tool.tool}")
            }
        )

    def notes(self) -> list[str]:
        notes, stored = [], self._suite.stored
        if not any(task.expect for job in self.jobs.values() for task in job.tasks.values()):
            notes.append('No task has an "expect", so any answer passes.')
        if any(one.old.counts and not total(one.old.counts.values()).passes for one in self.comparisons):
            notes.append("The baseline passes no row, so nothing could regress.")
        if stored and stored.writes is None:
            suspects = self.still_faked(*self.kept_writes)
            faked = (
                f" These are named like writes, so they are faked: {listed(suspects)}." if suspects else ""
            )
            notes.append(f"The baseline is too old to say which tools write; save it again.{faked}")
            return notes
        accept = " To accept that, use --save-baseline alone." if stored else ""
        for name in self.kept_writes:
            if writes := self.still_faked(name):
                tool = "a tool that is, or may replace, one that the baseline knew as a write"
                change = f'"{name}" marks as read-only {tool}'
                notes.append(f"{change}, so it stays faked: {listed(writes)}.{accept}")
        return notes

    def save(self, path: Path, status: str, reason: str | None) -> tuple[str, str | None]:
        """Save the baseline, unless its results are suspect: a row saved as failing can no longer regress."""
        (name,) = self._suite.candidates
        unsure = any(one.verdict.unsure for one in self.comparisons)
        suspect = self._suite.baseline and (status != "ok" or unsure)
        if (
            suspect
            or not self.finished
            or self.screened[name].lost_rows()
            or self.screened[name].untold_rows()
        ):
            return status, "; ".join(filter(None, (reason, f"{path} is not written")))
        text = json.dumps(self.results[name].as_data(), indent=1, ensure_ascii=False)
        try:
            write_atomically(path, [text, "\n"])
        except OSError as error:
            return "failed", f"{path} could not be written: {error.strerror}"
        self.context.say(f"saved the baseline in {path}")
        return status, reason
