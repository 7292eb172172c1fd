"""Outputs with `append`: each case is logged once, whatever happens to the run or the file."""

import csv
import json
import signal
from functools import partial

import pytest

from support.crash_harness import kill_at_append
from support.endpoint import DRIP, Http, call, prompt_of, results_in
from support.forked_command import ForkedCommand
from support.project import server, wait_until

LOG = [{"task": "a", "path": "log.csv", "append": True}]
NARROW = [LOG[0] | {"columns": ["id", "answer"]}]
TASK = {"each": "rows.csv", "prompt": "Do {{ row.id }}"}
ONCE = TASK | {"once": True}


def rows(project, *ids):
    project.write("rows.csv", "\n".join(["id", *ids]))


def lines(project, name="log.csv"):
    return list(csv.DictReader(project.read(name).removeprefix("\ufeff").splitlines()))


def logged(project, name="log.csv"):
    return [line["id"] for line in lines(project, name)]


def again(project, *options):
    return project.command("job.yaml", "--json", *options)


def payer(request):
    return "Paid." if results_in(request) else call("refund", to=prompt_of(request), amount=1)


def test_only_new_rows_are_added_under_one_header(project):
    rows(project, "x", "y")
    project.run(ONCE, outputs=LOG)
    rows(project, "x", "y", "z")
    assert again(project).code == 0
    assert project.read("log.csv") == (
        "\ufeffcase,id,status,answer,reason\na/x,x,ok,done,\na/y,y,ok,done,\na/z,z,ok,done,\n"
    )


def test_a_failed_case_keeps_no_other_out_and_is_logged_when_it_is_resumed(project, model):
    rows(project, "x", "y", "z")
    model.script(Http(400), "done", on="Do y")
    assert (project.run(TASK, outputs=LOG).code, logged(project)) == (1, ["x", "z"])
    assert (project.command("resume", "--errors").code, logged(project)) == (0, ["x", "z", "y"])


def test_adopted_cases_add_nothing_and_a_redone_one_adds_a_line(project, model):
    rows(project, "x", "y")
    model.script(payer)
    model.script(Http(400), payer, on="Do y")
    project.run(TASK, outputs=LOG, servers={"t": server(writes="allow")})
    assert (again(project).code, logged(project)) == (0, ["x", "y"])
    assert (again(project, "--reuse", "last").code, logged(project)) == (0, ["x", "y"])
    assert again(project, "--redo", "a/x").code == 3
    assert (project.command("approve", "--yes").code, logged(project)) == (0, ["x", "y", "x"])


def test_a_decision_is_logged_even_after_a_later_run_has_appended(project, model):
    rows(project, "x", "y")
    model.script(payer)
    model.script("done", on="Do z")
    first = project.run(ONCE, outputs=[LOG[0] | {"columns": ["id", "status", "answer"]}]).json["run"]
    rows(project, "z")
    again(project)
    project.command("approve", first, "a/x", "--yes")
    project.command("approve", first, "a/y", "--no")
    assert [list(line.values()) for line in lines(project)] == [
        ["z", "ok", "done"],
        ["x", "ok", "Paid."],
        ["y", "declined", ""],
    ]


def test_a_case_that_starts_anew_after_partial_results_keeps_its_one_line(project, model):
    rows(project, "x", "y")
    model.script(Http(400), "done", on="Do y")
    summary = {"id": "b", "needs": "a", "partial": True, "prompt": "Sum {{ tasks.a.cases | length }}"}
    project.run(tasks=[{"id": "a", **TASK}, summary], outputs=[LOG[0] | {"task": "b"}])
    project.command("resume", "--errors")
    assert (model.prompts[-1], len(lines(project))) == ("Sum 2", 1)


@pytest.mark.parametrize("then", ["resume", "a new run"])
def test_what_a_killed_run_has_done_is_logged_once(project, model, then):
    rows(project, "x", "y")
    model.script(DRIP, "done", on="Do y")
    process = project.start(project.job(ONCE, outputs=LOG, concurrency=1))
    wait_until(lambda: model.dripping and project.sql("SELECT 1 FROM cases WHERE status = 'ok'"))
    process.kill()
    project.finish(process)
    if then == "a new run":
        rows(project, "z")
        again(project, "--fresh")
        rows(project, "x", "y")
    assert (project.command("resume") if then == "resume" else again(project)).code == 0
    assert [one for one in logged(project) if one != "z"] == ["x", "y"]


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGTERM])
def test_the_same_command_finishes_a_stopped_run_that_only_reads(project, model, stop):
    rows(project, "x", "y")
    model.script(DRIP, "done", on="Do y")
    process = project.start(project.job(TASK, outputs=LOG, concurrency=1))
    wait_until(lambda: model.dripping and project.sql("SELECT 1 FROM cases WHERE status = 'ok'"))
    process.send_signal(stop)
    project.finish(process)
    assert (again(project).code, logged(project)) == (0, ["x", "y"])


@pytest.mark.parametrize(("keys", "ids"), [({"period": "month"}, "xy"), ({}, "xxy")])
def test_after_a_failed_run_that_only_reads_only_a_period_makes_it_the_same_work(project, model, keys, ids):
    rows(project, "x", "y")
    model.script(Http(400), "done", on="Do y")
    project.run(TASK, *(["--period", "2026-01"] if keys else []), outputs=LOG, **keys)
    again(project, *(["--period", "2026-01"] if keys else []))
    assert logged(project) == list(ids)


@pytest.mark.parametrize("moment", ["before", "after"])
def test_a_kill_beside_the_write_loses_and_repeats_nothing_even_if_the_file_is_rotated(project, moment):
    rows(project, "x")
    project.run(ONCE, outputs=LOG)
    rows(project, "x", "y")
    killed = ForkedCommand(["job.yaml"], project.folder.parent, partial(kill_at_append, moment)).finish()
    assert killed.code == -signal.SIGKILL
    (project.folder / "log.csv").rename(project.folder / "old.csv")
    project.write("other.csv", "id\no")
    project.command(project.job(TASK | {"each": "other.csv"}, file="other.yaml", outputs=LOG))
    assert again(project).code == 0
    assert sorted(logged(project, "old.csv") + logged(project)) == ["o", "x", "y"]
    assert not list(project.folder.glob(".mcp-run*"))


def test_lines_that_could_not_be_written_outlast_their_run(project, model):
    rows(project, "x")
    model.script(lambda _: project.write("log.csv", "other,header\n") and "done")
    ran = project.run(ONCE, outputs=LOG)
    assert (ran.code, project.read("log.csv")) == (1, "other,header\n")
    project.command("prune", "--keep", "0")
    assert project.sql("SELECT id FROM runs") == []
    (project.folder / "log.csv").unlink()
    assert (again(project).statuses, logged(project)) == ({"a/x": "skipped"}, ["x"])


def test_jobs_that_run_at_once_share_a_file(project):
    ids = [f"{job}{n}" for job in "pqr" for n in range(5)]
    jobs = [
        project.job(
            TASK | {"each": [{"id": id} for id in ids if id[0] == job]}, file=f"{job}.yaml", outputs=LOG
        )
        for job in "pqr"
    ]
    assert (project.command(*jobs).code, sorted(logged(project))) == (0, ids)


@pytest.mark.parametrize(
    ("saved", "added", "encoding"),
    [
        ("id,answer\nw,done", "\né,done\n", "utf-8"),
        ('"id","answer",,\r\n"w","done",,\r\n', "é,done\r\n", "utf-8"),
        ("\ufeffid;answer\r\nw;done\r\n", "é;done\r\n", "utf-8"),
        ("id,answer\r\nw,La réunion a été déplacée à côté du café\r\n", "é,done\r\n", "cp1252"),
        ("\ufeffid\tanswer\r\nw\tdone", "\r\né\tdone\r\n", "utf-16-le"),
        ("", "\ufeffid,answer\r\né,done\r\n", "utf-8"),
    ],
)
def test_a_file_that_was_saved_again_keeps_its_layout(project, saved, added, encoding):
    file = project.write("log.csv", saved.encode(encoding))
    assert project.run(TASK | {"each": [{"id": "é"}]}, outputs=NARROW).code == 0
    assert file.read_bytes().decode(encoding) == saved + added


@pytest.mark.parametrize(
    ("outputs", "header"),
    [(LOG, "when,what"), (LOG, "case,name,status,answer,reason"), (NARROW, "answer,id")],
)
def test_another_header_is_refused_before_any_case_runs(project, model, outputs, header):
    rows(project, "x")
    project.write("log.csv", f"{header}\n")
    ran = project.run(TASK, outputs=outputs)
    assert (ran.code, model.requests, project.read("log.csv")) == (2, [], f"{header}\n")
    assert f'log.csv:1: its header is "{header}"' in ran.err


def test_the_header_is_checked_again_once_rows_have_come_from_a_task(project, model):
    def run(*found):
        fetch = {"id": "f", "call": {"tool": "echo", "args": {"value": json.dumps(found)}}}
        task = {"id": "a", **ONCE, "needs": "f", "each": {"from": "tasks.f.data"}}
        return project.run(tasks=[fetch, task], outputs=LOG).code

    assert [run(), run({"id": "x", "note": "n"}), run({"id": "y"}), run({"id": "z", "new": 1})] == [
        0,
        0,
        0,
        1,
    ]
    assert (logged(project), model.prompts) == (["x", "y"], ["Do x", "Do y"])


def test_what_is_done_under_limit_or_task_is_logged(project):
    rows(project, "x", "y", "z")
    project.run(ONCE, "--limit", "1", outputs=LOG)
    again(project, "--task", "a", "--limit", "2")
    assert logged(project) == ["x", "y"]


def test_a_test_logs_nothing(project):
    rows(project, "x")
    assert (
        project.command("test", project.job(TASK | {"expect": {"contains": "done"}}, outputs=LOG)).code == 0
    )
    assert (again(project).code, logged(project)) == (0, ["x"])


def test_resume_does_not_bring_back_a_log_that_was_rotated(project):
    rows(project, "x")
    project.run(TASK, outputs=LOG)
    (project.folder / "log.csv").unlink()
    assert (project.command("resume").code, project.read("log.csv")) == (0, "")


def test_a_cell_that_fails_is_left_empty_and_fails_the_run(project):
    each = [{"id": "x", "n": 2}, {"id": "y", "n": 0}]
    ran = project.run(TASK | {"each": each}, outputs=[LOG[0] | {"columns": {"id": "key", "q": "4 // row.n"}}])
    assert (ran.code, lines(project)) == (1, [{"id": "x", "q": "2"}, {"id": "y", "q": ""}])
    assert "1 line" in ran.json["reason"]


def test_json_lines_keep_their_types(project):
    project.write("log.jsonl", '{"old": 1}')
    output = LOG[0] | {"path": "log.jsonl", "columns": {"n": "row.id", "on": "period.start"}}
    project.run(TASK | {"each": [{"id": 7}]}, "--period", "2026-03", period="month", outputs=[output])
    assert project.read("log.jsonl") == '{"old": 1}\n{"n": 7, "on": "2026-03-01"}\n'
