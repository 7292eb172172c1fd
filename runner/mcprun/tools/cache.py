"""The cache of a server's reads."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from mcprun.tools.results import ServerResult


@dataclass(slots=True)
class _CacheEntry:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    result: ServerResult | None = None
    readers: int = 0


class ResultCache:
    """Keeps the results of a server's reads for a time, or until the next write."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._entries: dict[Hashable, _CacheEntry] = defaultdict(_CacheEntry)

    async def read(self, key: Hashable, send: Callable[[], Awaitable[ServerResult]]) -> ServerResult:
        """Return the cached result, wait for an equal read under way, or send. No failure is cached."""
        entry = self._entries[key]
        entry.readers += 1
        try:
            async with entry.lock:
                if entry.result:
                    return entry.result
                result = await send()
                if not result.failed:
                    entry.result = result
                    asyncio.get_running_loop().call_later(self._seconds, self._expire, key, entry)
                return result
        finally:
            entry.readers -= 1
            if not (entry.result or entry.readers):  # no timer will remove it
                self._expire(key, entry)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Clear the cache around a write, so that no read which overlaps it is found afterwards."""
        self.empty()
        try:
            yield
        finally:
            self.empty()

    def empty(self) -> None:
        self._entries.clear()

    def _expire(self, key: Hashable, entry: _CacheEntry) -> None:
        if self._entries.get(key) is entry:
            del self._entries[key]
