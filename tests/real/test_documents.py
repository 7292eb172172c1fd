"""The user's documents, printed by WeasyPrint and opened in Chromium."""

import os
import re
import shutil
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pypdfium2
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from PIL import Image
from playwright.sync_api import sync_playwright

from mcprun.errors import SourceLocation
from mcprun.templating.outputs import output_template
from mcprun_reports.documents.pdf import PrintError, pdf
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
    process = project.spawn(job(project, body, **keys), "--json", env=os.environ | (env or {}))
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
    body = "{% if tasks.a.answer %}" + body.replace("SITE", site.url) + "{% endif %}"
    ran = project.command(job(project, body), "--json")
    assert (ran.code, project.read("out.pdf"), site.asked) == (1, "last quarter", [])
    assert problem in ran.json["reason"]


@pytest.fixture
def latin_only(project):
    rules = "<fontconfig><dir>/usr/share/fonts/truetype/liberation</dir><cachedir>{}</cachedir></fontconfig>"
    return {"FONTCONFIG_FILE": str(project.write("fonts.conf", rules.format(project.folder / "cache")))}


@pytest.mark.parametrize("body", ['{{ "销售" }}', '{{ chart({"销售": 1}) }}'])
def test_chinese_with_no_font_fails_the_pdf_and_names_a_font(project, latin_only, body):
    ran = run(project, body, latin_only)
    assert (ran.code, (project.folder / "out.pdf").exists()) == (1, False)
    assert 'has "销售"; install one, as with: apt install fonts-noto-cjk' in ran.json["reason"]


@pytest.mark.parametrize(
    ("body", "problem"),
    [("<h2>销售</h2>", "fonts-noto-cjk"), ('<img alt="a" src="SITE/a.png">', "nothing from the network")],
)
def test_a_page_that_could_never_be_printed_is_refused_before_the_run(
    project, model, site, latin_only, body, problem
):
    ran = run(project, body.replace("SITE", site.url), latin_only)
    assert (ran.code, model.requests, site.asked) == (2, [], [])
    assert problem in ran.err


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
        assert tab.locator("figure:has(svg:visible)").count() == 6
        assert [fault for part in tab.locator("svg:visible").all() for fault in part.evaluate(faults)] == []
        assert tab.evaluate("document.documentElement.scrollWidth") <= width


MONTHS = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
    "Total",
]
FIGURES = ["$2,819,492", "−$1,234,567", "$12,819,492.50", "−$850", "¥98,765,432"]
TILES = '<div class="tiles">{% for one in rows %}<div>销售额<b>{{ one }}</b></div>{% endfor %}</div>'


@pytest.fixture(scope="module")
def render(tmp_path_factory):
    file = tmp_path_factory.mktemp("pages") / "page.j2"

    def render(body, rows, name="out.pdf"):
        file.write_text(PAGE.replace("BODY", body) + "{% block footer %}{% endblock %}", "utf-8")
        return output_template(file, file.with_name(name), lambda _: SourceLocation(file)).text(
            {"rows": rows}
        )

    return render


def text_within_margins(page):
    """A PDF also keeps what has run off the paper. PDFium's spacing would run a chart's words together."""
    (width, height), text, words, last = page.get_size(), page.get_textpage(), "", (0, 0)
    for n in range(text.count_chars()):
        left, bottom, right, top = text.get_charbox(n, loose=True)
        is_drawn = not pypdfium2.raw.FPDFText_IsGenerated(text, n)
        if is_drawn and left > 44 and right < width - 44 and bottom > 50 and top < height:
            words += " " if abs(left - last[0]) > 2 or abs(bottom - last[1]) > 5 else ""
            words, last = words + chr(pypdfium2.raw.FPDFText_GetUnicode(text, n)), (right, bottom)
    return words


@pytest.fixture(scope="module")
def on_paper(render, tmp_path_factory):
    def on_paper(body, rows):
        document = pypdfium2.PdfDocument(pdf(render(body, rows), tmp_path_factory.getbasetemp(), str))
        return " ".join(map(text_within_margins, document))

    return on_paper


def lacking(text, values):
    """The values that are not in the text as whole words."""
    return [one for one in values if not re.search(rf"(?<![\w.,−]){re.escape(one)}(?![\w.,])", text)]


@pytest.mark.parametrize(
    "body",
    [
        "{{ table([rows]) }}",
        '<div class="columns"><div>{{ table([rows]) }}</div><p>Beside it</div>',
        '{{ [rows | join("|"), "|-" * 14, rows.values() | join("|")] | join("\\n") | markdown }}',
    ],
)
def test_a_wide_table_keeps_every_column_on_paper(on_paper, body):
    row = {"地区": "华北地区"} | {month: f"${931_234 + n:,}" for n, month in enumerate(MONTHS)}
    text = on_paper(body, row)
    assert lacking(text, [*row, *row.values()]) == []
    assert text.count("华北地区") > 1  # each part names its rows


@pytest.mark.parametrize("body", ["{{ chart(rows) }}", '<div class="columns">{{ chart(rows) }}<p>a</div>'])
def test_a_tall_chart_goes_on_over_the_page(on_paper, body):
    rows = {f"{'电子产品 and a long name ' * 3}store{n}": f"1.{801 + n}" for n in range(25)}
    assert lacking(on_paper(body, rows), [*rows.values(), *(f"store{n}" for n in range(25))]) == []


@pytest.mark.parametrize("count", [4, 5, 10])
def test_a_tile_never_breaks_its_figure(on_paper, render, tab, count):
    figures = (FIGURES * 2)[:count]
    assert [word for word in on_paper(TILES, figures).split() if word != "销售额"][1:] == figures
    tab.set_content(render(TILES, figures, "out.html"))
    is_broken = "b => b.offsetHeight > 45 || b.offsetWidth > b.parentNode.clientWidth"
    for width in 1000, 375:
        tab.set_viewport_size({"width": width, "height": 800})
        assert [one.inner_text() for one in tab.locator("b").all() if one.evaluate(is_broken)] == []


def test_text_that_still_runs_off_the_paper_fails_the_pdf(on_paper):
    with pytest.raises(PrintError, match=r'"word word.* runs off the paper'):
        on_paper('<p style="white-space: nowrap">{{ "word " * 60 }}</p>', None)


@st.composite
def grids(draw, most_columns):
    """Rows of values that all differ, so that none can stand in for another."""
    height, width = draw(st.sampled_from([3, 12, 40, 1])), draw(st.sampled_from(range(most_columns, 0, -2)))
    label = draw(st.sampled_from(["华东地区 ", "a label that goes on and on " * 4, "", "W" * 70 + " "]))
    shape = draw(st.sampled_from(["${:,}", "−{:,}.125", "{:,}.5%", "{:,}"]))
    first = draw(st.sampled_from([1_234_001, 1, 987_654_321_001]))
    return [
        {"name": f"{label}row{y}"} | {f"col{x}": shape.format(first + y * width + x) for x in range(width)}
        for y in range(height)
    ]


def assert_whole(text, rows):
    assert lacking(text, [value.split()[-1] for row in rows for value in row.values()]) == []


@settings(max_examples=5, derandomize=True, deadline=None, phases=[Phase.generate])
@given(grids(15))
def test_every_value_of_a_table_is_in_the_pdf_whole(on_paper, rows):
    assert_whole(on_paper("{{ table(rows) }}", rows), rows)


@pytest.mark.parametrize("kind", ["bar", "line"])
@settings(max_examples=6, derandomize=True, deadline=None, phases=[Phase.generate])
@given(grids(3))
def test_every_value_of_a_chart_is_in_the_pdf_whole(on_paper, kind, rows):
    assert_whole(on_paper(f'{{{{ chart(rows, "name", (rows[0] | list)[1:], kind="{kind}") }}}}', rows), rows)


def test_a_printed_chart_keeps_its_order_its_decimals_and_its_gaps(on_paper):
    rows = [["Nov", 0.4, "A"], ["Jan", None, "A"], ["Feb", 0.01081, "A"]]
    rows += [["Nov", "n/a", "B"], ["Dec", 0.01084, "B"], ["Feb", 0.5, "B"]]
    text = on_paper('{{ chart(rows, 0, 1, series=2, kind="line", unit="%") }}', rows)
    assert "A Nov: 40%; Dec: –; Jan: –; Feb: 1.081%;" in text
    assert "B Nov: n/a; Dec: 1.084%; Jan: –; Feb: 50%;" in text


def test_a_printed_table_keeps_any_text_among_its_numbers(on_paper):
    cells = ["n/a", "<0.1%", "#DIV/0!", "closed in 2025"]
    text = on_paper(
        '{{ table(rows, formats={"b": "percent"}) }}', [{"b": one} for one in [0.4, None, *cells]]
    )
    assert text.endswith(" ".join(["40.0%", *cells]))


def test_printed_labels_that_differ_only_at_their_ends_keep_their_ends(on_paper):
    rows = [["a very long name " * 30 + end, 1] for end in ("east", "west")]
    assert lacking(on_paper("{{ chart(rows, 0, 1) }}", rows), ["east", "west"]) == []
