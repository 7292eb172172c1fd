"""The findings of `test`, `tune` and `optimize`, arranged in tables."""

import math
from collections import Counter
from typing import Any

from mcprun.events import Usage
from mcprun.store.records import StoredRun
from mcprun.views.summary import format_cost, format_seconds

Findings = dict[str, Any]

COLUMNS = ("Variant", "Passes", "Rate", "95% interval", "Tokens a case", "Calls a case", "Cost a case")


def headline(found: Findings) -> list[str]:
    """What was found, in sentences."""
    parts = [*found.get("comparisons", ()), *filter(None, [found.get("tuned")])]
    lines = [line for part in parts for line in part["summary"]]
    if outages := sum(arm["outages"] for arm in found["variants"]):
        lines.append(f"{outages:,} case(s) met an outage, and count as neither a pass nor a fail.")
    if found["faked"]:
        lines.append(f"These writes were not sent, and got a fake result: {', '.join(found['faked'])}.")
    return lines + list(found.get("notes", ()))


def rates(found: Findings) -> list[tuple[str, ...]]:
    """The table of pass rates with its header, less any column that is empty."""
    rows = [
        (
            arm["name"] + (" (baseline)" if arm["name"] == found.get("baseline") else ""),
            f"{arm['passes']:,}/{arm['runs']:,}",
            f"{arm['passes'] / arm['runs']:.0%}",
            "{:.0%} to {:.0%}".format(*arm["interval"]),
            "" if arm["tokens"] is None else f"{arm['tokens']:,.0f}",
            "" if arm["tool_calls"] is None else f"{arm['tool_calls']:.2f}",
            "" if arm["cost"] is None else format_cost(arm["cost"]),
        )
        for arm in found["variants"]
        if arm["runs"]
    ]
    columns = (column for column in zip(COLUMNS, *rows, strict=True) if any(column[1:]))
    return list(zip(*columns, strict=True))


def grid(found: Findings) -> list[dict[str, Any]]:
    """Rows by variants. Those that regressed come first, and then those that fail somewhere."""
    comparisons, arms = found.get("comparisons", ()), found["variants"]
    regressed = {(one["candidate"], row["id"]) for one in comparisons for row in one["rows"]}
    rows: list[dict[str, Any]] = []
    for row in dict.fromkeys(row for arm in arms for row in arm["rows"]):
        cells = [
            {"passes": passes, "runs": runs, "regressed": (arm["name"], row) in regressed}
            for arm in arms
            for passes, runs in [arm["rows"].get(row, (0, 0))]
        ]
        rows.append({"id": row, "cells": cells, "clean": all(one["passes"] == one["runs"] for one in cells)})
    return sorted(rows, key=lambda row: (not any(one["regressed"] for one in row["cells"]), row["clean"]))


def matrices(found: Findings) -> list[dict[str, Any]]:
    """For each variant, the tool that was expected against the one that was chosen."""
    tables = []
    for arm in found["variants"]:
        counts = Counter({(want, got): count for want, got, count in arm["choices"]})
        expected = sorted({want for want, _ in counts})
        chosen = [*expected, *sorted({got for _, got in counts} - {*expected})]
        rows = [(want, [counts[want, got] for got in chosen]) for want in expected]
        tables += [{"name": arm["name"], "chosen": chosen, "rows": rows}] if rows else []
    return tables


def describe_regression(row: dict[str, Any]) -> str:
    instead = f"; it took {row['instead']} instead" if row["instead"] else ""
    return "from {}/{} to {}/{}".format(*row["before"], *row["after"]) + instead


def savings(task: dict[str, Any]) -> list[tuple[str, ...]]:
    """What `optimize` measured for a task, as a table with its header."""
    rows = task["measured"]["rows"]
    table: list[tuple[str, ...]] = [(f"On {rows:,} other rows", "Pass", "Requests", "Tokens", "Time", "Cost")]
    for name in "before", "after":
        arm = task["measured"][name]
        counts = (f"{arm[figure]:,}" for figure in ("passes", "requests", "tokens"))
        cost = "no price" if arm["cost"] is None else format_cost(arm["cost"])
        table.append((name, *counts, format_seconds(arm["seconds"]), cost))
    return table


def payback(found: Findings, run: StoredRun, usage: Usage) -> str | None:
    """What `optimize` itself took, and after how many rows of each changed task that is won back."""
    if not usage.tokens:
        return None
    measured = [task["measured"] for task in found["optimized"]["tasks"] if task["change"]]
    cost = f", {format_cost(usage.cost)}" if usage.cost else ""
    parts = []
    for figure, name, spent in ("tokens", "tokens", usage.tokens), ("seconds", "time", run.seconds):
        saved = sum((one["before"][figure] - one["after"][figure]) / one["rows"] for one in measured)
        parts += [f"the {name} after {math.ceil(spent / saved):,} rows"] if saved > 0 else []
    won_back = f" The changed job wins back {' and '.join(parts)}." if parts else ""
    return f"The proof took {usage.tokens:,} tokens{cost} and {format_seconds(run.seconds)}.{won_back}"


def optimized_verdict(found: Findings) -> str:
    changed = sum(bool(task["change"]) for task in found["optimized"]["tasks"])
    return f"{changed} task(s) can be made cheaper." if changed else "No saving was found."
