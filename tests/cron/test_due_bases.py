"""`due` and `schedule` on jobs that extend other files."""

import subprocess
import sys

import pytest

TASKS = [{"id": "a", "prompt": "For {{ vars.who }}."}]


def base(project, file="base.yaml", **keys):
    usual = {"schedule": "0 6 * * *", "timezone": "Asia/Shanghai", "vars": {"who": "base"}, "servers": {}}
    project.job(file=file, **usual | {"tasks": TASKS} | keys)


def child(project, more="", extends="base.yaml"):
    project.write("eu.yaml", f"extends: {extends}\nvars: {{who: eu}}\n{more}")


def runs(project):
    return [(job.rpartition("/")[2], status) for job, status in project.sql("SELECT job, status FROM runs")]


def tick(at):
    at("2026-05-01T21:00")
    return at("2026-05-01T22:00")


def test_a_job_runs_on_its_inherited_schedule_and_its_base_does_not_run(project, model, at):
    base(project)
    child(project)
    assert (tick(at).err, model.prompts, runs(project)) == ("", ["For eu."], [("eu.yaml", "ok")])


def test_a_base_with_an_id_is_a_job_too(project, model, at):
    base(project, id="own")
    child(project)
    tick(at)
    assert sorted(model.prompts) == ["For base.", "For eu."]


def test_a_file_with_no_tasks_is_passed_over_though_nothing_here_extends_it(project, at):
    project.write("base.yaml", 'model: local\nschedule: "0 6 * * *"\ntimezone: Asia/Shanghai')
    project.write("lint.yaml", "extends: default\nrules: {}")
    assert (tick(at).code, runs(project)) == (0, [])


def test_a_job_that_is_not_valid_yaml_is_reported_and_its_base_still_does_not_run(project, model, at):
    base(project)
    child(project, "system: [")
    tick(at)
    assert (model.prompts, runs(project)) == ([], [("eu.yaml", "failed")])


@pytest.mark.parametrize("text", [None, 'model: local\nschedule: "0 6 * * *"\ntasks: ['])
def test_a_missing_or_broken_base_is_reported_for_the_job_that_extends_it(project, at, text):
    if text:
        project.write("base.yaml", text)
    child(project)
    tick(at)
    assert runs(project) == [("eu.yaml", "failed")]


def test_a_scheduled_job_that_becomes_a_base_is_reported_once(project, at):
    base(project)
    at("2026-05-01T20:00")
    child(project, "schedule: null")
    tick(at)
    at("2026-05-02T22:00")
    ((reason,),) = project.sql("SELECT reason FROM runs")
    assert 'is now extended by another job and has no "id"' in reason


def test_a_change_of_schedule_in_the_base_is_followed(project, model, at):
    base(project, "shared/base.yaml")
    child(project, extends="shared/base.yaml")
    at("2026-05-01T20:00")
    base(project, "shared/base.yaml", schedule="0 7 * * *")
    tick(at)
    assert model.prompts == []
    at("2026-05-01T23:00")
    assert model.prompts == ["For eu."]


def test_schedule_lists_the_job_and_says_why_not_its_base(project, unchecked):
    base(project)
    child(project)
    result = project.command("schedule", ".")
    assert "eu.yaml runs next" in result.out
    assert "base.yaml: another job extends this file" in result.err


def test_an_idle_due_imports_nothing_heavy_for_bases(project):
    base(project, schedule="0 0 29 2 *")
    child(project)
    at_exit = "print({'pydantic', 'jinja2', 'asyncio'} & set(sys.modules))"
    code = f"import sys\ntry: import mcprun.__main__\nfinally: {at_exit}"
    project.command("due", ".")
    ran = subprocess.run([sys.executable, "-c", code, "due", "."], capture_output=True, text=True)
    assert (ran.returncode, ran.stdout, ran.stderr) == (0, "set()\n", "")
