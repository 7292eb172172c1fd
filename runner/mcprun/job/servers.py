"""Loading a job's servers: its own, those in shared files, and those of a desktop client."""

import difflib
import re
from functools import partial
from pathlib import Path
from typing import Any

from mcprun.errors import JobError, Locator, SourceLocation
from mcprun.job.spec.server import PROCESS_KEYS, ServerSpec, local_path
from mcprun.job.variables import Variables
from mcprun.parsing.documents import Document, KeyPath, parse_json, parse_yaml
from mcprun.parsing.files import read_unicode
from mcprun.parsing.values import map_leaves

# What desktop clients call our keys.
_DESKTOP_KEYS = {
    **dict.fromkeys(("serverUrl", "baseUrl", "httpUrl"), "url"),
    **dict.fromkeys(("type", "transportType"), "transport"),
    **dict.fromkeys(("disabledTools", "excludeTools"), "exclude"),
    "includeTools": "tools",
    "workingDirectory": "cwd",
}
_DESKTOP_TRANSPORTS = {"streamablehttp": "http", "stdio": None, "local": None}
_SWITCHED_OFF = {"disabled": "true", "enabled": "false", "isActive": "false"}
# To ignore these would start the server without its settings.
_UNSUPPORTED = {
    "envFile": 'name each variable under "env", as "${NAME}", and put the values in .env beside the job',
    "headersHelper": 'give the "headers" themselves',
}
_NOT_SERVERS = 'servers are a mapping of names to servers, such as "shop: {command: …}", or a file of one'


def collect_servers(document: Document, variables: Variables, folder: Path) -> dict[str, Any]:
    """Merge the inline servers and the sets in other files, keeping the place of each."""
    written = document.value["servers"]
    parts: dict[KeyPath, Any] = {("servers",): written}
    if isinstance(written, list):
        parts = {("servers", n): part for n, part in enumerate(written)}
    servers: dict[str, Any] = {}
    for address, part in parts.items():
        origin, under = document, address
        if isinstance(part, str):
            path = local_path(folder, variables.resolve(part, document.place, address)[0])
            parse = parse_json if path.suffix.lower() == ".json" else parse_yaml
            origin, under = parse(read_unicode(path, document.place(*address)), path), ()
            part = origin.value
        if key := _desktop_key(part):
            under = (*under, key)
            part = _from_desktop(part[key], partial(origin.place, *under), folder)
        if not isinstance(part, dict):
            raise JobError(origin.place(*under), _NOT_SERVERS)
        for name, server in part.items():
            if name in servers:
                problem = f'"{name}" is already defined at {document.place("servers", name)}; rename one'
                raise JobError(origin.place(*under, name), problem)
            if isinstance(server, dict) and server.get("auth") == "oauth":
                # Whatever stands after "auth:" is taken for a secret, and this word is none.
                server = server | {"auth": {"type": "oauth"}}
            servers[name] = server
            document.places["servers", name] = origin.place(*under, name)
        document.places |= {("servers", *at): place for at, place in origin.places_under(*under).items()}
    return servers


def _desktop_key(part: object) -> str | None:
    """Where a desktop client's file has its servers. Its other keys are that client's own settings."""
    if not isinstance(part, dict):
        return None
    if "mcpServers" in part:
        return "mcpServers"
    # VS Code's name for them could also be that of one of our servers, whose values are not all mappings.
    inner = part.get("servers")
    return "servers" if isinstance(inner, dict) and all(isinstance(v, dict) for v in inner.values()) else None


def _from_desktop(servers: Any, place: Locator, folder: Path) -> Any:
    if not isinstance(servers, dict):
        return servers
    ours = {}
    for name, server in servers.items():
        if not isinstance(server, dict):
            ours[name] = server  # for the schema to refuse
        elif not any(str(server.get(key)).lower() == off for key, off in _SWITCHED_OFF.items()):
            ours[name] = {
                key: map_leaves(partial(_expand_editor_variables, place(name, key), folder), value)
                for key, value in _translate_keys(server, partial(place, name)).items()
            }
    if not ours:
        raise JobError(place(), "no server is listed and switched on here; add one, or leave the file out")
    return ours


def _translate_keys(server: dict[str, Any], place: Locator) -> dict[str, Any]:
    """Rename a client's keys to ours. The rest are dropped, so an `autoApprove` is no consent to write."""
    ours: dict[str, Any] = {}
    for theirs, value in server.items():
        key = _DESKTOP_KEYS.get(theirs, theirs)
        if value in (None, "") or key == "oauth":  # their settings for a sign-in of their own
            continue
        if key in _UNSUPPORTED:
            raise JobError(place(key), f'"{key}" is not supported; {_UNSUPPORTED[key]}')
        if key == "transport" and isinstance(value, str):
            value = _DESKTOP_TRANSPORTS.get(re.sub(r"[-_]", "", value.lower()), value.lower())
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


def _expand_editor_variables(place: SourceLocation, folder: Path, value: Any) -> Any:
    if not isinstance(value, str) or "${" not in value:
        return value
    if "${input:" in value:
        fix = "write ${NAME}, and set it in .env"
        raise JobError(place, f"nobody can be asked for ${{input:…}} in a run; {fix}")
    replacements = {"${env:": "${", "${workspaceFolder}": folder.absolute(), "${userHome}": Path.home()}
    for variable, replacement in replacements.items():
        value = value.replace(variable, str(replacement))
    return value
