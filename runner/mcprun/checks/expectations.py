"""Checking a case that has answered against its task's `expect`."""

from collections.abc import Iterator, Sequence

from mcprun.agent.state import CaseState
from mcprun.checks import calls, grounding
from mcprun.errors import JobError, PatternError
from mcprun.events import CheckResult, ToolResult
from mcprun.job.spec.expect import Expect
from mcprun.parsing.patterns import search
from mcprun.parsing.values import to_json
from mcprun.templating.template import Condition, Scope

MAX_DIFFERENCES = 3  # of one call's arguments, in a reason


def check_expectations(
    expect: Expect,
    conditions: Sequence[Condition],
    scope: Scope,
    system: str,
    state: CaseState,
    *,
    choice_only: bool = False,
) -> list[CheckResult]:
    scripted = len(state.scripted) if choice_only else 0  # those are no choice of the model's
    made, count = state.results[scripted:], state.tool_calls - scripted
    checks = [*_check_calls(expect, made, count), *_check_answer(expect, state.answer or "")]
    if conditions:
        case = {"answer": state.answer, "tool_calls": count, "model_calls": state.model_calls}
        scope = {**scope, **case, "calls": calls.calls_for_templates(made)}
        checks += [_check_condition(condition, scope) for condition in conditions]
    if expect.grounded:
        invented = grounding.reasons(state.answer or "", state, system, expect.grounded.allow)
        listed = ", ".join(f"{figure} ({why})" if why else figure for figure, why in invented.items())
        detail = f"no source for {listed}" if invented else "every figure has a source"
        checks.append(CheckResult("grounded", not invented, detail))
    return checks


def _check_calls(expect: Expect, made: Sequence[ToolResult], count: int) -> Iterator[CheckResult]:
    named = [wanted for wanted in expect.calls if not wanted.is_no_call]
    if len(named) < len(expect.calls):
        yield CheckResult("calls", not made, f"expected no call; the model asked for {_listed(made)}")
    left_over = calls.unmet(named, made)
    for wanted in named:
        call = f"{wanted.label} {to_json(wanted.args)}" if wanted.args else wanted.label
        call = call if wanted.ok else f"{call} (failed)"
        if any(wanted is other for other in left_over):
            detail = f"expected {call}; the model called {_listed(made)}"
            yield CheckResult(
                "calls", False, "; ".join([*calls.nearest_miss(wanted, made)[:MAX_DIFFERENCES], detail])
            )
        else:
            yield CheckResult("calls", True, f"called {call}")
    if expect.in_order:
        yield CheckResult("in_order", calls.in_order(named, made), f"the model called {_listed(made)}")
    for name in filter(None, expect.never):
        found = [result for result in made if calls.is_named(result.call, name)]
        detail = f"the model asked for {_listed(found)}" if found else f"no call of {name}"
        yield CheckResult("never", not found, detail)
    if expect.max_calls is not None:
        detail = f"{count} made, at most {expect.max_calls} allowed"
        yield CheckResult("max_calls", count <= expect.max_calls, detail)


def _check_answer(expect: Expect, answer: str) -> Iterator[CheckResult]:
    # A blank cell in a row expects nothing.
    for name, texts in ("contains", expect.contains), ("not_contains", expect.not_contains):
        for text in filter(None, texts):
            found = text in answer
            passed = found if name == "contains" else not found
            yield CheckResult(name, passed, f'the answer {"has" if found else "lacks"} "{text}"')
    for pattern in filter(None, expect.matches):
        try:
            found = search(pattern, answer)
            detail = f"the answer {'matches' if found else 'does not match'} {pattern}"
        except PatternError as error:
            found, detail = False, str(error)
        yield CheckResult("matches", found, detail)
    if expect.equals is not None:
        same = answer == expect.equals.strip()
        yield CheckResult("equals", same, f'the answer {"is" if same else "is not"} "{expect.equals}"')


def _check_condition(condition: Condition, scope: Scope) -> CheckResult:
    try:
        passed = condition.is_true(scope)
    except JobError as error:
        return CheckResult("that", False, f"{condition.written} could not be worked out: {error.problem}")
    return CheckResult("that", passed, f"{condition.written} is {str(passed).lower()}")


def _listed(made: Sequence[ToolResult]) -> str:
    listed = (result.call.signature + (" (failed)" if result.failed else "") for result in made)
    return ", ".join(listed) or "nothing"
