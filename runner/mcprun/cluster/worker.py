"""A worker: it takes workflows from the task queue, and executes each one's case as a local run would."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from temporalio import activity
from temporalio.worker import PollerBehaviorSimpleMaximum, Worker

from mcprun.agent.context import CaseClock
from mcprun.agent.loop import STOPPED
from mcprun.agent.state import CaseState
from mcprun.cluster.channel import Channel, StopRequest
from mcprun.cluster.messages import (
    ApprovalRequest,
    CaseDone,
    CaseRequest,
    EventMessage,
    FileMessage,
    Handshake,
    Message,
    ModelRequestPermit,
    RequestGranted,
    SyncRequest,
    TextMessage,
    WorkerAssigned,
    WorkerReady,
    WorkerRequest,
)
from mcprun.cluster.payloads import FileTransfer, unpack_results
from mcprun.cluster.served_jobs import ServedJobs
from mcprun.cluster.service import NAME, CaseWorkflow, TemporalService
from mcprun.engine.context import StopSignal, finishes_before
from mcprun.engine.executor import CaseResult, LocalExecutor
from mcprun.engine.resources import JobResources
from mcprun.errors import RunError, SubmitterGoneError, TemporalUnreachableError, WorkflowGoneError
from mcprun.events import Blob, Event, StoredFile, ToolCall, WriteDecision
from mcprun.models.protocol import OnText
from mcprun.store.files import store_blob
from mcprun.store.recorder import text_hash

SHUTDOWN_SECONDS = 2.0  # seconds for its last messages to reach Temporal, once the worker has to end

log = logging.getLogger(__name__)


class SubmitterReplies:
    """What comes back from the submitter while a case runs."""

    def __init__(self, channel: Channel, heartbeat_timeout: float) -> None:
        self._channel, self.heartbeat_timeout = channel, heartbeat_timeout
        self._received = asyncio.Queue[Message | StopRequest]()
        self.stopped = False

    def receive(self, message: Message | StopRequest) -> None:
        self.stopped |= isinstance(message, StopRequest)
        self._received.put_nowait(message)

    async def ask(self, request: WorkerRequest) -> RequestGranted:
        try:
            if not self.stopped:
                await self._channel.send(request)
        except (WorkflowGoneError, TemporalUnreachableError):
            self.stopped = True
        while not self.stopped:
            try:
                received = await asyncio.wait_for(self._received.get(), 3 * self.heartbeat_timeout)
            except TimeoutError:
                self.stopped = True
            else:
                if isinstance(received, RequestGranted):
                    return received
        raise SubmitterGoneError


class RemoteCaseContext:
    """A case's context on a worker. The submitter stores its events, and must allow each write."""

    def __init__(
        self,
        request: CaseRequest,
        channel: Channel,
        replies: SubmitterReplies,
        files: FileTransfer,
        home: Path,
        clock: CaseClock,
        leaving: asyncio.Event,
    ) -> None:
        self._channel, self._replies, self._files, self._leaving = channel, replies, files, leaving
        self._stored_texts, self._metered = set(request.stored_texts), request.metered
        self._home, self.clock = home, clock
        self.on_text: OnText = None
        self.state = CaseState.of(map(files.with_local_paths, request.events))
        self.state.seq, self.state.usage = request.seq, request.usage

    def record(self, event: Event) -> None:
        self._files.send_files_of(event)
        self._channel.post(EventMessage(self.state.seq, self.clock.spent, event))
        self.state.apply(event)

    def store_text(self, text: str) -> str:
        if (name := text_hash(text)) not in self._stored_texts:
            self._channel.post(TextMessage(text))
            self._stored_texts.add(name)
        return name

    def store_blob(self, blob: Blob) -> StoredFile:
        return store_blob(self._home, blob)

    async def sync(self) -> None:
        """Return once the submitter has everything on disk, by an answer that came quickly.

        After a slow one, this process may have been frozen, and a person may have found the write not done.
        """
        while True:
            asked = time.time()  # the monotonic clock stands still while a machine sleeps
            await self._replies.ask(SyncRequest())
            if abs(time.time() - asked) < self._replies.heartbeat_timeout / 2:
                return

    @property
    def stopping(self) -> bool:
        return self._replies.stopped or self._leaving.is_set()

    async def before_request(self) -> None:
        if self._metered:
            await self._replies.ask(ModelRequestPermit())

    async def ask_approval(self, call: ToolCall) -> WriteDecision | None:
        return (await self._replies.ask(ApprovalRequest(call))).decision


async def serve(
    jobs: ServedJobs, address: str, slots: int, stop: StopSignal, say: Callable[[str], None]
) -> None:
    """Serve until stopped. Its cases then finish their step, and go on elsewhere. Raises `RunError`."""
    service = await TemporalService.connect(address, say)
    starting = asyncio.create_task(jobs.start())
    try:
        if await finishes_before(starting, stop.requested):
            starting.result()
            await _poll(service, jobs, slots, stop)
    finally:
        starting.cancel()
        await jobs.close()


async def _poll(service: TemporalService, jobs: ServedJobs, slots: int, stop: StopSignal) -> None:
    under_way: set[asyncio.Task[None]] = set()

    @activity.defn(name=NAME)
    async def take() -> None:
        if task := asyncio.current_task():
            under_way.add(task)
            task.add_done_callback(under_way.remove)
        with suppress(TemporalUnreachableError):
            # A case that has been cut off for this long has been given to another worker.
            impatient = replace(service, max_wait=3 * service.heartbeat_timeout)
            async with Channel(impatient, str(activity.info().workflow_id), "worker") as channel:
                await _Activity(channel, jobs, stop, service.say).run(service.client.identity)

    worker = Worker(
        service.client,
        task_queue=service.queue,
        workflows=[CaseWorkflow],
        activities=[take],
        max_concurrent_activities=slots,
        disable_eager_activity_execution=True,  # it would favour the worker that is quickest at workflows
        activity_task_poller_behavior=PollerBehaviorSimpleMaximum(1),  # so that workers get cases in turn
        max_heartbeat_throttle_interval=timedelta(seconds=1),
        graceful_shutdown_timeout=timedelta(days=365),  # until the second signal
    )
    running = asyncio.create_task(worker.run())
    names = ", ".join(job.name for job in jobs.jobs)
    service.say(
        f'Serving {names} from the task queue "{service.queue}" at {service.address}, {slots} at once.'
    )
    if not await finishes_before(running, stop.requested):
        leaving = asyncio.create_task(worker.shutdown())
        while under_way:
            await asyncio.wait(under_way)
        await asyncio.wait([leaving], timeout=SHUTDOWN_SECONDS)
    elif error := running.exception():
        raise RunError(f"Temporal at {service.address} refused the worker: {error.__cause__ or error}")


class _Activity:
    def __init__(
        self, channel: Channel, jobs: ServedJobs, stop: StopSignal, say: Callable[[str], None]
    ) -> None:
        self._channel, self._jobs, self._stop, self._say = channel, jobs, stop, say
        heartbeat_timeout = activity.info().heartbeat_timeout
        assert heartbeat_timeout
        self._replies, self._files = (
            SubmitterReplies(channel, heartbeat_timeout.total_seconds()),
            FileTransfer(channel, jobs.home),
        )
        self._resources: JobResources | None = None
        self._request = asyncio.Future[Handshake | CaseRequest]()

    async def run(self, identity: str) -> None:
        self._channel.post(WorkerAssigned(identity))
        work, listening = asyncio.create_task(self._work()), asyncio.create_task(self._listen())
        others = [
            listening,
            asyncio.create_task(self._heartbeat()),
            asyncio.create_task(self._stop.forced.wait()),
        ]
        try:
            await asyncio.wait([work, *others], return_when=asyncio.FIRST_COMPLETED)
            work.cancel()
            await asyncio.wait([work])
            if listening.done():  # the workflow has ended: the case is somebody else's by now
                return listening.result()
            with suppress(WorkflowGoneError, TimeoutError):
                async with asyncio.timeout(SHUTDOWN_SECONDS if self._stop.forced.is_set() else None):
                    await self._channel.send(
                        CaseDone(CaseResult(STOPPED)) if work.cancelled() else work.result(), last=True
                    )
        finally:
            for task in work, *others:
                task.cancel()

    async def _heartbeat(self) -> None:
        while True:
            await asyncio.sleep(self._replies.heartbeat_timeout / 4)
            activity.heartbeat()

    async def _listen(self) -> None:
        async for message in self._channel.listen():
            if isinstance(message, FileMessage):
                self._files.receive(message)
            elif isinstance(message, Handshake | CaseRequest):
                self._request.set_result(message)
            else:
                self._replies.receive(message)
                if self._replies.stopped and not self._request.done():  # its submitter was killed halfway
                    self._request.cancel()

    async def _work(self) -> WorkerReady | CaseDone:
        try:
            try:
                request = await asyncio.wait_for(self._request, 3 * self._replies.heartbeat_timeout)
            except TimeoutError:
                raise SubmitterGoneError from None
            if isinstance(request, CaseRequest):
                return await self._execute(request)
            async with self._jobs.resources(request.manifest) as resources:
                servers = tuple(replace(server, output="") for server in resources.servers())
                return WorkerReady(list(resources.notes()), servers)
        except SubmitterGoneError:
            return CaseDone(CaseResult(STOPPED))
        except Exception as error:
            if fatal := isinstance(error, RunError):
                self._say(self._jobs.redact(f"A run was refused or stopped: {error}"))
            servers = tuple(self._resources.servers()) if self._resources else ()
            return CaseDone(self._redacted(CaseResult.of_error(error)), fatal, servers)

    async def _execute(self, request: CaseRequest) -> CaseDone:
        async with self._jobs.resources(request.manifest, request.writes) as resources:
            self._resources, task = resources, resources.job.tasks[request.given.case.task]
            clock = CaseClock(task.limits.time, request.spent)
            case = RemoteCaseContext(
                request,
                self._channel,
                self._replies,
                self._files,
                self._jobs.home,
                clock,
                self._stop.requested,
            )
            given = replace(request.given, results=unpack_results(request.results, self._files))
            outcome = await LocalExecutor(resources, untrusted=True).execute(case, given)
        log.info("%s: %s: %s", request.manifest.job, request.given.case.id, outcome.ending.status)
        return CaseDone(self._redacted(outcome))

    def _redacted(self, result: CaseResult) -> CaseResult:
        reason = result.ending.reason and self._jobs.redact(result.ending.reason)
        return replace(result, ending=replace(result.ending, reason=reason))
