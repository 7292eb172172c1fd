"""`${VAR}` from the environment and `.env`, and finding the secrets among a job's values."""

import io
import os
import re
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

from dotenv.parser import parse_stream

from mcprun.job.errors import JobError, Place
from mcprun.job.scalars import Bare
from mcprun.job.yamlfile import read_utf8
from mcprun.secrets import MARK, in_urls, is_credential

_REFERENCE = re.compile(r"\$\$\{|\$\{(?:(\w+)(?::-([^{}]*))?\})?")


class Variables:
    """Fills in references, and collects each secret that it meets on the way."""

    def __init__(self, folder: Path, listed: Collection[str]) -> None:
        self._listed = listed
        dotenv = _read_dotenv(folder)
        self._values = dotenv | dict(os.environ)
        self._written: dict[str, str] = {}  # a resolved value → the text with its references
        self.secrets: set[str] = set()
        # A server may read .env itself, or a tool may show the file.
        for name, value in [*dotenv.items(), *((name, self._values.get(name, "")) for name in listed)]:
            self._note(name, value)

    def resolve(self, value: Any, place: Callable[..., Place | str], *address: str | int) -> Any:
        """Fill in every reference within a value."""
        if isinstance(value, dict):
            return {key: self.resolve(item, place, *address, key) for key, item in value.items()}
        if isinstance(value, list):
            return [self.resolve(item, place, *address, n) for n, item in enumerate(value)]
        if not isinstance(value, str):
            return value
        text = _REFERENCE.sub(lambda found: self._lookup(found, place(*address)), value)
        if text != value:
            self._written[text] = value
        return Bare(text) if isinstance(value, Bare) else text

    def conceal(self, value: Any, name: str = "") -> Any:
        """Collect the secrets within a resolved value, and return it with references in their place."""
        if isinstance(value, dict):
            named = name not in ("servers", "writes")  # these keys name servers and tools, not values
            return {key: self.conceal(item, key if named else "") for key, item in value.items()}
        if isinstance(value, list):
            options = [item if re.fullmatch(r"--?[\w-]+", str(item)) else name for item in value]
            return [self.conceal(item, option) for item, option in zip(value, [name, *options], strict=False)]
        if not isinstance(value, str):
            return value
        # An argument may name its own value: --token=…, API_KEY=… or "Authorization: …".
        pair = re.fullmatch(r"(-*([\w-]+)(?:=|: ?))(?!//)(.+)", value, re.DOTALL)
        if self._note(name, value):
            return self._references(value, whole=True) or MARK
        if pair and self._note(pair[2], pair[3]):
            return self._references(value, whole=True) or pair[1] + MARK
        shown = self._references(value, whole=False) or value
        for secret in in_urls(value, self._listed):
            shown = re.sub(rf"(?<=[:=]){re.escape(secret)}(?=[@&;#\s]|$)", MARK, shown)
        return value if shown == value else shown

    def _references(self, value: str, *, whole: bool) -> str:
        """The value as written, with only harmless variables filled in. `whole`: none is harmless."""

        def one(found: re.Match[str]) -> str:
            filled = self._lookup(found, "")
            if whole and found[1]:
                self.secrets.add(filled)
            return f"${{{found[1]}}}" if filled and filled in self.secrets else filled

        return _REFERENCE.sub(one, self._written.get(value, ""))

    def _note(self, name: str, value: str) -> bool:
        """Collect the secrets in a named value, and say whether all of it is one."""
        self.secrets.update(in_urls(value, self._listed))
        if secret := bool(value) and (name in self._listed or is_credential(name)):
            self.secrets.add(value)
        return secret

    def _lookup(self, found: re.Match[str], place: Place | str) -> str:
        if found[0] == "$${":
            return "${"
        name, default = found.groups()
        if name is None:
            raise JobError(
                place, 'write a variable as ${NAME} or ${NAME:-default}, and a plain "${" as "$${"'
            )
        value = self._values.get(name)
        if not value and default is not None:
            value = default
        if value is None:
            fix = f"export it, put it in .env beside the job, or give a default: ${{{name}:-value}}"
            raise JobError(place, f"the variable {name} is not set; {fix}")
        self._note(name, value)
        return value


def _read_dotenv(folder: Path) -> dict[str, str]:
    """The `.env` beside the job, else the nearest above it within its git repository."""
    folders = [folder, *folder.parents]
    top = next((n for n, above in enumerate(folders) if (above / ".git").exists()), 0)
    path = next((above / ".env" for above in folders[: top + 1] if (above / ".env").is_file()), None)
    if path is None:
        return {}
    values = {}
    # dotenv_values() would pass over a line that it cannot read, and the job would then use a default.
    for line in parse_stream(io.StringIO(read_utf8(path, Place(path)))):
        if line.error or (line.key and line.value is None):
            text = line.original.string
            number = line.original.line + text[: -len(text.lstrip())].count("\n")
            raise JobError(Place(path, number), "cannot read this line; write it as NAME=value")
        if line.key:
            values[line.key] = line.value or ""
    return values
