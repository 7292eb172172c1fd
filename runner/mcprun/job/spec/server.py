"""The schema of one of a job's `servers`."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import BeforeValidator, Field, model_validator

from mcprun.errors import InvalidKeyError
from mcprun.job.spec.fields import Duration, OneOrMany, Section, Values, check_header
from mcprun.network import is_loopback, is_url
from mcprun.parsing.files import resolve_path

CASE_DIR = "${CASE_DIR}"  # stands for a case's copy of a sandbox
LAUNCH_KEYS = ("command", "module", "script", "url", "listing")
PROCESS_KEYS = ("args", "env", "cwd")
SCRIPT_SUFFIXES = (".py", ".js", ".mjs", ".cjs")
URL_KEYS = ("headers", "transport", "auth")
_WriteRules = Literal["ask", "allow", "deny"] | dict[str, str]
_CLIENT = {"client_id", "client_secret", "issuer", "scopes"}
_AUTH_KEYS = {  # type → the keys that it needs, and the others that it takes
    "bearer": (["token"], set()),
    "client_credentials": (["client_id", "issuer"], _CLIENT | {"private_key", "algorithm"}),
    "cross_app": (
        ["client_id", "issuer", "id_token", "idp_token_url"],
        _CLIENT | {"idp_client_id", "idp_client_secret"},
    ),
    "oauth": ([], _CLIENT | {"redirect_uri", "client_metadata_url"}),
}
_IMPLIED_TYPES = {
    "token": "bearer",
    "id_token": "cross_app",
    "client_secret": "client_credentials",
    "private_key": "client_credentials",
}


def local_path(folder: Path, written: str) -> Path:
    """A path that may have been written on Windows."""
    return resolve_path(folder, written.replace("\\", "/"))


def _write_rules(value: object) -> object:
    if isinstance(value, list) and all(isinstance(glob, str) for glob in value):
        return dict.fromkeys(value, "true")
    if isinstance(value, dict) and all(isinstance(condition, str) for condition in value.values()):
        return value
    if value in ("ask", "allow", "deny"):
        return str(value)
    raise ValueError("write ask, allow, deny, a list of tools, or a mapping of tools to conditions")


def _read_rules(value: object) -> object:
    rules: dict[object, object] = {}
    for item in value if isinstance(value, list) else [value]:
        if not isinstance(item, str | dict):
            raise ValueError("write a list of tools, or a mapping of tools to conditions")
        rules |= {item: "true"} if isinstance(item, str) else item
    for glob, rule in rules.items():
        if str(glob).startswith("!") and rule != "true":
            raise ValueError(f'"{glob}" takes no condition; remove the "!", and say which calls only read')
    return rules


_ReadRules = Annotated[
    dict[str, str],
    BeforeValidator(
        _read_rules, json_schema_input_type=str | dict[str, str | bool] | list[str | dict[str, str | bool]]
    ),
]


def _error_condition(value: object) -> object:
    if str(value).lower() == "true":
        raise ValueError("every call would fail; write a condition or false, or remove it for the default")
    return "false" if str(value).lower() == "false" else value


_ErrorCondition = Annotated[str | None, BeforeValidator(_error_condition, json_schema_input_type=str | bool)]


def _check_url(key: str, text: str | None) -> None:
    if text is not None and (not is_url(text) or re.search(r"[\x00-\x20\x7f]", text)):
        raise InvalidKeyError(key, f'"{key}" is not a URL; write it like https://example.com/path')


class AuthSpec(Section):
    """How to sign in to a server."""

    type: Literal["bearer", "client_credentials", "cross_app", "oauth"] = Field(
        "oauth", description="The way to sign in. It follows from the other keys."
    )
    token: str | None = Field(None, description="A fixed bearer token.")
    issuer: str | None = Field(None, description="The authorization server that the client belongs to.")
    client_id: str | None = Field(None, description="The id of a client that is registered with the issuer.")
    client_secret: str | None = Field(None, description="That client's secret.")
    private_key: str | None = Field(None, description="In place of the secret: a PEM key to sign with.")
    algorithm: str = Field("RS256", description="The JWT algorithm of private_key.")
    scopes: OneOrMany[str] | None = Field(None, description="The scopes to ask for.")
    redirect_uri: str | None = Field(None, description="The loopback address registered for the client.")
    client_metadata_url: str | None = Field(None, description="A client ID metadata document of your own.")
    id_token: str | None = Field(None, description="A user's ID token from a company's identity provider.")
    idp_token_url: str | None = Field(None, description="The token endpoint of that identity provider.")
    idp_client_id: str | None = Field(None, description="The client that the ID token was issued to.")
    idp_client_secret: str | None = Field(None, description="That client's secret.")

    @classmethod
    def expand_shorthand(cls, value: Any) -> Any:
        if value == "oauth":
            return {}
        if not isinstance(value, dict):
            raise ValueError("write oauth, {token: …}, or {issuer: …, client_id: …, client_secret: …}")
        implied = [kind for key, kind in _IMPLIED_TYPES.items() if key in value]
        return {"type": implied[0]} | value if implied else value

    @model_validator(mode="after")
    def _fits_its_type(self) -> Self:
        needed, optional = _AUTH_KEYS[self.type]
        for key in sorted(self.model_fields_set - {"type", *needed, *optional}):
            fix = 'remove it, or set "type"'
            raise InvalidKeyError(key, f'"{key}" does not go with the type {self.type}; {fix}')
        for key in [*needed, *(["client_id", "issuer"] if self.client_id or self.client_secret else [])]:
            if not getattr(self, key):
                raise InvalidKeyError(key, f'"{key}" is missing or empty; {self.type} needs it')
        if self.type == "client_credentials" and bool(self.client_secret) == bool(self.private_key):
            raise ValueError('give either "client_secret" or "private_key"')
        for key in "issuer", "redirect_uri", "client_metadata_url", "idp_token_url":
            _check_url(key, getattr(self, key))
        idp = urlsplit(self.idp_token_url or "")
        if idp.scheme == "http" and not is_loopback(idp.hostname or ""):
            problem = 'the ID token would travel unencrypted; begin "idp_token_url" with https'
            raise InvalidKeyError("idp_token_url", problem)
        check_header("token", "token", self.token or "")
        return self


class DescriptionOverride(Section):
    """What the model is told about a tool, in place of the server's own description."""

    shorthand_key = "description"
    description: str | None = Field(None, description="The tool's description.")
    params: dict[str, str] = Field({}, description="A parameter's name → its description.")


class ServerSpec(Section):
    """An MCP server: how to start or reach it, and what it may do."""

    command: str | None = Field(None, description="The program, which speaks MCP over stdio.")
    module: str | None = Field(
        None, description="In place of `command`: a module to run on mcp-run's own Python."
    )
    script: str | None = Field(
        None,
        description="In place of `command`: a `.js` file to run on node, or a `.py` file to run on the "
        "`.venv` beside it, else on mcp-run's own Python.",
    )
    listing: str | None = Field(
        None,
        description="In place of `command`: a file saved by `tools --json`, for "
        "[`choice_only` tasks](expectations.md#with-no-server).",
    )
    args: list[str] = Field([], description="The program's arguments.")
    env: dict[str, str] = Field(
        {},
        description="Its variables. It inherits only `HOME`, `LOGNAME`, `PATH`, `SHELL`, `TERM` and `USER`.",
    )
    cwd: str = Field(
        ".",
        description="Its working directory, from the job file's folder, also for a server from a shared "
        "file.",
    )
    url: str | None = Field(None, description="In place of `command`: a Streamable HTTP or SSE server.")
    transport: Literal["http", "sse"] | None = Field(
        None, description="`http` or `sse`. By default `sse` where the URL's path ends in `/sse`."
    )
    headers: dict[str, str] = Field({}, description="HTTP headers to send with each request.")
    auth: AuthSpec | None = Field(
        None, description="How to [sign in](sign-in.md): a bearer token, client credentials, or `oauth`."
    )
    mode: Literal["auto", "legacy", "2026-07-28"] = Field(
        "auto",
        description="`auto`, `legacy` or `2026-07-28`. Use `legacy` for a server that takes 10 s to "
        "ignore the first request.",
    )
    start_time: Duration = Field(
        60.0, description="How long it may take to come up and list its tools, or to answer a probe."
    )
    tools: OneOrMany[str] = Field(["*"], description="Globs: the tools that the model is offered.")
    exclude: OneOrMany[str] = Field([], description="Globs: the tools that the model is not offered.")
    read_only: _ReadRules = Field(
        {},
        description='Globs: tools that change nothing, besides those that the server marks so. `"!glob"` '
        "withdraws a mark. Also tool → a [condition](sql.md) on `args`, for a tool that reads and writes.",
    )
    repeatable: OneOrMany[str] = Field([], description="Globs: writes that are safe to send twice.")
    allow_repeats: OneOrMany[str] = Field(
        [], description="Globs: writes that a case may make again with no approval, such as a click."
    )
    writes: Annotated[_WriteRules, BeforeValidator(_write_rules)] = Field(
        "ask",
        description="Which [writes](#writes) may be sent: `ask`, `allow`, `deny`, a list, or tool → a "
        "condition on `args`, `row` and `calls`.",
    )
    error_if: _ErrorCondition = Field(
        None,
        description="A condition on `result` and `data` that makes a call a [failed one](#failed-calls). By "
        "default, a result that is plainly only an error. `false` trusts `isError` alone.",
    )
    describe: dict[str, DescriptionOverride] = Field(
        {},
        description="Tool → the description that the model gets, or `{description, params: {name: text}}`.",
    )
    instances: Literal["shared", "per_case"] = Field(
        "shared",
        description="`shared`, or `per_case` for a process or HTTP session that no other case uses. If "
        "that ends after a call, so does its case.",
    )
    sandbox: str | None = Field(
        None,
        min_length=1,
        description="A folder that is [copied for each case](sandbox.md). `${CASE_DIR}` names the copy. Each "
        "case gets its own instance, whose writes are really sent, in `test` too.",
    )
    stand_in: Values = Field(
        {},
        description="Tool → the [result](sandbox.md#stand-in-results) that a faked write returns in `test`.",
    )
    max_parallel: int | None = Field(
        None, ge=1, description="The most calls that it gets at once, over all cases and instances."
    )
    cache: Duration | None = Field(None, description="How long equal read-only calls share a result.")
    elicitation: Literal["refuse", "defaults"] = Field(
        "refuse",
        description="`refuse` a form that the server sends, or accept it with its `defaults` where each "
        "required field has one. A confirmation with no fields is then accepted too.",
    )

    @model_validator(mode="after")
    def _check_launch_keys(self) -> Self:
        if sum(bool(getattr(self, key)) for key in LAUNCH_KEYS) != 1:
            raise ValueError('give one of "command", "module", "script", "url" and "listing"')
        for key in sorted(self.model_fields_set & {"instances", "sandbox"}) if self.listing else ():
            raise InvalidKeyError(key, f'"{key}" is for a server that runs, and this is a listing; remove it')
        for key in PROCESS_KEYS if self.url else URL_KEYS:
            if getattr(self, key) not in (None, ".", [], {}):
                kind = "a program, and this server has a url" if self.url else "a server with a url"
                raise InvalidKeyError(key, f'"{key}" is for {kind}; remove it')
        _check_url("url", self.url or None)
        for name, value in self.headers.items():
            check_header("headers", name, value)
        if self.auth and self._has_credentials:
            raise InvalidKeyError("auth", 'the url or "headers" has credentials too; keep those or "auth"')
        return self

    @model_validator(mode="after")
    def _check_sandbox(self) -> Self:
        if not self.sandbox:
            return self
        if self.url:
            problem = "a server with a url cannot be started on a copy"
            raise InvalidKeyError("sandbox", f'{problem}; remove "sandbox", or start it with "command"')
        if not any(CASE_DIR in text for text in (*self.args, *self.env.values(), self.cwd)):
            problem = f'the server would not work on the copy; use {CASE_DIR} in its "args", "env" or "cwd"'
            raise InvalidKeyError("sandbox", problem)
        if CASE_DIR in self.cwd and not self.cwd.startswith(CASE_DIR):
            raise InvalidKeyError("cwd", f'{CASE_DIR} is a full path; begin "cwd" with it')
        if "instances" in self.model_fields_set and self.instances == "shared":
            raise InvalidKeyError("instances", 'with a sandbox each case has its own; remove "instances"')
        writes = self.writes if "writes" in self.model_fields_set else "allow"
        return self.model_copy(update={"instances": "per_case", "writes": writes})

    @property
    def _has_credentials(self) -> bool:
        """Whether the URL or the headers say what the Authorization header is."""
        return "authorization" in map(str.lower, self.headers) or "@" in urlsplit(self.url or "").netloc

    @property
    def takes_login(self) -> bool:
        """Whether it uses the tokens that `mcp-run login` stores."""
        return self.auth.type == "oauth" if self.auth else bool(self.url) and not self._has_credentials
