"""How often figures are rightly marked, on generated tables and on answers labelled before the code."""

from collections import Counter
from pathlib import Path

import pytest
import yaml

from figure_rates import INVENTED, marked_rates
from mcprun.agent.state import CaseState
from mcprun.checks.grounding import SourceIndex
from mcprun.events import ToolCall, ToolResult


@pytest.mark.parametrize("size", [5, 200])
def test_wrong_figures_are_marked_and_right_ones_are_not_in_generated_tables(size):
    rates = marked_rates(size, tables=1, rounds=15)
    assert min(rates[kind] for kind in INVENTED) >= 0.95
    assert min(rates["swapped"], rates["sign"]) >= 0.9
    assert rates["copied"] <= 0.02
    assert rates["computed"] <= 0.1


def test_wrong_figures_are_marked_and_right_ones_are_not_in_model_labelled_answers():
    marked, seen = Counter(), Counter()
    for example in yaml.safe_load(Path(__file__).with_name("blind_figures.yaml").read_text("utf-8")):
        sources = SourceIndex(CaseState(events=[ToolResult(ToolCall("1", "t"), "ok", example["result"])]))
        for answer, *labels in example["answers"]:
            for figure, label in zip(sources.trace(answer), labels, strict=True):
                seen[label] += 1
                marked[label] += not figure.source
                if bool(figure.source) != (label in ("copied", "computed")):
                    print(label, answer[figure.start : figure.end], "in", answer, figure.reason)
    print({label: f"{marked[label]} of {seen[label]} marked" for label in seen})
    assert marked["invented"] >= 0.95 * seen["invented"]
    assert marked["swapped"] + marked["sign"] >= 0.9 * (seen["swapped"] + seen["sign"])
    assert marked["copied"] <= 0.02 * seen["copied"]
    assert marked["computed"] <= 0.1 * seen["computed"]
