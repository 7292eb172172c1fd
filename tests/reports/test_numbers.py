import re

import pytest

from mcprun.errors import SourceLocation
from mcprun.templating.outputs import csv_cell, output_template
from mcprun_reports.documents.numbers import money, number, percent, to_number
from support.project import ROOT


@pytest.mark.parametrize(
    ("written", "value"),
    {
        "$1,234.50": 1234.5,
        "-$5": -5,
        "$-5": -5,
        "−7": -7,
        "(1,200)": -1200,
        "12%": 12,
        "$1.2M": 1_200_000,
        "$2B": 2_000_000_000,
        "3.5万元": 35_000,
        "12 EUR": 12,
        "1\u202f234": 1234,
        "12,34,567": 1_234_567,
        "down 3.5%": -3.5,
        ".5": 0.5,
        "1e3": 1000,
        "9007199254740993": 9007199254740993,
    }.items(),
)
def test_a_number_is_read_as_a_tool_writes_it(written, value):
    assert to_number(written) == value


@pytest.mark.parametrize(
    "value",
    [
        "",
        "n/a",
        None,
        True,
        [1],
        float("nan"),
        "2026-11",
        "1.2.3",
        "1 2",
        "5 to 7",
        "12B",
        "--1",
        "0,123",
        "$",
    ],
)
def test_what_is_not_plainly_one_number_is_an_error(value):
    with pytest.raises(ValueError, match="is not a number"):
        to_number(value)


def test_a_decimal_comma_is_read_only_when_asked_for():
    assert (to_number("1.234,50 €", ","), to_number("1.234", ",")) == (1234.5, 1234)
    with pytest.raises(ValueError, match='add decimal=","'):
        to_number("1.234,50")


def test_numbers_are_written_for_readers():
    assert [number(2.5, 0), number(-0.001, 1), number(0.1 + 0.2), number(0.00042)] == [
        "3",
        "0.0",
        "0.30",
        "0.00042",
    ]
    assert [number(999_999, short=True), number(0, short=True), number(5, sign=True)] == ["1M", "0", "+5"]
    assert [money(-1234.5), money("€3"), money("3 EUR"), percent("12%", 0)] == [
        "−$1,235",
        "€3",
        "3 EUR",
        "12%",
    ]


def test_the_documented_filters_give_what_the_page_says(tmp_path):
    page = (ROOT / "docs/documents.md").read_text("utf-8")
    examples, results = zip(*re.findall(r"\| `([^`]+\\\|[^`]+)` \| `([^`]+)` \|\n", page), strict=True)
    file = tmp_path / "a.j2"
    file.write_text("\n".join("{{ " + one.replace("\\|", "|") + " }}" for one in examples), "utf-8")
    assert output_template(file, tmp_path / "a.md", lambda _: SourceLocation(file)).text({}) == "\n".join(
        results
    )


@pytest.mark.parametrize("slip", [lambda: money("1234.56", 2), lambda: money("3.5%"), lambda: percent("$5")])
def test_a_format_that_would_print_another_figure_is_refused(slip):
    with pytest.raises(ValueError, match=r"write money|and not"):
        slip()


@pytest.mark.parametrize(
    "text",
    ["-$850", "-4.2% against October", "+3% year-on-year", "-¥1.2万，低于十月", "-1e5", "-12 EUR", "-"],
)
def test_a_signed_amount_is_written_to_csv_as_it_is(text):
    assert csv_cell(text) == text


@pytest.mark.parametrize(
    "text",
    [
        *("=1", "@A1", "-A1", "-$A$1", "-US$850", "-$1:$1", "+SUM(A1)", "\t=1+1", "＝1+1", "- a list"),
        *(f"-2{middle}{sign}A1" for sign in "+-*/^&=<>(!|:;[{\n\t＋（" for middle in ("", "% up ")),
    ],
)
def test_what_a_spreadsheet_could_compute_is_written_to_csv_as_text(text):
    assert csv_cell(text).lstrip('"').startswith("'")
