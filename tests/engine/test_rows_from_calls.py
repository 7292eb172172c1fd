"""Tasks whose rows are a call's data or another task's cases, and the commands that inspect such a job."""

import json
import re

import jsonschema
import pytest

from support.project import server

TICKETS = [{"id": 7, "customer": "甲"}, {"id": 9, "customer": "乙"}]
TRIAGE = """
id: triage
extends: ../base.yaml
period: day
tasks:
  - id: tickets
    call: {tool: echo, args: {value: %s}}
  - id: classify
    each: {from: tasks.tickets.data}
    call:
      - {tool: add, args: {a: "{{ row.id }}", b: 1}}
      - {tool: echo, args: {value: "{{ row.customer }}{{ calls[0].data.sum }}"}}
    tools: []
    prompt: {file: classify.md}
outputs:
  - {task: classify, path: log.csv, append: true}
"""


def echo(value):
    return {"tool": "echo", "args": {"value": value}}


def chain(project, first=None, second=None):
    """Runs a task over the tickets, and one that writes once for each of its cases."""
    adding = {"tool": "add", "args": {"a": "{{ row.id }}", "b": 1}}
    refund = {"tool": "refund", "args": {"amount": "{{ row.data.sum }}"}}
    tasks = [
        {"id": "取数-1", "each": TICKETS, "call": adding, **(first or {})},
        {"id": "save", "each": {"from": 'tasks["取数-1"].cases'}, "call": refund, **(second or {})},
    ]
    return project.run(tasks=tasks, servers={"t": server(writes="allow")})


def refunds(project):
    return sorted(entry["args"]["amount"] for entry in project.ledger if entry["tool"] == "refund")


@pytest.mark.parametrize("printed", [json.dumps(TICKETS), repr(TICKETS)])
def test_rows_come_from_a_calls_data_with_no_needs_and_no_filter(project, printed):
    project.write("base.yaml", json.dumps({"model": project.model, "servers": {"t": server()}}))
    project.write("jobs/classify.md", "Label {{ row.id }}.")
    ran = project.command(project.write("jobs/triage.yaml", TRIAGE % json.dumps(printed)), "--json")
    assert ran.statuses == dict.fromkeys(["tickets", "classify/7", "classify/9"], "ok")
    assert project.read("jobs/log.csv").splitlines()[1:] == [
        "classify/7,7,甲,ok,done,",
        "classify/9,9,乙,ok,done,",
    ]


def test_a_python_list_that_is_cut_off_makes_no_rows(project):
    tasks = [
        {"id": "a", "call": echo(repr(TICKETS)[:-9])},
        {"id": "b", "each": {"from": "tasks.a.data"}, "call": echo("x")},
    ]
    assert project.run(tasks=tasks).statuses == {"a": "ok", "b": "error"}


def test_rows_from_a_failed_task_are_skipped_without_needs(project):
    tasks = [{"id": "a", "call": "fail"}, {"id": "b", "each": {"from": "tasks.a.data"}, "call": echo("x")}]
    assert project.run(tasks=tasks).statuses == {"a": "failed", "b": "skipped"}


def test_a_task_that_is_needed_through_a_partial_one_need_not_be_complete(project):
    tasks = [
        {"id": "a", "each": ["echo", "fail"], "call": {"tool": "echo", "args": {"then": "{{ row }}"}}},
        {"id": "b", "needs": "a", "partial": True, "call": echo("x")},
        {"id": "c", "needs": "b", "each": {"from": "tasks.a.cases"}, "call": echo("{{ row.row }}")},
    ]
    assert project.run(tasks=tasks).statuses == {"a/1": "ok", "a/2": "failed", "b": "ok", "c/1": "ok"}


def test_rows_from_the_task_itself_are_refused(project):
    assert "cycle" in project.run({"each": {"from": "tasks.a.cases"}}).err


def test_a_row_that_is_a_case_has_its_data(project):
    assert (chain(project).code, refunds(project)) == (0, [8, 10])


def test_a_case_that_was_skipped_makes_no_row(project):
    assert (chain(project, {"when": "row.id == 9"}).code, refunds(project)) == (0, [10])


def test_once_takes_the_key_of_a_row_that_is_a_case(project):
    chain(project, {"each": TICKETS[1:], "once": True}, {"once": True})
    statuses = chain(project, {"once": True}, {"once": True}).statuses
    assert (statuses["save/7"], statuses["save/9"]) == ("ok", "skipped")
    assert refunds(project) == [8, 10]


def test_once_refuses_a_case_whose_key_is_only_its_number(project):
    numbered = {"each": [7], "call": {"tool": "add", "args": {"a": "{{ row }}", "b": 1}}}
    assert "needs a stable key" in chain(project, numbered, {"once": True}).cases["save"]["reason"]


@pytest.mark.parametrize(("header", "code"), [("case,id,customer,status,answer,reason", 0), ("a,b", 1)])
def test_check_compares_a_logs_header(project, header, code):
    project.write("log.csv", f"{header}\n")
    job = project.job({"each": TICKETS}, outputs=[{"task": "a", "path": "log.csv", "append": True}])
    assert project.command("check", job).code == code


def test_check_reads_the_file_of_a_given_period(project):
    project.write("2026-01.csv", "id,n\n1,2\n")
    job = project.job({"each": "{{ period }}.csv"}, period="month")
    assert project.command("check", job, "--period", "2026-01").code == 0


def test_tools_shows_when_a_tool_only_reads(project):
    job = project.job(servers={"t": server(read_only={"save": "args.then is select"})})
    assert (
        "save(then?: string)  reads if args.then is select, else writes" in project.command("tools", job).out
    )


@pytest.mark.parametrize("task", [{"each": "${REGION}.csv"}, {"call": echo("${REGION}")}])
def test_a_variable_in_a_template_gets_the_form_that_works(project, task):
    assert "{{ vars.region }}" in project.run(task).err


def test_each_period_of_a_range_counts_its_own_cases(project):
    ran = project.command(project.job(period="month"), "--period", "2026-01..2026-02")
    assert re.findall(r"\[\d+/\d+\]", ran.err) == ["[1/1]", "[1/1]"]


def test_the_editor_schema_accepts_a_call_that_is_only_a_name(project):
    jsonschema.validate({"tasks": [{"id": "a", "call": ["ping", echo("x")]}]}, project.command("schema").json)
