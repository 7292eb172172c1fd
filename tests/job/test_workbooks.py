import sys
from datetime import date, datetime

import openpyxl
import pytest

from mcprun.extras import how_to_install
from mcprun.job.errors import JobError
from mcprun.job.load import load_job

TABLE = [
    ["ID", " Amount ", "Day", "Paid"],
    ["007", 0.1 + 0.2, date(2026, 3, 5), True],
    [],
    [8, 20.0, datetime.fromisoformat("2026-03-05 09:30"), None],
]


def rows(project, sheets, **each):
    book = openpyxl.Workbook()
    for name, lines in sheets.items():
        sheet = book.create_sheet(name)
        for line in lines:
            sheet.append(line)
    book.save(project.folder / "r.xlsx")
    job = load_job(project.job({"each": {"file": "r.xlsx", **each}, "prompt": "{{ row.amount }}"}))
    return {case.key: list(case.row.values()) for case in job.cases}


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
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    assert f"reading xlsx is not installed; {how_to_install('xlsx')}" in project.run({"each": "r.xlsx"}).err


def test_an_error_or_a_formula_without_a_value_is_not_read_as_blank(project):
    assert rows(project, {"a": [["amount"], ["#N/A"]]}) == {"1": ["#N/A"]}
    with pytest.raises(JobError, match="no stored value"):
        rows(project, {"a": [["amount"], ["=1+1"]]})
