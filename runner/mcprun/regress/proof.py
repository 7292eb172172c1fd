"""Proving a proposed change to a task: it is run beside the task as it is, on the same rows."""

import glob
import math
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from mcprun.engine.context import RunContext
from mcprun.job.calls import CallTemplate
from mcprun.job.editing import TaskChange
from mcprun.job.plan import BASE_VARIANT, Case, Task
from mcprun.job.spec.job import CallSpec
from mcprun.regress.equivalence import Outcome, passes, what_is_compared
from mcprun.regress.experiment import Experiment, ToolOrder
from mcprun.savings.proposals import MIN_CASES, Proposal, TaskTraces, Trace
from mcprun.store.records import StoredRun
from mcprun.tools.catalog import Tool
from mcprun.tools.toolbox import Toolbox
from mcprun.wording import plural

RESAMPLES = 2  # of a row on which the two jobs differ, since a model may differ from itself


@dataclass
class _TaskSamples:
    """One form of a task, and what came of it on the rows of the proof."""

    name: str
    task: Task
    samples: dict[str, list[Outcome]] = field(default_factory=dict)  # by row
    seconds: float = 0.0  # for the first sample of every row

    def spending(self, rows: Sequence[str]) -> dict[str, Any]:
        """What the first sample of each of these rows took together."""
        cases = [self.samples[row][0].case for row in rows]
        costs = [case.cost for case in cases if case.cost is not None]
        return {
            "requests": sum(case.model_calls for case in cases),
            "tokens": sum(case.input_tokens + case.output_tokens for case in cases),
            "seconds": round(self.seconds, 3),
            "cost": sum(costs) if len(costs) == len(cases) else None,
        }


@dataclass
class Study:
    """One task: what its traces propose, the rows to prove that on, and what was found."""

    task: Task
    proposal: Proposal
    traces: TaskTraces | None = None
    rows: list[Case] = field(default_factory=list)
    kept: TaskChange | None = None
    findings: list[str] = field(default_factory=list)
    measured: dict[str, Any] | None = None

    def as_data(self) -> dict[str, Any]:
        problem = self.proposal.problem
        findings = [f"No change, since {problem}."] if problem else self.findings
        findings = findings or ["No change, since the proof was stopped before it had a result."]
        return {"id": self.task.id, "change": self.kept, "findings": findings, "measured": self.measured}


class Proof(Experiment):
    """Runs each study's task as it is and as proposed, and notes in the study what may be kept."""

    def __init__(self, context: RunContext, last_run: StoredRun, studies: list[Study]) -> None:
        job = replace(context.job, tasks={study.task.id: study.task for study in studies})
        super().__init__(context, {BASE_VARIANT: job}, ToolOrder(None))
        self._last_run, self.studies = last_run, studies

    async def work(self) -> None:
        for study in self.studies:
            await self._prove(study)

    async def _prove(self, study: Study) -> None:
        """Run the task as it is, and then each change, the cheapest first, until one is no worse."""
        assert study.traces
        before = _TaskSamples("before", study.task)
        for trace in await self._sample(before, study.rows):
            study.proposal.gave_up += trace.gave_up
            beyond = study.traces.calls_beyond(study.proposal.steps, trace)
            study.proposal.needed.update(beyond - study.proposal.needed.keys())
        if (count := sum(samples[0].case.status == "ok" for samples in before.samples.values())) < MIN_CASES:
            study.findings = [
                f"No change, since only {count} of {len(study.rows)} other rows end ok as it is."
            ]
            return
        toolbox = self.toolbox(BASE_VARIANT, study.task)
        for number, change in enumerate(_changes(study.proposal, toolbox, study.task), 1):
            after = _TaskSamples("after" if number == 1 else f"after{number}", _changed(study.task, change))
            if objection := await self._compare(study, before, after):
                study.findings.append(f"Not kept: {_title(change)}, since {objection}.")
                continue
            own = [call.model_dump(exclude_defaults=True) for call in study.task.spec.call]
            study.kept = change | ({"call": [*own, *change["call"]]} if "call" in change else {})
            study.findings += _evidence_for(study.proposal, change, toolbox)
            break
        study.findings.append(what_is_compared(study.task))

    async def _compare(self, study: Study, before: _TaskSamples, after: _TaskSamples) -> str | None:
        """Measure a change, and return what speaks against it."""

        def verdicts() -> dict[str, tuple[bool, bool]]:
            both = (row for row in before.samples if row in after.samples)
            return {row: passes(before.samples[row], after.samples[row]) for row in both}

        await self._sample(after, study.rows)
        differing = {row for row, (old, new) in verdicts().items() if old != new}
        for repeat in range(1, 1 + RESAMPLES):
            for arm in before, after:
                await self._sample(
                    arm,
                    [row for row in study.rows if row.id in differing and len(arm.samples[row.id]) == repeat],
                )
        found = verdicts()
        rows, (old, new) = list(found), map(sum, zip(*found.values(), strict=True))
        spent = [arm.spending(rows) for arm in (before, after)]
        if worse := [row for row, (was, now) in found.items() if was and not now]:
            if new < old:
                return f"{new} of {len(rows)} other rows pass, where {old} did; see {worse[0]}@{after.name}#1"
            lost = plural(len(worse), "row no longer passes", "rows no longer pass")
            study.findings.append(f"{lost}, such as {worse[0]}, and as many or more now do.")
        if old < MIN_CASES:
            return 'the job\'s own answers vary too much to compare with; add an "expect" on the answer'
        if (spent[1]["tokens"], spent[1]["requests"]) >= (spent[0]["tokens"], spent[0]["requests"]):
            return "it saves no tokens"
        if (spent[1]["cost"] or 0) > (spent[0]["cost"] or math.inf):
            return "it costs more, with less read from the cache; put the prompt's instructions in `system`"
        study.measured = {
            "rows": len(rows),
            "before": spent[0] | {"passes": old},
            "after": spent[1] | {"passes": new},
        }
        return None

    async def _sample(self, arm: _TaskSamples, rows: list[Case]) -> list[Trace]:
        """Run these rows once more. They all have as many samples so far."""
        if not rows:
            return []
        job = replace(self.context.job, tasks={**self.context.job.tasks, arm.task.id: arm.task})
        repeat, began = 1 + len(arm.samples.get(rows[0].id, ())), time.monotonic()
        ended = await self.run_alone(job, rows, arm.name, repeat, results_of=self._last_run)
        arm.seconds = arm.seconds or time.monotonic() - began
        for case, state in ended:
            if case.status != "skipped":
                arm.samples.setdefault(case.case.row_id, []).append(Outcome.of(arm.task, case, state))
        return [Trace.of(*one) for one in ended]


def _changes(proposal: Proposal, toolbox: Toolbox, task: Task) -> list[TaskChange]:
    """Scripting and narrowing together, and then each alone. Every write stays on offer."""
    calls = [
        {"tool": _shortest_name(step.tool, toolbox)} | ({"args": step.args} if step.args else {})
        for step in proposal.steps
    ]

    def narrowed(spare: set[str]) -> TaskChange:
        if task.row_tools:  # each row has its own
            return {}
        kept = [tool for tool in toolbox.tools.values() if not (tool.read_only and tool.label in spare)]
        # With no tool the model could not give up, and its excuse would pass for an answer.
        if proposal.gave_up and not kept:
            by_size = sorted(toolbox.tools.values(), key=lambda tool: len(f"{tool.description}{tool.schema}"))
            kept = by_size[:1]
        names = [glob.escape(_shortest_name(tool, toolbox)) for tool in kept]
        return {"tools": names} if len(kept) < len(toolbox.tools) else {}

    scripted: TaskChange = {"call": calls} if calls else {}
    unneeded = set(proposal.unneeded)
    changes = [
        scripted | narrowed(unneeded),
        scripted,
        narrowed(unneeded - {step.tool.label for step in proposal.steps}),
    ]
    return [change for number, change in enumerate(changes) if change and change not in changes[:number]]


def _shortest_name(tool: Tool, toolbox: Toolbox) -> str:
    return tool.label if toolbox.missing_for_script(tool.display_name) else tool.display_name


def _changed(task: Task, change: TaskChange) -> Task:
    calls = [CallSpec.model_validate(call) for call in change.get("call", ())]
    spec = task.spec.model_copy(update=change | {"call": [*task.spec.call, *calls]})
    return replace(
        task, spec=spec, calls=(*task.calls, *(CallTemplate(call, lambda *_: task.place) for call in calls))
    )


def _title(change: TaskChange) -> str:
    scripting = f"scripting {', '.join(call['tool'] for call in change.get('call', ()))}"
    return " and ".join(
        text for key, text in (("call", scripting), ("tools", "narrowing the tools")) if key in change
    )


def _evidence_for(proposal: Proposal, change: TaskChange, toolbox: Toolbox) -> Iterator[str]:
    """Each part of a change, with the number of cases behind it."""
    for call in change.get("call", ()):
        yield f"{call['tool']} is scripted: all {proposal.cases:,} cases that were analysed made this call."
    scripted = {step.tool.label for step in proposal.steps}
    for label, count in proposal.needed.most_common():
        why = proposal.unscripted.get(label) if label not in scripted else None
        cases = plural(count, "case")
        yield f"{label} stays with the model: {cases} needed it" + (f", and {why}." if why else ".")
    if "tools" in change:
        gone = len(toolbox.tools) - len(change["tools"])
        evidence = f"the model needs them in none of {proposal.cases:,} cases"
        yield f"{gone:,} of {len(toolbox.tools):,} tools are no longer offered: {evidence}."
        if not change["tools"]:
            yield "With no tools the model cannot give up, so only `expect` or `output` can fail its answer."
        elif proposal.gave_up:
            cases = plural(proposal.gave_up, "case")
            yield f"The model keeps a tool, and with it `give_up`: {cases} gave up."
