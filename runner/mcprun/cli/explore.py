"""`tools`, `call` and `chat`: the commands for getting to know a server."""

import sys

import click

from mcprun.cli import options


@click.command()
@click.argument("target")
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each server.")
@options.variables
@options.verbose
def tools(target: str, as_json: bool, vars: dict[str, str], verbose: bool) -> None:
    """List a target's tools, resources and prompts.

    TARGET is a job, a server script or a URL.
    """
    from mcprun.cli.servers import list_servers
    from mcprun.cli.session import run_briefly
    from mcprun.job.targets import load_target

    with options.job_errors():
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
    from mcprun.cli.call import call_tool
    from mcprun.cli.session import run_briefly
    from mcprun.job.targets import load_target

    with options.job_errors():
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
    from mcprun.models.prices import check_prices

    with options.job_errors():
        job = load_target(target, model, vars)
        check_prices(job)
    sys.exit(run_chat(job, verbose=verbose))
