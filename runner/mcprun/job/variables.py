"""`${VAR}` from the environment and `.env`, and the form of each value that may be stored."""

import os
import re
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

from mcprun.errors import JobError, Locator, SourceLocation
from mcprun.job.spec.server import CASE_DIR, PROCESS_KEYS
from mcprun.parsing.documents import KeyPath
from mcprun.parsing.env_file import find_dotenv, read_dotenv, read_env_file
from mcprun.parsing.files import read_unicode
from mcprun.parsing.values import UnquotedScalar, map_leaves
from mcprun.secrets import LONG, REDACTED, SecretFinder, is_credential, is_plain_word

# Other clients' files also give ${secret:NAME}, ${file:PATH} and ${dotenv:NAME:PATH}. A run stores these as
# they are, so that it reads them again, and knows them for secrets, wherever it goes on.
_SOURCED = r"secret:\w+|file:(?!-)[^{}]+|dotenv:(?!-)[^{}]+"
REFERENCE = re.compile(rf"\$\$\{{|\$\{{(?:({_SOURCED}|\w+)(?::-([^{{}}]*))?\}})?")
_KEYED_BY_TOOL = (("servers", "writes"), ("servers", "describe"), ("servers", "stand_in"))
_CASE_DIR = re.compile(r"(?<!\$)\$\{CASE_DIR\}")


def takes_variables(address: KeyPath) -> bool:
    return address[:1] in (("model",), ("servers",), ("vars",)) or address[:3:2] == ("tasks", "model")


def listed_secrets(job: dict[str, Any], place: Locator) -> list[str]:
    listed = job.get("secrets", [])
    names = listed if isinstance(listed, list) else [listed]
    if not all(isinstance(name, str) and re.fullmatch(r"[\w.-]+", name) for name in names):
        raise JobError(place("secrets"), '"secrets" is a list of bare names, such as [SHOP_PIN, X-Tenant]')
    return names


def _escape_case_dir(leaf: Any) -> Any:
    return _CASE_DIR.sub(r"$\g<0>", leaf) if isinstance(leaf, str) and _CASE_DIR.search(leaf) else leaf


class Variables:
    """Fills in references, and collects each secret that it meets on the way."""

    def __init__(self, folder: Path, listed: Collection[str], *, remote: bool = False) -> None:
        """With `remote`, the model and servers run on another machine, so their secrets may be unset."""
        self.remote, self._folder = remote, folder
        dotenv = read_dotenv(folder)
        self._values = dotenv.values | dict(os.environ)
        self._errors = {name: error for name, error in dotenv.errors.items() if name not in os.environ}
        self.finder = SecretFinder(listed)
        self.secrets = self.finder.used
        self.looked_up: dict[str, str | None] = {}
        # A server may read .env itself, or a tool may show the file.
        for name, value in dotenv.values.items():
            self.finder.collect(name, value, used=False)
            if "mcp" in f"{name} {value}".casefold():  # another job's server
                self.finder.collect_url(value)
        for name in listed:
            if name in self._values:
                self.finder.collect(name, self._values[name])

    def resolve(self, value: Any, place: Locator, address: KeyPath, name: str = "") -> tuple[Any, Any]:
        """A value with its references filled in, and the form to store, which keeps those to secrets."""
        if isinstance(value, dict):
            if address[:-1] == ("servers",) and value.get("sandbox"):  # each case fills that one in
                value = value | {
                    key: map_leaves(_escape_case_dir, value[key]) for key in value.keys() & PROCESS_KEYS
                }
            # There the keys name servers, tools or parameters, and not the values under them.
            named = address != ("servers",) and address[:3:2] not in _KEYED_BY_TOOL
            pairs = {
                key: self.resolve(value[key], place, (*address, key), key if named else "") for key in value
            }
            return {key: pairs[key][0] for key in pairs}, {key: pairs[key][1] for key in pairs}
        if isinstance(value, list):
            # An option names the argument after it.
            names = [name, *(item if re.fullmatch(r"--?[\w-]+", str(item)) else name for item in value)]
            items = [self.resolve(item, place, (*address, n), names[n]) for n, item in enumerate(value)]
            return [pair[0] for pair in items], [pair[1] for pair in items]
        if not isinstance(value, str):
            return value, value
        for_workers = self.remote and address[0] not in ("notify", "ping", "vars")
        fill = self._fill_for_workers if for_workers else self._fill
        filled, stored = fill(value, place(*address), name, address)
        # Within { } a reference must be quoted, so there quotes do not mean that it is text.
        bare = isinstance(value, UnquotedScalar) or REFERENCE.fullmatch(value)
        return (UnquotedScalar(filled), UnquotedScalar(stored)) if bare else (filled, stored)

    def filled(self, written: object) -> str:
        """Text with its references filled in. It is empty if one is not set, which `resolve` will report."""
        with suppress(JobError):
            return str(self.resolve(written, lambda *_: SourceLocation(Path()), ("model",))[0])
        return ""

    def _fill_for_workers(
        self, written: str, place: SourceLocation, name: str, address: KeyPath
    ) -> tuple[str, str]:
        """Fill in a value that only workers use. Its secrets may be unset, and do not count as looked up."""
        needed_here = set(self.looked_up)
        self._set_placeholders(written, name)
        filled, stored = self._fill(written, place, name, address)
        kept = {found[1].removeprefix("secret:") for found in REFERENCE.finditer(stored) if found[1]}
        for secret in kept - needed_here:
            self.looked_up.pop(secret, None)
        return filled, stored

    def is_set(self, name: str) -> bool:
        """Whether a variable has a value, for a setting that is left out without one."""
        if self.remote and is_credential(name, surely=True):  # the workers have it
            return True
        self.looked_up[name] = self._values.get(name)
        return bool(self.looked_up[name])

    def references_to(self, env_file: Path, named_at: SourceLocation) -> dict[str, str]:
        """A reference to each variable of a file in the form of `.env`, by its name."""
        return {name: f"${{dotenv:{name}:{env_file}}}" for name in read_env_file(env_file, named_at).values}

    def unread_dotenv(self, place: SourceLocation) -> str:
        """The end of a message about an unset variable, if a base or shared file has a `.env` of its own."""
        other = find_dotenv(place.file.resolve().parent)
        if not other or other == find_dotenv(self._folder):
            return ""
        fix = f"if it is set there, link or copy that file into {self._folder}"
        return f"; this job does not read {other}, so {fix}"

    def _set_placeholders(self, written: str, name: str) -> None:
        """Give a value to each unset variable that would be a secret, so that the job is stored alike."""
        for found in REFERENCE.finditer(written):
            if (variable := found[1]) and found[2] is None and variable not in self._values:
                whole_url = found[0] == written and name.casefold().endswith("url")
                placeholder = f"{'https://' if whole_url else ''}unset-0-{variable}.invalid"
                within = self.finder.find(name, written.replace(found[0], placeholder))
                if self.finder.find(variable, placeholder) or any(placeholder in secret for secret in within):
                    self._values[variable] = placeholder

    def _fill(self, written: str, place: SourceLocation, name: str, address: KeyPath) -> tuple[str, str]:
        if name == "api_key" and re.fullmatch(r"\$[A-Z_][A-Z0-9_]*", written):
            raise JobError(place, f"write a variable with braces: ${{{written[1:]}}}")
        filled = REFERENCE.sub(lambda found: self._lookup(found, place), written)
        if filled.startswith(CASE_DIR):  # a path, even under a name such as SSH_KEY
            name = ""
        secrets = self.finder.collect(name, filled, in_vars=address[0] == "vars")
        url_parts: set[str] = set()
        if address[0] != "vars" and (address[-1] == "base_url" or address[2:3] in (("url",), ("args",))):
            values = [self._lookup(found, place) for found in REFERENCE.finditer(written)]
            url_parts = self.finder.collect_url(filled, values, is_server=address[2:] == ("url",))

        def kept(found: re.Match[str]) -> str:
            value = self._lookup(found, place)
            if ":" in (found[1] or ""):
                return found[0]
            if not (found[1] and value):
                return value.replace("${", "$${")
            holders = {secret for secret in secrets if value in secret}
            if len(value) >= LONG and holders & self.secrets:
                self.secrets.add(value)
            is_secret = value in self.finder.find(found[1], value) or (
                value in self.secrets and not is_plain_word(value)
            )
            return f"${{{found[1]}}}" if holders or is_secret else value.replace("${", "$${")

        stored = REFERENCE.sub(kept, written)
        for secret in sorted(secrets, key=len, reverse=True):
            stored = stored.replace(secret, REDACTED)
        for part in url_parts:
            stored = re.sub(rf"(?<=[^/][/=]){re.escape(part)}(?![^/?&#\s])", REDACTED, stored)
        return filled, stored

    def _lookup(self, found: re.Match[str], place: SourceLocation) -> str:
        if found[0] == "$${":
            return "${"
        name, default = found.groups()
        if name is None:
            fix = 'write a variable as ${NAME} or ${NAME:-default}, and a plain "${" as "$${"'
            raise JobError(place, fix)
        if ":" not in name:
            return self._variable(name, default, place)
        source, _, rest = name.partition(":")
        if name in self._values and rest not in self._values:  # a placeholder
            return self._values[name]
        if source == "dotenv":
            variable, _, file = rest.partition(":")
            return self._from_env_file(variable, file, place)
        value = (
            read_unicode(Path(rest), place).strip() if source == "file" else self._variable(rest, None, place)
        )
        self.finder.collect("secret", value)
        return value

    def _from_env_file(self, name: str, file: str, place: SourceLocation) -> str:
        dotenv = read_env_file(Path(file), place)
        if name in dotenv.errors:
            raise dotenv.errors[name]
        if name not in dotenv.values:
            raise JobError(place, f"the variable {name} is not set in {file}; put it there")
        self.finder.collect(name, dotenv.values[name])
        return dotenv.values[name]

    def _variable(self, name: str, default: str | None, place: SourceLocation) -> str:
        if name in self._errors:
            raise self._errors[name]
        value = self.looked_up[name] = self._values.get(name)
        if not value and default is not None:
            value = default
        if value is None:
            fix = f"export it, put it in .env beside the job, or give a default: ${{{name}:-value}}"
            if name.startswith("INPUT_"):
                fix = "it answers an editor's ${input:…}, so export it, or set it in .env beside the job"
            fix += self.unread_dotenv(place)
            if name == "CASE_DIR":
                fix = 'it is set in the "args", "env" and "cwd" of a server that has a "sandbox"'
            raise JobError(place, f"the variable {name} is not set; {fix}")
        self.finder.collect(name, value)
        return value
