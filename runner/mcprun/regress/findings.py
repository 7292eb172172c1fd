"""What a test has found, as the plain data that `--json`, the terminal and the report show."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from mcprun.regress.baselines import Baseline
from mcprun.regress.blame import Blame
from mcprun.regress.changes import Change, models_of, other_changes
from mcprun.regress.ranking import Difference, differences, ranked
from mcprun.regress.samples import NO_TOOL, Choice, Samples
from mcprun.regress.statistics import PassCount, confidence_interval, p_value, total
from mcprun.regress.suites import Suite
from mcprun.regress.verdict import SCREENING_REPEATS, RegressionVerdict
from mcprun.views.findings import format_p, listed
from mcprun.views.summary import format_cost
from mcprun.wording import plural

Arms = Mapping[str, Mapping[str, Any]]  # each variant's findings, by its name

MAX_PROMPT = 300  # characters of a row's question

_AS_IT_WAS = {
    "description": "With {label} as it was",
    "parameters": "With the parameters of {name} as they were",
    "definition": "With the description and parameters of {name} as they were",
    "instructions": "With {label} as they were",
    "system": "With the system prompt as it was",
    "model": "With the model as it was",
}


@dataclass
class Comparison:
    """One candidate against the baseline."""

    candidate: str
    old: Baseline
    new: Baseline
    changes: dict[str, Change]  # by label
    verdict: RegressionVerdict
    blame: Blame | None = None

    @property
    def revertible(self) -> list[str]:
        return [label for label, change in self.changes.items() if change.undo]

    @property
    def blamed(self) -> list[str]:
        """The changes at fault. One that cannot be reverted is named where no other is left."""
        if not self.blame or self.blame.cause != "other":
            return self.blame.tools if self.blame else []
        left = [label for label, change in self.changes.items() if not change.undo]
        return left if len(left) == 1 and not other_changes(self.old, self.new) else []

    @property
    def uncompared(self) -> list[str]:
        """The candidate's rows that are new or changed, or for which the baseline has no result."""
        return [row for row in self.new.counts if row not in self.verdict.screened]

    @property
    def failing_uncompared(self) -> list[str]:
        return [row for row in self.uncompared if self.new.counts[row].rate < 1]


def test_findings(
    suite: Suite, screened: Mapping[str, Samples], comparisons: Sequence[Comparison], notes: list[str]
) -> dict[str, Any]:
    arms = [
        arm_findings(name, samples) | {"model": ", ".join(models_of(suite.variants[name]))}
        for name, samples in screened.items()
    ]
    counts = {name: samples.counts for name, samples in screened.items()}
    if stored := suite.stored:
        name = str(suite.baseline)
        arms.insert(
            0, arm_findings(name, Samples(dict(stored.counts)), stored=True) | {"model": stored.model}
        )
        counts = {
            name: {row: old for one in comparisons for row, (old, _) in one.verdict.screened.items()}
        } | counts
    by_name, found = {arm["name"]: arm for arm in arms}, differences(counts)
    ranking = ranked({name: counts[name] for name in suite.candidates if name in counts})
    ahead = {one.variant: one for one in found if one.other == suite.baseline and one.gain > 0}
    compared = [_of_comparison(one, screened[one.candidate], suite) for one in comparisons]
    for comparison, data in zip(comparisons, compared, strict=True):
        lead = ahead.get(comparison.candidate)
        data["better"] = bool(lead and lead.better)
        data["summary"] = list(_summary(comparison, suite, lead, by_name))
    return {
        "regressed": list(dict.fromkeys(row for one in comparisons for row in one.verdict.rows)),
        "blamed": list(dict.fromkeys(one.changes[label].name for one in comparisons for label in one.blamed)),
        "baseline": suite.baseline,
        "variants": arms,
        "comparisons": compared,
        "ranking": ranking,
        "differences": list(map(asdict, found)),
        "summary": list(_ranking_summary(ranking, found, by_name)),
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
        "untold": dict(samples.untold),
        "untold_cases": samples.untold_cases,
        "cannot_tell": samples.untold_rows(),
        "error": samples.error,
        "tokens": per_case(usage.tokens),
        "tool_calls": per_case(samples.tool_calls),
        "cost": per_case(usage.cost),
        "rows": samples.counts,
        "choices": [[*choice, count] for choice, count in sorted(choices.items())],
    }


def _of_comparison(comparison: Comparison, samples: Samples, suite: Suite) -> dict[str, Any]:
    verdict, found, old, new = comparison.verdict, comparison.blame, comparison.old, comparison.new

    def example(row: str) -> dict[str, Any]:
        case = samples.failures.get(row)
        return {
            "id": row,
            "prompt": samples.prompts.get(row, "")[:MAX_PROMPT],
            "instead": _chosen_instead(samples, row),
            "case": case and {"id": case.id, "position": case.position, "reason": case.reason},
        }

    def row_data(row: str) -> dict[str, Any]:
        before, after = verdict.pooled(row)
        return example(row) | {"before": before, "after": after, "screened": verdict.screened[row]}

    failing = set(comparison.failing_uncompared)
    uncompared = [
        example(row)
        | {"after": new.counts[row], "fails": row in failing, "why": "changed" if row in old.rows else "new"}
        for row in sorted(comparison.uncompared, key=lambda row: row not in failing)
    ]
    changes = [
        {
            "tool": label,
            "kind": change.kind,
            "diff": change.diff,
            "blamed": label in comparison.blamed,
            "restored": found and found.restored.get(label),
        }
        for label, change in comparison.changes.items()
    ]
    return {
        "candidate": comparison.candidate,
        "regressed": verdict.regressed,
        "p": verdict.p_value,
        "rows": list(map(row_data, verdict.rows)),
        "unsure": list(map(row_data, verdict.unsure)),
        "uncompared": uncompared,
        "gone": gone_rows(comparison, samples, suite),
        "thin": bool(verdict.unsure) or _too_few_repeats(verdict, suite),
        "cause": found and found.cause,
        "changes": changes,
    }


def gone_rows(comparison: Comparison, samples: Samples, suite: Suite) -> list[str]:
    """The baseline's rows that the candidate does not have."""
    has = {*samples.counts, *samples.untold, *samples.outages}
    return [] if suite.job.narrowed else [row for row in comparison.old.rows if row not in has]


def _chosen_instead(samples: Samples, row: str) -> str | None:
    wrong = (chosen for (expected, chosen), _ in samples.choices[row].most_common() if chosen != expected)
    return next(("no tool" if chosen == NO_TOOL else chosen for chosen in wrong), None)


def _too_few_repeats(verdict: RegressionVerdict, suite: Suite) -> bool:
    """Whether a row that went from always passing to never passing would have gone unconfirmed."""
    pairs = verdict.screened.values()
    worst = ((PassCount(old.runs, old.runs), PassCount(0, new.runs)) for old, new in pairs)
    return bool(suite.repeat) and any(p_value([pair]) > verdict.alpha / 2 for pair in worst)


def _summary(comparison: Comparison, suite: Suite, lead: Difference | None, arms: Arms) -> Iterator[str]:
    """A comparison in sentences. `lead` is how far the candidate is ahead of the baseline, if it is."""
    verdict, name = comparison.verdict, comparison.candidate
    if not verdict.screened:
        yield f'"{name}" could not be compared, since no row has a result in both arms.'
        return
    old, new = map(total, zip(*verdict.screened.values(), strict=True))
    rows = plural(len(verdict.screened), "row") + (" that can be compared" if comparison.uncompared else "")
    rates = f"{old.rate:.0%} to {new.rate:.0%} over {rows}"
    overall = rates if lead else f"{rates}, {format_p(verdict.p_value)}"
    if verdict.regressed:
        confirmed = (
            f", and {plural(len(verdict.rows), 'row is', 'rows are')} confirmed to have regressed"
            if verdict.rows
            else ""
        )
        yield f'"{name}" has regressed: {overall}{confirmed}.'
        yield from _cause(comparison)
    else:
        yield from [_difference(lead, arms)] if lead else []
        yield f'No regression is confirmed for "{name}": {overall}.'
        if comparison.changes:
            yield f'Changed in "{name}": {listed(list(map(_named, comparison.changes.values())))}.'
    if verdict.unsure and not verdict.regressed:
        fix = "raise --repeat"
        if suite.stored and suite.stored.repeats < SCREENING_REPEATS:
            fix = "the baseline has too few repeats, so use --save-baseline"
        yield f"The data is too thin to tell whether {plural(len(verdict.unsure), 'row')} regressed; {fix}."
    elif _too_few_repeats(verdict, suite):
        yield "The data is too thin to confirm that any one row regressed; leave out --repeat, or raise it."
    if count := len(comparison.uncompared):
        failing = len(comparison.failing_uncompared)
        outcome = plural(failing, "of them fails", "of them fail") if failing else "none of them fail"
        if count == 1:
            outcome = "it fails" if failing else "it does not fail"
        yield f"{plural(count, 'row is', 'rows are')} not compared, being new or changed; {outcome}."


def _named(change: Change) -> str:
    return f"{change.label} (parameters)" if change.kind == "parameters" else change.label


def _ranking_summary(ranking: list[str], found: list[Difference], arms: Arms) -> Iterator[str]:
    """The order of the candidates, and how the first stands against each of the others."""
    if len(ranking) > 1:
        yield f"By pass rate, the order is {', '.join(ranking)}."
    for other in ranking[1:]:
        yield from (
            _difference(one, arms) for one in found if {one.variant, one.other} == {ranking[0], other}
        )


def _difference(one: Difference, arms: Arms) -> str:
    low, high = (f"{100 * end:+.1f}" for end in one.interval)
    evidence = f"95% interval {low} to {high}, {format_p(one.p)}"
    size = f"{100 * one.gain:+.1f} points over {plural(one.rows, 'row')} ({evidence})"
    claim = f'"{one.variant}" is better than "{one.other}"'
    cost = _cost(arms[one.variant], arms[one.other])
    return f"{claim if one.better else f'The test cannot tell whether {claim}'}: {size}{cost}."


def _cost(arm: Mapping[str, Any], other: Mapping[str, Any]) -> str:
    """Each arm's cost a case: dollars if both have a price, else tokens. A stored one has neither."""
    known = [one for one in (arm, other) if one["tokens"]]
    priced = all(one["cost"] is not None for one in known)
    amounts = [format_cost(one["cost"]) if priced else f"{one['tokens']:,.0f} tokens" for one in known]
    return f", at {' a case against '.join(amounts)}{' a case' * (len(known) == 1)}" if arm["tokens"] else ""


def _cause(comparison: Comparison) -> Iterator[str]:
    found, old, new = comparison.blame, comparison.old, comparison.new
    if found is None:
        return
    for label in found.tools:
        change = comparison.changes[label]
        offered = (
            "With {label}, which is no longer offered"
            if label in old.definitions
            else "Without the new tool {label}"
        )
        undone = _AS_IT_WAS.get(change.kind, offered).format(label=label, name=change.name)
        yield f"{undone}, the rows that regressed go from {found.unrestored} to {found.restored[label]}."
    if found.cause == "together":
        changes = listed(comparison.revertible)
        yield f"No one change is at fault: the rows come back only with all of these reverted: {changes}."
    elif found.cause == "unclear":
        changes = listed([*comparison.changes])
        yield f"The data is too thin to tell which change is at fault, if any is: {changes}."
    elif found.cause == "other":
        left = [label for label, change in comparison.changes.items() if not change.undo]
        left = [f"the {label}" for label in left] + other_changes(old, new)
        if old.model != new.model and "the model" in left:
            left[left.index("the model")] += f", which was {old.model} and is {new.model}"
        sign = "No tool's definition has changed"
        if comparison.revertible:
            sign = f"The rows fail today with the old {listed(comparison.revertible)} too"
        unseen = "a server's results" if old.inputs else "a changed prompt, result or server's instructions"
        cause = f"what else has changed: {listed(left)}" if left else f"drift in the model, or to {unseen}"
        yield f"{sign}, so look to {cause}."
