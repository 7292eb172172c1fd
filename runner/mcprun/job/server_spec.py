"""The schema of one of a job's `servers`."""

from typing import Annotated, Literal, Self

from pydantic import (
    BeforeValidator,
    model_validator,
)

from mcprun.job.fields import Duration, Section, Several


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
