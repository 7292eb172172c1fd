import json
import time
from decimal import Decimal

import pytest

from mcprun.checks.grounding import figures
from mcprun.checks.grounding.numbers import ParsedText


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("1,234.50", "1234.5"),
        ("1.234,50 €", "1234.5"),
        ("1 234,50", "1234.5"),
        ("1\u202f234\u202f567", "1234567"),
        ("CHF 1’234.50", "1234.5"),
        ("₹12,34,567.80", "1234567.8"),
        ("1.234.567", "1234567"),
        ("0,125", "0.125"),
        ("12,5 %", "12.5"),
        ("12 percent", "12"),
        ("百分之12", "12"),
        ("$1.2M", "1200000"),
        ("US$3bn", "3000000000"),
        ("1.2 million", "1200000"),
        ("1,2 Mio", "1200000"),
        ("2.5 crore", "25000000"),
        ("12k", "12000"),
        ("3.5万", "35000"),
        ("1.2亿", "120000000"),
        ("1.2万亿", "1200000000000"),
        ("3万5千", "35000"),
        ("3万5", "35000"),
        ("3万零5", "30005"),
        ("1亿2000万", "120000000"),
        ("90多万", "900000"),
        ("￥１，２３４．５", "1234.5"),
        ("-$3.20", "3.2"),
        ("−7", "7"),
        ("1.2e-05", "0.000012"),
        ("6.02 × 10^23", "6.02e23"),
        ("USD100", "100"),
        (".5", "0.5"),
    ],
)
def test_a_number_is_read_whole(written, value):
    (number,) = ParsedText(f"so {written}.").numbers()
    assert (number.start, number.end, number.values[0]) == (3, 3 + len(written), Decimal(value))


@pytest.mark.parametrize(
    "text",
    [
        "2026-11-05, 2026-11, 2026-11-05T12:30:45.120+01:00, 05.03.2026, 3/5/26 and 11/2026",
        "March 5, 2026; 5 March; Nov. 3rd; 5th of May 2026; December 2026; March 5–7; 5. März 2026",
        "On March 5, sales rose. From 1 to 30 November.",
        "2026年11月5日，11月，下午3点20分，第3名，前5名，2026年4季度",
        "Q4 2026, 2026-Q4, FY2026, H1 2027, in 2025, for 2026, 2025–2026, the 1990s, week 12",
        "at 12:30, 9:05:59, 3pm or 11 a.m., 24/7",
        "1. Tea\n2) Milk\n**3.** Rice\n### 4. Salt\n## 2.1 Outlook",
        "Best: 1. Tea, 2. Milk; then (1) rice and (2) salt",
        "| Rank | Name |\n|---|---|\n| 1 | Tea |\n| **2** | Milk |",
        "如下：1、茶 2、奶；3. 米",
        "2025 vs 2026, on 11/05, KW 45",
        "the 1st, the 22nd, #1, the top 3, step 2",
        "SKU-1007, A12, gpt-4.1, v2.10, 1.2.3, version 3.11, 10.0.0.1, user_42, 555-123-4567",
        "3fa85f64-5717-4562-b3fc-2c963f66afa6, 71aaf02, 1Z999AA10123456784",
        "https://example.com/orders/77?page=2 and [it](https://example.com/9)",
    ],
)
def test_dates_names_and_numbering_are_not_figures(text):
    assert figures(text) == []


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("10-15%, 3到5万, $5-$7", ["10", "15%", "3", "5万", "$5", "$7"]),
        ("5kg, 21.5°C, 300ms, 3x, 5千克, 16GB", ["5", "21.5", "300", "3", "5", "16"]),
        ("In March 25 orders came, in May 12% more, in June 120", ["25", "12%", "120"]),
        ("It came in 2000 boxes, a total of 2019.", ["2000", "2019"]),
        ("In November 2026, 310 were sold; in Q3 120", ["310", "120"]),
        ("目前12个，3个月，100，200", ["12", "3", "100", "200"]),
        ("| # | Qty |\n|--|--|\n| 1 | 1 |\n| 2 | 2 |", ["1", "2"]),
        ("| | Day |\n|--|--|\n| 1 | 40 |\n| 17 | 50 |", ["40", "17", "50"]),
        ("Last week 12 orders came", ["12"]),
        ("1,2,3 and [12,345] and 4.5/5", ["1", "2", "3", "12", "345", "4.5", "5"]),
        ("Tea,12,345.50\n7,2026-11-05", ["12", "345.50", "7"]),
        ("Sales rose,12,345 in all", ["12,345"]),
        ("_12_ and **$13**, up...14", ["12", "$13", "14"]),
        (json.dumps("共\n3.5万\n12"), ["3.5\\u4e07", "12"]),
    ],
)
def test_figures_are_told_from_what_stands_around_them(text, found):
    assert figures(text) == found


@pytest.mark.parametrize(
    "unit",
    [
        "1",
        "1,",
        "1.",
        "1 ",
        "111 ",
        "1-",
        "a",
        "a-",
        "a1",
        "1a",
        "\\",
        " ",
        "\n",
        "|",
        "|-\n",
        "1万",
        "1. ",
        "#",
        "May ",
    ],
)
def test_hostile_text_takes_linear_time(unit):
    began = time.process_time()
    figures(unit * (100_000 // len(unit)) + "!")
    assert time.process_time() - began < 3
