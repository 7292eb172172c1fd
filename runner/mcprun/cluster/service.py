"""The Temporal service: its settings, the connection, and the workflow that carries a case."""

import asyncio
import os
import re
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cache
from typing import Self, TypeVar

from temporalio import workflow
from temporalio.api.enums.v1 import TaskQueueType
from temporalio.api.taskqueue.v1 import TaskQueue
from temporalio.api.workflowservice.v1 import DescribeTaskQueueRequest
from temporalio.client import Client
from temporalio.common import RawValue, RetryPolicy
from temporalio.envconfig import ClientConfig
from temporalio.runtime import Runtime, TelemetryConfig
from temporalio.service import RPCError, RPCStatusCode

from mcprun.errors import RunError, TemporalUnreachableError, WorkflowGoneError
from mcprun.parsing.values import parse_duration

T = TypeVar("T")

NAME = "mcp-run"  # of the workflow, its activity, and by default the task queue
_RETRYABLE = {
    RPCStatusCode.UNAVAILABLE,
    RPCStatusCode.DEADLINE_EXCEEDED,
    RPCStatusCode.CANCELLED,
    RPCStatusCode.RESOURCE_EXHAUSTED,
    RPCStatusCode.ABORTED,
    RPCStatusCode.UNKNOWN,
    RPCStatusCode.INTERNAL,
}
# The SDK gives the reason for a failed connection only as a dump of Rust values. The first match counts.
_CONNECT_ERRORS = {
    r"UnknownIssuer|BadSignature": "its TLS certificate is not trusted here; "
    "set TEMPORAL_TLS_SERVER_CA_CERT_PATH to the certificate of the authority that signed it",
    r"NotValidForName": "its TLS certificate is for another name; "
    "give that name in --temporal, or in TEMPORAL_TLS_SERVER_NAME",
    r"InvalidCertificate\((\w+)": r"its TLS certificate is not valid (\1); "
    "renew it, or check this machine's clock",
    r"InvalidContentType": "it does not use TLS, which an API key or a TEMPORAL_TLS setting has turned on",
    r'(?:tcp connect|dns) error.*(?:message|error): "([^"]+)"': r"\1; "
    "check the address, and that Temporal is running",
    r"after connection.*transport::": "it closed the connection; if it needs TLS, set TEMPORAL_TLS=true, "
    "and any client certificate that it asks for",
}


@workflow.defn(name=NAME, sandboxed=False)
class CaseWorkflow:
    """Runs one activity and keeps no state. Its history holds the signals, which both sides read there."""

    @workflow.run
    async def run(self, heartbeat_timeout: float, max_wait: float) -> None:
        """A case that no worker takes in time is dropped, since its submitter may be long dead."""
        left = workflow.info().workflow_start_time + timedelta(seconds=max_wait) - workflow.now()
        if left <= timedelta():
            return
        await workflow.execute_activity(
            NAME,
            schedule_to_start_timeout=left,
            start_to_close_timeout=timedelta(days=365),  # the case has its own clock
            heartbeat_timeout=timedelta(seconds=heartbeat_timeout),
            retry_policy=RetryPolicy(maximum_attempts=1),  # only the submitter knows what may be repeated
        )

    @workflow.signal(dynamic=True)
    def receive(self, name: str, args: Sequence[RawValue]) -> None:
        pass


@dataclass(frozen=True)
class TemporalService:
    """A connection to Temporal, with our settings for it."""

    client: Client
    address: str
    queue: str
    heartbeat_timeout: float  # seconds after which a worker counts as lost
    max_wait: float  # seconds without a worker or Temporal, after which a run stops
    say: Callable[[str], None]
    failing: set[object] = field(default_factory=set)  # the requests that are being tried again

    @classmethod
    async def connect(cls, address: str, say: Callable[[str], None]) -> Self:
        """The namespace, TLS and API key come from Temporal's own settings. Raises `RunError`."""
        try:
            heartbeat_timeout = _duration("MCP_RUN_WORKER_SILENCE", "20s")
            max_wait = _duration("MCP_RUN_WORKER_WAIT", "1h")
            config = ClientConfig.load_client_connect_config()
            config["target_host"] = address
            client = await Client.connect(**config, runtime=_runtime())
        except (RuntimeError, ValueError, OSError) as error:
            raise RunError(f"cannot connect to Temporal at {address}: {_explained(error)}") from None
        return cls(
            client, address, os.environ.get("TEMPORAL_TASK_QUEUE") or NAME, heartbeat_timeout, max_wait, say
        )

    async def count_workers(self) -> int:
        """How many have asked the task queue for a case in the last few minutes. Raises `RunError`."""
        request = DescribeTaskQueueRequest(
            namespace=self.client.namespace,
            task_queue=TaskQueue(name=self.queue),
            task_queue_type=TaskQueueType.TASK_QUEUE_TYPE_ACTIVITY,
        )
        try:
            return len((await self.client.workflow_service.describe_task_queue(request, retry=True)).pollers)
        except RPCError as error:
            raise RunError(f"Temporal at {self.address} refused: {error.message}") from None

    async def call(self, request: Callable[[], Awaitable[T]]) -> T:
        """Make a request that is safe to repeat, and retry it while Temporal restarts."""
        failing_since = None
        try:
            while True:
                try:
                    return await request()
                except RPCError as error:
                    failing_since = failing_since or time.monotonic()
                    self._raise_unless_retryable(error, time.monotonic() - failing_since)
                    if not self.failing:
                        self.say(f"waiting for Temporal at {self.address}: {error.message}")
                    self.failing.add(request)
                await asyncio.sleep(0.5)
        finally:
            self.failing.discard(request)

    def _raise_unless_retryable(self, error: RPCError, failing_for: float) -> None:
        if error.status == RPCStatusCode.NOT_FOUND and not error.message.startswith("Namespace"):
            raise WorkflowGoneError from None
        if error.status not in _RETRYABLE:
            raise RunError(f"Temporal at {self.address} refused: {error.message}") from None
        if failing_for > self.max_wait:
            raise TemporalUnreachableError(
                f"Temporal at {self.address} is out of reach: {error.message}"
            ) from None


def _explained(error: Exception) -> str:
    for pattern, explanation in _CONNECT_ERRORS.items():
        if found := re.search(pattern, str(error)):
            return found.expand(explanation)
    return str(error)


def _duration(variable: str, default: str) -> float:
    try:
        return parse_duration(os.environ.get(variable) or default)
    except ValueError as error:
        raise RunError(f"{variable}: {error}") from None


@cache
def _runtime() -> Runtime:
    """The default one writes its warnings to stderr, which under cron is a mail."""
    return Runtime(telemetry=TelemetryConfig(logging=None))
