"""Reading what a server has printed with Python's `str`. Nothing is evaluated.

`ast.literal_eval` knows no Decimal or date, and needs a hundred times the text's size in memory.
"""

import ast
import math
import re
import sys
from collections.abc import Callable
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from decimal import Decimal
from typing import Any, NoReturn
from zoneinfo import ZoneInfo

from mcprun.parsing.values import SpelledFloat
from mcprun.rows import Row

_TOKEN = re.compile(
    r"""\s*+(?:
        (?P<text>'[^'\\\n]*+'|"[^"\\\n]*+")
      | (?P<mark>[\[\]{}(),:])
      | (?P<integer>-?\d++(?![.eE]))
      | (?P<number>-?\d++(?:\.\d++)?(?:[eE][-+]?\d++)?)
      | (?P<escaped>b?'(?:[^'\\\n]|\\.)*+'|b?"(?:[^"\\\n]|\\.)*+")
      | (?P<call>[\w.]++)\(
      | (?P<keyword>\w++)=
      | (?P<name>-?[\w.]++)
      | (?P<end>\Z)
      | (?P<other>.)
    )""",
    re.VERBOSE | re.ASCII,
)
_NAMES = {"None": None, "True": True, "False": False, "nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}
_CLOSERS = {"[": "]", "(": ")"}


def _decimal(spelling: str) -> int | float | str:
    number = Decimal(spelling)
    if not (number.is_finite() and math.isfinite(number)) or number.adjusted() < -300:
        return str(number)
    digits = format(number, "f")
    return SpelledFloat(digits) if "." in digits else int(digits)


def _range(lower: Any = None, upper: Any = None, bounds: str = "[)", empty: bool = False) -> str:
    ends = ",".join("" if end is None else str(_plain(end)) for end in (lower, upper))
    return "empty" if empty else f"{bounds[0]}{ends}{bounds[1]}"


_ADDRESSES = [f"IPv{version}{kind}" for version in "46" for kind in ("Address", "Interface", "Network")]
_TYPES: dict[str, Callable[..., Any]] = {
    "Decimal": _decimal,
    "datetime.date": date,
    "datetime.datetime": datetime,
    "datetime.time": time,
    "datetime.timedelta": timedelta,
    "datetime.timezone": timezone,
    "zoneinfo.ZoneInfo": ZoneInfo,
    "Range": _range,
    "bytearray": lambda data: data,
    **dict.fromkeys(("UUID", *_ADDRESSES), str),
}


def from_python(text: str) -> Any:
    """The value as JSON would hold it. A date is ISO text, and a Decimal keeps its digits."""
    parser = _Parser(text)
    try:
        value = _plain(parser.value())
    except RecursionError:
        raise ValueError("the Python literal nests too deeply") from None
    if parser.kind != "end":
        parser.fail()
    return value


def _plain(value: Any) -> Any:
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, timedelta):
        return value.total_seconds()
    if isinstance(value, bytes):
        return value.hex()
    return str(value) if isinstance(value, tzinfo) else value


class _Parser:
    """A recursive descent over the tokens, of which it holds one at a time."""

    def __init__(self, text: str) -> None:
        self._text, self._tokens = text, _TOKEN.finditer(text)
        self._advance()

    def _advance(self) -> None:
        self._match = match = next(self._tokens)
        self.kind = kind = match.lastgroup or ""
        self._token = match[kind]

    def fail(self) -> NoReturn:
        at = self._match.start(self.kind)
        found = "its end" if self.kind == "end" else repr(self._text[at : at + 60])
        raise ValueError(f"the text is not a Python literal: character {at + 1:,} is {found}")

    def _skip(self, mark: str) -> None:
        if self._token != mark:
            self.fail()
        self._advance()

    def value(self) -> Any:
        kind, token = self.kind, self._token
        value: Any
        if kind == "text":
            value = token[1:-1]
        elif kind == "integer":
            value = int(token)
        elif kind == "number":
            value = float(token)
        elif kind == "escaped":
            value = self._unescaped()
        elif kind == "call":
            return self._call()
        elif token == "{":
            return self._mapping()
        elif token in _CLOSERS:
            return self._list(_CLOSERS[token])
        elif kind == "name" and token in _NAMES:
            value = _NAMES[token]
        elif token in ("datetime.timezone.utc", "datetime.UTC"):
            value = UTC
        else:
            self.fail()
        self._advance()
        return value

    def _unescaped(self) -> Any:
        try:
            return ast.literal_eval(self._token)
        except SyntaxError:
            self.fail()

    def _list(self, closer: str) -> list[Any]:
        items = []
        self._advance()
        while self._token != closer:
            items.append(_plain(self.value()))
            if self._token != closer:
                self._skip(",")
        self._advance()
        return items

    def _mapping(self) -> Row:
        row = Row()
        self._advance()
        while self._token != "}":
            key = sys.intern(str(_plain(self.value())))  # all rows share their columns' names
            self._skip(":")
            row[key] = _plain(self.value())
            if self._token != "}":
                self._skip(",")
        self._advance()
        return row

    def _call(self) -> Any:
        name, args, keywords = self._token, [], {}
        if name not in _TYPES:
            raise ValueError(f"a value of type {name[:80]} cannot be read; cast its column to text")
        self._advance()
        while self._token != ")":
            if self.kind == "keyword":
                keyword = self._token
                self._advance()
                keywords[keyword] = self.value()
            else:
                args.append(self.value())
            if self._token != ")":
                self._skip(",")
        self._advance()
        try:
            return _TYPES[name](*args, **keywords)
        except (ArithmeticError, LookupError, OSError, TypeError, ValueError) as error:
            raise ValueError(f"a value of type {name} cannot be read: {error}") from None
