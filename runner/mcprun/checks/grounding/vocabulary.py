"""The English and Chinese words that say what a figure measures, which way it moved, and in what currency."""

import re
from functools import lru_cache
from typing import Literal

Dimension = Literal["money", "count", "percent", ""]

_MEASURES: dict[str, tuple[Dimension, str]] = {
    "revenue": ("money", "revenue sale turnover 收入 营收 销售额 营业额"),
    "cost": ("money", "cost expense spend spent spending 成本 支出 费用 花费"),
    "profit": ("money", "profit 利润 盈利"),
    "price": ("money", "price priced 价格 单价 售价"),
    "payment": ("money", "payment paid 付款 实付"),
    "budget": ("money", "budget 预算"),
    "order": ("count", "order purchase transaction 订单"),
    "unit": ("count", "unit item quantity qty sold stock inventory 销量 库存 数量 售出"),
    "employee": ("count", "employee staff headcount worker 员工 职工"),
    "customer": ("count", "customer client buyer user visitor 客户 顾客 用户 访客"),
    "return": ("count", "return returned refund refunded 退货 退款"),
    "ticket": ("count", "ticket 工单"),
    "growth": ("percent", "growth change delta yoy mom 同比 环比 增长 增幅 变化 涨跌"),
    "margin": ("percent", "margin 利润率 毛利率"),
    "share": ("percent", "share 占比 份额"),
    "churn": ("percent", "churn attrition 流失"),
    "conversion": ("percent", "conversion 转化"),
    "satisfaction": ("percent", "satisfaction 满意"),
}
_MEASURE_OF = {word: name for name, (_, words) in _MEASURES.items() for word in words.split()}
MEASURES = {name: dimension for name, (dimension, _) in _MEASURES.items()}
_CHINESE = "|".join(sorted((word for word in _MEASURE_OF if not word.isascii()), key=len, reverse=True))
_TERM = re.compile(rf"[A-Z]?[a-z]++\d*+|[A-Z]++\d*+|{_CHINESE}|(?:(?!{_CHINESE})[一-鿿])++")
_FILLER = re.compile(
    r".|the|of|in|on|at|to|by|for|from|per|and|is|was|total|count|num|number|amount|value|sum|pct|percent|ms"
    r"|usd|eur|gbp|jpy|cny|rmb|[美日欧万亿]元"
)
_PERCENT_FIELD = re.compile(r"pct|percent|%|(?<![a-z])(?:rate|ratio)|率", re.IGNORECASE)
_COUNTED = re.compile(rf"\** ?(?:(?:new |active )?([a-z]++)|[名位个笔件张]({_CHINESE}))")

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
MONTH_ENDING = "(?:r?uary|ch|il|e|y|ust|t|t?ember|ober)?(?![a-z])"

_UP = (
    r"\b(?:up|grew|grow\w*+|rose|ris(?:e|es|en|ing)|increas\w++|gain\w*+|climb\w*+|jump\w*+|higher)\b"
    r"|增长|增加|增产|净增|增幅|上升|上涨|提高|提升|涨"
)
_DOWN = (
    r"\b(?:down|fell|fall\w*+|drop\w*+|declin\w++|decreas\w++|shr[aiu]nk\w*+|slip\w*+|dip\w*+|lower|minus"
    r"|negative(?: growth)?)\b|负增长|增长率?[为是]?负|下降|减少|减产|下滑|下跌|降低|降幅|回落|跌"
)
_MOVED = re.compile(
    rf"(?:(?P<down>{_DOWN})|{_UP})"
    r"(?:[ *:：(（了约为是达率]|\b(?:by|of|was|is|rate|about|around|roughly|nearly|over|just|only|an?)\b)*+$",
    re.IGNORECASE,
)
_MOVED_AFTER = re.compile(
    rf"\** ?的?(?:(?P<down>{_DOWN})|{_UP})(?! (?:from|by|to|on)| ?[了约至到]?[-+$\d])", re.IGNORECASE
)
_MORE = r"\b(?:more|above|ahead|over|exceed\w*+)\b|高出?|多出?|超[出过]|领先|净赚|盈利"
_LESS = r"\b(?:less|fewer|below|behind|under|short|lost|loss|missed|trail\w*+)\b|低|少|落后|亏损?"
_COMPARED_AFTER = re.compile(rf"\**(?: [a-z]++)?? (?:(?P<down>{_LESS})|{_MORE})", re.IGNORECASE)
_COMPARED = re.compile(
    rf"(?:(?P<down>{_LESS})|{_MORE})(?:(?: \w++){{0,3}} by | of |目标|预算|[了约 ])*+$", re.IGNORECASE
)
_BOUNDS = {"over ", "under ", "above ", "below ", "超过", "超过了"}  # "over 12%" is no difference
_BASELINE = re.compile(
    r"(?<![a-z])(?:goal|target|budget|plan|planned|quota|forecast|reorder|limit|prev|previous|prior|last|old"
    r"|before|start|opening)s?(?![a-z])|目标|预算|计划|[上去][月年周期季]|[年月期]初|昨",
    re.IGNORECASE,
)
_PRESENT = re.compile(
    r"\bthis (?:year|quarter|month|week)|\b(?:actual|now\b|current)|今年|本[月周期季]|实际|目前"
)
_PERIOD = re.compile(
    r"(?:19|20)\d\d(?:[-/]\d\d){0,2}|(?<![a-z])[qhw]\d++|\d\d:\d\d|\d\d?月"
    rf"|(?<![a-z])(?:{'|'.join(MONTHS)}){MONTH_ENDING}"
)
_MINUS, _DIGITS = re.compile(r"\D{0,5}[-−]"), re.compile(r"[-\d.,]+")
_CURRENCIES = {
    "dollars": r"\$|usd|cad|aud|hkd|sgd|dollars?|美元|美金",
    "euros": "€|eur|euros?|欧元",
    "pounds": "£|gbp|英镑",
    "yen": "¥|jpy|yen|日元|円",
    "yuan": "¥|cny|rmb|yuan|人民币|(?<![美欧日港澳加韩单])元",
    "rupees": "₹|inr|rupees?",
    "francs": "chf",
}
_CURRENCY = {
    name: re.compile(rf"(?:(?<![a-z])|(?=\W))(?:{words})(?![a-z])") for name, words in _CURRENCIES.items()
}
_CURRENCY_AFTER = re.compile(rf" ?(?:{'|'.join(_CURRENCIES.values())})(?![a-z]| ?\d)", re.IGNORECASE)


@lru_cache(4096)
def terms(text: str) -> frozenset[str]:
    """The words of a field's name or of a phrase, with synonyms and translations made equal."""
    words = (word.lower() for word in _TERM.findall(text))
    return frozenset(_term(word) for word in words if not _FILLER.fullmatch(word))


def _term(word: str) -> str:
    word = word.removesuffix("s")
    return _MEASURE_OF.get(word, word)


@lru_cache(4096)
def dimension(name: str) -> Dimension:
    """What kind of number a field holds, if its name tells."""
    found = {MEASURES[term] for term in terms(name) if term in MEASURES}
    if "percent" in found or _PERCENT_FIELD.search(name):
        return "percent"
    return "money" if "money" in found or currencies(name) else "count" if found else ""


def written_dimension(amount: str) -> Dimension:
    """What kind of number an amount is, if a sign in it tells."""
    if "%" in amount:
        return "percent"
    return "money" if amount.lstrip("-")[:1] in tuple("$€£¥") or amount.endswith("元") else ""


def is_in_cents(name: str) -> bool:
    return "cent" in terms(name) or name.endswith(("_fen", "(分)", "（分）"))


def counted(text: str, end: int) -> str:
    """The noun that follows the number that ends here, as in "12 orders"."""
    found = _COUNTED.match(text, end)
    return _term(found[1] or found[2]) if found else ""


def direction(text: str, start: int, end: int) -> int:
    """1 or -1 where a number's sign, or a word next to it, says which way it goes. Otherwise 0."""
    if _MINUS.match(text, start, end):
        return -1
    if text[start - 1 : start] == "+":
        return 1
    found = _MOVED.search(text, max(start - 32, 0), start) or _MOVED_AFTER.match(text, end)
    return 0 if not found else -1 if found["down"] else 1


def comparison(text: str, start: int, end: int) -> int:
    """1 or -1 where a word such as "above" or "short" says which way a difference goes. Otherwise 0."""
    found = _COMPARED_AFTER.match(text, end) or _COMPARED.search(text, max(start - 40, 0), start)
    if not found or found[0].lower() in _BOUNDS:
        return 0
    return -1 if found["down"] else 1


def is_of_the_present(text: str) -> bool:
    return bool(_PRESENT.search(text.lower())) and not is_a_baseline(text)


def is_a_baseline(name: str) -> bool:
    """Whether a field holds what others are measured against, such as a target or last month's value."""
    return bool(_BASELINE.search(name))


@lru_cache(4096)
def period(name: str) -> tuple[int, ...]:
    """The time in the name of a field or a row, as a key that sorts it. It is empty if there is none."""
    parts = (part for found in _PERIOD.findall(name.lower()) for part in re.findall(r"\d+|[a-z]{3,}", found))
    key = [int(part) if part.isdigit() else MONTHS.index(part[:3]) + 1 for part in parts]
    return tuple(sorted(key, key=lambda part: part < 1900))  # the year first


@lru_cache(4096)
def currencies(text: str) -> frozenset[str]:
    """The currencies that a sign, a code or a field's name may stand for."""
    return frozenset(name for name, pattern in _CURRENCY.items() if pattern.search(text.lower()))


def currency_mark(text: str, start: int, end: int) -> str:
    """The signs and words around a number's digits that may give its currency."""
    after = _CURRENCY_AFTER.match(text, end)
    return after[0] if after else _DIGITS.sub(" ", text[start:end])
