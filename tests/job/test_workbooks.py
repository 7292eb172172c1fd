import sys
import zipfile
from datetime import date, datetime, timedelta

import openpyxl
import pytest
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from mcprun.errors import JobError, how_to_install
from mcprun.job.load import load_job

SHEET = "xl/worksheets/sheet2.xml"
TABLE = [
    ["ID", " Amount ", "Day", "Paid"],
    ["007", 0.1 + 0.2, date(2026, 3, 5), True],
    [],
    [8, 20.0, datetime.fromisoformat("2026-03-05 09:30"), None],
]


def rows(project, sheets, touch=lambda sheet: None, **each):
    book = openpyxl.Workbook()
    for name, lines in sheets.items():
        sheet = book.create_sheet(name)
        for line in lines:
            sheet.append(line)
        touch(sheet)
    book.save(project.folder / each.get("file", "r.xlsx"))
    return reread(project, **each)


def reread(project, **each):
    job = load_job(project.job({"each": {"file": "r.xlsx", **each}, "prompt": "{{ row.amount }}"}))
    return {case.key: list(case.row.values()) for case in job.cases}


def rewrite(project, part, old, new):
    """Make the workbook one that openpyxl would not write."""
    with zipfile.ZipFile(project.folder / "r.xlsx") as book:
        parts = {name: book.read(name) for name in book.namelist()}
    assert old in parts[part]
    with zipfile.ZipFile(project.folder / "r.xlsx", "w", zipfile.ZIP_DEFLATED) as book:
        for name, content in (parts | {part: parts[part].replace(old, new)}).items():
            book.writestr(name, content)


@pytest.mark.parametrize(
    "lines", [TABLE, [["Sales in March"], [], *TABLE], [[], *([None, *line] for line in TABLE)]]
)
def test_cells_read_as_a_person_sees_them(project, lines):
    assert rows(project, {"销售": lines}) == {
        "007": ["007", "0.3", "2026-03-05", "TRUE"],
        "8": ["8", "20", "2026-03-05 09:30:00", ""],
    }


def test_of_several_sheets_one_must_be_named(project):
    sheets = {"May": TABLE, "June": TABLE[:2]}
    assert list(rows(project, {"Read me": [["Amounts are in euros."]], "May": TABLE})) == ["007", "8"]
    assert list(rows(project, sheets, sheet="June")) == ["007"]
    with pytest.raises(JobError, match="name one of May, June"):
        rows(project, sheets)
    with pytest.raises(JobError, match='did you mean "June"'):
        rows(project, sheets, sheet="Juen")
    with pytest.raises(JobError, match="has no rows"):
        rows(project, {})


def test_a_broken_workbook_or_a_missing_extra_is_one_clear_line(project, monkeypatch):
    project.write("r.xlsx", "name\nx\n")
    assert "not a workbook that can be read" in project.run({"each": "r.xlsx"}).err
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    monkeypatch.delitem(sys.modules, "mcprun.rows.workbooks", raising=False)
    assert f"reading xlsx is not installed; {how_to_install('xlsx')}" in project.run({"each": "r.xlsx"}).err


def test_an_error_or_a_formula_without_a_value_is_not_read_as_blank(project):
    assert rows(project, {"a": [["amount"], ["#N/A"]]}) == {"1": ["#N/A"]}
    with pytest.raises(JobError, match="no stored value"):
        rows(project, {"a": [["amount"], ["=1+1"]]})


def test_a_zero_in_place_of_a_formulas_value_is_refused(project):
    assert rows(project, {"a": [["amount"], [0]]}) == {"1": ["0"]}
    rewrite(project, SHEET, b"<v>0</v>", b"<f>1+1</f><v>0</v>")
    with pytest.raises(JobError, match=r"r\.xlsx:2: a formula here has no stored value"):
        reread(project)
    rewrite(project, "xl/workbook.xml", b'fullCalcOnLoad="1"', b"")  # as a spreadsheet saves it
    assert reread(project) == {"1": ["0"]}


def test_another_sheets_formulas_and_charts_do_not_matter(project):
    def chart(sheet):
        sheet.parent.create_chartsheet().add_chart(openpyxl.chart.BarChart())

    assert list(rows(project, {"Sums": [["=1+1"]], "May": TABLE}, chart)) == ["007", "8"]


def test_a_format_that_changes_a_numbers_meaning_is_kept_and_nothing_is_rounded(project):
    shown = [
        (7, "000", "007"),
        (12345, "000", "12345"),
        (1234567, r"000\-00\-0000", "001-23-4567"),
        (42, '"INV-"0000', "INV-0042"),
        (2134, "[<=99999]00000;00000-0000", "02134"),
        (21341234, "[<=99999]00000;00000-0000", "02134-1234"),
        (7.5, "000", "7.5"),
        (0.07, "0%", "7%"),
        (-0.125, "0%;[Red]-0%", "-12.5%"),
        (12, '0"%"', "12"),
        (1234.567, '"¥"#,##0.00', "1234.567"),
        (1200, "0.00E+00", "1200"),
        (123456789012345, "General", "123456789012345"),
        (timedelta(hours=26), "[h]:mm", "26:00:00"),
    ]

    def dress(sheet):
        for number, (value, code, _) in enumerate(shown, 3):
            sheet.cell(number, 2, value).number_format = code

    read = rows(project, {"a": [[], [None, "amount"]]}, dress)
    assert list(read.values()) == [[text] for *_, text in shown]


def test_a_number_too_long_for_a_spreadsheet_is_refused(project):
    with pytest.raises(JobError, match=r"r\.xlsx:2: .* last digits a spreadsheet has dropped"):
        rows(project, {"a": [["amount"], [110101199003077777]]})


def test_the_job_must_say_what_to_do_with_hidden_rows(project):
    def hide(sheet):
        sheet.row_dimensions[2].hidden = sheet.row_dimensions[3].hidden = True

    with pytest.raises(
        JobError, match=r"r\.xlsx:2: this row is hidden or filtered out; .* hidden_rows: skip"
    ):
        rows(project, {"a": TABLE}, hide)
    assert list(reread(project, hidden_rows="skip")) == ["8"]
    assert list(reread(project, hidden_rows="read")) == ["007", "8"]


def test_a_cell_merged_over_several_rows_belongs_to_each(project):
    def merge(sheet):
        for cells in "A1:A2", "B1:C1", "A3:A4":
            sheet.merge_cells(cells)

    lines = [
        ["Region", "Sales"],
        [None, "Item", "Amount"],
        ["North", "Tea", 1],
        [None, "Jam", 2],
        [None, "Oil", 3],
    ]
    read = rows(project, {"a": lines}, merge)
    assert list(read.values()) == [["North", "Tea", "1"], ["North", "Jam", "2"], ["", "Oil", "3"]]


def test_a_workbook_with_macros_is_read(project):
    assert list(rows(project, {"a": TABLE}, file="r.XLSM", sheet="a")) == ["007", "8"]


def test_a_duration_that_python_cannot_hold_is_no_crash(project):
    with pytest.raises(JobError, match="not a workbook that can be read"):
        rows(
            project,
            {"a": [["amount"], [1e15]]},
            lambda sheet: setattr(sheet["A2"], "number_format", "[h]:mm"),
        )


def test_a_huge_range_is_refused_only_where_it_is_filled(project):
    rows(project, {"a": TABLE})
    rewrite(project, SHEET, b'ref="A1:D4"', b'ref="A1:XFD1048576"')
    rewrite(project, SHEET, b"</sheetData>", b'<row r="1048576"><c r="XFD1048576" s="1"/></row></sheetData>')
    assert list(reread(project)) == ["007", "8"]
    rewrite(project, SHEET, b'<c r="A4"', b'<c r="XFD999999"')
    with pytest.raises(JobError, match="spans over 20,000,000 cells with XFD999999"):
        reread(project)


def test_a_workbook_that_unpacks_to_a_huge_size_is_refused(project, monkeypatch):
    monkeypatch.setattr("mcprun.rows.workbooks.MAX_UNPACKED_BYTES", 1_000_000)
    rows(project, {"a": TABLE})
    rewrite(project, SHEET, b"<sheetData>", b"<sheetData>" + b" " * 1_000_000)
    with pytest.raises(JobError, match="unpacks to over 1 MB"):
        reread(project)


def test_text_that_many_cells_share_counts_for_each(project, monkeypatch):
    monkeypatch.setattr("mcprun.rows.workbooks.MAX_UNPACKED_BYTES", 1_000_000)
    rows(project, {"a": [["amount"], *[[0]] * 40]})
    rewrite(project, SHEET, b't="n"', b't="s"')
    with zipfile.ZipFile(project.folder / "r.xlsx", "a") as book:
        strings = f'<sst xmlns="{SHEET_MAIN_NS}"><si><t>{"x" * 30_000}</t></si></sst>'
        book.writestr("xl/sharedStrings.xml", strings)
    declared = f'<Override PartName="/xl/sharedStrings.xml" ContentType="{SHARED_STRINGS}"/></Types>'
    rewrite(project, "[Content_Types].xml", b"</Types>", declared.encode())
    with pytest.raises(JobError, match="holds over 1,000,000 characters"):
        reread(project)


def test_a_huge_merged_range_is_refused_before_it_is_loaded(project):
    rows(project, {"a": TABLE}, lambda sheet: sheet.merge_cells("F1:F2"))
    rewrite(project, SHEET, b'ref="F1:F2"', b'ref="F1:XFD1048576"')
    with pytest.raises(JobError, match="merges or links over 2,000,000 cells"):
        reread(project)


def test_rows_beyond_the_size_that_a_sheet_states_are_read(project):
    rows(project, {"a": TABLE})
    rewrite(project, SHEET, b'ref="A1:D4"', b'ref="A1:A1"')
    assert reread(project)["8"] == ["8", "20", "2026-03-05 09:30:00", ""]


def test_a_formula_whose_value_is_empty_text_reads_as_blank(project):
    rows(project, {"a": [["amount", "note"], [1, 0]]})
    rewrite(project, SHEET, b't="n"><v>0</v>', b't="str"><f>""</f><v></v>')
    assert reread(project) == {"1": ["1", ""]}


def test_an_escaped_carriage_return_reads_as_part_of_its_line_break(project):
    assert rows(project, {"a": [["amount"], ["one_x000D_\ntwo"]]}) == {"1": ["one\ntwo"]}


def test_a_date_in_a_format_built_into_chinese_excel_reads_as_a_date(project):
    rows(project, {"a": [["amount"], [46086]]}, lambda sheet: setattr(sheet["A2"], "number_format", "0%"))
    rewrite(project, "xl/styles.xml", b'numFmtId="9"', b'numFmtId="31"')
    assert reread(project) == {"1": ["2026-03-05"]}


def test_parts_named_with_backslashes_or_in_another_case_are_found(project):
    rows(project, {"a": TABLE})
    with zipfile.ZipFile(project.folder / "r.xlsx") as book:
        parts = {name: book.read(name) for name in book.namelist()}
    with zipfile.ZipFile(project.folder / "r.xlsx", "w") as book:
        for name, content in parts.items():
            book.writestr(name.replace("sheet2", "Sheet2").replace("/", "\\"), content)
    assert list(reread(project)) == ["007", "8"]
