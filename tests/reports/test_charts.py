from xml.etree import ElementTree

import pytest

from mcprun_reports.documents.charts import COLORS, chart_of
from mcprun_reports.documents.plots import svg

ROWS = [{"name": "North", "a": "$3,000", "b": 1500}, {"name": "玩具", "a": "-$1,000", "b": 0}]


def drawn(*args, **options):
    return ElementTree.fromstring(svg(chart_of(*args, **options)))


def bars(drawing, color):
    found = drawing.findall(f"{{*}}rect[@fill='{color}']")
    boxes = (bar for bar in found if "rx" not in bar.attrib)  # not the legend's
    return [{key: float(bar.get(key)) for key in ("x", "y", "width", "height")} for bar in boxes]


@pytest.mark.parametrize(("horizontal", "start", "length"), [(False, "y", "height"), (True, "x", "width")])
def test_bars_are_in_proportion_and_a_negative_one_goes_the_other_way(horizontal, start, length):
    drawing = drawn(ROWS, "name", ["a", "b"], horizontal=horizontal)
    (gain, loss), (half, nothing) = bars(drawing, COLORS[0]), bars(drawing, COLORS[1])
    assert [bar[length] / gain[length] for bar in (loss, half, nothing)] == pytest.approx(
        [1 / 3, 0.5, 0], 0.01
    )
    first, second = (loss, gain) if horizontal else (gain, loss)
    assert first[start] + first[length] == pytest.approx(second[start], abs=0.2)


def test_a_screen_reader_gets_the_title_and_every_value():
    drawing = drawn(ROWS, "name", {"Now": "a", "Then": "b"}, title="Sales")
    assert (drawing.get("role"), drawing.findtext("{*}title")) == ("img", "Sales")
    assert (
        drawing.findtext("{*}desc") == "Now – North: $3,000; 玩具: −$1,000. Then – North: $1,500; 玩具: $0."
    )


def test_a_line_has_a_gap_where_its_series_has_no_row():
    rows = [[day, "a", 1] for day in range(5)] + [[day, "b", day] for day in (0, 1, 3, 4)]
    lines = drawn(rows, 0, 2, series=1, kind="line").findall("{*}polyline")
    assert [len(line.get("points").split()) for line in lines] == [5, 2, 2]


def words(drawing):
    return [one.text for one in drawing.findall("{*}text")]


@pytest.mark.parametrize(
    ("series", "axis"),
    [
        (["01 02 04 05", "01 02 03 04 05"], "01 02 03 04 05"),
        (["2025-12 2026-02", "2025-11 2026-01 2026-02"], "2025-11 2025-12 2026-01 2026-02"),
        (["Jan Mar Apr", "Jan Feb Apr"], "Jan Feb Mar Apr"),
        (["Nov Jan", "Nov Dec Jan"], "Nov Dec Jan"),
        (["Nov Jan Feb", "Nov Dec Feb"], "Nov Dec Jan Feb"),
        (["12月 2月 3月", "11月 1月 3月"], "11月 12月 1月 2月 3月"),
        (["22:00 00:00 01:00", "22:00 23:00 01:00"], "22:00 23:00 00:00 01:00"),
        (["Mon Wed Thu", "Mon Tue Thu"], "Mon Tue Wed Thu"),
        (["Fri-01-01 Mon-01-11", "Mon-01-04 Fri-01-15"], "Fri-01-01 Mon-01-04 Mon-01-11 Fri-01-15"),
        (["九月 十一月", "十月 十二月"], "九月 十月 十一月 十二月"),
        (["10 8", "11 9"], "11 10 9 8"),
        (["low high", "low middle high"], "low middle high"),
        (["b a", "a b"], "b a"),
        (["3 1 2"], "3 1 2"),
    ],
)
def test_the_axis_keeps_the_order_of_every_series(series, axis):
    rows = [[label, 1, n] for n, labels in enumerate(series) for label in labels.split()]
    assert chart_of(rows, 0, 1, series=2).labels == axis.split()


@pytest.mark.parametrize("gap", [None, float("nan"), "", "n/a", "—", "暂无", "pending"])
def test_a_missing_value_is_a_gap_and_not_a_zero(gap):
    values = {"a": 1, "b": 2, "c": gap, "d": 4, "e": 5}
    assert len(drawn(values, kind="line").findall("{*}polyline")) == 2
    assert len(bars(drawn(values), COLORS[0])) == 4
    assert (gap if isinstance(gap, str) and gap else "–") in words(drawn(values, horizontal=True))


def test_a_row_without_the_field_is_a_gap_and_a_chart_may_be_all_gaps():
    assert chart_of([{"a": "x", "b": 1}, {"a": "y"}], "a", "b").series[0].texts == ["1", "–"]
    assert words(drawn({"North": None}, kind="line")) == ["North", "–"]


@pytest.mark.parametrize("options", [{}, {"kind": "line"}])
def test_labels_that_differ_only_at_their_ends_keep_their_ends(options):
    labels = ["a very long name " * 30 + end for end in ("east", "west")]
    for drawing in (
        drawn(dict.fromkeys(labels, 1), **options),
        drawn({"a": 1}, y=dict.fromkeys(labels, "value"), **options),
    ):
        assert {"east", "west"} <= set(" ".join(words(drawing)).split())


@pytest.mark.parametrize(
    ("values", "unit", "texts"),
    [
        ([1.081, 1.084], None, ["1.081", "1.084"]),
        ([12.5, 12.25, 3], "$", ["$12.50", "$12.25", "$3"]),
        ([1 / 3, 0.3334000001], None, ["0.3333", "0.3334"]),
        ([0.1 + 0.2, 0.3, 2 / 3], None, ["0.30", "0.3", "0.67"]),
        ([0.4, "12%", 1], "%", ["40%", "12%", "100%"]),
        ([0.4, "12%"], None, ["40%", "12%"]),
        ([0.4, 12.5], "%", ["0.4%", "12.5%"]),
        ([0.4, 12], " %", ["0.4 %", "12 %"]),
    ],
)
def test_values_are_written_so_that_they_differ_and_a_fraction_is_a_percentage(values, unit, texts):
    assert words(drawn(dict(zip("abc", values, strict=False)), unit=unit, horizontal=True))[1::2] == texts


def test_values_are_not_shortened_until_they_look_the_same():
    assert "1.23M" not in words(drawn({n: 1_230_000 + n for n in range(14)}))


@pytest.mark.parametrize("kind", ["bar", "line"])
@pytest.mark.parametrize("values", [[0], [0, 0], [-5, -5], [1e-9, 2e-9], [1e30, 1], list(range(400))])
def test_any_values_stay_within_the_drawing(kind, values):
    drawing = drawn(dict(enumerate(values)), kind=kind)
    *_, width, height = map(float, drawing.get("viewBox").split())
    for mark in drawing.iter():
        assert 0 <= float(mark.get("x", mark.get("cx", 0))) <= width
        assert 0 <= float(mark.get("y", mark.get("cy", 0))) <= height


@pytest.mark.parametrize(
    ("rows", "options", "problem"),
    [
        ({"North": "Ann"}, {}, '"value" for "North": "Ann" is not a number'),
        ({"North": 1, "South": "5 to 7"}, {}, '"5 to 7" is not a number'),
        ({"a": "$1", "b": "2%"}, {}, r"mixes \$ and %"),
        ([], {}, "nothing to draw"),
        ("Sales rose by 5%.", {}, r"has no rows; give a list or a mapping, such as calls\[0\].data"),
        (ROWS, {"x": "nam"}, 'row 1 has no "nam"; choose from name, a, b'),
        (ROWS * 2, {"x": "name", "y": "a"}, 'two rows have the label "North"'),
        ({"a": 1}, {"kind": "pie"}, 'choose "bar" or "line"'),
        ({"a": 1}, {"colors": ["url(a.svg)"]}, 'give "colors" as a list'),
        ([[1, n] for n in range(9)], {"x": 0, "y": 0, "series": 1}, "9 series have 8 colours"),
    ],
)
def test_what_cannot_be_drawn_truly_is_an_error(rows, options, problem):
    with pytest.raises(ValueError, match=problem):
        chart_of(rows, **options)


def test_a_value_that_may_be_a_fraction_or_a_percentage_is_refused():
    with pytest.raises(ValueError, match=r"1\.2 may mean 1\.2% or 120%"):
        drawn({"a": 0.9, "b": 1.2}, unit="%")


def test_a_row_with_no_label_or_no_series_is_drawn_under_a_dash():
    rows = [{"x": "a", "y": 1, "s": "web"}, {"x": None, "y": 2, "s": "web"}, {"y": 3}]
    chart = chart_of(rows, "x", "y", series="s")
    assert chart.labels == ["a", "–"]
    assert [(one.name, one.texts) for one in chart.series] == [("web", ["1", "2"]), ("–", ["–", "3"])]


def test_a_line_strikes_no_value_through():
    marks = list(drawn({"a": 1.081, "b": 1.084}, kind="line"))
    (line,) = (n for n, mark in enumerate(marks) if mark.tag.endswith("polyline"))
    assert {"1.081", "1.084"} <= {mark.text for mark in marks[line:]}
