"""Running a job's rows many times over, in several arms, within one run. Only a sandbox gets writes."""

import asyncio
import math
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count
from random import Random
from typing import Any

from mcprun.agent.state import CaseState
from mcprun.engine.case import CaseRun
from mcprun.engine.context import RunContext
from mcprun.engine.ending import end_run
from mcprun.engine.executor import LocalExecutor
from mcprun.engine.pool import WorkerPool
from mcprun.engine.resources import JobResources
from mcprun.engine.run import started
from mcprun.engine.upstream import Upstream
from mcprun.errors import ExperimentStoppedError, RunError
from mcprun.job.plan import BASE_VARIANT, Case, Job, Task
from mcprun.parsing.values import to_json
from mcprun.regress.fakes import made_up, rests_on_fake
from mcprun.regress.samples import Samples, expectation_of
from mcprun.regress.statistics import PassCounts
from mcprun.store.recorder import RunRecorder
from mcprun.store.records import StoredCase, StoredRun, StoredServer, Trial
from mcprun.templating.template import Template
from mcprun.tools.catalog import Tool
from mcprun.tools.toolbox import Toolbox
from mcprun.tools.write_policy import read_only_line
from mcprun.views.findings import listed
from mcprun.views.tool_diff import ToolDefinition, ToolDefinitions
from mcprun.wording import plural

Overlay = Mapping[str, ToolDefinition | None]  # by label; None withholds the tool


@dataclass(frozen=True, slots=True)
class ToolOrder:
    """The tools' order in each repeat. All rows share it, so two arms need the same mix of orders."""

    seed: int | None  # None keeps the servers' own
    cycle: int | None = None  # they come round again after so many repeats

    def of(self, repeat: int) -> str | None:
        return None if self.seed is None else f"{self.seed} {(repeat - 1) % (self.cycle or repeat) + 1}"


def _offered_tools(
    overlay: Overlay, order: str | None, writes: Collection[str], tools: list[Tool]
) -> list[Tool]:
    """The tools as an arm offers them. Writes are faked, and so is a tool that the server no longer has.

    `writes` are taken for such, whatever the server or the job now says of them. So is a read-only tool
    that has a `stand_in`.
    """
    writes = {*writes, *(one.label for one in tools if one.read_only and one.has_stand_in)}
    tools = [replace(one, read_only=False, read_if=()) if one.label in writes else one for one in tools]
    offered = {tool.label: replace(tool, faked=not tool.read_only) for tool in tools}
    for label, new in overlay.items():
        if new is None:
            offered.pop(label, None)
        else:
            gone = Tool(new.server, new.tool, new.tool, "", {}, read_only=True, repeatable=True, faked=True)
            offered[label] = replace(offered.get(label, gone), description=new.description, schema=new.schema)
    if order is None:
        return list(offered.values())
    # Each tool draws its own rank, so that one more or less leaves the others' order as it is.
    return sorted(offered.values(), key=lambda tool: Random(f"{order} {tool.label}").random())


@dataclass(frozen=True)
class Arm:
    """One configuration that is sampled: a variant, with some of what its model is given replaced."""

    name: str
    variant: str  # whose model, servers and rows it has
    overlay: Overlay = field(default_factory=dict)
    instructions: Mapping[str, str] = field(default_factory=dict)  # by server
    systems: Mapping[str, Template] = field(default_factory=dict)  # by task
    models_of: str | None = None  # another variant, whose models it has instead


class Experiment(ABC):
    """Samples the variants of a job for `test`, `tune` and `optimize`; its servers and models stay up."""

    def __init__(self, context: RunContext, jobs: Mapping[str, Job], order: ToolOrder) -> None:
        self.context, self.jobs, self.order = context, jobs, order
        self._resources = {name: JobResources(jobs[name], context.models, context.home) for name in jobs}
        self._trials, self._repeats = count(), 0
        self.faked: dict[str, set[str]] = {}  # by server, the writes that the model has asked for
        self.made_up: dict[str, set[str]] = {}  # those of them that have no `stand_in`
        self.kept_writes: dict[str, dict[str, str]] = {}  # by variant, the tools that it may not call reads
        self.finished = False

    @abstractmethod
    async def work(self) -> None: ...

    async def run(self) -> None:
        """Do the work between the start and the end of the servers, unless it is stopped first."""
        async with started(self.context, self, cases=0):
            if not self.context.stop_cause:
                with suppress(ExperimentStoppedError):
                    await self.work()
                    self.finished = True

    async def start(self) -> Iterable[str]:
        await asyncio.gather(*(resources.start() for resources in self._resources.values()))
        for variant, resources in self._resources.items():
            if resources.error:
                raise RunError(f'"{variant}" could not start: {resources.error}')
            for name, connection in resources.connections.items():
                own = self.context.job.servers.get(name)
                described = connection.server.spec.describe.keys() - (own.spec.describe if own else ())
                if described - {*connection.listed}:  # the variant would pass for having changed nothing
                    raise RunError(f'in "{variant}", {connection.notes[0]}')
        return dict.fromkeys(note for one in self._resources.values() for note in one.notes(approvals=False))

    async def close(self) -> Iterable[StoredServer]:
        await asyncio.gather(*(resources.close() for resources in self._resources.values()))
        return [
            replace(server, name=f"{server.name}@{variant}")
            for variant, resources in self._resources.items()
            for server in resources.servers()
        ]

    def model_name(self, variant: str) -> str:
        job = self.jobs[variant]
        return job.redactor.text(
            next((task.model.name for task in job.tasks.values() if task.model), "no model")
        )

    def toolbox(self, variant: str, task: Task) -> Toolbox:
        return self._resources[variant].for_task(task).toolbox

    def definitions(self, variant: str) -> ToolDefinitions:
        toolboxes = (self.toolbox(variant, task) for task in self.jobs[variant].tasks.values())
        tools = (tool for toolbox in toolboxes for tool in toolbox.tools.values())
        return {t.label: ToolDefinition(t.server, t.display_name, t.description, t.schema) for t in tools}

    def new_repeats(self, repeats: int) -> range:
        """The numbers of so many new repeats, rounded up to whole cycles of the tool order."""
        repeats += -repeats % (self.order.cycle or 1)
        self._repeats += repeats
        return range(self._repeats - repeats + 1, self._repeats + 1)

    async def sample(self, arms: Sequence[Arm], rows: Collection[str], repeats: int) -> list[PassCounts]:
        results = [Samples() for _ in arms]
        await self.observe(arms, results, rows, self.new_repeats(repeats))
        if lost := [row for samples in results for row in samples.lost_rows()]:
            self.context.errors.append(RunError(f"an outage took most samples of {lost[0]}"))
            raise ExperimentStoppedError
        return [samples.counts for samples in results]

    async def observe(
        self, arms: Sequence[Arm], results: Sequence[Samples], rows: Collection[str] | None, repeats: range
    ) -> None:
        """Add each arm's cases to its samples. Arms take turns, so that an outage affects them alike."""
        context, wanted = self.context, None if rows is None else set(rows)
        cases = [_cases(self.jobs[arm.variant], wanted) for arm in arms]
        context.observer.cases_added(context.job, len(repeats) * sum(map(len, cases)))
        trials = ((repeat, *each) for repeat in repeats for each in zip(arms, cases, results, strict=True))

        async def work() -> None:
            for repeat, arm, some, samples in trials:
                if context.stop_cause:
                    raise ExperimentStoppedError
                await self._trial(arm, repeat, some, wanted, samples)

        # Enough trials at once to keep the workers busy. With more, a provider's prompt cache would suffer.
        at_once = 1 + math.ceil((context.job.concurrency - 1) / max(1, min(map(len, cases))))
        outcomes = await asyncio.gather(*(work() for _ in range(at_once)), return_exceptions=True)
        for outcome in filter(None, outcomes):
            raise outcome

    async def _trial(
        self, arm: Arm, repeat: int, cases: list[Case], rows: set[str] | None, samples: Samples
    ) -> None:
        job, trial = self._job_of(arm), Trial(next(self._trials), arm.name, repeat)
        writes = self.kept_writes.get(arm.variant, {})
        transform = partial(_offered_tools, arm.overlay, self.order.of(repeat), writes)
        context = replace(self.context, job=job, trial=trial)
        await context.add_cases(cases)
        resources = self._resources[arm.variant].shared_with(
            job,
            transform,
            instructions=arm.instructions,
            models_of=self._resources[arm.models_of or arm.variant],
        )
        pool = WorkerPool(context, LocalExecutor(resources))
        await pool.run()
        await context.recorder.sync()
        self._read(context, pool, rows, samples)
        if context.errors or pool.counts["pending"]:
            raise ExperimentStoppedError

    def _job_of(self, arm: Arm) -> Job:
        job, others = self.jobs[arm.variant], self.jobs[arm.models_of or arm.variant].tasks
        tasks = {
            id: replace(
                task, system=arm.systems.get(id, task.system), model=others.get(id, task).model or task.model
            )
            if task.model
            else task
            for id, task in job.tasks.items()
        }
        return replace(job, tasks=tasks)

    def _read(self, context: RunContext, pool: WorkerPool, rows: set[str] | None, samples: Samples) -> None:
        reader, run, job = context.reader, context.recorder.id, context.job
        cases = [(case, CaseState.of(reader.events(run, case.id))) for case in context.cases()]
        with_outage = {case.task for case, state in cases if state.ended and state.ended.outage}
        with_fakes = {case.task for case, state in cases if made_up(state)}
        errors = {job.redactor.text(str(error)) for error in context.errors}
        for case, state in cases:
            self._note_fakes(state)
            row, task = case.case.row_id, job.tasks[case.task]
            if case.reason in errors:
                samples.error = case.reason
            skipped = case.status == "skipped" and case.task not in pool.not_started
            if not state.ended or case.status == "pending" or skipped or not (rows is None or row in rows):
                continue
            expect, after_fake = expectation_of(job, case), bool(task.upstream & with_fakes)
            samples.cover(expect, case, state)
            if state.ended.outage or (case.status != "ok" and task.upstream & with_outage):
                samples.outages[row] += 1
            elif not task.spec.choice_only and rests_on_fake(state, expect, upstream=after_fake):
                samples.untold[row] += 1
                samples.untold_cases.append(case.id)
            else:
                samples.add(job, case, state)

    async def run_alone(
        self, job: Job, cases: Sequence[Case], arm: str, repeat: int, *, results_of: StoredRun
    ) -> list[tuple[StoredCase, CaseState]]:
        """Run some cases of one task. What they need of other tasks is read from a stored run."""
        task = job.tasks[cases[0].task]
        context = replace(self.context, job=job, trial=Trial(next(self._trials), arm, repeat))
        earlier = replace(context, recorder=RunRecorder(context.recorder.writer, results_of), trial=Trial())
        upstream, faked = Upstream(earlier, task), partial(_offered_tools, {}, None, ())
        executor = LocalExecutor(
            self._resources[BASE_VARIANT].shared_with(replace(job, tasks={task.id: task}), faked)
        )
        context.observer.cases_added(context.job, len(cases))
        await context.add_cases(cases)

        async def run(stored: StoredCase) -> CaseState:
            async with context.slots:
                case = CaseRun(context, stored)
                try:
                    if not context.stop_cause:
                        await case.run(executor, upstream)
                except RunError as error:
                    context.errors.append(error)
                return case.state

        states = await asyncio.gather(*map(run, context.cases()))
        await context.recorder.sync()
        for state in states:
            self._note_fakes(state)
        self._stop_unless_ended(states)
        return list(zip(context.cases(), states, strict=True))

    def _stop_unless_ended(self, states: Iterable[CaseState]) -> None:
        for ended in (state.ended for state in states):
            if ended and ended.outage:
                self.context.errors.append(RunError(ended.reason))
            if not ended or ended.outage or ended.status == "pending" or self.context.errors:
                raise ExperimentStoppedError

    def _note_fakes(self, state: CaseState) -> None:
        for result in state.results:
            if result.faked and result.call.write:
                if not result.stand_in:
                    self.made_up.setdefault(str(result.call.server), set()).add(str(result.call.tool))
                self.faked.setdefault(str(result.call.server), set()).add(str(result.call.tool))

    async def ask(self, variant: str, question: str) -> CaseState:
        """Put a question to a job whose one task has its row as the prompt. It is stored like any case."""
        job, trial = self.jobs[variant], Trial(next(self._trials))
        context, (task,) = replace(self.context, job=job, trial=trial), job.tasks
        context.observer.cases_added(job, 1)
        pool = WorkerPool(context, LocalExecutor(self._resources[variant]))
        state = await pool.run_one(Case(task, str(trial.number), to_json(question)))
        self._stop_unless_ended([state])
        return state

    def why_unfinished(self) -> str | None:
        if self.finished:
            return None
        return str(next(iter(self.context.errors), None) or self.context.budget.exhausted or "it was stopped")

    def resting_on_fakes(self, rows: Iterable[str]) -> str | None:
        """Why these rows have no verdict, and how to get one. None where there are no such rows."""
        if not (untold := list(dict.fromkeys(rows))):
            return None
        fixes = ["give the server a `sandbox` or the write a `stand_in`, or expect only `calls`"]
        fixes += [] if any(self.kept_writes.values()) else self._read_only_lines()
        rows_pass = plural(len(untold), "row passes", "rows pass")
        problem = f"it cannot tell whether {rows_pass}, since that rests on a faked result"
        return f"{problem}: {listed(untold)}; {'; or '.join(fixes)}"

    def _read_only_lines(self) -> list[str]:
        servers = {name: server for job in self.jobs.values() for name, server in job.servers.items()}
        return [
            f"under servers.{name}, set `{read_only_line(servers[name], sorted(tools))}` if they only read"
            for name, tools in self.made_up.items()
        ]

    async def end(self, status: str, reason: str | None, findings: dict[str, Any]) -> None:
        """Store the findings, and end the run."""
        faked = sorted(f"{server}.{tool}" for server, tools in self.faked.items() for tool in tools)
        self.context.recorder.add_findings(findings | {"faked": faked, "seed": self.order.seed})
        await end_run(self.context, status, reason, None if self.finished else self.context.stop_cause)


def _cases(job: Job, rows: set[str] | None) -> list[Case]:
    """Those rows, with every case that they need. Rows that come from another task cannot be picked out."""
    if rows is None:
        return list(job.cases)
    tasks = [job.tasks[name] for name in {row.partition("/")[0] for row in rows} if name in job.tasks]
    whole = {need for task in tasks for need in task.upstream} | {task.id for task in tasks if task.rows_from}
    return [case for case in job.cases if case.task in whole or case.id in rows]
