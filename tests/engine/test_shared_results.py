"""Passing results between tasks takes work in proportion to the job. These tests count that work."""

import json
import re
from itertools import product
from pathlib import Path

import pytest

from mcprun.agent.state import CaseState
from mcprun.checks.grounding import SourceIndex, evidence, figure_matching, figures_added, unsourced
from mcprun.errors import JobError, SourceLocation
from mcprun.events import Prompt
from mcprun.job.load import load_job
from mcprun.templating.lookups import SharedList
from mcprun.templating.template import Template
from mcprun_reports.documents.numbers import Cell

LOOKUPS = [
    "{{ items | selectattr('id', 'equalto', wanted) | map(attribute='n') | list }}",
    "{% for one in items if one.id == wanted %}{{ one.n }}/{{ loop.length }} {% endfor %}",
    "{% for one in items %}{% if wanted == one.id %}{{ one.n }} {% endif %}{% endfor %}",
]
VALUES = [7, 7.0, "7", " 07", 1, True, "TRUE", "a", "", None, "1,250", "2026-01-05", "2026/1/5", "5/1/2026"]
VALUES += [1250, 1.25, "1.250", Cell("1.250", "id", ","), Cell("7", "id", ","), Cell("a", "id")]
LARGE = "".join(f"Store {n} sold {10_007 + 13 * n} units.\n" for n in range(300))


def outcome(template, items, wanted):
    try:
        return template.text({"items": items, "wanted": wanted})
    except JobError as error:
        return error.problem


def counting(monkeypatch, owner, name):
    calls, real = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *args, **keys: calls.append(args) or real(*args, **keys))
    return calls


@pytest.mark.parametrize("source", LOOKUPS)
def test_an_index_finds_and_refuses_what_a_search_does(source):
    template = Template(source, SourceLocation(Path("job.yaml"), 1))
    for value, wanted in product(VALUES, VALUES):
        items = [{"id": value, "n": 0}, {"id": "other", "n": 1}, {"id": wanted, "n": 2}]
        assert outcome(template, SharedList(items), wanted) == outcome(template, items, wanted)


@pytest.mark.parametrize("source", LOOKUPS)
def test_a_lookup_for_each_item_reads_each_item_a_few_times(source):
    reads = []

    class Item(dict):
        def __getitem__(self, name):
            reads.append(name)
            return super().__getitem__(name)

    items = SharedList(Item(id=f"c{n}", n=n) for n in range(100))
    template = Template(source, SourceLocation(Path("job.yaml"), 1))
    assert all(str(n) in outcome(template, items, f"c{n}") for n in range(100))
    assert len(reads) <= 300


def test_a_large_result_in_many_prompts_is_parsed_once(monkeypatch):
    parsed = counting(monkeypatch, figure_matching, "source_numbers")
    for row in "a", "bb", "ccc":
        state = CaseState.of(
            [Prompt(f"{row}\n{LARGE}", inserts=((len(row) + 1, len(row) + 1 + len(LARGE)),))]
        )
        (figure,) = SourceIndex(state).trace("Store two sold 10033 units.")
        assert state.events[0].text[figure.source.start : figure.source.end] == "10033"
    assert [text.plain for (text,) in parsed].count(LARGE) == 1


def test_an_invented_figure_within_a_large_result_stays_unsourced():
    added = figures_added(["Row 5: ", LARGE], ["Row 5: ", LARGE.replace("10033", "0")])
    state = CaseState.of([Prompt(LARGE, added, inserts=((0, len(LARGE)),))])
    assert unsourced("It sold 10033 units, and then 10046 units.", state) == ["10033"]


def test_an_invented_figure_is_marked_all_along_a_chain_and_a_given_one_is_followed(project, model):
    model.script("It has 4100 and 7700.")
    tasks = [{"id": "t0", "prompt": "Say 4100"}]
    tasks += [
        {"id": f"t{n + 1}", "needs": f"t{n}", "prompt": f"{{{{ tasks.t{n}.answer }}}}"} for n in range(45)
    ]
    tasks[-1]["expect"] = {"grounded": True}  # it fails, so the report begins with it
    ran = project.run(tasks=tasks)
    assert ran.cases["t45"]["reason"] == "grounded: no source for 7700"
    assert set(re.findall(r"From the prompt of (t\d+)", ran.report)) == {"t0"}


def test_a_prompt_that_only_prints_cells_is_rendered_once_for_a_table(project, monkeypatch):
    project.write("rows.csv", "id,n\n" + "".join(f"r{n},{n}\n" for n in range(50)))
    job = project.job(tasks=[{"id": "a", "each": "rows.csv", "prompt": "Say {{ row.n }}"}])
    rendered = counting(monkeypatch, Template, "parts")
    assert len(list(load_job(project.folder / job).cases)) == 50
    assert [template.source for template, _ in rendered].count("Say {{ row.n }}") == 1


@pytest.mark.parametrize(
    ("prompt", "last", "problem"),
    [
        ("{{ row.n }}", '{"n": ""}', "comes out blank"),
        ("Say {{ row.n | int }}", '{"n": "x"}', "the template failed"),
        ("Say {{ row.n }}", '{"m": "3"}', "is undefined"),
    ],
)
def test_a_fault_in_the_last_row_is_found_before_the_run(project, prompt, last, problem):
    project.write("rows.jsonl", '{"n": "1"}\n{"n": "2"}\n' + last)
    job = project.job(tasks=[{"id": "a", "each": "rows.jsonl", "prompt": prompt}])
    with pytest.raises(JobError, match=f"row 3 .*{problem}"):
        load_job(project.folder / job)


def test_a_value_that_all_rows_have_is_weighed_only_in_the_row_that_is_named(monkeypatch):
    table = json.dumps([{"id": f"c{n}", "price": 9.5, "stock": 1000 + n} for n in range(700)])
    state, weighed = CaseState.of([Prompt(table)]), counting(monkeypatch, evidence, "objection")
    assert unsourced("c650 has a price of 9.5.", state) == []
    assert len(weighed) == 1
