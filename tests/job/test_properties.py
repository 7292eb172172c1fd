"""Any job file loads or is refused, and any rows are read back as they were saved or are refused."""

import contextlib
import csv
import io
import json

import openpyxl
import yaml
from hypothesis import given
from hypothesis import strategies as st

from mcprun.errors import JobError
from mcprun.job.load import load_job
from support.properties import seeded

JOB = """
name: Sales
model: {name: m, base_url: "http://127.0.0.1:1/v1", api_key: k, params: {seed: 1}, fallback: local}
period: month
timezone: UTC
schedule: {cron: "0 6 1 * *", catch_up: last}
secrets: [PIN]
vars: {city: "${CITY:-Oslo}"}
limits: &limits {tool_calls: 8, time: 2m}
budget: {tokens: 1000}
servers:
  - shop: {script: shop.py, args: [-v], env: {A: b}, cwd: ., writes: {refund: args.n < 5}, describe: {t: x}}
  - mcpServers: {web: {url: "http://127.0.0.1:1/mcp", type: sse, headers: {X: y}, auth: {token: t}}}
variants: {short: {system: Be brief.}}
tasks:
  - id: a
    each: [{id: 1, name: Tea}]
    key: "{{ row.id }}"
    when: row.id > 0
    prompt: How did {{ row.name }} sell in {{ period }}?
    output: {type: object, properties: {n: {type: number}}}
    expect: {calls: [{tool: t, args: {n: 1}}], matches: a+, that: answer, grounded: {allow: [1]}}
  - id: b
    needs: [a]
    each: {file: r.csv, encoding: utf-8}
    attach: [r.csv]
    limits: {<<: *limits}
    prompt: [One, {from: shop.p, args: {a: "{{ row.n }}"}}]
outputs: [{task: a, path: a.csv}, {template: t.j2, path: a.md}]
"""
PIECES = [
    *"\n\t :-#&*!|>'\"%@`[]{},?~\\/.0\0\x85\u2028\ufeff\u3000：名",
    *(
        "---\n",
        "...\n",
        ": ",
        "- ",
        "<<: ",
        "*limits",
        "{{",
        "}}",
        "{%",
        "${",
        "\\ud800",
        "\\U99999999",
        "x" * 300,
    ),
]
WORDS = st.sampled_from(
    [
        "",
        " ",
        "-1",
        "0",
        "1e999",
        "9" * 400,
        "nan",
        "a",
        "a.b",
        "..",
        "/",
        "~x",
        "x" * 300,
        "${",
        "{{ 1 }}",
        "http://[",
    ]
)
VALUES = st.recursive(
    st.none() | st.booleans() | WORDS,
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(
            WORDS | st.sampled_from(["name", "file", "from", "tasks", "$ref", "$bare"]), inner, max_size=2
        )
    ),
    max_leaves=3,
)
CELLS = st.lists(
    st.sampled_from([*"a0 ,;|\t\n\"'=.é名", "007", "1.50", "TRUE", "Total", "sep="]), max_size=4
).map("".join)
TABLES = st.integers(1, 3).flatmap(
    lambda n: st.lists(st.lists(CELLS, min_size=n, max_size=n), min_size=1, max_size=4)
)
COLUMNS = ["name", "Order No", "金额"]


def load(project, text):
    for name, content in {"r.csv": "n\n1\n", "shop.py": "", "t.j2": "x"}.items():
        project.write(name, content)
    return load_job(project.write("job.yaml", text))


def slots(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from slots(value[key])


def test_the_job_that_the_others_break_is_valid(project):
    assert [case.id for case in load(project, JOB).cases] == ["a/1", "b/1"]


@seeded(60)
@given(st.binary(max_size=20) | st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_is_a_job_or_is_refused(project, text):
    with contextlib.suppress(JobError):
        load(project, text)


@seeded(60)
@given(st.integers(0, len(JOB)), st.integers(0, 5), st.lists(st.sampled_from(PIECES), max_size=3))
def test_a_job_with_any_typo_loads_or_is_refused(project, at, dropped, typed):
    with contextlib.suppress(JobError):
        load(project, JOB[:at] + "".join(typed) + JOB[at + dropped :])


PLAIN = json.dumps(yaml.safe_load(JOB))


@seeded(60)
@given(st.sampled_from(range(len(list(slots(json.loads(PLAIN)))))), VALUES)
def test_a_job_with_any_value_in_any_place_loads_or_is_refused(project, slot, value):
    job = json.loads(PLAIN)
    owner, key = list(slots(job))[slot]
    owner[key] = value
    with contextlib.suppress(JobError):
        load(project, json.dumps(job))


def read_back(project, name, content, width):
    project.write(name, content)
    task = {
        "id": "a",
        "each": name,
        "prompt": "Go " + "".join(f"{{{{ row['{each}'] }}}}" for each in COLUMNS[:width]),
    }
    job = project.typed_job(f"tasks: [{json.dumps(task)}]")
    return [list(case.row.values()) for case in load_job(job).cases]


def assert_same_table_or_refused(project, name, content, table):
    shown = [[cell.strip() for cell in row] for row in table if "".join(row).strip()]
    try:
        assert read_back(project, name, content, len(table[0])) == shown
    except JobError:
        assert not shown or any(
            mark in cell for row in table for cell in row for mark in (*',;|\t"', "Total")
        )


@seeded(100)
@given(
    TABLES,
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from([[], [["Sales"], []]]),
)
def test_a_table_in_any_dialect_is_read_back_or_refused(
    project, table, separator, quoting, end, encoding, title
):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=end)
    writer.writerows([*title, COLUMNS[: len(table[0])], *table])
    name = "r.tsv" if separator == "\t" else "r.csv"
    assert_same_table_or_refused(project, name, text.getvalue().encode(encoding), table)


@seeded(20)
@given(TABLES)
def test_a_workbook_is_read_back_or_refused(project, table):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for number, row in enumerate([COLUMNS[: len(table[0])], *table], 1):
        for column, text in enumerate(row, 1):
            book.active.cell(number, column, text).data_type = "s"
    book.save(saved)
    assert_same_table_or_refused(project, "r.xlsx", saved.getvalue(), table)


@seeded(40)
@given(
    st.lists(
        CELLS
        | st.text(max_size=3)
        | st.integers()
        | st.floats(allow_nan=False, allow_infinity=False)
        | VALUES,
        min_size=1,
        max_size=3,
    ),
    st.booleans(),
    st.booleans(),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_json_rows_are_read_back(project, values, as_lines, escaped, encoding):
    lines = [json.dumps({"name": value}, ensure_ascii=escaped) for value in values]
    name, text = ("r.jsonl", "\r\n".join(lines)) if as_lines else ("r.json", f"[{','.join(lines)}]")
    assert read_back(project, name, text.encode(encoding), 1) == [[value] for value in values]
