"""Loading a job's servers: its own, those in shared files, and those of a desktop client."""

import difflib
import os
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from mcprun.errors import JobError, SourceLocation
from mcprun.job.names import NameChecker
from mcprun.job.plan import Server
from mcprun.job.spec.server import PROCESS_KEYS, ServerSpec, local_path
from mcprun.job.variables import Variables
from mcprun.parsing.documents import Document, KeyPath, parse_json, parse_yaml
from mcprun.parsing.files import read_unicode, real_path
from mcprun.templating.template import Condition

# What desktop clients call our keys.
_THEIR_KEYS = {
    **dict.fromkeys(("serverUrl", "baseUrl", "httpUrl"), "url"),
    **dict.fromkeys(("type", "transportType"), "transport"),
    **dict.fromkeys(("disabledTools", "excludeTools"), "exclude"),
    "includeTools": "tools",
    "workingDirectory": "cwd",
}
_THEIR_TRANSPORTS = {"streamablehttp": "http", "stdio": None, "local": None}
# To pass over these would start the server without its settings.
_UNSUPPORTED = {
    "envFile": 'name each variable under "env", as "${NAME}", and put the values in .env beside the job',
    "headersHelper": 'give the "headers" themselves',
}


def collect_servers(document: Document, variables: Variables, folder: Path) -> dict[str, Any]:
    """Merge the inline servers and the sets in other files, keeping the place of each."""
    written = document.value["servers"]
    parts: dict[KeyPath, Any] = (
        {("servers", n): part for n, part in enumerate(written)}
        if isinstance(written, list)
        else {("servers",): written}
    )
    servers: dict[str, Any] = {}
    for address, part in parts.items():
        home, under = document, address
        if isinstance(part, str):
            path = local_path(folder, variables.resolve(part, document.place, address)[0])
            parse = parse_json if path.suffix.lower() == ".json" else parse_yaml
            home, under = parse(read_unicode(path, document.place(*address)), path), ()
            part = home.value
        if key := _desktop_key(part):
            under = (*under, key)
            part = _from_desktop(part[key], partial(home.place, *under), folder)
        if not isinstance(part, dict):
            problem = (
                'servers are a mapping of names to servers, such as "shop: {command: …}", or a file of one'
            )
            raise JobError(home.place(*under), problem)
        for name in part:
            if name in servers:
                first = document.place("servers", name)
                raise JobError(
                    home.place(*under, name), f'"{name}" is already defined at {first}; rename one'
                )
        servers |= {name: _with_auth_spelled_out(server) for name, server in part.items()}
        document.places |= {("servers", name): home.place(*under, name) for name in part}
        depth = len(under)
        document.places |= {
            ("servers", *at[depth:]): place
            for at, place in home.places.items()
            if at[:depth] == under and at[depth:]
        }
    return servers


def _with_auth_spelled_out(server: Any) -> Any:
    """Whatever stands after "auth:" is taken for a secret, and this word is none."""
    is_short = isinstance(server, dict) and server.get("auth") == "oauth"
    return server | {"auth": {"type": "oauth"}} if is_short else server


def _desktop_key(part: object) -> str | None:
    """Where a desktop client's file has its servers. Its other keys are that client's own settings."""
    if not isinstance(part, dict):
        return None
    if "mcpServers" in part:
        return "mcpServers"
    # VS Code's name for them could also be that of one of our servers, whose values are not all mappings.
    inner = part.get("servers")
    return "servers" if isinstance(inner, dict) and all(isinstance(v, dict) for v in inner.values()) else None


def _from_desktop(servers: Any, place: Callable[..., SourceLocation], folder: Path) -> Any:
    if not isinstance(servers, dict):
        return servers
    ours = {}
    for name, server in servers.items():
        if not isinstance(server, dict):
            ours[name] = server  # for the schema to refuse
        elif _is_switched_on(server):
            ours[name] = _our_values(_our_keys(server, partial(place, name)), partial(place, name), folder)
    if not ours:
        raise JobError(place(), "no server is listed and switched on here; add one, or leave the file out")
    return ours


def _is_switched_on(server: dict[str, Any]) -> bool:
    switches = {"disabled": "true", "enabled": "false", "isActive": "false"}
    return not any(str(server.get(key)).lower() == off for key, off in switches.items())


def _our_keys(server: dict[str, Any], place: Callable[..., SourceLocation]) -> dict[str, Any]:
    """Clients add keys of their own. Those are dropped, so that an `autoApprove` is no consent to write."""
    ours: dict[str, Any] = {}
    for theirs, value in server.items():
        key = _THEIR_KEYS.get(theirs, theirs)
        if value in (None, "") or key == "oauth":  # their settings for a sign-in of their own
            continue
        if key in _UNSUPPORTED:
            raise JobError(place(key), f'"{key}" is not supported; {_UNSUPPORTED[key]}')
        if key == "transport" and isinstance(value, str):
            value = _THEIR_TRANSPORTS.get(re.sub(r"[-_]", "", value.lower()), value.lower())
        # A near miss is more likely one of our keys, misspelt, and is left for the schema to refuse.
        if difflib.get_close_matches(key.casefold(), ServerSpec.model_fields, cutoff=0.8):
            joined = key == "exclude" and isinstance(ours.get(key), list) and isinstance(value, list)
            ours[key] = [*ours[key], *value] if joined else value
    if isinstance(ours.get("env"), dict) and isinstance(ours.get("args"), list):
        # A bridge such as mcp-remote fills these in itself, which keeps a token off its command line.
        for name in ours["env"]:
            own = f"${{{name}}}"
            ours["args"] = [
                arg.replace(own, f"${own}") if isinstance(arg, str) else arg for arg in ours["args"]
            ]
    if "url" in ours and "command" not in ours:  # some clients write these for every server
        return {key: value for key, value in ours.items() if key not in PROCESS_KEYS}
    return ours


def _our_values(value: Any, place: Callable[..., SourceLocation], folder: Path) -> Any:
    """Editors have variables of their own."""
    if isinstance(value, dict):
        return {key: _our_values(item, partial(place, key), folder) for key, item in value.items()}
    if isinstance(value, list):
        return [_our_values(item, place, folder) for item in value]
    if not isinstance(value, str) or "${" not in value:
        return value
    if "${input:" in value:
        raise JobError(
            place(), "nobody can be asked for ${input:…} in a run; write ${NAME}, and set it in .env"
        )
    for theirs, ours in {
        "${env:": "${",
        "${workspaceFolder}": folder.absolute(),
        "${userHome}": Path.home(),
    }.items():
        value = value.replace(theirs, str(ours))
    return value


def compile_server(
    name: str, spec: ServerSpec, folder: Path, place: Callable[..., SourceLocation], names: NameChecker
) -> Server:
    cwd = real_path(local_path(folder, spec.cwd))
    if not os.path.isdir(cwd):  # noqa: PTH112 (Path raises where a name is too long)
        raise JobError(place("cwd"), f"there is no folder {cwd}; paths are relative to the job file")
    rules = spec.writes if isinstance(spec.writes, dict) else {}
    conditions = {glob: Condition(rule, place("writes", glob, "text")) for glob, rule in rules.items()}
    for condition in conditions.values():
        names.check(condition, (), ["args"])
    if spec.script:
        spec = spec.model_copy(update={"script": str(_find_script(folder, spec.script, place("script")))})
    return Server(name, spec, cwd, conditions)


def _find_script(folder: Path, written: str, place: SourceLocation) -> Path:
    script = local_path(folder, written).absolute()
    if script.suffix.lower() not in (".py", ".js", ".mjs", ".cjs"):
        raise JobError(place, 'a script is a .py or .js file; start anything else with "command" and "args"')
    if not os.path.isfile(script):  # noqa: PTH113 (Path raises where a name is too long)
        raise JobError(
            place, f"there is no file {script}; check the path, which starts from {folder.absolute()}"
        )
    return script
