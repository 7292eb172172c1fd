"""Which numbers in a source can support a figure, going by the words around both."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from typing import Literal, NamedTuple

from mcprun.checks.grounding.labels import COUNTED
from mcprun.checks.grounding.numbers import Number, ParsedText

NumberKind = Literal["whole", "decimal", "count", "percent", "money", "id", "part", "unlikely", "unscaled"]

_ABOUT = re.compile(
    r"(?:\b(?:(?P<over>over|above|more than|exceed\w{0,3}|at least|upwards of|über|mehr als|plus de|más de)"
    r"|(?P<under>under|below|less than|fewer than|nearly|almost|shy of|close to|knapp|fast|près de|casi)"
    r"|about|around|roughly|approx\w{0,7}\.?|some|circa|ca\.|near|estimated|rounded|rund|etwa|ungefähr"
    r"|environ|unos|cerca de|aproximadamente)"
    r"|(?P<over_>超过?了?|逾|突破|>)|(?P<under_>近|不到|不足|<)|[~≈～]|约[为有]?|大概)[ *_:]{0,4}$",
    re.IGNORECASE,
)
_ABOUT_AFTER = re.compile(
    r"(?P<over>\+|[多余]|[件元个人]?以上)|[件元个人]?(?:左右|上下)| or so|-?ish|\W{1,4}(?:rounded|approx)"
)
_OVER_WITHIN = re.compile("[多余]")
_hedge_before = lru_cache(256)(_ABOUT.search)  # the answers of a task lead up to their figures alike
_NAMED = re.compile(
    r"(?:\b(?:order|ticket|invoice|id|no|number|issue|pr|sku|item|customer|product|room|case|code|model)s?"
    r"|#|订单|号)[ .:：*`#]{0,4}$",
    re.IGNORECASE,
)
_COUNTED = re.compile(rf"\*{{0,2}}(?:{COUNTED}|[A-Za-z°])", re.ASCII)
_KEY = re.compile(
    r"""(?:(?P<id>[_"' ]id|Id|ID|["']rank|["']sku)
    |["'](?P<count>count|orders|units|units_sold|quantity|qty|stock)|["'](?:unit_)?price)
    ["']?[:=][ ]?["']?(?=\d)""",
    re.VERBOSE,
)
_DIGITS = re.compile(r"(?<![\d.:])[0-9]{1,20}(?![\d:]|\.\d)")
_DATE = re.compile(r"\d{4}[-/.]\d\d?(?!\d)|\d\d?[-/.]\d\d?[-/.]\d")
_WORDS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_IN_WORDS = {word: n for words in (_WORDS, "两三四五六七八九十") for n, word in enumerate(words, 2)}
MAX_IN_WORDS = max(_IN_WORDS.values())
_WORD = re.compile(
    rf"\b(?:{'|'.join(_WORDS)})\b|(?<![一二三四五六七八九十])[两三四五六七八九十](?=[个名款种天件])"
)
_SCALE_NAMES = {3: ("thousand", "k", "千"), 4: ("万", "万", "万"), 6: ("million", "m", "百万")}
_SCALE_NAMES |= {8: ("亿", "亿", "亿"), 9: ("billion", "bn?", "十亿")}
_DECLARED = {
    power: re.compile(
        rf"in {word}s|\((?:[$€£] ?|usd |eur )?{word}s?\b|\((?:[$€£]|usd |eur ){letter}\)"
        rf"|(?:[(（\"_]|单位[:：为]? ?){chinese}[元件人)）\"]"
    )
    for power, (word, letter, chinese) in _SCALE_NAMES.items()
}
_MAY_DECLARE = re.compile(r"[(千万亿]|thousand|illion|_[kmb]")  # spares most texts the other patterns
_IN_A_KEY = {
    power: re.compile(rf"[_\"]{word}|[a-z] {word}s|_{letter}(?:usd|eur)?\b")
    for power, (word, letter, _) in _SCALE_NAMES.items()
}
_AMOUNTS: dict[str, tuple[NumberKind, ...]] = {
    "": ("whole", "count", "decimal", "money", "percent"),
    "money": ("money", "decimal", "whole"),
    "percent": ("percent", "decimal", "whole"),
}


class FigureQuery(NamedTuple):
    """The kinds and the range of numbers that would support a figure."""

    kinds: tuple[NumberKind, ...]
    low: Decimal
    high: Decimal
    power: int = 0  # the source must say that its numbers are in this scale
    spelled: str = ""  # these very digits and marks, whatever each text takes them for


def source_numbers(text: ParsedText, *, words: bool) -> Iterator[tuple[NumberKind, Number]]:
    """The numbers that a source holds. With `words`, a prompt's "three" is one."""
    keys: dict[int, NumberKind] = {
        key.end(): "id" if key["id"] else "count" if key["count"] else "money"
        for key in _KEY.finditer(text.plain)
    }
    for number in text.numbers():
        plain_kind: NumberKind = "whole" if number.digits.isdigit() else "decimal"
        yield number.unit or keys.get(number.start) or plain_kind, number
        if number.power and text.plain[number.end - 1].isalpha() and len(number.values) == 1:
            yield "unscaled", replace(number, values=(number.values[0].scaleb(-number.power),), unlikely=None)
        for piece in number.pieces or text.cells_of(number):
            yield "whole" if piece.digits.isdigit() else "decimal", piece
    for start, end in text.labels:
        dated = _DATE.match(text.plain, start)
        for part in _DIGITS.finditer(text.plain, start, end):
            if not dated or len(part[0]) > 2:
                yield "part", Number(*part.span(), part[0], (Decimal(part[0]),))
    for word in _WORD.finditer(text.plain) if words else ():
        yield "count", Number(*word.span(), word[0], (Decimal(_IN_WORDS[word[0]]),))


def declared_powers(text: ParsedText, *, source: bool) -> list[int]:
    """The scales that a heading or a key gives to bare numbers, as in "Revenue ($M)"."""
    lower = text.plain.lower()
    if not _MAY_DECLARE.search(lower):
        return []
    return [n for n in _DECLARED if _DECLARED[n].search(lower) or (source and _IN_A_KEY[n].search(lower))]


@lru_cache(4096)
def field_power(name: str) -> int:
    """The scale that a field's name gives to its numbers."""
    return max(declared_powers(ParsedText(name), source=True), default=0)


def queries_for(text: ParsedText, number: Number, powers: Collection[int]) -> Iterator[FigureQuery]:
    """What would be a source of this figure, the best first."""
    kinds, first = _AMOUNTS[number.unit], number.values[0]
    scales = [0] if number.power or number.unit == "percent" else [0, *powers]
    values = [value.scaleb(power) for power in scales for value in number.values]
    if number.digits.isdigit() and not (number.unit or number.power):
        kinds = (*kinds, *_label_kinds(text, number))
    yield from (FigureQuery(kinds, value, value) for value in values)
    kinds = _AMOUNTS[number.unit]
    if not number.power and number.digits[-4:-3] in (".", ","):
        yield FigureQuery(kinds, first, first, spelled=number.digits)
    if number.unit == "percent":
        yield FigureQuery(("decimal",), first / 100, first / 100)
    elif not number.unit and first < 1:
        yield FigureQuery(("percent",), first * 100, first * 100)
    yield FigureQuery(("unlikely",), first, first)
    if not (number.unit or number.power or _COUNTED.match(text.plain, number.end)):
        yield FigureQuery(("unscaled",), first, first)  # the 812 of "812 万元", quoted alone
    if number.unlikely:
        yield FigureQuery(kinds, number.unlikely, number.unlikely)
    # A bare 12 is not "11.8%" rounded.
    kinds = tuple(kind for kind in kinds if number.unit or kind != "percent" or not number.digits.isdigit())
    hedge = _hedge(text, number)
    yield from (FigureQuery(kinds, *_rounding_range(value, number, hedge)) for value in values)
    low, high = _rounding_range(first, number, hedge)
    if number.unit == "percent":
        yield FigureQuery(("decimal",), low / 100, high / 100)
    if number.power:
        yield FigureQuery(kinds, low.scaleb(-number.power), high.scaleb(-number.power), number.power)


def bounds(text: ParsedText, number: Number) -> tuple[Decimal, Decimal]:
    """The lowest and the highest value that a figure may stand for."""
    return _rounding_range(number.values[0], number, _hedge(text, number))


def _words_before(text: ParsedText, number: Number) -> str:
    return text.plain[max(number.start - 24, 0) : number.start]


def _label_kinds(text: ParsedText, number: Number) -> tuple[NumberKind, ...]:
    """Which kinds of label may support a figure: an id supports "order 1007", but not "1007 units"."""
    if _NAMED.search(_words_before(text, number)):
        return "id", "part"
    if _COUNTED.match(text.plain, number.end):
        return ()
    return ("id", "part") if len(number.digits) > 3 else ("id",)


def _hedge(text: ParsedText, number: Number) -> str | None:
    """How the words around a figure loosen it: "about", "over", "under", or None."""
    if _OVER_WITHIN.search(text.plain, number.start, number.end):
        return "over"
    found = _hedge_before(_words_before(text, number)) or _ABOUT_AFTER.match(text.plain, number.end)
    return (found.lastgroup or "about").rstrip("_") if found else None


def _rounding_range(value: Decimal, number: Number, hedge: str | None) -> tuple[Decimal, Decimal]:
    """The lowest and the highest number that may be written so."""
    written, significant = value.as_tuple(), value.normalize().as_tuple()
    exponent, zeros = int(written.exponent), len(written.digits) - len(significant.digits)
    if not value:
        margin = Decimal(5).scaleb(exponent - 1) if exponent < 0 or number.unit == "percent" else value
        return -margin, margin
    step = Decimal(1).scaleb(exponent)
    margin = step / 2
    if not hedge and exponent >= 0 and number.unit != "percent":
        margin = min(margin, value / 20)  # or any 2.6 would support a count of 3
    is_whole = "." not in number.digits[-3:] and exponent >= 0
    if is_whole and (hedge or (zeros > 1 and len(significant.digits) > 2)):
        step = step.scaleb(zeros)
    if not hedge and step == Decimal(1).scaleb(exponent):
        return value - margin, value + margin
    near, far = max(margin, min(step / 2, value / 15)), max(margin, min(step, value / 10))
    below = {"over": margin, "under": far}.get(hedge or "", near)
    above = {"over": far, "under": margin}.get(hedge or "", near)
    return value - below, value + above
