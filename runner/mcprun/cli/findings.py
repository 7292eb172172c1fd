"""Prints what `test`, `tune` and `optimize` have found."""

import shlex
import textwrap
from typing import Any

import click

from mcprun.cli.terminal import bold, echo_styled, escape_controls, one_line
from mcprun.events import Usage
from mcprun.store.reader import Reader
from mcprun.store.records import StoredRun
from mcprun.views import findings

MAX_ROWS = 20


def print_findings(reader: Reader, run: StoredRun, found: findings.Findings, *, err: bool = False) -> None:
    lines = _optimized(found, run, reader.usage(run.id)) if "optimized" in found else _tested(found, run)
    echo_styled("\n".join(lines).strip("\n") + "\n", err=err)


def _optimized(found: findings.Findings, run: StoredRun, usage: Usage) -> list[str]:
    optimized, lines = found["optimized"], []
    for task in optimized["tasks"]:
        table = ["", *_table(findings.savings(task))] if task["change"] else []
        lines += [
            "",
            bold(task["id"]),
            *(f"  {line}".rstrip() for line in [*map(one_line, task["findings"]), *table]),
        ]
    if optimized["yaml"]:
        lines += [
            "",
            "Set these keys in the job, or give -o FILE:" if not optimized["written"] else "The change:",
        ]
        lines += ["", escape_controls(optimized["yaml"]).rstrip()]
    verdict = findings.optimized_verdict(found) if run.status == "ok" else None
    written = optimized["written"] and f"Wrote {optimized['written']}."
    closing = (*findings.headline(found), verdict, findings.payback(found, run, usage), written)
    return [*lines, "", *map(one_line, filter(None, closing))]


def _tested(found: findings.Findings, run: StoredRun) -> list[str]:
    lines = [*_table(findings.rates(found)), "", *map(one_line, findings.headline(found))]
    for comparison in found.get("comparisons", ()):
        for title, rows in findings.row_sections(comparison):
            lines += _section(title, [_row_lines(row, run) for row in rows])
        lines += _diffs("At fault", [change for change in comparison["changes"] if change["blamed"]])
    if tuned := found.get("tuned"):
        lines += _diffs("Better", tuned["changes"])
        if tuned["describe"]:
            lines += ["", "Merge this into the job:", "", escape_controls(tuned["describe"]).rstrip()]
    elif not found.get("baseline"):
        lines += _failing_rows(found)
    return lines


def _row_lines(row: dict[str, Any], run: StoredRun) -> list[str]:
    """A row's passes, its question, and the command that shows a case in which it failed."""
    case = row.get("case")
    details = (row.get("prompt"), case and shlex.join(["mcp-run", "show", run.id, case["id"]]))
    return [f"{row['id']}: {findings.describe_regression(row)}", *filter(None, details)]


def _table(rows: list[tuple[str, ...]]) -> list[str]:
    from rich.cells import cell_len

    table = [list(map(one_line, row)) for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*table, strict=True)]
    lines = []
    for row in table:
        padding = [" " * (width - cell_len(cell)) for width, cell in zip(widths, row, strict=True)]
        figures = (pad + cell for pad, cell in zip(padding[1:], row[1:], strict=True))
        lines.append("  ".join([row[0] + padding[0], *figures]).rstrip())
    return lines


def _failing_rows(found: findings.Findings) -> list[str]:
    rows = []
    for row in findings.grid(found):
        if not row["clean"]:
            cells = zip(found["variants"], row["cells"], strict=True)
            rates = (f"{variant['name']} {cell['passes']}/{cell['runs']}" for variant, cell in cells)
            rows.append([f"{row['id']}: {', '.join(rates)}"])
    return _section("Not always passed", rows)


def _section(title: str, items: list[list[str]]) -> list[str]:
    more = [f"  and {len(items) - MAX_ROWS:,} more"] if len(items) > MAX_ROWS else []
    shown = (
        ("    " if n else "  ") + one_line(line) for item in items[:MAX_ROWS] for n, line in enumerate(item)
    )
    return ["", bold(title), *shown, *more] if items else []


def _diffs(title: str, changes: list[dict[str, Any]]) -> list[str]:
    lines = []
    for change in changes:
        lines += ["", bold(f"{title}: {change['tool']}")]
        for line in escape_controls(change["diff"]).splitlines():
            colour = {"-": "red", "+": "green"}.get(line[:1])
            lines.append(textwrap.indent(click.style(line, fg=colour), "  "))
    return lines
