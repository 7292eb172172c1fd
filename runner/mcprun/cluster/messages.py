"""What the submitter and a worker say to each other. All text in it has been redacted."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from mcprun.batch.attempt import Attempted
from mcprun.cluster.terms import Terms
from mcprun.events import Call, Decided, Event, Usage
from mcprun.job.plan import Case
from mcprun.store.rows import StoredServer

# The submitter's.


@dataclass(frozen=True, slots=True)
class Greeting:
    """Opens a run's first stretch, which has no case. The answer is `Ready`."""

    terms: Terms
    kind: Literal["greeting"] = "greeting"


@dataclass(frozen=True, slots=True)
class Order:
    terms: Terms
    case: Case
    results: str  # see parcels.py
    needs: tuple[str, ...]
    unsourced: tuple[str, ...]
    system: str | None
    events: list[Event]  # since it last began anew
    seq: int  # these two count what came before that, too
    usage: Usage
    spent: float  # of its time limit
    named: list[str]  # the hashes of texts that need not be sent
    writes: int  # how many of the run's have returned since it began or went on
    metered: bool  # each request to the model needs a `Permit`
    kind: Literal["order"] = "order"


@dataclass(frozen=True, slots=True)
class Granted:
    """The answer to a question. A submitter that would say no stops the stretch."""

    decision: Decided | None = None
    kind: Literal["granted"] = "granted"


@dataclass(frozen=True, slots=True)
class HoldOn:
    """The answer takes long, and the submitter is still there."""

    kind: Literal["hold_on"] = "hold_on"


# A worker's.


@dataclass(frozen=True, slots=True)
class Taken:
    worker: str
    kind: Literal["taken"] = "taken"


@dataclass(frozen=True, slots=True)
class Ready:
    notes: list[str]
    servers: tuple[StoredServer, ...]
    kind: Literal["ready"] = "ready"


@dataclass(frozen=True, slots=True)
class Step:
    seq: int
    spent: float
    event: Event
    kind: Literal["step"] = "step"


@dataclass(frozen=True, slots=True)
class Named:
    text: str
    kind: Literal["named"] = "named"


@dataclass(frozen=True, slots=True)
class Sync:
    """Asks whether every step so far is on the submitter's disk."""

    kind: Literal["sync"] = "sync"


@dataclass(frozen=True, slots=True)
class Permit:
    """Asks for one request, under the run's budget and the model's rate."""

    fallbacks: int  # how far down the task's chain of models
    kind: Literal["permit"] = "permit"


@dataclass(frozen=True, slots=True)
class Consent:
    call: Call
    kind: Literal["consent"] = "consent"


@dataclass(frozen=True, slots=True)
class Done:
    outcome: Attempted
    fatal: bool = False  # every other case would meet the same fault
    servers: tuple[StoredServer, ...] = ()  # after an error, for what they have printed
    kind: Literal["done"] = "done"


# Either's.


@dataclass(frozen=True, slots=True)
class Enclosed:
    """A file, ahead of the first message that names it."""

    path: str  # on the sender's machine
    mime_type: str
    base64: str
    kind: Literal["enclosed"] = "enclosed"


Question = Sync | Permit | Consent
Message = Greeting | Order | Granted | HoldOn | Taken | Ready | Step | Named | Question | Done | Enclosed

CODEC: TypeAdapter[Message] = TypeAdapter(Annotated[Message, Field(discriminator="kind")])
