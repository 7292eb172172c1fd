"""A table that comes in several results counts as one."""

import json
from random import Random

import pytest

from figure_rates import FORMATS, table, written
from mcprun.agent.state import CaseState
from mcprun.checks.grounding import SourceIndex, numbers, reasons
from mcprun.events import ToolCall, ToolResult

SHOPS = [
    {"shop": "Wharf", "revenue": 8421, "orders": 164},
    {"shop": "Quarry", "revenue": 6137, "orders": 88},
    {"shop": "Mill", "revenue": 5275, "orders": 131},
    {"shop": "Ferry", "revenue": 9612, "orders": 207},
    {"shop": "Harbour", "revenue": 3359, "orders": 59},
    {"shop": "Orchard", "revenue": 7148, "orders": 143},
]
TOTAL = "Total revenue was $39,952."


def told(*results):
    return CaseState(events=[ToolResult(ToolCall(str(n), "t"), "ok", text) for n, text in enumerate(results)])


def paged(rows, size, form="json"):
    return [written(rows[at : at + size], form) for at in range(0, len(rows), size)]


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("size", [1, 3, 5])
def test_rows_are_named_and_summed_across_results(size, form):
    state = told(*paged(SHOPS, size, form))
    assert reasons("Orchard made $8,421.", state) == {"$8,421": "the source gives it for Wharf, not Orchard"}
    for answer in "Wharf made $8,421.", TOTAL, "Revenue averaged $6,658.67.", "There are 6 shops.":
        assert not reasons(answer, state)


def test_one_results_own_total_passes():
    assert not reasons("Total revenue was $19,833.", told(*paged(SHOPS, 3)))


@pytest.mark.parametrize(
    ("again", "counted_twice"),
    [
        (json.dumps(SHOPS[:3]), "$59,785"),
        (json.dumps(SHOPS[:3], indent=1), "$59,785"),
        (json.dumps(SHOPS[2:4]), "$54,839"),
    ],
    ids=["the same text", "the same rows", "overlapping rows"],
)
def test_rows_that_are_fetched_again_count_once(again, counted_twice):
    state = told(*paged(SHOPS, 3), again)
    assert not reasons(TOTAL, state)
    assert reasons(f"Total revenue was {counted_twice}.", state)
    assert reasons("Orchard made $5,275.", state)


def test_equal_rows_that_nothing_names_are_all_counted():
    state = told(
        "status,amount\npaid,1207\npaid,3311\npaid,2719", "status,amount\npaid,1207\npaid,5153\npaid,977"
    )
    assert not reasons("The total amount was $14,574.", state)


def test_each_pages_row_of_totals_is_left_out():
    first = [*SHOPS[:3], {"shop": "Total", "revenue": 19833, "orders": 383}]
    second = [*SHOPS[3:], {"shop": "Total", "revenue": 20119, "orders": 409}]
    assert not reasons("Revenue averaged $6,658.67.", told(json.dumps(first), json.dumps(second)))


def test_a_truncated_page_names_its_rows_but_adds_to_no_total():
    pages = paged(SHOPS, 2)
    state = told(*pages)
    state.truncated["2"] = pages[2].index("Orchard") - len(', {"shop": "')
    assert reasons("Harbour made $8,421.", state)
    assert not reasons("Total revenue was $29,445.", state)
    assert reasons("Total revenue was $32,804.", state)
    assert reasons(TOTAL, state)


def test_a_record_with_a_null_is_a_row_like_the_others():
    records = [row | {"note": "busy" if n % 2 else None} for n, row in enumerate(SHOPS)]
    assert not reasons(TOTAL, told(*paged(records, 1)))


def test_fields_and_names_may_be_escaped():
    state = told(json.dumps({"门店": "码头", "收入": 8421}), json.dumps({"门店": "果园", "收入": 7148}))
    assert reasons("果园的收入为8,421。", state)
    assert not reasons("码头的收入为8,421。", state)


def test_a_name_is_not_taken_for_the_longer_one_of_another_page():
    state = told("region,revenue\nNorth,8421\nSouth,6137", "region,revenue\nNorth East,5275\nWest,9612")
    assert reasons("North East made $8,421.", state)


def test_tables_with_other_fields_stay_apart():
    products = json.dumps(SHOPS[3:]).replace("shop", "product")
    assert reasons(TOTAL, told(json.dumps(SHOPS[:3]), products))


def test_a_page_that_two_cases_share_takes_no_rows_from_one_to_the_other():
    pages = paged(SHOPS, 2)
    assert not reasons(TOTAL, told(*pages))
    assert reasons(TOTAL, told(*pages[:2]))


def test_an_operand_links_to_the_result_that_holds_it():
    pages = paged(SHOPS, 3)
    (figure,) = SourceIndex(told(*pages)).trace("Orchard's revenue was $1,273 less than Wharf's.")
    linked = [pages[one.source.event][one.source.start : one.source.end] for one in figure.operands]
    assert linked == ["8421", "7148"]


def test_no_other_page_is_read_for_a_figure_beside_the_name_of_its_row(monkeypatch):
    read, layout = [], numbers.Layout
    monkeypatch.setattr(numbers, "Layout", lambda text: read.append(text) or layout(text))
    rows = table(Random(77), 100)
    pages = paged(rows, 10)
    assert not reasons(f"{rows[0]['store']} had revenue of ${rows[0]['revenue']:,.2f}.", told(*pages))
    assert read == pages[:1]
