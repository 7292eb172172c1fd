"""`resume` and `approve`: the commands that go on with a run."""

from collections.abc import Sequence
from typing import Any, NoReturn

import click

from mcprun.cli import options
from mcprun.cli.output import say, say_all

secret_vars = options.var_option("Give again a secret that the run got by --var.")
moved = options.temporal("Go on through this Temporal server, or with `off`, here. By default, as before.")


@click.command()
@click.argument("run", default="last")
@click.option("--errors", is_flag=True, help="Also try its `error` cases again.")
@options.concurrency
@secret_vars
@moved
@options.manner
def resume(run: str, how: options.Manner, errors: bool, **given: Any) -> None:
    """Go on with a run, from each case's last stored step.

    RUN is an id, the start of one, or `last`.
    """
    _go_on(run, how, given, errors=errors)


@click.command()
@click.argument("run", required=False)
@click.argument("cases", metavar="[CASE]...", nargs=-1)
@click.option("--yes", is_flag=True, help="Allow the writes that need approval.")
@click.option("--no", is_flag=True, help="Refuse them.")
@click.option("--happened", is_flag=True, help="The writes with an unknown outcome took effect.")
@click.option("--not-happened", is_flag=True, help="They did not, so send them.")
@secret_vars
@moved
@options.manner
def approve(
    run: str | None,
    cases: Sequence[str],
    how: options.Manner,
    vars: dict[str, str],
    site: str | None,
    **flags: bool,
) -> None:
    """List the writes that wait, or decide them and go on.

    With no RUN, it lists those of every run. With no CASE, it takes all of the run's.
    """
    answers: list[Any] = [answer for answer, given in flags.items() if given]
    if len(answers) > 1:
        raise click.UsageError("give one of --yes, --no, --happened and --not-happened")
    if not answers:
        _list(run, cases, as_json=how.as_json)
        return

    from mcprun.batch.decisions import Decision

    _go_on(
        _only_waiting() if run is None else run,
        how,
        {"vars": vars, "site": site},
        decision=Decision(answers[0], cases),
    )


def _only_waiting() -> str:
    """A run that has begun to wait since the list was read must not get an answer meant for another."""
    from mcprun.views.holds import every_hold

    with options.reading() as reader:
        ids = [run.id for run, _ in every_hold(reader)]
    if len(ids) > 1:
        raise click.UsageError(f"several runs are waiting; name one: {', '.join(ids[:10])}")
    return ids[0] if ids else "last"


def _go_on(name: str, how: options.Manner, given: dict[str, Any], **choices: Any) -> NoReturn:
    from mcprun.cli.session import run_and_exit
    from mcprun.job.source import Overrides

    with options.reading() as reader:
        run = reader.to_resume(name)

    run_and_exit(lambda runner: runner.resume(run.id, Overrides(**given), **choices), how)


def _list(name: str | None, cases: Sequence[str], *, as_json: bool) -> None:
    from mcprun.cli.results import print_hold
    from mcprun.views.holds import every_hold, holds
    from mcprun.views.summary import json_line

    with options.reading() as reader:
        if name is None:
            found = every_hold(reader)
        else:
            found = [(run := reader.to_resume(name), list(holds(reader, run.id, cases)))]
        for run, waiting in found:
            if as_json:
                say_all(json_line(reader, run, waiting=[hold.facts() for hold in waiting]))
                continue
            for hold in waiting:
                print_hold(run, hold)
            if waiting and (later := reader.redone_by(run)):
                say(f"Run {later} has since sent writes for the same rows, so these may repeat them.\n")
        for run in reader.waiting_runs() if name is None else [found[0][0]]:
            if run.stopped_by == "kill" and (plan := reader.plan(run.id)) and plan.site:
                say(
                    f"Workers may have more of run {run.id}; fetch it first: mcp-run resume {run.id}",
                    err=True,
                )
    if not any(waiting for _, waiting in found):
        say("Nothing is waiting.", err=True)
