"""The job file's schema. Scalars arrive as text, and each field converts what it needs."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)

from mcprun.job.errors import suggestion
from mcprun.job.periods import Unit
from mcprun.job.scalars import seconds, typed

T = TypeVar("T")
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
UNRENDERED = {"unrendered": True}  # the validation context of a file whose templates are still text


class BadKey(ValueError):
    """A mistake that is one key's, found while looking at the whole mapping."""

    def __init__(self, key: str, problem: str) -> None:
        super().__init__(problem)
        self.key = key


def _listed(value: object) -> object:
    return value if isinstance(value, list) else [value]


def _text(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, int | float) else value


def _name(name: str) -> str:
    if not re.fullmatch(r"[\w-]+", name):
        raise ValueError(f'"{name}" cannot be an id; use letters, digits, "_" and "-"')
    return name


def _pattern(pattern: str) -> str:
    try:
        re.compile(pattern)
    except (re.error, OverflowError) as error:
        raise ValueError(f'"{pattern}" is not a regular expression: {error}; escape it with "\\"') from None
    return pattern


def _unless_template(value: object, validate: ValidatorFunctionWrapHandler, info: ValidationInfo) -> object:
    """A template's type is known only once it is rendered, and it is validated then."""
    waits = info.context == UNRENDERED and isinstance(value, str) and re.search(r"{[{%]", value)
    return value if waits else validate(value)


Duration = Annotated[float, BeforeValidator(seconds)]
Values = Annotated[dict[str, Any], BeforeValidator(typed)]
Text = Annotated[str, BeforeValidator(_text)]
Several = Annotated[list[T], BeforeValidator(_listed)]
Templated = Annotated[T, WrapValidator(_unless_template)]


class Section(BaseModel):
    """A mapping in the file. A key that it does not know is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @classmethod
    def spell_out(cls, value: Any) -> Any:
        """Turn a short form into the mapping that it stands for."""
        return value

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, value: Any) -> Any:
        value = cls.spell_out(value)
        for key in value if isinstance(value, dict) else ():
            if key not in cls.model_fields:
                raise BadKey(key, f'unknown key "{key}"; {suggestion(key, cls.model_fields)}')
        return value


class Limits(Section):
    tool_calls: int = Field(25, ge=0)
    time: Duration = 300.0
    tool_time: Duration = 60.0
    result_chars: int = Field(50_000, ge=1)

    def over(self, base: Self) -> Self:
        return base.model_copy(update=self.model_dump(exclude_unset=True))


def _is_url(text: str) -> bool:
    try:
        url = urlsplit(text)
        return url.scheme in ("http", "https") and bool(url.hostname) and url.port != 0
    except ValueError:  # its message may quote a password
        return False


class ModelSpec(Section):
    name: str = Field(min_length=1)
    base_url: str | None = None
    api_key: str | None = None
    api: Literal["chat"] = "chat"
    headers: dict[str, str] = {}
    params: Values = {}

    @classmethod
    def spell_out(cls, value: Any) -> Any:
        return {"name": value} if isinstance(value, str) else value

    @property
    def local(self) -> bool:
        return self.base_url is None

    @property
    def gguf(self) -> Path | None:
        return Path(self.name.removeprefix("local:")) if self.local and self.name != "local" else None

    @model_validator(mode="after")
    def _reachable(self) -> Self:
        if self.base_url is None:
            if not re.fullmatch(r"local(:.+)?", self.name):
                choices = "local, local:FILE.gguf, or a mapping with name and base_url"
                raise ValueError(f'"{self.name}" has no base_url; write {choices}')
        elif not _is_url(self.base_url):
            raise BadKey("base_url", "base_url is not a URL; write it like https://example.com/v1")
        for name, value in {**self.headers, "api_key": self.api_key or ""}.items():
            if not re.fullmatch(r"[A-Za-z0-9_.-]+", name) or not re.fullmatch(r"[ -~]*", value.strip()):
                problem = f'"{name}" cannot be sent as a header; keep it to one line of ASCII'
                raise BadKey("api_key" if name == "api_key" else "headers", problem)
        if taken := self.params.keys() & {"model", "messages", "tools", "stream"}:
            raise BadKey("params", f'"{min(taken)}" is set by mcp-run; remove it from params')
        return self


def _write_rules(value: object) -> object:
    if isinstance(value, list) and all(isinstance(glob, str) for glob in value):
        return dict.fromkeys(value, "true")
    if isinstance(value, dict) and all(isinstance(condition, str) for condition in value.values()):
        return value
    if value in ("ask", "allow", "deny"):
        return str(value)
    raise ValueError("write ask, allow, deny, a list of tools, or a mapping of tools to conditions")


class ServerSpec(Section):
    command: str | None = None
    module: str | None = None
    args: list[str] = []
    env: dict[str, str] = {}
    cwd: str = "."
    mode: Literal["auto", "legacy", "2026-07-28"] = "auto"
    start_time: Duration = 60.0
    tools: Several[str] = ["*"]
    exclude: Several[str] = []
    read_only: Several[str] = []
    repeatable: Several[str] = []
    writes: Annotated[Literal["ask", "allow", "deny"] | dict[str, str], BeforeValidator(_write_rules)] = "ask"

    @model_validator(mode="after")
    def _one_way_to_start(self) -> Self:
        if bool(self.command) == bool(self.module):
            raise ValueError('give either "command" or "module"')
        return self


class Each(Section):
    """Where a task's rows come from. `rows` holds an inline list."""

    file: str | None = None
    rows: Annotated[list[Any] | None, BeforeValidator(typed)] = None
    encoding: str | None = None
    allow_empty: bool = False

    @classmethod
    def spell_out(cls, value: Any) -> Any:
        if isinstance(value, dict):
            return value
        return {"rows": value} if isinstance(value, list) else {"file": value}

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.file is None) == (self.rows is None):
            raise ValueError("name a file of rows, or list the rows here")
        return self


class ExpectedCall(Section):
    tool: Text | None
    args: Templated[Values] = {}

    @classmethod
    def spell_out(cls, value: Any) -> Any:
        return {"tool": value} if isinstance(value, str) else value


class Grounded(Section):
    allow: Templated[Several[Text]] = []


def _switch(value: object) -> object:
    on = value if isinstance(value, dict) else _BOOLEANS.get(str(value).lower())
    if on is None:
        raise ValueError("write true, false, or {allow: [...]}")
    return {} if on is True else None if on is False else on


class Expect(Section):
    calls: Templated[Several[ExpectedCall]] = []
    in_order: Templated[bool] = False
    never: Templated[Several[Text]] = []
    max_calls: Templated[Annotated[int, Field(ge=0)] | None] = None
    contains: Templated[Several[Text]] = []
    not_contains: Templated[Several[Text]] = []
    matches: Templated[Several[Templated[Annotated[Text, AfterValidator(_pattern)]]]] = []
    equals: Text | None = None
    that: Several[str] = []
    grounded: Templated[Annotated[Grounded | None, BeforeValidator(_switch)]] = None

    @model_validator(mode="after")
    def _can_fail(self) -> Self:
        if "equals" in self.model_fields_set and self.equals is None:
            raise BadKey("equals", '"equals" has no value; give it text, or remove it')
        if self.in_order is True and "calls" not in self.model_fields_set:
            raise BadKey("in_order", '"in_order" is about "calls"; add those, or remove it')
        if "calls" in self.model_fields_set and not self.calls:
            # An empty list reads as "nothing was called", and would otherwise always hold.
            return self.model_copy(update={"calls": [ExpectedCall(tool=None)]})
        return self


class TaskSpec(Section):
    id: Annotated[str, AfterValidator(_name)]
    prompt: str = Field(min_length=1)
    each: Each | None = None
    key: str | None = None
    needs: Several[str] = []
    when: str | None = None
    partial: bool = False
    expect: Expect | None = None
    allow_empty: bool = False
    allow_tool_errors: bool = False
    servers: Several[str] | None = None
    tools: Several[str] | None = None
    model: ModelSpec | None = None
    system: str | None = None
    limits: Limits | None = None

    @model_validator(mode="after")
    def _key_has_rows(self) -> Self:
        if self.key is not None and self.each is None:
            raise BadKey("key", '"key" names rows, and this task has none; add "each" or remove "key"')
        return self


class OutputSpec(Section):
    template: str
    path: str
    partial: bool = False


class JobSpec(Section):
    name: str | None = None
    model: ModelSpec
    servers: dict[str, ServerSpec] = {}
    concurrency: int = Field(8, ge=1)
    limits: Limits = Field(default_factory=Limits)
    system: str = ""
    vars: Values = {}
    period: Unit | None = None
    timezone: str | None = None
    secrets: Several[str] = []
    outputs: list[OutputSpec] = []
    tasks: list[TaskSpec] = Field(min_length=1)
