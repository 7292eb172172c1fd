"""Reads the servers in another MCP client's file, giving each key and variable that client's meaning."""

import difflib
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from mcprun.errors import JobError, Locator, SourceLocation
from mcprun.job.spec.server import PROCESS_KEYS, ServerSpec, local_path
from mcprun.job.variables import Variables
from mcprun.parsing.documents import Document, KeyPath, parse_json
from mcprun.parsing.files import read_unicode
from mcprun.parsing.values import map_leaves

Server = dict[str, Any]
Rule = tuple[str, bool]  # a glob of a server's tools, and whether those are offered

# What clients call our keys, in lower case and without "_" or "-".
_KEYS = {
    **dict.fromkeys(("serverurl", "baseurl", "httpurl"), "url"),
    **dict.fromkeys(("type", "transporttype"), "transport"),
    **dict.fromkeys(("disabledtools", "excludetools", "blockedtools", "disallowedtools"), "exclude"),
    **dict.fromkeys(("includetools", "enabledtools", "allowedtools"), "tools"),
    "workingdirectory": "cwd",
    "environment": "env",
    "httpheaders": "headers",
}
_START_TIME_UNITS = {"startup_timeout_ms": "ms", "startup_timeout_sec": "s", "connectionTimeout": "ms"}
_TRANSPORTS = {"streamablehttp": "http", "stdio": None, "local": None, "remote": None}
_SWITCHED_OFF = {"disabled": "true", "enabled": "false", "isActive": "false"}
# To ignore these would start the server without its settings, or without its restrictions.
_UNSUPPORTED = {
    **dict.fromkeys(("headershelper", "httpheadershelper"), 'give the "headers" themselves'),
    "sandboxenabled": "the server would run unconfined, so define it in the job if that is meant",
}
_LIMITS_TOOLS = re.compile(
    r"(?!.*approv)(?=.*tool).*(allow|den[yi]|block|clude|able|filter|list|permi|hid|only|restrict)"
)
# A file in one of these folders, or with one of these names, belongs to the project around it.
_PROJECT_FOLDERS = {".vscode", ".cursor", ".codex", ".gemini", ".qwen", ".zed", ".roo", ".continue"}
_PROJECT_FILES = {".mcp.json", "opencode.json", "opencode.jsonc"}


def _mapping(value: Any, *keys: str | int) -> dict[str, Any]:
    """The mapping under these keys, or an empty one."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _is_false(value: object) -> bool:
    return str(value).lower() == "false"


def _literal(text: object) -> str:
    return str(text).replace("${", "$${")


@dataclass
class _Client:
    """What most clients have in common: VS Code, Cursor, Windsurf, Cline, Claude Code and the like."""

    file: Document
    address: KeyPath  # of its servers
    workspace: Path
    folder: Path  # the job's
    variables: Variables

    VARIABLE: ClassVar[str] = r"\$\$\{|\$\{([^{}]*)\}"

    def servers(self) -> Document:
        """The servers that are switched on, in our keys and with our references."""
        ours = Document({}, {(): self.file.place(*self.address)})
        for name, (server, address) in self.entries().items():
            if isinstance(server, dict):  # anything else is for the schema to refuse
                server = self._translate(name, server, partial(self.file.place, *address))
            if server is not None:
                ours.value[name] = server
                ours.places[name,] = self.file.place(*address)
                ours.places |= {(name, *at): one for at, one in self.file.places_under(*address).items()}
        if not ours.value:
            problem = "no server with a command or a URL is listed and switched on here"
            raise JobError(ours.place(), f"{problem}; add one, or leave the file out")
        return ours

    def entries(self) -> dict[str, tuple[Any, KeyPath]]:
        """Each server as it is written, and where, by its name."""
        return self._entries_at(*self.address)

    def _entries_at(self, *address: str | int) -> dict[str, tuple[Any, KeyPath]]:
        return {name: (one, (*address, name)) for name, one in _mapping(self.file.value, *address).items()}

    def reshape(self, server: Server, place: Locator) -> Server | None:
        """Give this client's own forms the usual one. Returns None for a server that cannot be started."""
        return server

    def from_variables(self, server: Server, ours: Server, place: Locator) -> None:
        """Add what the server's keys take from variables and files."""
        if written := server.get("envFile"):
            name = self.variables.resolve(self.expand(written, place("envFile")), place, ("envFile",))[0]
            references = self.variables.references_to(local_path(self.workspace, str(name)), place("envFile"))
            ours["env"] = references | _mapping(ours, "env")

    def rules(self, name: str) -> Iterable[Rule]:
        """What the file's other settings say of this server's tools. A later rule wins."""
        return _claude_code_rules(self.file.value, name)

    def expand(self, value: Any, place: SourceLocation) -> Any:
        """Turn the client's variables in a value into text, or into our references."""
        if not isinstance(value, str) or not re.search(self.VARIABLE, value):
            return value
        return re.sub(self.VARIABLE, lambda found: self.variable(found, place), value)

    def variable(self, found: re.Match[str], place: SourceLocation) -> str:
        if found[1] is None:
            return found[0]
        known = {
            **dict.fromkeys(("workspaceFolder", "workspaceRoot", "CLAUDE_PROJECT_DIR"), self.workspace),
            **dict.fromkeys(("pathSeparator", "/"), os.sep),
            "workspaceFolderBasename": self.workspace.name,
            "userHome": Path.home(),
        }
        kind, _, name = found[1].partition(":")
        if found[1] in known:
            return _literal(known[found[1]])
        if kind == "env":
            return f"${{{name}}}"
        if kind == "file":
            return self.file_reference(name, place)
        if kind == "input":
            return self._input(name)
        if name and not name.startswith("-"):
            raise JobError(place, f"only the editor knows {found[0]}; write ${{NAME}}, and set it in .env")
        return found[0]

    def file_reference(self, name: str, place: SourceLocation) -> str:
        return f"${{file:{local_path(place.file.absolute().parent, name)}}}"

    def _input(self, id: str) -> str:
        """Nobody can be asked during a run, so a variable holds the answer."""
        inputs = _list(_mapping(self.file.value, *self.address[:-1]).get("inputs"))
        declared: dict[str, Any] = next((one for one in inputs if _mapping(one).get("id") == id), {})
        name = "INPUT_" + re.sub(r"\W", "_", id).upper()
        if declared.get("default") is not None and not self.variables.is_set(name):
            if declared.get("password") == "true":
                self.variables.finder.collect("password", str(declared["default"]))
            return _literal(declared["default"])
        return f"${{secret:{name}}}" if declared.get("password") == "true" else f"${{{name}}}"

    def _translate(self, name: str, written: Server, place: Locator) -> Server | None:
        if any(str(written.get(key)).lower() == off for key, off in _SWITCHED_OFF.items()):
            return None
        if (server := self.reshape(dict(written), place)) is None:
            return None
        ours = _rename_keys(server, place)
        if not _apply_rules(ours, self.rules(name)):
            return None
        ours = {key: self.expand_key(key, ours, place(key)) for key in ours}
        self.from_variables(server, ours, place)
        if "url" in ours and "command" not in ours:  # some clients write these for every server
            return {key: value for key, value in ours.items() if key not in PROCESS_KEYS}
        if self.workspace != self.folder and not re.match(r"~|\$\{", cwd := str(ours.get("cwd", "."))):
            ours["cwd"] = Path(os.path.relpath(self.workspace, self.folder), cwd).as_posix()
        return ours

    def expand_key(self, key: str, server: Server, place: SourceLocation) -> Any:
        value = server[key]
        if key == "args" and isinstance(value, list):
            # A bridge such as mcp-remote fills these in itself, which keeps a token off its command line.
            own = "|".join(re.escape(f"${{{name}}}") for name in _mapping(server, "env")) or "(?!)"
            return [self._expand_around(own, arg, place) if isinstance(arg, str) else arg for arg in value]
        return map_leaves(lambda leaf: self.expand(leaf, place), value)

    def _expand_around(self, kept: str, text: str, place: SourceLocation) -> str:
        parts = re.split(f"({kept})", text)
        return "".join(_literal(part) if n % 2 else self.expand(part, place) for n, part in enumerate(parts))


class _ClaudeDesktop(_Client):
    """It has no variables, so one in `args` may be a shell's. A `${NAME}` that is set is taken for ours."""

    def expand_key(self, key: str, server: Server, place: SourceLocation) -> Any:
        def keep_unset(found: re.Match[str]) -> str:
            return found[0] if self.variables.is_set(found[1]) else _literal(found[0])

        value = super().expand_key(key, server, place)
        unset = partial(re.sub, r"(?<!\$)\$\{(?!CASE_DIR)(\w+)\}", keep_unset)
        return map_leaves(lambda arg: unset(arg) if key == "args" and isinstance(arg, str) else arg, value)


class _ClaudeProject(_Client):
    """`.mcp.json`, whose servers Claude Code limits in the project's settings."""

    def rules(self, name: str) -> Iterator[Rule]:
        yield from super().rules(name)
        for file in "settings.json", "settings.local.json":
            if (path := self.workspace / ".claude" / file).is_file():
                settings = parse_json(read_unicode(path, self.file.place()).strip() or "{}", path).value
                yield from _claude_code_rules(settings, name)


class _ClaudeUser(_Client):
    """`~/.claude.json`, which has the user's servers and those of each project."""

    def entries(self) -> dict[str, tuple[Any, KeyPath]]:
        projects = _mapping(self.file.value, "projects")
        around = (path.as_posix() for path in (self.workspace, *self.workspace.parents))
        project = next((path for path in around if path in projects), "")
        found = self._entries_at("mcpServers") | self._entries_at("projects", project, "mcpServers")
        disabled = _list(_mapping(projects, project).get("disabledMcpServers"))
        return {name: entry for name, entry in found.items() if name not in disabled}


class _Gemini(_Client):
    """Gemini CLI, and Qwen Code, which is built on it."""

    VARIABLE = _Client.VARIABLE + r"|\$([A-Za-z_]\w*)"

    def variable(self, found: re.Match[str], place: SourceLocation) -> str:
        if not found[2]:
            return super().variable(found, place)
        # It leaves an unset one as it is, as in a password with a "$".
        return f"${{{found[2]}}}" if self.variables.is_set(found[2]) else found[0]

    def rules(self, name: str) -> Iterator[Rule]:
        top, mcp = self.file.value, _mapping(self.file.value, "mcp")
        allowed = _list(mcp.get("allowed") or top.get("allowMCPServers")) or [name]
        if name not in allowed or name in _list(mcp.get("excluded")) + _list(top.get("excludeMCPServers")):
            yield "*", False
        for tool in _list(_mapping(top, "tools").get("exclude")) + _list(top.get("excludeTools")):
            for prefix in "", f"{name}__", f"mcp_{name}_":
                yield from ((glob, False) for glob in _globs_after(prefix, str(tool)))
        yield from super().rules(name)


class _Continue(_Client):
    """Its servers are a list, each with its `name`."""

    VARIABLE = _Client.VARIABLE + r"|\$\{\{\s*(secrets|inputs)\.(\w+)\s*\}\}"

    def entries(self) -> dict[str, tuple[Any, KeyPath]]:
        found: dict[str, tuple[Any, KeyPath]] = {}
        for number, server in enumerate(self.file.value["mcpServers"]):
            name, address = _mapping(server).get("name"), ("mcpServers", number)
            if "uses" in _mapping(server) or not isinstance(name, str) or name in found:
                fix = 'give each a "name" of its own, and a "command" or "url" in place of "uses"'
                raise JobError(self.file.place(*address), f"this server cannot be read; {fix}")
            found[name] = server, address
        return found

    def reshape(self, server: Server, place: Locator) -> Server:
        bearer = {"Authorization": f"Bearer {server['apiKey']}"} if server.get("apiKey") else {}
        headers = bearer | _mapping(server, "requestOptions", "headers")
        return server | {"headers": headers} if headers else server

    def variable(self, found: re.Match[str], place: SourceLocation) -> str:
        if not found[2]:
            return super().variable(found, place)
        return f"${{secret:{found[3]}}}" if found[2] == "secrets" else f"${{{found[3]}}}"


class _WithoutVariables(_Client):
    """A client that passes `${NAME}` on as it is."""

    VARIABLE = r"\$\{"

    def variable(self, found: re.Match[str], place: SourceLocation) -> str:
        return _literal(found[0])


class _Codex(_WithoutVariables):
    def reshape(self, server: Server, place: Locator) -> Server:
        if isinstance(server.get("tools"), dict):  # each tool's own settings
            tools = server.pop("tools")
            off = [name for name in tools if _is_false(_mapping(tools, name).get("enabled"))]
            server["exclude"] = _list(server.get("exclude")) + off
        if server.get("bearer_token"):
            server["auth"] = {"token": server["bearer_token"]}
        return server

    def from_variables(self, server: Server, ours: Server, place: Locator) -> None:
        names = [_mapping(one).get("name", one) for one in _list(server.get("env_vars"))]
        if env := self._references({str(name): name for name in names}):
            ours["env"] = env | _mapping(ours, "env")
        if headers := self._references(_mapping(server, "env_http_headers")):
            ours["headers"] = _mapping(ours, "headers") | headers
        if name := server.get("bearer_token_env_var"):
            if not re.fullmatch(r"[^\W\d]\w*", str(name)):  # it may be the token, so it is not quoted
                raise JobError(place("bearer_token_env_var"), "write the name of a variable here")
            ours["auth"] = {"token": f"${{{name}}}"}

    def _references(self, names: dict[str, Any]) -> dict[str, str]:
        """Codex leaves out what is not set."""
        return {key: f"${{{name}}}" for key, name in names.items() if self.variables.is_set(str(name))}


class _OpenCode(_WithoutVariables):
    VARIABLE = r"\$\{|\{(env|file):([^{}]+)\}"

    def reshape(self, server: Server, place: Locator) -> Server | None:
        if server.keys() <= {"enabled"}:  # it only switches on a server of another file
            return None
        if isinstance(command := server.get("command"), list) and command:
            server |= {"command": command[0], "args": command[1:]}
        return server | {"startup_timeout_ms": server.get("timeout")}

    def variable(self, found: re.Match[str], place: SourceLocation) -> str:
        if found[1] == "file":
            return self.file_reference(found[2], place)
        return f"${{{found[2]}}}" if found[1] else _literal(found[0])

    def rules(self, name: str) -> Iterator[Rule]:
        top = self.file.value
        prefix = re.sub(r"[^A-Za-z0-9_-]", "_", name) + "_"
        for settings in top, _mapping(top, "agent", str(top.get("default_agent", "build"))):
            permission = settings.get("permission")
            permissions = {"*": permission} if isinstance(permission, str) else _mapping(permission)
            for pattern, action in (*_mapping(settings, "tools").items(), *permissions.items()):
                offered = _mapping(action).get("*", action) not in ("false", "deny")
                globs = ["*"] if pattern == name else _globs_after(prefix, pattern)
                yield from ((glob, offered) for glob in globs)


class _Zed(_WithoutVariables):
    def reshape(self, server: Server, place: Locator) -> Server | None:
        if command := _mapping(server, "command"):  # its older form
            server |= command | {"command": command.get("path")}
        return server if server.get("command") or server.get("url") else None  # or else it is an extension

    def rules(self, name: str) -> Iterator[Rule]:
        agent = _mapping(self.file.value, "agent") or _mapping(self.file.value, "assistant")
        chosen = str(agent.get("default_profile", "write"))
        if profile := _mapping(agent, "profiles", chosen):
            yield "*", not _is_false(profile.get("enable_all_context_servers", chosen == "write"))
        for tool, offered in _mapping(profile, "context_servers", name, "tools").items():
            yield tool, not _is_false(offered)
        for tool, permission in _mapping(agent, "tool_permissions", "tools").items():
            if _mapping(permission).get("default") == "deny":
                yield from ((glob, False) for glob in _globs_after(f"mcp:{name}:", tool))


_FILE_NAMES = {
    "claude_desktop_config.json": _ClaudeDesktop,
    ".mcp.json": _ClaudeProject,
    "settings.json": _Gemini,
}
_ADDRESSES: dict[KeyPath, type[_Client]] = {
    ("mcp_servers",): _Codex,
    ("context_servers",): _Zed,
    ("mcp", "servers"): _Client,  # VS Code's settings.json
    ("mcp.servers",): _Client,
    ("settings", "mcp", "servers"): _Client,  # and its .code-workspace
    ("mcp",): _OpenCode,
    ("servers",): _Client,
}


def _identify(value: object, path: Path) -> tuple[type[_Client], KeyPath] | None:
    """Whose file this is, and where it has its servers. Its other keys are that client's own settings."""
    top = _mapping(value)
    if path.name == ".claude.json":
        return _ClaudeUser, ("mcpServers",)
    if "mcpServers" in top:
        client = _Continue if isinstance(top["mcpServers"], list) else _FILE_NAMES.get(path.name, _Client)
        return client, ("mcpServers",)
    for address, client in _ADDRESSES.items():
        # The same key could name one of our servers, whose values are not all mappings.
        servers = _mapping(top, *address[:-1]).get(str(address[-1]))
        if isinstance(servers, dict) and all(isinstance(one, dict) for one in servers.values()):
            return client, address
    return None


def is_client_file(value: object, path: Path) -> bool:
    """Whether a file is plainly a client's. One with `servers` may be a job."""
    found = _identify(value, path)
    return found is not None and found[1] != ("servers",)


def client_servers(
    file: Document, path: Path | None, folder: Path, workspace: Path, variables: Variables
) -> Document | None:
    """The servers of a client's file, or None if it is no such file. `path` is None for a part of a job.

    `workspace` stands for the open project, unless the file belongs to one.
    """
    if not (found := _identify(file.value, path or Path())):
        return None
    client, address = found
    if path is None and address == ("mcp",):  # a variant's change to a server of that name
        return None
    workspace = (path and _project_of(Path(os.path.abspath(path)))) or workspace  # noqa: PTH100 (links stay)
    return client(file, address, workspace.absolute(), folder.absolute(), variables).servers()


def _project_of(path: Path) -> Path | None:
    """The project that a file belongs to. Those in the home folder belong to every project."""
    project = next((above.parent for above in path.parents[:2] if above.name in _PROJECT_FOLDERS), None)
    if path.name in _PROJECT_FILES or path.suffix == ".code-workspace":
        project = project or path.parent
    return None if project in (Path.home(), Path.home() / ".config" / "opencode") else project


def _rename_keys(server: Server, place: Locator) -> Server:
    """Rename a client's keys to ours. The rest are dropped, so an `autoApprove` is no consent to write."""
    ours: Server = {}
    for theirs, value in server.items():
        plain = re.sub(r"[-_]", "", theirs.lower())
        key = _KEYS.get(plain, theirs)
        if value in (None, "") or _is_clients_own(key, value):
            continue
        if plain in _UNSUPPORTED and not _is_false(value):
            raise JobError(place(theirs), f'"{theirs}" is not supported; {_UNSUPPORTED[plain]}')
        if key in _START_TIME_UNITS:
            key, value = "start_time", f"{value}{_START_TIME_UNITS[key]}"
        if key == "transport" and isinstance(value, str):
            value = _TRANSPORTS.get(re.sub(r"[-_]", "", value.lower()), value.lower())
        if key == "exclude" and key in ours:
            value = _list(ours[key]) + _list(value)
        if key == "tools" and key in ours:
            raise JobError(place(theirs), "two keys list the tools that are offered; keep one")
        if key not in ServerSpec.model_fields and _LIMITS_TOOLS.match(plain):
            fix = 'write "tools" or "exclude" in its place'
            raise JobError(place(theirs), f'"{theirs}" seems to limit the tools, but is not known; {fix}')
        # A near miss is more likely one of our keys, misspelt, and is left for the schema to refuse.
        if difflib.get_close_matches(key.casefold(), ServerSpec.model_fields, cutoff=0.8):
            ours[key] = value
    return ours


def _is_clients_own(key: str, value: Any) -> bool:
    """Whether a key that resembles one of ours is about the client's own sign-in or confinement."""
    if key == "auth":
        return "CLIENT_ID" in _mapping(value)  # Cursor's
    return key == "oauth" or (key == "sandbox" and isinstance(value, dict))


def _claude_code_rules(settings: Any, name: str) -> Iterator[Rule]:
    denied = _list(_mapping(settings, "permissions").get("deny"))
    if f"mcp__{name}" in denied or name in _list(_mapping(settings).get("disabledMcpjsonServers")):
        yield "*", False
    for pattern in denied:
        yield from ((glob, False) for glob in _globs_after(f"mcp__{name}__", str(pattern)))


def _globs_after(prefix: str, pattern: str) -> list[str]:
    """Globs for a server's tools, from a pattern for their names with the server's prefix."""
    cuts = (n for n in range(len(pattern) + 1) if fnmatchcase(prefix, pattern[:n]))
    globs = (pattern[n - pattern[:n].endswith("*") :] for n in cuts)
    return [glob for glob in dict.fromkeys(globs) if glob]


def _apply_rules(server: Server, rules: Iterable[Rule]) -> bool:
    """Narrow the server's tools, and return whether any is left. Where globs overlap, denial wins."""
    offered, denied = ["*"], list[str]()
    for glob, offers in rules:
        if glob == "*":
            offered, denied = ["*"] if offers else [], []
        elif offers:
            offered += [] if "*" in offered else [glob]
            denied = [one for one in denied if not fnmatchcase(one, glob)]
        else:
            denied.append(glob)
    if offered != ["*"]:
        own = [str(one) for one in _list(server.get("tools", "*"))]
        within = [one for one in offered if any(fnmatchcase(one, other) for other in own)]
        server["tools"] = within + [one for one in own if any(fnmatchcase(one, other) for other in offered)]
    if denied:
        server["exclude"] = _list(server.get("exclude")) + denied
    return server.get("tools") != []
