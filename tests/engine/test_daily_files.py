"""Dated files of rows, a table's `columns`, and one file for each case."""

import json

import pytest

from support.endpoint import Http, call
from support.notification_servers import open_webhook

LABELLED = {"type": "object", "properties": {"label": {"type": "string"}}}
PEOPLE = {"each": [{"id": 1, "Full name": "=Ann"}], "prompt": "Go {{ row.id }}", "output": LABELLED}


def letters(project, names, path="out/{{ row.name }}.txt", *options, **keys):
    project.write("letter.j2", "{{ key }} {{ answer }}")
    each = [{"id": n, "name": name} for n, name in enumerate(names)]
    outputs = [{"each": "a", "template": "letter.j2", "path": path}]
    return project.run({"each": each, "prompt": "Go {{ row.id }}"}, *options, outputs=outputs, **keys)


def files(project, folder="out"):
    return {path.name: path.read_text() for path in (project.folder / folder).iterdir()}


def test_the_name_of_a_file_of_rows_is_a_template(project):
    project.write("in/eu_2026-03.csv", "id\nx")
    task = {"each": "in/{{ vars.region }}_{{ period }}.csv", "prompt": "Go {{ row.id }}"}
    ran = project.run(task, "--period", "2026-03", "--var", "region=eu", period="month")
    assert ran.statuses == {"a/x": "ok"}


def test_a_run_is_resumed_after_its_dated_file_has_gone(project, model):
    file = project.write("2026-03.csv", "id\nx")
    model.script(Http(400), "done")
    project.run({"each": "{{ period }}.csv", "prompt": "{{ row.id }}"}, "--period", "2026-03", period="month")
    file.unlink()
    assert project.command("resume", "--errors").code == 0


@pytest.mark.parametrize(
    ("name", "problem"),
    [("{{ period }}.csv", "the job has no period"), ("{{ tasks.a.output }}", "each: {from:")],
)
def test_a_name_that_cannot_be_rendered_is_refused(project, name, problem):
    ran = project.run({"each": name})
    assert (ran.code, problem in ran.err) == (2, True)


@pytest.mark.parametrize(
    ("columns", "table"),
    [
        (
            ["full_name", "label", "output.label", "status"],
            "full_name,label,output.label,status\n'=Ann,bug,bug,ok\n",
        ),
        ({"Who, exactly": "row.id + 1", "Tool": "calls[0].tool"}, '"Who, exactly",Tool\n2,echo\n'),
    ],
)
def test_columns_are_names_or_expressions(project, model, columns, table):
    model.script(call("echo", value="v"), '{"label": "bug"}')
    project.run(PEOPLE, outputs=[{"task": "a", "path": "t.csv", "columns": columns}])
    assert project.read("t.csv") == f"\ufeff{table}"


@pytest.mark.parametrize(
    ("output", "problem"),
    [
        ({"task": "a", "columns": ["ful_name"]}, 'no row has a column "ful_name"'),
        ({"task": "a", "columns": {"L": "output.labl"}}, 'did you mean "label"'),
        ({"task": "a", "columns": {"L": "anser"}}, 'did you mean "answer"'),
        ({"task": "a", "columns": ["id", "id"]}, "listed twice"),
        ({"template": "t.j2", "append": True}, '"append" is for a table'),
        ({"task": "a", "each": "a"}, 'give it a "template"'),
        ({"template": "t.j2", "each": "a"}, "every case would get this one path"),
    ],
)
def test_a_wrong_output_is_refused_before_any_request(project, model, output, problem):
    project.write("t.j2", "x")
    ran = project.run(PEOPLE, outputs=[{"path": "t.csv", **output}])
    assert (ran.code, model.requests) == (2, [])
    assert problem in ran.err


def test_each_case_gets_a_file_and_the_run_names_only_their_folder(project):
    with open_webhook() as hook:
        notify = [{"to": hook.url, "when": "ok", "attach": ["outputs", "letter.j2"]}]
        ran = letters(
            project, ["ann", "bo"], "{{ vars.to }}/dear_{{ row.name }}.txt", vars={"to": "o/p"}, notify=notify
        )
    assert (ran.code, ran.json["outputs"]) == (0, [str(project.folder / "o/p")])
    assert files(project, "o/p") == {"dear_ann.txt": "0 done", "dear_bo.txt": "1 done"}
    assert list(hook.received[0].files) == ["letter.j2"]


def test_a_rows_text_stays_within_one_name(project):
    ran = letters(project, ["../up", "A/B Corp", "~", "a\\b:c", ".hidden", "nul"], "out/{{ row.name }}")
    assert (ran.code, set(files(project))) == (0, {"_._up", "A_B Corp", "~", "a_b_c", "_hidden", "_nul"})


@pytest.mark.parametrize("names", [["Ann", "ann"], ["é", "e\u0301"], ["a/b", "a:b"]])
def test_no_case_overwrites_anothers_file(project, names):
    ran = letters(project, names)
    assert (ran.code, list(files(project).values())) == (1, ["0 done"])
    assert "this is the file of a/0" in ran.json["reason"]


def test_no_case_overwrites_a_file_of_the_job_or_follows_a_link_out(project):
    outside = project.folder.parent / "outside.txt"
    (project.folder / "link").symlink_to(outside)
    ran = letters(project, ["job.yaml", "LETTER.j2", "link", "", "fine"], "{{ row.name }}")
    assert "4 of 5 files are missing" in ran.json["reason"]
    assert (project.read("fine"), "tasks" in project.read("job.yaml"), outside.exists()) == (
        "4 done",
        True,
        False,
    )


def test_a_run_that_is_resumed_late_adds_its_files_and_replaces_no_later_ones(project, model):
    model.script(Http(400), "early", on="Go 1")
    first = letters(project, ["ann", "bo"]).json["run"]
    model.script("late")
    letters(project, ["ann"])
    model.script("early", on="Go 1")
    project.command("resume", first, "--errors")
    assert files(project) == {"ann.txt": "0 late", "bo.txt": "1 early"}


@pytest.mark.parametrize("template", ["{{ tasks.a.cases | length }}", "{{ tasks.sum.answer }}"])
@pytest.mark.parametrize(("failing", "is_kept"), [("Row", True), ("Row 1", False)])
def test_a_partial_output_is_kept_only_where_all_its_rows_failed(project, model, template, failing, is_kept):
    project.write("t.j2", template)
    project.write("out.txt", "good")
    model.script(Http(400), on=failing)
    tasks = [
        {"id": "a", "each": [1, 2], "prompt": "Row {{ row }}"},
        {"id": "sum", "needs": "a", "partial": True, "prompt": "Sum {{ tasks.a.cases | length }}"},
    ]
    project.run(tasks=tasks, outputs=[{"template": "t.j2", "path": "out.txt", "partial": True}])
    assert (project.read("out.txt") == "good") == is_kept


@pytest.mark.parametrize(
    ("path", "file"), [("{{ key }}.md", "base/x.md"), ("{{ vars.out }}/{{ key }}.md", "base/a/b/x.md")]
)
def test_a_base_keeps_its_files_for_each_case_beside_itself(project, path, file):
    project.write("base/reply.j2", "{{ answer }}")
    outputs = [{"each": "a", "template": "reply.j2", "path": path}]
    project.write("base/base.yaml", json.dumps({"vars": {"out": "a/b"}, "outputs": outputs}))
    ran = project.run({"each": [{"id": "x"}]}, extends="base/base.yaml")
    assert (ran.code, project.read(file)) == (0, "done")


def test_a_missing_days_file_fails_only_that_tick_of_a_catch_up(project, model, time_machine):
    for day in "01", "03":
        project.write(f"2026-03-{day}.csv", f"day\n{day}\n")
    task = {"each": "{{ period }}.csv", "prompt": "{{ row.day }}"}
    job = project.job(task, period="day", timezone="UTC", schedule={"cron": "0 6 * * *", "catch_up": "all"})
    for moment in "2026-03-02T05:00Z", "2026-03-04T07:00Z":
        time_machine.move_to(moment)
        ran = project.command("due", job)
    assert (ran.code, model.prompts) == (2, ["01", "03"])
