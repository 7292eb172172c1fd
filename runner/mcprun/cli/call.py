"""Calling one tool by hand."""

import asyncio
import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict

from mcprun.cli.output import plain, say
from mcprun.cli.servers import connections_to, types_of
from mcprun.events import Ask, CaseError
from mcprun.job.errors import JobError, suggestion
from mcprun.job.plan import Job
from mcprun.job.targets import CHAT
from mcprun.store import blobs
from mcprun.store.database import default_home
from mcprun.tools.catalog import Tool
from mcprun.tools.results import NoResult
from mcprun.tools.toolbox import Toolbox


async def call_tool(job: Job, name: str, arguments: Sequence[str], *, as_json: bool) -> int:
    """Exits as a run would: 1 for a failure, and 3 for a write whose outcome is unknown."""
    named = [server for server in job.servers if name.startswith(f"{server}.")]
    call = None
    try:
        async with connections_to(job, named or list(job.servers)) as connections:
            await asyncio.gather(*(connection.ready() for connection in connections))
            async with Toolbox(connections, None, job.scope, job.redactor).for_case() as toolbox:
                offered_as = _find(name, toolbox)
                call, problem = toolbox.look_up(
                    Ask("1", offered_as, _as_json(arguments, toolbox.tools[offered_as]))
                )
                if problem:
                    raise JobError(call.label, problem)
                if call.write and (ruling := toolbox.ruling(call))[0] == "deny":
                    raise CaseError(f"{call.label} is refused: {ruling[1]}")
                result = await toolbox.send(call, job.tasks[CHAT].limits.tool_time)
        files = [blobs.keep(default_home(), blob) for blob in result.blobs]
    except (CaseError, NoResult) as error:
        unknown = isinstance(error, NoResult) and error.may_have_run and call and call.write
        say(plain(f"{error}; check whether the write happened" if unknown else str(error)), err=True)
        return 3 if unknown else 1
    if as_json:
        facts = {
            "tool": call.label,
            "ok": not result.failed,
            "result": result.text,
            "files": list(map(asdict, files)),
        }
        say(plain(json.dumps(facts, ensure_ascii=False)))
    else:
        say(plain("\n".join([result.text, *(f"File: {file.path}" for file in files)])))
    return int(result.failed)


def _find(name: str, toolbox: Toolbox) -> str:
    found = {offered: tool for offered, tool in toolbox.tools.items() if name in (tool.shown_as, tool.label)}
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
