"""Reading numbers as tools write them, such as "$1,234", and writing them as readers want them.

The runner's templates use this too. It is here because tables and charts may not import the runner.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Self

_SIGN = r"[-+−]|[▲▼] ?|up |down "
_CURRENCY = r"[A-Z]{0,2}[$€£¥￥₹₩₽₺] ?|[A-Z]{3} "
_WRITTEN = re.compile(
    rf"(?P<sign>{_SIGN})?(?P<prefix>{_CURRENCY})?(?(sign)|(?P<inner>[-+−])?)"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,'’ ]*[0-9])?)(?P<exponent>[eE][-+]?[0-9]{1,2})?"
    r"(?: ?(?P<scale>[kKM万亿]|bn)|(?P<billions>B))?(?P<suffix> ?[%％€£¥₽元]| [A-Z]{3})?"
)
_WITHOUT_UNIT = re.compile(r"[-+−]?[\d.,'’\s]++")
_FULL_WIDTH = str.maketrans("０１２３４５６７８９．，－＋＄（）", "0123456789.,-+$()")
_SCALES = {"k": 3, "K": 3, "万": 4, "M": 6, "亿": 8, "bn": 9}
_SHORT = ((12, "T"), (9, "B"), (6, "M"), (3, "k"))
_DIGIT = re.compile(r"\d")
_NO_VALUE = re.compile(
    r"\W*(n[/.]?a|nan|null|none|nil|unknown|no data|暂?无(数据)?|未知|不适用)?\W*", re.IGNORECASE
)
GAP = "–"  # what stands where a number is missing
_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)  # Python's own rounding takes 2.5 to 2
UNSETTLED = "?"  # the decimal mark of a column that could have either


class UnsettledNumberError(ValueError):
    """A cell such as 1.250 is used as a number, and its column leaves both readings open."""


class Cell(str):
    """The text of a cell, with its column's name, and that column's decimal mark where it matters."""

    __slots__ = ("column", "decimal")
    column: str
    decimal: str | None

    def __new__(cls, text: str, column: str = "", decimal: str | None = None) -> Self:
        cell = super().__new__(cls, text)
        cell.column, cell.decimal = column, decimal
        return cell


def is_read_by_column(value: object) -> bool:
    """Whether this is a cell of bare digits and marks, whose value depends on its column's decimal mark."""
    return isinstance(value, Cell) and bool(value.decimal and _WITHOUT_UNIT.fullmatch(value))


def quoted(value: object) -> str:
    """A value as an error shows it, with its column if that is known."""
    shown = "null" if value is None else f'"{" ".join(str(value).split())[:60]}"'
    return f'{shown} in the column "{value.column}"' if isinstance(value, Cell) else shown


@dataclass(frozen=True, slots=True)
class Amount:
    """A number, and the unit that is written before or after it."""

    value: Decimal
    prefix: str = ""
    suffix: str = ""

    @property
    def decimals(self) -> int:
        return max(0, -int(self.value.as_tuple().exponent))

    def text(self, decimals: int | None = None, *, sign: bool = False) -> str:
        """Without `decimals`, those that it has, but no more than two unless it is small."""
        if decimals is None:
            decimals = min(self.decimals, max(2, 1 - self.value.adjusted()))
        value = self.value.quantize(Decimal(1).scaleb(-decimals), context=_EXACT)
        mark = "−" if value < 0 else "+" if sign and value else ""
        return f"{mark}{self.prefix}{value.copy_abs():,f}{self.suffix}"

    def short(self, digits: int = 3, *, sign: bool = False) -> str:
        value = Context(prec=digits, rounding=ROUND_HALF_UP).plus(self.value)
        power, letter = next((step for step in _SHORT if value and value.adjusted() >= step[0]), (0, ""))
        value = value.scaleb(-power).normalize()
        decimals = max(0, -int(value.as_tuple().exponent))
        return Amount(value, self.prefix, letter + self.suffix).text(decimals, sign=sign)

    def as_percentage(self) -> Self:
        if self.suffix.strip() in ("%", "％"):
            return self
        if self.prefix or self.suffix:
            raise ValueError(f'"{self.text(None)}" is an amount, and not a fraction or a percentage')
        return replace(self, value=self.value.scaleb(2, _EXACT), suffix="%")


def read(value: object, decimal: str | None = None) -> Amount:
    """Raises `ValueError` for whatever is not plainly one number. `decimal` overrides a cell's own mark."""
    if decimal is None:
        decimal = (value.decimal if isinstance(value, Cell) else None) or "."
        if decimal == UNSETTLED:
            problem = "may have a decimal mark or a thousands mark, and its column does not show which"
            fix = 'name the decimal mark, with | to_number(decimal=",") or | to_number(decimal=".")'
            raise UnsettledNumberError(f"{quoted(value)} {problem}; {fix}")
    if decimal not in (".", ","):
        raise ValueError(f'decimal is "." or ",", not "{decimal}"')
    if isinstance(value, int | float) and not isinstance(value, bool) and Decimal(str(value)).is_finite():
        return Amount(Decimal(str(value)))
    text = " ".join(str(value).split())  # which raises for a name that is undefined
    if isinstance(value, str) and (amount := _parse(text, decimal)):
        return amount
    if isinstance(value, str) and _parse(text, other := ".,".replace(decimal, "")):
        problem = f'{quoted(value)} is not a number with the decimal mark "{decimal}"'
        raise ValueError(f'{problem}; add decimal="{other}"')
    raise ValueError(f"{quoted(value)} is not a number; choose another field, or leave this value out")


def is_number(value: object) -> bool:
    return value is not None and any(_parse(" ".join(str(value).split()), mark) for mark in ".,")


def is_missing(value: object) -> bool:
    """Whether this is how tools say that there is no number: null, NaN, a blank, a dash or "n/a"."""
    if isinstance(value, float):
        return not math.isfinite(value)
    return value is None or (isinstance(value, str) and bool(_NO_VALUE.fullmatch(value[:100])))


def is_gap(value: object) -> bool:
    """Whether this, among numbers, stands where one is missing: null, NaN, a blank, or a word such as N/A."""
    if isinstance(value, str):
        return not _DIGIT.search(value)
    return value is None or (isinstance(value, float) and math.isnan(value))


def gaps_in(column: Sequence[object]) -> list[bool]:
    """Which values stand for no number. Among numbers, so does any word, such as "pending".

    A column of nothing but words is the wrong field, and reading it must fail.
    """
    has_numbers = any(map(is_number, column))
    return [is_missing(value) or (has_numbers and is_gap(value)) for value in column]


def gap_text(value: object) -> str:
    return value if isinstance(value, str) and value.strip() else GAP


def _parse(text: str, decimal: str) -> Amount | None:
    text = text if text.isascii() else text.translate(_FULL_WIDTH)
    owed = text.startswith("(") and text.endswith(")")  # as accountants write a loss
    found = _WRITTEN.fullmatch(text[1:-1] if owed else text)
    if not found or (found["billions"] and not found["prefix"]):  # 12B may be bytes, or a seat
        return None
    whole, _, fraction = found["digits"].partition(decimal)
    grouped = r"[0-9]*|[1-9][0-9]{0,2}(\D)([0-9]{2,3}\1)*[0-9]{3}"
    sign = (found["sign"] or found["inner"] or "").strip()
    if not re.fullmatch(grouped, whole) or (fraction and not fraction.isdigit()) or (owed and sign):
        return None
    digits = re.sub(r"\D", "", whole)
    value = Decimal(f"{digits}.{fraction}{found['exponent'] or ''}")
    value = value.scaleb(9 if found["billions"] else _SCALES.get(found["scale"], 0), _EXACT)
    negative = owed or sign in ("-", "−", "▼", "down")
    return Amount(value.copy_negate() if negative else value, found["prefix"] or "", found["suffix"] or "")


def to_number(value: object, decimal: str | None = None) -> int | float:
    exact = read(value, decimal).value
    return int(exact) if exact == int(exact) else float(exact)


def number(value: object, decimals: int | None = None, *, sign: bool = False, short: bool = False) -> str:
    return read(value).short(sign=sign) if short else read(value).text(decimals, sign=sign)


def money(value: object, symbol: str | None = None, decimals: int = 0, *, short: bool = False) -> str:
    """In the currency that the value has, unless `symbol` names one. A bare number is in dollars."""
    amount = read(value)
    if not isinstance(symbol, str | None):
        raise ValueError(f"money() takes a symbol first; write money(decimals={symbol})")
    if amount.suffix.strip() in ("%", "％"):
        raise ValueError(f'"{value}" is a percentage, and not money')
    if symbol is not None or not (amount.prefix or amount.suffix):
        amount = Amount(amount.value, "$" if symbol is None else symbol)
    return amount.short() if short else amount.text(decimals)


def percent(value: object, decimals: int = 1, *, sign: bool = False) -> str:
    """A bare number is a fraction: 0.125 is 12.5%."""
    return read(value).as_percentage().text(decimals, sign=sign)
