"""Reading the numbers in a text, however a model, a tool or a locale writes them."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

from propcache import cached_property

from mcprun.checks.grounding.labels import CURRENCY_CODES, labels
from mcprun.checks.grounding.tables import Layout

Unit = Literal["", "percent", "money"]

_POWERS = {
    name: power
    for power, names in {
        2: "百",
        3: "k K thousand Tsd 千",
        4: "万 萬",
        5: "lakh lakhs 十万",
        6: "m M MM mn mln million millions Million Millionen Mio millones 百万",
        7: "crore crores 千万",
        8: "亿 億",
        9: "b B bn billion billions Billion Mrd Milliarde Milliarden milliard milliards 十亿",
        10: "百亿",
        11: "千亿",
        12: "T tn trillion Trillion 万亿",
    }.items()
    for name in names.split()
}
_SCALE_WORDS = "|".join(name for name in _POWERS if name.isascii() and len(name) > 1)
_CHINESE_SCALE = "(?:[十百千]?[万萬亿億]亿?|[百千](?![克米瓦卡帕焦分]))"
_NUMBER = re.compile(
    rf"""(?=[-−\d.$€£¥₹₩百A-Z])
    (?P<minus>(?<![\w%)\0-])[-−])?
    (?:(?P<money>(?:(?:US|HK|[ACR])?\$|[€£¥₹₩]|\b(?:{CURRENCY_CODES})\.?)[ ]?-?)|(?P<share>百分之))?
    (?P<digits>(?:\d{{1,3}}(?:[ '\xa0]\d{{3}}(?!\d)){{1,6}}|\d++|(?<![\w.\0)])\.\d++)(?:[.,]\d++)*+)
    (?P<exponent>[eE][-+]?\d{{1,3}}(?!\w)|[ ]?[×x][ ]?10\^-?\d{{1,3}}(?!\d))?
    (?:[ \xa0-]?(?P<word>(?:{_SCALE_WORDS})\b)|(?P<letter>[kKmMbBT]|[ ][kKM])(?![\wÀ-ÿ²³/])
      |[ ]?[多余]?(?P<chinese>{_CHINESE_SCALE})
       (?P<rest>(?:零?\d{{1,4}}{_CHINESE_SCALE}){{0,3}}(?:零?\d{{1,4}}(?![\d%]|\.\d))?))?
    (?:[ \xa0]?(?:(?P<percent>%|per[ ]?cent\b|Prozent\b|pct\b)|(?P<after>[€£₹](?![ ]?\d))))?
    """,
    re.VERBOSE | re.ASCII,
)
_POINT = re.compile(r"(?:[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3}|\d*)(?:\.\d+)?")
_COMMA = re.compile(r"(?:[1-9]\d{0,2}(?:\.\d{3})+|\d+)(?:,\d+)?")
_SURELY_POINT = re.compile(r"\d,\d{3}[.,]\d|(?<![\d.,])\d++\.\d\d?(?![.,]?\d)")
_SURELY_COMMA = re.compile(r"\d[. \xa0]\d{3},\d|\d\.\d{3}\.\d{3}(?!\.?\d)|\d,\d\d?[ \xa0]?(?:[%€]|EUR|Mio)")
_ENGLISH = re.compile(r"\b(?:[Tt]he|and|is|are|were|of|with|has|have|had|[Ww]e|sold|orders|units)\b|[一-鿿]")
_CONTINENTAL = re.compile(r"\b(?:[Dd](?:er|ie|as)|und|wurden?|ist|mit|Stück|et|[Ll]es?|est|[Ee]l|los|het)\b")
_TERM = re.compile(rf"(零?)(\d+)({_CHINESE_SCALE}?)")
_RANGE = re.compile(r" ?(?:[-–—~～至到]|to|bis) ?")
_ESCAPE = re.compile(r'\\{1,4}(?:u([0-9a-fA-F]{4})|([nrt"/]))')
_ESCAPED_SPACES = {"n": "\n", "r": " ", "t": "\t"}
_WIDE_COMMA = re.compile(r"(?<=[０-９])，(?=[０-９]{3})")
_NARROW = dict(zip("０１２３４５６７８９．％－＄￥’\u202f\u2009\0", "0123456789.%-$¥'\xa0\xa0 ", strict=True))
_WIDE = re.compile(f"[{''.join(_NARROW)}]")
_MAX_LENGTH = 40  # characters; anything longer is a key or a list


@dataclass(slots=True)
class Number:
    """A number in a text. Its values have no sign, and each one's exponent marks its last written digit."""

    start: int
    end: int
    digits: str
    values: tuple[Decimal, ...]
    unit: Unit = ""
    power: int = 0  # of ten, from its scale: 6 for "million"
    unlikely: Decimal | None = None  # `1.234` as a thousand, where nothing tells the text's locale
    pieces: tuple["Number", ...] = ()  # what it is if its commas or spaces part several numbers

    @property
    def readings(self) -> tuple[Decimal, ...]:
        """All that it may be read as: out of its text, it loses its locale and the scale of its range."""
        others = (self.unlikely, self.values[0].scaleb(-self.power) if self.power else None)
        pieces = (piece.values[0] for piece in self.pieces)
        return (*self.values, *filter(None, others), *pieces)


class ParsedText:
    """A text whose numbers can be read.

    Spans are in `plain`, where escapes are undone and wide characters narrow; `span` leads back.
    """

    def __init__(self, written: str) -> None:
        self._escapes: list[int] = []
        self._shifts = [0]
        self.plain = _ESCAPE.sub(self._unescape, written) if "\\" in written else written
        if not self.plain.isascii() or "\0" in self.plain:
            self.plain = _WIDE.sub(lambda found: _NARROW[found[0]], _WIDE_COMMA.sub(",", self.plain))

    @cached_property
    def labels(self) -> list[tuple[int, int]]:
        return labels(self.plain)

    @cached_property
    def _masked(self) -> str:
        kept, at = [], 0
        for start, end in self.labels:
            if end > at:
                kept += [self.plain[at:start], "\0" * (end - max(start, at))]
                at = end
        return "".join(kept) + self.plain[at:]

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.plain)

    def span(self, start: int, end: int) -> tuple[int, int]:
        return (
            start + self._shifts[bisect_right(self._escapes, start)],
            end + self._shifts[bisect_right(self._escapes, end)],
        )

    def numbers(self) -> list[Number]:
        found = [number for match in _NUMBER.finditer(self._masked) for number in self._read(match)]
        for at in range(1, len(found)):
            low, high = found[at - 1], found[at]
            if (high.power or high.unit) and self._is_range(low, high):
                found[at - 1] = _low_end(low, high)
        return found

    def cells_of(self, number: Number) -> tuple[Number, ...]:
        """Its parts, if it runs over several cells of a CSV table, as in `Store 3,31`."""
        cell = self.layout.cell_at(number.start) if "," in number.digits and "\n" in self.plain else None
        if not cell or cell.end >= number.end or self.plain[cell.end] != ",":
            return ()
        return _pieces(number.digits, self.plain.index(number.digits[0], number.start))

    def _is_range(self, low: Number, high: Number) -> bool:
        if self.plain.endswith("etween ", 0, low.start):
            return self.plain[low.end : high.start] == " and "
        return bool(_RANGE.fullmatch(self.plain, low.end, high.start))

    def _unescape(self, found: re.Match[str]) -> str:
        self._shifts.append(self._shifts[-1] + len(found[0]) - 1)
        self._escapes.append(found.end() - self._shifts[-1])
        return chr(int(found[1], 16)) if found[1] else _ESCAPED_SPACES.get(found[2], found[2])

    @cached_property
    def _decimal_mark(self) -> str | None:
        """What the text's other numbers show, or failing that its language."""
        for point, comma in (_SURELY_POINT, _SURELY_COMMA), (_ENGLISH, _CONTINENTAL):
            if lead := len(point.findall(self._masked)) - len(comma.findall(self._masked)):
                return "." if lead > 0 else ","
        return None

    def _read(self, found: re.Match[str]) -> Iterator[Number]:
        digits, (start, end) = found["digits"], found.span()
        if found.lastgroup == "digits" and not (found["money"] or found["share"]) and digits.isdigit():
            if len(digits) <= _MAX_LENGTH:
                yield Number(start, end, digits, (Decimal(digits),))
            return
        before, after = self.plain[max(start - 2, 0) : start], self.plain[end : end + 2]
        listed = "," in digits and not found["money"] and _in_a_list(before, after)
        value, unlikely = (None, None) if listed else self._value(digits, start)
        if value is None:
            yield from _pieces(digits, found.start("digits"))
            return
        several = " " in digits or ("," in digits and _may_be_a_row(before, after))
        pieces = _pieces(digits, found.start("digits")) if several else ()
        unit: Unit = "money" if found["money"] or found["after"] else ""
        unit = "percent" if found["percent"] or found["share"] else unit
        values, power = _scaled(value, found)
        unlikely = unlikely and _scaled(unlikely, found)[0][0]
        yield Number(start, end, digits, values, unit, power, unlikely, pieces)

    def _value(self, digits: str, start: int) -> tuple[Decimal | None, Decimal | None]:
        if len(digits) > _MAX_LENGTH:
            return None, None
        digits = digits.replace(" ", "").replace("\xa0", "").replace("'", "")
        point = Decimal(digits.replace(",", "")) if _POINT.fullmatch(digits) else None
        comma = Decimal(digits.replace(".", "").replace(",", ".")) if _COMMA.fullmatch(digits) else None
        if point is None or comma is None or point == comma:
            return (comma if point is None else point), None
        if self.plain.endswith(('":', '": ', "["), 0, start) or self._decimal_mark == ".":
            return point, None
        return (comma, None) if self._decimal_mark else (point, comma)


def _in_a_list(before: str, after: str) -> bool:
    """Whether this is in a JSON list or a line of CSV, where 12,345 is two numbers."""
    if before[-1:] == "[":
        return after[:1] in ("]", ",")
    if before[-1:] == ",":
        return before.isascii() and after[:1] != " "
    return before[-1:] in ("", "\n") and after[:1] == "," and after[1:].isascii() and after[1:].isalpha()


def _may_be_a_row(before: str, after: str) -> bool:
    if before[-1:] == "\n":
        return after[:1] in ("", "\n", "\r", ",")
    return before[-1:] == "," or (not before and after[:1] in ("\n", "\r", ","))


def _pieces(digits: str, at: int) -> tuple[Number, ...]:
    """The numbers between commas or spaces. A piece with several dots is a version or an address."""
    found = []
    for piece in digits.replace(" ", ",").split(","):
        if len(piece) <= _MAX_LENGTH and piece.replace(".", "", 1).isdigit():
            found.append(Number(at, at + len(piece), piece, (Decimal(piece),)))
        at += len(piece) + 1
    return tuple(found)


def _scaled(value: Decimal, found: re.Match[str]) -> tuple[tuple[Decimal, ...], int]:
    if found["exponent"]:
        value = value.scaleb(int(re.split(r"[eE^]", found["exponent"])[1]))
    scale = (found["word"] or found["letter"] or found["chinese"] or "").strip()
    if not scale:
        return (value,), 0
    power = _POWERS.get(scale) or sum(_POWERS.get(character, 1) for character in scale)
    total, last = value.scaleb(power), power
    for zero, digits, name in _TERM.findall(found["rest"] or ""):
        # 3万5 is short for 3万5千.
        last = _POWERS.get(name, last - 1 if len(digits) == 1 and not zero else 0)
        total += Decimal(digits).scaleb(last)
    # Without a currency, 5m may be minutes or metres, and 2700K a colour of light.
    is_a_unit = not found["money"] and (scale in ("m", "b", "T") or (scale in ("K", "B") and value >= 100))
    return ((total, value) if is_a_unit else (total,)), power


def _low_end(low: Number, high: Number) -> Number:
    """In 10-15% and 1.2 to 1.5 million, the first number shares what follows the second."""
    shared = low.values[0].scaleb(high.power)
    if high.power and not low.power and low.unit != "percent" and shared <= high.values[0]:
        low = replace(low, values=(shared,), power=high.power, unlikely=None)
    keeps_unit = low.unit or low.values[0] > max(high.values[0], Decimal(100))
    return low if keeps_unit else replace(low, unit=high.unit)


def all_readings(texts: Iterable[str]) -> frozenset[Decimal]:
    """Every value that a number in these texts may have."""
    return frozenset(
        value for text in texts for number in ParsedText(text).numbers() for value in number.readings
    )
