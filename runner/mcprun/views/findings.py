"""The findings of `test` and `tune`, arranged in tables."""

from collections import Counter
from typing import Any

from mcprun.views.summary import format_cost

Findings = dict[str, Any]

COLUMNS = ("Variant", "Passes", "Rate", "95% interval", "Tokens a case", "Calls a case", "Cost a case")


def headline(found: Findings) -> list[str]:
    """What was found, in sentences."""
    parts = [*found.get("comparisons", ()), *filter(None, [found.get("tuned")])]
    lines = [line for part in parts for line in part["summary"]]
    if outages := sum(side["outages"] for side in found["variants"]):
        lines.append(f"{outages:,} case(s) met an outage, and count as neither a pass nor a fail.")
    if found["faked"]:
        lines.append(f"These writes were not sent, and got a stand-in result: {', '.join(found['faked'])}.")
    return lines + list(found.get("notes", ()))


def rates(found: Findings) -> list[tuple[str, ...]]:
    """A table with its header, less any column that is empty."""
    rows = [
        (
            side["name"] + (" (baseline)" if side["name"] == found.get("baseline") else ""),
            f"{side['passes']:,}/{side['runs']:,}",
            f"{side['passes'] / side['runs']:.0%}",
            "{:.0%} to {:.0%}".format(*side["interval"]),
            "" if side["tokens"] is None else f"{side['tokens']:,.0f}",
            "" if side["tool_calls"] is None else f"{side['tool_calls']:.2f}",
            "" if side["cost"] is None else format_cost(side["cost"]),
        )
        for side in found["variants"]
        if side["runs"]
    ]
    columns = (column for column in zip(COLUMNS, *rows, strict=True) if any(column[1:]))
    return list(zip(*columns, strict=True))


def grid(found: Findings) -> list[dict[str, Any]]:
    """Rows by variants. Those that fell come first, and then those that fail somewhere."""
    fell = {(one["candidate"], row["id"]) for one in found.get("comparisons", ()) for row in one["rows"]}
    rows = []
    for row in dict.fromkeys(row for side in found["variants"] for row in side["rows"]):
        cells = [
            {"passes": passes, "runs": runs, "fell": (side["name"], row) in fell}
            for side in found["variants"]
            for passes, runs in [side["rows"].get(row, (0, 0))]
        ]
        clean = all(cell["passes"] == cell["runs"] for cell in cells)
        rows.append({"id": row, "cells": cells, "fell": any(cell["fell"] for cell in cells), "clean": clean})
    return sorted(rows, key=lambda row: (not row["fell"], row["clean"]))


def matrices(found: Findings) -> list[dict[str, Any]]:
    """For each variant, the tool that was expected against the one that was chosen."""
    made = []
    for side in found["variants"]:
        counts = Counter({(wanted, taken): count for wanted, taken, count in side["choices"]})
        expected = sorted({wanted for wanted, _ in counts})
        chosen = [*expected, *sorted({taken for _, taken in counts} - {*expected})]
        rows = [(wanted, [counts[wanted, taken] for taken in chosen]) for wanted in expected]
        made += [{"name": side["name"], "chosen": chosen, "rows": rows}] if rows else []
    return made


def describe_regression(row: dict[str, Any]) -> str:
    instead = f"; it took {row['instead']} instead" if row["instead"] else ""
    return "from {}/{} to {}/{}".format(*row["before"], *row["after"]) + instead
