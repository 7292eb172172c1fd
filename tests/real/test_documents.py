"""The user's documents, printed by WeasyPrint and opened in Chromium."""

import os
import shutil
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pypdfium2
import pytest
from PIL import Image
from playwright.sync_api import sync_playwright

from support.endpoint import call

PAGE = '{% extends "mcp-run/base.html" %}{% block body %}BODY{% endblock %}'
EVERY_HELPER = """{% for text in [tasks.a.answer, tasks.a.calls[0].result] %}
{{ text }}{{ text | markdown }}{{ table({text: text}) }}{{ chart({text: 1}, y={text: "value"}, title=text) }}
{% endfor %}"""


@pytest.fixture
def site():
    """A server of the test's own, which notes what it is asked for."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.server.asked.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def tab():
    with sync_playwright() as playwright:
        program = os.environ.get("CHROMIUM") or shutil.which("chromium")
        yield playwright.chromium.launch(executable_path=program).new_page()


def job(project, body, **keys):
    project.write("pages/page.j2", PAGE.replace("BODY", body))
    outputs = [{"template": "pages/page.j2", "path": path} for path in ("out.pdf", "out.html")]
    return project.job(outputs=outputs, **keys)


def run(project, body, env=None, **keys):
    process = project.start(job(project, body, **keys), "--json", env=os.environ | (env or {}))
    return project.finish(process)


def printed(project):
    document = pypdfium2.PdfDocument(project.folder / "out.pdf")
    return document, " ".join(page.get_textpage().get_text_range() for page in document)


def images_in(document):
    kind = pypdfium2.raw.FPDF_PAGEOBJ_IMAGE
    return sum(one.type == kind for page in document for one in page.get_objects())


def logo(project, name="pages/logo.png"):
    Image.new("RGB", (8, 8), "red").save(path := project.write(name, ""))
    return path


def test_what_a_model_or_tool_wrote_neither_runs_nor_loads_nor_attaches(project, model, site, tab):
    file = logo(project).as_uri()
    text = (
        f"</svg></title></style>\"><script>document.title='ran'</script><img src='{site.url}/a'>\n\n"
        f"![a]({site.url}/b) ![b](logo.png) ![c]({file}) [d](javascript:alert(1)) <img src=logo.png>\n\n"
        f"<link rel=attachment href=logo.png><a rel=attachment href='{file}'>e</a>"
        f"<style>@import '{site.url}/c';</style> **bold**"
    )
    model.script(call("echo", value=text), text)
    ran = run(project, EVERY_HELPER)
    assert ran.code == 0, ran.out + ran.err
    document, words = printed(project)
    assert (document.count_attachments(), images_in(document), "<script>" in words) == (0, 0, True)

    requests, complaints = [], []
    tab.on("request", lambda request: requests.append(request.url))
    tab.on("console", lambda message: complaints.append(message.text))
    tab.goto(address := (project.folder / "out.html").as_uri())
    assert (tab.title(), requests, complaints, site.asked) == ("Report", [address], [], [])
    assert tab.locator("main :is(script, img, link, style), a:not([href^=http])").count() == 0
    assert tab.locator("strong").all_inner_texts() == ["bold", "bold"]


def test_a_pdf_uses_its_folders_images_and_styles_and_holds_no_secret(project):
    logo(project, "pages/图 片/logo.png")
    project.write("pages/own.css", 'main::after { content: "styled hunter2-hunter2" }')
    body = (
        '<link rel=stylesheet href=own.css><img src="图 片/logo.png">销售额 hunter2-hunter2 {{ vars.token }}'
    )
    ran = run(project, body, {"SHOP_TOKEN": "hunter2-hunter2"}, vars={"token": "${SHOP_TOKEN}"})
    assert ran.code == 0, ran.out + ran.err
    document, words = printed(project)
    assert (images_in(document), words.count("[redacted]"), "hunter2" in words) == (1, 3, False)
    assert "销售额" in words and "styled" in words and "1 / 1" in words
    assert "Ignored" not in ran.err


@pytest.mark.parametrize(
    ("body", "problem"),
    [
        ('<img src="SITE/a.png">', "loads nothing from the network"),
        ('<style>@font-face { font-family: a; src: url("SITE/a.ttf") }</style>', "nothing from the network"),
        ('<svg width=9 height=9><image href="SITE/a.png" /></svg>', "nothing from the network"),
        ('<img src="../outside.png">', "may not load"),
        ('<img src="link.png">', "may not load"),
        ('<object data="page.j2"></object>', "may not load"),
        ('<img src="lost.png">', "there is no file"),
        ('<img src="broken.png">', "Failed to load image"),
        ('<link rel="attachment" href="logo.png">', "takes no attachments"),
        ('<a rel="attachment" href="logo.png">a</a>', "takes no attachments"),
    ],
)
def test_a_pdf_that_asks_for_anything_else_fails_and_keeps_the_old_file(project, site, body, problem):
    logo(project).with_name("link.png").symlink_to(logo(project, "outside.png"))
    project.write("pages/broken.png", "no image")
    project.write("out.pdf", "last quarter")
    ran = project.command(job(project, body.replace("SITE", site.url)), "--json")
    assert (ran.code, project.read("out.pdf"), site.asked) == (1, "last quarter", [])
    assert problem in ran.json["reason"]


@pytest.fixture
def latin_only(project):
    rules = "<fontconfig><dir>/usr/share/fonts/truetype/liberation</dir><cachedir>{}</cachedir></fontconfig>"
    return {"FONTCONFIG_FILE": str(project.write("fonts.conf", rules.format(project.folder / "cache")))}


@pytest.mark.parametrize("body", ["销售", '{{ chart({"销售": 1}) }}'])
def test_chinese_with_no_font_fails_the_pdf_and_names_a_font(project, latin_only, body):
    ran = run(project, body, latin_only)
    assert (ran.code, (project.folder / "out.pdf").exists()) == (1, False)
    assert 'has "销售"; install one, as with: apt install fonts-noto-cjk' in ran.json["reason"]


def test_an_emoji_with_no_font_is_printed_as_its_name(project, model, latin_only):
    model.script("Up 🚀 ⚠️")
    assert run(project, "{{ tasks.a.answer }}", latin_only).code == 0
    assert "Up [rocket] [warning sign]" in printed(project)[1]


def test_a_charts_text_is_legible_and_neither_overlaps_nor_is_cut_off(project, tab):
    names = [
        "电子产品与智能家居设备以及其他配件",
        "A long label for a category that goes on",
        "W" * 60,
        "玩具",
    ]
    rows = [{"name": name, "a": 1234567 * (n - 1), "b": 2000000 - n} for n, name in enumerate(names)]
    body = """{% for kind in ["bar", "line"] %}
    {{ chart(vars.rows, "name", {"十月份的销售额": "a", "November": "b"}, kind=kind) }}
    {{ chart(vars.rows, "name", "a", kind=kind) }}{{ chart(vars.days, kind=kind) }}{% endfor %}"""
    days = {f"2026-11-{day:02}": day * day % 37 for day in range(1, 31)}
    assert run(project, body, vars={"rows": rows, "days": days}).code == 0
    tab.goto((project.folder / "out.html").as_uri())
    faults = """svg => {
        const frame = svg.getBoundingClientRect();
        const texts = [...svg.querySelectorAll("text")].map(t => [t.textContent, t.getBoundingClientRect()]);
        const meet = (a, b) => a.left < b.right && b.left < a.right
            && a.top + 3 < b.bottom && b.top + 3 < a.bottom;
        return texts.filter(([, a]) => a.height < 11 || a.left < frame.left - 1 || a.right > frame.right + 1
            || a.bottom > frame.bottom + 1 || texts.some(([, b]) => a !== b && meet(a, b)))
            .map(([words]) => words);
    }"""
    for width in 1000, 375:
        tab.set_viewport_size({"width": width, "height": 800})
        assert [chart.evaluate(faults) for chart in tab.locator("svg:visible").all()] == [[]] * 6
        assert tab.evaluate("document.documentElement.scrollWidth") <= width
