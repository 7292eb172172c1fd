import json
import random

import pytest

from mcprun.agent.state import CaseState
from mcprun.checks.grounding import Source, SourceIndex, figures_added, mask_figures, unsourced
from mcprun.events import ModelReply, Prompt, RawToolCall, ToolCall, ToolResult
from support.endpoint import call

GROUNDED = {"expect": {"grounded": True}}


def told(*results, prompt="Sales in 2026-12?"):
    asks = tuple(RawToolCall(str(n), "t", "{}") for n in range(len(results)))
    returned = [ToolResult(ToolCall(str(n), "t"), "ok", text) for n, text in enumerate(results)]
    return CaseState.of([Prompt(prompt), ModelReply("", asks), *returned])


@pytest.mark.parametrize(
    ("result", "answer", "invented"),
    [
        ("1234.567", "About 1,235, or 1234.6, or 1,234.57.", []),
        ("1234.567", "1234.58 or 1233 or 234 or 12345", ["1234.58", "1233", "234", "12345"]),
        ('{"a":[12,345]}', "12 and 345", []),
        ("-3.20", "Down 3.2% in December 2026.", []),
        ("81", "1. Tea: 81\n2) Milk: 82\n3、茶", ["82"]),
        ("81", "42.", ["42"]),
        ("81", "收入为81元，增长了５％。", ["５％"]),
        ("81", "**42.**\n43. That is all.\n(999) units", ["42", "43", "999"]),
        ('"$1,234,567"', "234 orders", ["234"]),
        (json.dumps("共128件，中文"), "共128件，6587元", ["6587"]),
        ("1.2e-05", "0.000012", []),
        ("0.5", "It is .5, not .7", [".7"]),
    ],
)
def test_a_figure_needs_a_source_that_rounds_to_it(result, answer, invented):
    assert unsourced(answer, told(result)) == invented


@pytest.mark.parametrize(
    ("result", "sourced", "invented"),
    [
        ("1234.5", "1.234,50 €; 1 234,50; 1'234.50", "1.243,50 €; 12,345"),
        ("1234567", "$1.2M; 1.23 million; 123.5万; 12,34,567; 1,235k", "$1.3M; $1M; 1.2 billion; 1.2"),
        ("35000", "3.5万; 3万5千; 35k", "3.5; 3万6千; 3.5亿"),
        ("3.5万", "35,000; 3.5", "3.5元; $3.5; 3.5%; 3.5亿"),
        ("914804", "about 915,000; roughly 900,000; over 910,000; 915,000; 90多万", "900,000; 910,000"),
        ("914804", "nearly $1 million; 约91万; 900,000+", "about 950,000; over 920,000; about 914,000"),
        ("1234", "about 1,200; ~1,230", "1,200; 1,230; about 1,000"),
        ('{"share": 0.1234}', "12%; 12.3%; 百分之12; 0.12", "13%; 12; 1.2%"),
        ("12%", "0.12; 12; 12 percent", "$12"),
        ('{"orders": 12, "fee": "$15"}', "12; $15", "12%; 15%"),
        ("2.6 and 11.8%", "about 3; 12%", "3; 12"),
        ("1200000 to 1500000", "$1.2–1.5M; 120到150万", "1.2; 1.1-1.6 million"),
        ('{"revenue_millions": 4.21}', "$4.2M; 4.21", "$4.2B"),
        ("3 shops", "3; 3m", "3 million; 3k"),
        ("2026-11-05T14:37:22Z, March 9", "2026 sales", "11; 5; 14; 37; 22; 9; 2026 units; $2026"),
        ('{"ref": "ORD-1007", "sku": "A-12"}', "order 1007; #1007", "1007 units; $1,007; 12"),
        ('{"id": 42, "rank": 3}', "order 42; 42 has shipped", "42 units; $42; 3%"),
        ("1007", "order 1007", "order 1008"),
        ("1. Tea\n2. Milk", "1. Tea", "2 teas; 2"),
        ("name,units,sum\nTea,12,345.50\n", "12; $345.50", "12,345.50"),
        ("茶,12,345\nTea,120,15%", "12; 345; 120; 15%", "120.15%"),
        ('{"orders": 12}', "12 orders", "$12"),
        ("1200000 1500000", "between 1.2 and 1.5 million", "between 1.1 and 1.6 million"),
        ("tea 12 345", "12; 345; 12,345", "1,234"),
        (json.dumps("a\n17\t1\xa0234,5 €"), "17; €1,234.50", "234"),
        ('{"ratio": 1.234}', "1.234; 1,234; 1.23", "We sold 1,234 units"),
        ("1234", "1.234; Es wurden 1.234 Stück verkauft", "The ratio is 1.234; 1.23"),
        ("1.234 Stück für 5,50 €", "We sold 1,234 units", "The ratio is 1.23"),
        ("1,234", "1234; Das sind 1,234", "1.23; 234"),
        ("1234567", "Revenue ($M): 1.23; 收入（万元）：123.5", "Revenue ($M): 1.25"),
        ("0.3", "0.3", "0"),
    ],
)
def test_a_figure_may_be_respelled_but_not_changed(result, sourced, invented):
    sources = SourceIndex(told(result, prompt="Sales?"))
    for answer in sourced.split("; "):
        assert all(figure.source for figure in sources.trace(answer)), answer
    for answer in invented.split("; "):
        assert {figure.source for figure in sources.trace(answer)} == {None}, answer


def test_a_result_is_preferred_to_a_prompt_and_an_exact_number_to_a_rounded_one():
    sources = SourceIndex(told("41.8 and 7", "so 42", prompt="7, 8 or three?"), "Up to 9.", ["10"])
    assert [figure.source for figure in sources.trace("42, 7, 8, 3, 9, 10, 11")] == [
        Source(3, 3, 5),
        Source(2, 9, 10),
        Source(0, 3, 4),
        Source(0, 8, 13),
        Source(None, 6, 7),
        Source(None, 0, 2),
        None,
    ]


def test_among_equal_numbers_the_one_in_like_surroundings_is_the_source():
    result = json.dumps([{"name": name, "note": "好", "sold": 50} for name in ("Tea", "Milk", "Rice")])
    (figure,) = SourceIndex(told(result)).trace("Milk sold 50.")
    start = result.index("50", result.index("Milk"))
    assert figure.source == Source(2, start, start + 2)


@pytest.mark.parametrize("figure", ["$1.2M", "12%", "1.234,50 €", "3.5万", "-77", "1.234", "1 234", "５５"])
def test_a_doubtful_figure_stays_doubtful_however_it_is_spelled(figure):
    answer = f"Sold 500, lost {figure} there."
    clean = mask_figures(answer, unsourced(answer, told("500")))
    state = CaseState.of([Prompt(answer, figures_added([answer], [clean]))])
    assert unsourced(answer, state) == [figure]


def test_any_amount_is_traced_in_any_spelling_and_a_changed_one_is_not():
    rng = random.Random(0)
    marks = [str.maketrans(",.", to) for to in (",.", ".,", " ,", "'.")]
    for _ in range(200):
        amount = rng.randrange(10**6, 10**9) / 100
        result = f"Total: {f'{amount:,.2f}'.translate(rng.choice(marks))} net"
        for value, source in (amount, Source(2, 7, len(result) - 4)), (amount * 1.2, None):
            spellings = [
                f"{value:,.2f}".translate(rng.choice(marks)),
                f"${value / 1e3:.1f}k",
                f"{value / 1e4:.2f}万",
            ]
            traced = SourceIndex(told(result)).trace("; ".join(spellings))
            assert [figure.source for figure in traced] == [source] * 3, (result, spellings)


def test_spans_are_in_order_and_apart_in_any_text():
    rng = random.Random(0)
    bits = [
        *"0123456789" * 2,
        *".,' -%$万千亿eMk\n|:/[]\\\0²٣１",
        "000",
        "\\u4e07",
        "May ",
        "about ",
        "e999",
        " to ",
    ]
    for _ in range(1000):
        text = "".join(rng.choices(bits, k=25))
        traced = SourceIndex(told(text[3:])).trace(text)
        edges = [0, *(edge for figure in traced for edge in (figure.start, figure.end)), len(text)]
        assert edges == sorted(edges), text


def test_a_failed_call_is_no_source_and_allow_needs_none(project, model):
    model.script([call("fail", value="55"), call("echo", value="7")], "7 of 100, or 55")
    assert (
        project.run({"allow_tool_errors": True, "expect": {"grounded": {"allow": [100]}}}).case["reason"]
        == "grounded: no source for 55"
    )


def test_an_invented_figure_does_not_become_sourced_by_passing_through_tasks(project, model):
    model.script(call("echo", value="500", guess=77), "We sold 500 and lost 77.", on="Count")
    model.script("Sold 500, lost 77.", on="Repeat")
    tasks = [
        {"id": "a", "prompt": "Count."},
        {"id": "b", "needs": "a", "prompt": "Repeat {{ tasks.a.answer }}"},
        {"id": "c", "needs": "b", "prompt": "Repeat this: {{ tasks.b.answer }}", **GROUNDED},
        {"id": "d", "needs": "a", "prompt": "Repeat.", "system": "{{ tasks.a.answer }}", **GROUNDED},
        {"id": "e", "needs": "a", "prompt": "Repeat {{ tasks.a.answer }} We expected 77.", **GROUNDED},
        {"id": "f", "needs": "a", "prompt": "Repeat {{ tasks.a.calls }} ", **GROUNDED},
    ]
    ran = project.run(tasks=tasks)
    assert ran.statuses == {"a": "ok", "b": "ok", "c": "failed", "d": "failed", "e": "ok", "f": "failed"}
    assert ran.cases["c"]["reason"] == ran.cases["d"]["reason"] == "grounded: no source for 77"
