import json
from decimal import ROUND_HALF_UP, Decimal
from itertools import pairwise
from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from mcprun.agent.state import CaseState
from mcprun.checks.grounding import SourceIndex, figures, unsourced
from mcprun.events import ToolCall, ToolResult
from mcprun_reports.documents.numbers import money, number
from support.properties import seeded

AMOUNTS = st.builds(
    lambda digits, power: Decimal(digits).scaleb(power).quantize(Decimal("0.01")),
    st.integers(100, 999_999) | st.sampled_from([99_950, 99_999, 100_000]),
    st.integers(-2, 4),
)
EXACTLY = st.sampled_from(
    [
        "{:f}".format,
        "${:,f}".format,
        lambda value: f"{value:,f} USD".translate(str.maketrans(",.", ".,")),
        lambda value: f"{value:,f}".translate(str.maketrans(",.", "\u202f,")),
        lambda value: f"USD {value:,f}".replace(",", "'"),
        lambda value: f"{value:f}美元".translate(str.maketrans("0123456789.", "０１２３４５６７８９．")),
    ]
)
ROUNDED = st.sampled_from(
    [
        lambda value: number(str(value), 1),
        lambda value: money(str(value), short=True),
        lambda value: f"{(value / 10_000).quantize(Decimal('0.00001'), ROUND_HALF_UP)}万",
    ]
)
RESULTS = st.sampled_from(["Total: {}".format, lambda text: json.dumps({"total": text})])
PIECES = [
    *"0159０٣²,. -%$万亿千零多e|\n[]",
    "000",
    "\\u0031",
    "\\n",
    " to ",
    "M",
    "百分之",
    "e999",
    "about ",
    "2026",
]
NOISE = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


def told(text):
    return CaseState(events=[ToolResult(ToolCall("1", "t"), "ok", text)])


@seeded(200)
@given(AMOUNTS, EXACTLY, RESULTS, EXACTLY | ROUNDED)
def test_an_amount_is_traced_however_either_side_writes_it(value, theirs, wrapped, ours):
    result = wrapped(theirs(value))
    (traced,) = SourceIndex(told(result)).trace(f"It is {ours(value)} in all.")
    assert traced.source
    assert figures(result) == [result[traced.source.start : traced.source.end]]


@seeded(100)
@given(AMOUNTS, EXACTLY, EXACTLY | ROUNDED, st.sampled_from(["0.5", "0.89", "1.11", "10", "1000"]))
def test_an_amount_that_is_over_a_tenth_out_has_no_source(value, theirs, ours, factor):
    wrong = (value * Decimal(factor)).quantize(Decimal("0.01"))
    assert unsourced(f"It is {ours(wrong)} in all.", told(f"Total: {theirs(value)}"))


@seeded(50)
@given(AMOUNTS, EXACTLY, EXACTLY, st.sampled_from(["-0.01", "0.01"]))
def test_an_amount_with_a_wrong_last_digit_has_no_source(value, theirs, ours, slip):
    assert unsourced(f"It is {ours(value + Decimal(slip))} in all.", told(f"Total: {theirs(value)}"))


@seeded(200)
@given(NOISE)
def test_any_text_vouches_for_itself_with_spans_in_order(text):
    traced = SourceIndex(told(text)).trace(text)
    assert all(one.source and 0 <= one.start < one.end <= len(text) for one in traced)
    assert all(one.end <= other.start for one, other in pairwise(traced))


@seeded(200)
@given(NOISE, NOISE)
def test_a_result_vouches_for_the_same_figures_though_it_is_only_skimmed(source, answer):
    answer = f"{answer} {source[1:]}"
    with patch("mcprun.checks.grounding.index._ungrouped", lambda text: None):
        parsed = unsourced(answer, told(source))
    assert unsourced(answer, told(source)) == parsed
