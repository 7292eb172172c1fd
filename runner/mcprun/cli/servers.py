"""Listing what a job's servers have."""

import asyncio
import inspect
import json
import textwrap
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import asdict
from typing import Any

import click

from mcprun.cli.output import one_line, plain, say
from mcprun.events import CaseError
from mcprun.job.plan import Job
from mcprun.regress.lint import estimated_tokens, lint
from mcprun.store.database import default_home
from mcprun.tools.connection import Connection


@asynccontextmanager
async def connections_to(job: Job, names: Sequence[str]) -> AsyncIterator[list[Connection]]:
    connections = [
        Connection(job.servers[name], job.redactor, default_home(), needs_tools=False) for name in names
    ]
    try:
        yield connections
    finally:
        await asyncio.gather(*(connection.close() for connection in connections))


async def list_servers(job: Job, *, as_json: bool) -> int:
    async with connections_to(job, list(job.servers)) as connections:
        found = await asyncio.gather(*map(_inventory, connections))
    _describe_tools([server for server in found if "error" not in server])
    for server in found:
        if as_json:
            say(plain(json.dumps(server, ensure_ascii=False)))
        elif "error" in server:
            say(plain(server["error"]), err=True)
        else:
            _print_inventory(server)
    if not found:
        say("This job has no servers.", err=True)
    return int(any("error" in server for server in found))


async def _inventory(connection: Connection) -> dict[str, Any]:
    about: dict[str, Any] = {"server": connection.server.name}
    try:
        await connection.ready()
        resources, prompts = await connection.resources(), await connection.prompts()
    except CaseError as error:
        return about | {"error": str(error)}
    return about | {
        "protocol": connection.protocol,
        "tools": connection.tools,
        "resources": list(map(asdict, resources)),
        "prompts": list(map(asdict, prompts)),
    }


def _describe_tools(servers: Sequence[dict[str, Any]]) -> None:
    """All the servers are linted together, since a model may confuse the tools of two."""
    advice = iter(lint([tool for server in servers for tool in server["tools"]]))
    for server in servers:
        server["tools"] = [
            {
                "name": tool.shown_as,
                "description": tool.description,
                "schema": tool.schema,
                "read_only": tool.read_only,
                "estimated_tokens": estimated_tokens(tool),
                "advice": list(map(asdict, next(advice))),
            }
            for tool in server["tools"]
        ]


def _print_inventory(server: dict[str, Any]) -> None:
    def entry(title: str, note: str, description: str) -> None:
        say(f"  {click.style(one_line(title), bold=True)}  {one_line(note)}".rstrip())
        if description.strip():
            say(textwrap.indent(plain(inspect.cleandoc(description)), "      "))

    counts = ", ".join(f"{len(server[kind])} {kind}" for kind in ("tools", "resources", "prompts"))
    say(one_line(f"{server['server']} (MCP {server['protocol']}): {counts}"))
    for tool in server["tools"]:
        entry(
            f"{tool['name']}({_parameters(tool['schema'])})",
            "reads" if tool["read_only"] else "writes",
            tool["description"],
        )
        say(click.style(f"      about {tool['estimated_tokens']:,} tokens", dim=True))
        for advice in tool["advice"]:
            say(f"      {click.style('advice:', fg='yellow')} {one_line(advice['message'])}")
    for resource in server["resources"]:
        entry(resource["uri"], f"resource {resource['name']}", resource["description"])
    for prompt in server["prompts"]:
        entry(f"{prompt['name']}({', '.join(prompt['arguments'])})", "prompt", prompt["description"])
    if tokens := sum(tool["estimated_tokens"] for tool in server["tools"]):
        say(f"  These tools add an estimated {tokens:,} tokens to every request.")


def _parameters(schema: dict[str, Any]) -> str:
    required = schema.get("required") or ()
    return ", ".join(
        f"{name}{'' if name in required else '?'}: {' | '.join(types_of(field)) or 'any'}"
        for name, field in (schema.get("properties") or {}).items()
    )


def types_of(field: Any) -> list[str]:
    if not isinstance(field, dict):
        return []
    own = field.get("type") or []
    branches = (
        kind for branch in field.get("anyOf") or field.get("oneOf") or () for kind in types_of(branch)
    )
    return [*map(str, [own] if isinstance(own, str) else own), *branches]
