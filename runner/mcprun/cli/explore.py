"""`tools`, `call`, `chat` and `login`: the commands for getting to know a server."""

import sys

import click

from mcprun.cli import options


@click.command()
@click.argument("target")
@options.json_flag(help="Print one line of JSON for each server.")
@options.variables
@options.verbose
def tools(target: str, as_json: bool, vars: dict[str, str], verbose: bool) -> None:
    """List a target's tools, resources and prompts.

    TARGET is a job, a server script or a URL.
    """
    from mcprun.cli import foreground, servers
    from mcprun.job.targets import load_target

    job = load_target(target, "local", vars)
    sys.exit(foreground.run_cancellable(servers.list_servers(job, as_json=as_json), verbose=verbose))


@click.command()
@click.argument("target")
@click.argument("tool")
@click.argument("arguments", nargs=-1)
@options.json_flag(help="Print the result as one line of JSON.")
@options.variables
@options.verbose
def call(
    target: str, tool: str, arguments: tuple[str, ...], as_json: bool, vars: dict[str, str], verbose: bool
) -> None:
    """Call one tool of a job, a server script or a URL.

    ARGUMENTS are NAME=VALUE pairs, or one JSON object. Naming a write here is your consent to it.
    """
    from mcprun.cli import foreground, servers
    from mcprun.job.targets import load_target

    job = load_target(target, "local", vars)
    work = servers.call_tool(job, tool, arguments, as_json=as_json)
    sys.exit(foreground.run_cancellable(work, verbose=verbose))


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

    sys.exit(run_chat(load_target(target, model, vars), verbose=verbose))


@click.command()
@click.argument("target", metavar="JOB|URL")
@click.argument("name", metavar="[SERVER]", required=False)
@click.option("--scope", "scopes", metavar="NAME", multiple=True, help="Also ask for this scope.")
@options.variables
def login(target: str, name: str | None, scopes: tuple[str, ...], vars: dict[str, str]) -> None:
    """Sign in to a server in a browser, once. Runs then renew its tokens by themselves."""
    from mcprun.cli import foreground, servers
    from mcprun.job.targets import load_target

    job = load_target(target, "local", vars)
    server = servers.server_to_sign_in(job, target, name)
    sys.exit(foreground.run_cancellable(servers.sign_in(job, server, scopes), verbose=False))
