from datetime import date

import pytest

from mcprun.errors import JobError, SourceLocation
from mcprun.job.periods import Period
from mcprun.templating.template import Condition, Template

SCOPE = {
    "row": {
        "n": "0",
        "amount": "100.50",
        "most": "20",
        "done": "FALSE",
        "month": "2026-11",
        "day": "2026-11-01",
        "zip": "007",
    },
    "period": Period("month", date(2026, 11, 1)),
}


@pytest.mark.parametrize(
    "condition",
    [
        "row.n == 0",
        "row.n in [0, 1] and row.n not in [2]",
        "50 < row.amount <= 100.5",
        "row.amount > row.most",
        "row.done == false",
        "row.zip != '7'",
        "row.month == period and period == '2026-11' and period[:4] == '2026' and period in 'in 2026-11'",
        "period.start == row.day and row.day < period.end",
        "[row] | selectattr('amount', 'gt', 50)",
    ],
)
def test_a_cell_compares_as_the_number_boolean_or_date_that_it_plainly_is(condition):
    assert Condition(condition, SourceLocation("job.yaml")).is_true(SCOPE)
    assert not Condition(f"not ({condition})", SourceLocation("job.yaml")).is_true(SCOPE)


@pytest.mark.parametrize(
    ("cell", "condition", "fix"),
    [
        ("1,250", "row == 1250", "to_number"),
        ("12%", "row != 0.12", "to_number"),
        ("1250,5", "row in [1250.5]", "to_number"),
        ("31/01/2026", "row > '2026-02-01'", "day or its month first"),
    ],
)
def test_a_cell_that_is_not_plainly_a_number_or_a_date_is_not_compared_as_text(cell, condition, fix):
    with pytest.raises(JobError, match=fix):
        Condition(condition, SourceLocation("job.yaml")).is_true({"row": cell})


@pytest.mark.parametrize("cell", ["2026/2/9", "2026.02.09", "2026年2月9日", "2026-2-9 08:30"])
def test_a_date_with_its_year_first_compares_as_a_date(cell):
    assert Condition("'2026-02-09' <= row < '2026-02-10'", SourceLocation("job.yaml")).is_true({"row": cell})


def test_a_templates_own_names_are_not_required():
    source = "{% if row.n > 1 %}{% set c = 'a' %}{% else %}{% set c = 'b' %}{% endif %}"
    source += "{{ c }} {{ row.n or 'none' }}"
    template = Template(source, SourceLocation("job.yaml"))
    assert (list(template.requires), template.text(SCOPE)) == ([("row", "n")], "b 0")
