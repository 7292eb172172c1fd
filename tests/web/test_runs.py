import html
import json
import re
import sqlite3
from contextlib import closing
from urllib.parse import urljoin

from support.endpoint import Http, call
from support.html_injection import INJECTED_HTML, run_with_text_everywhere
from support.project import wait_until
from support.web_server import WebServer


def text_of(page):
    body = re.sub(r"(?s)<(script|style)>.*?</\1>", "", page.text)
    return " ".join(html.unescape(re.sub(r"<[^>]+>", "", body)).split())


def listed(page):
    return re.findall(r"<h3><b>\w+</b> <a [^>]+>([^<]+)</a>", page.text)


def follow(server, page, label):
    """The page that the first link with this text leads to."""
    address = re.search(rf'<a [^>]*?href="([^"]*)"[^>]*>{re.escape(label)}<', page.text)[1]
    return server.browser.get(urljoin(str(page.url), html.unescape(address)))


def alter(project, script):
    with closing(sqlite3.connect(project.home / "runs.db")) as db:
        db.executescript(script)


def test_links_lead_from_the_index_to_a_figures_source_in_another_task_and_change_nothing(project, model):
    model.script(call("echo", value="north sold 35000"), "It sold 35,000.", on="north")
    model.script("In all, 35,000.", on="Sum")
    total = {"id": "total", "needs": "region", "prompt": "Sum {{ tasks.region.answer }}"}
    project.run(tasks=[{"id": "region", "prompt": "On north."}, total], name="Sales")
    server = WebServer(project)

    def stored():
        files = [project.home / "runs.db", *(project.home / "reports").iterdir()]
        return {file: (file.read_bytes(), file.stat().st_mtime_ns) for file in files}

    before, index = stored(), server.get("/")
    run = follow(server, index, "Sales")
    case = follow(server, run, "total")
    source = follow(server, case, "35,000")
    assert "The run succeeded." in text_of(run)
    assert (listed(run), listed(case), listed(source)) == (["region", "total"], ["total"], ["region"])
    start, end = map(int, source.url.params["span"].split())
    step = re.search(rf'(?s)id="{source.url.fragment}".*?<pre>\n(.*?)</pre>', source.text)[1]
    assert step[start:end] == "35000"
    assert stored() == before
    for page in index, run, case:  # a proxy may add a prefix
        assert not re.findall(r'(?:href|action|data-brief)="(?:/|\w+:)', page.text)
        assert follow(server, page, "Inbox").url.path == "/inbox"


def test_cases_are_filtered_and_searched_in_the_database(project, model):
    model.script(call("echo", value=json.dumps({"city": "北京 Émile"})), "Done.", on="escaped")
    model.script(call("echo", value="上海 is 50% of snake_case"), "Done.", on="plain")
    model.script(call("add", a=1, b=2), "It is 3, not 88.", on="marked")
    model.script(call("raw", file="long.json"), "Done.", on="long")
    model.script(Http(400, "too long"), on="bad")
    content = [{"type": "text", "text": "x " * 100_000 + "needle"}]
    project.write("long.json", json.dumps({"result": {"content": content}}))
    rows = ["escaped", "plain", "marked", "long", "bad"]
    tasks = [{"id": "a", "each": rows, "key": "{{ row }}", "prompt": "{{ row }}"}]
    run = project.run(tasks=[*tasks, {"id": "b", "call": {"tool": "echo", "args": {"value": "v"}}}]).json[
        "run"
    ]
    server = WebServer(project)
    expected = {
        "": ["a/bad", "a/long", "a/escaped", "a/plain", "a/marked", "b"],
        "status=error": ["a/bad"],
        "task=b": ["b"],
        "tool=t.echo&task=a": ["a/escaped", "a/plain"],
        "tool=t.ech": [],
        "marked=on": ["a/marked"],
        "cause=a/bad": ["a/bad"],
        "words=A/PLAIN": ["a/plain"],
        "words=北京": ["a/escaped"],
        "words=éMILE": ["a/escaped"],
        "words=上海+done": ["a/plain"],
        "words=上海+北京": [],
        "words=50%25+snake_case": ["a/plain"],
        "words=sn%25se": [],
        "words=sn_ke": [],
        "words=t.add": ["a/marked"],
        "words=outcome": [],  # the name of a stored field
        "words=needle": ["a/long"],  # past what the model was shown
    }
    assert {query: listed(server.get(f"/runs/{run}?{query}")) for query in expected} == expected
    assert "<mark>北京</mark>" in server.get(f"/runs/{run}", words="北京").text
    assert "needle" in text_of(follow(server, server.get(f"/runs/{run}", words="needle"), "In the trace"))


def test_a_large_run_and_a_long_history_are_paged(project, model):
    model.script("Fine.")
    run = project.run({"each": ["x"]}, name="Big").json["run"]
    numbers = "WITH RECURSIVE numbers (n) AS (SELECT 1 UNION SELECT n + 1 FROM numbers WHERE n < {})"
    alter(
        project,
        f"""
        {numbers.format(5000)} INSERT INTO cases (run_id, position, id, task, status, reason)
        SELECT '{run}', n, 'copy' || n, 'a', iif(n > 4970, 'error', 'ok'), iif(n > 4970, 'HTTP 500', NULL)
        FROM numbers;
        UPDATE runs SET number = 100, counts = '{{"ok": 4971, "error": 30}}';
        {numbers.format(60)} INSERT INTO runs (number, id, job, name, kind, narrowed, status, started_at)
        SELECT n, printf('%010d', n), job, name, kind, 0, 'skipped', started_at FROM runs, numbers;
        """,
    )
    server = WebServer(project)
    first = server.get(f"/runs/{run}")
    assert listed(first) == [f"copy{n}" for n in range(4971, 4996)]
    assert listed(follow(server, first, "Last")) == ["copy4970"]
    summary = follow(server, first, "Causes of failures, changes since the last run, and spending")
    rest = follow(server, follow(server, summary, "HTTP 500"), "Next")
    assert listed(rest) == [f"copy{n}" for n in range(4996, 5001)]
    assert "26 to 30 of 30 matching cases." in text_of(rest)
    assert "runs/0000000001" not in server.get("/").text
    assert "runs/0000000001" in follow(server, server.get("/"), "Older runs").text


def test_a_running_job_shows_its_progress_and_a_killed_one_says_so(project, model):
    model.script("Done.", on="quick")
    model.script(call("echo", value="so far"), call("hang"), on="slow")
    process = project.start(project.job({"each": ["quick", "slow"], "prompt": "{{ row }}"}, name="Live"))
    server = WebServer(project)
    wait_until(lambda: "1 of 2 cases ended" in text_of(server.get("/")))
    run = follow(server, server.get("/"), "Live")
    assert "1 of 2 cases ended" in text_of(server.get(f"{run.url}/progress"))
    assert " data-may-change" in run.text
    wait_until(lambda: "so far" in text_of(server.get(f"{run.url}/cases/1")))
    process.kill()
    process.wait()
    for page in map(server.get, ("/", run.url, f"{run.url}/cases/1")):
        assert "its process was killed" in text_of(page)
    assert " data-may-change" not in server.get(run.url).text


def test_the_page_of_a_test_has_its_findings_and_each_trial(project, model):
    model.script("Fine.")
    job = project.job({"expect": {"contains": "Fine"}})
    run = project.command("test", job, "--repeat", 2, "--json").json["run"]
    server = WebServer(project)
    page = server.get(f"/runs/{run}")
    assert "Pass rates" in text_of(page)
    assert "Fine." in text_of(follow(server, page, listed(page)[1]))


def test_a_chat_has_a_case_for_each_message(project, model):
    model.script("Fine.")
    chat = project.start("chat", project.job(name="Talk"), typed="你好\nAgain\n")
    server = WebServer(project)
    chat.wait(60)
    page = follow(server, server.get("/"), "Talk")
    assert listed(page) == ["chat/1", "chat/2"]
    assert "你好" in text_of(follow(server, page, "chat/1"))


def test_what_is_unknown_or_malformed_gets_a_page_that_says_so(project, model):
    model.script("Fine.")
    run = project.run().json["run"]
    server = WebServer(project)
    unknown = ["/runs/ffffffffff0", f"/runs/{run}/cases/7", f"/runs/{run}/cases/{'9' * 30}", "/?job=none"]
    unknown += [f"/runs/{run}?cause=a", f"/runs/{run}?cause=b", f"/{run}.html", "/runs/..%2Fruns.db"]
    malformed = [f"/runs/{run}?{query}" for query in ("page=0", "page=²", "status=good", "words=%00")]
    malformed += [f"/runs/{run}?words={'x' * 201}", "/?page=-1"]
    answers = {path: server.get(path) for path in unknown + malformed}
    expected = dict.fromkeys(unknown, 404) | dict.fromkeys(malformed, 400)
    assert {path: answer.status_code for path, answer in answers.items()} == expected
    assert {answer.headers["Content-Type"] for answer in answers.values()} == {"text/html; charset=utf-8"}
    assert "no case &#34;&lt;b&gt;&#34;.</p>" in server.get(f"/runs/{run}", cause="<b>").text
    assert follow(server, answers["/?job=none"], "All runs").status_code == 200


def test_a_page_leaves_out_the_advice_for_a_terminal_and_nothing_that_reads_like_it(project):
    run, name = project.run().json["run"], "a; see: mcp-run runs"
    page = WebServer(project).get(f"/runs/{run}", cause=name).text
    assert f"has no case &#34;{name}&#34;.</p>" in page
    assert f'has no case "{name}"; see: mcp-run show {run}' in project.command("show", run, name).err


def test_markup_in_the_data_and_the_query_stays_text(project):
    run = run_with_text_everywhere(project, INJECTED_HTML).json["run"]
    server = WebServer(project)
    pages = [
        server.get(path) for path in ("/", f"/runs/{run}", f"/runs/{run}/summary", f"/runs/{run}/cases/0")
    ]
    pages += [server.get(f"/runs/{run}", **{name: INJECTED_HTML}) for name in ("words", "task", "tool")]
    for page in pages:
        assert "&lt;img src=x&gt;" in page.text
        assert (page.text.count("<script"), page.text.count("<img")) == (1, 0)
