"""The built-in tool `read_result`, which pages through and searches the results of a conversation."""

import re
from collections.abc import Iterator
from typing import Any

from mcprun.agent.state import CaseState
from mcprun.events import Excerpt, ResultRead, ToolCall, ToolResult
from mcprun.job.spec.job import Limits
from mcprun.wording import plural

MIN_READ_LIMIT = 100
MATCH_MARGIN = 150  # characters on each side of a match, within its line
MAX_MATCHES = 50  # in one reply; the rest are only counted

Results = dict[int, ToolResult]  # by the number that the model is told


def read_limit(limits: Limits) -> int:
    """How often a case may call `read_result`. These calls are counted apart from its other ones."""
    return max(MIN_READ_LIMIT, limits.tool_calls)


def is_needed(state: CaseState) -> bool:
    return any(result.shown is not None for result in state.shown_results)


def read_result(call: ToolCall, problem: str | None, state: CaseState, limits: Limits) -> ResultRead:
    """Answer one call. A mistake in it, such as a `problem` with its arguments, is only told to the model."""
    if len(state.reads) >= read_limit(limits):
        text = f"Not run: the limit on calls of {call.name} is reached. Answer now with what you have."
        return ResultRead(call, text, over_limit=True)
    if problem:
        return ResultRead(call, f"Error: {problem}")
    args: dict[str, Any] = call.args or {}
    results = dict(enumerate(state.shown_results, 1))
    shortened = {n: one for n, one in results.items() if one.shown is not None and one.outcome != "read"}
    number = args.get("result", max(shortened, default=len(results)))
    if number not in results:
        return ResultRead(call, f"Error: there is no result {number}. They run from 1 to {len(results)}.")
    number, result = int(number), results[number]
    reply = _Reply(call, state, min(limits.result_chars, state.page_chars or limits.result_chars))
    if not (wanted := args.get("search")):
        return reply.page(number, result, int(args.get("offset", result.shown or 0)))
    offset, named = int(args.get("offset", 0)), {number: result}
    # A small model guesses a number rather than leave it out, so a search that finds nothing goes on.
    if "result" in args and (offset or any(_matches(named, wanted, offset))):
        return reply.search(named, wanted, offset)
    return reply.search(shortened | named, wanted, offset)


class _Reply:
    """Builds the text of one reply, with about `size` characters, and notes where each excerpt is from."""

    def __init__(self, call: ToolCall, state: CaseState, size: int) -> None:
        self._call, self._reads, self._size = call, state.reads, size
        self._text = ""
        self._excerpts: list[Excerpt] = []

    def page(self, number: int, result: ToolResult, start: int) -> ResultRead:
        length = len(result.text)
        if start >= max(length, 1):
            return self._ending_with(f"Error: result {number} has only {length} characters.")
        end = min(length, start + self._size)
        self._quote(result, start, end)
        rest = (
            f"{self._call.name}(result={number}, offset={end}) goes on." if end < length else "It ends here."
        )
        return self._ending_with(f"[Result {number}, characters {start} to {end} of {length}. {rest}]")

    def search(self, results: Results, wanted: str, offset: int) -> ResultRead:
        for result in results.values():  # to find nothing in a result is also to have searched it
            self._quote(result, 0, 0)
        total = sum(result.text[offset:].lower().count(wanted.lower()) for result in results.values())
        count = plural(total, "match", "matches")
        for shown, (number, start, end) in enumerate(_matches(results, wanted, offset)):
            if shown == MAX_MATCHES or (shown and len(self._text) + end - start > self._size):
                rest = f"Search with result={number} and offset={start} for the next ones."
                return self._ending_with(f"[{count}, not all shown. {rest}]")
            self._text += f"[Result {number}, offset {start}]\n"
            self._quote(results[number], start, end)
        return self._ending_with(f"[{count}.]" if total else "[No match. Try one word, or read by offset.]")

    def _quote(self, result: ToolResult, start: int, end: int) -> None:
        at = len(self._text)
        if start < end:
            self._text += f"{result.text[start:end]}\n"
        if result.call.id not in self._reads:
            self._excerpts.append(Excerpt(result.call.id, start, end, at))
            return
        # This is one of the tool's own replies, so the excerpts are those of the results that it quotes.
        for quoted in self._reads[result.call.id].excerpts:
            if part := quoted.within(start, end):
                self._excerpts.append(Excerpt(part.result, part.start, part.end, at + part.at - start))

    def _ending_with(self, note: str) -> ResultRead:
        return ResultRead(self._call, self._text + note, tuple(self._excerpts))


def _matches(results: Results, wanted: str, offset: int) -> Iterator[tuple[int, int, int]]:
    """The result's number and the span around each match. A match within the last span gets no other."""
    pattern = re.compile(re.escape(wanted), re.IGNORECASE)
    for number, result in results.items():
        text, position = result.text, offset
        while position < len(text) and (match := pattern.search(text, position)):
            first, last = max(0, match.start() - MATCH_MARGIN), min(len(text), match.end() + MATCH_MARGIN)
            start = max(first, text.rfind("\n", first, match.start()) + 1)
            end = line_end if (line_end := text.find("\n", match.end(), last)) >= 0 else last
            yield number, start, end
            position = max(match.end(), end - len(wanted) + 1)
