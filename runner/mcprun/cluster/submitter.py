"""The `Site` of a run on Temporal. It hands each case to a worker, and answers for the run as a whole."""

import asyncio
import secrets
import time
from collections import Counter, deque
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import TypeVar

from mcprun.batch.attempt import Assignment, Attempted
from mcprun.batch.case import CaseRun
from mcprun.batch.context import Context
from mcprun.cluster import messages
from mcprun.cluster.line import Line
from mcprun.cluster.messages import Done, Granted, Question
from mcprun.cluster.parcels import Files, Packed, pack
from mcprun.cluster.service import Gone, Service
from mcprun.cluster.terms import Terms
from mcprun.events import Event, Handed, Outage, Returned, RunError
from mcprun.job.plan import Task
from mcprun.models.wires.wire import KEYWORDS
from mcprun.store.rows import StoredServer

T = TypeVar("T")

MOST_LOSSES = 5  # of workers in a row with no result between, by one case, which may be what kills them
GLANCE = 0.1  # seconds between two looks at whether the run is stopping
UNTAKEN = 3.0  # seconds before it says that it waits for a worker
LAST_WORDS = 1.0  # seconds for them to reach Temporal, once the run has to end
_KEYWORDS = {*KEYWORDS, "kind", "outcome", "status", "why", "answer"}


@dataclass(eq=False, slots=True)
class _Stretch:
    line: Line
    files: Files
    worker: str | None = None
    asked_at: float | None = None  # while its question has no answer


class Workers:
    fault = None  # a worker that fails says so in the attempt that meets it

    def __init__(self, address: str) -> None:
        self._address = address
        self._servers: tuple[StoredServer, ...] = ()
        self._packed: dict[str, Packed] = {}
        self._named = deque[str](maxlen=16)  # the latest texts that are stored, such as each task's tools
        self._writes = 0
        self._losses = Counter[str]()
        self._taken: set[_Stretch] = set()
        self._last_served, self._told_of_waiting = time.monotonic(), False

    async def start(self, context: Context) -> Iterable[str]:
        """One worker is asked whether it has this job, before any case is handed out."""
        self._context, self._terms = context, Terms.of(context.job)
        self._service = await Service.connect(self._address, self._say)
        while True:
            async with self._opening(self._id("start")) as stretch:
                with suppress(Gone):
                    await stretch.line.send(messages.Greeting(self._terms))
                last = await self._follow(stretch)
            if isinstance(last, messages.Ready):
                self._servers = last.servers
                return last.notes
            if last and last.outcome.ending.status != "pending":
                way_out = "; or go on here, as the run began, with --temporal off" if context.resumed else ""
                raise RunError(f"worker {stretch.worker}: {last.outcome.ending.reason}{way_out}")

    async def close(self) -> Iterable[StoredServer]:
        return self._servers

    async def catch_up(self, case: CaseRun) -> None:
        """A worker may still be at it. It gets to finish its step, so that a write has its result."""
        assert case.state.handed
        line = Line(self._service, case.state.handed.to, "submitter")
        await line.stop()
        await self._follow(_Stretch(line, Files(line, case.home)), case, answering=False)

    async def attempt(self, case: CaseRun, assignment: Assignment) -> Attempted | None:
        id = self._id(assignment.case.id)
        case.record(Handed(id))
        before = len(case.state.events)
        await case.sync()
        async with self._opening(id) as stretch:
            with suppress(Gone):
                await stretch.line.send(self._order(case, assignment, stretch.files))
            done = await self._follow(stretch, case)
        if isinstance(done, Done):
            self._servers = done.servers or self._servers
            if done.fatal:
                raise RunError(f"worker {stretch.worker}: {done.outcome.ending.reason}")
            if done.outcome.ending.status != "pending":
                return done.outcome
        if stretch.worker and not done:
            self._say(f"{assignment.case.id} has lost worker {stretch.worker}")
        if stretch.worker and not self._context.stopping and not case.state.hold:
            self._check_move(assignment.case.id, stretch.worker, case.state.events[before:])
        return None

    def _say(self, text: str) -> None:
        self._context.host.watcher.note(self._context.job, text)

    def _id(self, what: str) -> str:
        return f"mcp-run/{self._context.recording.id}/{what[:100]}/{secrets.token_hex(3)}"

    def _order(self, case: CaseRun, assignment: Assignment, files: Files) -> messages.Order:
        task, state = case.task, case.state
        if task.id not in self._packed:
            self._packed[task.id] = pack(assignment.results, self._context.job, task)
        for path, mime_type in self._packed[task.id].files.items():
            files.enclose(path, mime_type)
        for event in state.events:
            files.enclose_all(event)
        return messages.Order(
            self._terms,
            assignment.case,
            self._packed[task.id].json,
            assignment.needs,
            assignment.unsourced,
            assignment.system,
            state.events,
            state.seq,
            state.usage,
            case.clock.spent,
            list(self._named),
            self._writes,
            self._is_metered(task),
        )

    def _is_metered(self, task: Task) -> bool:
        budget = self._context.job.budget
        paced = any(model.rate for model in task.model.chain)
        return bool(paced or budget.tokens or budget.cost or budget.monthly_cost)

    def _check_move(self, case: str, worker: str, steps: list[Event]) -> None:
        """Raises `Outage` where a case that took these steps is not to go on elsewhere."""
        results = [step for step in steps if isinstance(step, Returned) and step.sent]
        for name in filter(None, (result.call.server for result in results)):
            if self._context.job.servers[name].spec.instances == "per_case":
                raise Outage(f'this case\'s own instance of server "{name}" went with worker {worker}')
        self._losses[case] = 1 if results else self._losses[case] + 1
        if self._losses[case] == MOST_LOSSES:
            raise Outage(f"{MOST_LOSSES} workers in a row were lost while they had this case")

    def _redacted(self, message: T) -> T | messages.Message:
        """A worker cannot know the secrets that only this machine has."""
        redactor = self._context.job.redactor
        if not redactor.spellings or not isinstance(message, messages.Step | Done):
            return message
        plain = messages.CODEC.dump_python(message, mode="json")
        return messages.CODEC.validate_python(redactor.data(plain, _KEYWORDS))

    @asynccontextmanager
    async def _opening(self, id: str) -> AsyncIterator[_Stretch]:
        async with Line(self._service, id, "submitter", opening=True) as line:
            try:
                yield _Stretch(line, Files(line, self._context.host.home))
            except BaseException:
                with suppress(RunError, TimeoutError):
                    await asyncio.wait_for(line.cut("its run was stopped"), LAST_WORDS)
                raise

    async def _follow(
        self, stretch: _Stretch, case: CaseRun | None = None, *, answering: bool = True
    ) -> messages.Ready | Done | None:
        """None if the stretch ends without a last word."""
        try:
            async with asyncio.TaskGroup() as group:
                minding = group.create_task(self._mind(stretch))
                last = await self._listen(stretch, case, answering)
                minding.cancel()
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None
        finally:
            self._taken.discard(stretch)
        return last

    async def _listen(
        self, stretch: _Stretch, case: CaseRun | None, answering: bool
    ) -> messages.Ready | Done | None:
        async for message in stretch.line.listen():
            self._last_served, self._told_of_waiting = time.monotonic(), False
            match message := self._redacted(message):
                case messages.Taken():
                    stretch.worker = message.worker
                    self._taken.add(stretch)
                case messages.Ready() | Done():
                    return message
                case messages.Enclosed():
                    stretch.files.receive(message)
                case messages.Named():
                    self._named.append(self._context.recording.name(message.text))
                case messages.Step() if case and message.seq == case.state.seq:
                    self._writes += isinstance(message.event, Returned) and message.event.call.write
                    case.clock.set(message.spent)
                    case.record(stretch.files.adopt(message.event))
                case messages.Sync() | messages.Permit() | messages.Consent() if case and answering:
                    stretch.asked_at = time.monotonic()
                    answer = await self._answer(case, message)
                    stretch.asked_at = None
                    if not self._context.stopping:
                        with suppress(Gone):
                            await stretch.line.send(answer)
        return None

    async def _answer(self, case: CaseRun, question: Question) -> Granted:
        match question:
            case messages.Sync():
                await case.sync()
            case messages.Permit():
                await self._context.models.pace(case.task.model.chain[question.fallbacks]).turn()
            case messages.Consent():
                return Granted(await case.consent(question.call))
        return Granted()

    async def _mind(self, stretch: _Stretch) -> None:
        """Pass on that the run is stopping, tell a worker to hold on, and miss one that never comes."""
        while not self._context.stopping:
            await asyncio.sleep(GLANCE)
            now = time.monotonic()
            if stretch.asked_at and now - stretch.asked_at > self._service.silence:
                stretch.asked_at = now
                stretch.line.post(messages.HoldOn())
            if self._taken or self._service.failing:
                self._last_served = now
            else:
                self._miss_workers(now - self._last_served)
        await (stretch.line.stop() if stretch.worker else stretch.line.cut("its run was stopped"))

    def _miss_workers(self, seconds: float) -> None:
        job, service = self._context.job, self._service
        where = f'a free worker on the task queue "{service.queue}" at {service.address}'
        if seconds > service.patience:
            raise RunError(f"it has waited {service.patience:g}s for {where}")
        if seconds > UNTAKEN and not self._told_of_waiting:
            self._told_of_waiting = True
            command = f"mcp-run worker {job.path.name} --temporal {service.address}"
            self._say(f"waiting for {where}; to start one: {command}")
