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
