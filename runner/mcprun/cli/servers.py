"""`tools` and `call`: listing what a job's servers have, and calling one tool by hand."""

import asyncio
import inspect
import json
import textwrap
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import asdict
from typing import Any

import click

from mcprun.cli.terminal import echo, escape_controls, one_line
from mcprun.errors import CaseError, JobError, suggestion
from mcprun.events import RawToolCall
from mcprun.job.plan import Job
from mcprun.job.targets import CHAT_TASK
from mcprun.regress.lint import estimated_tokens, lint
from mcprun.store.database import default_home
from mcprun.store.files import store_blob
from mcprun.tools.catalog import Tool
from mcprun.tools.connection import ServerConnection
from mcprun.tools.results import NoResultError
from mcprun.tools.toolbox import Toolbox


@asynccontextmanager
async def connections_to(job: Job, names: Sequence[str]) -> AsyncIterator[list[ServerConnection]]:
    connections = [
        ServerConnection(job.servers[name], job.redactor, default_home(), needs_tools=False) for name in names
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
            echo(escape_controls(json.dumps(server, ensure_ascii=False)))
        elif "error" in server:
            echo(escape_controls(server["error"]), err=True)
        else:
            _print_inventory(server)
    if not found:
        echo("This job has no servers.", err=True)
    return int(any("error" in server for server in found))


async def _inventory(connection: ServerConnection) -> dict[str, Any]:
    about: dict[str, Any] = {"server": connection.server.name}
    try:
        await connection.ready()
        resources, prompts = await connection.resources(), await connection.prompts()
    except CaseError as error:
        return about | {"error": str(error)}
    return about | {
        "protocol": connection.protocol,
        "tools": connection.tools,
        "resources": resources,
        "prompts": prompts,
    }


def _describe_tools(servers: Sequence[dict[str, Any]]) -> None:
    """All the servers are linted together, since a model may confuse the tools of two."""
    advice = iter(lint([tool for server in servers for tool in server["tools"]]))
    for server in servers:
        server["tools"] = [
            {
                "name": tool.display_name,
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
        echo(f"  {click.style(one_line(title), bold=True)}  {one_line(note)}".rstrip())
        if description.strip():
            echo(textwrap.indent(escape_controls(inspect.cleandoc(description)), "      "))

    counts = ", ".join(f"{len(server[kind])} {kind}" for kind in ("tools", "resources", "prompts"))
    echo(one_line(f"{server['server']} (MCP {server['protocol']}): {counts}"))
    for tool in server["tools"]:
        entry(
            f"{tool['name']}({_parameters(tool['schema'])})",
            "reads" if tool["read_only"] else "writes",
            tool["description"],
        )
        echo(click.style(f"      about {tool['estimated_tokens']:,} tokens", dim=True))
        for advice in tool["advice"]:
            echo(f"      {click.style('advice:', fg='yellow')} {one_line(advice['message'])}")
    for resource in server["resources"]:
        entry(resource["uri"], f"resource {resource['name']}", resource["description"])
    for prompt in server["prompts"]:
        entry(f"{prompt['name']}({', '.join(prompt['arguments'])})", "prompt", prompt["description"])
    if tokens := sum(tool["estimated_tokens"] for tool in server["tools"]):
        echo(f"  These tools add an estimated {tokens:,} tokens to every request.")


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


async def call_tool(job: Job, name: str, arguments: Sequence[str], *, as_json: bool) -> int:
    """Exits as a run would: 1 for a failure, and 3 for a write whose outcome is unknown."""
    named = [server for server in job.servers if name.startswith(f"{server}.")]
    call = None
    try:
        async with connections_to(job, named or list(job.servers)) as connections:
            await asyncio.gather(*(connection.ready() for connection in connections))
            async with Toolbox(connections, None, job.scope, job.redactor).for_case() as toolbox:
                offered_as = _find_tool(name, toolbox)
                call, problem = toolbox.resolve(
                    RawToolCall("1", offered_as, _as_json(arguments, toolbox.tools[offered_as]))
                )
                if problem:
                    raise JobError(call.label, problem)
                if call.write and (ruling := toolbox.permission(call))[0] == "deny":
                    raise CaseError(f"{call.label} is refused: {ruling[1]}")
                result = await toolbox.send(call, job.tasks[CHAT_TASK].limits.tool_time)
        files = [store_blob(default_home(), blob) for blob in result.blobs]
    except (CaseError, NoResultError) as error:
        unknown = isinstance(error, NoResultError) and error.may_have_run and call and call.write
        echo(
            escape_controls(f"{error}; check whether the write happened" if unknown else str(error)), err=True
        )
        return 3 if unknown else 1
    if as_json:
        facts = {
            "tool": call.label,
            "ok": not result.failed,
            "result": result.text,
            "files": list(map(asdict, files)),
        }
        echo(escape_controls(json.dumps(facts, ensure_ascii=False)))
    else:
        echo(escape_controls("\n".join([result.text, *(f"File: {file.path}" for file in files)])))
    return int(result.failed)


def _find_tool(name: str, toolbox: Toolbox) -> str:
    found = {
        offered: tool for offered, tool in toolbox.tools.items() if name in (tool.display_name, tool.label)
    }
    if len(found) > 1:
        choices = " or ".join(tool.label for tool in found.values())
        raise JobError(name, f"several servers have this tool; write {choices}")
    if not found:
        raise JobError(name, f"there is no such tool; {suggestion(name.rpartition('.')[2], toolbox.tools)}")
    return next(iter(found))


def _as_json(arguments: Sequence[str], tool: Tool) -> str:
    """A value is JSON if it can be, unless the tool takes text there."""
    if len(arguments) == 1 and arguments[0].lstrip().startswith("{"):
        return arguments[0]
    args = {}
    for pair in arguments:
        name, equals, text = pair.partition("=")
        if not equals:
            raise JobError(pair, "write each argument as NAME=VALUE, or give one JSON object")
        args[name] = text
        if "string" not in types_of((tool.schema.get("properties") or {}).get(name)):
            with suppress(ValueError):
                args[name] = json.loads(text)
    return json.dumps(args)
