"""What a test has found, as the plain data that `--json`, the terminal and the report show."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from mcprun.regress.baselines import Baseline
from mcprun.regress.blame import Blame
from mcprun.regress.samples import NO_TOOL, Choice, Samples
from mcprun.regress.statistics import PassCount, PassCounts, confidence_interval, p_value, total
from mcprun.regress.suites import Suite
from mcprun.regress.verdict import SCREENING_REPEATS, RegressionVerdict
from mcprun.views.tool_diff import definition_diff


@dataclass
class Comparison:
    candidate: str
    old: Baseline
    new: Baseline
    changed: list[str]  # the labels of the tools whose wording differs
    verdict: RegressionVerdict
    blame: Blame | None = None

    def tool(self, label: str) -> str:
        return (self.new.wordings.get(label) or self.old.wordings[label]).tool


def test_findings(
    suite: Suite, screened: Mapping[str, Samples], comparisons: Sequence[Comparison], notes: list[str]
) -> dict[str, Any]:
    sides = [arm_findings(name, seen) for name, seen in screened.items()]
    if suite.stored:
        sides.insert(0, arm_findings(str(suite.baseline), Samples(dict(suite.stored.tallies)), stored=True))
    blamed = (one.tool(label) for one in comparisons if one.blame for label in one.blame.tools)
    return {
        "regressed": list(dict.fromkeys(row for one in comparisons for row in one.verdict.rows)),
        "blamed": list(dict.fromkeys(blamed)),
        "baseline": suite.baseline,
        "variants": sides,
        "comparisons": [_of_comparison(one, screened[one.candidate], suite) for one in comparisons],
        "notes": notes,
    }


def arm_findings(name: str, seen: Samples, *, stored: bool = False) -> dict[str, Any]:
    """Its figures are from the screening alone, since later samples are of rows picked for failing."""
    whole, usage = total(seen.tallies.values()), seen.usage

    def each(amount: float | None) -> float | None:
        return None if stored or amount is None or not whole.runs else amount / whole.runs

    choices = sum(seen.choices.values(), Counter[Choice]())
    return {
        "name": name,
        "passes": whole.passes,
        "runs": whole.runs,
        "interval": confidence_interval(whole),
        "outages": seen.outages.total(),
        "tokens": each(usage.tokens),
        "tool_calls": each(seen.tool_calls),
        "cost": each(usage.cost),
        "rows": seen.tallies,
        "choices": [[*choice, count] for choice, count in sorted(choices.items())],
    }


def _of_comparison(comparison: Comparison, seen: Samples, suite: Suite) -> dict[str, Any]:
    verdict, found = comparison.verdict, comparison.blame

    def rows(ids: list[str]) -> list[dict[str, Any]]:
        pairs = {row: verdict.pooled(row) for row in ids}
        return [
            {"id": row, "before": old, "after": new, "instead": _instead(seen, row)}
            for row, (old, new) in pairs.items()
        ]

    changes = [
        {
            "tool": label,
            "diff": definition_diff(comparison.old.wordings.get(label), comparison.new.wordings.get(label)),
            "blamed": bool(found and label in found.tools),
            "restored": found and found.restored.get(label),
        }
        for label in comparison.changed
    ]
    return {
        "candidate": comparison.candidate,
        "regressed": verdict.regressed,
        "p": verdict.chance,
        "rows": rows(verdict.rows),
        "unsure": rows(verdict.unsure),
        "thin": bool(verdict.unsure) or _too_few(verdict, suite),
        "cause": found and found.cause,
        "changes": changes,
        "summary": list(_summary(comparison, suite)),
    }


def _instead(seen: Samples, row: str) -> str | None:
    wrong = (taken for (wanted, taken), _ in seen.choices[row].most_common() if taken != wanted)
    return next(("no tool" if taken == NO_TOOL else taken for taken in wrong), None)


def _too_few(verdict: RegressionVerdict, suite: Suite) -> bool:
    """Whether a row that went from always passing to never passing would have gone unconfirmed."""
    worst = (
        (PassCount(old.runs, old.runs), PassCount(0, new.runs)) for old, new in verdict.screened.values()
    )
    return bool(suite.repeat) and any(p_value([pair]) > verdict.alpha / 2 for pair in worst)


def _summary(comparison: Comparison, suite: Suite) -> Iterator[str]:
    verdict, name = comparison.verdict, comparison.candidate
    if not verdict.screened:
        yield f'"{name}" could not be compared, since no row has a result on both sides.'
        return
    old, new = (_rate({row: pair[side] for row, pair in verdict.screened.items()}) for side in (0, 1))
    overall = f"{old} to {new} over {len(verdict.screened):,} row(s), p = {verdict.chance:.2g}"
    if verdict.regressed:
        fell = f", and {len(verdict.rows):,} row(s) are confirmed to have fallen" if verdict.rows else ""
        yield f'"{name}" has regressed: {overall}{fell}.'
        yield from _cause(comparison)
    else:
        yield f'No regression is confirmed for "{name}": {overall}.'
    if verdict.unsure and not verdict.regressed:
        thin_baseline = suite.stored and (suite.stored.orders.cycle or 0) < SCREENING_REPEATS
        fix = (
            "the baseline has too few repeats, so use --save-baseline" if thin_baseline else "raise --repeat"
        )
        yield f"The data is too thin to tell whether {len(verdict.unsure):,} row(s) fell; {fix}."
    elif _too_few(verdict, suite):
        yield "The data is too thin to confirm that any one row fell; leave out --repeat, or raise it."
    if left_out := len({*comparison.old.tallies, *comparison.new.tallies} - verdict.screened.keys()):
        yield f"{left_out:,} row(s) are not compared, since one side has no result or their data differs."


def _cause(comparison: Comparison) -> Iterator[str]:
    found, old, new = comparison.blame, comparison.old, comparison.new
    if found is None:
        return
    for label in found.tools:
        change = f"With {label} as it was" if label in old.wordings else f"Without the new tool {label}"
        change = change if label in new.wordings else f"With {label}, which is no longer offered"
        yield f"{change}, the rows that fell go from {found.unrestored} to {found.restored[label]}."
    if found.cause == "together":
        yield "No one description is at fault: the rows come back only with all the old ones."
    elif found.cause == "unclear":
        yield "The data is too thin to tell which description is at fault, if any is."
    elif found.cause == "other":
        sign = (
            "The rows fail today with the old descriptions too"
            if comparison.changed
            else "No description has changed"
        )
        cause = f"the model, which was {old.model} and is {new.model}"
        drift = "drift in the model, or to a changed prompt or result"
        yield f"{sign}, so look to {cause if old.model != new.model else drift}."


def _rate(tallies: PassCounts) -> str:
    return f"{total(tallies.values()).rate:.0%}"
