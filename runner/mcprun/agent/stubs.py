"""Making room in a model's context, by replacing the oldest results with stubs.

Each step takes out half of the results' text. Steps are thus rare, and between them the conversation only
grows, as a provider's prompt cache needs.
"""

from collections.abc import Iterable

from mcprun.agent.state import CaseState
from mcprun.events import ModelReply, Prompt, ResultsStubbed, Turn

MIN_CHARS = 200  # a result of this size is never shortened, since a stub would save too little
BYTES_PER_TOKEN = 4
FILE_BYTES = 6_000  # an image or a PDF counts as so much text


def after_overflow(state: CaseState, reason: str) -> ResultsStubbed | None:
    """The next step for a conversation that the provider has refused. Returns None if none is left."""
    return _step(state, reason, MIN_CHARS)


def past_limit(state: CaseState, limit: int | None, preamble: str) -> ResultsStubbed | None:
    """The next step, if the next request would pass `limits.context`. `preamble` is the rest of it."""
    if limit is None:
        return None
    turns = [*state.history, *state.turns]
    tokens = _tokens([Prompt(preamble), *turns])
    if state.context_tokens:  # the provider's own count covers all up to its last reply
        replied = max(n for n, turn in enumerate(turns) if isinstance(turn, ModelReply))
        tokens = max(tokens, state.context_tokens + _tokens(turns[replied + 1 :]))
    if tokens <= limit:
        return None
    # Long prompts may pass the limit by themselves, and the model still needs its newest result.
    spared = max(MIN_CHARS, limit * BYTES_PER_TOKEN // 2)
    return _step(state, f"about {tokens:,} tokens, and `limits.context` is {limit:,}", spared)


def _step(state: CaseState, reason: str, spared: int) -> ResultsStubbed | None:
    """Stub older results. Once there are none, halve the newest, unless it has only `spared` bytes."""
    results = [result for result in state.shown_results if _size(result) > MIN_CHARS]
    if not results:
        return None
    is_newest_needed = results[-1].call.id in state.unseen
    to_free, shown = sum(map(_size, results)) / 2, {}
    for result in results[:-1] if is_newest_needed else results:
        if to_free > 0:
            shown[result.call.id] = 0
            to_free -= _size(result)
    if shown:
        return ResultsStubbed(reason, shown)
    text = results[-1].text[: results[-1].shown]
    if len(text) <= MIN_CHARS or _bytes(text) <= spared:
        return None
    return ResultsStubbed(reason, {results[-1].call.id: max(MIN_CHARS, len(text) // 2)})


def _tokens(turns: Iterable[Turn]) -> int:
    return sum(map(_size, turns)) // BYTES_PER_TOKEN


def _size(turn: Turn) -> int:
    if isinstance(turn, ModelReply):
        return _bytes(turn.text) + sum(_bytes(call.name + call.arguments) for call in turn.asks)
    if isinstance(turn, Prompt):
        return _bytes(turn.text) + FILE_BYTES * len(turn.files)
    return 0 if turn.is_stub else _bytes(turn.text[: turn.shown]) + FILE_BYTES * len(turn.files)


def _bytes(text: str) -> int:
    return len(text.encode(errors="replace"))
