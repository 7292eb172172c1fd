"""`mcp-run tune`: runs the search for better descriptions on a job's rows, and reports what it found."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from mcprun.engine.context import RunContext
from mcprun.errors import ExperimentStoppedError, JobError, RunError, SourceLocation
from mcprun.job.composition import read_job
from mcprun.job.load import check_var_names
from mcprun.job.plan import Job, Overrides
from mcprun.job.targets import load_toolless_job
from mcprun.parsing.files import follow_link
from mcprun.regress import rewording
from mcprun.regress.experiment import Arm, Experiment, ToolOrder
from mcprun.regress.findings import arm_findings
from mcprun.regress.rewording import Evidence
from mcprun.regress.search import (
    HELD_OUT_REPEATS,
    MIN_IMPROVED_ROWS,
    MIN_ROWS,
    TRAINING_REPEATS,
    Candidate,
    HeldOutVerdict,
    Search,
    failing,
    rows_needed,
    split,
)
from mcprun.regress.statistics import PassCounts, total
from mcprun.regress.suites import load_variants
from mcprun.views.findings import format_p
from mcprun.views.tool_diff import ToolDefinition, ToolDefinitions, definition_diff
from mcprun.wording import plural

PROPOSER = "(proposer)"  # no variant can have this name
_WHY_ROWS = f"half are held out, and a gain is confirmed only if {MIN_IMPROVED_ROWS} or more of those improve"


@dataclass(frozen=True)
class Tuning:
    """The loaded job, proposer and options of one `tune`."""

    variant: str
    job: Job
    proposer: Job
    repeat: int | None
    proposals: int
    seed: int


def load_tuning(path: Path, overrides: Overrides, variant: str, proposer: str | None, **rest: Any) -> Tuning:
    job = load_variants(path, overrides, [variant])[variant]
    check_var_names(overrides.vars, [job])
    rows = sum(1 for _ in job.cases)
    if rows < MIN_ROWS and not any(task.rows_from for task in job.tasks.values()):
        problem = f"{plural(rows, 'row is', 'rows are')} too few to show any gain: {_WHY_ROWS}"
        fix = f"it takes {MIN_ROWS} rows if all fail, and {4 * MIN_ROWS} if a quarter do, so add more"
        raise JobError(SourceLocation(path), f"{problem}; {fix}")
    proposing = load_toolless_job(
        read_job(path := follow_link(path)), path, proposer or overrides.model, rewording.SYSTEM
    )
    return Tuning(variant, job, proposing, **rest)


async def run_tuning(tuning: Tuning, context: RunContext) -> None:
    tuner = _Tuner(tuning, context)
    await tuner.run()
    reason = tuner.why_unfinished() or tuner.problem
    await tuner.end("interrupted" if reason else "ok", reason, tuner.findings())


class _Tuner(Experiment):
    """Samples the rows for a `Search`, and gives it its candidates."""

    def __init__(self, tuning: Tuning, context: RunContext) -> None:
        jobs = {tuning.variant: tuning.job} | ({PROPOSER: tuning.proposer} if tuning.proposals else {})
        super().__init__(context, jobs, ToolOrder(tuning.seed))
        self._tuning = tuning
        self._held_out_repeats = self.new_repeats(tuning.repeat or HELD_OUT_REPEATS)
        self._training_repeats = self._held_out_repeats[: tuning.repeat or TRAINING_REPEATS]
        self._originals: ToolDefinitions = {}
        self._search = Search[ToolDefinition](self._evaluate, {})
        self._evidence = Evidence()  # of the training rows alone, with the changes that are kept
        self._latest = Evidence()  # of the candidate that is being tried
        self._candidates = 0
        self._held_out: list[str] = []
        self._attempts: list[dict[str, str]] = []
        self._arms: list[dict[str, Any]] = []
        self._verdict: HeldOutVerdict | None = None
        self._no_proposal: str | None = None  # why every question to the proposer failed
        self.problem: str | None = None

    async def work(self) -> None:
        name = self._tuning.variant
        self._originals = self.definitions(name)
        before = await self._measure_start()
        if self.problem or not failing(self._search.counts):
            return
        at_fault = self._evidence.faults(self._originals)
        await self._try("the tool's name", rewording.from_names(self._originals, self._evidence))
        await self._try_proposals()
        await self._try("rejected proposals together", self._search.merged())
        # Examples come last, since the rows that they quote can judge no later candidate.
        tools = {label: one for label, one in self._tools.items() if label in {*at_fault, *self._search.kept}}
        await self._try("example questions", rewording.with_examples(tools, self._evidence))
        if self._search.kept:
            tuned, after = Arm("(tuned)", name, self._search.kept), Evidence()
            await self._observe(tuned, after, self._held_out, self._held_out_repeats)
            self._arms = [arm_findings(f"{name}, held out", before), arm_findings("(tuned), held out", after)]
            self._verdict = HeldOutVerdict.of(before.counts, after.counts)
        if not (self._verdict and self._verdict.better):
            self.problem = self._no_proposal

    @property
    def _tools(self) -> ToolDefinitions:
        return {**self._originals, **self._search.kept}

    async def _measure_start(self) -> Evidence:
        """Run the rows as they are, and split them. Returns the samples of the held-out ones."""
        name, start = self._tuning.variant, Evidence()
        await self._observe(Arm(name, name), start, None, self._training_repeats)
        self._arms = [arm_findings(name, start)]
        self.problem = self.resting_on_fakes(start.untold_rows())
        if self.problem or not failing(start.counts):
            return start
        groups = {
            row: min((tool for tool, _ in start.choices[row]), default="") for row in sorted(start.prompts)
        }
        # A question that is there twice would be held out in name only, and count as two.
        distinct = {(start.prompts[row], tool): row for row, tool in groups.items()}
        training, self._held_out = split({row: groups[row] for row in distinct.values()}, self._tuning.seed)
        self._evidence, before = start.of_rows(training), start.of_rows(self._held_out)
        self._search.counts = dict(self._evidence.counts)
        further = self._held_out_repeats[len(self._training_repeats) :]
        await self._observe(Arm(name, name), before, self._held_out, further)
        if needed := rows_needed(before.counts):
            passes, runs = total(before.counts.values())
            different = plural(len(distinct), "different row is", "different rows are")
            self.problem = (
                f"{different} too few to show any gain: {_WHY_ROWS}, but "
                f"{len(failing(before.counts))} of them fail, in {plural(runs - passes, 'run')} of {runs}; "
                f"it takes about {needed} such rows, so add more, or harder ones"
            )
        return before

    async def _observe(
        self, arm: Arm, samples: Evidence, rows: Collection[str] | None, repeats: range
    ) -> None:
        await self.observe([arm], [samples], rows, repeats)
        if lost := samples.lost_rows():
            self.context.errors.append(RunError(f"an outage took most samples of {plural(len(lost), 'row')}"))
            raise ExperimentStoppedError

    async def _evaluate(self, changes: ToolDefinitions, rows: Collection[str]) -> PassCounts:
        arm = Arm(f"candidate{self._candidates}", self._tuning.variant, changes)
        await self._observe(arm, self._latest, rows, self._training_repeats)
        return {row: count for row, count in self._latest.counts.items() if row in rows}

    async def _try(self, source: str, candidate: Candidate[ToolDefinition] | None) -> None:
        if not candidate or not candidate.changes or not failing(self._search.counts):
            return
        self._candidates, self._latest = self._candidates + 1, Evidence()
        old, tools = total(self._search.counts.values()), self._tools
        outcome = "no gain on the training rows"
        if await self._search.consider(candidate):
            self._evidence = self._evidence.of_rows(self._search.counts, self._latest)
            outcome = f"kept: the training rows go from {old} to {total(self._search.counts.values())}"
        wordings = {label: _wording(tools[label], new) for label, new in candidate.changes.items()}
        self._record(source, wordings, outcome)

    def _record(self, source: str, wordings: dict[str, str], outcome: str) -> None:
        self._attempts += [
            {"tool": label, "description": text, "source": source, "outcome": outcome}
            for label, text in wordings.items()
        ]
        self.context.say(f"{', '.join(wordings)}, from {source}: {outcome}")

    async def _try_proposals(self) -> None:
        """Ask about the tool that has a part in most failures, of those that have been asked about least."""
        asked, unanswered = Counter[str](), []
        while asked.total() < self._tuning.proposals and (faults := self._evidence.faults(self._tools)):
            label, source = min(faults, key=lambda one: (asked[one], -faults[one])), "the proposer"
            asked[label] += 1
            tool = self._tools[label]
            tried = [one["description"] for one in self._attempts if one["tool"] == label]
            question = rewording.question_for(label, self._tools, self._evidence, tried)
            reply = await self.ask(PROPOSER, question)
            new = rewording.read_proposal(reply.answer or "", tool)
            if reply.ended and reply.ended.reason:
                unanswered.append(reply.ended.reason)
                self._record(source, {label: ""}, f"none came: {reply.ended.reason}")
            elif not new or new in (tool, self._originals[label]) or _wording(tool, new) in tried:
                self._record(source, {label: ""}, "too long, or not new")
            else:
                await self._try(source, Candidate({label: new}))
        if unanswered and len(unanswered) == asked.total():
            self._no_proposal = f"the proposer gave no description: {unanswered[-1]}"

    def findings(self) -> dict[str, Any]:
        kept, verdict = self._search.kept, self._verdict
        better = kept if verdict and verdict.better else {}
        tuned = {
            "summary": self._summary(),
            "attempts": self._attempts,
            "held_out": self._held_out,
            "p_value": verdict and verdict.p_value,
            "worsened": verdict.worsened if verdict else [],
            "describe": self._describe_block() if better else None,
            "unconfirmed": self._describe_block() if kept and not better else None,
            "changes": [
                {"tool": label, "diff": definition_diff(self._originals[label], new)}
                for label, new in better.items()
            ],
        }
        return {"variants": self._arms, "tuned": tuned}

    def _summary(self) -> list[str]:
        kept, verdict = len(self._search.kept), self._verdict
        by = (
            f" The proposer was {self.model_name(PROPOSER)}."
            if PROPOSER in self.jobs and self._attempts
            else ""
        )
        if not kept:
            return [f"No improvement found in {plural(self._candidates, 'candidate')}.{by}"]
        new = plural(kept, "new description")
        gained = f"No improvement is confirmed: {new} gained on the training rows"
        if not verdict:
            return [f"{gained}, but were not tested on the held-out ones.{by}"]
        lines = [
            f"{plural(kept, 'better description')} found in {plural(self._candidates, 'candidate')}.{by}"
            if verdict.better
            else f"{gained}, but not clearly on the held-out ones.{by}",
            f"Of {len(self._held_out)} held-out rows, {len(verdict.improved)} got better and "
            f"{len(verdict.worsened)} worse, "
            f"a net gain of {float(verdict.gain):.1f} rows ({format_p(verdict.p_value)}).",
        ]
        if verdict.better and self._no_proposal:
            lines.append(f"But {self._no_proposal}")
        if verdict.worsened:
            lines.append(
                f"Worse: {', '.join(verdict.worsened[:10])}{', and more' * bool(verdict.worsened[10:])}."
            )
        return lines

    def _describe_block(self) -> str:
        """The kept changes as YAML for the job, with the descriptions of parameters that it has already."""
        servers: dict[str, Any] = {}
        for label, new in self._search.kept.items():
            own = self._tuning.job.servers[new.server].spec.describe.get(new.tool)
            params = (own.params if own else {}) | rewording.changed_parameters(self._originals[label], new)
            entry = {"description": new.description, "params": params} if params else new.description
            servers.setdefault(new.server, {"describe": {}})["describe"][new.tool] = entry
        block = yaml.safe_dump({"servers": servers}, allow_unicode=True, width=10_000, sort_keys=False)
        return block.replace("${", "$${")  # or the job would take it for a variable


def _wording(old: ToolDefinition, new: ToolDefinition) -> str:
    params = rewording.changed_parameters(old, new)
    return " ".join([new.description, *(f"Parameter {name}: {text}" for name, text in params.items())])
