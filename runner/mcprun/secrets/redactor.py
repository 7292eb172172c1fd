"""Taking secrets out of text, JSON values and streams."""

import copy
import hashlib
import json
import re
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self
from urllib.parse import quote, quote_plus

from pydantic_core import to_json

from mcprun.secrets.credentials import (
    LONG,
    ORDINARY_DATA,
    SCHEME,
    is_credential,
    is_password,
    is_plain_word,
)

REDACTED = "[redacted]"
MIN_HASHED_LENGTH = 12  # a shorter secret could be guessed from its hash

Span = tuple[int, int]

# What stands before a credential. Quotes may be escaped, as in JSON within JSON.
_QUOTE = r"""\\*["'`]"""
_AFTER_NAME = re.compile(
    rf"(?<![\w-])([\w-]++)(?:(?:(?:{_QUOTE})?[ \t]*(?:=>|[=:：>])[ \t]*| is )(?:{_QUOTE})?| {_QUOTE})\Z"
    r"|(?<![\w-])(--[\w-]++) +\Z"
)
_AFTER_SCHEME = re.compile(rf"\b(Bearer |Basic |(?i:password) +|(?i:identified by) {_QUOTE})\Z")
_AFTER_USER = re.compile(r"(://[^/\s:@]*:|https?://)\Z")
_AFTER_SEPARATOR = re.compile(r"(\\[nrt]|%[0-9A-F]{2}|\s-p)\Z")  # which ends in a letter or a digit
_LAST_BEFORE_CREDENTIAL = tuple("=:：>/\"'` \t")
_LOOK_BEHIND = 120
_ARGUMENT_FIELDS = ("arguments", "input")  # where a model's reply has a call's arguments


@dataclass(frozen=True, slots=True)
class SecretHash:
    """Lets another machine find a secret in text without being told it."""

    length: int
    start: int  # 12 bits of a checksum of its first characters, which rule out most places quickly
    digest: str

    @classmethod
    def of(cls, secret: str, salt: str) -> Self:
        digest = hashlib.sha256(f"{salt}\0{secret}".encode(errors="replace")).hexdigest()[:16]
        return cls(len(secret), next(_checksums(secret)), digest)


def _checksums(text: str) -> Iterator[int]:
    """A checksum of the characters at each place in a text."""
    raw, width = text.encode("utf-32-le", "replace"), 4 * LONG
    return (zlib.crc32(raw[at : at + width]) & 0xFFF for at in range(0, len(raw) - width + 1, 4))


class _Replacer:
    """Makes text fit to store: nothing that `spans` finds, and no lone surrogate, which UTF-8 cannot hold."""

    def spans(self, text: str) -> Iterator[Span]:
        """Where the secrets are."""
        return iter(())

    def text(self, text: str) -> str:
        text = _encodable(text)
        return _replace(text, self.spans(text))

    def data(self, value: Any, structure: Collection[str] = ()) -> Any:
        """Redact everything in a JSON-like value.

        Where the value is a protocol's, `structure` names the fields that hold its keywords. Those and all
        field names are then left as they are.
        """
        if isinstance(value, str):
            return self.text(value)
        if isinstance(value, list):
            return [self.data(item, structure) for item in value]
        if not isinstance(value, dict):
            return REDACTED if (0, len(str(value))) in self.spans(str(value)) else value
        if not structure:
            return {self.text(key): self._field(key, item) for key, item in value.items()}
        redacted = {}
        for key, item in value.items():
            is_keyword = key in structure and not isinstance(item, dict)
            redacted[_encodable(key)] = (NO_SECRETS if is_keyword else self._for(key)).data(item, structure)
        return redacted

    def _for(self, field: str) -> "_Replacer":
        """What redacts one field of a protocol."""
        return self

    def _field(self, name: str, value: Any) -> Any:
        return self.data(value)


NO_SECRETS = _Replacer()


class UsedSecrets(_Replacer):
    """Redacts only the secrets that the job uses and that are no plain words, which no row holds."""

    def __init__(self, parent: "UsedSecrets | None" = None) -> None:
        self._parent = parent
        self._spellings: set[str] = set()
        self._hashes: dict[int, set[tuple[SecretHash, str]]] = {}  # by their `start`, each with its salt
        self._kept: set[SecretHash] = set()

    @property
    def spellings(self) -> set[str]:
        return self._spellings | (self._parent.spellings if self._parent else set())

    @property
    def has_hashes(self) -> bool:
        return bool(self._hashes or (self._parent and self._parent.has_hashes))

    def add(self, spellings: set[str]) -> None:
        self._spellings = self._spellings | spellings  # a new set, since another thread may be reading

    def add_hashes(self, hashes: Iterable[SecretHash], salt: str) -> None:
        """Redact these secrets of another machine too."""
        for each in hashes:
            self._hashes[each.start] = self._hashes.get(each.start, set()) | {(each, salt)}

    def keep(self, data: str) -> None:
        """Stop redacting those of another machine's secrets that the job's data holds."""
        self._kept.update([found for _, found in self._find_hashed(data)])

    def spans(self, text: str) -> Iterator[Span]:
        if self._parent:
            yield from self._parent.spans(text)
        for secret in self._spellings:
            if secret in text:
                yield from _spans(secret, text) if len(secret) >= LONG else _word_spans(secret, text)
        if self._hashes:
            yield from ((at, at + found.length) for at, found in self._find_hashed(text))

    def _find_hashed(self, text: str) -> Iterator[tuple[int, SecretHash]]:
        for at, start in enumerate(_checksums(text) if self._hashes else ()):
            for each, salt in self._hashes.get(start, ()):
                if each not in self._kept and SecretHash.of(text[at : at + each.length], salt) == each:
                    yield at, each


class Redactor(_Replacer):
    """Takes every kind of secret out of outside text."""

    def __init__(
        self,
        secrets: Iterable[str] = (),
        *,
        suspected: Iterable[str] = (),
        url_parts: Iterable[tuple[str, str]] = (),
        names: Collection[str] = (),
    ) -> None:
        """Each of `url_parts` is a URL and the part to hide in it. `names` are more names of credentials."""
        self.own = UsedSecrets()
        self._url_parts, self._names = frozenset(url_parts), names
        suspected = set(map(_without_scheme, suspected)) - {""}
        distinct = {each for each in suspected if len(each) >= LONG and not is_plain_word(each)}
        self._suspected = _spellings(each for each in distinct if not ORDINARY_DATA.fullmatch(each))
        self._kept: set[str] = set()  # the suspected ones that the job's data holds; children share it
        self._as_credentials = _spellings(suspected)
        self.add(*secrets)

    @property
    def spellings(self) -> list[str]:
        """What is replaced wherever it stands, even within a word. The longest comes first."""
        every = self.own.spellings | (self._suspected - self._kept)
        return sorted((each for each in every if len(each) >= LONG), key=len, reverse=True)

    @property
    def searched(self) -> set[str]:
        """Every text that it looks for, including those that are replaced only in some places."""
        return self.own.spellings | self._as_credentials | {url for url, _ in self._url_parts}

    def child(self) -> "Redactor":
        """A redactor that has all of this one's secrets, later ones too, and may be given more of its own."""
        child = copy.copy(self)
        child.own = UsedSecrets(self.own)
        return child

    def add(self, *secrets: str) -> None:
        """Redact these too from now on, as secrets that the job uses."""
        bare = set(map(_without_scheme, secrets)) - {""}
        plain = set(filter(is_plain_word, bare))
        self.own.add(_spellings(bare - plain))
        self._as_credentials = self._as_credentials | _spellings(plain)

    def keep(self, data: str) -> None:
        """Treat each suspected secret that the job's own data holds as a plain word from now on."""
        self._kept.update([each for each in self._suspected if each in data])
        self.own.keep(data)

    def hashes(self, salt: str) -> list[SecretHash]:
        return [SecretHash.of(each, salt) for each in self.spellings if len(each) >= MIN_HASHED_LENGTH]

    def spans(self, text: str) -> Iterator[Span]:
        yield from self.own.spans(text)
        for secret in self._as_credentials:
            if secret not in text:
                continue
            if secret in self._suspected and secret not in self._kept:
                yield from _spans(secret, text)
            else:
                yield from (span for span in _word_spans(secret, text) if self._is_credential_at(text, *span))
        for url, part in self._url_parts:
            for start, _ in _spans(url, text):
                yield (at := start + url.rindex(part)), at + len(part)

    def data(self, value: Any, structure: Collection[str] = ()) -> Any:
        """Nearly every reply of a model holds no secret, and one search of it as a whole shows that."""
        if structure and isinstance(value, dict) and not self.own.has_hashes:
            with suppress(ValueError):  # a lone surrogate, or a value that is nested very deeply
                whole = to_json(value)
                if not any(to_json(each)[1:-1] in whole for each in self.searched):
                    return value
        return super().data(value, structure)

    def tail(self, text: str) -> str:
        """Redact text whose start is lost, so that it may begin in the middle of a secret."""
        return self.text(text)[max(map(len, self.searched), default=0) :]

    def _is_credential_at(self, text: str, start: int, end: int) -> bool:
        before, after = text[max(0, start - _LOOK_BEHIND) : start], text[end : end + 1]
        if not before.endswith(_LAST_BEFORE_CREDENTIAL):  # spares most words the searches below
            return False
        if _AFTER_SCHEME.search(before) or (after == "@" and _AFTER_USER.search(before)):
            return True
        named = _AFTER_NAME.search(before)
        return bool(named and self._names_credential(named[1] or named[2]))

    def _names_credential(self, name: str) -> bool:
        if name.lstrip("-").casefold() in self._names or is_password(name):
            return True
        return is_credential(name, surely=not name.isupper())  # a variable's name, as `.env` has it

    def _for(self, field: str) -> _Replacer:
        return self.own if field in _ARGUMENT_FIELDS else self

    def _field(self, name: str, value: Any) -> Any:
        is_secret = isinstance(value, str) and value in self._as_credentials and value not in self._kept
        return REDACTED if is_secret and self._names_credential(name) else self.data(value)


def _replace(text: str, spans: Iterable[Span]) -> str:
    # Secrets that overlap share a mark. To replace one would leave a part of the other.
    kept, done = [], 0
    for start, end in sorted(spans):
        if start >= done:
            kept.append(text[done:start])
        done = max(done, end)
    return REDACTED.join([*kept, text[done:]]) if kept else text


def _spans(secret: str, text: str) -> Iterator[Span]:
    at = -1
    while (at := text.find(secret, at + 1)) >= 0:
        yield at, at + len(secret)


def _word_spans(secret: str, text: str) -> Iterator[Span]:
    """Where a secret stands and is not a part of a longer word or number."""

    def joined(pair: str) -> bool:
        return len(pair) == 2 and pair.isascii() and pair.isalnum()

    for start, end in _spans(secret, text):
        before = text[max(0, start - 3) : start]
        begins_word = not joined(before[-1:] + secret[0]) or _AFTER_SEPARATOR.search(before)
        if begins_word and not joined(text[end - 1 : end + 1]):
            yield start, end


def _encodable(text: str) -> str:
    if text.isascii() or (encodable := text.encode("utf-8", "replace").decode()) == text:
        return text  # itself, since a cell knows its decimal mark
    return encodable


def _without_scheme(secret: str) -> str:
    return re.sub(f"^{SCHEME}", "", secret.strip())


def _spellings(secrets: Iterable[str]) -> set[str]:
    """Each secret as it is, and as a server may echo it inside JSON or a URL."""
    spellings: set[str] = set()
    for secret in secrets:
        escaped = json.dumps(secret)[1:-1]
        spellings |= {
            secret,
            escaped,
            escaped.replace("/", "\\/"),
            json.dumps(secret, ensure_ascii=False)[1:-1],
            quote(secret, errors="replace"),
            quote_plus(secret, errors="replace"),
        }
    return {each for each in spellings if each not in REDACTED}


def hidden_parts(redacted: str, original: str) -> tuple[str, ...] | None:
    """What each mark in a redacted text stands for, or None if the original does not fit it."""
    first, *rest = re.split(re.escape(REDACTED), redacted, flags=re.IGNORECASE)  # a key may be in upper case
    if not rest:
        return () if redacted == original else None
    if not (original.startswith(first) and original.endswith(rest[-1])):
        return None
    parts, at, stop = [], len(first), len(original) - len(rest[-1])
    for literal in rest[:-1]:
        if (found := original.find(literal, at + 1, stop)) < 0:
            return None
        parts.append(original[at:found])
        at = found + len(literal)
    return (*parts, original[at:stop]) if at < stop else None


class StreamRedactor:
    """Redacts text that arrives in pieces, among which a secret may be split."""

    def __init__(self, redactor: Redactor, on_text: Callable[[str], None]) -> None:
        self._redactor, self._secrets, self._on_text = redactor, redactor.searched, on_text
        self._shown = ""  # the end of what has been passed on, which tells whether a word is a credential
        self._buffer = ""

    def add(self, piece: str) -> None:
        """Passes text on, and buffers only what may yet turn out to be a secret."""
        text = self._buffer = self._buffer + _encodable(piece)
        self._pass_on(next((n for n in range(len(text)) if self._starts_secret(text, n)), len(text)))

    def finish(self, answer: str) -> None:
        """Passes on the buffer, or the whole answer if the endpoint did not stream it."""
        if self._shown or self._buffer:
            self._pass_on(len(self._buffer))
        elif answer:
            self._on_text(answer)

    def _pass_on(self, cut: int) -> None:
        offset = len(self._shown)
        found = self._redactor.spans(self._shown + self._buffer)
        spans = sorted((start - offset, end - offset) for start, end in found if start >= offset)
        # The end of a whole secret may look like the start of one, and the cut must not part it.
        for start, end in reversed(spans):
            if start < cut < end:
                cut = start
        if ready := self._buffer[:cut]:
            self._shown, self._buffer = (self._shown + ready)[-_LOOK_BEHIND:], self._buffer[cut:]
            self._on_text(_replace(ready, (span for span in spans if span[1] <= cut)))

    def _starts_secret(self, text: str, start: int) -> bool:
        """A whole secret at the end counts too, since the next character may show it to be another word."""
        return any(len(text) - start <= len(each) and each.startswith(text[start:]) for each in self._secrets)
