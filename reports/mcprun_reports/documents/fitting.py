"""Keeping a page's content on the paper, since WeasyPrint cuts off whatever is too wide for it."""

import re
from collections.abc import Iterator
from copy import deepcopy
from typing import Any
from xml.etree.ElementTree import Element

Box = Any  # WeasyPrint's, for which it has no public type

_SMALLEST_FONT = 9.3  # pixels, which is 7 points
_SIGNED = re.compile(
    r"([-+−][A-Z]{0,2}[$€£¥￥₹₩₽₺]\d[\d,.]{0,30})"
)  # Unicode lets a line break after this sign
_NOT_PROSE = ("head", "style", "script", "textarea", "select")
_SLACK = 1  # pixel
_MOST_LAYOUTS = 6


def fitted_layout(page: Any) -> Any:
    """Lays out WeasyPrint's `HTML`, and again after each change to the tables that are too wide."""
    _join_signs(page.etree_element)
    document = _layout(page)
    for _ in range(_MOST_LAYOUTS - 1):
        too_wide = {
            box.element: (box, room) for sheet in _sheets(document) for box, room in _wide_tables(sheet)
        }
        if not too_wide:
            break
        parents = {child: parent for parent in page.etree_element.iter() for child in parent}
        for table, (box, room) in too_wide.items():
            _fit(box, room, parents[table])
        document = _layout(page)
    return document


def _layout(page: Any) -> Any:
    # The wrapper caches the tree as it was.
    page.wrapper_element = type(page.wrapper_element).from_html_root(page.etree_element)
    return page.render()


def _join_signs(element: Element) -> None:
    """Keeps each sign on the line of its amount, where a loss would otherwise read as a gain."""

    def split(text: str | None) -> tuple[str, list[Element]]:
        first, *rest = _SIGNED.split(text or "")
        joined = [Element("nobr", style="white-space:nowrap") for _ in rest[::2]]
        for one, amount, after in zip(joined, rest[::2], rest[1::2], strict=True):
            one.text, one.tail = amount, after
        return first, joined

    if not isinstance(element.tag, str) or element.tag in _NOT_PROSE or element.tag.startswith("{"):
        return  # a comment, or SVG
    element.text, children = split(element.text)
    for child in element:
        _join_signs(child)
        child.tail, joined = split(child.tail)
        children += [child, *joined]
    element[:] = children


def cut_off(document: Any) -> str | None:
    """Some of what runs over the right or the bottom edge of the paper, if anything does."""
    for sheet in _sheets(document):
        right, bottom = sheet.margin_width() + _SLACK, sheet.margin_height() + _SLACK
        for box in _in_flow(sheet):
            is_chart = (
                box.element_tag and box.element_tag.endswith("svg") and box.element.get("role") == "img"
            )
            words = "a chart" if is_chart else getattr(box, "text", "").strip()
            if words and (box.position_x + box.width > right or box.position_y + box.height > bottom):
                return words if is_chart else f'"{words[:40]}"'
    return None


def _sheets(document: Any) -> list[Box]:
    return [page._page_box for page in document.pages]


def _children(box: Box) -> list[Box]:
    """Without those that the page's own CSS places, turns or clips, perhaps to put them out of sight."""
    return [
        child
        for child in getattr(box, "children", ())
        if not (child.is_absolutely_positioned() or child.style["transform"])
        and child.style["overflow"] != "hidden"
    ]


def _in_flow(box: Box) -> Iterator[Box]:
    for child in _children(box):
        yield child
        yield from _in_flow(child)


def _wide_tables(box: Box) -> Iterator[tuple[Box, float]]:
    """Each outermost table that is wider than what holds it, with the width that it may have."""
    for child in _children(box):
        if not child.is_table_wrapper:
            yield from _wide_tables(child)
        elif (table := child.get_wrapped_table()).element_tag == "table" and table.width > box.width + _SLACK:
            yield table, box.width


def _fit(box: Box, room: float, parent: Element) -> None:
    """Takes the mildest step that can help: breaking long words, smaller type, or splitting the table."""
    table, widths = box.element, list(box.column_widths)
    rows = [row for part in table for row in ([part] if part.tag == "tr" else part) if row.tag == "tr"]
    cells = [cell for row in rows for cell in _cells(row)]
    is_grid = not any(cell.get(span, "1") != "1" for cell in cells for span in ("colspan", "rowspan"))
    size = box.style["font_size"] * room / box.width * 0.98
    if is_grid and (long := [n for n, width in enumerate(widths) if width > room / 2]):
        for cell in (cell for row in rows for n, cell in enumerate(_cells(row)) if n in long):
            _restyle(cell, f"overflow-wrap:anywhere;white-space:normal;width:auto;min-width:{room / 5}px")
    elif size >= _SMALLEST_FONT or not is_grid or len(widths) < 3:
        _restyle(table, f"width:100%;font-size:{max(size, _SMALLEST_FONT * 0.7)}px")
    else:
        at = list(parent).index(table)
        parts = [_with_columns(table, rows, band) for band in _bands(widths, room)]
        for part in parts[:-1]:
            part.tail = None
        parent[at : at + 1] = parts


def _bands(widths: list[float], room: float) -> list[list[int]]:
    """The columns of each part of a split table. Each part has the first, which names the rows."""

    def within(most: float) -> list[list[int]]:
        bands = [[0, 1]]
        for n in range(2, len(widths)):
            if sum(widths[one] for one in bands[-1]) + widths[n] > most:
                bands.append([0])
            bands[-1].append(n)
        return bands

    fewest = len(within(room))
    return next(bands for share in range(10, 21) if len(bands := within(room * (share / 20))) <= fewest)


def _with_columns(table: Element, rows: list[Element], columns: list[int]) -> Element:
    copy, own = deepcopy(table), set(rows)
    for row in [twin for one, twin in zip(table.iter(), copy.iter(), strict=True) if one in own]:
        row[:] = [cell for n, cell in enumerate(_cells(row)) if n in columns]
    copy[:] = [part for part in copy if part.tag != "colgroup"]
    return copy


def _cells(row: Element) -> list[Element]:
    return [cell for cell in row if cell.tag in ("td", "th")]


def _restyle(element: Element, style: str) -> None:
    element.set("style", f"{element.get('style', '')};{style}")
