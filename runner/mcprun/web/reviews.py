"""Writes as plain data for the person who decides them: what is asked, who has answered, and the outcome."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal

from mcprun.errors import NotFound
from mcprun.events import ApprovalAnswer, Event, Prompt, ToolCall, ToolResult, WriteDecision, WriteIntent
from mcprun.store.decisions import current_run, find_waiting, kept_decisions
from mcprun.store.lineage import redone_by
from mcprun.store.pending_writes import PendingWrite, WriteRef, write_id
from mcprun.store.reader import Reader
from mcprun.store.records import KeptDecision, StoredCase, StoredRun
from mcprun.views.summary import local_time
from mcprun.views.trace import BLOCK_TITLES, call_text
from mcprun.web.resumer import Setback
from mcprun.wording import spell_out_hidden

MAX_RESULT_CHARS = 2_000

Field = tuple[str, str]  # a name, and its value as text

_OUTCOMES = {
    "ok": "The write was sent, and it succeeded.",
    "error": "The write was sent, and its server reported an error.",
    "lost": "The write was sent, and its outcome is unknown.",
}


@dataclass(frozen=True, slots=True)
class EarlierCall:
    """A call that led to the write."""

    call: str
    result: str
    omitted: int  # characters of the result
    failed: bool


@dataclass(frozen=True, slots=True)
class Decision:
    """Who answered, how and when."""

    answer: ApprovalAnswer
    by: str
    at: str
    note: str | None


@dataclass(slots=True)
class Review:
    """One write on a page."""

    ref: WriteRef
    state: Literal["waiting", "kept", "decided", "gone"] = "gone"
    job: str = ""
    run: str = ""
    tool: str = ""
    arguments: list[Field] = field(default_factory=list)
    row: list[Field] = field(default_factory=list)
    prompt: str = ""
    calls: list[EarlierCall] = field(default_factory=list)
    why: str = ""
    reason: str = ""
    plain_reason: str = ""  # for the holder of a link
    redone_by: str | None = None  # another run, whose writes this one might repeat
    answers: Sequence[ApprovalAnswer] = ()
    decision: Decision | None = None
    outcome: str = ""  # what came of the decision, or what comes next
    problem: str = ""  # for the job's owner, and not for the holder of a link
    is_moving: bool = False  # the outcome is about to change


def reviews(reader: Reader, refs: Sequence[WriteRef], setbacks: Mapping[str, Setback]) -> list[Review]:
    """A decision may move into its trace meanwhile, so the kept ones are read first and the runs last."""
    ids = {ref.run for ref in refs}
    kept = {id: kept_decisions(reader, run.id) for id in ids if (run := current_run(reader, id))}
    waiting, found = find_waiting(reader, refs), []
    runs = {id: current_run(reader, id) for id in ids}
    redone = {id: redone_by(reader, run) for id, run in runs.items() if run}
    for ref in refs:
        found.append(review := Review(ref))
        if run := runs[ref.run]:
            review.job, review.run, review.redone_by = run.name, run.id, redone[ref.run]
            with suppress(NotFound):
                case, events = reader.case(run.id, ref.case), reader.events(run.id, ref.case)
                if ref in waiting:
                    _add_question(review, waiting[ref][1], events)
                    if decision := kept.get(ref.run, {}).get(ref.write):
                        _add_kept(review, decision, reader.is_busy(run), setbacks.get(run.id))
                else:
                    _add_decided(review, run, case, events)
    return found


def _add_write(review: Review, case: StoredCase, call: ToolCall, before: Sequence[Event]) -> None:
    prompts = [one.text for one in before if isinstance(one, Prompt) and not one.correction]
    review.tool, review.arguments = call.label, _fields(call.args or {})
    review.row, review.prompt = _fields(json.loads(case.row)) if case.row else [], "".join(prompts[-1:])
    for result in (one for one in before if isinstance(one, ToolResult)):
        text = result.display_text
        omitted = max(0, len(text) - MAX_RESULT_CHARS)
        review.calls.append(
            EarlierCall(call_text(result.call), text[:MAX_RESULT_CHARS], omitted, result.failed)
        )


def _add_question(review: Review, write: PendingWrite, events: Sequence[Event]) -> None:
    _add_write(review, write.case, write.blocked.call, events)
    review.state, review.answers = "waiting", write.answers
    review.why, review.reason = BLOCK_TITLES[write.blocked.why], write.blocked.reason
    review.plain_reason = write.plain_reason


def _add_kept(review: Review, decision: KeptDecision, is_busy: bool, setback: Setback | None) -> None:
    review.state, review.answers, review.decision = "kept", (), _decision(decision)
    if setback and setback.problem and not is_busy:
        review.problem = setback.problem
        review.outcome = (
            "The decision is saved, but this server cannot go on with the run; it may lack the job's "
            "secrets. It keeps trying, and the decision also takes effect when the job is next run."
        )
    elif is_busy or setback:
        review.outcome = "The decision is saved. The job is busy, and will act on it as soon as it is free."
    else:
        review.outcome = "The decision is saved, and the run is about to go on."
    review.is_moving = not review.problem


def _add_decided(review: Review, run: StoredRun, case: StoredCase, events: Sequence[Event]) -> None:
    for n, event in enumerate(events):
        if isinstance(event, WriteDecision) and write_id(case, event.call, events[:n]) == review.ref.write:
            _add_write(review, case, event.call, events[:n])
            review.state, review.decision = "decided", _decision(event)
            review.is_moving = run.status == "running"
            review.outcome = (
                f"{_write_outcome(event, events[n + 1 :], review.is_moving)} {_status(run, case)}"
            )


def _write_outcome(decision: WriteDecision, later: Sequence[Event], is_running: bool) -> str:
    if decision.answer in ("no", "happened"):
        return "The write was not sent." if decision.answer == "no" else "The write was not sent again."
    was_sent = False
    for event in later:
        if isinstance(event, WriteDecision):  # what follows is the outcome of another question
            break
        if isinstance(event, WriteIntent | ToolResult) and event.call == decision.call:
            if isinstance(event, ToolResult) and event.sent:
                return _OUTCOMES[event.outcome]
            was_sent = isinstance(event, WriteIntent)
    if was_sent:
        return "The write is being sent." if is_running else _OUTCOMES["lost"]
    return "The write has not been sent yet." if is_running else "The write has not been sent."


def _status(run: StoredRun, case: StoredCase) -> str:
    if run.status == "running":
        return "The run is going on."
    if case.status == "waiting":
        return "The case now waits for another decision."
    if case.status == "pending":
        return "The run stopped before the case had ended, and goes on from there when it is resumed."
    ending = "still waits for other decisions" if run.status == "waiting" else f"has ended: {run.status}"
    return f"The case has ended: {case.status}. The run {ending}."


def _decision(made: KeptDecision | WriteDecision) -> Decision:
    return Decision(made.answer, _visible(made.by), local_time(made.at), made.note)


def _fields(data: Any) -> list[Field]:
    pairs = data.items() if isinstance(data, dict) else [("row", data)]
    return [(_visible(name), _visible(_value_text(value))) for name, value in pairs]


def _value_text(value: Any) -> str:
    """Text as it is, unless it could be taken for a number or the like. Anything else as JSON."""
    if isinstance(value, str) and value and value == value.strip():
        try:
            json.loads(value)
        except (ValueError, RecursionError):
            return value
    return json.dumps(value, ensure_ascii=False, indent=2)


def _visible(text: str) -> str:
    return spell_out_hidden(text, lambda one: f"⟨U+{ord(one):04X}⟩", keep="\n\t")
