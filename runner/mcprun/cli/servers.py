"""`tools`, `call` and `login`: listing what servers offer, calling one tool, and signing in."""

import asyncio
import inspect
import json
import re
import textwrap
import threading
import webbrowser
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import asdict, replace
from typing import Any

import click

from mcprun.cli.terminal import bold, echo, echo_styled, escape_controls, one_line
from mcprun.errors import CaseError, JobError, RunError, suggestion
from mcprun.events import RawToolCall
from mcprun.job.plan import Job, Server
from mcprun.job.targets import CHAT_TASK
from mcprun.regress.lint import estimated_tokens, lint
from mcprun.store.database import default_home
from mcprun.store.files import store_blob
from mcprun.tools.catalog import Tool
from mcprun.tools.connection import ServerConnection
from mcprun.tools.content import list_prompts, list_resources
from mcprun.tools.listed_server import connection_to
from mcprun.tools.results import NoResultError
from mcprun.tools.schemas import properties_of
from mcprun.tools.toolbox import Toolbox


@asynccontextmanager
async def _connect(job: Job, servers: Iterable[Server]) -> AsyncIterator[list[ServerConnection]]:
    home = default_home()
    connections = [connection_to(server, job.redactor, home, needs_tools=False) for server in servers]
    try:
        yield connections
    finally:
        await asyncio.gather(*(connection.close() for connection in connections))


async def list_servers(job: Job, *, as_json: bool) -> int:
    async with _connect(job, job.servers.values()) as connections:
        found = await asyncio.gather(*map(_inventory, connections))
    _describe_tools([server for server in found if "error" not in server])
    for server in found:
        if as_json:
            echo(json.dumps(server, ensure_ascii=False))
        elif "error" in server:
            echo(server["error"], err=True)
        else:
            _print_inventory(server)
    if not found:
        echo("This job has no servers.", err=True)
    return int(any("error" in server for server in found))


async def _inventory(connection: ServerConnection) -> dict[str, Any]:
    about: dict[str, Any] = {"server": connection.server.name}
    try:
        await connection.start()
        is_running = not connection.server.listing
        resources = await list_resources(connection) if is_running else []
        prompts = await list_prompts(connection) if is_running else []
    except CaseError as error:
        return about | {"error": str(error)}
    return about | {
        "protocol": connection.protocol,
        "instructions": connection.instructions,
        "tools": connection.tools,
        "resources": resources,
        "prompts": prompts,
    }


def _describe_tools(servers: Sequence[dict[str, Any]]) -> None:
    """Replace the tools by plain data. They are linted together, since a model may confuse two servers'."""
    advice = iter(lint([tool for server in servers for tool in server["tools"]]))
    for server in servers:
        server["tools"] = [
            {
                "name": tool.display_name,
                "description": tool.description,
                "schema": tool.schema,
                "read_only": tool.read_only,
                "reads_if": " and ".join(condition.written for condition in tool.read_if) or None,
                "estimated_tokens": estimated_tokens(tool),
                "advice": list(map(asdict, next(advice))),
            }
            for tool in server["tools"]
        ]


def _print_inventory(server: dict[str, Any]) -> None:
    def entry(title: str, note: str, description: str) -> None:
        echo_styled(f"  {bold(title)}  {one_line(note)}".rstrip())
        if description.strip():
            echo(textwrap.indent(escape_controls(inspect.cleandoc(description)), "      "))

    counts = ", ".join(f"{len(server[kind])} {kind}" for kind in ("tools", "resources", "prompts"))
    echo(one_line(f"{server['server']} (MCP {server['protocol']}): {counts}"))
    for tool in server["tools"]:
        otherwise = f"reads if {tool['reads_if']}, else writes" if tool["reads_if"] else "writes"
        entry(
            f"{tool['name']}({_parameters(tool['schema'])})",
            "reads" if tool["read_only"] else otherwise,
            tool["description"],
        )
        echo_styled(click.style(f"      about {tool['estimated_tokens']:,} tokens", dim=True))
        for advice in tool["advice"]:
            echo_styled(f"      {click.style('advice:', fg='yellow')} {one_line(advice['message'])}")
    for resource in server["resources"]:
        entry(resource["uri"], f"resource {resource['name']}", resource["description"])
    for prompt in server["prompts"]:
        entry(f"{prompt['name']}({', '.join(prompt['arguments'])})", "prompt", prompt["description"])
    if tokens := sum(tool["estimated_tokens"] for tool in server["tools"]):
        echo(f"  These tools add an estimated {tokens:,} tokens to every request.")


def _parameters(schema: dict[str, Any]) -> str:
    required = schema.get("required") or ()
    return ", ".join(
        f"{name}{'' if name in required else '?'}: {' | '.join(_types_of(field)) or 'any'}"
        for name, field in properties_of(schema).items()
    )


def _types_of(field: Any) -> list[str]:
    if not isinstance(field, dict):
        return []
    own = field.get("type") or []
    branches = field.get("anyOf") or field.get("oneOf") or ()
    nested = (kind for branch in branches for kind in _types_of(branch))
    return [*map(str, [own] if isinstance(own, str) else own), *nested]


async def call_tool(job: Job, name: str, arguments: Sequence[str], *, as_json: bool) -> int:
    """Call a tool and print its result. Returns 1 for a failure, and 3 for a write of unknown outcome."""
    named = [server for server in job.servers.values() if name.startswith(f"{server.name}.")]
    call = None
    try:
        async with _connect(job, named or job.servers.values()) as connections:
            await asyncio.gather(*(connection.ready() for connection in connections))
            async with Toolbox(connections, None, job.scope, job.redactor).for_case() as toolbox:
                offered_as = _find_tool(name, toolbox)
                args = _arguments_json(arguments, toolbox.tools[offered_as])
                call, problem = toolbox.resolve(RawToolCall("1", offered_as, args))
                if problem:
                    raise JobError(call.label, problem)
                if call.write and (permission := toolbox.permission(call))[0] == "deny":
                    raise CaseError(f"{call.label} is refused: {permission[1]}")
                result = await toolbox.send(call, job.tasks[CHAT_TASK].limits.tool_time)
        files = [store_blob(default_home(), blob) for blob in result.blobs]
    except (CaseError, NoResultError) as error:
        unknown = isinstance(error, NoResultError) and error.may_have_run and call and call.write
        echo(f"{error}; check whether the write happened" if unknown else error, err=True)
        return 3 if unknown else 1
    if as_json:
        facts = {"tool": call.label, "ok": not result.failed, "result": result.text}
        echo(json.dumps(facts | {"files": list(map(asdict, files))}, ensure_ascii=False))
    else:
        echo("\n".join([result.text, *(f"File: {file.path}" for file in files)]))
    return int(result.failed)


def _find_tool(name: str, toolbox: Toolbox) -> str:
    found = {key: tool for key, tool in toolbox.tools.items() if name in (tool.display_name, tool.label)}
    if len(found) > 1:
        choices = " or ".join(tool.label for tool in found.values())
        raise JobError(name, f"several servers have this tool; write {choices}")
    if not found:
        raise JobError(name, f"there is no such tool; {suggestion(name.rpartition('.')[2], toolbox.tools)}")
    return next(iter(found))


def _arguments_json(arguments: Sequence[str], tool: Tool) -> str:
    """The arguments as a JSON object. A value is parsed if it can be, unless the tool takes text there."""
    if len(arguments) == 1 and arguments[0].lstrip().startswith("{"):
        return arguments[0]
    args = {}
    for pair in arguments:
        name, equals, text = pair.partition("=")
        if not equals:
            raise JobError(pair, "write each argument as NAME=VALUE, or give one JSON object")
        args[name] = text
        if "string" not in _types_of(properties_of(tool.schema).get(name)):
            with suppress(ValueError):
                args[name] = json.loads(text)
    return json.dumps(args)


def server_to_sign_in(job: Job, target: str, name: str | None) -> Server:
    if url := re.match(r"https?://([^/?#]*)", target):
        if not job.servers["server"].spec.takes_login:
            raise JobError("login", "this URL has its own credentials; it needs no login")
        return replace(job.servers["server"], name=url[1])
    choices = [each for each, server in job.servers.items() if server.spec.takes_login]
    if name in job.servers and name not in choices:
        raise JobError(target, f'server "{name}" is a program or has its own credentials; it needs no login')
    if not choices:
        raise JobError(target, 'no server needs a login; that is for a "url" without other credentials')
    if name is None and len(choices) > 1:
        raise JobError(target, f"name the server to sign in to: {', '.join(choices)}")
    if name is not None and name not in choices:
        raise JobError(target, f'there is no server "{name}"; {suggestion(name, choices)}')
    return job.servers[name or choices[0]]


async def sign_in(job: Job, server: Server, scopes: tuple[str, ...]) -> int:
    """Sign in, and test the new tokens on a connection such as a run opens. Returns the exit code."""
    from mcprun.tools.oauth import log_in

    try:
        await log_in(server, default_home(), _open_browser, scopes)
        async with _connect(job, [server]) as (connection,):
            await connection.ready()
    except RunError as error:
        echo(job.redactor.text(str(error)), err=True)
        return 1
    tools = len(connection.tools)
    echo(f'Signed in to "{server.name}", which offers {tools} tool{"s" * (tools != 1)}.')
    return 0


async def _open_browser(url: str) -> None:
    echo(f"Sign in within 5 minutes. If no browser opens, go to {url}", err=True)
    threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()  # some block until closed
