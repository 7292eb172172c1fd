"""What a test has found, as the plain data that `--json`, the terminal and the report show."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from mcprun.regress.baselines import Baseline
from mcprun.regress.blame import Blame
from mcprun.regress.samples import NO_TOOL, Choice, Samples
from mcprun.regress.statistics import PassCount, confidence_interval, p_value, total
from mcprun.regress.suites import Suite
from mcprun.regress.verdict import SCREENING_REPEATS, RegressionVerdict
from mcprun.views.tool_diff import definition_diff


@dataclass
class Comparison:
    """One candidate against the baseline."""

    candidate: str
    old: Baseline
    new: Baseline
    changed: list[str]  # the labels of the tools whose definitions differ
    verdict: RegressionVerdict
    blame: Blame | None = None

    def tool(self, label: str) -> str:
        return (self.new.definitions.get(label) or self.old.definitions[label]).tool


def test_findings(
    suite: Suite, screened: Mapping[str, Samples], comparisons: Sequence[Comparison], notes: list[str]
) -> dict[str, Any]:
    arms = [arm_findings(name, samples) for name, samples in screened.items()]
    if suite.stored:
        arms.insert(0, arm_findings(str(suite.baseline), Samples(dict(suite.stored.counts)), stored=True))
    blamed = (one.tool(label) for one in comparisons if one.blame for label in one.blame.tools)
    return {
        "regressed": list(dict.fromkeys(row for one in comparisons for row in one.verdict.rows)),
        "blamed": list(dict.fromkeys(blamed)),
        "baseline": suite.baseline,
        "variants": arms,
        "comparisons": [_of_comparison(one, screened[one.candidate], suite) for one in comparisons],
        "notes": notes,
    }


def arm_findings(name: str, samples: Samples, *, stored: bool = False) -> dict[str, Any]:
    """An arm's figures. They are from the screening alone, since later rows are picked for failing."""
    whole, usage = total(samples.counts.values()), samples.usage

    def per_case(amount: float | None) -> float | None:
        return None if stored or amount is None or not whole.runs else amount / whole.runs

    choices = sum(samples.choices.values(), Counter[Choice]())
    return {
        "name": name,
        "passes": whole.passes,
        "runs": whole.runs,
        "interval": confidence_interval(whole),
        "outages": samples.outages.total(),
        "tokens": per_case(usage.tokens),
        "tool_calls": per_case(samples.tool_calls),
        "cost": per_case(usage.cost),
        "rows": samples.counts,
        "choices": [[*choice, count] for choice, count in sorted(choices.items())],
    }


def _of_comparison(comparison: Comparison, samples: Samples, suite: Suite) -> dict[str, Any]:
    verdict, found = comparison.verdict, comparison.blame
    old, new = comparison.old.definitions, comparison.new.definitions

    def row_data(row: str) -> dict[str, Any]:
        before, after = verdict.pooled(row)
        return {"id": row, "before": before, "after": after, "instead": _chosen_instead(samples, row)}

    changes = [
        {
            "tool": label,
            "diff": definition_diff(old.get(label), new.get(label)),
            "blamed": bool(found and label in found.tools),
            "restored": found and found.restored.get(label),
        }
        for label in comparison.changed
    ]
    return {
        "candidate": comparison.candidate,
        "regressed": verdict.regressed,
        "p": verdict.p_value,
        "rows": list(map(row_data, verdict.rows)),
        "unsure": list(map(row_data, verdict.unsure)),
        "thin": bool(verdict.unsure) or _too_few_repeats(verdict, suite),
        "cause": found and found.cause,
        "changes": changes,
        "summary": list(_summary(comparison, suite)),
    }


def _chosen_instead(samples: Samples, row: str) -> str | None:
    wrong = (chosen for (expected, chosen), _ in samples.choices[row].most_common() if chosen != expected)
    return next(("no tool" if chosen == NO_TOOL else chosen for chosen in wrong), None)


def _too_few_repeats(verdict: RegressionVerdict, suite: Suite) -> bool:
    """Whether a row that went from always passing to never passing would have gone unconfirmed."""
    pairs = verdict.screened.values()
    worst = ((PassCount(old.runs, old.runs), PassCount(0, new.runs)) for old, new in pairs)
    return bool(suite.repeat) and any(p_value([pair]) > verdict.alpha / 2 for pair in worst)


def _summary(comparison: Comparison, suite: Suite) -> Iterator[str]:
    verdict, name = comparison.verdict, comparison.candidate
    if not verdict.screened:
        yield f'"{name}" could not be compared, since no row has a result in both arms.'
        return
    old, new = map(total, zip(*verdict.screened.values(), strict=True))
    rates = f"{old.rate:.0%} to {new.rate:.0%}"
    overall = f"{rates} over {len(verdict.screened):,} row(s), p = {verdict.p_value:.2g}"
    if verdict.regressed:
        confirmed = (
            f", and {len(verdict.rows):,} row(s) are confirmed to have regressed" if verdict.rows else ""
        )
        yield f'"{name}" has regressed: {overall}{confirmed}.'
        yield from _cause(comparison)
    else:
        yield f'No regression is confirmed for "{name}": {overall}.'
    if verdict.unsure and not verdict.regressed:
        fix = "raise --repeat"
        if suite.stored and suite.stored.repeats < SCREENING_REPEATS:
            fix = "the baseline has too few repeats, so use --save-baseline"
        yield f"The data is too thin to tell whether {len(verdict.unsure):,} row(s) regressed; {fix}."
    elif _too_few_repeats(verdict, suite):
        yield "The data is too thin to confirm that any one row regressed; leave out --repeat, or raise it."
    if left_out := len({*comparison.old.counts, *comparison.new.counts} - verdict.screened.keys()):
        yield f"{left_out:,} row(s) are not compared, since one arm has no result or their data differs."


def _cause(comparison: Comparison) -> Iterator[str]:
    found, old, new = comparison.blame, comparison.old, comparison.new
    if found is None:
        return
    for label in found.tools:
        change = f"With {label} as it was" if label in old.definitions else f"Without the new tool {label}"
        change = change if label in new.definitions else f"With {label}, which is no longer offered"
        yield f"{change}, the rows that regressed go from {found.unrestored} to {found.restored[label]}."
    if found.cause == "together":
        yield "No one description is at fault: the rows come back only with all the old ones."
    elif found.cause == "unclear":
        yield "The data is too thin to tell which description is at fault, if any is."
    elif found.cause == "other":
        sign = "No description has changed"
        if comparison.changed:
            sign = "The rows fail today with the old descriptions too"
        cause = f"the model, which was {old.model} and is {new.model}"
        drift = "drift in the model, or to a changed prompt or result"
        yield f"{sign}, so look to {cause if old.model != new.model else drift}."
