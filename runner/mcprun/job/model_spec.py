"""The schema of a job's `model`."""

import re
from pathlib import Path
from typing import Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import (
    Field,
    model_validator,
)

from mcprun.job.fields import BadKey, Section, Values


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
