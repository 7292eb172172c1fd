"""`resume` and `approve`: the commands that go on with a run."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NoReturn

import click

from mcprun.cli import options
from mcprun.cli.output import say, say_all

if TYPE_CHECKING:
    from mcprun.batch.runner import Runner
    from mcprun.store.reader import StoredRun
    from mcprun.views.holds import Hold


@click.command()
@click.argument("run", default="last")
@click.option("--errors", is_flag=True, help="Also try its `error` cases again.")
@options.concurrency
@options.manner
def resume(run: str, how: options.Manner, **choices: Any) -> None:
    """Go on with a run, from each case's last stored step.

    RUN is an id, the start of one, or `last`.
    """
    _go_on(run, how, choices)


@click.command()
@click.argument("run", required=False)
@click.argument("cases", metavar="[CASE]...", nargs=-1)
@click.option("--yes", is_flag=True, help="Allow the writes that need approval.")
@click.option("--no", is_flag=True, help="Refuse them.")
@click.option("--happened", is_flag=True, help="The writes with an unknown outcome took effect.")
@click.option("--not-happened", is_flag=True, help="They did not, so send them.")
@options.manner
def approve(run: str | None, cases: Sequence[str], how: options.Manner, **flags: bool) -> None:
    """List the writes that wait, or decide them and go on.

    With no RUN, it lists those of every run, and decides those of the last. With no CASE, it takes all.
    """
    answers: list[Any] = [answer for answer, given in flags.items() if given]
    if len(answers) > 1:
        raise click.UsageError("give one of --yes, --no, --happened and --not-happened")
    if not answers:
        _list(run, cases, as_json=how.as_json)
        return

    from mcprun.batch.decisions import Decision

    _go_on(run or "last", how, {"decision": Decision(answers[0], cases)})


def _go_on(name: str, how: options.Manner, choices: dict[str, Any]) -> NoReturn:
    from mcprun.cli.session import run_and_exit

    with options.reading() as reader:
        run = reader.to_resume(name)

    async def work(runner: "Runner") -> list[str]:
        return [await runner.resume(run.id, **choices)]

    run_and_exit(work, how)


def _list(name: str | None, cases: Sequence[str], *, as_json: bool) -> None:
    from mcprun.cli.results import print_hold
    from mcprun.views.holds import holds
    from mcprun.views.summary import json_line

    seen: set[tuple[str, ...]] = set()
    with options.reading() as reader:
        for run in [reader.to_resume(name)] if name else reader.waiting_runs():
            waiting = list(holds(reader, run.id, cases))
            if not name:  # each run since has met the same unfinished `once` key
                waiting = [hold for hold in waiting if not hold.settled and _about(run, hold) not in seen]
            seen.update(_about(run, hold) for hold in waiting)
            if not as_json:
                for hold in waiting:
                    print_hold(run, hold)
            elif waiting or name:
                say_all(json_line(reader, run, waiting=[hold.facts() for hold in waiting]))
    if not seen:
        say("Nothing is waiting.", err=True)


def _about(run: "StoredRun", hold: "Hold") -> tuple[str, ...]:
    return run.job if hold.held.why == "earlier" else run.id, hold.case.id
