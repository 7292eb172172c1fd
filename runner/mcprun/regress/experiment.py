"""Running a job's rows many times over, in several arms, within one run. No write is ever sent."""

import asyncio
import math
from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count
from random import Random
from typing import Any

from mcprun.agent.state import CaseState
from mcprun.engine.context import RunContext
from mcprun.engine.executor import LocalExecutor
from mcprun.engine.pool import WorkerPool
from mcprun.engine.resources import JobResources
from mcprun.engine.run import end_run, started
from mcprun.errors import ExperimentStoppedError, RunError
from mcprun.job.plan import Case, Job
from mcprun.parsing.values import to_json
from mcprun.regress.samples import Samples
from mcprun.regress.statistics import PassCounts
from mcprun.store.records import StoredServer, Trial
from mcprun.tools.catalog import Tool
from mcprun.tools.write_policy import read_only_line
from mcprun.views.tool_diff import ToolDefinition, ToolDefinitions

Overlay = Mapping[str, ToolDefinition | None]  # by label; None withholds the tool


@dataclass(frozen=True, slots=True)
class ToolOrder:
    """The tools' order in each repeat. All rows share it, so two sides need the same mix of orders."""

    seed: int | None  # None keeps the servers' own
    cycle: int | None = None  # they come round again after so many repeats

    def of(self, repeat: int) -> str | None:
        return None if self.seed is None else f"{self.seed} {(repeat - 1) % (self.cycle or repeat) + 1}"

    def whole_cycles(self, repeats: int) -> int:
        return repeats + -repeats % (self.cycle or 1)


def _definitions_of(tools: Iterable[Tool]) -> dict[str, ToolDefinition]:
    return {
        tool.label: ToolDefinition(tool.server, tool.display_name, tool.description, tool.schema)
        for tool in tools
    }


def _offered_tools(overlay: Overlay, order: str | None, tools: list[Tool]) -> list[Tool]:
    """Every write is faked. So is a tool that the server no longer has, since nothing could answer it."""
    offered = {tool.label: replace(tool, faked=not tool.read_only) for tool in tools}
    for label, words in overlay.items():
        if words is None:
            offered.pop(label, None)
        else:
            gone = Tool(
                words.server, words.tool, words.tool, "", {}, read_only=True, repeatable=True, faked=True
            )
            offered[label] = replace(
                offered.get(label, gone), description=words.description, schema=words.schema
            )
    if order is None:
        return list(offered.values())
    # Each tool draws its own place, so that one more or less leaves the others' order as it is.
    return sorted(offered.values(), key=lambda tool: Random(f"{order} {tool.label}").random())


@dataclass(frozen=True)
class Arm:
    name: str
    variant: str  # whose model, servers and rows it has
    overlay: Overlay = field(default_factory=dict)


class Experiment:
    """Samples the variants of a job for `test` and `tune`, with their servers and models kept running."""

    def __init__(self, context: RunContext, variants: Mapping[str, Job], orders: ToolOrder) -> None:
        self.context, self.jobs, self.orders = context, variants, orders
        self._resources = {
            name: JobResources(job, context.models, context.home) for name, job in variants.items()
        }
        self._trials, self._repeats = count(), 0
        self.faked: dict[str, set[str]] = {}  # by server, the writes that the model has asked for
        self.finished = False

    async def run(self, work: Callable[[], Awaitable[None]]) -> None:
        """Do the work between the start and the end of the servers, unless it is stopped first."""
        async with started(self.context, self, cases=0):
            if not self.context.stop_cause:
                with suppress(ExperimentStoppedError):
                    await work()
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

    def wordings(self, variant: str) -> ToolDefinitions:
        tasks = map(self._resources[variant].for_task, self.jobs[variant].tasks.values())
        return _definitions_of(tool for task in tasks for tool in task.toolbox.tools.values())

    def fresh(self, repeats: int) -> range:
        """Repeats that have not been used."""
        self._repeats += (repeats := self.orders.whole_cycles(repeats))
        return range(self._repeats - repeats + 1, self._repeats + 1)

    async def sample(self, sides: Sequence[Arm], rows: Collection[str], repeats: int) -> list[PassCounts]:
        found = [Samples() for _ in sides]
        await self.observe(sides, found, rows, self.fresh(repeats))
        if lost := [row for evidence in found for row in evidence.lost()]:
            self.context.errors.append(RunError(f"an outage took most samples of {lost[0]}"))
            raise ExperimentStoppedError
        return [evidence.tallies for evidence in found]

    async def observe(
        self, sides: Sequence[Arm], found: Sequence[Samples], rows: Collection[str] | None, repeats: range
    ) -> None:
        """Add each side's cases to its evidence. Sides take turns, so that a bad minute hits them alike."""
        context, wanted = self.context, None if rows is None else set(rows)
        cases = [_cases(self.jobs[side.variant], wanted) for side in sides]
        context.observer.cases_added(context.job, len(repeats) * sum(map(len, cases)))
        trials = ((repeat, *each) for repeat in repeats for each in zip(sides, cases, found, strict=True))

        async def work() -> None:
            for repeat, side, some, evidence in trials:
                if context.stop_cause:
                    raise ExperimentStoppedError
                await self._trial(side, repeat, some, wanted, evidence)

        # Enough trials at once to keep the workers busy. With more, a provider's prompt cache would suffer.
        at_once = 1 + math.ceil((context.job.concurrency - 1) / max(1, min(map(len, cases))))
        outcomes = await asyncio.gather(*(work() for _ in range(at_once)), return_exceptions=True)
        for outcome in filter(None, outcomes):
            raise outcome

    async def _trial(
        self, side: Arm, repeat: int, cases: list[Case], rows: set[str] | None, evidence: Samples
    ) -> None:
        job, trial = self.jobs[side.variant], Trial(next(self._trials), side.name, repeat)
        transform = partial(_offered_tools, side.overlay, self.orders.of(repeat))
        context = replace(self.context, job=job, trial=trial)
        await context.add_cases(cases)
        pool = WorkerPool(context, LocalExecutor(self._resources[side.variant].shared_with(job, transform)))
        await pool.run()
        await context.recorder.sync()
        self._read(context, pool, rows, evidence)
        if context.errors or pool.counts["pending"]:
            raise ExperimentStoppedError

    def _read(self, context: RunContext, pool: WorkerPool, rows: set[str] | None, evidence: Samples) -> None:
        reader, run, job = context.reader, context.recorder.id, context.job
        cases = list(context.cases())
        states = [CaseState.of(reader.events(run, case.id)) for case in cases]
        out = {
            case.task for case, state in zip(cases, states, strict=True) if state.ended and state.ended.outage
        }
        for case, state in zip(cases, states, strict=True):
            for result in state.results:
                if result.faked and result.call.write:
                    self.faked.setdefault(str(result.call.server), set()).add(str(result.call.tool))
            row = case.case.row_id
            passed_over = case.status == "skipped" and case.task not in pool.not_started
            if (
                not state.ended
                or case.status == "pending"
                or passed_over
                or not (rows is None or row in rows)
            ):
                continue
            if state.ended.outage or (case.status != "ok" and job.tasks[case.task].upstream & out):
                evidence.outages[row] += 1
            else:
                evidence.add(job, case, state)

    async def ask(self, variant: str, question: str) -> CaseState:
        """Run a job that has one task, which says its row. It is stored like any other case."""
        job, trial = self.jobs[variant], Trial(next(self._trials))
        context, (task,) = replace(self.context, job=job, trial=trial), job.tasks
        context.observer.cases_added(job, 1)
        pool = WorkerPool(context, LocalExecutor(self._resources[variant]))
        state = await pool.run_one(Case(task, str(trial.number), to_json(question)))
        assert state.ended
        if state.ended.outage:
            context.errors.append(RunError(state.ended.reason))
        if state.ended.outage or state.ended.status == "pending":
            raise ExperimentStoppedError
        return state

    def why_unfinished(self) -> str | None:
        if self.finished:
            return None
        return str(next(iter(self.context.errors), None) or self.context.budget.exhausted or "it was stopped")

    def read_only_lines(self) -> list[str]:
        servers = {name: server for job in self.jobs.values() for name, server in job.servers.items()}
        return [
            f"under servers.{name}, set `{read_only_line(servers[name], sorted(tools))}` if they only read"
            for name, tools in self.faked.items()
        ]

    async def end(self, status: str, reason: str | None, findings: dict[str, Any]) -> None:
        """Store the findings, and end the run."""
        faked = sorted(f"{server}.{tool}" for server, tools in self.faked.items() for tool in tools)
        self.context.recorder.add_findings(findings | {"faked": faked, "seed": self.orders.seed})
        await end_run(self.context, status, reason, None if self.finished else self.context.stop_cause)


def _cases(job: Job, rows: set[str] | None) -> list[Case]:
    """Those rows, with every case that they need. Rows that come from another task cannot be picked out."""
    if rows is None:
        return list(job.cases)
    tasks = [job.tasks[name] for name in {row.partition("/")[0] for row in rows} if name in job.tasks]
    whole = {need for task in tasks for need in task.upstream} | {task.id for task in tasks if task.rows_from}
    return [case for case in job.cases if case.task in whole or case.id in rows]
