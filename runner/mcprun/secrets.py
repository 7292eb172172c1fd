"""Which values are secrets, and taking them out of text as it enters."""

import base64
import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any
from urllib.parse import quote, quote_plus, unquote, unquote_to_bytes
from weakref import WeakSet

REDACTED = "[redacted]"
MIN_SECRET_LENGTH = 8  # a shorter value would match ordinary text

# These are searched for in a name spelled as lower_case_words.
_CREDENTIAL_NAME = re.compile(
    r"(secret|password|passwd|passphrase|token|credential|authorization)(?![a-z])"
    r"|(secrets|passwords|credentials|api_tokens)$|(api|access|auth|app|private)_?keys?(?![a-z])"
    r"|密码|密钥|秘钥|令牌|口令"
)
_LIKELY_CREDENTIAL_NAME = re.compile(
    r"(^|_)(auth(_header)?|bearer|cookies?|jwt|(db)?pass|pat|pwd?|sig|signature|webhook(_url)?|key)$"
    r"|(?<!^)_key_"
)
# TOKEN_FILE and TOKEN_URL say where a credential is, and SORT_KEY is not one.
_NOT_A_CREDENTIAL_NAME = re.compile(
    r"_(file|path|dir|uri|(?<!webhook_)url|endpoint|host|name|type|mode|method|limit|count|user(name)?|column)$"
    r"|(^|_)(sort|primary|foreign|partition|issue|cache|public|row|group|object)_key(_|$)|^no_|^pwd$"
)
_SCHEME = r"(?i:bearer|basic|token)\s+"
_IN_URL = re.compile(r"://[^/\s:@]*:(?!\d+/)(\S+)@|https?://([^/\s:@]+)@")
_BEARER = re.compile(r"\bBearer ([\w.~+/=-]*\d[\w.~+/=-]*)")
# name=value, "name": "value" and --name value. It only looks ahead, since --env=NAME=value holds two.
_NAME = re.compile(r"""(?<![\w-])(?=((--[\w-]++) ++|([\w-]++)["']?(?:=|: *+)(?!//))[^\s&;])""")
_VALUE = re.compile(rf""""([^"]+)"|'([^']+)'|((?:{_SCHEME})?[^\s"'&;]+)""")
_PLAIN_WORD = re.compile(r"[A-Za-z][a-z]{,13}|[A-Z]{,14}|[0-9]{,12}")


def is_credential(name: str, *, surely: bool = False) -> bool:
    """Whether something is named like a credential. `surely` leaves out words with other common meanings."""
    spelled = re.sub(r"[\W\d_]+|(?<=[a-z])(?=[A-Z])", "_", name).strip("_").lower()
    if _NOT_A_CREDENTIAL_NAME.search(spelled):
        return False
    return bool(_CREDENTIAL_NAME.search(spelled) or (not surely and _LIKELY_CREDENTIAL_NAME.search(spelled)))


def is_plain_word(secret: str) -> bool:
    """Whether a secret is searched for though it is a word or a number, which data may hold by chance."""
    return len(secret) >= MIN_SECRET_LENGTH and bool(_PLAIN_WORD.fullmatch(secret))


def embedded_secrets(text: str, is_secret: Callable[[str], bool]) -> Iterator[str]:
    """The secrets within a longer value, such as a URL, a command line, JSON or a connection string."""
    # Each word is cut at its last @, or the search would run on to its end from every URL in it.
    urls = (word[: word.rfind("@") + 1] for word in text.split())
    found = ["".join(groups) for url in urls for groups in _IN_URL.findall(url)] + _BEARER.findall(text)
    for name in _NAME.finditer(text):
        if is_secret(name[2] or name[3]) and (given := _VALUE.match(text, name.end(1))):
            found.append("".join(given.groups("")))
    for value in found:
        yield from (value, unquote(value))
    if credentials := basic_credentials(text):
        yield credentials


def basic_credentials(url: str) -> str:
    """A URL's user and password, as a Basic header holds them."""
    found = re.match(r"https?://([^/\s:@]++):?([^/\s]*)@", url)
    return base64.b64encode(unquote_to_bytes(f"{found[1]}:{found[2]}")).decode() if found else ""


class Redactor:
    """Makes outside text fit to store: no secret, and no lone surrogate, which UTF-8 cannot hold."""

    def __init__(self, secrets: Iterable[str] = ()) -> None:
        self.spellings: list[str] = []  # the longest first
        self._children: WeakSet[Redactor] = WeakSet()
        self.add(*secrets)

    def child(self) -> "Redactor":
        """A redactor that has all of this one's secrets, later ones too, and may be given more of its own."""
        child = Redactor()
        child.spellings = self.spellings
        self._children.add(child)
        return child

    def add(self, *secrets: str) -> None:
        """Redacts these too from now on."""
        bare = {re.sub(f"^{_SCHEME}", "", secret.strip()) for secret in secrets}
        new = {each for secret in bare if len(secret) >= MIN_SECRET_LENGTH for each in _spellings(secret)}
        spellings = {each for each in new if each not in REDACTED}.union(self.spellings)
        self.spellings = sorted(spellings, key=len, reverse=True)
        for child in self._children:
            child.add(*secrets)

    def text(self, text: str) -> str:
        text = _encodable(text)
        found = [secret for secret in self.spellings if secret in text]
        if not found:
            return text
        # Secrets that overlap share a mark. To replace one would leave a part of the other.
        kept, done = [], 0
        for start, end in sorted(span for secret in found for span in _spans(secret, text)):
            if start >= done:
                kept.append(text[done:start])
            done = max(done, end)
        return REDACTED.join([*kept, text[done:]])

    def tail(self, text: str) -> str:
        """Redact text whose start is lost, so that it may begin in the middle of a secret."""
        return self.text(text)[len(self.spellings[0]) if self.spellings else 0 :]

    def data(self, value: Any, structure: Collection[str] = ()) -> Any:
        """Redact everything in a JSON-like value.

        A password may be a plain word such as "function". Where the value is a protocol's, `structure`
        names the fields that hold its keywords. Those and all field names are then left as they are.
        """
        if isinstance(value, str):
            return self.text(value)
        if isinstance(value, list):
            return [self.data(item, structure) for item in value]
        if not isinstance(value, dict):
            return REDACTED if self.spellings and str(value) in self.spellings else value
        if not structure:
            return {self.text(key): self.data(item) for key, item in value.items()}
        redacted = {}
        for key, item in value.items():
            is_keyword = key in structure and not isinstance(item, dict)
            redacted[_encodable(key)] = (_NO_SECRETS if is_keyword else self).data(item, structure)
        return redacted


def _spans(secret: str, text: str) -> Iterator[tuple[int, int]]:
    at = -1
    while (at := text.find(secret, at + 1)) >= 0:
        yield at, at + len(secret)


def _encodable(text: str) -> str:
    return text if text.isascii() else text.encode("utf-8", "replace").decode()


def _spellings(secret: str) -> set[str]:
    """A secret as it is, and as a server may echo it inside JSON or a URL."""
    escaped = json.dumps(secret)[1:-1]
    return {
        secret,
        escaped,
        escaped.replace("/", "\\/"),
        json.dumps(secret, ensure_ascii=False)[1:-1],
        quote(secret, errors="replace"),
        quote_plus(secret, errors="replace"),
    }


_NO_SECRETS = Redactor()


class StreamRedactor:
    """Redacts text that arrives in pieces, among which a secret may be split."""

    def __init__(self, redactor: Redactor, on_text: Callable[[str], None]) -> None:
        self._redact, self._secrets, self._on_text = redactor.text, redactor.spellings, on_text
        self._buffer = ""
        self._started = False

    def add(self, piece: str) -> None:
        """Passes text on, and buffers only what may yet turn out to be a secret."""
        self._started |= bool(piece)
        text = self._buffer = self._buffer + _encodable(piece)
        cut = next((n for n in range(len(text)) if self._starts_secret(text, n)), len(text))
        ready = self._redact(text[:cut])
        # The end of a whole secret may look like the start of one, and the cut must not part it.
        if ready and ready + self._redact(text[cut:]) == self._redact(text):
            self._buffer = text[cut:]
            self._on_text(ready)

    def finish(self, answer: str) -> None:
        """Passes on the buffer, or the whole answer if the endpoint did not stream it."""
        if rest := self._redact(self._buffer) if self._started else answer:
            self._on_text(rest)

    def _starts_secret(self, text: str, start: int) -> bool:
        return any(len(text) - start < len(each) and each.startswith(text[start:]) for each in self._secrets)
