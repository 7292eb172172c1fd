"""Telling a credential by its name, by its looks, or by its place in a URL or a command line."""

import base64
import re
from collections.abc import Callable, Iterator
from urllib.parse import unquote, unquote_to_bytes

MIN_LENGTH = 5  # a shorter value is treated as a plain word
LONG = 8  # a shorter secret is found only as a whole word, since it may be a part of a longer one

# These are searched for in a name spelled as lower_case_words.
_PASSWORD = r"password|passwd|passphrase|(?<![a-z])(db)?(pass|pwd?)|密码|口令"
_CREDENTIAL_NAME = re.compile(
    r"(secret|password|passwd|passphrase|token|credential|authorization)(?![a-z])"
    r"|(secrets|passwords|credentials|api_tokens)$|(api|access|auth|app|private)_?keys?(?![a-z])"
    r"|密码|密钥|秘钥|令牌|口令"
)
_LIKELY_CREDENTIAL_NAME = re.compile(
    r"(^|_)(auth(_header)?|bearer|cookies?|jwt|(db)?pass|pat|pwd?|sig|signature|webhook(_url)?|key)$"
    r"|(?<!^)_key_"
)
# The last word of a name says what its value is, unless that word only tells one environment from another.
_CERTAIN_NAME = re.compile(
    rf"({_PASSWORD}|secret|token|credential|authorization|(api|access|auth|app|private|secret)_?key|密钥|秘钥|令牌)s?"
    r"(_(prod|production|live|staging|dev|test|old|new|admin|ro|rw))?$"
)
# TOKEN_FILE and TOKEN_AUDIENCE say something about a credential, and SORT_KEY is not one.
_NOT_A_CREDENTIAL_NAME = re.compile(
    r"_(file|path|dir|uri|(?<!webhook_)url|endpoint|host|name|type|mode|method|limit|count|user(name)?|column"
    r"|audience|issuer|scopes?|prefix|suffix|region|bucket|expires(_at|_in|_on)?|expiry|expiration|ttl"
    r"|length|algorithm|format|version)$"
    r"|(^|_)(sort|primary|foreign|partition|issue|cache|public|row|group|object)_key(_|$)|^no_|^pwd$"
)
SCHEME = r"(?i:bearer|basic|token)\s+"
_IN_URL = re.compile(r"://[^/\s:@]*:(?!\d+/)(\S+)@|https?://([^/\s:@]+)@")
_BEARER = re.compile(r"\bBearer ([\w.~+/=-]*\d[\w.~+/=-]*)")
# name=value, "name": "value" and --name value. It only looks ahead, since --env=NAME=value holds two.
_NAME = re.compile(r"""(?<![\w-])(?=((--[\w-]++) ++|([\w-]++)["']?(?:=|: *+)(?!//))[^\s&;])""")
_VALUE = re.compile(rf""""([^"]+)"|'([^']+)'|((?:{SCHEME})?[^\s"'&;]+)""")
ORDINARY_DATA = re.compile(
    r"\d{4}-\d\d(-\d\d([T ][\d:.+Z-]+)?)?"  # a date
    r"|([a-z0-9._+-]+@)?([a-z][a-z-]*\d{,3}\.)+[a-z]{2,12}(:\d+)?"  # a host, a mail address or a file's name
    r"|[a-z0-9_.~-]*(/[a-z0-9_.-]{,15})+"  # a path
)


def _spell(name: str) -> str:
    return re.sub(r"[\W\d_]+|(?<=[a-z])(?=[A-Z])", "_", name).strip("_").lower()


def is_credential(name: str, *, surely: bool = False) -> bool:
    """Whether something is named like a credential. `surely` leaves out words with other common meanings."""
    spelled = _spell(name)
    if _NOT_A_CREDENTIAL_NAME.search(spelled):
        return False
    return bool(_CREDENTIAL_NAME.search(spelled) or (not surely and _LIKELY_CREDENTIAL_NAME.search(spelled)))


def is_certain_name(name: str) -> bool:
    """Whether a name's last word says that its value is a secret, whatever that value looks like."""
    return bool(_CERTAIN_NAME.search(_spell(name)))


def is_password(name: str) -> bool:
    return bool(re.search(rf"({_PASSWORD})$", _spell(name)))


def is_plain_word(value: str) -> bool:
    """Whether data may well hold a value by chance: it is a word or a number, or it is very short."""
    if len(value) < MIN_LENGTH or re.fullmatch(r"[0-9]{1,12}([.,][0-9]{1,2})?", value):
        return True
    cased_as_a_word = value in (value.lower(), value.upper(), value.capitalize())
    unpronounceable = re.search(r"[b-df-hj-np-tv-xz]{6}", value.lower())
    return value.isalpha() and len(value) <= 14 and cased_as_a_word and not unpronounceable


def is_token(value: str) -> bool:
    """Whether a value looks generated, as a name such as gpt-4o-mini-2024-07-18 does not."""
    parts = re.findall(r"[A-Za-z0-9]{8,}", value)
    generated = (
        len(re.findall(r"[0-9]", part)) > 4 or len(re.findall(r"[0-9]+|[a-z]+", part)) > 4 for part in parts
    )
    return len(value) >= 16 and any(generated)


def embedded_secrets(text: str, is_secret: Callable[[str], bool]) -> Iterator[tuple[str, str]]:
    """The name and value of each secret within a URL, a command line, JSON or a connection string."""
    # Each word is cut at its last @, or the search would run on to its end from every URL in it.
    urls = (word[: word.rfind("@") + 1] for word in text.split())
    found = [("password", "".join(groups)) for url in urls for groups in _IN_URL.findall(url)]
    found += [("token", token) for token in _BEARER.findall(text)]
    for name in _NAME.finditer(text):
        if is_secret(name[2] or name[3]) and (given := _VALUE.match(text, name.end(1))):
            found.append((name[2] or name[3], "".join(given.groups(""))))
    for label, value in found:
        yield from ((label, value), (label, unquote(value)))
    if credentials := basic_credentials(text):
        yield "authorization", credentials


def basic_credentials(url: str) -> str:
    """A URL's user and password, as a Basic header holds them."""
    found = re.match(r"https?://([^/\s:@]++):?([^/\s]*)@", url)
    return base64.b64encode(unquote_to_bytes(f"{found[1]}:{found[2]}")).decode() if found else ""
