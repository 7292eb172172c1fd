import csv
import subprocess
import sys

import pytest

from support.endpoint import Http

ROWS = {"each": ["good", "bad"], "prompt": "{{ row }}"}
LIST = "{% for case in tasks.a.cases %}{{ case.answer }};{% endfor %}"


def output(project, template, path, **keys):
    project.write("page.j2", template)
    return [{"template": "page.j2", "path": path, **keys}]


def test_an_output_is_rendered_beside_the_job(project, monkeypatch):
    project.write("base.j2", "{{ period }}: {% block body %}{% endblock %}")
    page = '{% extends "base.j2" %}{% block body %}{{ tasks.a.answer }} ✓{% endblock %}'
    job = project.job(period="year", outputs=output(project, page, "out/{{ period }}.md"))
    monkeypatch.chdir(project.folder.parent)
    ran = project.command(job, "--period", "2025")
    assert project.read("out/2025.md") == "2025: done ✓"
    assert f"Output: {project.folder / 'out/2025.md'}" in ran.out


def test_an_incomplete_run_leaves_the_last_output_alone_unless_partial(project, model):
    model.script(Http(400), on="bad")
    project.write("out.txt", "last month")
    assert "out.txt is not written" in project.run(ROWS, outputs=output(project, LIST, "out.txt")).err
    assert project.read("out.txt") == "last month"
    project.run(ROWS, outputs=output(project, LIST, "out.txt", partial=True))
    assert project.read("out.txt") == "done;"


@pytest.mark.parametrize("options", [("--limit", 5), ("--task", "a")])
def test_a_part_of_a_job_writes_no_output(project, options):
    assert project.run(ROWS, *options, outputs=output(project, LIST, "out.txt", partial=True)).code == 0
    assert not (project.folder / "out.txt").exists()


def test_an_output_that_fails_fails_the_run_and_keeps_the_old_file(project):
    project.write("out.txt", "last month")
    ran = project.run(outputs=output(project, "One\n{{ tasks.a.calls[0].result }}", "out.txt"))
    assert (ran.code, ran.json["status"], project.read("out.txt")) == (1, "failed", "last month")
    assert "page.j2:2: " in ran.json["reason"]


def test_an_answer_stays_text_in_html_and_csv(project, model):
    model.script(answer := '=1+1, "<b>"\nmore')
    project.run(outputs=output(project, "<p>{{ tasks.a.answer }}", "out.html"))
    assert project.read("out.html") == "<p>=1+1, &#34;&lt;b&gt;&#34;\nmore"
    project.run(outputs=output(project, "{{ tasks.a.answer }},{{ -1.5 }}\n", "out.csv"))
    with (project.folder / "out.csv").open(newline="") as file:
        assert list(csv.reader(file)) == [[f"'{answer}", "-1.5"]]


def test_a_csv_template_may_use_macros_and_any_separator_but_no_quotes_of_its_own(project, model):
    model.script("one;=1 & <2>")
    page = "{% macro line(a) %}{{ a }};{{ '-3.5%' }}{% endmacro %}{{ line(tasks.a.answer) }}"
    project.run(outputs=output(project, page, "out.csv"))
    assert project.read("out.csv") == '"one;=1 & <2>";-3.5%'
    assert (
        "remove these quotes" in project.run(outputs=output(project, '"{{ tasks.a.answer }}"', "out.csv")).err
    )


def test_a_draft_that_a_killed_run_left_is_cleared_by_the_next(project):
    outputs = [{"task": "a", "path": "out/a.csv"}]
    kill = "from mcprun.batch.files import *; write_whole(Path('out/a.csv'), map(os._exit, [9]))"
    subprocess.run([sys.executable, "-c", kill])
    assert len(list((project.folder / "out").iterdir())) == 1
    project.run(outputs=outputs)
    assert [path.name for path in (project.folder / "out").iterdir()] == ["a.csv"]
