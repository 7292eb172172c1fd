"""The writes that wait for a person."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from mcprun.agent.state import State
from mcprun.events import Answer, Held, Prompted
from mcprun.store.reader import Reader, StoredCase


@dataclass(frozen=True, slots=True)
class Hold:
    case: StoredCase
    held: Held
    prompt: str  # the one that led there
    events: int  # how many the case has
    settled: bool  # it waited for another run's hold on a `once` key, and that is gone

    def facts(self) -> dict[str, Any]:
        held, call = self.held, self.held.call
        about = {"server": call.server, "tool": call.tool, "args": call.args, "prompt": self.prompt}
        return {"case": self.case.id, "why": held.why, "reason": held.reason, **about}


def holds(reader: Reader, run: str, only: Sequence[str] = ()) -> Iterator[Hold]:
    """While a run is under way, an intent with no result is a write in progress."""
    stored = reader.run(run)
    for id in only or reader.perhaps_held(run):
        case, state = reader.case(run, id), State.of(reader.events(run, id))
        held = state.held if stored.status == "running" else state.hold
        if held and case.status in ("waiting", "pending"):
            said = (turn for turn in reversed(state.turns) if isinstance(turn, Prompted))
            prompt = next((turn.text for turn in said if not turn.correction), "")
            settled = held.why == "earlier" and not isinstance(reader.once(stored.job, id, run), Held)
            yield Hold(case, held, prompt, len(state.events), settled)


def option(answer: Answer) -> str:
    return f"--{answer.replace('_', '-')}"
