"""Runs that failed before any write, and so were not gone on from, must not repeat one another's writes."""

import sqlite3
from contextlib import closing

import pytest

from support.endpoint import Http, call, prompt_of, results_in
from support.project import server

ANN, BOB = {"name": "ann", "amount": 10}, {"name": "bob", "amount": 20}


def payer(request):
    return "Paid." if results_in(request) else call("refund", to=prompt_of(request).split()[1], amount=1)


def run(project, rows, *options):
    task = {"each": rows, "prompt": "Pay {{ row.name }} {{ row.amount }}"}
    return project.run(task, *options, servers={"t": server(writes="allow")})


def failed_runs(project, model, count, rows):
    model.script(Http(400))
    runs = [run(project, rows).json["run"] for _ in range(count)]
    model.script(payer)
    return runs


@pytest.mark.parametrize(
    ("rows", "code"), [([BOB, ANN], 2), ([ANN | {"amount": 11}], 2), ([{"name": "cy", "amount": 30}], 0)]
)
def test_an_old_run_is_not_resumed_once_its_rows_were_paid_in_another_order_or_form(
    project, model, rows, code
):
    (old,) = failed_runs(project, model, 1, [ANN, BOB])
    assert run(project, rows).code == 0

    assert project.command("resume", old, "--errors").code == code
    assert len(project.called) == len(rows) + (0 if code else 2)


def test_a_run_is_not_resumed_once_an_older_one_has_been_and_has_written(project, model):
    older, newer = failed_runs(project, model, 2, [ANN])
    assert project.command("resume", older, "--errors").code == 0

    ran = project.command("resume", newer, "--errors")
    assert (ran.code, older in ran.err, project.called) == (2, True, ["refund"])


@pytest.mark.parametrize("resumed", [0, 1])
def test_reusing_a_failed_run_adopts_what_another_has_written_since(project, model, resumed):
    runs = failed_runs(project, model, 2, [ANN])
    assert project.command("resume", runs.pop(resumed), "--errors").code == 0

    assert (run(project, [ANN], "--reuse", *runs).code, project.called) == (0, ["refund"])


def test_approve_says_how_to_go_on_with_a_killed_run_in_which_nothing_waits(project, model):
    (killed,) = failed_runs(project, model, 1, [ANN])
    with closing(sqlite3.connect(project.home / "runs.db")) as db, db:
        db.execute("UPDATE runs SET status = 'running', ended_at = NULL")

    assert f"mcp-run resume {killed}" in project.command("approve", killed).err
