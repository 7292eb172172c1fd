import pytest

from mcprun_reports.prose import Mark, markdown


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("**a**\nb", "<p><strong>a</strong><br />\nb</p>\n"),
        ("1. a", "<ol>\n<li>a</li>\n</ol>\n"),
        ("<img src=x>", "<p>&lt;img src=x&gt;</p>\n"),
        ("![a](https://a.example/x)", '<p><a href="https://a.example/x" rel="noreferrer">[a]</a></p>\n'),
        ("[a](javascript:x)", "<p>[a](javascript:x)</p>\n"),
        (
            "![a](data:image/png,x) [b](file:///x) [c](//x)",
            "<p>![a](data:image/png,x) [b](file:///x) [c](//x)</p>\n",
        ),
    ],
)
def test_markdown_is_rendered_and_loads_nothing(text, html):
    assert markdown(text) == html


@pytest.mark.parametrize(
    ("text", "marked"),
    [
        ("a 42", True),
        ("**42**", True),
        ("`42`", True),
        ("| a |\n|---|\n| 42 |", True),
        ("[a](https://a.example/ '42')", False),
        ("```42\nx\n```", False),
        ("[a](https://a.example/42)", True),
        ("[a 42](https://a.example)", True),
    ],
)
def test_a_mark_goes_around_text_and_never_into_a_tag(text, marked):
    at = text.index("42")
    html = markdown(text, [Mark(at, at + 2, '<mark class="x">', "</mark>")])
    assert (html.count('<mark class="x">42</mark>'), html.count("<mark"), html.isascii()) == (
        marked,
        marked,
        True,
    )
