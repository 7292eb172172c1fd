"""The web application, and listening for its requests."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from aiohttp import web
from aiohttp.http import HttpProcessingError
from yarl import URL

from mcprun.errors import JobError
from mcprun.web import access, inbox, pages, runs
from mcprun.web.resumer import RESUMER, Resumer

log = logging.getLogger(__package__)


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """A malformed request is not: its error quotes it, perhaps with a link or a cookie."""
    return not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError))


def create_app(home: Path, host: str) -> web.Application:
    app = web.Application(middlewares=[pages.explain_errors, access.guard], logger=log)
    app[access.HOME], app[access.HOST] = home, host
    app.on_response_prepare.append(access.add_headers)
    app[RESUMER] = Resumer(home)
    app.cleanup_ctx.append(app[RESUMER].running)
    app.add_routes([*inbox.routes, *runs.routes])
    return app


@asynccontextmanager
async def listening(home: Path, host: str, port: int) -> AsyncIterator[URL]:
    """Serve until the block ends. Gives the URL at which this machine reaches the server."""
    # No request is logged, since its path may hold the token or a link.
    log.addFilter(_is_worth_logging)
    runner = web.AppRunner(create_app(home, host), logger=log, access_log=None, shutdown_timeout=2)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            problem = f"cannot listen there: {error.strerror}; choose another --host or --port"
            raise JobError(f"{host}:{port}", problem) from None
        address, port = runner.addresses[0][:2]
        local = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
        yield URL.build(scheme="http", host=local, port=port, path="/")
    finally:
        await runner.cleanup()
