"""The writes that wait for a person."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from mcprun.agent.state import State
from mcprun.events import Answer, Held, Prompted
from mcprun.store.reader import Reader
from mcprun.store.rows import StoredCase, StoredRun


@dataclass(frozen=True, slots=True)
class Hold:
    case: StoredCase
    held: Held
    prompt: str  # the one that led there
    seq: int  # the number that the case's next event gets
    settled: bool  # it waited for another run's hold on a `once` key, and that is gone

    def facts(self) -> dict[str, Any]:
        held, call = self.held, self.held.call
        about = {"server": call.server, "tool": call.tool, "args": call.args, "prompt": self.prompt}
        return {"case": self.case.id, "why": held.why, "reason": held.reason, **about}


def holds(reader: Reader, run: str, only: Sequence[str] = ()) -> Iterator[Hold]:
    """While a run is under way, an intent with no result is a write in progress.

    So it is in a case that another machine has, even after the run was killed.
    """
    stored = reader.run(run)
    for id in only or reader.perhaps_held(run):
        case, state = reader.case(run, id), State.of(reader.events(run, id))
        held = state.held if stored.status == "running" else state.hold
        if held and case.status in ("waiting", "pending") and not state.handed:
            said = (turn for turn in reversed(state.turns) if isinstance(turn, Prompted))
            prompt = next((turn.text for turn in said if not turn.correction), "")
            settled = held.why == "earlier" and not isinstance(reader.once(stored.job, id, run), Held)
            yield Hold(case, held, prompt, state.seq, settled)


def every_hold(reader: Reader) -> list[tuple[StoredRun, list[Hold]]]:
    """By run. Many runs may have met one unfinished `once` key: it is shown where it waits, or else last."""
    runs = [
        (run, list(holds(reader, run.id))) for run in reader.waiting_runs() if not reader.replaced_by(run)
    ]
    shown = {(run.job, hold.case.id) for run, some in runs for hold in some if hold.held.why != "earlier"}
    found = []
    for run, some in runs:
        news = [
            hold
            for hold in some
            if hold.held.why != "earlier" or not (hold.settled or (run.job, hold.case.id) in shown)
        ]
        shown.update((run.job, hold.case.id) for hold in news)
        found += [(run, news)] if news else []
    return found


def option(answer: Answer) -> str:
    return f"--{answer.replace('_', '-')}"
