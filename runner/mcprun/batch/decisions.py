"""What a person decides about writes."""

import getpass
import platform
from collections.abc import Sequence
from dataclasses import dataclass

from mcprun.events import Answer, Call, Carried, Decided
from mcprun.job.errors import JobError
from mcprun.store.database import now
from mcprun.store.reader import Reader
from mcprun.store.recording import Recording
from mcprun.views.holds import Hold, holds, option


@dataclass(frozen=True, slots=True)
class Decision:
    answer: Answer
    cases: Sequence[str] = ()  # with none, every case to which this is an answer


def decided(call: Call, answer: Answer) -> Decided:
    try:
        user = getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        user = "somebody"
    return Decided(call, answer, f"{user}@{platform.node()}", now())


def concerned(decision: Decision, reader: Reader, run: str) -> list[Hold]:
    """Raises `JobError` unless it is an answer to each case that it names, and to one at least."""
    named = [reader.case(run, case).id for case in decision.cases]
    waiting = {hold.case.id: hold for hold in holds(reader, run, named)}
    for case in named:
        if case not in waiting:
            raise JobError(case, f"this case is not waiting; see: mcp-run approve {run}")
        if decision.answer not in (held := waiting[case].held).answers:
            raise JobError(case, f"{held.reason}; answer with {' or '.join(map(option, held.answers))}")
    if found := [hold for hold in waiting.values() if decision.answer in hold.held.answers]:
        return found
    problem = f"nothing in run {run} waits for this answer; see: mcp-run approve {run}"
    raise JobError(option(decision.answer), problem)


def decide(answer: Answer, hold: Hold, recording: Recording, reader: Reader) -> None:
    case, run = hold.case.case, recording.id
    # A write that hung may have used up the case's time, and the answer would then come to nothing.
    clock = reader.clock(run, case.id, "intended" if hold.held.why == "unknown" else None)
    recording.event(case, hold.seq, clock, decided(hold.held.call, answer))
    recording.reopen(case.id)
    if hold.held.why == "earlier" and not hold.settled:
        recording.claim(case, Carried(run) if answer == "happened" else None)
