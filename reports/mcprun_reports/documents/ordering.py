"""The order of a chart's labels, where its series do not all have the same ones."""

import heapq
import re
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"
_DAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_CHINESE = "一 二 三 四 五 六 七 八 九 十 十一 十二"
_NUMBERED = {name: n for names in (_MONTHS, _CHINESE) for n, name in enumerate(names.split(), 1)}
_PART = re.compile(rf"\d{{1,18}}|\b(?:{_MONTHS.replace(' ', '|')})|十[一二]|[一二三四五六七八九十]")


def axis_order(labels: list[str], series: list[list[str]]) -> list[str]:
    """An order that keeps each series' own. `labels` are in the rows' order, which settles the rest."""
    labels = list(dict.fromkeys(labels))
    steps = [step for own in series for step in pairwise(own)]
    places = {label: _place(label) for label in labels}
    if steps and all(places.values()):
        rising = sorted(labels, key=places.__getitem__)
        # Months without their year, days and hours come round again, so they may begin anywhere.
        rotated = [rising[at:] + rising[:at] for at in (rising.index(own[0]) for own in series)]
        for order in rising, rising[::-1], *rotated:
            positions = {label: n for n, label in enumerate(order)}
            if all(positions[before] < positions[after] for before, after in steps):
                return order
    with suppress(CycleError):  # the series disagree
        return _merged(labels, steps)
    return labels


def _place(label: str) -> list[int]:
    """The numbers in a label such as "Mar 2026" or "三月", with its year first, or else its weekday."""
    numbers = [_NUMBERED.get(part) or int(part) for part in _PART.findall(label.lower())]
    weekday = [n for n, day in enumerate(_DAYS) if label.lower().startswith(day)]
    return sorted(numbers, key=lambda number: number < 1000) or weekday


def _merged(labels: list[str], steps: list[tuple[str, str]]) -> list[str]:
    positions = {label: n for n, label in enumerate(labels)}
    graph = TopologicalSorter[int](dict.fromkeys(positions.values(), ()))
    for before, after in steps:
        graph.add(positions[after], positions[before])
    graph.prepare()
    order, ready = [], list[int]()
    while graph.is_active():
        for position in graph.get_ready():
            heapq.heappush(ready, position)
        graph.done(first := heapq.heappop(ready))
        order.append(labels[first])
    return order
