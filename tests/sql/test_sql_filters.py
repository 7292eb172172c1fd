"""The filters that quote values for SQL, and those that read a database server's results."""

import sqlite3
from contextlib import closing
from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal
from pathlib import Path
from uuid import UUID
from zoneinfo import ZoneInfo

import pytest
import sqlglot
from hypothesis import given, settings
from hypothesis import strategies as st

from mcprun.errors import JobError, SourceLocation
from mcprun.parsing.sql import is_select
from mcprun.templating.template import Template

TRICKY = st.lists(st.sampled_from([*"'\"\\~^|!#;\n安%`$", "--", "/*", " drop table t"])).map("".join)
PROPERTY = settings(deadline=None, derandomize=True, max_examples=50)


def render(source, value):
    return Template(source, SourceLocation(Path("job.yaml"), 1)).value({"x": value})


@PROPERTY
@given(TRICKY)
def test_quoted_text_comes_back_as_it_was(text):
    sql = render("select {{ x | sql }}", text)
    with closing(sqlite3.connect(":memory:")) as db:
        assert db.execute(sql).fetchall() == [(text,)]
        # MySQL takes a backslash for an escape.
        assert db.execute(sqlglot.transpile(sql, "mysql", "sqlite")[0]).fetchall() == [(text,)]
    assert is_select(sql)


@pytest.mark.parametrize(
    ("value", "sql"),
    [
        ("007", "'007'"),
        ("", "''"),
        (7, "7"),
        (-1.5, "(-1.5)"),
        (None, "NULL"),
        (False, "FALSE"),
        ([1, "O'Neil", None], "(1, 'O''Neil', NULL)"),
        (date(2026, 1, 31), "'2026-01-31'"),
        ({"a": 1}, """'{"a": 1}'"""),
    ],
)
def test_a_value_keeps_its_type(value, sql):
    assert render("{{ x | sql }}", value) == sql


def test_a_name_is_quoted_for_its_database():
    assert render("{{ x | sql_name }} {{ x | sql_name('mysql') }}", 'a"`') == '"a""`" `a"```'


@pytest.mark.parametrize(
    ("source", "value", "problem"),
    [
        ("{{ x | sql }}", "a\0", "NUL"),
        ("{{ x | sql }}", [], "no empty list"),
        ("{{ x | sql }}", float("nan"), "not a number"),
        ("{{ x.nope | sql }}", {}, "'nope' is undefined"),
        ("a = '{{ x | sql }}'", "a", "adds its own quotes"),
        ("a like '%{{ x | sql }}%'", "a", "adds its own quotes"),
        ("{{ x | sql_name }}", "a\\", "cannot be a name"),
        ("{{ x | from_csv }}", "a,b\n1,2,3", "row 1 has 3 cells"),
        ("{{ x | from_csv }}", 'a\n"1', "line 2 is not CSV"),
        ("{{ x | from_csv }}", "id,ID\n1,2", "same name"),
        ("{{ x.nope | from_csv }}", {}, "'nope' is undefined"),
        ("{{ x | from_markdown }}", "Sorry.", "no Markdown table"),
        ("{{ x | from_markdown }}", "|a|\n|-|\n|1|\n\n|b|\n|-|", "several tables"),
        ("{{ x | from_markdown }}", "|a|\n|-|\n|one\ntwo|\n|3|", "line break"),
        ("{{ x | from_python }}", "[{'a': 1}, {'a'", "is its end"),
        ("{{ x | from_python }}", "[1] and more", "character 5"),
        ("{{ x | from_python }}", "No results", "not a Python literal"),
        ("{{ x | from_python }}", "[open('a', 'w')]", "type open cannot be read"),
        ("{{ x | from_python }}", "[Decimal('a')]", "type Decimal cannot be read"),
        ("{{ x | from_python }}", "[" * 5000, "nests too deeply"),
        ("{{ x | from_columns }}", {"columns": ["a"], "rows": [[1]], "truncated": True}, "cut its result"),
        ("{{ x | from_columns }}", "a", 'needs JSON with "columns"'),
    ],
)
def test_what_cannot_be_quoted_or_read_is_an_error(source, value, problem):
    with pytest.raises(JobError, match=problem):
        render(source, value)


@pytest.mark.parametrize(
    ("name", "result"),
    [
        ("from_csv", 'Order ID,note\r\n7,"a|b"\r\n'),
        ("from_csv(';')", "Order ID;note\n7;a|b"),
        ("from_markdown", "One row:\n\n| Order ID | note |\n|---:|:--|\n| 7 | a\\|b |\n\nDone."),
        ("from_markdown", "Order ID | note\n--- | ---\n7 | a\\|b"),
        ("from_python", "[{'Order ID': 7, 'note': 'a|b'}]"),
        ("from_json", '[{"Order ID": 7, "note": "a|b"}]'),
        ("from_columns", {"columns": ["Order ID", "note"], "rows": [[7, "a|b"]]}),
    ],
)
def test_each_shape_gives_rows_like_those_of_a_file(name, result):
    loop = "{% for row in x | " + name + " if row.order_id == 7 %}{{ row.note }}{% endfor %}"
    assert render(loop, result) == "a|b"


@pytest.mark.parametrize(
    ("name", "result"),
    [("from_csv", "a,b\n"), ("from_csv", ""), ("from_markdown", "|a|\n|-|"), ("from_python", [])],
)
def test_an_empty_result_gives_no_rows(name, result):
    assert render("{{ x | " + name + " }}", result) == []


@pytest.mark.parametrize(
    ("value", "printed"),
    [
        (Decimal("1.50"), "1.50"),
        (Decimal("0E-8"), "0.00000000"),
        (Decimal("12345678901234567890.12"), "12345678901234567890.12"),
        (Decimal("NaN"), '"NaN"'),
        (date(2026, 1, 31), '"2026-01-31"'),
        (time(9, 30), '"09:30:00"'),
        (datetime(2026, 1, 31, 9, tzinfo=UTC), '"2026-01-31T09:00:00+00:00"'),
        (datetime(2026, 1, 31, tzinfo=ZoneInfo("Asia/Shanghai")), '"2026-01-31T00:00:00+08:00"'),
        (datetime(2026, 1, 31, tzinfo=timezone(timedelta(hours=-5))), '"2026-01-31T00:00:00-05:00"'),
        (timedelta(days=1, seconds=1), "86401.0"),
        (UUID(int=1), '"00000000-0000-0000-0000-000000000001"'),
        (b"\0'", '"0027"'),
        ((None, True, -1e-07, {"a": [1]}), '[null, true, -1e-07, {"a": [1]}]'),
    ],
)
def test_a_python_value_becomes_plain_data(value, printed):
    assert render("={{ x | from_python }}", str([value])) == f"=[{printed}]"


@PROPERTY
@given(st.lists(st.dictionaries(TRICKY, TRICKY | st.text() | st.integers(), max_size=3), max_size=3))
def test_any_text_survives_being_printed_by_python(rows):
    assert render("{{ x | from_python }}", str(rows)) == rows
