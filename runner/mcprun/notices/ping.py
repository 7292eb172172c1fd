"""Telling a monitor such as healthchecks.io that a run has started, succeeded or failed. It gets no data."""

import asyncio
import os
import re
import ssl
from typing import Literal
from urllib.parse import urlsplit

from mcprun import network
from mcprun.store.records import StoredRun

Signal = Literal["start", "success", "fail"]

TIMEOUT = 3.0  # seconds for one attempt
RETRY_DELAYS = (0.25, 0.5)

_IGNORED = re.compile(rb"OK \((not found|rate limited)\)")  # healthchecks.io says these with a 200


def signal_for(run: StoredRun) -> Signal | None:
    """How a run's ending is reported. One that gave way to another copy leaves that to the other."""
    if run.status == "skipped":
        return "fail" if run.exit_code == 2 else None
    return "success" if run.status == "ok" and not run.exit_code else "fail"


async def ping(address: str, signal: Signal) -> str | None:
    """Send one signal. Returns a note if it did not arrive, which never quotes the address."""
    problem = await _post(address, "" if signal == "success" else f"/{signal}")
    return problem and f'the "{signal}" ping was not delivered: {problem}; check the job\'s "ping"'


async def _post(address: str, suffix: str) -> str | None:
    import aiohttp

    url = urlsplit(address)
    url = url._replace(path=url.path.rstrip("/") + suffix) if suffix else url
    try:
        proxy, trust = network.proxy_and_trust(url)
    except (ValueError, OSError) as error:
        return network.http_setup_problem(error)
    connector, timeout = aiohttp.TCPConnector(ssl=trust), aiohttp.ClientTimeout(TIMEOUT)
    async with aiohttp.ClientSession(connector=connector, proxy=proxy, timeout=timeout) as session:
        for delay in (0, *RETRY_DELAYS):
            await asyncio.sleep(delay)
            try:
                # A redirect may lead to a sign-in page, whose 200 would pass for a delivery.
                async with session.post(url.geturl(), allow_redirects=False) as reply:
                    if 200 <= reply.status < 300:
                        ignored = _IGNORED.match(await reply.content.read(64))
                        return f'the monitor answered "{ignored[1].decode()}"' if ignored else None
                    problem = f"HTTP {reply.status}"
                    if reply.status < 500 and reply.status not in (408, 429):
                        break
            except (aiohttp.ClientError, OSError, ValueError) as error:
                problem = _cause(error)
    return problem


def _cause(error: Exception) -> str:
    """What went wrong, without the error's own text, which may hold the URL."""
    if isinstance(error, TimeoutError):
        return f"no answer in {TIMEOUT:g}s"
    if isinstance(error, ssl.SSLError):
        return "TLS failed, as it does where a certificate is not trusted"
    if isinstance(error, OSError) and error.errno:
        return os.strerror(error.errno) if error.errno > 0 else "the host's name was not found"
    return type(error).__name__
