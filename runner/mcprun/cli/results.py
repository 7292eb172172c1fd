"""Stored runs, printed for a person."""

import shlex
import textwrap
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

import click

from mcprun.cli.terminal import coloured, echo, echo_all, escape_controls, one_line
from mcprun.events import CaseStarted
from mcprun.store.pending_writes import PendingWrite, answer_option
from mcprun.store.reader import Reader
from mcprun.store.records import StoredCase, StoredRun
from mcprun.views import findings, summary
from mcprun.views.trace import BLOCK_TITLES, call_text, trace_steps

MAX_PROBLEMS = 20

MAX_ROWS = 20


def print_outcome(reader: Reader, run: StoredRun, *, as_json: bool, quiet: bool) -> None:
    """For a run that has just ended. One that did not begin has no results, so it is told on stderr."""
    if as_json:
        echo_all(summary.json_line(reader, run))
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
                echo(_headline(case) + (f"\n{_indented(case.answer)}" if case.answer else ""))
        echo()
    _print_verdict(run, err=False, cost=reader.usage(run.id).cost)


def print_problems(reader: Reader, run: StoredRun) -> None:
    """What cron would mail."""
    if found := reader.findings(run.id):
        print_findings(found, err=True)
    else:
        troubled = (case for case in reader.cases(run.id) if case.status in summary.NEEDS_ATTENTION)
        for case in islice(troubled, MAX_PROBLEMS):
            echo(_headline(case), err=True)
    _print_verdict(run, err=True)


def print_trace(reader: Reader, run: StoredRun, case: StoredCase) -> None:
    echo(_headline(case))
    events = reader.events(run.id, case.id)
    systems = (reader.text(event.system) for event in events if isinstance(event, CaseStarted))
    for step in trace_steps(events):
        title = click.style(step.title, bold=True, fg="red" if step.bad else None)
        echo(f"\n{title}  {one_line(step.note)}".rstrip())
        body = next(systems) if step.kind == "start" else step.body
        if body:
            echo(_indented(body))


def print_pending_write(run: StoredRun, write: PendingWrite) -> None:
    blocked, case = write.blocked, write.case.id
    prompt = write.prompt if len(write.prompt) < 2000 else f"{write.prompt[:1000]} […] {write.prompt[-1000:]}"
    echo(f"{click.style(one_line(case), bold=True)} in {_title(run)}: {BLOCK_TITLES[blocked.why].lower()}")
    echo(_indented(f"Prompt: {prompt}" if write.prompt else f"Row: {write.case.row}"))
    echo(_indented(f"Write:  {call_text(blocked.call)}\nWhy:    {blocked.reason}"))
    command = shlex.join(["mcp-run", "approve", run.id, case])
    echo(_indented("Decide: {} {}   (or {})\n".format(command, *map(answer_option, blocked.answers))))


def print_runs(runs: Sequence[StoredRun]) -> None:
    if not runs:
        echo("There are no runs yet.", err=True)
    tallies = [summary.format_counts(run.counts) for run in runs]
    for run, tally in zip(runs, tallies, strict=True):
        when = f"{summary.local_time(run.started_at)}  {summary.duration(run):>7}"
        echo(f"{run.id}  {when}  {coloured(run.status, 11)}  {tally:{max(map(len, tallies))}}  {_title(run)}")


def _print_verdict(run: StoredRun, *, err: bool, cost: float | None = None) -> None:
    took = f" in {summary.duration(run)}" if run.seconds else ""
    took += f" for {summary.format_cost(cost)}" if cost else ""
    echo(
        f"{_title(run)}: {coloured(run.status)} ({summary.format_counts(run.counts)}{took}, run {run.id})",
        err=err,
    )
    facts = [("Problem", run.reason), *(("Output", path) for path in run.outputs), ("Report", run.report)]
    _print_facts([*facts, *summary.next_steps(run)], err=err)


def _print_facts(facts: Iterable[tuple[str, str | None]], *, err: bool) -> None:
    for label, text in facts:
        if text:
            echo(f"{label}: {escape_controls(text)}", err=err)


def _title(run: StoredRun) -> str:
    kind = "" if run.kind == "run" else f" ({run.kind})"
    return one_line((f"{run.name} for {run.period}" if run.period else run.name) + kind)


def _headline(case: StoredCase) -> str:
    reason = f": {one_line(case.reason)}" if case.reason else ""
    return f"{coloured(case.status)} {click.style(one_line(case.id), bold=True)}{reason}"


def _indented(text: str) -> str:
    return textwrap.indent(escape_controls(text), "    ")


def print_findings(found: findings.Findings, *, err: bool = False) -> None:
    lines = [*_table(findings.rates(found)), "", *map(one_line, findings.headline(found))]
    for comparison in found.get("comparisons", ()):
        lines += _rows(f'Fell under "{comparison["candidate"]}"', comparison["rows"])
        lines += _rows(f'May have fallen under "{comparison["candidate"]}"', comparison["unsure"])
        lines += _diffs("At fault", [change for change in comparison["changes"] if change["blamed"]])
    if tuned := found.get("tuned"):
        lines += _diffs("Better", tuned["changes"])
        lines += (
            ["", "Merge this into the job:", "", escape_controls(tuned["describe"]).rstrip()]
            if tuned["describe"]
            else []
        )
    elif not found.get("baseline"):
        lines += _failing(found)
    echo("\n".join(lines).strip("\n") + "\n", err=err)


def _table(rows: list[tuple[str, ...]]) -> list[str]:
    from rich.cells import cell_len

    table = [list(map(one_line, row)) for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*table, strict=True)]
    return [
        "  ".join(
            cell + pad if number == 0 else pad + cell
            for number, cell in enumerate(row)
            for pad in [" " * (widths[number] - cell_len(cell))]
        ).rstrip()
        for row in table
    ]


def _rows(title: str, rows: list[dict[str, Any]]) -> list[str]:
    return _listed(title, [f"{row['id']}: {findings.describe_regression(row)}" for row in rows])


def _failing(found: findings.Findings) -> list[str]:
    names = [side["name"] for side in found["variants"]]
    rows = [
        f"{row['id']}: "
        + ", ".join(
            f"{name} {cell['passes']}/{cell['runs']}" for name, cell in zip(names, row["cells"], strict=True)
        )
        for row in findings.grid(found)
        if not row["clean"]
    ]
    return _listed("Not always passed", rows)


def _listed(title: str, items: list[str]) -> list[str]:
    more = [f"  and {len(items) - MAX_ROWS:,} more"] if len(items) > MAX_ROWS else []
    shown = (f"  {one_line(item)}" for item in items[:MAX_ROWS])
    return ["", click.style(one_line(title), bold=True), *shown, *more] if items else []


def _diffs(title: str, changes: list[dict[str, Any]]) -> list[str]:
    lines = []
    for change in changes:
        lines += ["", click.style(one_line(f"{title}: {change['tool']}"), bold=True)]
        for line in escape_controls(change["diff"]).splitlines():
            lines.append(
                textwrap.indent(click.style(line, fg={"-": "red", "+": "green"}.get(line[:1])), "  ")
            )
    return lines
