"""What the submitter and a worker say to each other. All text in it has been redacted."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from mcprun.cluster.job_manifest import JobManifest
from mcprun.engine.executor import CaseInput, CaseResult
from mcprun.events import Event, ToolCall, Usage, WriteDecision
from mcprun.store.records import StoredServer


@dataclass(frozen=True, slots=True)
class Handshake:
    """Asks a worker whether it serves this job, before any case. The answer is a `CaseDone`."""

    manifest: JobManifest
    writes: int = 0
    kind: Literal["greeting"] = "greeting"


@dataclass(frozen=True, slots=True)
class CaseRequest:
    """Gives a worker a case to execute from its last event."""

    manifest: JobManifest
    given: CaseInput  # without its results
    results: str  # see payloads.py
    events: list[Event]  # since its last restart
    seq: int  # these two count what came before that, too
    usage: Usage
    spent: float  # of its time limit
    stored_texts: list[str]  # the hashes of texts that need not be sent
    writes: int  # how many of the run's have returned since it began or went on
    metered: bool  # each request to the model needs a `PermitRequest`
    kind: Literal["order"] = "order"


@dataclass(frozen=True, slots=True)
class RequestGranted:
    """The answer to a `WorkerRequest`. A submitter that would say no stops the worker instead."""

    decision: WriteDecision | None = None
    kind: Literal["granted"] = "granted"


@dataclass(frozen=True, slots=True)
class KeepAlive:
    """The answer takes long, and the submitter is still there."""

    kind: Literal["hold_on"] = "hold_on"


@dataclass(frozen=True, slots=True)
class WorkerAssigned:
    """A worker has taken the workflow."""

    worker: str
    kind: Literal["taken"] = "taken"


@dataclass(frozen=True, slots=True)
class EventMessage:
    """One event of the case, for the submitter to store."""

    seq: int
    spent: float
    event: Event
    kind: Literal["step"] = "step"


@dataclass(frozen=True, slots=True)
class SharedTextMessage:
    """A system prompt or a tool list, for the submitter to store."""

    text: str
    kind: Literal["named"] = "named"


@dataclass(frozen=True, slots=True)
class SyncRequest:
    """Asks whether every step so far is on the submitter's disk."""

    kind: Literal["sync"] = "sync"


@dataclass(frozen=True, slots=True)
class PermitRequest:
    """Asks for one request, under the run's budget and the model's rate."""

    kind: Literal["permit"] = "permit"


@dataclass(frozen=True, slots=True)
class ApprovalRequest:
    """Asks a person about a write."""

    call: ToolCall
    warning: str
    kind: Literal["consent"] = "consent"


@dataclass(frozen=True, slots=True)
class CaseDone:
    """The worker's last message in a workflow."""

    outcome: CaseResult
    fatal: bool = False  # every other case would meet the same fault
    servers: tuple[StoredServer, ...] = ()  # after a handshake, or after an error with their output
    notes: tuple[str, ...] = ()
    kind: Literal["done"] = "done"


@dataclass(frozen=True, slots=True)
class FileMessage:
    """A file, ahead of the first message that names it."""

    path: str  # on the sender's machine
    mime_type: str
    base64: str
    kind: Literal["enclosed"] = "enclosed"


WorkerRequest = SyncRequest | PermitRequest | ApprovalRequest
FromSubmitter = Handshake | CaseRequest | RequestGranted | KeepAlive
FromWorker = WorkerAssigned | EventMessage | SharedTextMessage | WorkerRequest | CaseDone
Message = FromSubmitter | FromWorker | FileMessage

CODEC: TypeAdapter[Message] = TypeAdapter(Annotated[Message, Field(discriminator="kind")])
