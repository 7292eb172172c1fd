"""What a server offers besides tools: its resources and its prompts. Each function raises `CaseError`."""

import json
from typing import Any, Literal

import mcp
from mcp import types

from mcprun.tools.connection import ServerConnection
from mcprun.tools.results import ServerResult, result_of
from mcprun.tools.session import list_all_pages
from mcprun.tools.waiter import Waiter


async def list_resources(connection: ServerConnection) -> list[dict[str, str]]:
    """A server's resources, and then its templates for more."""

    async def send(client: mcp.Client) -> list[tuple[str, types.Resource | types.ResourceTemplate]]:
        if client.server_capabilities.resources is None:
            return []
        pages = await list_all_pages(client.list_resources, optional=True)
        more = await list_all_pages(client.list_resource_templates, optional=True)
        found = [(each.uri, each) for page in pages for each in page.resources]
        return found + [(each.uri_template, each) for page in more for each in page.resource_templates]

    redact, limit = connection.redactor.text, connection.server.spec.start_time
    return [
        {"uri": redact(uri), "name": redact(each.name), "description": redact(each.description or "")}
        for uri, each in await connection.read("the list of resources", send, limit)
    ]


async def list_prompts(connection: ServerConnection) -> list[dict[str, Any]]:
    async def send(client: mcp.Client) -> list[types.ListPromptsResult]:
        offered = client.server_capabilities.prompts is not None
        return await list_all_pages(client.list_prompts, optional=True) if offered else []

    redact, limit = connection.redactor.text, connection.server.spec.start_time
    return [
        {
            "name": redact(each.name),
            "description": redact(each.description or ""),
            "arguments": [redact(argument.name) for argument in each.arguments or ()],
        }
        for page in await connection.read("the list of prompts", send, limit)
        for each in page.prompts
    ]


async def read_resource(
    connection: ServerConnection, uri: str, timeout: float, waiter: Waiter | None = None
) -> ServerResult:
    async def send(client: mcp.Client) -> ServerResult:
        return result_of((await client.read_resource(uri)).contents, connection.redactor)

    return await connection.read(f"the resource {uri}", send, timeout, waiter)


async def get_prompt(
    connection: ServerConnection,
    name: str,
    args: dict[str, Any],
    timeout: float,
    waiter: Waiter | None = None,
) -> list[tuple[Literal["user", "assistant"], ServerResult]]:
    # The protocol takes only text as a prompt's argument.
    texts = {k: v if isinstance(v, str) else json.dumps(v, ensure_ascii=False) for k, v in args.items()}
    label = f'the prompt "{name}"'
    found = await connection.read(label, lambda client: client.get_prompt(name, texts), timeout, waiter)
    return [(message.role, result_of([message.content], connection.redactor)) for message in found.messages]
