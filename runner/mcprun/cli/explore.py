"""`tools`, `call`, `chat` and `login`: the commands for getting to know a server."""

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mcprun.cli import options
from mcprun.cli.terminal import echo, escape_controls, fail
from mcprun.errors import JobError, RunError, suggestion

if TYPE_CHECKING:
    from mcprun.job.plan import Server
    from mcprun.secrets import Redactor


@click.command()
@click.argument("target")
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each server.")
@options.variables
@options.verbose
def tools(target: str, as_json: bool, vars: dict[str, str], verbose: bool) -> None:
    """List a target's tools, resources and prompts.

    TARGET is a job, a server script or a URL.
    """
    from mcprun.cli.foreground import run_briefly
    from mcprun.cli.servers import list_servers
    from mcprun.job.targets import load_target

    job = load_target(target, "local", vars)
    sys.exit(run_briefly(list_servers(job, as_json=as_json), verbose=verbose))


@click.command()
@click.argument("target")
@click.argument("tool")
@click.argument("arguments", nargs=-1)
@click.option("--json", "as_json", is_flag=True, help="Print the result as one line of JSON.")
@options.variables
@options.verbose
def call(
    target: str, tool: str, arguments: tuple[str, ...], as_json: bool, vars: dict[str, str], verbose: bool
) -> None:
    """Call one tool of a job, a server script or a URL.

    ARGUMENTS are NAME=VALUE pairs, or one JSON object. Naming a write here is your consent to it.
    """
    from mcprun.cli.foreground import run_briefly
    from mcprun.cli.servers import call_tool
    from mcprun.job.targets import load_target

    job = load_target(target, "local", vars)
    sys.exit(run_briefly(call_tool(job, tool, arguments, as_json=as_json), verbose=verbose))


@click.command()
@click.argument("target")
@options.model
@options.variables
@options.verbose
def chat(target: str, model: str | None, vars: dict[str, str], verbose: bool) -> None:
    """Talk to a model that has a target's tools.

    TARGET is a job, a server script or a URL. /reset forgets the conversation,
    and /quit or the end of input leaves.
    """
    from mcprun.cli.chat import run_chat
    from mcprun.job.targets import load_target

    job = load_target(target, model, vars)
    sys.exit(run_chat(job, verbose=verbose))


@click.command()
@click.argument("target", metavar="JOB|URL")
@click.argument("name", metavar="[SERVER]", required=False)
@click.option("--scope", "scopes", metavar="NAME", multiple=True, help="Also ask for this scope.")
@options.variables
def login(target: str, name: str | None, scopes: tuple[str, ...], vars: dict[str, str]) -> None:
    """Sign in to a server in a browser, once. Runs then renew its tokens by themselves."""
    import asyncio
    import logging

    from mcprun.store.database import default_home

    server, redactor = _at_url(target) if re.match(r"https?://", target) else _in_job(target, name, vars)
    logging.getLogger().addHandler(logging.NullHandler())  # the SDK's log quotes what servers send
    try:
        tools = asyncio.run(_sign_in(server, redactor, default_home(), scopes))
    except RunError as error:
        fail(redactor.text(str(error)), 1)
    echo(escape_controls(f'Signed in to "{server.name}", which offers {tools} tool{"s" * (tools != 1)}.'))


def _at_url(url: str) -> tuple["Server", "Redactor"]:
    from mcprun.job.plan import Server
    from mcprun.job.spec.fields import validate
    from mcprun.job.spec.server import ServerSpec
    from mcprun.secrets import Redactor, embedded_secrets, is_credential

    spec = validate(ServerSpec, {"url": url, "auth": "oauth"}, lambda *_: "login")
    return Server(re.split(r"[/?#]", url)[2], spec, Path.cwd(), {}), Redactor(
        embedded_secrets(url, is_credential)
    )


def _in_job(path: str, name: str | None, variables: dict[str, str]) -> tuple["Server", "Redactor"]:
    from mcprun.job.targets import load_target

    job = load_target(path, "local", variables)
    choices = [each for each, server in job.servers.items() if server.spec.takes_login]
    if name in job.servers and name not in choices:
        raise JobError(path, f'server "{name}" is a program or has its own credentials; it needs no login')
    if not choices:
        raise JobError(path, 'no server needs a login; that is for a "url" without other credentials')
    if name is None and len(choices) > 1:
        raise JobError(path, f"name the server to sign in to: {', '.join(choices)}")
    if name is not None and name not in choices:
        raise JobError(path, f'there is no server "{name}"; {suggestion(name, choices)}')
    return job.servers[name or choices[0]], job.redactor


async def _sign_in(server: "Server", redactor: "Redactor", home: Path, scopes: tuple[str, ...]) -> int:
    """Prove the new tokens on a connection such as a run opens, and count its tools."""
    from mcprun.tools.connection import ServerConnection
    from mcprun.tools.oauth import log_in

    await log_in(server, home, _open_browser, scopes)
    connection = ServerConnection(server, redactor, home, needs_tools=False)
    try:
        await connection.ready()
    finally:
        await connection.close()
    return len(connection.tools)


async def _open_browser(url: str) -> None:
    import threading
    import webbrowser

    echo(f"Sign in within 5 minutes. If no browser opens, go to {url}", err=True)
    threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()  # some block until closed
