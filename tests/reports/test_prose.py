import re

import pytest

from mcprun_reports.prose import Mark, diff_lines, markdown, verbatim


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


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("**结论：**全年", "<strong>结论：</strong>全年"),
        ("是**“北区”**和**（南区）**的", "是<strong>“北区”</strong>和<strong>（南区）</strong>的"),
        ("**结论:**12%", "<strong>结论:</strong>12%"),
        ("*注：*甲~~（旧）~~乙", "<em>注：</em>甲<s>（旧）</s>乙"),
        ("***注：***甲", "<em><strong>注：</strong></em>甲"),
        ("单价 * 数量 * 税率，字段_甲_乙", "单价 * 数量 * 税率，字段_甲_乙"),
        ("**a:**b", "**a:**b"),
    ],
)
def test_emphasis_needs_no_spaces_in_chinese(text, html):
    assert markdown(text) == f"<p>{html}</p>\n"


def test_escapes_are_shown_as_their_characters_unless_those_could_deceive():
    assert verbatim(r'"\u5ba2\u6237 \ud83d\ude00"') == '"<u>客户</u> <u>😀</u>"'
    for kept in r"\u003cb", r"\u202e", r"\ud83d", r"C:\\u5ba2":
        assert verbatim(kept) == kept


def test_a_diff_marks_the_words_that_differ():
    assert list(diff_lines(" <a>\n-查询客户 by id\n+查询订单 by id\n+<b>")) == [
        ("", " &lt;a&gt;"),
        ("-", "-查询<mark>客户</mark> by id"),
        ("+", "+查询<mark>订单</mark> by id"),
        ("+", "+<mark>&lt;b&gt;</mark>"),
    ]
