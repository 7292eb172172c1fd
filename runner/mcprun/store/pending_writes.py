"""The writes that wait for a person."""

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from mcprun.agent.state import CaseState
from mcprun.events import ApprovalAnswer, Event, Prompt, ToolCall, WriteBlocked, WriteDecision, WriteIntent
from mcprun.store.lineage import guards_writes, replaced_by
from mcprun.store.reader import Reader
from mcprun.store.records import StoredCase, StoredRun

# Advice ends a reason. Before it may stand a call's arguments or a server's error, which can read the same.
_WITH_OWNERS_ADVICE = re.compile(
    r"(?P<reason>.*); (see: mcp-run approve \w+"
    r"|under servers\.[^,]+, set `.*` (to allow it|if it changes nothing|if it is safe to try again))",
    re.DOTALL,
)


class WriteRef(NamedTuple):
    """Names a write in a link or a form."""

    run: str
    case: str
    write: str  # see `write_id`


@dataclass(frozen=True, slots=True)
class PendingWrite:
    """A write that waits for a person, with what they need to decide."""

    id: str  # see `write_id`
    case: StoredCase
    blocked: WriteBlocked
    prompt: str  # the one that led there
    seq: int  # the number that the case's next event gets
    settled: bool  # it waited for another run's claim on a `once` key, and that is gone
    is_done: bool  # and the key has been finished
    is_repeat: bool  # the case has sent the same write before

    @property
    def answers(self) -> tuple[ApprovalAnswer, ...]:
        """What a person who names this case may answer."""
        may_be_done = self.is_repeat and self.blocked.why == "approval"
        return (*self.blocked.answers, "happened") if may_be_done else self.blocked.answers

    @property
    def plain_reason(self) -> str:
        """Why it waits, without the advice that only the job's owner can follow."""
        found = _WITH_OWNERS_ADVICE.fullmatch(self.blocked.reason)
        return found["reason"] if found else self.blocked.reason

    def ref(self, run: str) -> WriteRef:
        return WriteRef(run, self.case.id, self.id)

    def as_data(self) -> dict[str, Any]:
        blocked, call = self.blocked, self.blocked.call
        about = {"server": call.server, "tool": call.tool, "args": call.args, "prompt": self.prompt}
        return {"case": self.case.id, "why": blocked.why, "reason": blocked.reason, **about}


def write_id(case: StoredCase, call: ToolCall, before: Sequence[Event]) -> str:
    """Names one question about one write, given its case's events so far.

    It stays the same while a case is resumed or adopted. It changes with the row or the arguments, and once
    anything in the case has been sent or decided.
    """
    steps = sum(isinstance(event, WriteIntent | WriteDecision) for event in before)
    text = json.dumps([case.id, case.row, steps, call.server, call.tool, call.args], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def pending_writes(reader: Reader, run: str, only: Sequence[str] = ()) -> Iterator[PendingWrite]:
    """The writes that wait in one run.

    An intent with no result is still in progress while the run is under way, or another machine has the case.
    """
    stored = reader.run(run)
    for id in only or reader.possibly_blocked_cases(run):
        case, state = reader.case(run, id), CaseState.of(events := reader.events(run, id))
        blocked = state.blocked if stored.status == "running" else state.pending_write
        if blocked and case.status in ("waiting", "pending") and not state.dispatched:
            said = (turn for turn in reversed(state.turns) if isinstance(turn, Prompt))
            prompt = next((turn.text for turn in said if not turn.correction), "")
            is_earlier = blocked.why == "earlier"
            key = reader.once_key(stored.job, id, run) if is_earlier else None
            settled = is_earlier and not isinstance(key, WriteBlocked)
            repeats = any(map(blocked.call.is_same, state.sent_writes))
            name, is_done = write_id(case, blocked.call, events), settled and bool(key)
            yield PendingWrite(name, case, blocked, prompt, state.seq, settled, is_done, repeats)


def waiting_cases(reader: Reader) -> list[tuple[StoredRun, list[str]]]:
    """The cases of `all_pending_writes`. Where their status says enough, their traces are not read."""
    runs = _live_runs(reader)
    keyed = {run.job for run in runs if reader.has_met_unfinished_key(run.id)}
    unsure = [run for run in runs if run.job in keyed or run.status == "running" or run.stopped_by]
    cases = {run.id: [write.case.id for write in some] for run, some in _pending_in(reader, unsure)}
    cases |= {run.id: reader.possibly_blocked_cases(run.id) for run in runs if run not in unsure}
    return [(run, cases[run.id]) for run in runs if cases.get(run.id)]


def all_pending_writes(reader: Reader) -> list[tuple[StoredRun, list[PendingWrite]]]:
    """Those of every run. An unfinished `once` key that many runs have met is listed only once."""
    return _pending_in(reader, _live_runs(reader))


def _live_runs(reader: Reader) -> list[StoredRun]:
    return [run for run in reader.waiting_runs() if not replaced_by(reader, run)]


def _pending_in(reader: Reader, some_runs: Sequence[StoredRun]) -> list[tuple[StoredRun, list[PendingWrite]]]:
    runs = [(run, list(pending_writes(reader, run.id))) for run in some_runs]
    shown = {
        (run.job, write.case.id) for run, some in runs for write in some if write.blocked.why != "earlier"
    }
    found = []
    for run, some in runs:
        news = [
            write
            for write in some
            if write.blocked.why != "earlier" or not (write.settled or (run.job, write.case.id) in shown)
        ]
        shown.update((run.job, write.case.id) for write in news)
        found += [(run, news)] if news else []
    return found


def left_behind(reader: Reader) -> Iterator[tuple[StoredRun, int]]:
    """Each run with waiting writes that the run which took its place has left out, and their number."""
    for run in reader.waiting_runs():
        if (later := reader.adopted_by(run.id)) and guards_writes(reader, run):
            waiting = {write.case.id for write in pending_writes(reader, run.id)}
            if left := waiting - reader.adopted_cases(later, run.id):
                yield run, len(left)


def answer_option(answer: ApprovalAnswer) -> str:
    return f"--{answer.replace('_', '-')}"
