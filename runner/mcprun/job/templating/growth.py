"""How large the result of an operator, a filter or a method will be, told before it is made.

Only those are here whose result can be many times as large as what they are given.
"""

import math
import re
from collections.abc import Callable, Mapping
from typing import Any

from mcprun.job.templating.meter import ITEM, METER, admit_digits

_SEQUENCES = (str, bytes, list, tuple)
_PERCENT_FIELD = re.compile(r"%(?:\([^()]*+\))?[-#0 +]*+(\*|\d*+)(?:\.(\*|\d*+))?(.?)")


def length(value: Any) -> int:
    if isinstance(value, str):
        return len(value)
    return len(value) * (1 if isinstance(value, bytes) else ITEM) if isinstance(value, _SEQUENCES) else 0


def _weight(value: Any) -> int:
    return METER.get().weigh(value)


def _count(value: Any) -> int:
    """What is no number is left for the operation itself to refuse."""
    return abs(value) if isinstance(value, int) else 0


def _digits(number: int) -> float:
    return math.log10(abs(number) or 1)


def _product(left: Any, right: Any) -> int:
    if isinstance(left, int) and isinstance(right, int):
        admit_digits(_digits(left) + _digits(right))
        return 0
    times, repeated = (left, right) if isinstance(left, int) else (right, left)
    return length(repeated) * times if isinstance(times, int) else 0


def _power(base: Any, exponent: Any) -> int:
    if isinstance(base, int) and isinstance(exponent, int) and exponent > 0:
        admit_digits(_digits(base) * min(exponent, 10**9))
    return 0


def _interpolated(text: Any, values: Any) -> int:
    if not isinstance(text, str | bytes):
        return 0
    fields = _PERCENT_FIELD.findall(text if isinstance(text, str) else text.decode("latin-1"))
    size = _weight(values) * (len(fields) if isinstance(values, dict) else 1)
    unused = iter(values if isinstance(values, tuple) else ())
    for *widths, kind in fields:
        size += sum(_count(next(unused, 0)) if width == "*" else int(width or 0) for width in widths)
        if kind != "%":
            next(unused, None)
    return size


def _padded(_: Any, width: Any = 0, *__: Any) -> int:
    return width if isinstance(width, int) else 0


def _replaced(text: Any, old: Any, new: Any, count: Any = None) -> int:
    if not isinstance(text, bytes):
        text, old = str(text), str(old)
    found = text.count(old)
    return len(text) + _weight(new) * (min(found, count) if isinstance(count, int) and count >= 0 else found)


def _joined(items: Any, d: Any = "") -> int:
    return _weight(d) * len(items) + _weight(items)


def _translated(text: Any, table: Any) -> int:
    return len(text) * max(map(length, table.values() if isinstance(table, Mapping) else table), default=1)


def _indented(text: Any, width: Any = 4, *_: Any, **__: Any) -> int:
    return (str(text).count("\n") + 1) * (length(width) or _count(width))


def _wrapped(
    text: Any, width: Any = 79, break_long_words: Any = True, wrapstring: Any = "", *_: Any, **__: Any
) -> int:
    return len(text) // (_count(width) or 1) * (ITEM + length(wrapstring))


def _rounded(_: Any, precision: Any = 0, *__: Any, **___: Any) -> int:
    admit_digits(_count(precision))  # it works out ten to that power
    return 0


OPERATORS: dict[str, Callable[[Any, Any], int]] = {
    "+": lambda left, right: length(left) + length(right),
    "*": _product,
    "**": _power,
    "%": _interpolated,
}
# Each takes the arguments of the filter or method of that name.
FILTERS: dict[str, Callable[..., int]] = {
    "batch": lambda _, linecount, fill_with=None: 0 if fill_with is None else ITEM * _count(linecount),
    "center": _padded,
    "format": lambda text, *values, **named: _interpolated(str(text), named or values),
    "indent": _indented,
    "join": _joined,
    "replace": _replaced,
    "round": _rounded,
    "slice": lambda _, slices, fill_with=None: ITEM * ITEM * _count(slices),
    "sum": lambda items, attribute=None, start=0: _weight(items) if isinstance(start, _SEQUENCES) else 0,
    "tojson": lambda value, indent=None: _weight(value) // ITEM * (length(indent) or _count(indent)),
    "wordwrap": _wrapped,
}
METHODS: dict[str, Callable[..., int]] = {
    **dict.fromkeys(("center", "ljust", "rjust", "zfill"), _padded),
    "expandtabs": lambda text, tabsize=8: (
        (len(text.expandtabs(1)) - len(text.expandtabs(0))) * _count(tabsize)
    ),
    "join": lambda separator, items: _joined(items, separator),
    "replace": _replaced,
    "to_bytes": lambda _, length=1, *__, **___: _count(length),
    "translate": _translated,
}
