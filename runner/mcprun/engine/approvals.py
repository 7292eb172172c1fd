"""Recording what a person decides about writes, at the terminal, with `mcp-run approve` or in a browser."""

import getpass
import platform
from collections.abc import Sequence
from dataclasses import dataclass

from mcprun.errors import JobError
from mcprun.events import ApprovalAnswer, ResultReused, ToolCall, WriteDecision
from mcprun.secrets import Redactor
from mcprun.store.database import now
from mcprun.store.decisions import decided_writes
from mcprun.store.pending_writes import PendingWrite, answer_option, pending_writes
from mcprun.store.reader import Reader
from mcprun.store.recorder import RunRecorder
from mcprun.store.records import KeptDecision


@dataclass(frozen=True, slots=True)
class Approval:
    """A person's answer to the writes that wait in some of a run's cases."""

    answer: ApprovalAnswer
    cases: Sequence[str] = ()  # with none, every case to which this is an answer
    by: str | None = None  # by default, this process's user
    note: str | None = None


def new_decision(call: ToolCall, answer: ApprovalAnswer) -> WriteDecision:
    return WriteDecision(call, answer, _this_user(), now())


def _this_user() -> str:
    try:
        user = getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        user = "somebody"
    return f"{user}@{platform.node()}"


def decisions_to_record(
    approval: Approval | None, reader: Reader, run: str
) -> list[tuple[PendingWrite, KeptDecision]]:
    """Those that are kept for a run, and this one. Raises `JobError` where it comes too late to differ."""
    decided = {write.id: (write, kept) for write, kept in decided_writes(reader, run)}
    if approval:
        own = KeptDecision(approval.answer, approval.by or _this_user(), now(), approval.note or None)
        for write in _writes_to_decide(approval, reader, run):
            _, first = decided.setdefault(write.id, (write, own))
            if first.answer != own.answer:
                problem = f"{first.by} has already answered {answer_option(first.answer)} in a browser"
                raise JobError(write.case.id, f"{problem}; to act on that: mcp-run resume {run} --decided")
    return list(decided.values())


def _writes_to_decide(approval: Approval, reader: Reader, run: str) -> list[PendingWrite]:
    """The writes that it answers. Raises `JobError` if there is none, or none in a case that it names."""
    named = [reader.case(run, case).id for case in approval.cases]
    waiting = {write.case.id: write for write in pending_writes(reader, run, named)}
    for case in named:
        if case not in waiting:
            raise JobError(case, f"this case is not waiting; see: mcp-run approve {run}")
        if approval.answer not in (write := waiting[case]).answers:
            options = " or ".join(map(answer_option, write.answers))
            raise JobError(case, f"{write.blocked.reason}; answer with {options}")
    # Where some outcome is unknown, --happened is meant for those writes, and not for the repeats too.
    usual = [write for write in waiting.values() if not named and approval.answer in write.blocked.answers]
    if found := usual or [write for write in waiting.values() if approval.answer in write.answers]:
        return found
    problem = f"nothing in run {run} waits for this answer; see: mcp-run approve {run}"
    raise JobError(answer_option(approval.answer), problem)


def record_decision(
    decision: KeptDecision, write: PendingWrite, redactor: Redactor, recorder: RunRecorder, reader: Reader
) -> None:
    case, run, (answer, by, at, note) = write.case.case, recorder.id, decision
    event = WriteDecision(write.blocked.call, answer, redactor.text(by), at, note and redactor.text(note))
    # A write that hung may have used up the case's time, and the answer would then come to nothing.
    clock = reader.clock(run, case.id, "intended" if write.blocked.why == "unknown" else None)
    recorder.add_event(case, write.seq, clock, event)
    recorder.drop_kept_decision(write.id)
    recorder.reopen(case.id)
    if write.blocked.why == "earlier" and not write.settled:
        recorder.set_once_key(case, ResultReused(run) if answer == "happened" else None)
