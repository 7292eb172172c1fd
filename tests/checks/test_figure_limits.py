"""Tracing neither raises nor takes long, however odd or large a result or an answer is."""

import json
import time
from random import Random

import pytest

from figure_rates import table, written
from mcprun.agent.state import CaseState
from mcprun.checks.grounding import SourceIndex
from mcprun.events import ToolCall, ToolResult


def trace(answer, *results):
    events = [ToolResult(ToolCall(str(n), "t"), "ok", text) for n, text in enumerate(results)]
    return SourceIndex(CaseState(events=events)).trace(answer)


@pytest.mark.parametrize(
    ("result", "answer"),
    [
        (f"shop,cost,price\nTea,{10**30},{2 * 10**30}\nCake,1,2", f"Tea's total was {3 * 10**30}."),
        (f'{{"q{"1" * 5000}": 612, "other": 688}}', "It sold 612."),
    ],
    ids=["more digits than arithmetic keeps", "a name with thousands of digits"],
)
def test_very_long_numbers_do_not_raise(result, answer):
    assert len(trace(answer, result)) == 1


def many_results():
    random = Random(1)
    answer = " ".join(
        f"Revenue was {random.randint(10, 300) / 10}% more than the average." for _ in range(200)
    )
    return answer, *(written(table(random, 10), "json") for _ in range(50))


def a_long_table_with_some_wrong_cells():
    rows = table(Random(1), 2000)
    said = [
        row | {"cost": round(row["cost"] + 1.37, 2)} if n % 10 == 0 else row for n, row in enumerate(rows)
    ]
    return written(said, "markdown"), written(rows, "csv")


def a_record_with_thousands_of_keys():
    record = {f"field{n}": n + 1001 for n in range(3000)}
    return "\n".join(f"{key}: {value}" for key, value in record.items()), json.dumps(record)


@pytest.mark.parametrize(
    "case", [many_results, a_long_table_with_some_wrong_cells, a_record_with_thousands_of_keys]
)
def test_a_large_answer_or_result_takes_seconds_at_most(case):
    began = time.process_time()
    assert trace(*case())
    assert time.process_time() - began < 10


def test_of_many_tables_the_one_that_is_named_gives_a_formula():
    others = [written(table(Random(n), 3), "csv") for n in range(20)]
    (figure,) = trace(
        "Wharf beat its target by $420.", *others, "shop,revenue,target\nWharf,8420,8000\nMill,1,2"
    )
    assert [one.words for one in figure.operands] == ["8420", "8000"]


def test_a_figure_past_the_limit_of_the_search_says_so():
    *_, searched, skipped = trace("It was 77.\n" * 201, "shop,sold\nTea,612\nCake,688")
    assert not searched.reason
    assert "too many figures" in skipped.reason


def test_a_table_that_comes_in_pages_gives_invented_figures_no_more_chance():
    rows = table(Random(5), 200)
    pages = [written(rows[at : at + 10], "json") for at in range(0, 200, 10)]
    invented = trace("\n".join(f"Growth was {n / 10}%." for n in range(51, 300, 4)), *pages)
    assert sum(bool(one.source) for one in invented) <= len(invented) * 0.05
    copied = trace("\n".join(f"{row['store']}: growth was {row['growth_pct']}%." for row in rows), *pages)
    assert all(one.source for one in copied)
