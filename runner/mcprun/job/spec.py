"""The job file's schema."""

import re
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    model_validator,
)

from mcprun.job.fields import BadKey, Duration, Section, Several, Templated, Text, Values
from mcprun.job.model_spec import ModelSpec
from mcprun.job.periods import Unit
from mcprun.job.scalars import typed
from mcprun.job.server_spec import ServerSpec

_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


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


class Limits(Section):
    tool_calls: int = Field(25, ge=0)
    time: Duration = 300.0
    tool_time: Duration = 60.0
    result_chars: int = Field(50_000, ge=1)

    def over(self, base: Self) -> Self:
        return base.model_copy(update=self.model_dump(exclude_unset=True))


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
