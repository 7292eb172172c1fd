import re
import shutil
import sqlite3
from contextlib import closing
from html.parser import HTMLParser

import pytest

from mcprun.parsing.files import job_id
from mcprun.store.locks import job_lock, run_lock
from support.endpoint import Http, call, prompt_of
from support.html_injection import INJECTED_HTML, run_with_text_everywhere
from support.project import server


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, attrs))

    def handle_data(self, data):
        self.text += data


def text_of(html):
    return " ".join(Page(html).text.split())


def changes(report):
    return report[report.index('<aside id="changes"') : report.index("</aside>")]


def alter(project, statement, *values):
    with closing(sqlite3.connect(project.home / "runs.db")) as db, db:
        db.execute(statement, values)


def index(project):
    return (project.home / "reports/index.html").read_text("utf-8")


def test_markup_in_the_data_adds_no_element_and_no_attribute(project):
    def page(text):
        report = run_with_text_everywhere(project, text).report
        project.command("prune", "--keep", 0)
        return Page(re.sub(r"--at:\d+%;--for:\d+%", "", report))  # a step's time differs from run to run

    hostile, harmless = page(INJECTED_HTML), page("harm less")
    assert hostile.tags == harmless.tags
    assert hostile.text.count("<script>document.title=") + hostile.text.count("\\u003cscript") >= 20


def test_the_report_holds_the_verdict_answers_expectations_and_traces(project, model):
    model.script(call("add", a=20, b=22), "It is 42.")
    model.script(Http(400, "too long"), on="bad")
    task = {"each": ["good", "bad"], "prompt": "{{ row }} question", "expect": {"grounded": True}}
    text = Page(project.run(task, system="Be brief.").report).text
    parts = ["The run failed.", "1 error", "1 ok", "Needs attention", "too long", "It is 42.", "✓ grounded"]
    parts += ["good question", '{"sum": 42}', "95th percentile", "Be brief.", "The add tool."]
    assert sorted(parts, key=text.index) == parts


def test_past_its_size_a_report_keeps_failures_and_says_what_it_left_out(project, model, monkeypatch):
    monkeypatch.setattr("mcprun.views.case_cards.MAX_PAGE_BYTES", 28_000)
    model.script(call("big", size=15_000), "fine")
    model.script(call("big", size=15_000), "wrong", on="bad")
    ran = project.run({"each": ["good", "bad"], "prompt": "{{ row }} question", "expect": {"equals": "fine"}})
    text = Page(ran.report).text
    assert "bad question" in text and "good question" not in text and "fine" in text
    assert "traces of 1 case are left out" in text and f"mcp-run show {ran.json['run']} CASE" in text
    monkeypatch.setattr("mcprun.views.case_cards.MAX_PAGE_BYTES", 10)
    text = Page(project.command("export").out).text
    assert f"mcp-run show {ran.json['run']} a/2" in text and "leaves out 1 whole case" in text


def test_what_needs_attention_is_grouped_by_cause_with_its_command(project, model):
    model.script(lambda request: Http(400, f"too long by {prompt_of(request)[-1]}0 tokens"), on="long")
    model.script(Http(413, "too long by 1 tokens"), on="large")
    model.script(call("refund", amount=70), on="write")
    model.script(call("echo"), on="loop")
    rows = ["wrong 1", "long 1", "write", "long 2", "large", "loop", "wrong 2"]
    task = {"each": rows, "prompt": "{{ row }}", "expect": {"contains": "{{ row }}"}}
    ran = project.run(task, limits={"tool_calls": 1})
    groups = re.findall(r'<details class="cause.*?</summary>', ran.report, re.DOTALL)
    run, found = ran.json["run"], [" ".join(Page(group).text.split()) for group in groups]
    assert [(text.split()[:2], text[text.index("mcp-run") :]) for text in found] == [
        (["1", "waiting"], f"mcp-run approve {run}"),
        (["2", "error"], f"mcp-run resume {run} --errors"),
        (["1", "error"], f"mcp-run resume {run} --errors"),
        (["1", "capped"], f"mcp-run show {run} a/6"),
        (["2", "failed"], f"mcp-run show {run} a/1"),
    ]


def test_each_tool_has_its_calls_errors_and_times(project, model):
    model.script([*(call("echo") for _ in range(9)), call("echo", delay=0.5), call("fail")], "done")
    rows = re.findall(r"<tr><th>t\.(\w+)</th>(.*?)</tr>", project.run().report)
    echo, fail = ([*re.findall(r">([^<]+)</td>", cells)] for _, cells in rows)
    assert (echo[:2], fail[:2]) == (["10", "0"], ["1", "1"])
    assert echo[2] != echo[3] and float(echo[3].removesuffix("s")) >= 0.5


def test_a_report_says_what_has_changed_since_the_jobs_last_run(project, model):
    rows = {"prompt": "{{ row }}", "key": "{{ row }}"}
    assert "Since the last run" not in project.run(rows | {"each": ["kept", "turned", "gone"]}).report
    project.command("test", "job.yaml", "--repeat", 1)
    model.script(Http(400), on="turned")
    keys = {"model": project.model | {"name": "m2"}, "servers": {"t": server(describe={"add": "Sums."})}}
    report = project.run(rows | {"each": ["kept", "turned", "added"]}, **keys).report
    text = text_of(changes(report))
    for part in (
        "ok → error a/turned",
        "new → ok a/added",
        "lacks 1 case",
        "was m, and is m2",
        "-The add tool.+Sums.",
    ):
        assert part in text
    assert "a/kept" not in text


def test_the_index_follows_every_run_and_prune(project, model):
    def links():
        page = Page((project.home / "reports/index.html").read_text("utf-8"))
        return page.text, list(dict.fromkeys(dict(attrs)["href"] for tag, attrs in page.tags if tag == "a"))

    model.script(Http(400), "done")
    bad = project.run(file="bad.yaml", name=INJECTED_HTML).json["run"]
    first, second = project.run().json["run"], project.run(None, "--report", "my report.html")
    text, found = links()
    assert found == [f"{bad}.html", f"{second.json['run']}.html", f"{first}.html"]
    assert (
        "1 of 2 jobs needs attention" in text and INJECTED_HTML in text and "index.html" not in second.report
    )
    project.command("prune", "--keep", 1)
    assert f"{first}.html" not in links()[1] and "index.html" in project.command("runs").err


def test_a_figure_is_followed_through_needs_only_if_it_had_a_source_there(project, model):
    model.script(call("echo", value="sold 1234.5"), "It sold about 1,200, up 77%.", on="Find")
    model.script("Still 1,200, up 77%.", on="Again")
    model.script("So 1,200, up 77%, in 9 shops.", on="Last")
    tasks = [
        {"id": "a", "prompt": "Find."},
        {"id": "b", "needs": "a", "prompt": "Again: {{ tasks.a.answer }}"},
        {"id": "c", "needs": "b", "prompt": "Last, for 9 shops: {{ tasks.b.answer }}"},
    ]
    report = project.run(tasks=tasks).report
    last = report[report.index("So <") :].partition("</p>")[0]
    assert [
        (tag, dict(attrs).get("href"), dict(attrs).get("data-span")) for tag, attrs in Page(last).tags
    ] == [
        ("a", "#c0-3", "5 11"),
        ("mark", None, None),
        ("a", "#c200000000-1", "10 11"),
    ]
    assert "3 answers" in report


def figures_after(report, words):
    tags = Page(report[report.rindex(f"<p class=answer>{words}") :].partition("</p>")[0]).tags[1:]
    return [dict(attrs)["title"].partition(":")[0] for _, attrs in tags]


def test_a_figure_is_followed_to_the_answer_that_the_prompt_quotes_there(project, model):
    model.script(call("echo", value="returns 40, units 512"), "We had 40 returns on 512 units.", on="north")
    model.script(call("add", a=15, b=25), "South had 40 orders.", on="south")
    model.script("Summary: South had 40 orders, for 12 stores.", on="Target")
    tasks = [
        {"id": "a", "each": ["north", "south"], "prompt": "{{ row }}"},
        {"id": "b", "needs": "a", "prompt": "Target: 12 stores. {{ tasks.a.cases | join(' ', 'answer') }}"},
    ]
    assert figures_after(project.run(tasks=tasks).report, "Summary") == [
        "From t.add in a/2",
        "From the prompt of b",
    ]


def test_a_carried_answer_keeps_its_own_marks(project, model):
    model.script(call("echo", value=512), "Sold 512 units, up 5.")
    first, second = (project.run({"each": [{"id": 1}], "once": True}) for _ in range(2))
    sourced, invented = figures_after(second.report, "Sold")
    assert first.json["run"] in sourced and invented.startswith("No tool")


def test_every_answer_is_marked_and_a_summary_keeps_its_trace(project, model, monkeypatch):
    monkeypatch.setattr("mcprun.views.case_cards.OTHER_TRACES", 10_000)
    model.script("Revenue was $987,654.")
    tasks = [{"id": "a", "each": list(range(30)), "prompt": "Go."}, {"id": "b", "prompt": "Sum it up."}]
    ran = project.run(tasks=tasks)
    assert "31 answers with" in text_of(ran.report) and "are left out" in ran.report
    assert ran.report.count("$987,654</mark>") == 31 and "Sum it up." in ran.report
    untraced = ran.report.count("<mark>$987,654")
    assert 0 < untraced == 31 - ran.report.count("<summary>Trace</summary>")
    monkeypatch.setattr("mcprun.views.case_cards.MAX_PAGE_BYTES", 10)
    assert "figures of 30 answers are not traced" in text_of(project.command("export").out)


def test_an_answer_without_its_trace_is_checked_in_full(project, model, monkeypatch):
    monkeypatch.setattr("mcprun.views.case_cards._MAX_OVERSIZED", 0)
    answers = ["Tea sold 35,127.", "Tea sold 5,127.", "Tea sold 7,741.", "Tea sold 8,888.", "In all 42,868."]
    calls = [call("echo", value="shop,sold\nTea,35127\nMilk,7741"), call("fail", value="line 8888")]
    model.script(calls, call("echo"), lambda request: answers[int(prompt_of(request))])
    report = project.run({"each": list(range(5)), "prompt": "{{ row }}"}).report
    assert re.findall(r"(?:Tea sold|In all) <mark[^>]*>(.*?)<", report) == ["5,127", "7,741", "8,888"]
    assert "the source gives it for Milk, not Tea" in report


def test_neither_a_later_run_nor_a_part_of_the_job_hides_trouble(project, model):
    model.script(call("save"), "done", Http(400), "done")
    waiting, _ = (project.run(None, "--report", "shared.html").json["run"] for _ in range(2))
    assert f"mcp-run approve {waiting}" in index(project)
    project.command("prune", "--keep", 0, "--force")
    assert [project.run().code, project.run(None, "--task", "a").code] == [1, 0]
    assert "1 of 1 job needs attention" in index(project)
    assert "error → ok" in " ".join(Page(project.run().report).text.split())


def test_a_change_is_shown_although_every_request_was_refused(project, model):
    first = project.run(servers={"t": server(describe={"add": "Adds two numbers."})}).json["run"]
    model.script(Http(400), on="Go")
    describe = {"add": "Adds three numbers."}
    ran = project.run(model=project.model | {"name": "m2"}, servers={"t": server(describe=describe)})
    html = changes(ran.report)
    assert ran.case["model_calls"] == 0 and "was m, and is m2" in text_of(html)
    assert re.findall("<mark>(.*?)</mark>", html) == ["two", "three"]
    assert re.findall('href="(.*?)"', html) == [f"{first}.html", "#c0"]


def test_a_tool_that_comes_or_goes_is_not_called_a_changed_description(project):
    project.run({"tools": ["add"]})
    text = text_of(changes(project.run({"tools": ["echo"]}).report))
    assert "t.add is no longer offered" in text and "t.echo is now offered" in text
    assert "has changed" not in text


def test_a_run_that_never_asked_the_model_claims_no_sameness(project):
    project.run()
    text = text_of(changes(project.run({"when": "false"}).report))
    assert "model and tools of a are not compared" in text and "same" not in text


def test_an_inserted_row_changes_no_other_case(project, model):
    model.script(Http(400), on="bad")
    project.run({"each": ["good", "bad"], "prompt": "{{ row }}"})
    report = project.run({"each": ["new", "good", "bad"], "prompt": "{{ row }}"}, "--fresh").report
    assert re.findall(r"\w+ → \w+ \S+|lacks", text_of(changes(report))) == ["new → ok a/1"]


def test_an_edited_row_is_still_known_by_its_key_and_every_changed_case_is_a_link(project, model):
    model.script(Http(400), on="bad")
    for word in "bad", "good":
        rows = [{"n": n, "word": word if n > 1 else "fine"} for n in range(1, 16)]
        ran = project.run({"each": rows, "key": "{{ row.n }}", "prompt": "{{ row.word }}"}, "--fresh")
    assert "error → ok a/2" in text_of(changes(ran.report)) and changes(ran.report).count('href="#c') == 14


def test_failed_calls_are_grouped_by_what_the_tool_said(project, model):
    def fail(request):
        name, kind = prompt_of(request).split()
        return call("fail", value=errors[int(kind)].replace("NAME", name))

    errors = ["no customer NAME", '{"error": "locked"}', '{"error": "quota"}', "第3行没有权限", "第3行已删除"]
    errors += ["query failed; nested exception: deadlock", "query failed; nested exception: disk full"]
    model.script(fail, "done")
    rows = [{"name": name, "kind": str(kind)} for name in ("ann", "bob", "cy") for kind in range(7)]
    task = {"each": rows, "prompt": "{{ row.name }} {{ row.kind }}", "expect": {"that": "row.name != 'ann'"}}
    report = project.run(task).report
    groups = re.findall(
        r'"badge">(\d+) failed</span> <strong>The call t.fail did not succeed: (.*?)<', report
    )
    assert sorted(groups) == sorted(("3", error.replace("NAME", "…")) for error in errors)


def test_each_condition_is_a_cause_of_its_own(project):
    report = project.run({"each": [1, 2], "expect": {"that": ["row | int != 1", "row | int != 2"]}}).report
    assert re.findall("did not hold: (.*?)<", report) == ["row | int != 1", "row | int != 2"]


def test_a_call_that_was_not_sent_is_no_error_of_the_tool(project, model):
    model.script(call("add", a="one"), call("add", a=1, b=2), "done")
    report = project.run().report
    assert "Calls Errors Refused, not sent" in text_of(report.replace("</th>", " "))
    assert "<th>t.add</th><td>2</td><td>0</td><td>1</td>" in report


def test_a_skipped_copy_says_nothing_of_a_job(project):
    project.run()
    with job_lock(project.home, job_id(project.folder / "job.yaml")):
        assert project.run().json["status"] == "skipped"
    assert "No job needs attention" in index(project)


@pytest.mark.parametrize("resumed", [False, True])
def test_a_job_that_failed_needs_attention_while_it_runs_again(project, model, resumed):
    model.script(Http(400), on="bad")
    run = project.run({"prompt": "bad"}).json["run"]
    if not resumed:
        run = project.run(None, "--fresh").json["run"]
        alter(project, "UPDATE runs SET report = NULL WHERE id = ?", run)
    alter(project, "UPDATE runs SET status = 'running' WHERE id = ?", run)
    with run_lock(project.home, run):
        project.run(file="other.yaml")
    assert "1 of 2 jobs needs attention" in index(project)
    assert ("resumed, since" if resumed else "running again") in index(project)


def test_a_killed_run_has_its_id_and_command_in_the_index(project):
    run = project.run().json["run"]
    alter(project, "UPDATE runs SET status = 'running', report = NULL")
    project.command("runs")
    assert f"Run {run} · " in index(project) and f"mcp-run resume {run}" in index(project)


def test_each_link_of_the_index_opens_its_own_report_wherever_the_folder_is(project, monkeypatch):
    runs = [project.run(None, "--report", "shared.html", file=f"{n}.yaml").json["run"] for n in "ab"]
    project.home = shutil.move(project.home, project.home.with_name("moved"))
    monkeypatch.setenv("MCP_RUN_HOME", str(project.home))
    runs.append(project.run().json["run"])
    assert set(re.findall('href="(.*?)"', index(project))) == {f"{run}.html" for run in runs}
    for run in runs:
        assert f"Run {run} · " in (project.home / f"reports/{run}.html").read_text("utf-8")
        (project.home / f"reports/{run}.html").unlink()  # as an earlier version left it
    project.command("prune", "--keep", 9)
    assert set(re.findall('href="(.*?)">(\\D)<', index(project))) == {
        ((project.folder / "shared.html").as_uri(), "b")
    }


def test_the_index_and_the_report_round_a_cost_alike(project):
    price = {"input": 1.5, "output": 0}
    ran = project.run({"each": list(range(9))}, model=project.model | {"price": price})
    cost = re.search(r"<dt>Cost</dt><dd>(.*?)<", ran.report)[1]
    assert f"<td>{cost}</td>" in ran.report and set(re.findall(r"\$[\d.]*\d", index(project))) == {cost}


def test_a_structured_answer_shows_its_escapes_as_characters(project, model):
    model.script(r'{"\u5ba2\u6237": "\u534e\u4e1c"}')
    report = project.run({"output": {"type": "object"}}).report
    assert '<div class="answer"><pre>{"客户": "华东"}</pre>' in report
