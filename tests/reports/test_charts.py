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
        ({"North": "n/a"}, {}, '"value" for "North": "n/a" is not a number'),
        ({"North": None}, {}, "null is not a number"),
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
