import csv
import re
import subprocess
import sys

import pytest
from markdown_it import MarkdownIt

from support.endpoint import Http, call
from support.project import ROOT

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
    kill = "from mcprun.store.files import *; write_atomically(Path('out/a.csv'), map(os._exit, [9]))"
    subprocess.run([sys.executable, "-c", kill])
    assert len(list((project.folder / "out").iterdir())) == 1
    project.run(outputs=outputs)
    assert [path.name for path in (project.folder / "out").iterdir()] == ["a.csv"]


def test_the_documented_page_draws_a_tools_result(project, model):
    model.script(call("echo", value='[{"region": "东区", "revenue": "$1,234"}]'), "**Good**")
    (page,) = re.findall(r"```jinja\n(.*?)```", (ROOT / "docs/documents.md").read_text("utf-8"), re.DOTALL)
    ran = project.run(None, "--period", "2025", period="year", outputs=output(project, page, "out.html"))
    assert ran.code == 0, ran.json["reason"]
    parts = "<title>Sales in 2025<", "<strong>Good<", "东区: $1,234", '<td class="number">$1,234<'
    assert [part for part in parts if part not in project.read("out.html")] == []


def test_a_block_may_use_macros_and_a_mistake_in_it_has_its_own_line(project):
    project.write("parts.j2", "{% macro b() %}{% endmacro %}")
    page = """{% extends "mcp-run/base.html" %}{% from "parts.j2" import b %}{% macro a() %}{% endmacro %}
    {% block body %}{{ a() }}{{ b() }}
    {{ chart({"North": tasks.a.answer}) }}{% endblock %}"""
    ran = project.run(outputs=output(project, page, "out.html"))
    assert re.search(
        r'page.j2:3: .* for "North": "done" in the column "answer" is not a number', ran.json["reason"]
    )


@pytest.mark.parametrize(
    ("path", "written"),
    [
        ("out.md", "| Name | Share |\n| --- | ---: |\n| =a\\|b c | 12.5% |\n| d |  |\n| All | 100% |"),
        ("out.csv", 'Name,Share\n"\'=a|b\nc",12.5%\nd,\nAll,100%'),
    ],
)
def test_a_table_is_written_in_the_outputs_format(project, path, written):
    page = """{{ table([["=a|b\\nc", 0.125], ["d", none]], {"Name": 0, "Share": 1},
                       formats={"Share": "percent"}, total=["All", "100%"]) }}"""
    project.run(outputs=output(project, page, path))
    assert project.read(path) == written


@pytest.mark.parametrize(
    ("expression", "problem"),
    [
        ("table([{'a': 1}], formats={'b': 'money'})", '"formats" names no column "b"; choose from a'),
        ("table([{'a': 'x'}], formats={'a': 'money'})", 'row 1, "a": "x" is not a number'),
        ("table([{'a': 1}], total=[1, 2])", "a list of 1 cells"),
        ("table([[1]])", "give the columns"),
        ("table({'a': 1}.b)", "'b' is undefined"),
        ("{'a': 1}.b | money", "'b' is undefined"),
    ],
)
def test_a_misused_helper_says_what_to_do(project, expression, problem):
    assert (
        problem in project.run(outputs=output(project, "{{ " + expression + " }}", "out.md")).json["reason"]
    )


@pytest.mark.parametrize(
    "row",
    [
        "| {{ tasks.a.answer }} | ok |",
        "{{ tasks.a.answer | markdown }} | {{ tasks.a.status }}",
        "{% for one in [tasks.a.answer, 'ok'] %}| {{ one }} {% endfor %}|",
    ],
)
def test_a_value_stays_in_its_cell_of_a_hand_written_markdown_table(project, model, row):
    model.script("a|b\n<c>")
    project.run(outputs=output(project, f"| x | y |\n| - | - |\n{row}\n", "out.md"), servers={})
    html = MarkdownIt().enable("table").render(project.read("out.md"))
    assert re.findall("<td>(.*)</td>", html) == ["a|b<br>&lt;c&gt;", "ok"]


def test_an_answers_own_table_and_cells_that_are_joined_on_purpose_are_kept(project, model):
    model.script("| a |\n| - |")
    page = '| {{ ["x", "y"] | join(" | ") }} |\n\n{{ tasks.a.answer }}'
    project.run(outputs=output(project, page, "out.md"), servers={})
    assert project.read("out.md") == "| x | y |\n\n| a |\n| - |"


def test_a_missing_number_leaves_a_gap_in_the_document(project):
    page = """{{ table([{"a": 5, "b": 1}, {"a": "n/a"}, {"a": "pending", "b": none}], ["a", "b"],
                       formats={"a": "money", "b": "percent"}) }}\n{{ none | money }} {{ "N/A" | change }}"""
    project.run(outputs=output(project, page, "out.md"), servers={})
    assert project.read("out.md").endswith("---: |\n| $5 | 100.0% |\n| n/a |  |\n| pending |  |\n– N/A")


@pytest.mark.parametrize(
    ("expression", "path", "problem"),
    [
        ("table(ROWS, formats={'a': 'mony'})", "a.md", 'did you mean "money"?'),
        ("table(ROWS, {'A': 'a'}, formats={'a': 'money'})", "a.md", 'names no column "a"; choose from A'),
        ("table(ROWS, ['a', 'b'], total=[ROWS])", "a.md", "a list of 2 cells"),
        ("table(ROWS, formats='money')", "a.md", 'give "formats" by heading'),
        ("table(ROWS, format={})", "a.md", 'no argument "format"; did you mean "formats"?'),
        ("chart(ROWS, kind='pie')", "a.html", 'choose "bar" or "line"'),
        ("chart(ROWS, 'a', 'b', 'line')", "a.html", "too many positional arguments"),
        ("chart(ROWS, titel=ROWS)", "a.html", 'did you mean "title"?'),
        ("chart(ROWS)", "a.csv", "cannot hold a chart"),
        ("ROWS | money(2)", "a.md", "write money(decimals=2)"),
        ("ROWS | mony if ROWS", "a.md", 'no filter "mony"'),
        ("ROWS | map('mony')", "a.md", 'no filter "mony"'),
    ],
)
def test_a_fault_that_needs_no_result_is_found_before_the_run(project, model, expression, path, problem):
    project.write("part.j2", "\n{{ " + expression.replace("ROWS", "tasks.a.calls[0].data") + " }}")
    ran = project.run(outputs=output(project, '{% include "part.j2" %}', path))
    assert (ran.code, model.requests) == (2, [])
    assert "part.j2:2: " in ran.err and problem in ran.err


def test_a_templates_own_macro_may_be_named_table(project):
    page = "{% macro table(caption) %}{{ caption }}{% endmacro %}{{ table(caption='mine') }}"
    project.run(outputs=output(project, page, "out.md"), servers={})
    assert project.read("out.md") == "mine"


def test_a_bare_value_is_defused_in_markdown_but_not_in_plain_text(project, model):
    model.script(answer := '**"A" & B** <img src=x> ![c](https://a.invalid)')
    page = "{% macro line(a) %}<br>{{ a }}{% endmacro %}{{ line(tasks.a.answer) }}{{ '<hr>' | safe }}"
    outputs = output(project, page, "out.md") + output(project, page, "out.txt")
    project.run(outputs=outputs, servers={})
    assert project.read("out.md") == '<br>**"A" & B** &lt;img src=x> &#33;[c](https://a.invalid)<hr>'
    assert project.read("out.txt") == f"<br>{answer}<hr>"


def test_a_constant_in_a_csv_template_is_a_cell_like_any_other(project):
    project.run(outputs=output(project, "{{ 'R&D, Berlin' }}", "out.csv"), servers={})
    assert project.read("out.csv") == '"R&D, Berlin"'


def test_the_helpers_leave_nothing_in_a_markdown_file_that_runs_or_loads(project, model):
    model.script(
        "[a](https://a.invalid) **b** <script>x</script> <img src=x> ![c](https://a.invalid/c.png)\n"
        "\\![d](x.png) \\\\![e](https://a.invalid) [f](javascript:x) <javascript:x> ![logo]\n\n"
        "[logo]: https://a.invalid/logo.png"
    )
    page = (
        "{% set a = tasks.a.answer %}Look!{{ a | markdown }}\n\n![logo]\n\n{{ table({a: a}) }}\n\n"
        "Here: {{ chart({a: 1}, title=a) }}"
    )
    project.run(outputs=output(project, page, "out.md"))
    viewer = MarkdownIt("commonmark").enable("table")
    viewer.validateLink = lambda url: True
    html = viewer.render(project.read("out.md"))
    assert not re.findall(r'<script|<img|href="(?!https:)', html)
    assert '<a href="https://a.invalid">a</a> <strong>b</strong>' in html and html.count("<td>") == 2


@pytest.mark.parametrize(
    ("stand_in", "fix"),
    [
        ("raise ImportError", "'weasyprint<71,>=70'"),
        ("print('Banner'); raise OSError", "apt install libpango"),
    ],
)
def test_a_pdf_that_could_not_be_printed_is_refused_before_anything_runs(
    project, model, monkeypatch, stand_in, fix
):
    monkeypatch.syspath_prepend(project.write("site/weasyprint.py", stand_in).parent)
    monkeypatch.delitem(sys.modules, "weasyprint", raising=False)
    ran = project.run(outputs=output(project, "<p>", "out.pdf"))
    assert (ran.code, ran.out, len(ran.err.splitlines()), model.requests) == (2, "", 1, [])
    assert fix in ran.err


@pytest.mark.parametrize("source", [{"task": "a"}, {"template": "out.j2"}])
def test_a_partial_output_of_nothing_leaves_the_last_good_one(project, model, source):
    project.write("out.j2", "{{ tasks.a.cases | length }}")
    project.write("out.csv", "good")
    model.script(Http(400))
    project.run({"each": [1, 2]}, outputs=[{"path": "out.csv", "partial": True, **source}])
    assert project.read("out.csv") == "good"
