"""A worker: it takes stretches from the task queue, and makes the ordinary attempt at each one's case."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

from temporalio import activity
from temporalio.worker import PollerBehaviorSimpleMaximum, Worker

from mcprun.agent.clock import Clock
from mcprun.agent.loop import STOPPED
from mcprun.batch.attempt import Assignment, Attempt, Attempted, ending_for
from mcprun.batch.equipment import Equipment
from mcprun.batch.host import Stop, ends_before
from mcprun.cluster.journal import Answers, RemoteRecord, Unanswered
from mcprun.cluster.line import Line
from mcprun.cluster.messages import Done, Enclosed, Greeting, Order, Ready, Taken
from mcprun.cluster.parcels import Files, unpack
from mcprun.cluster.served import ServedJobs
from mcprun.cluster.service import NAME, Gone, OutOfReach, Service, Stretch
from mcprun.events import Ended, RunError

LAST_WORDS = 2.0  # seconds for them to reach Temporal, once the worker has to end

log = logging.getLogger(__name__)


async def serve(jobs: ServedJobs, address: str, slots: int, stop: Stop, say: Callable[[str], None]) -> None:
    """Until it is stopped. Its cases then finish their step, and go on elsewhere. Raises `RunError`."""
    service = await Service.connect(address, say)
    starting = asyncio.create_task(jobs.start())
    try:
        if await ends_before(starting, stop.asked):
            starting.result()
            await _poll(service, jobs, slots, stop)
    finally:
        starting.cancel()
        await jobs.close()


async def _poll(service: Service, jobs: ServedJobs, slots: int, stop: Stop) -> None:
    under_way: set[asyncio.Task[None]] = set()

    @activity.defn(name=NAME)
    async def take() -> None:
        if task := asyncio.current_task():
            under_way.add(task)
            task.add_done_callback(under_way.remove)
        with suppress(OutOfReach):
            # A stretch that has been cut off for this long has been given to another worker.
            hasty = replace(service, patience=3 * service.silence)
            async with Line(hasty, str(activity.info().workflow_id), "worker") as line:
                await _Stretch(line, jobs, stop, service.say).run(service.client.identity)

    worker = Worker(
        service.client,
        task_queue=service.queue,
        workflows=[Stretch],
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
    if not await ends_before(running, stop.asked):
        leaving = asyncio.create_task(worker.shutdown())
        while under_way:
            await asyncio.wait(under_way)
        await asyncio.wait([leaving], timeout=LAST_WORDS)
    elif error := running.exception():
        raise RunError(f"Temporal at {service.address} refused the worker: {error.__cause__ or error}")


class _Stretch:
    def __init__(self, line: Line, jobs: ServedJobs, stop: Stop, say: Callable[[str], None]) -> None:
        self._line, self._jobs, self._stop, self._say = line, jobs, stop, say
        silence = activity.info().heartbeat_timeout
        assert silence
        self._answers, self._files = Answers(line, silence.total_seconds()), Files(line, jobs.home)
        self._equipment: Equipment | None = None
        self._order = asyncio.Future[Greeting | Order]()

    async def run(self, identity: str) -> None:
        self._line.post(Taken(identity))
        work, listening = asyncio.create_task(self._work()), asyncio.create_task(self._listen())
        others = [listening, asyncio.create_task(self._beat()), asyncio.create_task(self._stop.forced.wait())]
        try:
            await asyncio.wait([work, *others], return_when=asyncio.FIRST_COMPLETED)
            work.cancel()
            await asyncio.wait([work])
            if listening.done():  # the workflow has ended: the case is somebody else's by now
                return listening.result()
            with suppress(Gone, TimeoutError):
                async with asyncio.timeout(LAST_WORDS if self._stop.forced.is_set() else None):
                    await self._line.send(
                        Done(Attempted(STOPPED)) if work.cancelled() else work.result(), last=True
                    )
        finally:
            for task in work, *others:
                task.cancel()

    async def _beat(self) -> None:
        while True:
            await asyncio.sleep(self._answers.silence / 4)
            activity.heartbeat()

    async def _listen(self) -> None:
        async for message in self._line.listen():
            if isinstance(message, Enclosed):
                self._files.receive(message)
            elif isinstance(message, Greeting | Order):
                self._order.set_result(message)
            else:
                self._answers.hear(message)
                if self._answers.stopped and not self._order.done():  # its submitter was killed halfway
                    self._order.cancel()

    async def _work(self) -> Ready | Done:
        try:
            try:
                order = await asyncio.wait_for(self._order, 3 * self._answers.silence)
            except TimeoutError:
                raise Unanswered from None
            if isinstance(order, Order):
                return await self._attempt(order)
            async with self._jobs.equipment(order.terms) as equipment:
                servers = tuple(replace(server, output="") for server in equipment.servers())
                return Ready([*equipment.holds(), *equipment.notes()], servers)
        except Unanswered:
            return Done(Attempted(STOPPED))
        except Exception as error:
            if fatal := isinstance(error, RunError):
                self._say(self._jobs.redact(f"A run was refused or stopped: {error}"))
            servers = tuple(self._equipment.servers()) if self._equipment else ()
            return Done(Attempted(self._redacted(ending_for(error))), fatal, servers)

    async def _attempt(self, order: Order) -> Done:
        async with self._jobs.equipment(order.terms, order.writes) as equipment:
            self._equipment, task = equipment, equipment.job.tasks[order.case.task]
            clock = Clock(task.limits.time, order.spent)
            record = RemoteRecord(
                order, self._line, self._answers, self._files, self._jobs.home, clock, self._stop.asked
            )
            results = unpack(order.results, self._files)
            assignment = Assignment(
                order.case, results, order.needs, order.unsourced, order.system, foreign=True
            )
            outcome = await Attempt(equipment, assignment, record).run(record.metering(equipment.kit(task)))
        log.info("%s: %s: %s", order.terms.job, order.case.id, outcome.ending.status)
        return Done(replace(outcome, ending=self._redacted(outcome.ending)))

    def _redacted(self, ending: Ended) -> Ended:
        return replace(ending, reason=ending.reason and self._jobs.redact(ending.reason))
