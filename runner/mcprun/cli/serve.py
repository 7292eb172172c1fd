"""The `serve` command."""

import click

from mcprun.cli.terminal import echo
from mcprun.store.database import default_home, prepare_database


def _parse_public_url(_: click.Context, __: click.Parameter, given: str | None) -> str | None:
    from yarl import URL

    if given is None or given == "off":
        return given and ""
    try:
        url = URL(given)
    except ValueError:
        url = URL()
    if url.scheme not in ("http", "https") or not url.host or url.user or url.query_string or url.fragment:
        raise click.BadParameter("write it as https://HOST/ or https://HOST/PATH/, or as `off`")
    return f"{str(url).rstrip('/')}/"


@click.command()
@click.option("--host", metavar="HOST", default="127.0.0.1", help="Listen here. By default, on loopback.")
@click.option(
    "--port",
    metavar="N",
    type=click.IntRange(0, 65535),
    default=8750,
    help="By default 8750. With 0, any free port.",
)
@click.option(
    "--public-url",
    metavar="URL",
    callback=_parse_public_url,
    help="Where people reach it, for the links in notices. It is remembered until `off` is given.",
)
@click.option("--new-token", is_flag=True, help="Change the token, which ends every session and link.")
def serve(host: str, port: int, public_url: str | None, new_token: bool) -> None:
    """Show runs, reports and waiting writes in a browser, until it is stopped.

    The first line of output is the URL, with its token.
    """
    import asyncio
    import gc
    import logging
    import signal

    from mcprun.store.serve_settings import update_settings
    from mcprun.web.app import listening, log

    if not host:
        raise click.UsageError("--host is empty; give an address, or 0.0.0.0 for all of them")
    home = default_home()
    prepare_database(home)
    settings = update_settings(home, public_url=public_url, new_token=new_token)
    log.addHandler(logging.StreamHandler())
    gc.freeze()
    gc.set_threshold(20_000)  # `main` has raised it for a short life

    async def work() -> None:
        loop, stop = asyncio.get_running_loop(), asyncio.Event()
        for number in signal.SIGINT, signal.SIGTERM:
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
        async with listening(home, host, port) as url:
            echo(f"{url}?token={settings.token}")
            if settings.public_url:
                echo(f"{settings.public_url}?token={settings.token}")
            await stop.wait()

    asyncio.run(work())
