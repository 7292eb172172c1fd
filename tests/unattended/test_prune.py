import base64
from pathlib import Path

import pytest

from mcprun.store.database import prepare_database
from support.endpoint import DRIP, call
from support.project import wait_until


def left(project):
    return [id for (id,) in project.sql("SELECT id FROM runs ORDER BY number")]


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        (["--older-than", "15d"], [2, 3]),
        (["--keep", 1], [0, 3]),
        (["--keep", 1, "--older-than", "15d"], [0, 2, 3]),
        (["job.yaml", "--keep", 0], [0]),
        (["--keep", 0, "--dry-run"], [0, 1, 2, 3]),
    ],
)
def test_runs_go_by_age_and_count_with_their_reports(project, time_machine, options, kept):
    runs = []
    for day, file in (1, "other.yaml"), (2, "job.yaml"), (20, "job.yaml"), (21, "job.yaml"):
        time_machine.move_to(f"2026-03-{day:02}T10:00Z")
        runs.append(project.run(file=file, servers={}).json)
    assert project.command("prune", *options).code == 0
    assert left(project) == [runs[n]["run"] for n in kept]
    assert [n for n, run in enumerate(runs) if Path(run["report"]).exists()] == kept
    assert project.command("export").code == 0


def test_unfinished_waiting_and_running_runs_stay(project, model):
    model.script(call("save"))
    needed = [project.run().json["run"], project.run(budget={"tokens": 1}).json["run"]]
    model.script(DRIP)
    project.start(project.job(file="other.yaml"))
    wait_until(lambda: model.dripping)
    assert "2 more stay" in project.command("prune", "--keep", 0).out
    model.script("done")
    project.job()
    assert project.command("approve", needed[0], "--yes").code == 0
    project.command("prune", "--keep", 0, "--force")
    assert project.sql("SELECT status FROM runs") == [("running",)]


def test_the_disk_is_freed_and_what_other_runs_use_stays(project, model):
    def image(data):
        content = [{"type": "image", "mimeType": "image/png", "data": base64.b64encode(data).decode()}]
        return call("raw", reply={"result": {"content": content}})

    model.script([image(b"both"), image(b"old"), *[call("big", size=50_000)] * 15], "done")
    project.run({"each": [1, 2, 3, 4], "prompt": "{{ row }}"}, "--report", "mine.html", system="Old.")
    model.script(image(b"both"), "done")
    project.run()
    database = project.home / "runs.db"
    assert database.stat().st_size > 3_000_000
    # That is 3 MB of the database, and the index's copy of the report.
    assert "Erased 1 run, which freed 4." in project.command("prune", "--keep", 1).out
    empty = prepare_database(project.folder / "empty")
    assert database.stat().st_size < empty.stat().st_size + 100_000
    assert [path.read_bytes() for path in (project.home / "files").iterdir()] == [b"both"]
    assert b"Old." not in database.read_bytes() and project.read("mine.html")
    assert project.sql("PRAGMA integrity_check") == [("ok",)]
    assert project.command("show", "last", "a").code == 0


@pytest.mark.parametrize(
    "options",
    [[], ["--older-than", "90"], ["--older-than", "6m"], ["--older-than", "xd"], ["typo.yaml", "--keep", 0]],
)
def test_nothing_goes_without_a_clear_rule(project, options):
    project.run(servers={})
    assert (project.command("prune", *options).code, len(left(project))) == (2, 1)


def test_tries_of_a_job_do_not_push_out_its_whole_runs(project):
    runs = [
        project.run(None, *options, servers={}).json["run"]
        for options in ([], ["--task", "a"], ["--limit", 1])
    ]
    project.command("prune", "--keep", 1)
    assert left(project) == [runs[0], runs[2]]
