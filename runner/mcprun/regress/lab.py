"""Running a job's rows many times over, on several sides, within one run. No write is ever sent."""

import asyncio
import math
from collections import Counter
from collections.abc import Collection, Coroutine, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count
from typing import Any

from mcprun.agent.state import State
from mcprun.batch.case import Upstream
from mcprun.batch.context import Context, Trial
from mcprun.batch.equipment import Equipment
from mcprun.batch.pool import Pool
from mcprun.batch.run import EXIT_CODES, until_stopped
from mcprun.batch.site import Here
from mcprun.events import RunError
from mcprun.job.plan import Case, Job
from mcprun.job.scalars import to_json
from mcprun.regress.evidence import Evidence
from mcprun.regress.offers import Orders, Overlay, offer, wordings_of
from mcprun.regress.statistics import Tallies
from mcprun.store.rows import StoredRun
from mcprun.tools.policy import read_only_line
from mcprun.views.wordings import Wordings


class Stopped(Exception):
    """A signal, the budget or a fault has ended the sampling."""


@dataclass(frozen=True)
class Side:
    name: str
    variant: str  # whose model, servers and rows it has
    overlay: Overlay = field(default_factory=dict)


class Lab:
    def __init__(self, context: Context, variants: Mapping[str, Job], orders: Orders) -> None:
        self._context, self.jobs, self.orders = context, variants, orders
        self._equipment = {
            name: Equipment(job, context.models, context.host.home) for name, job in variants.items()
        }
        self._trials, self._repeats = count(), 0
        self.fault: RunError | None = None
        self.faked: dict[str, set[str]] = {}  # by server, the writes that the model has asked for
        self.finished = False

    def say(self, text: str) -> None:
        self._context.host.watcher.note(self._context.job, text)

    async def conduct(self, work: Coroutine[None, None, None]) -> None:
        """Bring everything up, do the work until it ends or is stopped, and take everything down."""

        async def whole() -> None:
            with suppress(Stopped):
                await self._start()
                await work
                self.finished = True

        context = self._context
        context.host.watcher.began(context.job, context.recording.id, 0)
        try:
            await until_stopped(whole(), context)
        finally:
            work.close()
            await asyncio.gather(*(equipment.close() for equipment in self._equipment.values()))
        for variant, equipment in self._equipment.items():
            for server in equipment.servers():
                context.recording.server(replace(server, name=f"{server.name}@{variant}"))
        await context.recording.writer.sync()

    async def _start(self) -> None:
        await asyncio.gather(*(equipment.start() for equipment in self._equipment.values()))
        for note in dict.fromkeys(text for one in self._equipment.values() for text in one.notes()):
            self.say(note)
        for variant, equipment in self._equipment.items():
            if equipment.fault:
                self.fault = RunError(f'"{variant}" could not start: {equipment.fault}')
                raise Stopped
            for name, connection in equipment.connections.items():
                own = self._context.job.servers.get(name)
                described = connection.server.spec.describe.keys() - (own.spec.describe if own else ())
                if described - {*connection.listed}:  # the variant would pass for having changed nothing
                    self.fault = RunError(f'in "{variant}", {connection.notes[0]}')
                    raise Stopped

    def wordings(self, variant: str) -> Wordings:
        kits = map(self._equipment[variant].kit, self.jobs[variant].tasks.values())
        return wordings_of(tool for kit in kits for tool in kit.toolbox.tools.values())

    def fresh(self, repeats: int) -> range:
        """Repeats that have not been used."""
        self._repeats += (repeats := self.orders.whole_cycles(repeats))
        return range(self._repeats - repeats + 1, self._repeats + 1)

    async def sample(self, sides: Sequence[Side], rows: Collection[str], repeats: int) -> list[Tallies]:
        found = [Evidence() for _ in sides]
        await self.observe(sides, found, rows, self.fresh(repeats))
        if lost := [row for evidence in found for row in evidence.lost()]:
            self.fault = RunError(f"an outage took most samples of {lost[0]}")
            raise Stopped
        return [evidence.tallies for evidence in found]

    async def observe(
        self, sides: Sequence[Side], found: Sequence[Evidence], rows: Collection[str] | None, repeats: range
    ) -> None:
        """Add each side's cases to its evidence. Sides take turns, so that a bad minute hits them alike."""
        context, wanted = self._context, None if rows is None else set(rows)
        cases = [_cases(self.jobs[side.variant], wanted) for side in sides]
        context.host.watcher.counted(context.job, len(repeats) * sum(map(len, cases)))
        trials = ((repeat, *each) for repeat in repeats for each in zip(sides, cases, found, strict=True))

        async def work() -> None:
            for repeat, side, some, evidence in trials:
                if self.fault or context.stopping:
                    raise Stopped
                await self._trial(side, repeat, some, wanted, evidence)

        # Enough trials at once to keep the workers busy. With more, a provider's prompt cache would suffer.
        at_once = 1 + math.ceil((context.job.concurrency - 1) / max(1, min(map(len, cases))))
        outcomes = await asyncio.gather(*(work() for _ in range(at_once)), return_exceptions=True)
        for outcome in filter(None, outcomes):
            raise outcome

    async def _trial(
        self, side: Side, repeat: int, cases: list[Case], rows: set[str] | None, evidence: Evidence
    ) -> None:
        job, trial = self.jobs[side.variant], Trial(next(self._trials), side.name, repeat)
        equipment = self._equipment[side.variant].offering(
            partial(offer, side.overlay, self.orders.of(repeat))
        )
        context = replace(self._context, job=job, site=Here(equipment), trial=trial)
        await context.recording.add_cases(trial.placed(job, cases))
        await (pool := Pool(context)).run()
        await context.recording.writer.sync()
        self.fault = self.fault or pool.fault
        self._read(context, pool, rows, evidence)
        if pool.fault or pool.counts["pending"]:
            raise Stopped

    def _read(self, context: Context, pool: Pool, rows: set[str] | None, evidence: Evidence) -> None:
        reader, run, job = context.reader, context.recording.id, context.job
        cases = list(reader.cases(run, context.trial.positions))
        states = [State.of(reader.events(run, case.id)) for case in cases]
        out = {
            case.task for case, state in zip(cases, states, strict=True) if state.ended and state.ended.outage
        }
        for case, state in zip(cases, states, strict=True):
            for result in state.results:
                if result.faked and result.call.write:
                    self.faked.setdefault(str(result.call.server), set()).add(str(result.call.tool))
            row = case.case.row_id
            passed_over = case.status == "skipped" and not pool.cut_off(case.task)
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

    async def ask(self, variant: str, question: str) -> State:
        """Run a job that has one task, which says its row. It is stored like any other case."""
        job, trial = self.jobs[variant], Trial(next(self._trials))
        context = replace(self._context, job=job, site=Here(self._equipment[variant]), trial=trial)
        context.host.watcher.counted(job, 1)
        pool, (task,) = Pool(context), job.tasks
        state = await pool.run_one(Case(task, str(trial.number), to_json(question)), Upstream())
        assert state.ended
        if state.ended.outage or state.ended.status == "pending":
            self.fault = self.fault or (RunError(state.ended.reason) if state.ended.outage else None)
            raise Stopped
        return state

    def why_unfinished(self) -> str | None:
        if self.finished:
            return None
        return str(self.fault or self._context.budget.used_up or "it was stopped")

    def read_only_lines(self) -> list[str]:
        servers = {name: server for job in self.jobs.values() for name, server in job.servers.items()}
        return [
            f"under servers.{name}, set `{read_only_line(servers[name], sorted(tools))}` if they only read"
            for name, tools in self.faked.items()
        ]

    async def close(self, status: str, reason: str | None, findings: dict[str, Any]) -> StoredRun:
        """The run's row as it is to be stored."""
        context = self._context
        faked = sorted(f"{server}.{tool}" for server, tools in self.faked.items() for tool in tools)
        context.recording.findings(findings | {"faked": faked, "seed": self.orders.seed})
        await context.recording.writer.sync()
        counts = sum(context.reader.counts(context.recording.id).values(), Counter[str]())
        stopped_by = "fault" if self.fault else "signal" if context.host.stop.asked.is_set() else "budget"
        return replace(
            context.recording.run,
            status=status,
            reason=reason and context.job.redactor.text(reason),
            stopped_by=None if self.finished else stopped_by,
            exit_code=EXIT_CODES[status],
            seconds=context.budget.seconds,
            counts=dict(counts),
        )


def _cases(job: Job, rows: set[str] | None) -> list[Case]:
    """Those rows, with every case that they need. Rows that come from another task cannot be picked out."""
    if rows is None:
        return list(job.cases)
    tasks = [job.tasks[name] for name in {row.partition("/")[0] for row in rows} if name in job.tasks]
    whole = {need for task in tasks for need in task.upstream} | {task.id for task in tasks if task.rows_from}
    return [case for case in job.cases if case.task in whole or case.id in rows]
