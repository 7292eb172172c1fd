"""`export`: the summary in Markdown, and the columns from which a test's rates follow."""

import csv
import io
import json
import re
from collections import Counter
from itertools import count

import pytest
from markdown_it import MarkdownIt

from mcprun.views.markdown import MAX_BYTES
from support.endpoint import Http, call, prompt_of
from support.tool_choice import choose_by_description, tool_choice_job, with_descriptions

ACTIVE = "@team a|b \\| <img src=x> [a](https://a.example) www.a.example #12 `x` **b** :tada: &lt;"


def exported(project, format):
    return project.command("export", "--format", format).out


def rendered(project):
    return MarkdownIt("commonmark").enable("table").render(exported(project, "markdown"))


def rates(cases):
    runs = Counter(case["variant"] for case in cases if case["counted"])
    passes = Counter(case["variant"] for case in cases if case["counted"] and case["status"] == "ok")
    return {variant: (passes[variant], runs[variant]) for variant in runs}


def json_lines(project):
    return list(map(json.loads, exported(project, "jsonl").splitlines()))


def test_a_regressions_exports_give_its_stages_rates_and_cause(project, model):
    model.script(choose_by_description)
    job = tool_choice_job(project, variants={"new": with_descriptions(add="```\n@team <b>")})
    found = project.command("test", job, "--baseline", "job", "--json").json
    cases = json_lines(project)
    assert rates(cases) == {arm["name"]: (arm["passes"], arm["runs"]) for arm in found["variants"]}
    stages = Counter(case["stage"] for case in cases)
    assert stages == {"screening": 3 * 4 * 2, "confirmation": 12 * 2, "blame": 40 * 2}
    assert Counter(row["stage"] for row in csv.DictReader(io.StringIO(exported(project, "csv")))) == stages
    page = rendered(project)
    assert "<td>a/add0</td>" in page
    assert re.search(r'<code class="language-diff">[^<]*\+```\n\+@team &lt;b&gt;[^<]*</code>', page)


def test_cases_that_are_skipped_or_meet_an_outage_are_counted_as_the_report_does(project, model, monkeypatch):
    monkeypatch.setattr("mcprun.network.backoff", lambda *_: 0)
    asked = count()
    model.script(lambda request: Http(500) if prompt_of(request) == "down" and next(asked) < 99 else "done")
    tasks = [
        {"id": "a", "each": ["bad", "left out"], "prompt": "{{ row }}", "when": "row != 'left out'"},
        {"id": "b", "prompt": "Go.", "expect": {"contains": "never"}},
        {"id": "c", "prompt": "Go.", "needs": "b"},
        {"id": "d", "prompt": "down"},
        {"id": "e", "prompt": "Go.", "needs": "d"},
    ]
    (arm,) = project.command("test", project.job(tasks=tasks), "--repeat", 1, "--json").json["variants"]
    assert arm["outages"] == 2
    assert rates(json_lines(project)) == {"job": (arm["passes"], arm["runs"])}


def test_a_case_that_rests_on_a_faked_result_is_not_counted(project, model):
    model.script("done", call("save"), "done")
    job = project.job({"expect": {"contains": "done"}}, concurrency=1)
    (arm,) = project.command("test", job, "--repeat", 2, "--json").json["variants"]
    assert [case["counted"] for case in json_lines(project)] == [True, False]
    assert (arm["passes"], arm["runs"]) == (1, 1)


@pytest.mark.parametrize("task", [{}, {"expect": {"contains": f"not {ACTIVE}"}}], ids=["answer", "reason"])
def test_users_text_stays_text_in_markdown(project, model, task):
    model.script(ACTIVE)
    project.run(task, name=ACTIVE)
    page = rendered(project)
    assert set(re.findall(r"<(\w+)", page)) <= {
        "h3",
        "p",
        "table",
        "thead",
        "tbody",
        "tr",
        "th",
        "td",
        "code",
        "ul",
        "li",
    }
    assert re.findall(r"@team|#12|https://|www\.a|:tada:", page) == []
    as_html = ACTIVE.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    assert page.replace("\u200b", "").count(as_html) == 2


def test_a_summary_is_short_however_large_the_run(project, model):
    model.script("长" * 5000)
    project.run({"each": list(range(40)), "prompt": "{{ row }}"})
    project.command("export", "-o", "summary.md")
    assert "And 25 more." in project.read("summary.md")
    assert len(project.read("summary.md").encode()) < MAX_BYTES


def test_a_summary_of_a_test_with_no_baseline_says_why_rows_fail(project):
    project.command("test", project.job({"expect": {"contains": "tea"}}), "--repeat", 2)
    assert '| a | job | 0/2 | contains: the answer lacks "tea" |' in exported(project, "markdown")


def test_a_tunings_exports_give_its_change_and_its_held_out_rates(project, model):
    model.script(choose_by_description)
    job = tool_choice_job(project, 12, describe={"add": "Does things."})
    found = project.command("tune", job, "--proposals", 0, "--repeat", 1, "--json").json
    held_out = [case | {"counted": case["stage"] == "held-out"} for case in json_lines(project)]
    assert list(rates(held_out).values()) == [(arm["passes"], arm["runs"]) for arm in found["variants"]]
    assert f"```yaml\n{found['tuned']['describe']}```" in exported(project, "markdown")
