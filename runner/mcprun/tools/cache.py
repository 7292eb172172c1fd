"""A server's `cache`: equal reads share one result for a while."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from mcprun.tools.results import Result


@dataclass(slots=True)
class _Entry:
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    result: Result | None = None


class Cache:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._entries: dict[Hashable, _Entry] = defaultdict(_Entry)

    async def read(self, key: Hashable, send: Callable[[], Awaitable[Result]]) -> Result:
        """An equal read that is under way is waited for. A failure is shared with nobody."""
        entry = self._entries[key]
        async with entry.turn:
            if entry.result:
                return entry.result
            result = await send()
            if not result.failed:
                entry.result = result
                asyncio.get_running_loop().call_later(self._seconds, self._expire, key, entry)
            return result

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A read that overlaps the write fills an entry that nobody can find after it."""
        self.empty()
        try:
            yield
        finally:
            self.empty()

    def empty(self) -> None:
        self._entries.clear()

    def _expire(self, key: Hashable, entry: _Entry) -> None:
        if self._entries.get(key) is entry:
            del self._entries[key]
