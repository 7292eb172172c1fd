"""How much of each truncated result a model has seen, and which ones it has left unread."""

import math

from mcprun.agent.state import CaseState
from mcprun.events import ModelReply, ToolResult

Span = tuple[int, int]


def seen_spans(state: CaseState) -> dict[str, list[Span]]:
    """The parts of each truncated result that the model was given, by call id, in order and apart."""
    spans = {id: [(0, shown)] for id, shown in state.truncated.items() if id not in state.reads}
    for id, read in state.reads.items():
        for excerpt in read.excerpts:
            part = excerpt.within(0, state.truncated.get(id, len(read.text)))
            if part and part.result in spans:
                spans[part.result].append((part.start, part.end))
    return {id: _merged(parts) for id, parts in spans.items()}


def partly_seen(state: CaseState) -> dict[str, str]:
    """The share that the model saw of each result that it did not see whole, in words, by call id."""
    spans, shares = seen_spans(state), {}
    for result in state.results:
        size = result.cut_from or len(result.text)
        parts = spans.get(result.call.id, [(0, len(result.text))])
        if (seen := sum(end - start for start, end in parts)) < size:
            percent = math.floor(1000 * seen / size) / 10
            share = f"{percent:g}%" if percent or not seen else "under 0.1%"
            shares[result.call.id] = f"{share} ({seen:,} of {size:,} characters)"
    return shares


def unread(state: CaseState) -> dict[int, ToolResult]:
    """The truncated reads, by number, that the model has neither read on nor made again later."""
    if not state.truncated:
        return {}
    opened = {excerpt.result for read in state.reads.values() for excerpt in read.excerpts}
    called_later, in_round = set[str](), set[str]()
    found, number = {}, len(state.shown_results)
    for turn in reversed(state.turns):
        if isinstance(turn, ModelReply):
            called_later |= in_round
        elif isinstance(turn, ToolResult):
            call = turn.call
            if turn.outcome == "ok" and not call.write:
                if call.id in state.truncated and call.id not in opened and call.label not in called_later:
                    found[number] = turn
                if call.id not in state.scripted:
                    in_round.add(call.label)
            number -= 1
    return dict(reversed(found.items()))


def describe(results: list[ToolResult], state: CaseState) -> str:
    """Why a case that has left these results unread has failed."""
    first, others = results[0], f" and {len(results) - 1} more" if len(results) > 1 else ""
    return (
        f"the model answered from the truncated result of {first.call.signature}{others}: it saw "
        f"{partly_seen(state)[first.call.id]} and did not read on; ask the tool for less, "
        "raise `limits.result_chars`, or set `allow_truncated`"
    )


def _merged(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged
