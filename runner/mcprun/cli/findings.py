"""The findings of `test` and `tune`, printed for a person."""

import textwrap
from typing import Any

import click

from mcprun.cli.output import one_line, plain, say
from mcprun.views import findings

MOST_ROWS = 20


def print_findings(found: findings.Findings, *, err: bool = False) -> None:
    lines = [*_table(findings.rates(found)), "", *map(one_line, findings.headline(found))]
    for comparison in found.get("comparisons", ()):
        lines += _rows(f'Fell under "{comparison["candidate"]}"', comparison["rows"])
        lines += _rows(f'May have fallen under "{comparison["candidate"]}"', comparison["unsure"])
        lines += _diffs("At fault", [change for change in comparison["changes"] if change["blamed"]])
    if tuned := found.get("tuned"):
        lines += _diffs("Better", tuned["changes"])
        lines += (
            ["", "Merge this into the job:", "", plain(tuned["describe"]).rstrip()]
            if tuned["describe"]
            else []
        )
    elif not found.get("baseline"):
        lines += _failing(found)
    say("\n".join(lines).strip("\n") + "\n", err=err)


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
    return _listed(title, [f"{row['id']}: {findings.fall(row)}" for row in rows])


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
    more = [f"  and {len(items) - MOST_ROWS:,} more"] if len(items) > MOST_ROWS else []
    shown = (f"  {one_line(item)}" for item in items[:MOST_ROWS])
    return ["", click.style(one_line(title), bold=True), *shown, *more] if items else []


def _diffs(title: str, changes: list[dict[str, Any]]) -> list[str]:
    lines = []
    for change in changes:
        lines += ["", click.style(one_line(f"{title}: {change['tool']}"), bold=True)]
        for line in plain(change["diff"]).splitlines():
            lines.append(
                textwrap.indent(click.style(line, fg={"-": "red", "+": "green"}.get(line[:1])), "  ")
            )
    return lines
