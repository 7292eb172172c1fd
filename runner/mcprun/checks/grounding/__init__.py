"""`grounded`: whether each figure in an answer comes from a tool's result or a prompt.

`tracing.py` leads a figure through these steps:

1. `numbers.py` reads the numbers of a text, less its `labels.py`, and `tables.py` gives each its cell.
   `pages.py` joins the tables that several results have with the same fields.
2. `claims.py` reads what the answer says of the figure, in the words of `vocabulary.py`,
   `directions.py` and `glossary.py`, and `names.py` finds the rows that it names.
3. `figure_matching.py` says which values could support it, and `index.py` looks those up.
4. `evidence.py` objects to a match in the wrong row, field, direction or currency, and
   `call_arguments.py` to one in the result of the wrong call.
5. With no match left, `formula_search.py` tries the `formulas.py` that `candidates.py` makes of
   `operands.py`. `cues.py` says which are announced, and `comparisons.py` which go the right way.
"""

from collections.abc import Collection

from mcprun.agent.state import CaseState
from mcprun.checks.grounding.numbers import ParsedText
from mcprun.checks.grounding.prompts import MIN_INSERT, figures_added
from mcprun.checks.grounding.tracing import Source, SourceIndex, TracedFigure
from mcprun.events import CheckReport

__all__ = [
    "MIN_INSERT",
    "Source",
    "SourceIndex",
    "TracedFigure",
    "figures",
    "figures_added",
    "mask_figures",
    "passed_grounded",
    "reasons",
    "unsourced",
]


def figures(text: str) -> list[str]:
    """The figures in a text, as they are written."""
    read = ParsedText(text)
    return [text[slice(*read.span(number.start, number.end))] for number in read.numbers()]


def unsourced(
    text: str, state: CaseState, system: str = "", allow: Collection[str] = (), *, weigh: bool = True
) -> list[str]:
    """The figures that the model wrote in this text with no source in its case, as it wrote them."""
    return list(reasons(text, state, system, allow, weigh=weigh))


def reasons(
    text: str, state: CaseState, system: str = "", allow: Collection[str] = (), *, weigh: bool = True
) -> dict[str, str]:
    """Each figure that has no source, with the objection to its match if it had one."""
    if state.is_only_scripted:
        return {}
    traced = SourceIndex(state, system, allow).trace(text, weigh=weigh)
    return {text[one.start : one.end]: one.reason for one in traced if not one.source}


def passed_grounded(state: CaseState) -> bool:
    """Whether the case has passed `grounded`, so that the job allows any figure that has no source."""
    checks = (check for event in state.events if isinstance(event, CheckReport) for check in event.checks)
    return any(check.name == "grounded" and check.passed for check in checks)


def mask_figures(answer: str, to_mask: Collection[str]) -> str:
    """The answer with a harmless figure in place of each of these."""
    read, marked, kept, at = ParsedText(answer), set(to_mask), [], 0
    for number in read.numbers():
        start, end = read.span(number.start, number.end)
        if answer[start:end] in marked or number.digits in marked:
            kept += [answer[at:start], str(int(not number.values[0]))]
            at = end
    return "".join(kept) + answer[at:]
