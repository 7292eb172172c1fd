"""Which values are secrets, and taking them out of text as it enters."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import quote, quote_plus, unquote

MARK = "[redacted]"
SHORTEST = 8  # a shorter value would match ordinary text

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_CREDENTIAL = re.compile(
    r".*(secret|password|passwd|passphrase|token|credentials?|(api|access|app|secret|private)keys?)"
    r"|key|auth|authorization|bearer|cookie|jwt|pass|pat|pwd|sig|signature"
)
# TOKEN_FILE and AUTH_URL say where a credential is; SORT_KEY and PROJECT_KEY open no lock.
_ABOUT_ONE = re.compile(
    r"file|path|dir|url|uri|endpoint|host|name|type|mode|method|header|limit|count|rate|id|user(name)?|column"
)
_OTHER_KEYS = re.compile(r"sort|primary|foreign|partition|project|issue|space|cache|public|row|group|object")
_URL_PASSWORD = re.compile(r"://[^/\s:@]*:([^/\s]+)@")
_URL_PARAMETER = re.compile(r"[?&;]([\w.-]+)=([^&;#\s]+)")
_SCHEME = re.compile(r"^(bearer|basic|token)\s+", re.IGNORECASE)


def is_credential(name: str) -> bool:
    """Whether a variable, header, option or URL parameter is named like a credential."""
    words = [word.lower() for word in _WORD.findall(name)]
    if not words or _ABOUT_ONE.fullmatch(words[-1]) or name == "PWD":
        return False
    if "key" in words and (words[-1] != "key" or any(map(_OTHER_KEYS.fullmatch, words))):
        words = "_".join(words).replace("api_key", "apikey").split("_")
        words = [word for word in words if word != "key"]
    return any(map(_CREDENTIAL.fullmatch, words))


def in_urls(text: str, listed: Iterable[str] = ()) -> Iterator[str]:
    """The passwords and credential parameters of any URLs in the text, as written and decoded."""
    found = _URL_PASSWORD.findall(text)
    found += [value for name, value in _URL_PARAMETER.findall(text) if name in listed or is_credential(name)]
    for value in found:
        yield from (value, unquote(value))


class Redactor:
    """Makes outside text fit to store: no secret, and no lone surrogate, which UTF-8 cannot hold."""

    def __init__(self, secrets: Iterable[str] = ()) -> None:
        bare = {_SCHEME.sub("", secret.strip()) for secret in secrets}
        spellings = {
            spelling for secret in bare if len(secret) >= SHORTEST for spelling in _spellings(secret)
        }
        self._secrets = sorted(spellings, key=len, reverse=True)  # one may hold another

    def text(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, MARK)
        return text if text.isascii() else text.encode("utf-8", "replace").decode()

    def tail(self, text: str) -> str:
        """Redact text whose start is lost, so that it may begin in the middle of a secret."""
        return self.text(text)[len(self._secrets[0]) if self._secrets else 0 :]

    def data(self, value: Any) -> Any:
        """Redact everything in a JSON-like value."""
        if isinstance(value, str):
            return self.text(value)
        if isinstance(value, dict):
            return {self.text(key): self.data(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.data(item) for item in value]
        return MARK if self._secrets and str(value) in self._secrets else value


def _spellings(secret: str) -> set[str]:
    """A server that echoes a secret often does so inside JSON or a URL."""
    escaped = json.dumps(secret)[1:-1]
    return {
        secret,
        escaped,
        escaped.replace("/", "\\/"),
        json.dumps(secret, ensure_ascii=False)[1:-1],
        quote(secret, errors="replace"),
        quote_plus(secret, errors="replace"),
    }
