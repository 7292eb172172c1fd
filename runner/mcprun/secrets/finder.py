"""Finding the secrets among the values of a job and its `.env`."""

import re
from collections.abc import Iterable
from urllib.parse import unquote

from mcprun.secrets.credentials import (
    LONG,
    MIN_LENGTH,
    ORDINARY_DATA,
    embedded_secrets,
    is_certain_name,
    is_credential,
    is_password,
    is_plain_word,
    is_token,
)
from mcprun.secrets.redactor import Redactor

_URL = re.compile(r"https?://(?:[^/\s@]*@)?([^/\s?#]+)(/[^\s?#]*)")
_QUERY_PARAMETER = re.compile(r"[?&]([^\s=&#]+=([^\s&#]+))")
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)


class SecretFinder:
    """Sorts the values of a job and its `.env` into used secrets, suspected ones, and the rest."""

    def __init__(self, listed: Iterable[str]) -> None:
        """`listed` has the names under the job's `secrets`."""
        self._listed = {name.casefold() for name in listed}
        self.used: set[str] = set()
        self.suspected: set[str] = set()
        self._url_parts: set[tuple[str, str]] = set()
        self.seen_names: set[str] = set()
        self.plain_listed: dict[str, None] = {}  # the listed names whose values are plain words

    def find(self, name: str, value: str, *, in_vars: bool = False) -> dict[str, bool]:
        """The secrets in a named value, each with whether it is certainly one."""

        def is_secret(name: str) -> bool:
            self.seen_names.add(name.lstrip("-").casefold())
            # `vars` are there to go into prompts, and their "key" or "signature" is seldom a credential.
            return self._is_listed(name) or is_credential(name, surely=in_vars)

        candidates = list(embedded_secrets(value, is_secret))
        candidates += [(name, value)] if is_secret(name) and value else []
        found: dict[str, bool] = {}
        for label, secret in candidates:
            declared = self._is_listed(label) or is_password(label)
            if in_vars and len(secret) < LONG and not declared:  # such as token: BTC
                continue
            if declared or is_certain_name(label):
                found[secret] = True
            elif not ORDINARY_DATA.fullmatch(secret):
                found[secret] = found.get(secret, False) or is_token(secret)
        return found

    def collect(self, name: str, value: str, *, in_vars: bool = False, used: bool = True) -> set[str]:
        """Remember the secrets in a named value, and return them."""
        found = self.find(name, value, in_vars=in_vars)
        for secret, certain in found.items():
            (self.used if certain and used else self.suspected).add(secret)
        if self._is_listed(name) and value and is_plain_word(value):
            self.plain_listed[name] = None
        return set(found)

    def collect_url(self, text: str, variables: Iterable[str] = (), *, is_server: bool = False) -> set[str]:
        """Remember the parts of a URL's path and query that may be its key, and return them.

        Such a part may also be the id of an account, so most are hidden only within this URL.
        `variables` are the values that a server's URL was filled in with.
        """
        found: set[str] = set()
        for host, path in _URL.findall(text):
            path = path.rstrip("/")
            for part in path.split("/"):
                from_variable = len(part) > MIN_LENGTH and any(
                    part in value or (len(value) > MIN_LENGTH and value in part) for value in variables
                )
                if is_token(part) or (is_server and from_variable):
                    found.add(part)
                    # A server's error may quote the path alone, which is distinct enough with two parts.
                    self._url_parts.add((path if path.count("/") > 1 else host + path, part))
                if is_server and is_token(part):
                    (self.suspected if _UUID.fullmatch(part) else self.used).update((part, unquote(part)))
        for parameter, value in _QUERY_PARAMETER.findall(text if "://" in text else ""):
            if is_token(value):  # whatever its name, such as the "code" of an Azure function
                found.add(value)
                self._url_parts.add((parameter, value))
        return found

    def redactor(self) -> Redactor:
        return Redactor(self.used, suspected=self.suspected, url_parts=self._url_parts, names=self._listed)

    def _is_listed(self, name: str) -> bool:
        return name.lstrip("-").casefold() in self._listed
