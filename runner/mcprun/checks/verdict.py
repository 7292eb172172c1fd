"""Whether a case that answered is `ok`."""

from collections.abc import Sequence

from mcprun.agent.failures import FailedCalls, describe
from mcprun.events import CaseEnded, CheckResult

MAX_NAMED_CALLS = 5


def case_verdict(failed: FailedCalls, checks: Sequence[CheckResult]) -> CaseEnded:
    """An `ok` case has a reason only where its model has confirmed that it did without a failed read."""
    problems = [describe(result) for result in failed.fatal[:MAX_NAMED_CALLS]]
    if more := len(failed.fatal[MAX_NAMED_CALLS:]):
        problems.append(f"{more} more failed")
    problems += [f"{check.name}: {check.detail}" for check in checks if not check.passed]
    if problems:
        return CaseEnded("failed", "; ".join(problems))
    note = "; ".join(describe(result) for result in failed.reads[:MAX_NAMED_CALLS])
    return CaseEnded("ok", f"the model answered although {note}" if note else None)
