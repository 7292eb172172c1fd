"""Reports, opened from disk in Chromium."""

import base64
import calendar
import io
import json
import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pypdfium2
import pytest
from PIL import Image
from playwright.sync_api import expect

from mcprun.parsing.files import job_id
from mcprun.store.locks import job_lock
from support.endpoint import Http, call
from support.html_injection import INJECTED_HTML, run_with_text_everywhere
from support.project import server, wait_until

PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="


@pytest.fixture
def page(browser):
    """A page that must end with no console error, and no request but for files."""
    page, requests, complaints = browser.new_page(viewport={"width": 375, "height": 800}), [], []
    page.on("request", lambda request: requests.append((request.resource_type, request.url[:5])))
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", complaints.append)
    yield page
    assert (set(requests), complaints) == ({("document", "file:")}, [])


@pytest.fixture
def report(project, model):
    image = call(
        "raw", reply={"result": {"content": [{"type": "image", "mimeType": "image/png", "data": PIXEL}]}}
    )
    model.script([call("echo", value="😀\r\n北区 sold 35000.0"), image], "It sold **3.5万**.", on="north")
    model.script(call("add", a=1, b=2), "It is 3, not 88.", on="south")
    model.script(Http(400, "too long"), on="west")
    model.script("In all, 35,000.", on="Sum")
    tasks = [
        {"id": "region", "each": ["north", "south", "west"], "key": "{{ row }}", "prompt": "On {{ row }}."},
        {
            "id": "total",
            "needs": "region",
            "partial": True,
            "prompt": "Sum {{ tasks.region.cases[0].answer }}",
        },
    ]
    return Path(project.run(tasks=tasks).json["report"]).as_uri()


def shown(page):
    return page.locator("article:visible > h3 a").all_inner_texts()


def test_search_and_filters_narrow_the_cases(page, report):
    page.goto(report)
    assert shown(page) == ["region/west", "region/north", "region/south", "total"]
    page.keyboard.press("/")
    page.keyboard.type("北区 SOLD")
    assert (shown(page), page.locator("output").inner_text()) == (["region/north"], "1 of 4")
    page.get_by_label("Search").fill("")
    for name, choice, cases in (
        ("Status", "error", ["region/west"]),
        ("Task", "total", ["total"]),
        ("Tool", "t.add", ["region/south"]),
    ):
        page.get_by_label(name, exact=True).select_option(label=choice)
        assert shown(page) == cases
        page.get_by_label(name, exact=True).select_option(index=0)


def test_a_figure_leads_through_needs_to_its_place_in_a_tools_result(page, report):
    page.goto(report)
    page.get_by_label("Task", exact=True).select_option(label="total")
    page.get_by_role("link", name="35,000").press("Enter")
    source = page.locator("#c0 .tool mark.source")
    expect(source).to_have_text("35000.0")
    expect(source).to_be_in_viewport()
    assert page.locator(".answer .unsourced").all_inner_texts() == ["88"]


def test_a_link_opens_a_case_and_its_trace_has_calls_side_by_side_and_images(page, report):
    page.set_viewport_size({"width": 1100, "height": 500})
    page.goto(f"{report}#c0")
    expect(page.locator("#c0")).to_be_in_viewport()
    expect(page.locator("#c0 .trace")).to_be_hidden()
    page.locator("#c0 summary").press("Enter")
    left, right = (one.bounding_box() for one in page.locator("#c0 .tool").all())
    assert left["y"] == right["y"] and left["x"] < right["x"]
    assert page.locator("#c0 img").evaluate("image => image.naturalWidth") == 1


def test_the_index_and_a_report_lead_to_each_other_in_the_dark_and_on_a_phone(page, report):
    page.emulate_media(color_scheme="dark")
    page.goto(report)
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(20, 23, 28)"
    page.get_by_role("link", name="All runs").click()
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    page.get_by_role("link", name="job", exact=True).click()
    assert page.url == report


def test_markup_shows_as_text(page, project):
    page.goto(Path(run_with_text_everywhere(project, INJECTED_HTML).json["report"]).as_uri())
    assert page.title() == f"{INJECTED_HTML} · failed"
    assert page.locator(".answer").text_content().strip() == INJECTED_HTML
    page.locator("#c0 summary").click()
    assert page.locator("#c0 .tool:not(.bad) pre").inner_text() == INJECTED_HTML
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_markdown_and_images_load_nothing_and_run_nothing(page, project, model):
    here = model.url.removesuffix("/v1")
    drawing = base64.b64encode(
        f'<svg xmlns="http://www.w3.org/2000/svg"><image href="{here}"/></svg>'.encode()
    )
    content = [{"type": "image", "mimeType": "image/svg+xml", "data": drawing.decode()}]
    answer = f"![a]({here}/a.png) [b](javascript:alert(1)) <iframe src={here}></iframe>"
    answer += f"\n\n<style>@import '{here}'</style>"
    model.script(call("raw", reply={"result": {"content": content}}), answer)
    page.goto(Path(project.run().json["report"]).as_uri())
    page.locator("#c0 summary").click()
    assert page.locator("main :is(img, svg, iframe, style, [href^=javascript])").count() == 0
    assert "image/svg+xml" in page.locator("figcaption").inner_text()


def on_paper(page):
    return " ".join(
        " ".join(one.get_textpage().get_text_range() for one in pypdfium2.PdfDocument(page.pdf())).split()
    )


def table(columns, cell):
    rows = [[f"Month{n}" for n in range(columns)], ["---"] * columns, [cell(n) for n in range(columns)]]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


@pytest.mark.parametrize("columns", [13, 40])
def test_every_column_of_a_wide_table_is_printed_whole(page, project, model, columns):
    model.script(table(columns, lambda n: f"$2,819,4{n:02}"))
    page.goto(Path(project.run().json["report"]).as_uri())
    for _ in range(2):
        text = on_paper(page)
        assert [text.count(f"$2,819,4{n:02}") for n in range(1, columns)] == [1] * (columns - 1)
    assert page.locator(".answer table:visible").count() == 1


def test_the_formulas_in_a_wide_table_push_no_column_off_the_paper(page, project, model):
    months = calendar.month_name[1:]
    north = {month: 281_949 + 1013 * n * n for n, month in enumerate(months)}
    south = {month: 93_320 + 317 * n**3 for n, month in enumerate(months)}
    rows = {"North": north, "South": south, "Total": {one: north[one] + south[one] for one in months}}
    lines = [["Region", *months], ["-"] * 13]
    lines += [[name, *map("{:,}".format, row.values())] for name, row in rows.items()]
    result = json.dumps([{"region": "North"} | north, {"region": "South"} | south])
    model.script(call("echo", value=result), "\n".join(f"| {' | '.join(line)} |" for line in lines))
    page.goto(Path(project.run().json["report"]).as_uri())
    assert page.locator(".answer .computed").count() == 12
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 700, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 700


def test_a_printout_names_the_model(page, report):
    page.goto(report)
    assert "Set-up 1 · m" in on_paper(page)


def test_a_chinese_table_keeps_its_words_on_a_phone(page, project, model):
    model.script(table(6, lambda n: "华东地区客户"))
    page.goto(Path(project.run().json["report"]).as_uri())
    assert page.locator(".answer td").first.bounding_box()["height"] < 40
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_an_escaped_result_is_read_searched_and_linked_as_its_characters(page, project, model):
    model.script(
        call("echo", value=r'{"\u5ba2\u6237": "\ud83d\ude00", "sales": 35127}'), "Sales were 35,127."
    )
    page.goto(Path(project.run().json["report"]).as_uri())
    page.get_by_label("Search").fill("客户")
    expect(page.locator(".hit mark")).to_have_text("客户")
    for _ in range(2):
        page.get_by_role("link", name="35,127").click()
        expect(page.locator("mark.source")).to_have_text("35127")
    expect(page.locator(".tool pre")).to_have_text('{"客户": "😀", "sales": 35127}')


def test_a_search_skips_the_pages_labels_and_shows_a_hit_in_a_trace(page, report):
    page.goto(report)
    for label in "ok", "tokens", "trace":
        page.get_by_label("Search").fill(label)
        assert shown(page) == []
    page.get_by_label("Search").fill("北区")
    page.get_by_role("link", name="In the trace").click()
    expect(page.locator("mark.source")).to_have_text("北区")
    expect(page.locator("mark.source")).to_be_in_viewport()


def test_a_filter_lasts_through_leaving_the_page_and_a_printout_names_it(page, report):
    page.goto(report)
    assert "Filtered" not in on_paper(page)
    page.get_by_label("Marked figures").check()
    page.get_by_label("Status").select_option("ok")
    page.get_by_role("link", name="All runs").click()
    page.go_back()
    expect(page.get_by_label("Status")).to_have_value("ok")
    assert shown(page) == ["region/south"]
    assert "Filtered by status ok, marked figures: this shows 1 of 4 cases." in on_paper(page)


def test_a_marked_figure_gives_its_reason_when_tapped_and_on_paper(page, project, model):
    rows = '[{"region": "North", "revenue": 281949}, {"region": "South", "revenue": 193320}]'
    model.script(call("echo", value=rows), "South sold $281,949.")
    page.goto(Path(project.run().json["report"]).as_uri())
    mark = page.locator(".answer mark")
    reason = mark.get_attribute("title")
    assert "North" in reason and reason in on_paper(page)
    mark.click()
    assert mark.evaluate("mark => getComputedStyle(mark, '::after').content").count("North") == 1


def test_a_table_that_goes_on_past_a_phones_edge_has_a_shadow_there(page, project, model):
    def has_shadow():
        picture = Image.open(io.BytesIO(answer.screenshot())).convert("L")
        return picture.getpixel((picture.width - 2, 2)) < 240

    model.script(table(13, lambda n: "a"))
    page.goto(Path(project.run().json["report"]).as_uri())
    answer = page.locator(".answer")
    assert has_shadow()
    answer.evaluate("answer => answer.scrollLeft = answer.scrollWidth")
    assert not has_shadow()


@pytest.fixture
def served(tmp_path):
    """The address at which a server of the test's own offers the test's folder."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as site:
        threading.Thread(target=site.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{site.server_port}"
        site.shutdown()


def test_the_links_of_a_moved_folder_open_the_right_reports_from_disk_and_over_http(
    browser, project, tmp_path, served
):
    earlier, north, south = (
        project.run(None, "--report", "shared.html", file=f"{name}.yaml").json["run"]
        for name in ("north", "north", "south")
    )
    project.home.rename(tmp_path / "已 移动")
    page = browser.new_page()
    for root in tmp_path.as_uri(), served:
        page.goto(f"{root}/已 移动/reports/index.html")
        for link, run in ("south", south), ("All runs", None), ("north", north), (f"Run {earlier}", earlier):
            page.get_by_role("link", name=link, exact=True).click()
            expect(page.locator(".above")).to_contain_text(f"Run {run} ·" if run else "As of")
            assert page.url.startswith(root)
        expect(page.get_by_label("Search")).to_be_visible()  # so the page's policy has let its script run


def test_the_changes_and_the_causes_of_a_bad_run_lead_to_its_cases(page, project, model):
    def job(verb, rows):
        servers = {"t": server(describe={"add": f"It {verb} two numbers."})}
        return project.run({"each": rows, "prompt": "Row {{ row }}"}, "--fresh", servers=servers)

    errors = ["no such table", "access denied", "failed; deadlock", "failed; disk full"]
    rows = [f"{letter}{letter}" for letter in "abcdefghijklmnopqrstu"]
    job("adds", ["good", *rows])
    for n, row in enumerate(rows):
        model.script(call("fail", value=errors[n % 4]), "done", on=f"Row {row}")
    page.goto(Path(job("sums", ["inserted", "good", *rows]).json["report"]).as_uri())
    titles = page.locator(".cause strong").all_inner_texts()
    assert sorted(title.partition(": ")[2] for title in titles) == sorted(errors)
    assert page.locator(".move .badge").all_inner_texts() == ["ok", "failed", "new", "ok"]
    assert page.locator(".diff mark").all_inner_texts() == ["adds", "sums"]
    page.get_by_text("and 9 more").click()
    page.locator("#changes").get_by_role("link", name="a/23").click()
    expect(page.locator("#c22")).to_be_in_viewport()


def test_a_run_whose_every_request_was_refused_shows_what_changed(page, project, model):
    project.run(servers={"t": server(describe={"add": "Adds two numbers."})})
    model.script(Http(400), on="Go")
    changed = {"t": server(describe={"add": "Adds three numbers."})}
    page.goto(
        Path(project.run(model=project.model | {"name": "m2"}, servers=changed).json["report"]).as_uri()
    )
    expect(page.locator("#changes")).to_contain_text("was m, and is m2")
    assert page.locator(".diff mark").all_inner_texts() == ["two", "three"]


def test_chinese_emphasis_a_refused_call_and_a_cost_are_shown_rightly(page, project, model):
    model.script(call("add", a="one"), call("add", a=1, b=2), "**结论：**全年")
    ran = project.run(model=project.model | {"price": {"input": 1.5, "output": 0}})
    page.goto(Path(ran.json["report"]).as_uri())
    assert page.locator(".answer strong").all_inner_texts() == ["结论："]
    assert page.locator("tr:has(th:text-is('t.add')) td").all_text_contents()[:3] == ["2", "0", "1"]
    cost = page.locator("dt:text-is('Cost') + dd").inner_text()
    page.get_by_role("link", name="All runs").click()
    assert set(re.findall(r"\$[\d.]*\d", page.inner_text("body"))) == {cost}


def test_the_index_tells_a_skipped_copy_a_job_that_runs_again_and_a_killed_run_apart(page, project, model):
    def index():
        page.goto((project.home / "reports/index.html").as_uri())
        return page.inner_text("body")

    project.run()
    with job_lock(project.home, job_id(project.folder / "job.yaml")):
        assert project.run().json["status"] == "skipped"
    assert "No job needs attention" in index()

    model.script(Http(400), on="bad")
    project.run({"prompt": "bad"})
    model.script(call("hang"), on="slow")
    running = project.start(project.job({"prompt": "slow"}), "--fresh")
    wait_until(lambda: project.called)
    project.run(file="other.yaml")
    assert "1 of 2 jobs needs attention" in index() and "running again" in index()

    ((run,),) = project.sql("SELECT id FROM runs WHERE status = 'running'")
    running.kill()
    running.wait()
    project.command("runs")
    assert f"mcp-run resume {run}" in index()
