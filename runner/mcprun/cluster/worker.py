"""A worker: it takes workflows from the task queue, and executes each one's case as a local run would."""

import asyncio
import logging
import time
import warnings
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import replace
from datetime import timedelta

from temporalio import activity
from temporalio.worker import PollerBehaviorSimpleMaximum, Worker

from mcprun.agent.context import AddToBatch, CaseClock
from mcprun.agent.loop import STOPPED
from mcprun.agent.state import CaseState
from mcprun.cluster import messages
from mcprun.cluster.channel import Channel, StopRequest
from mcprun.cluster.messages import CaseDone, CaseRequest, Handshake
from mcprun.cluster.payloads import FileTransfer, unpack_results
from mcprun.cluster.served_jobs import ServedJobs
from mcprun.cluster.service import NAME, CaseWorkflow, TemporalService
from mcprun.engine.context import StopSignal, finishes_before
from mcprun.engine.executor import CaseResult, LocalExecutor
from mcprun.engine.resources import JobResources
from mcprun.errors import RunError, SubmitterGoneError, TemporalUnreachableError, WorkflowGoneError
from mcprun.events import Blob, CaseEnded, Event, StoredFile, ToolCall, WriteDecision
from mcprun.models.client import OnText
from mcprun.store.files import store_blob
from mcprun.store.recorder import text_hash

SHUTDOWN_SECONDS = 2.0  # for its last messages to reach Temporal, once the worker has to end

log = logging.getLogger(__name__)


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
    under_way: set[asyncio.Future[None]] = set()
    # A worker that was cut off hears only later that its activities are over, by when it may have ended them.
    warnings.filterwarnings("ignore", "Cannot find activity to cancel")

    @activity.defn(name=NAME)
    async def take() -> None:
        # The activity's own task lasts until Temporal has been told of its end, and Temporal may be down.
        under_way.add(ended := asyncio.Future[None]())
        ended.add_done_callback(under_way.remove)
        with ExitStack() as stack, suppress(TemporalUnreachableError):
            stack.callback(ended.set_result, None)
            # A case that has been cut off for this long has been given to another worker.
            impatient = replace(service, max_wait=3 * service.heartbeat_timeout)
            async with Channel(impatient, str(activity.info().workflow_id), "worker") as channel:
                await CaseActivity(channel, jobs, stop, service.say).run(service.client.identity)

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


class CaseActivity:
    """Executes one workflow's case. The submitter stores its events, and must allow each write."""

    state: CaseState
    clock: CaseClock
    on_text: OnText = None
    add_to_batch: AddToBatch = None

    def __init__(
        self, channel: Channel, jobs: ServedJobs, stop: StopSignal, say: Callable[[str], None]
    ) -> None:
        self._channel, self._jobs, self._stop, self._say = channel, jobs, stop, say
        self._timeout = (activity.info().heartbeat_timeout or timedelta()).total_seconds()
        self._files = FileTransfer(channel, jobs.home)
        self._request = asyncio.Future[Handshake | CaseRequest]()
        self._replies = asyncio.Queue[messages.Message | StopRequest]()
        self._stopped = False  # by the submitter, or because it has gone

    async def run(self, identity: str) -> None:
        self._channel.post(messages.WorkerAssigned(identity))
        work, listening = asyncio.create_task(self._work()), asyncio.create_task(self._listen())
        heartbeat, forced = (
            asyncio.create_task(self._heartbeat()),
            asyncio.create_task(self._stop.forced.wait()),
        )
        try:
            await asyncio.wait([work, listening, heartbeat, forced], return_when=asyncio.FIRST_COMPLETED)
            work.cancel()
            await asyncio.wait([work])
            if listening.done():  # the workflow has ended: the case is somebody else's by now
                return listening.result()
            done = CaseDone(CaseResult(STOPPED)) if work.cancelled() else work.result()
            with suppress(WorkflowGoneError, TimeoutError):
                async with asyncio.timeout(SHUTDOWN_SECONDS if self._stop.forced.is_set() else None):
                    await self._channel.send(done, last=True)
        finally:
            for task in work, listening, heartbeat, forced:
                task.cancel()

    async def _heartbeat(self) -> None:
        while True:
            await asyncio.sleep(self._timeout / 4)
            activity.heartbeat()

    async def _listen(self) -> None:
        async for message in self._channel.listen():
            if isinstance(message, messages.FileMessage):
                self._files.receive(message)
            elif isinstance(message, Handshake | CaseRequest):
                self._request.set_result(message)
            else:
                self._stopped |= isinstance(message, StopRequest)
                self._replies.put_nowait(message)
                if self._stopped:  # if its submitter was killed halfway, no request will come
                    self._request.cancel()

    async def _work(self) -> CaseDone:
        resources = None
        try:
            request = await asyncio.wait_for(self._request, 3 * self._timeout)
        except TimeoutError:
            return CaseDone(CaseResult(STOPPED))
        try:
            async with self._jobs.resources(request.manifest, request.writes) as resources:
                if isinstance(request, CaseRequest):
                    return CaseDone(self._redacted(await self._execute(request, resources)))
                servers = tuple(replace(server, output="") for server in resources.servers())
                return CaseDone(CaseResult(CaseEnded("ok")), servers=servers, notes=tuple(resources.notes()))
        except SubmitterGoneError:
            return CaseDone(CaseResult(STOPPED))
        except Exception as error:
            if fatal := isinstance(error, RunError):
                self._say(self._jobs.redact(f"A run was refused or stopped: {error}"))
            running = resources.servers() if resources else ()
            servers = tuple(replace(server, output=self._jobs.redact(server.output)) for server in running)
            return CaseDone(self._redacted(CaseResult.of_error(error)), fatal, servers)

    async def _execute(self, request: CaseRequest, resources: JobResources) -> CaseResult:
        self._stored_texts, self._metered = set(request.stored_texts), request.metered
        self._redactor = resources.job.redactor
        self.clock = CaseClock(resources.job.tasks[request.given.case.task].limits.time, request.spent)
        self.state = CaseState.of(map(self._files.with_local_paths, request.events))
        self.state.seq, self.state.usage = request.seq, request.usage
        given = replace(request.given, results=unpack_results(request.results, self._files))
        result = await LocalExecutor(resources, untrusted=True).execute(self, given)
        log.info("%s: %s: %s", request.manifest.job, given.case.id, result.ending.status)
        return result

    def _redacted(self, result: CaseResult) -> CaseResult:
        reason = result.ending.reason and self._jobs.redact(result.ending.reason)
        return replace(result, ending=replace(result.ending, reason=reason))

    async def _ask(self, request: messages.WorkerRequest) -> messages.RequestGranted:
        """Wait for the submitter's answer. Raises `SubmitterGoneError` if it stops the case or has gone."""
        with suppress(WorkflowGoneError, TemporalUnreachableError, TimeoutError):
            if not self._stopped:
                await self._channel.send(request)
            while not self._stopped:
                reply = await asyncio.wait_for(self._replies.get(), 3 * self._timeout)
                if isinstance(reply, messages.RequestGranted):
                    return reply
        self._stopped = True
        raise SubmitterGoneError

    # The rest is the `CaseContext`.

    @property
    def stopping(self) -> bool:
        return self._stopped or self._stop.requested.is_set()

    def record(self, event: Event) -> None:
        self._files.send_files_of(event)
        self._channel.post(messages.EventMessage(self.state.seq, self.clock.spent, event))
        self.state.apply(event)

    def store_text(self, text: str) -> str:
        text = self._redactor.own.text(text)  # servers list their tools before a run brings its secrets
        if (name := text_hash(text)) not in self._stored_texts:
            self._channel.post(messages.SharedTextMessage(text))
            self._stored_texts.add(name)
        return name

    def store_blob(self, blob: Blob) -> StoredFile:
        return store_blob(self._jobs.home, blob)

    async def sync(self) -> None:
        """Return once the submitter has everything on disk, by an answer that came quickly.

        After a slow one, this process may have been frozen, and a person may have found the write not done.
        """
        while True:
            asked = time.time()  # the monotonic clock stands still while a machine sleeps
            await self._ask(messages.SyncRequest())
            if abs(time.time() - asked) < self._timeout / 2:
                return

    async def before_request(self) -> None:
        if self._metered:
            await self._ask(messages.PermitRequest())

    async def ask_approval(self, call: ToolCall, warning: str) -> WriteDecision | None:
        return (await self._ask(messages.ApprovalRequest(call, warning))).decision
