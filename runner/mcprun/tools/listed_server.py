"""A server that is known only by a list of its tools, and so can be sent nothing."""

from pathlib import Path
from typing import NoReturn

from mcp import types

from mcprun.errors import RunError
from mcprun.job.plan import Server
from mcprun.secrets import Redactor
from mcprun.tools.connection import ServerConnection
from mcprun.tools.schemas import normalize_schema


class ListedServer(ServerConnection):
    """Offers a listing's tools as the server did, with the job's filters and descriptions over them."""

    def __init__(self, server: Server, redactor: Redactor, home: Path) -> None:
        super().__init__(server, redactor, home)
        listing = server.listing
        assert listing
        tools = {
            tool.name: types.Tool(
                name=tool.name,
                description=tool.description,
                input_schema=normalize_schema(tool.input_schema),
                annotations=types.ToolAnnotations(read_only_hint=tool.read_only),
            )
            for tool in listing.tools
        }
        self._set_tools(tools, listing.protocol, listing.instructions)

    async def start(self) -> None:
        if not self.tools:
            raise self._launcher.start_error('offers no tools; "tools" and "exclude" leave none')

    async def ready(self) -> NoReturn:
        raise RunError(f'server "{self.server.name}" is only a listing; give it a "command" or a "url"')


def connection_to(server: Server, redactor: Redactor, home: Path, *, needs_tools: bool) -> ServerConnection:
    if server.listing:
        return ListedServer(server, redactor, home)
    return ServerConnection(server, redactor, home, needs_tools=needs_tools)
