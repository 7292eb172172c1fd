import json
import re

import pytest

from mcprun.agent.state import CaseState
from mcprun.checks.grounding import SourceIndex, reasons
from mcprun.events import Prompt, ToolCall, ToolResult
from support.endpoint import call

REGIONS = json.dumps(
    [
        {"region": "North", "revenue_jpy": 482310, "orders": 1843, "growth_pct": 6.4},
        {"region": "South", "revenue_jpy": 391204, "orders": 1522, "growth_pct": -12.3},
        {"region": "North East", "revenue_jpy": 275880, "orders": 968, "growth_pct": 2.1},
    ]
)
KITCHEN = '{"category": "Kitchen", "revenue": "$123,456", "orders": 812, "change_from_last_month": "%s"}'
SHOPS = """shop,revenue,target,orders,profit
Wharf,8420,8000,164,1310
Quarry,6130,7000,88,-790
Mill,5275,5900,131,-215
Ferry,9610,9100,207,1845"""
STORES = "store,returns\n" + "\n".join(f"Store {n},{n * 7 % 40 + 10}" for n in range(1, 200))


def told(result, prompt="How are sales?"):
    return CaseState(events=[Prompt(prompt), ToolResult(ToolCall("1", "t"), "ok", result)])


@pytest.mark.parametrize(
    ("result", "answer", "reason"),
    [
        (REGIONS, "South made ¥482,310.", "the source gives it for North, not South"),
        (REGIONS, "North East made ¥482,310.", "the source gives it for North, not North East"),
        (
            REGIONS,
            "| Region | Orders |\n|---|---|\n| South | 1,843 |",
            "the source gives it for North, not South",
        ),
        (REGIONS, "North (1,522 orders) led North East.", "the source gives it for South, not North"),
        (REGIONS, "North (1,843) and South (1,843)", "the source gives it for North, not South"),
        (REGIONS, "South grew 12.3%.", "the source has it falling, or below zero"),
        (
            "shop,sold,growth,staff\nTea,19800,-3.7,145",
            "Tea grew 3.7%.",
            "the source has it falling, or below zero",
        ),
        (
            "shop,sold,sold last year\nTea,612,688",
            "Tea has sold 688 this year.",
            'the source gives it as "sold last year"',
        ),
        ("month,rain\nJul,22.7\nAug,39.4", "7月降水39.4毫米。", "the source gives it for Aug, not Jul"),
        (REGIONS, "North: -6.4%", "the source has it rising"),
        (REGIONS, "North made $482,310.", "the source has it in yen"),
        (REGIONS, "We have 4,333 employees.", ""),
        ('{"orders": 5866}', "We have 5,866 employees.", 'the source gives it as "orders"'),
        ('{"price": 980, "currency": "EUR"}', "It costs $980.", "the source has it in euros"),
        (KITCHEN % "down 3.1%", "Kitchen revenue was up 3.1%.", "the source has it falling, or below zero"),
        (STORES, "There were 31 returns.", "it may match by chance, and its row is not named"),
        ('Error: syntax error at "FORM"\nLINE 1: SELECT', "It is 1.0%.", ""),
        ('{"error": "bad query\\nLINE 1: SELECT"}', "It is 1.0%.", "it is only in an error message"),
        (REGIONS, "North took 1,843 orders and South 1,522, so North is 21.1% lower.", ""),
        (REGIONS, "南区收入482,310日元。", "the source gives it for North, not South"),
        (
            "城市,订单\n杭州,4127\n成都,3308",
            "Chengdu took 4,127 orders.",
            "the source gives it for 杭州, not 成都",
        ),
        (REGIONS, "North made ¥482,310, from 1,522 orders.", "the source gives it for South, not North"),
        (SHOPS, "海港店营收8,420元，订单88笔。", "the source gives it for Quarry, not Wharf"),
        (SHOPS, "Wharf took $8,000.", 'the source gives it as "target"'),
        ("shop,april,may\nTea,6120,6880", "Tea: 6,120", 'the source gives it as "april"'),
        (
            "beer,pints\nCopper IPA,1925\nKettle Stout,980",
            "The IPA sold 980.",
            "the source gives it for Kettle Stout, not Copper IPA",
        ),
        (SHOPS, "Quarry made a profit of $790.", "the source has it below zero"),
        (SHOPS, "Quarry's profit was $790.", "the source has it below zero"),
        (SHOPS, "Wharf lost $1,310.", "the source has it above zero"),
        (SHOPS, "Wharf missed its target by $420.", "in the source, it goes up"),
        (SHOPS, "Wharf took $8,420, which is $2,290 less than Quarry.", "in the source, it goes up"),
        (
            "van,km\nTRK-101,9840\nTRK-102,7430",
            "TRK-101 did 7,430 km.",
            "the source gives it for TRK-102, not TRK-101",
        ),
        (
            '{"columns": ["shop", "orders"], "rows": [["Tea", 612], ["Cake", 688]]}',
            "Tea took 688 orders.",
            "the source gives it for Cake, not Tea",
        ),
    ],
)
def test_a_figure_that_is_not_what_it_is_said_to_be_is_marked_with_the_reason(result, answer, reason):
    assert list(reasons(answer, told(result)).values()) == [reason]


@pytest.mark.parametrize(
    ("result", "answer"),
    [
        (REGIONS, "北区收入为482,310日元，增长6.4%。"),
        (REGIONS, "North and South made ¥482,310 and ¥391,204."),
        (REGIONS, "It was ¥482,310 for North, ¥391,204 for South."),
        (REGIONS, "The leader, well ahead of South, made ¥482,310."),
        (REGIONS, "South's growth was -12.3%, and its revenue fell to ¥391,204."),
        (REGIONS, "北区收入¥482,310，领先 South。"),
        (SHOPS, "Wharf's goal was $8,000."),
        ("shop,april,may\nTea,6120,6880", "## April\n\nTea: 6,120"),
        ("shop,april,may\nTea,6120,6880", "Tea: 6,120 and 6,880"),
        ("ticker,last_price,open_price\nVLTX,187.42,185.10", "VLTX trades at $187.42."),
        (SHOPS, "Wharf took $8,420 against $6,130 for Quarry, and had 164 orders."),
        (SHOPS, "Ferry made up 32.6% of revenue."),
        (SHOPS, "Quarry lost $790, and Mill ended $215 in the red."),
        (SHOPS, "Wharf took $8,420. Quarry和Mill分别亏损790元和215元。"),
        (SHOPS, "Wharf took $8,420, while the busiest had 207 orders."),
        ("item,amount\nRent,-1850\nSalary,4200", "Rent was $1,850."),
        (STORES, "Store 3 had 31 returns."),
        (STORES, "## Store 3\n\n- Returns: 31"),
        (KITCHEN % "up 4.2%", "Kitchen revenue was $123,456, up 4.2%"),
        (KITCHEN % "up 4.2%", "Revenue: $123,456\nOrders: 812\nChange from last month: +4.2%"),
        (KITCHEN % "down 3.1%", "Kitchen revenue was $123,456 from 812 orders, down 3.1% from last month."),
        (KITCHEN % "down 3.1%", "Revenue was $123,456, a 3.1% decrease. The change was -3.1%."),
        (KITCHEN % "down 3.1%", "The revenue and orders were $123,456 and 812, with a change of 3.1%."),
        (KITCHEN % "down 3.1%", "厨房用品的销售额是123,456元，订单数是812，比上月下降了3.1%。"),
    ],
)
def test_a_figure_that_is_rightly_copied_passes(result, answer):
    assert reasons(answer, told(result)) == {}


def test_the_question_may_name_the_row():
    assert reasons("It had 31 returns.", told(STORES, "How did Store 3 do?")) == {}


@pytest.mark.parametrize(
    ("answer", "formula"),
    [
        ("North took 1,843 orders and South 1,522, together 3,365.", "1,843 + 1,522"),
        ("North took 1,843 orders and South 1,522, a gap of 321.", "1,843 − 1,522"),
        ("North took 1,843 orders and South 1,522, so North is 21% higher.", "(1,843 − 1,522) ÷ 1,522"),
        ("Of 4,333 orders in all, North took 1,843, a share of 43%.", "1,843 ÷ 4,333"),
        ("一共有4,333笔订单。", 'the total of "orders" over 3 rows'),
        ("Revenue averaged ¥383k.", 'the mean of "revenue_jpy" over 3 rows'),
        ("There are 3 regions.", "the number of rows"),
        ("South had 321 fewer orders than North.", "1843 − 1522"),
        ("North's revenue per order was ¥261.70.", "482310 ÷ 1843"),
        (
            "North and South together took 3,365 orders.",
            'the total of "orders" over the 2 rows of North and South',
        ),
    ],
)
def test_a_computed_figure_has_its_formula(answer, formula):
    figure = SourceIndex(told(REGIONS)).trace(answer)[-1]
    assert figure.formula.format(*(one.written(answer) for one in figure.operands)) == formula


@pytest.mark.parametrize(
    ("answer", "formula"),
    [
        ("Wharf beat its target by $420.", "8420 − 8000"),
        ("Wharf took $8,420, a margin of 16%.", "1310 ÷ $8,420"),
        ("海港店营收8,420元，比采石场店多2,290元。", "8,420 − 6130"),
        ("2 shops were below their target.", 'the number of rows of "revenue" < "target"'),
        (
            "Overall, revenue was 1.9% below target.",
            '(the total of "revenue" over 4 rows − the total of "target" over 4 rows)'
            ' ÷ the total of "target" over 4 rows',
        ),
        ("Wharf took $8,420 from 164 orders, at $4 each.", ""),  # there are 4 rows
    ],
)
def test_the_words_of_a_sentence_choose_the_rows_and_fields_of_its_formula(answer, formula):
    figure = SourceIndex(told(SHOPS)).trace(answer)[-1]
    assert figure.formula.format(*(one.written(answer) for one in figure.operands)) == formula


def test_the_months_of_a_quarter_are_added_up():
    result = "month,rain\n" + "\n".join(f"2026-0{n},{n * n + 40}" for n in range(1, 8))
    assert reasons("Rain totalled 197 in the second quarter.", told(result)) == {}
    assert reasons("Rain totalled 197 in the first quarter.", told(result)) == {"197": ""}


MONTHS = "team,july,august,seconds\nRed,4810,5230,5400\nRed,1200,1310,60\nBlue,3920,3475,90"


@pytest.mark.parametrize(
    ("answer", "is_marked"),
    [
        ("Red's August total was 6,540.", False),
        ("Blue's August total was 6,540.", True),
        ("Blue fell by 445.", False),
        ("Blue rose by 445.", True),
        ("Blue fell 11.4%.", False),
        ("Blue rose 12.8%.", True),
        ("In August, Blue had 3,475.", False),
        ("In August, Blue had 3,920.", True),
        ("Blue took 1.5 minutes.", False),
        ("Blue took 1.7 minutes.", True),
    ],
)
def test_a_figure_may_be_computed_from_numbers_that_the_answer_leaves_out(answer, is_marked):
    assert bool(reasons(answer, told(MONTHS))) == is_marked


def test_grounded_says_why_a_figure_is_marked(project, model):
    model.script(call("echo", value='{"orders": 5866}'), "We have 5,866 employees.")
    reason = project.run({"expect": {"grounded": True}}).case["reason"]
    assert reason == 'grounded: no source for 5,866 (the source gives it as "orders")'


def test_the_report_shows_a_formula_with_links_and_the_reason_for_a_mark(project, model):
    rows = '[{"shop": "Tea", "<b>": 1843}, {"shop": "Milk", "<b>": 1522}]'
    model.script(
        call("echo", value=rows), "Tea sold 1,843 and Milk 1,522, a gap of 321. Milk sold 1843. In all 3,365."
    )
    report = project.run({}).report
    gap, total = re.findall(r'<span class="formula">(.*?)</span>', report)
    assert re.findall(r'<a class="figure" href="#c0-3"[^>]*>([^<]*)</a>', gap) == ["1,843", "1,522"]
    assert "&lt;b&gt;&#34; over 2 rows</a>" in total
    assert "the source gives it for Tea, not Milk" in report


def test_the_report_takes_a_long_chain_of_figures_that_are_each_computed_from_the_last_two(project, model):
    series = [1597, 2584]
    while len(series) < 60:
        series.append(series[-2] + series[-1])
    model.script(call("echo", value="1597 and 2584"), " then ".join(map(str, series)))
    assert project.run({}).report.count('<span class="formula">') == 58


def test_the_header_of_a_turned_table_names_the_row():
    table = "| | Store 3 | Store 4 |\n|---|---|---|\n| Returns | {} | {} |"
    assert reasons(table.format(31, 38), told(STORES)) == {}
    assert set(reasons(table.format(38, 31), told(STORES))) == {"31", "38"}


def test_a_row_is_named_from_the_far_end_of_a_wide_table():
    table = "| Store | Note | Returns |\n|---|---|---|\n| {} | " + "as expected, " * 40 + "| 31 |"
    assert reasons(table.format("Store 3"), told(STORES)) == {}
    assert list(reasons(table.format("Store 4"), told(STORES))) == ["31"]


def test_a_heading_names_the_row_throughout_a_long_section():
    section = "## {}\n\n" + "It was a quiet week. " * 30 + "\n\n- Returns: 31"
    assert reasons(section.format("Store 3"), told(STORES)) == {}
    assert list(reasons(section.format("Store 4"), told(STORES))) == ["31"]


def test_a_table_in_thousands_does_not_change_the_scale_of_a_later_formula():
    table = "| Shop | Revenue ($k) | Target ($k) |\n|---|---|---|\n| Wharf | 8.42 | 8 |\n\n"
    assert reasons(table + "Wharf beat its target by $420.", told(SHOPS)) == {}
    assert list(reasons(table + "Wharf beat its target by $430.", told(SHOPS))) == ["$430"]


@pytest.mark.parametrize("header", ["Growth", "增长"])
def test_the_word_growth_announces_a_change(header):
    answer = f"| Team | July | August | {header} |\n|---|---|---|---|\n| Blue | 3,920 | 4,351 | 11% |"
    (*_, figure) = SourceIndex(told("team,july,august\nBlue,3920,4351")).trace(answer)
    assert figure.formula == "({0} − {1}) ÷ {1}"


def test_each_of_two_lists_with_the_same_fields_has_its_own_total():
    lists = {"this_week": (612, 688, 175), "last_week": (590, 701, 143)}
    result = {
        key: [{"shop": a, "sold": b} for a, b in zip("ABC", its, strict=True)] for key, its in lists.items()
    }
    answer = "This week's total was 1,475, and last week's was 1,434."
    figures = SourceIndex(told(json.dumps(result))).trace(answer)
    assert [operand.words for one in figures for operand in one.operands] == [
        f'the total of "sold" over the 3 rows of "{key}"' for key in lists
    ]


@pytest.mark.parametrize("label", ["Total", "合计"])
def test_a_row_of_totals_is_not_counted_among_the_rows(label):
    state = told(f"shop,sold\nTea,110\nCake,688\n{label},798")
    assert reasons("The 2 shops sold 798, an average of 399.", state) == {}
    assert list(reasons("In total they sold 1,596.", state)) == ["1,596"]
