import re
from html.parser import HTMLParser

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
    text = " ".join(Page(report[report.index('id="changes"') : report.index("</aside>")]).text.split())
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
    assert found == [f"{bad}.html", (project.folder / "my report.html").as_uri(), f"{first}.html"]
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
    tags = Page(report[report.rindex(f"<p>{words}") :].partition("</p>")[0]).tags[1:]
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


def test_the_verdict_counts_answers_whose_figures_were_not_traced(project, model, monkeypatch):
    monkeypatch.setattr("mcprun.views.case_cards.OTHER_TRACES", 0)
    model.script("Revenue was $987,654.")
    verdict = Page(project.run({"each": list(range(23))}).report.partition("</header>")[0]).text
    assert (
        "20 answers with figures that no tool" in verdict and "figures of 3 answers are not traced" in verdict
    )


def test_neither_a_later_run_nor_a_part_of_the_job_hides_trouble(project, model):
    def index():
        return (project.home / "reports/index.html").read_text("utf-8")

    model.script(call("save"), "done", Http(400), "done")
    waiting, _ = (project.run(None, "--report", "shared.html").json["run"] for _ in range(2))
    assert f"mcp-run approve {waiting}" in index() and index().count('shared.html">20') == 1
    project.command("prune", "--keep", 0, "--force")
    assert [project.run().code, project.run(None, "--task", "a").code] == [1, 0]
    assert "1 of 1 job needs attention" in index()
    assert "error → ok" in " ".join(Page(project.run().report).text.split())
