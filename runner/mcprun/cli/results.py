"""Stored runs, printed for a person."""

import shlex
import textwrap
from collections.abc import Iterable, Sequence
from itertools import islice

import click

from mcprun.cli.findings import print_findings
from mcprun.cli.output import coloured, one_line, plain, say, say_all
from mcprun.events import Started
from mcprun.store.reader import Reader
from mcprun.store.rows import StoredCase, StoredRun
from mcprun.views import summary
from mcprun.views.holds import Hold, option
from mcprun.views.trace import HOLDS, call_text, steps

MOST_PROBLEMS = 20


def print_outcome(reader: Reader, run: StoredRun, *, as_json: bool, quiet: bool) -> None:
    """For a run that has just ended. One that did not begin has no results, so it is told on stderr."""
    if as_json:
        say_all(summary.json_line(reader, run))
    if run.status != "ok" and (quiet or not run.counts):
        print_problems(reader, run)
    elif as_json:
        _print_facts([("Problem", run.reason), *summary.next_steps(run)], err=True)
    elif not quiet:
        print_run(reader, run)


def print_run(reader: Reader, run: StoredRun) -> None:
    if found := reader.findings(run.id):
        print_findings(found)
    else:
        for case in reader.cases(run.id):
            if case.status != "pending" or case.reason:
                say(_headline(case) + (f"\n{_indented(case.answer)}" if case.answer else ""))
        say()
    _print_verdict(run, err=False, cost=reader.usage(run.id).cost)


def print_problems(reader: Reader, run: StoredRun) -> None:
    """What cron would mail."""
    if found := reader.findings(run.id):
        print_findings(found, err=True)
    else:
        troubled = (case for case in reader.cases(run.id) if case.status in summary.NEEDS_ATTENTION)
        for case in islice(troubled, MOST_PROBLEMS):
            say(_headline(case), err=True)
    _print_verdict(run, err=True)


def print_trace(reader: Reader, run: StoredRun, case: StoredCase) -> None:
    say(_headline(case))
    events = reader.events(run.id, case.id)
    systems = (reader.text(event.system) for event in events if isinstance(event, Started))
    for step in steps(events):
        title = click.style(step.title, bold=True, fg="red" if step.bad else None)
        say(f"\n{title}  {one_line(step.note)}".rstrip())
        body = next(systems) if step.kind == "start" else step.body
        if body:
            say(_indented(body))


def print_hold(run: StoredRun, hold: Hold) -> None:
    held, case = hold.held, hold.case.id
    prompt = hold.prompt if len(hold.prompt) < 2000 else f"{hold.prompt[:1000]} […] {hold.prompt[-1000:]}"
    say(f"{click.style(one_line(case), bold=True)} in {_title(run)}: {HOLDS[held.why].lower()}")
    say(_indented(f"Prompt: {prompt}" if hold.prompt else f"Row: {hold.case.row}"))
    say(_indented(f"Write:  {call_text(held.call)}\nWhy:    {held.reason}"))
    command = shlex.join(["mcp-run", "approve", run.id, case])
    say(_indented("Decide: {} {}   (or {})\n".format(command, *map(option, held.answers))))


def print_runs(runs: Sequence[StoredRun]) -> None:
    if not runs:
        say("There are no runs yet.", err=True)
    tallies = [summary.tally(run.counts) for run in runs]
    for run, tally in zip(runs, tallies, strict=True):
        when = f"{summary.local_time(run.started_at)}  {summary.duration(run):>7}"
        say(f"{run.id}  {when}  {coloured(run.status, 11)}  {tally:{max(map(len, tallies))}}  {_title(run)}")


def _print_verdict(run: StoredRun, *, err: bool, cost: float | None = None) -> None:
    took = f" in {summary.duration(run)}" if run.seconds else ""
    took += f" for {summary.dollars(cost)}" if cost else ""
    say(f"{_title(run)}: {coloured(run.status)} ({summary.tally(run.counts)}{took}, run {run.id})", err=err)
    facts = [("Problem", run.reason), *(("Output", path) for path in run.outputs), ("Report", run.report)]
    _print_facts([*facts, *summary.next_steps(run)], err=err)


def _print_facts(facts: Iterable[tuple[str, str | None]], *, err: bool) -> None:
    for label, text in facts:
        if text:
            say(f"{label}: {plain(text)}", err=err)


def _title(run: StoredRun) -> str:
    kind = "" if run.kind == "run" else f" ({run.kind})"
    return one_line((f"{run.name} for {run.period}" if run.period else run.name) + kind)


def _headline(case: StoredCase) -> str:
    reason = f": {one_line(case.reason)}" if case.reason else ""
    return f"{coloured(case.status)} {click.style(one_line(case.id), bold=True)}{reason}"


def _indented(text: str) -> str:
    return textwrap.indent(plain(text), "    ")
