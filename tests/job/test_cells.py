import json

import openpyxl
import pytest

from mcprun.errors import JobError, SourceLocation
from mcprun.job.load import load_job
from mcprun.job.plan import Case
from mcprun.parsing.values import to_json
from mcprun.rows.decimals import marks_of
from mcprun.rows.files import read_rows
from mcprun.templating.template import Template
from mcprun.tools.arguments import ArgumentReader
from mcprun_reports.documents.numbers import to_number

GERMAN = "id;amount\na;1.250\nb;1.234,56\nc;40\n"
NAMES = "id,name,amount\n1,Ann,10\n2,Bob,100\n"


def read(tmp_path, text, encoding="utf-8", note=print):
    (path := tmp_path / "r.csv").write_bytes(text.encode(encoding))
    return [row for _, row in read_rows(path, ["id"], SourceLocation(path), note)]


def value(tmp_path, text, expression):
    """An expression on rows that have been stored and read back."""
    rows = [Case("t", "1", to_json(row), decimal_marks=marks_of(row)).row for row in read(tmp_path, text)]
    template = Template.of_expression(expression, SourceLocation(tmp_path))
    return template.value({"rows": rows, "row": rows[0]})


@pytest.mark.parametrize(
    ("text", "number"),
    [
        (GERMAN, 1250),
        ("id;amount\na;1,250\nb;12,5\n", 1.25),
        ("id;amount\na;1.250\nb;12.5\n", 1.25),
        ("id;amount;tax\na;1.250;0,19\n", 1250),
        ('id,amount\na,"1,250"\nb,"1,234.56"\n', 1250),
        ('id,amount\na,1.250\nb,"1.234,56"\n', 1250),
        ("id,amount\na,1.250\nb,3\n", 1.25),
        ("id\tamount\na\t1.250\n" + "b\t1\n" * 1500 + "c\t2.000.000\n", 1250),
    ],
    ids=range(8),
)
def test_a_column_is_read_one_way(tmp_path, text, number):
    uses = "[row.amount | to_number, row.amount | float, rows[:1] | sum('amount'), row.amount <= 50]"
    assert value(tmp_path, text, uses) == [number, number, number, number <= 50]


def test_a_cell_keeps_its_text_and_is_formatted_by_its_column(tmp_path):
    assert value(tmp_path, GERMAN, "[row.amount, row.amount | money('€')]") == ["1.250", "€1,250"]


@pytest.mark.parametrize("use", ["<= 50", "== 1", "in [1]", "| int", "| float(0)", "| to_number", "| money"])
@pytest.mark.parametrize("text", ["id;amount\na;1.250\n", "id;amount\na;1.250\nb;1,5\nc;2.5\n"])
def test_a_number_that_the_file_does_not_settle_is_refused_with_the_fix(tmp_path, text, use):
    with pytest.raises(JobError, match=r'"1.250" in the column "amount" .*to_number\(decimal=","\)'):
        value(tmp_path, text, f"row.amount {use}")
    assert value(tmp_path, text, "[row.amount, row.amount | to_number(decimal=',')]") == ["1.250", 1250]


@pytest.mark.parametrize("kind", ["json", "jsonl", "yaml", "list"])
def test_text_in_any_kind_of_rows_is_read_by_its_column(project, kind):
    rows = [{"amount": "1.250"}, {"amount": "1.234,56"}]
    project.write(f"r.{kind}", "\n".join(map(json.dumps, rows)) if kind == "jsonl" else json.dumps(rows))
    job = load_job(project.job({"each": rows if kind == "list" else f"r.{kind}", "prompt": "{{ row }}"}))
    assert [to_number(case.row["amount"]) for case in job.cases] == [1250, 1234.56]


def test_an_ip_address_says_nothing_of_a_decimal_mark(tmp_path):
    text = "id,host,load\na,192.168.100.200,1.250\n"
    assert value(tmp_path, text, "[row.load < 2, row.host | sql]") == [True, "'192.168.100.200'"]


def test_sql_takes_a_cell_that_a_database_would_misread_only_as_a_number_or_as_text(tmp_path):
    with pytest.raises(JobError, match=r'"1.250" in the column "amount" .* \| to_number \| sql'):
        value(tmp_path, GERMAN, "row.amount | sql")
    uses = "[row.amount | to_number | sql, row.amount | string | sql, rows[2].amount | sql]"
    assert value(tmp_path, GERMAN, uses) == ["1250", "'1.250'", "'40'"]


@pytest.mark.parametrize(
    ("cell", "number"), [("１２００", 1200), ("－１，２００．５", -1200.5), ("￥３万", 30000)]
)
def test_full_width_digits_are_a_number(tmp_path, cell, number):
    assert value(tmp_path, f"id,n\na,{cell}\n", "row.n | to_number") == number


def test_a_true_number_in_a_workbook_keeps_its_point_beside_text_with_commas(tmp_path):
    book = openpyxl.Workbook()
    for line in ["id", "amount"], [1, 1.125], [2, "1.250"], [3, "1.234,56"], [], ["Source: the ledger"]:
        book.active.append(line)
    book.save(path := tmp_path / "r.xlsx")
    rows = [row for _, row in read_rows(path, ["id"], SourceLocation(path), print)]
    template = Template.of_expression("rows | map(attribute='amount') | map('float')", SourceLocation(path))
    assert template.value({"rows": rows}) == [1.125, 1250, 1234.56]


def test_a_cell_becomes_a_number_only_for_an_argument_that_asks_for_one(tmp_path):
    cell = read(tmp_path, GERMAN)[0]["amount"]
    args = {"sum": cell, "memo": cell}
    reader = ArgumentReader({"properties": {"sum": {"type": "number"}, "memo": {"type": "string"}}})
    assert reader.repair(json.dumps(args), marks_of(args)) == {"sum": 1250, "memo": "1.250"}


@pytest.mark.parametrize(
    ("expression", "result"),
    [
        ("rows | map(attribute='n') | max", "100"),
        ("(rows | min(attribute='n')).n", "9"),
        ("rows | sort(attribute='n') | join(' ', 'n')", "9 10 100"),
        ("rows | sort(attribute='id,n', reverse=true) | join(' ', 'n')", "9 100 10"),
        ("rows | groupby('n') | map('first') | join(' ')", "9 10 100"),
        ("{'10': 1, '9': 2} | dictsort | map('first') | join(' ')", "9 10"),
        ("rows | sum(attribute='n')", 119),
        ("rows | selectattr('n', 'gt', '9') | length", 2),
        ("row.n in range(11)", True),
        ("['$10', 'N/A', '$9'] | sort", ["$9", "$10", "N/A"]),
        ("[3, 'nan' | float, 1, 2] | sort | join(' ')", "1 2 3 nan"),
        ("['b', 'A10', 'a9'] | sort", ["A10", "a9", "b"]),
        ("['2026-10-01', '2026/9/5'] | max", "2026-10-01"),
    ],
)
def test_cells_rank_as_they_compare(tmp_path, expression, result):
    assert value(tmp_path, "id,n\na,10\na,100\nb,9\n", expression) == result


@pytest.mark.parametrize("cell", ["", "N/A"])
@pytest.mark.parametrize(
    "use",
    ["row.n > 5", "row.n > row.id", "rows | max(attribute='n')", "rows | selectattr('n', 'lt', 5)"],
)
def test_a_missing_number_in_a_comparison_names_its_column_and_the_fix(tmp_path, cell, use):
    with pytest.raises(JobError, match=f'"{cell}" in the column "n" is not a number; .*is numeric'):
        value(tmp_path, f"id,n\n1,{cell}\n2,7\n", use)
    assert value(tmp_path, f"id,n\n1,{cell}\n", "row.n is numeric and row.n > 5") is False


def test_a_cell_is_not_repeated_where_a_product_is_meant(tmp_path):
    with pytest.raises(JobError, match=r"add \| to_number"):
        value(tmp_path, NAMES, "row.amount * 2")


@pytest.mark.parametrize(
    "notes",
    [
        "* provisional,,",
        "Source:,ERP,",
        "注：单位为元,,",
        "Amounts exclude VAT,,\nDraft,,",
        "Total: 2 orders",
    ],
)
def test_notes_under_a_table_are_no_rows_and_the_run_says_so(tmp_path, notes):
    said = []
    assert [row["id"] for row in read(tmp_path, f"{NAMES},,\n{notes}\n", note=said.append)] == ["1", "2"]
    assert "r.csv:5" in said[0]


@pytest.mark.parametrize("line", ["3,,", "3,Cy,", "A-3,,"])
def test_a_row_after_a_blank_one_is_still_a_row(tmp_path, line):
    assert len(read(tmp_path, f"{NAMES},,\n{line}\n")) == 3


@pytest.mark.parametrize(
    "rest", [",,\nDraft,,", "Source: ERP,,", ",see the other sheet,", ",,\nNote: late,,\n3,Cy,5"]
)
def test_a_line_that_may_be_a_note_or_a_row_is_refused(tmp_path, rest):
    with pytest.raises(JobError, match="may be a note or a row"):
        read(tmp_path, f"{NAMES}{rest}\n")


@pytest.mark.parametrize(
    ("name", "encoding"), [("张三", "gbk"), ("張三", "big5"), ("田中", "shift_jis"), ("Zoë", "utf-16")]
)
def test_a_short_file_in_a_clear_encoding_is_read(tmp_path, name, encoding):
    assert read(tmp_path, f"id,name\n1,{name}\n", encoding)[0]["name"] == name


def test_a_short_file_in_a_doubtful_encoding_is_refused_until_that_is_named(project):
    (project.folder / "r.csv").write_bytes("id,name\n1,Zoë\n2,Noël\n".encode("cp1252"))
    with pytest.raises(JobError, match='name its "encoding"'):
        load_job(project.job({"each": "r.csv", "prompt": "{{ row.name }}"}))
    job = load_job(project.job({"each": {"file": "r.csv", "encoding": "cp1252"}, "prompt": "{{ row.name }}"}))
    assert [case.row["name"] for case in job.cases] == ["Zoë", "Noël"]


def test_a_prompts_file_in_a_doubtful_encoding_is_refused(project):
    project.write("ask.md", "id,name\n1,Zoë\n2,Noël\n".encode("cp1252"))
    with pytest.raises(JobError, match=r"ask\.md: this file is not UTF-8, .*save it as UTF-8"):
        load_job(project.job({"prompt": {"file": "ask.md"}}))
