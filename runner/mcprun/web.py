"""The rules of HTTP that hold for a model's endpoint and for a server alike."""

import ipaddress
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime


def is_loopback(host: str) -> bool:
    """Such a host is never reached through a proxy."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The seconds that a reply asks to be left alone for."""
    after = headers.get("retry-after", "")
    with suppress(ValueError):
        return max(0.0, float(headers.get("retry-after-ms", "")) / 1000)
    with suppress(ValueError):
        return max(0.0, float(after))
    with suppress(ValueError):
        return max(0.0, parsedate_to_datetime(after).timestamp() - time.time())
    return None


def cannot_set_up(error: Exception) -> str:
    """The error's own text is left out, since it may quote a proxy's password."""
    settings = "HTTPS_PROXY, HTTP_PROXY, ALL_PROXY and SSL_CERT_FILE"
    return f"cannot set up HTTP ({type(error).__name__}); check {settings}"
