"""The matching of figures, scored on model-labelled answers. `pytest -s` prints the figures."""

import json
from collections import Counter
from pathlib import Path

from mcprun.agent.state import CaseState
from mcprun.checks.grounding import SourceIndex
from mcprun.events import ModelReply, Prompt, RawToolCall, ToolCall, ToolResult


def scored(example):
    """Each label, and whether what it labels was marked as having no source."""
    asks = tuple(RawToolCall(str(n), "tool", "{}") for n in range(len(example["results"])))
    results = (
        ToolResult(ToolCall(ask.id, "tool"), "ok", text)
        for ask, text in zip(asks, example["results"], strict=True)
    )
    state, answer = (
        CaseState.of([Prompt(example["prompt"]), ModelReply("", asks), *results]),
        example["answer"],
    )
    marks = [figure for figure in SourceIndex(state).trace(answer) if figure.source is None]
    end = 0
    for text, label in example["figures"]:
        start = answer.index(text, end)
        end = start + len(text)
        own = [mark for mark in marks if mark.start < end and start < mark.end]
        marks = [mark for mark in marks if mark not in own]
        yield label, bool(own), text
    yield from (("unlabelled", True, answer[mark.start : mark.end]) for mark in marks)


def test_nearly_every_invented_figure_is_marked_and_hardly_a_sourced_one():
    lines = Path(__file__).with_name("labelled_answers.jsonl").read_text("utf-8").splitlines()
    counts = Counter()
    for example in map(json.loads, lines):
        for label, marked, text in scored(example):
            counts[label, marked] += 1
            if marked != (label == "invented"):
                print(example["id"], label, "marked" if marked else "passed", text)
    print(counts)
    assert counts["invented", True] >= 0.95 * (counts["invented", True] + counts["invented", False])
    assert counts["sourced", True] <= 0.02 * (counts["sourced", True] + counts["sourced", False])
