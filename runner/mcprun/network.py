"""The rules that hold for a model's endpoint and a server alike: proxies, keepalive, waits and sizes."""

import random
import socket
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from ipaddress import ip_address, ip_network
from ssl import SSLContext
from urllib.parse import SplitResult, urlsplit
from urllib.request import getproxies

MAX_MESSAGE_BYTES = 128 << 20  # bytes
MAX_VALUES = 2_000_000  # once it is parsed, each takes up to a hundred times its bytes
MAX_PAUSE = 60.0  # seconds before another attempt; Azure has asked for a day

_SLICE = 1 << 20
# A silent peer is asked after 30 s whether it is still there, and is given up after three tries 10 s apart.
# macOS calls the first of these TCP_KEEPALIVE.
_KEEPALIVE = {"TCP_KEEPIDLE": 30, "TCP_KEEPALIVE": 30, "TCP_KEEPINTVL": 10, "TCP_KEEPCNT": 3}


def keepalive_socket(address: tuple[int, int, int, str, object]) -> socket.socket:
    """A socket for an entry from `getaddrinfo`, on which a connection that has died without a word fails."""
    opened = socket.socket(*address[:3])
    opened.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    for name, value in _KEEPALIVE.items():
        with suppress(AttributeError, OSError):  # each system has only some of them
            opened.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
    return opened


def is_loopback(host: str) -> bool:
    """Whether a host is this machine, which is never reached through a proxy."""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The seconds that a reply asks the client to wait."""
    after = headers.get("retry-after", "")
    with suppress(ValueError):
        return max(0.0, float(headers.get("retry-after-ms", "")) / 1000)
    with suppress(ValueError):
        return max(0.0, float(after))
    with suppress(ValueError):
        return max(0.0, parsedate_to_datetime(after).timestamp() - time.time())
    return None


def backoff(attempt: int, asked_for: float | None = None) -> float:
    """Seconds to wait after a failed attempt, counted from 1. Jitter spreads the cases out."""
    wait = 0.25 * 2.0 ** (attempt - 1) if asked_for is None else max(0.0, asked_for)
    return round(min(MAX_PAUSE, wait * random.uniform(1, 1.5)), 3)


def http_setup_problem(error: Exception) -> str:
    """Says that no HTTP client could be made. The error's text is left out, as it may quote a password."""
    settings = "HTTPS_PROXY, HTTP_PROXY, ALL_PROXY and SSL_CERT_FILE"
    return f"cannot set up HTTP ({type(error).__name__}); check {settings}"


def proxy_for(url: SplitResult) -> str | None:
    """The proxy that the environment sets for a URL. Raises `ValueError` for one that cannot be used."""
    proxies = getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    exempt = (_exempts(rule.strip(), url) for rule in proxies.get("no", "").split(","))
    if not proxy or is_loopback(url.hostname or "") or any(exempt):
        return None
    proxy = proxy if "://" in proxy else f"http://{proxy}"
    if not is_url(proxy):
        raise ValueError("only an HTTP proxy can be used")
    return proxy


def proxy_and_trust(url: SplitResult) -> tuple[str | None, SSLContext | bool]:
    """aiohttp's `proxy` and `ssl` for a URL. Raises `ValueError` or `OSError` for a bad setting."""
    import httpx2

    proxy = proxy_for(url)
    return proxy, httpx2.create_ssl_context() if url.scheme == "https" or proxy else True


def _exempts(rule: str, url: SplitResult) -> bool:
    host = url.hostname or ""
    with suppress(ValueError):
        return ip_address(host) in ip_network(rule, strict=False)
    with suppress(ValueError):  # a rule that cannot be read exempts nothing
        parts = urlsplit(rule if "://" in rule else f"all://{rule}")
        name = parts.hostname or ""
        named = name in ("*", host) or host.endswith("." + name.removeprefix("*").removeprefix("."))
        return bool(name) and named and parts.scheme in ("all", url.scheme) and parts.port in (None, url.port)
    return False


def exceeded_size_limit(message: bytes | bytearray) -> str | None:
    """What a message has too much of, found without parsing it."""
    if len(message) > MAX_MESSAGE_BYTES:
        return f"over {MAX_MESSAGE_BYTES >> 20} MB"
    if len(message) <= MAX_VALUES or _count_values(message) <= MAX_VALUES:
        return None
    unescaped, values, in_text = message.replace(b"\\\\", b"").replace(b'\\"', b""), 0, 0
    for start in range(0, len(unescaped), _SLICE):
        parts = unescaped[start : start + _SLICE].split(b'"')
        values += _count_values(b"".join(parts[in_text::2]))
        if values > MAX_VALUES:
            return f"over {MAX_VALUES:,} values"
        in_text = (in_text + len(parts) - 1) % 2
    return None


def _count_values(text: bytes | bytearray) -> int:
    return text.count(b",") + text.count(b"[") + text.count(b"{")


def is_url(text: str) -> bool:
    try:
        url = urlsplit(text)
        return url.scheme in ("http", "https") and bool((url.hostname or "").encode("idna")) and url.port != 0
    except ValueError:  # its message may quote a password
        return False
