"""Executing a run's cases on Temporal workers, from the side of the process that submits it."""

import asyncio
import secrets
import time
from collections import Counter, deque
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, replace

from mcprun.agent.context import CaseContext
from mcprun.cluster import messages
from mcprun.cluster.channel import Channel, StopRequest
from mcprun.cluster.job_manifest import JobManifest
from mcprun.cluster.messages import CaseDone, RequestGranted, WorkerRequest
from mcprun.cluster.payloads import FileTransfer, PackedResults, pack_results
from mcprun.cluster.redaction import redacted
from mcprun.cluster.service import TemporalService
from mcprun.engine.context import RunContext
from mcprun.engine.executor import CaseInput, CaseResult
from mcprun.errors import LongOutageError, OutageError, RunError, WorkflowGoneError
from mcprun.events import CaseDispatched, Event, ToolResult
from mcprun.job.plan import Task
from mcprun.store.records import StoredServer

MAX_LOSSES = 5  # of workers in a row with no result between, by one case, which may be what kills them
POLL_SECONDS = 0.1  # between two looks at whether the run is stopping
NO_WORKER_SECONDS = 3.0  # before it says that it waits for a worker
TERMINATE_SECONDS = 1.0  # to reach Temporal, once the run has to end


@dataclass(eq=False, slots=True)
class _Workflow:
    channel: Channel
    files: FileTransfer
    worker: str | None = None
    asked_at: float | None = None  # while its request has no answer


class TemporalExecutor:
    """Executes each case on a Temporal worker, and keeps the run's budget, rate limit and store."""

    error = None  # a worker that fails says so in the case that meets it

    def __init__(self, context: RunContext) -> None:
        self._context, self._say, self._manifest = context, context.say, JobManifest.of(context.job)
        self._servers: tuple[StoredServer, ...] = ()
        self._packed: dict[str, PackedResults] = {}
        self._stored_texts = deque[str](maxlen=16)  # the latest hashes, such as those of each task's tools
        self._writes = 0
        self._losses = Counter[str]()
        self._taken: set[_Workflow] = set()
        self._last_served, self._told_of_waiting = time.monotonic(), False

    async def start(self) -> Iterable[str]:
        """Connect, and ask one worker whether it has this job, before any case is handed out."""
        self._service = await TemporalService.connect(self._context.job.frozen.site, self._say)
        while True:
            async with self._new_workflow(self._id("start")) as workflow:
                with suppress(WorkflowGoneError):
                    await workflow.channel.send(messages.Handshake(self._manifest))
                done = await self._follow(workflow)
            if done and done.outcome.ending.status == "ok":
                self._servers = done.servers
                return done.notes
            if done and done.fatal and done.outcome.ending.status == "pending":
                raise LongOutageError(f"worker {workflow.worker}: {done.outcome.ending.reason}")
            if done and done.outcome.ending.status != "pending":
                reason = f"worker {workflow.worker}: {done.outcome.ending.reason}"
                fix = "; or go on here, as the run began, with --temporal off"
                raise RunError(reason + fix if self._context.resumed else reason)

    async def close(self) -> Iterable[StoredServer]:
        return self._servers

    async def catch_up(self, case: CaseContext) -> None:
        """Stop any worker that still has the case. It finishes its step, so that a write has its result."""
        assert case.state.dispatched
        channel = Channel(self._service, case.state.dispatched.to, "submitter")
        await channel.stop()
        await self._follow(_Workflow(channel, FileTransfer(channel, self._context.home)), case)

    async def execute(self, case: CaseContext, given: CaseInput) -> CaseResult | None:
        self._context.job.redactor.keep(given.case.row_json or "")
        id = self._id(given.case.id)
        case.record(CaseDispatched(id))
        before = len(case.state.events)
        await case.sync()
        async with self._new_workflow(id) as workflow:
            with suppress(WorkflowGoneError):
                await workflow.channel.send(self._case_request(case, given, workflow.files))
            done = await self._follow(workflow, case, self._context.job.tasks[given.case.task])
        if done:
            self._servers = done.servers or self._servers
            if done.fatal:
                kind = LongOutageError if done.outcome.ending.status == "pending" else RunError
                raise kind(f"worker {workflow.worker}: {done.outcome.ending.reason}")
            if done.outcome.ending.status != "pending":
                return done.outcome
        if workflow.worker and not done:
            self._say(f"{given.case.id} has lost worker {workflow.worker}")
        if workflow.worker and not self._context.stopping and not case.state.pending_write:
            self._check_can_move(given.case.id, workflow.worker, case.state.events[before:])
        return None

    def _id(self, what: str) -> str:
        return f"mcp-run/{self._context.recorder.id}/{what[:100]}/{secrets.token_hex(3)}"

    def _case_request(self, case: CaseContext, given: CaseInput, files: FileTransfer) -> messages.CaseRequest:
        task, state = self._context.job.tasks[given.case.task], case.state
        if task.id not in self._packed or any("case" in found for found in given.results.values()):
            self._packed[task.id] = pack_results(given.results, self._context.job, task)
        for path, mime_type in self._packed[task.id].files.items():
            files.send(path, mime_type)
        for event in state.events:
            files.send_files_of(event)
        return messages.CaseRequest(
            self._manifest,
            replace(given, results={}),
            self._packed[task.id].json,
            state.events,
            state.seq,
            state.usage,
            case.clock.spent,
            list(self._stored_texts),
            self._writes,
            self._is_metered(task),
        )

    def _is_metered(self, task: Task) -> bool:
        budget = self._context.job.budget
        paced = any(model.rate for model in task.models)
        return bool(paced or budget.tokens or budget.cost or budget.monthly_cost)

    def _check_can_move(self, case: str, worker: str, steps: list[Event]) -> None:
        """Raises `OutageError` where a case that took these steps is not to go on elsewhere."""
        results = [step for step in steps if isinstance(step, ToolResult) and step.sent]
        for name in filter(None, (result.call.server for result in results)):
            if self._context.job.servers[name].spec.instances == "per_case":
                raise OutageError(f'this case\'s own instance of server "{name}" went with worker {worker}')
        self._losses[case] = 1 if results else self._losses[case] + 1
        if self._losses[case] == MAX_LOSSES:
            raise OutageError(f"{MAX_LOSSES} workers in a row were lost while they had this case")

    @asynccontextmanager
    async def _new_workflow(self, id: str) -> AsyncIterator[_Workflow]:
        async with Channel(self._service, id, "submitter", opening=True) as channel:
            try:
                yield _Workflow(channel, FileTransfer(channel, self._context.home))
            except BaseException:
                with suppress(RunError, TimeoutError):
                    await asyncio.wait_for(channel.terminate("its run was stopped"), TERMINATE_SECONDS)
                raise

    async def _follow(
        self, workflow: _Workflow, case: CaseContext | None = None, task: Task | None = None
    ) -> CaseDone | None:
        """Store what the worker sends, and with a `task`, answer it. Returns None if it gives no result."""
        try:
            async with asyncio.TaskGroup() as group:
                watching = group.create_task(self._watch(workflow))
                last = await self._listen(workflow, case, task)
                watching.cancel()
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None
        finally:
            self._taken.discard(workflow)
        return last

    async def _listen(
        self, workflow: _Workflow, case: CaseContext | None, task: Task | None
    ) -> CaseDone | None:
        async for message in workflow.channel.listen():
            self._last_served, self._told_of_waiting = time.monotonic(), False
            if isinstance(message, StopRequest):
                continue
            match message := redacted(message, self._context.job.redactor):
                case messages.WorkerAssigned():
                    workflow.worker = message.worker
                    self._taken.add(workflow)
                case CaseDone():
                    return message
                case messages.FileMessage():
                    workflow.files.receive(message)
                case messages.SharedTextMessage():
                    self._stored_texts.append(self._context.recorder.store_text(message.text))
                case messages.EventMessage() if case and message.seq == case.state.seq:
                    self._writes += isinstance(message.event, ToolResult) and message.event.call.write
                    case.clock.set(message.spent)
                    case.record(workflow.files.with_local_paths(message.event))
                case _ if isinstance(message, WorkerRequest) and case and task:
                    workflow.asked_at = time.monotonic()
                    answer = await self._answer(case, task, message)
                    workflow.asked_at = None
                    if not self._context.stopping:
                        with suppress(WorkflowGoneError):
                            await workflow.channel.send(answer)
        return None

    async def _answer(self, case: CaseContext, task: Task, request: WorkerRequest) -> RequestGranted:
        match request:
            case messages.SyncRequest():
                await case.sync()
            case messages.PermitRequest():
                await self._context.models.rate_limiter(task.models[case.state.fallbacks]).acquire()
            case messages.ApprovalRequest():
                return RequestGranted(await case.ask_approval(request.call, request.warning))
        return RequestGranted()

    async def _watch(self, workflow: _Workflow) -> None:
        """Pass on that the run is stopping, keep a waiting worker alive, and notice that none comes."""
        while not self._context.stopping:
            await asyncio.sleep(POLL_SECONDS)
            now = time.monotonic()
            if workflow.asked_at and now - workflow.asked_at > self._service.heartbeat_timeout:
                workflow.asked_at = now
                workflow.channel.post(messages.KeepAlive())
            if self._taken or self._service.failing:
                self._last_served = now
            else:
                self._check_for_workers(now - self._last_served)
        if workflow.worker:
            await workflow.channel.stop()
        else:
            await workflow.channel.terminate("its run was stopped")

    def _check_for_workers(self, seconds: float) -> None:
        job, service = self._context.job, self._service
        where = f'a free worker on the task queue "{service.queue}" at {service.address}'
        if seconds > service.max_wait:
            raise RunError(f"it has waited {service.max_wait:g}s for {where}")
        if seconds > NO_WORKER_SECONDS and not self._told_of_waiting:
            self._told_of_waiting = True
            command = f"mcp-run worker {job.path.name} --temporal {service.address}"
            self._say(f"waiting for {where}; to start one: {command}")
