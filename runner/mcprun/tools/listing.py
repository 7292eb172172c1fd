"""A server's lists of tools, resources and prompts: through every page, up to a limit."""

import json
from collections import Counter
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

import mcp
from mcp import types

from mcprun.job.scalars import nested_over
from mcprun.tools.results import Refused, StartError

MOST_PAGES = 1000
MOST_TOOLS = 10_000
LONGEST_LIST = 32 << 20  # bytes, over all its pages
DEEPEST_SCHEMA = 100

Page = TypeVar("Page", bound=types.PaginatedResult)


async def pages(fetch: Callable[..., Awaitable[Page]], *, optional: bool = False) -> list[Page]:
    try:
        found = [await fetch()]
    except mcp.MCPError as error:
        if optional and error.code == types.METHOD_NOT_FOUND:
            return []
        raise
    while (cursor := found[-1].next_cursor) is not None:
        if len(found) == MOST_PAGES:
            raise StartError(f"its list goes on past {MOST_PAGES} pages; check the server's nextCursor")
        # The protocol makes "" a cursor like any other. Some servers mean the end by it, and if they are
        # sent it they refuse, or begin again.
        try:
            page = await fetch(cursor=cursor)
        except (mcp.MCPError, Refused) as error:
            if cursor or isinstance(error, mcp.ConnectionClosedError):
                raise
            break
        if not cursor and (page in found or any(each.next_cursor == "" for each in found[:-1])):
            break
        found.append(page)
    return found


class Tally:
    """Counts the pages of a session's lists as they come, before the SDK's costly validation."""

    def __init__(self) -> None:
        self._bytes, self._tools = Counter[str](), Counter[str]()

    def add(self, method: str, page: dict[str, Any], *, first: bool) -> None:
        if first:
            self._bytes[method] = self._tools[method] = 0
        tools = page["tools"] if isinstance(page.get("tools"), list) else []
        self._tools[method] += len(tools)
        if self._tools[method] > MOST_TOOLS:
            raise StartError(f"it lists over {MOST_TOOLS:,} tools; have the server offer fewer")
        for tool in tools:
            if isinstance(tool, dict) and nested_over(DEEPEST_SCHEMA + 1, tool):
                problem = f'a schema of its tool "{tool.get("name")}" is nested over {DEEPEST_SCHEMA} deep'
                raise StartError(f"{problem}; flatten it on the server")
        self._bytes[method] += len(json.dumps(page))
        if self._bytes[method] > LONGEST_LIST:
            raise StartError(f"its list is over {LONGEST_LIST >> 20} MB; have the server offer less")
