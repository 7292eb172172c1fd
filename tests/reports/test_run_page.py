from html.parser import HTMLParser

from support.endpoint import Http, call
from support.hostile import MARKUP, run_with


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
    hostile, harmless = Page(run_with(project, MARKUP).report), Page(run_with(project, "harm less").report)
    assert hostile.tags == harmless.tags
    assert hostile.text.count("<script>document.title=") + hostile.text.count("\\u003cscript") >= 20


def test_the_report_holds_the_verdict_answers_expectations_and_traces(project, model):
    model.script(call("add", a=20, b=22), "It is 42.")
    model.script(Http(400, "too long"), on="bad")
    task = {"each": ["good", "bad"], "prompt": "{{ row }} question", "expect": {"grounded": True}}
    text = Page(project.run(task, system="Be brief.").report).text
    parts = ["The run failed.", "1 error", "1 ok", "Needs attention", "too long", "It is 42.", "✓ grounded"]
    parts += ["good question", '{"sum": 42}', "Be brief.", "The add tool."]
    assert sorted(parts, key=text.index) == parts


def test_past_its_budget_a_report_keeps_failures_and_says_what_it_left_out(project, model, monkeypatch):
    monkeypatch.setattr("mcprun.views.report.TRACE_BUDGET", 1000)
    model.script(call("big", size=2000), "fine")
    model.script(call("big", size=2000), "wrong", on="bad")
    ran = project.run({"each": ["good", "bad"], "prompt": "{{ row }} question", "expect": {"equals": "fine"}})
    text = Page(ran.report).text
    assert "bad question" in text and "good question" not in text
    assert "✓ equals" in text and f"mcp-run show {ran.json['run']} a/1" in text
