"""The events of a case, which the loop, the checks, the store and the reports all share.

Text in an event has already been redacted. Each `type` and field name is stored, so it never changes.
"""

import json
import operator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal

CaseStatus = Literal["ok", "skipped", "declined", "failed", "capped", "error", "waiting", "pending"]

ToolOutcome = Literal[
    "ok",
    "error",  # the server reported a failure, or a call that is safe to repeat timed out
    "invalid",  # not sent: no such tool, or arguments that do not fit it
    "refused",  # not sent: a write without consent
    "duplicate",  # not sent: the same reply has asked for this write already
    "over_limit",  # not sent: past `limits.tool_calls`
    "chosen",  # not sent: a valid call of a `choice_only` task, which counts as succeeded
    "read",  # not sent and never stored: a `ResultRead`, as a turn of the conversation
    # With these two the case ends and the call stays open, to be made when the case is resumed.
    "unsent",  # the case stopped between a write's intent and its sending
    "lost",  # the server of a call that is safe to repeat failed for good
]

ApprovalAnswer = Literal["yes", "no", "happened", "not_happened"]


def _unless_none() -> Any:
    """A field that is left out of the JSON while it is None, so that older events keep their form."""
    return field(default=None, metadata={"exclude_if": partial(operator.is_, None)})


@dataclass(frozen=True, slots=True)
class Usage:
    """The tokens and cost of one reply, or of many."""

    input_tokens: int = 0  # includes the cached ones
    cached_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0.0  # in US dollars; None where a price is not known

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.input_tokens + other.input_tokens,
            self.cached_tokens + other.cached_tokens,
            self.output_tokens + other.output_tokens,
            None if self.cost is None or other.cost is None else self.cost + other.cost,
        )


@dataclass(frozen=True, slots=True)
class Blob:
    """An image or another file, as it arrives."""

    data: bytes
    mime_type: str
    name: str = ""


@dataclass(frozen=True, slots=True)
class StoredFile:
    """A `Blob` that has been stored in the state folder."""

    path: str
    mime_type: str
    name: str
    size: int


@dataclass(frozen=True, slots=True)
class RawToolCall:
    """A tool call as the model wrote it. `id` is unique within the case."""

    id: str
    name: str
    arguments: str
    decimal_marks: str | None = _unless_none()  # of the cells among a scripted call's arguments


@dataclass(frozen=True, slots=True)
class ToolCall:
    """A tool call whose tool and arguments have been looked up. What could not be resolved is None."""

    id: str
    name: str  # as the model knows it
    server: str | None = None
    tool: str | None = None  # as the server knows it
    args: dict[str, Any] | None = None
    write: bool = False

    @property
    def label(self) -> str:
        return f"{self.server}.{self.tool}" if self.server else self.name

    @property
    def signature(self) -> str:
        """The label and the start of the arguments, for a message."""
        return f"{self.label} {json.dumps(self.args, ensure_ascii=False)}"[:200] if self.args else self.label

    def is_same(self, other: "ToolCall") -> bool:
        """Whether the other is of the same tool with the same arguments."""
        return (self.server, self.tool, self.args) == (other.server, other.tool, other.args)


@dataclass(frozen=True, slots=True)
class CheckResult:
    """Whether one expectation was met."""

    name: str
    passed: bool = field(metadata={"alias": "held"})  # its stored name
    detail: str


@dataclass(frozen=True, slots=True)
class CaseStarted:
    """The case's model, and the hashes of its system prompt and tool list, which are stored once."""

    model: str
    system: str
    tools: str
    needs: tuple[str, ...] = ()  # the tasks whose results may be in its prompts
    type: Literal["started"] = "started"


@dataclass(frozen=True, slots=True)
class Prompt:
    """A message for the model to answer."""

    text: str
    unsourced: tuple[str, ...] = ()  # figures from other tasks' answers that had no source there
    files: tuple[StoredFile, ...] = ()
    role: Literal["user", "assistant"] = "user"  # an MCP prompt may put words in the model's mouth
    correction: bool = False  # it is not the task's, and asks again for an answer that could not be taken
    inserts: tuple[tuple[int, int], ...] | None = _unless_none()  # the spans of large results in `text`
    type: Literal["prompted"] = "prompted"


@dataclass(frozen=True, slots=True)
class ModelReply:
    """A reply of the model: an answer, or the tool calls that it `asks` for."""

    text: str
    asks: tuple[RawToolCall, ...] = ()
    reasoning: str = ""
    fault: str | None = None  # why the reply is unusable: it was cut off, filtered or a refusal
    usage: Usage = Usage()
    seconds: float = 0.0
    message: dict[str, Any] = field(default_factory=dict)  # the provider's own form, sent back as it is
    cache_split: int | None = _unless_none()  # where its request's text was split for a cache breakpoint
    type: Literal["replied"] = "replied"

    @property
    def blank(self) -> bool:
        return not self.asks and not self.text.strip()


@dataclass(frozen=True, slots=True)
class ScriptedCall:
    """A call that the job makes with `call`. It is named as the job names it."""

    ask: RawToolCall
    type: Literal["scripted"] = "scripted"


@dataclass(frozen=True, slots=True)
class FollowUp:
    """A message to a model whose answer cannot be taken yet."""

    about: Literal["text_call", "new_tools", "failed_reads", "truncated"]
    text: str
    type: Literal["followed_up"] = "followed_up"


@dataclass(frozen=True, slots=True)
class GaveUp:
    """The model has called `give_up`. The other calls of that reply are not made."""

    reason: str
    type: Literal["gave_up"] = "gave_up"


@dataclass(frozen=True, slots=True)
class ToolsChanged:
    """A call has changed a server's tools, or `read_result` is now needed. This is the new list's hash."""

    tools: str
    added: tuple[str, ...]
    removed: tuple[str, ...]
    type: Literal["tools_changed"] = "tools_changed"


@dataclass(frozen=True, slots=True)
class Retry:
    """A request or a tool call is tried again after `wait` seconds."""

    what: str
    reason: str
    wait: float
    type: Literal["retried"] = "retried"


@dataclass(frozen=True, slots=True)
class Fallback:
    """The model failed before its first reply, and the case goes on with this one."""

    model: str
    reason: str
    type: Literal["fell_back"] = "fell_back"


@dataclass(frozen=True, slots=True)
class BatchRequest:
    """The case's next request is in a batch, under this id. A `ModelReply` or a `BatchFailure` answers it."""

    batch: str
    request: str
    type: Literal["batched"] = "batched"


@dataclass(frozen=True, slots=True)
class BatchFailure:
    """The batch has ended with no reply to the case's request."""

    why: Literal["retryable", "too_long", "refused"]
    reason: str
    type: Literal["batch_failed"] = "batch_failed"


@dataclass(frozen=True, slots=True)
class JudgeReply:
    """A reply of the model that judges the answer."""

    rubric: str
    text: str
    usage: Usage
    seconds: float
    type: Literal["judged"] = "judged"


@dataclass(frozen=True, slots=True)
class ProbeReply:
    """The model has answered a probe, which this case sent to see whether the provider was up."""

    usage: Usage
    seconds: float
    type: Literal["probed"] = "probed"


@dataclass(frozen=True, slots=True)
class WriteDecision:
    """A person allowed or refused a write, or said whether it happened."""

    call: ToolCall
    answer: ApprovalAnswer
    by: str
    at: str
    note: str | None = _unless_none()
    type: Literal["decided"] = "decided"


@dataclass(frozen=True, slots=True)
class WriteIntent:
    """A write is about to be sent. This is on disk first."""

    call: ToolCall
    repeatable: bool = False
    type: Literal["intended"] = "intended"


@dataclass(frozen=True, slots=True)
class WriteBlocked:
    """A write cannot go on until a person has decided."""

    call: ToolCall
    why: Literal[
        "approval",
        "unknown",  # it was sent, and nobody knows what came of it
        "earlier",  # it is another run's, which left this `once` key unfinished
        "changed",  # it was sent before the case was redone, and may not be what the case is now to do
    ]
    reason: str
    type: Literal["held"] = "held"

    @classmethod
    def unknown(cls, call: ToolCall, cause: str) -> "WriteBlocked":
        reason = f"the outcome of the write {call.label} is unknown: {cause}; check whether it happened"
        return cls(call, "unknown", reason)

    @property
    def answers(self) -> tuple[ApprovalAnswer, ApprovalAnswer]:
        return ("yes", "no") if self.why == "approval" else ("happened", "not_happened")


@dataclass(frozen=True, slots=True)
class ToolResult:
    """What came of a tool call, whether or not it was sent."""

    call: ToolCall
    outcome: ToolOutcome
    text: str
    cut_from: int | None = None  # its whole length, where an earlier version stored only its start
    seconds: float = 0.0
    files: tuple[StoredFile, ...] = ()  # `text` has a line for each, for a model that cannot see them
    faked: bool = False  # under `test` and `tune`, a write is not sent
    shown: int | None = _unless_none()  # the characters that the model gets, where it is truncated
    data: str | None = _unless_none()  # JSON: a scripted call's structured content, unless `text` is that
    stand_in: bool | None = _unless_none()  # a faked result is the job's `stand_in`, and not the default
    type: Literal["returned"] = "returned"

    @property
    def sent(self) -> bool:
        return self.outcome in ("ok", "error", "lost")

    @property
    def failed(self) -> bool:
        return self.outcome not in ("ok", "chosen", "duplicate", "read")

    @property
    def is_call(self) -> bool:
        """Whether it is among the case's `calls`, and so makes a round."""
        return self.outcome not in ("duplicate", "read")

    @property
    def is_stub(self) -> bool:
        return self.shown == 0

    @property
    def display_text(self) -> str:
        """The text as a reader gets it."""
        text, size = self.text[: self.shown], self.cut_from or len(self.text)
        if len(text) == size:
            return text
        return f"{text}\n[This result was cut to its first {len(text)} of {size} characters.]"


@dataclass(frozen=True, slots=True)
class Excerpt:
    """A span of a result that a `ResultRead` quotes. It is empty for a result that was searched."""

    result: str  # the id of its call
    start: int
    end: int
    at: int  # where the quotation begins in the text of the `ResultRead`

    def within(self, first: int, last: int) -> "Excerpt | None":
        """The part of it that lies in this span of the quoting text."""
        first, last = max(first, self.at), min(last, self.at + self.end - self.start)
        shift = self.start - self.at
        return Excerpt(self.result, first + shift, last + shift, first) if first < last else None


@dataclass(frozen=True, slots=True)
class ResultRead:
    """The model has called `read_result`, and got this text."""

    call: ToolCall
    text: str
    excerpts: tuple[Excerpt, ...] = ()
    over_limit: bool = False
    type: Literal["read"] = "read"


@dataclass(frozen=True, slots=True)
class ResultsStubbed:
    """To make room in its context, the model is shown less of some results from here on."""

    reason: str
    shown: dict[str, int]  # by call id, the characters that are left; with none, the result is a stub
    type: Literal["stubbed"] = "stubbed"


@dataclass(frozen=True, slots=True)
class CheckReport:
    """The results of the task's expectations."""

    checks: tuple[CheckResult, ...]
    type: Literal["checked"] = "checked"


@dataclass(frozen=True, slots=True)
class ResultReused:
    """Another run has done this `once` key, and this is what came of it."""

    run: str
    answer: str = ""
    output: str | None = None  # JSON
    unsourced: tuple[str, ...] = ()  # the figures in them that had no source there
    type: Literal["carried"] = "carried"


@dataclass(frozen=True, slots=True)
class CaseDispatched:
    """The case's next steps are taken on another machine."""

    to: str  # where to find them
    type: Literal["handed"] = "handed"


@dataclass(frozen=True, slots=True)
class CaseResumed:
    """The case goes on after it had stopped."""

    anew: bool = False  # from the start, since it had gone on without results that may now come
    type: Literal["resumed"] = "resumed"


@dataclass(frozen=True, slots=True)
class CaseRetried:
    """A case that was `failed` or `capped` goes back to its last write, or to its start if it has none."""

    type: Literal["rewound"] = "rewound"


@dataclass(frozen=True, slots=True)
class CaseAdopted:
    """The events before this one are those of an earlier run's case, and this case goes on from them."""

    run: str
    case: str
    changed: tuple[str, ...] = ()  # what differs from that run, such as "model" or "row"
    type: Literal["adopted"] = "adopted"


@dataclass(frozen=True, slots=True)
class CaseRedone:
    """An adopted case starts again. Since it has sent these `writes`, any further one needs approval."""

    reason: str
    writes: tuple[ToolCall, ...]
    in_doubt: bool  # those may not be what it is to do, so it cannot end `ok` without a person's decision
    type: Literal["redone"] = "redone"


@dataclass(frozen=True, slots=True)
class CaseEnded:
    """The case's status, until it is resumed."""

    status: CaseStatus
    reason: str | None = None
    outage: bool = False
    type: Literal["ended"] = "ended"


Turn = Prompt | ModelReply | ToolResult  # what the model is shown
Event = (
    CaseStarted
    | Prompt
    | ModelReply
    | ScriptedCall
    | FollowUp
    | GaveUp
    | ToolsChanged
    | Retry
    | Fallback
    | BatchRequest
    | BatchFailure
    | JudgeReply
    | ProbeReply
    | WriteDecision
    | WriteIntent
    | WriteBlocked
    | ToolResult
    | ResultRead
    | ResultsStubbed
    | CheckReport
    | ResultReused
    | CaseDispatched
    | CaseResumed
    | CaseRetried
    | CaseAdopted
    | CaseRedone
    | CaseEnded
)
