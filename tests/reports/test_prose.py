import re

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
    "text",
    [
        *("a 42", "**42**", "`42`", "```42\nx\n```", "| a |\n|---|\n| 42 |", "| a |\n|---|\n| b | 42 |"),
        *("[a](https://a.example/ '42')", "[a](https://a.example/42)", "[a 42](https://a.example)"),
    ],
)
def test_a_mark_is_always_shown_and_never_goes_into_a_tag(text):
    at = text.index("42")
    html = markdown(text, [Mark(at, at + 2, '<mark class="x">', "</mark>")])
    assert (html.count('<mark class="x">42</mark>'), html.count("<mark"), "\ue000" in html) == (1, 1, False)
    assert not re.search("<[^>]*<mark|<a [^>]*>[^<]*<mark", html)
    assert ("a.example" in html) == ("a.example" in text)


def test_a_short_text_cannot_make_a_huge_page():
    text = f"[a]: https://a.example/{'x' * 4000}\n\n{'[a] ' * 4000}"
    assert len(markdown(text)) < 2 * len(text)
