"""The findings of `test`, `tune` and `optimize`, arranged in tables."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from mcprun.events import Usage
from mcprun.store.records import StoredRun
from mcprun.views.summary import format_cost, format_seconds
from mcprun.wording import plural

Findings = dict[str, Any]

MAX_NAMES = 8  # in a sentence
COLUMNS = (
    "Variant",
    "Model",
    "Passes",
    "Rate",
    "95% interval",
    "Tokens a case",
    "Calls a case",
    "Cost a case",
)


def headline(found: Findings) -> list[str]:
    """What was found, in sentences."""
    parts = [*found.get("comparisons", ()), found, found.get("tuned") or {}]
    lines = [line for part in parts for line in part.get("summary", ())]
    for comparison in found.get("comparisons", ()):
        if gone := comparison.get("gone"):
            rows = plural(len(gone), "row")
            lines.append(f'"{comparison["candidate"]}" lacks {rows} of the baseline: {listed(gone)}.')
    if outages := sum(arm["outages"] for arm in found["variants"]):
        met = plural(outages, "case met an outage, and counts", "cases met an outage, and count")
        lines.append(f"{met} as neither a pass nor a fail.")
    if found["faked"]:
        lines.append(f"These writes were not sent, and got a fake result: {', '.join(found['faked'])}.")
    if untold := sum(sum(arm.get("untold", {}).values()) for arm in found["variants"]):
        rest = plural(
            untold, "case rests on a faked result, and counts", "cases rest on a faked result, and count"
        )
        lines.append(f"{rest} as neither a pass nor a fail.")
    if uncovered := found.get("uncovered"):
        lines.append(f"No row covers {plural(len(uncovered), 'tool')}: {listed(uncovered, 5 * MAX_NAMES)}.")
    return lines + list(found.get("notes", ()))


def listed(names: Sequence[str], most: int = MAX_NAMES) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if names[most:] else "")


def format_p(p: float) -> str:
    return "p < 0.0001" if p < 0.0001 else f"p = {p:.2g}"


def rates(found: Findings) -> list[tuple[str, ...]]:
    """The table of pass rates with its header, less any column that is empty."""
    rows = [
        (
            arm["name"] + (" (baseline)" if arm["name"] == found.get("baseline") else ""),
            arm.get("model", ""),
            *_figures(arm),
        )
        for arm in found["variants"]
    ]
    columns = (column for column in zip(COLUMNS, *rows, strict=True) if any(column[1:]))
    return list(zip(*columns, strict=True))


def _figures(arm: dict[str, Any]) -> tuple[str, ...]:
    if not arm["runs"]:
        return ("cannot tell" if arm.get("untold") else "no result", *[""] * 5)
    return (
        f"{arm['passes']:,}/{arm['runs']:,}",
        f"{arm['passes'] / arm['runs']:.0%}",
        "{:.0%} to {:.0%}".format(*arm["interval"]),
        "" if arm["tokens"] is None else f"{arm['tokens']:,.0f}",
        "" if arm["tool_calls"] is None else f"{arm['tool_calls']:.2f}",
        "" if arm["cost"] is None else format_cost(arm["cost"]),
    )


def grid(found: Findings) -> list[dict[str, Any]]:
    """Rows by variants. Those that regressed come first, and then those that fail somewhere."""
    comparisons, arms = found.get("comparisons", ()), found["variants"]
    regressed = {(one["candidate"], row["id"]) for one in comparisons for row in one["rows"]}
    rows: list[dict[str, Any]] = []
    for row in dict.fromkeys(row for arm in arms for row in (*arm["rows"], *arm.get("untold", ()))):
        cells = [
            {"passes": passes, "runs": runs, "regressed": (arm["name"], row) in regressed}
            | {"untold": arm.get("untold", {}).get(row, 0)}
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


def row_sections(comparison: dict[str, Any]) -> Iterator[tuple[str, list[dict[str, Any]]]]:
    """The rows of a comparison that need a look, under their titles."""
    titles = {"rows": "Regressed", "unsure": "May have regressed", "uncompared": "Not compared"}
    for key, title in titles.items():
        if rows := comparison.get(key):
            yield f'{title} under "{comparison["candidate"]}"', rows


def describe_regression(row: dict[str, Any]) -> str:
    """A row's passes, against the baseline's if it has any."""
    instead = f"; it took {row['instead']} instead" if row["instead"] else ""
    if "before" not in row:
        return "{}, and passes {}/{}".format(row["why"], *row["after"]) + instead
    text = "from {}/{} to {}/{}".format(*row["before"], *row["after"]) + instead
    before, after = row.get("screened", (row["before"], row["after"]))
    if after == row["after"]:
        return text
    return text + " (the screening's {}/{} to {}/{}, and more samples to confirm it)".format(*before, *after)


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
    return f"{plural(changed, 'task')} can be made cheaper." if changed else "No saving was found."
