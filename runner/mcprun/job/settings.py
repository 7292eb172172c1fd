"""The settings of a stored job, in the form in which those of two runs are compared."""

from functools import cached_property
from typing import Any

from mcprun.job.identity import Addresses, server_addresses
from mcprun.job.spec.model import ModelSpec
from mcprun.parsing.values import parse_json_as_text

_FALSE = ("none", "false", "no", "n", "off", "f", "0")  # as the schema reads a flag
_NO_EFFECT_ON_REPLIES = ("api_key", "batch", "price", "rate", "stream")


class JobSettings:
    """Reads a job as a run has stored it. It holds no secret, so a rotated one is no change."""

    def __init__(self, stored: str) -> None:
        self._job: dict[str, Any] = parse_json_as_text(stored)
        self._tasks: dict[str, dict[str, Any]] = {str(task["id"]): task for task in self._job["tasks"]}
        self.vars: dict[str, Any] = self._job.get("vars") or {}
        self._stored = stored

    @cached_property
    def addresses(self) -> Addresses:
        return server_addresses(self._stored)

    @property
    def tasks(self) -> set[str]:
        return set(self._tasks)

    @property
    def once_tasks(self) -> set[str]:
        return {id for id, task in self._tasks.items() if str(task.get("once")).lower() not in _FALSE}

    def task(self, id: str) -> dict[str, Any]:
        return self._tasks.get(id, {})

    def is_choice_only(self, task: str) -> bool:
        return str(self.task(task).get("choice_only")).lower() not in _FALSE

    def server(self, name: str) -> dict[str, Any]:
        return dict(self._job.get("servers", {}).get(name, {}))

    def read_conditions(self, server: str) -> dict[str, str]:
        """A glob of tools → when such a call only reads."""
        written = self.server(server).get("read_only")
        parts = (
            part for part in (written if isinstance(written, list) else [written]) if isinstance(part, dict)
        )
        return {
            glob: str(rule) for part in parts for glob, rule in part.items() if str(rule).lower() != "true"
        }

    def system(self, task: str) -> str | None:
        """A task's system prompt as it is written, if that is as text."""
        written = self.task(task).get("system", self._job.get("system", ""))
        return written if isinstance(written, str) else None

    def model(self, task: str) -> dict[str, Any]:
        model = ModelSpec.expand_shorthand(self.task(task).get("model") or self._job.get("model") or {})
        return {key: value for key, value in model.items() if key not in _NO_EFFECT_ON_REPLIES}
