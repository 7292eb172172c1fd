"""Finding a case's failed tool calls that no later call has corrected.

A round is the calls of one reply. Only a later round corrects a failure, once the model has seen it.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, zip_longest

from mcprun.agent.state import CaseState
from mcprun.events import Prompt, ToolCall, ToolResult, Turn
from mcprun.tools.toolbox import Toolbox

IsAccepted = Callable[[ToolResult], bool]  # whether the task allows this failure


@dataclass(frozen=True, slots=True)
class FailedCalls:
    """The failures that stand when a case has answered."""

    fatal: list[ToolResult] = field(default_factory=list)  # writes, and calls that an answer came right after
    reads: list[ToolResult] = field(default_factory=list)  # earlier ones, which it may not have needed


def failed_calls(state: CaseState, toolbox: Toolbox, is_accepted: IsAccepted) -> FailedCalls:
    if not state.failed_calls:
        return FailedCalls()
    fatal: set[str] = set()
    for _, turns in groupby(state.turns, lambda turn: isinstance(turn, Prompt) and not turn.correction):
        fatal.update(result.call.id for result in last_round(list(turns)))
    uncorrected = {result.call.id for some in _uncorrected(state, toolbox).values() for result in some}
    found = FailedCalls()
    for result in state.results:
        call = result.call
        if result.failed and (call.id in fatal or call.id in uncorrected) and not is_accepted(result):
            (found.fatal if call.write or call.id in fatal else found.reads).append(result)
    return found


def failed_write_before(call: ToolCall, state: CaseState, toolbox: Toolbox) -> ToolResult | None:
    """The write that was sent and failed, and that this call would follow or stand in for.

    Only a person can tell a second attempt from other work, or know whether the first took effect after all.
    """
    if not state.failed_calls or toolbox.may_repeat(call.name):
        return None
    same_tool = (result for result in state.round_results.values() if result.call.name == call.name)
    sent = [result for result in same_tool if result.sent and result.call.write]
    if sent and sent[-1].outcome != "ok":
        return sent[-1]
    earlier = [result for result in _uncorrected(state, toolbox).get((call.name, True), ()) if result.sent]
    return next(iter(earlier[len(sent) :]), None)


def last_round(turns: Sequence[Turn]) -> list[ToolResult]:
    return next(reversed(list(_rounds(turns))), [])


def describe(result: ToolResult) -> str:
    """A failed call in one line, with its arguments, since these tell it from the tool's other calls."""
    kind = "write" if result.call.write else "call"
    return f"the {kind} {result.call.signature} did not succeed: {' '.join(result.text[:300].split())}"


def _rounds(turns: Sequence[Turn]) -> Iterator[list[ToolResult]]:
    for _, group in groupby(turns, type):
        if results := [turn for turn in group if isinstance(turn, ToolResult) and turn.is_call]:
            yield results


def _uncorrected(state: CaseState, toolbox: Toolbox) -> dict[tuple[str, bool], list[ToolResult]]:
    """By tool and by whether they write, since a tool may do both and a read corrects no write.

    One success corrects one failed write, or every failure of a tool that may be repeated.
    """
    standing: dict[tuple[str, bool], list[ToolResult]] = {}
    for results in _rounds(state.turns):
        for name, write in {(result.call.name, result.call.write) for result in results}:
            attempts = [one for one in results if (one.call.name, one.call.write) == (name, write)]
            failed = [result for result in attempts if result.failed]
            earlier = sorted(standing.get((name, write), ()), key=lambda result: not result.sent)
            if write and not toolbox.may_repeat(name):
                pairs = zip_longest(earlier, attempts)
                standing[name, write] = [left for old, new in pairs if (left := _after_attempt(old, new))]
            else:
                standing[name, write] = failed if len(failed) < len(attempts) else earlier + failed
    return standing


def _after_attempt(failure: ToolResult | None, attempt: ToolResult | None) -> ToolResult | None:
    """Which failure stands once a write has been tried again."""
    if attempt is None:
        return failure
    if not attempt.failed:
        return None
    return failure if failure and failure.sent else attempt
