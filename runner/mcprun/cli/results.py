"""Prints stored runs, traces and pending writes as text."""

import os
import shlex
import textwrap
from collections.abc import Iterable, Sequence
from itertools import islice

import click

from mcprun.cli.findings import print_findings
from mcprun.cli.terminal import bold, coloured, echo, echo_all, echo_styled, escape_controls, one_line
from mcprun.events import CaseStarted
from mcprun.store.lineage import redone_by, replaced_by
from mcprun.store.pending_writes import (
    PendingWrite,
    all_pending_writes,
    answer_option,
    left_behind,
    pending_writes,
)
from mcprun.store.reader import Reader
from mcprun.store.records import StoredCase, StoredRun
from mcprun.views import summary
from mcprun.views.costs import Total
from mcprun.views.trace import BLOCK_TITLES, call_text, trace_steps
from mcprun.wording import plural

MAX_PROBLEMS = 20


def print_outcome(reader: Reader, run: StoredRun, *, as_json: bool, quiet: bool) -> None:
    """Print a run that has just ended. One that did not begin has no results, so it goes to stderr."""
    if as_json:
        echo_all(summary.json_line(reader, run))
    if (run.status != "ok" or run.exit_code) and (quiet or not run.counts):
        _print_problems(reader, run)
    elif as_json:
        _print_facts([("Problem", run.reason), *summary.next_steps(run)], err=True)
    elif not quiet:
        print_run(reader, run)


def print_run(reader: Reader, run: StoredRun) -> None:
    if found := reader.findings(run.id):
        print_findings(reader, run, found)
    else:
        for case in reader.cases(run.id):
            if case.status != "pending" or case.reason:
                echo_styled(_headline(case) + (f"\n{_indented(case.answer)}" if case.answer else ""))
        echo()
    _print_summary(run, err=False, spent=_spent(reader, run))


def _spent(reader: Reader, run: StoredRun) -> str:
    """What a run cost and how much the cache helped, where it is known to have cost anything."""
    total, usage = Total.of(reader.costs(run.id)), reader.usage(run.id)
    if not total.dollars:
        return ""
    cached = f", {summary.cache_hit_rate(usage)} of input cached" if usage.cached_tokens else ""
    return f" for {total.amount}{f' as {total.caveat}' if total.caveat else ''}{cached}"


def _print_problems(reader: Reader, run: StoredRun) -> None:
    """Print only what went wrong, on stderr. Cron mails this."""
    if found := reader.findings(run.id):
        print_findings(reader, run, found, err=True)
    else:
        failing = (case for case in reader.cases(run.id) if case.status in summary.NEEDS_ATTENTION)
        for case in islice(failing, MAX_PROBLEMS):
            echo_styled(_headline(case), err=True)
    _print_summary(run, err=True)


def print_trace(reader: Reader, run: StoredRun, case: StoredCase) -> None:
    echo_styled(_headline(case))
    events = reader.events(run.id, case.id)
    systems = (reader.text(event.system) for event in events if isinstance(event, CaseStarted))
    for step in trace_steps(events):
        title = click.style(step.title, bold=True, fg="red" if step.bad else None)
        echo_styled(f"\n{title}  {one_line(step.note)}".rstrip())
        body = next(systems) if step.kind == "start" else step.body
        if body:
            echo(_indented(body))


def print_pending_writes(reader: Reader, name: str | None, cases: Sequence[str], *, as_json: bool) -> None:
    """List the writes that wait for a decision, in the named run or in all."""
    runs = [] if name is None else [reader.to_resume(name)]
    found = [(run, list(pending_writes(reader, run.id, cases))) for run in runs] or all_pending_writes(reader)
    for run, writes in found:
        if later := replaced_by(reader, run):
            echo(f"Run {later} has taken the place of run {run.id}; see: mcp-run approve {later}", err=True)
        if as_json:
            echo_all(summary.json_line(reader, run, waiting=[write.as_data() for write in writes]))
            continue
        for write in writes:
            _print_pending_write(run, write)
        if writes and (later := redone_by(reader, run)):
            echo(f"Run {later} has since sent writes for the same rows, so these may repeat them.\n")
    for run in runs or reader.waiting_runs():
        if run.stopped_by == "kill" and (plan := reader.frozen_job(run.id)) and plan.site:
            echo(f"Workers may have more of run {run.id}; fetch it first: mcp-run resume {run.id}", err=True)
    for run, count in (left := list(left_behind(reader))):
        note = (
            f"Run {run.id} still has {plural(count, 'write')} waiting; to decide, run all of {run.job} again."
        )
        echo(note, err=as_json)
    if not (left or any(writes for _, writes in found)):
        echo("Nothing is waiting.", err=True)
        for run in runs:  # it may have been killed just after a decision, and still hold a `once` key
            if run.stopped_by and run.unfinished and not replaced_by(reader, run):
                echo(f"Go on: mcp-run resume {run.id}", err=True)


def _print_pending_write(run: StoredRun, write: PendingWrite) -> None:
    blocked, case = write.blocked, write.case.id
    prompt = write.prompt if len(write.prompt) < 2000 else f"{write.prompt[:1000]} […] {write.prompt[-1000:]}"
    echo_styled(f"{bold(case)} in {_title(run)}: {BLOCK_TITLES[blocked.why].lower()}")
    if prompt or write.case.row:
        echo(_indented(f"Prompt: {prompt}" if prompt else f"Row:    {write.case.row}"))
    echo(_indented(f"Write:  {call_text(blocked.call)}\nWhy:    {blocked.reason}"))
    command = shlex.join(["mcp-run", "approve", run.id, case])
    first, *others = map(answer_option, write.answers)
    echo(_indented(f"Decide: {command} {first}   (or {', or '.join(others)})\n"))


def print_runs(runs: Sequence[StoredRun]) -> None:
    if not runs:
        echo("There are no runs yet.", err=True)
    counts = [summary.format_counts(run.counts) for run in runs]
    width = max(map(len, counts), default=0)
    for run, count in zip(runs, counts, strict=True):
        when = f"{summary.local_time(run.started_at)}  {summary.duration(run):>7}"
        echo_styled(f"{run.id}  {when}  {coloured(run.status, 11)}  {count:{width}}  {_title(run)}")


def _print_summary(run: StoredRun, *, err: bool, spent: str = "") -> None:
    took = f" in {summary.duration(run)}" if run.seconds else ""
    counts = summary.format_counts(run.counts)
    echo_styled(f"{_title(run)}: {coloured(run.status)} ({counts}{took}{spent}, run {run.id})", err=err)
    outputs = (("Output" if os.path.exists(path) else "Output, since deleted", path) for path in run.outputs)  # noqa: PTH110 (Path may raise)
    facts = [("Problem", run.reason), *outputs, ("Report", run.report)]
    _print_facts([*facts, *summary.next_steps(run)], err=err)


def _print_facts(facts: Iterable[tuple[str, str | None]], *, err: bool) -> None:
    for label, text in facts:
        if text:
            echo(f"{label}: {text}", err=err)


def _title(run: StoredRun) -> str:
    kind = "" if run.kind == "run" else f" ({run.kind})"
    return one_line((f"{run.name} for {run.period}" if run.period else run.name) + kind)


def _headline(case: StoredCase) -> str:
    reason = f": {one_line(case.reason)}" if case.reason else ""
    adopted = f" (adopted from run {case.adopted_from})" if case.adopted_from else ""
    return f"{coloured(case.status)} {bold(case.id)}{adopted}{reason}"


def _indented(text: str) -> str:
    return textwrap.indent(escape_controls(text), "    ")
