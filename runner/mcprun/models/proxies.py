"""Which proxy a model is reached through. aiohttp knows fewer forms of NO_PROXY than servers' httpx2 does."""

from contextlib import suppress
from ipaddress import ip_address, ip_network
from urllib.parse import SplitResult, urlsplit
from urllib.request import getproxies

from mcprun.job.spec.fields import is_url
from mcprun.web import is_loopback


def proxy_for(url: SplitResult) -> str | None:
    """Raises `ValueError` for one that cannot be used."""
    proxies = getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    exempt = (_exempts(rule.strip(), url) for rule in proxies.get("no", "").split(","))
    if not proxy or is_loopback(url.hostname or "") or any(exempt):
        return None
    proxy = proxy if "://" in proxy else f"http://{proxy}"
    if not is_url(proxy):
        raise ValueError("only an HTTP proxy can be used")
    return proxy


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
