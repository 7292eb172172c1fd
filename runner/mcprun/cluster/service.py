"""The Temporal service: its settings, the connection, and the workflow that holds a stretch."""

import asyncio
import os
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cache
from typing import Self, TypeVar

from temporalio import workflow
from temporalio.client import Client
from temporalio.common import RawValue, RetryPolicy
from temporalio.envconfig import ClientConfig
from temporalio.runtime import Runtime, TelemetryConfig
from temporalio.service import RPCError, RPCStatusCode

from mcprun.events import RunError
from mcprun.job.scalars import seconds

T = TypeVar("T")

NAME = "mcp-run"  # of the workflow, its activity, and by default the task queue
_PASSING = {
    RPCStatusCode.UNAVAILABLE,
    RPCStatusCode.DEADLINE_EXCEEDED,
    RPCStatusCode.CANCELLED,
    RPCStatusCode.RESOURCE_EXHAUSTED,
    RPCStatusCode.ABORTED,
    RPCStatusCode.UNKNOWN,
    RPCStatusCode.INTERNAL,
}


class Gone(Exception):
    """The workflow has ended, never began, or is past the namespace's retention."""


class OutOfReach(RunError):
    """Temporal has not answered for too long."""


@workflow.defn(name=NAME, sandboxed=False)
class Stretch:
    """It keeps nothing: its history holds the signals in order, and both sides read them there."""

    @workflow.run
    async def run(self, silence: float, patience: float) -> None:
        """A stretch that no worker takes in time is dropped, since its submitter may be long dead."""
        left = workflow.info().workflow_start_time + timedelta(seconds=patience) - workflow.now()
        if left <= timedelta():
            return
        await workflow.execute_activity(
            NAME,
            schedule_to_start_timeout=left,
            start_to_close_timeout=timedelta(days=365),  # the case has its own clock
            heartbeat_timeout=timedelta(seconds=silence),
            retry_policy=RetryPolicy(maximum_attempts=1),  # only the submitter knows what may be repeated
        )

    @workflow.signal(dynamic=True)
    def hear(self, name: str, args: Sequence[RawValue]) -> None:
        pass


@dataclass(frozen=True)
class Service:
    client: Client
    address: str
    queue: str
    silence: float  # seconds without a heartbeat, after which a worker counts as lost
    patience: float  # seconds without any worker, or without Temporal, after which a run stops
    say: Callable[[str], None]
    failing: set[object] = field(default_factory=set)  # the requests that are being tried again

    @classmethod
    async def connect(cls, address: str, say: Callable[[str], None]) -> Self:
        """The namespace, TLS and API key come from Temporal's own settings. Raises `RunError`."""
        try:
            silence = _duration("MCP_RUN_WORKER_SILENCE", "20s")
            patience = _duration("MCP_RUN_WORKER_WAIT", "1h")
            config = ClientConfig.load_client_connect_config()
            config["target_host"] = address
            client = await Client.connect(**config, runtime=_runtime())
        except (RuntimeError, ValueError, OSError) as error:
            raise RunError(f"cannot connect to Temporal at {address}: {error}") from None
        return cls(client, address, os.environ.get("TEMPORAL_TASK_QUEUE") or NAME, silence, patience, say)

    async def call(self, request: Callable[[], Awaitable[T]]) -> T:
        """Make a request that is safe to repeat, and outlast a restart. Raises `Gone` or `RunError`."""
        failing_since = None
        try:
            while True:
                try:
                    return await request()
                except RPCError as error:
                    failing_since = failing_since or time.monotonic()
                    self._weigh(error, time.monotonic() - failing_since)
                    if not self.failing:
                        self.say(f"waiting for Temporal at {self.address}: {error.message}")
                    self.failing.add(request)
                await asyncio.sleep(0.5)
        finally:
            self.failing.discard(request)

    def _weigh(self, error: RPCError, failing_for: float) -> None:
        """Returns if it is worth another try."""
        if error.status == RPCStatusCode.NOT_FOUND and not error.message.startswith("Namespace"):
            raise Gone from None
        if error.status not in _PASSING:
            raise RunError(f"Temporal at {self.address} refused: {error.message}") from None
        if failing_for > self.patience:
            raise OutOfReach(f"Temporal at {self.address} is out of reach: {error.message}") from None


def _duration(variable: str, default: str) -> float:
    try:
        return seconds(os.environ.get(variable) or default)
    except ValueError as error:
        raise RunError(f"{variable}: {error}") from None


@cache
def _runtime() -> Runtime:
    """The default one writes its warnings to stderr, which under cron is a mail."""
    return Runtime(telemetry=TelemetryConfig(logging=None))
