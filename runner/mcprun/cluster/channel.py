"""The channel between a submitter and a worker. Messages go out as signals, and come in from the history.

A signal is durable once Temporal has accepted it, and a history can be read while no worker is up.
Once the workflow has ended it takes no more signals, which fences off a worker that comes back.
"""

from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from typing import Literal, Self

from pydantic import ValidationError
from temporalio.api.enums.v1 import EventType
from temporalio.api.history.v1 import HistoryEvent
from temporalio.common import WorkflowIDReusePolicy
from temporalio.exceptions import WorkflowAlreadyStartedError

from mcprun.batching import Batcher
from mcprun.cluster.messages import CODEC, Message
from mcprun.cluster.service import CaseWorkflow, TemporalService
from mcprun.errors import OutageError, RunError, WorkflowGoneError

MAX_SIGNAL_BYTES = 240_000  # bytes; Temporal warns of a payload from 256 KB, and refuses one of 2 MB
# Temporal ends a workflow at 50 MB of history or 10,000 signals.
MAX_BYTES = 40_000_000
MAX_SIGNALS = 9_000
_STOP = "stop"
_OVER = (EventType.EVENT_TYPE_ACTIVITY_TASK_TIMED_OUT, EventType.EVENT_TYPE_ACTIVITY_TASK_COMPLETED)

Side = Literal["submitter", "worker"]


@dataclass(frozen=True, slots=True)
class StopRequest:
    """Tells a worker to finish its step and begin no other. No request is answered after it."""


class Channel:
    """One end of the channel of one workflow."""

    def __init__(self, service: TemporalService, id: str, side: Side, *, opening: bool = False) -> None:
        """With `opening`, the first message starts the workflow."""
        self._service, self._side, self._opening = service, side, opening
        self._handle = service.client.get_workflow_handle(id)
        self._outbox, self._sent = bytearray(), 0
        self._bytes = self._signals = 0  # in both directions
        self._batcher = Batcher(self._send_outbox, WorkflowGoneError, RunError)

    async def __aenter__(self) -> Self:
        await self._batcher.__aenter__()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._batcher.__aexit__()

    def post(self, message: Message, *, last: bool = False) -> None:
        """Send it soon. Raises `OutageError` if the history is full, but for room kept for the last."""
        data = CODEC.dump_json(message, by_alias=True) + b"\n"
        if not last and (self._bytes + len(data) > MAX_BYTES or self._signals > MAX_SIGNALS):
            limit = f"{MAX_BYTES // 10**6} MB or {MAX_SIGNALS:,} messages"
            raise OutageError(f"the case would pass more than {limit} through Temporal at one go")
        self._outbox += data
        self._bytes += len(data)
        self._batcher.schedule()

    async def send(self, message: Message, *, last: bool = False) -> None:
        """Return once Temporal has it, and all before it. Raises `WorkflowGoneError` or `RunError`."""
        self.post(message, last=last)
        await self._batcher.flush_now()
        if self._batcher.error:
            raise self._batcher.error

    async def stop(self) -> None:
        with suppress(WorkflowGoneError):
            await self._service.call(partial(self._handle.signal, _STOP))

    async def terminate(self, reason: str) -> None:
        with suppress(WorkflowGoneError):
            await self._service.call(partial(self._handle.terminate, reason=reason))

    async def listen(self) -> AsyncIterator[Message | StopRequest]:
        """The other side's messages from the first, until the workflow has ended. Raises `RunError`."""
        pieces: list[bytes] = []
        expected = 0
        async for event in self._history():
            signal = event.workflow_execution_signaled_event_attributes
            if signal.signal_name == _STOP:
                yield StopRequest()
            elif signal.signal_name and signal.signal_name != self._side:
                number, data, whole = await self._service.client.data_converter.decode(signal.input.payloads)
                self._signals += 1
                if number == expected:  # a signal whose reply was lost has been sent again
                    expected += 1
                    self._bytes += len(data)
                    pieces.append(data)
                    if whole:  # steps that were recorded together, such as a prompt's, are stored together
                        for message in b"".join(pieces).splitlines():
                            yield _read(message)
                        pieces.clear()
            elif event.event_type in _OVER:
                await self.terminate(
                    "its worker has left it"
                )  # the workflow would need a worker to end by itself
            elif event.event_type == EventType.EVENT_TYPE_ACTIVITY_TASK_FAILED:
                why = event.activity_task_failed_event_attributes.failure.message
                raise RunError(f"a worker could not take the case: {why}")

    async def _history(self) -> AsyncIterator[HistoryEvent]:
        events = self._handle.fetch_history_events(wait_new_event=True, page_size=100)
        with suppress(WorkflowGoneError):
            while event := await self._service.call(lambda: anext(events, None)):
                yield event

    async def _send_outbox(self) -> None:
        while piece := bytes(self._outbox[:MAX_SIGNAL_BYTES]):
            is_last = len(piece) == len(self._outbox)
            await self._service.call(partial(self._signal, [self._sent, piece, is_last]))
            del self._outbox[: len(piece)]
            self._sent += 1
            self._signals += 1

    async def _signal(self, args: list[object]) -> None:
        if self._sent or not self._opening:
            await self._handle.signal(self._side, args=args)
            return
        with suppress(WorkflowAlreadyStartedError):  # by this very request, whose reply was lost
            await self._service.client.start_workflow(
                CaseWorkflow.run,
                args=[self._service.heartbeat_timeout, self._service.max_wait],
                id=self._handle.id,
                task_queue=self._service.queue,
                id_reuse_policy=WorkflowIDReusePolicy.REJECT_DUPLICATE,
                # While a worker that was lost holds a workflow task, new signals stay out of sight.
                task_timeout=timedelta(seconds=min(self._service.heartbeat_timeout / 2, 10)),
                start_signal=self._side,
                start_signal_args=args,
            )


def _read(data: bytes) -> Message:
    try:
        return CODEC.validate_json(data)
    except ValidationError:
        raise RunError("the submitter and the worker have different versions of mcp-run") from None
