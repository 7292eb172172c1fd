"""The English and Chinese words that say what a figure measures, for what time, and in what currency."""

import re
from functools import lru_cache
from typing import Literal

from mcprun.checks.grounding.glossary import located_terms, terms

Dimension = Literal["money", "count", "percent", ""]

# The terms of the glossary that name a measure.
MEASURES: dict[str, Dimension] = {
    **dict.fromkeys(("revenue", "cost", "profit", "price", "payment", "budget"), "money"),
    **dict.fromkeys(("order", "unit", "employee", "customer", "return", "ticket"), "count"),
    **dict.fromkeys(("growth", "margin", "share", "churn", "conversion", "satisfaction"), "percent"),
}
BASELINES = frozenset({"previous", "target", "budget", "forecast"})
PEOPLE = frozenset({"employee", "customer"})
_PERCENT_FIELD = re.compile(r"pct|percent|%|(?<![a-z])(?:rate|ratio)|率", re.IGNORECASE)
_COUNTED = re.compile(r"\** ?(?:(?:new |active )?([a-z]++)|[名位个笔件张家条次]([一-鿿]{2}))")
_COUNTER = re.compile(r"\** ?[名位笔件张家条次人台份]")

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
MONTH_ENDING = "(?:r?uary|ch|il|e|y|ust|t|t?ember|ober)?(?![a-z])"

_PHYSICAL_UNIT = re.compile(
    r"(?<![a-z])(?:m?s|sec(?:ond)?s?|min(?:ute)?s?|h|hrs|hours?|days|months|bytes|[kmgt]i?b|k?[mg]|kph"
    r"|[kmg]wh|l|lit(?:re|er)s|t|ton(?:ne)?s|mm|ha|miles)(?![a-z])"
    r"|秒|分钟|小时|公斤|公里|吨|[(（_][度亩天升]",
    re.IGNORECASE,
)
_AVERAGED = re.compile(r"(?<![a-z])(?:avg|average|mean|median|per|p\d\d)(?![a-z])|均|中位", re.IGNORECASE)
_BASELINE = re.compile(
    r"(?<![a-z])(?:goal|target|budget|budgeted|plan|planned|quota|forecast|reorder|limit|prev|previous"
    r"|prior|last|old|before|ago|start|opening|expected|baseline|basis)s?(?![a-z])"
    r"|目标|预算|计划|批复|[上去][月年周期季]|[年月期]初|昨",
    re.IGNORECASE,
)
_LOOKS_BACK = re.compile(
    r"\b(?:from|than|vs|versus|against|compared|earlier|originally|previously|used to|began|started|then)\b"
    r"|[从由比较原曾此]|之前|季度|→|->"
)
_PRESENT = re.compile(
    r"\bthis (?:year|quarter|month|week)|\b(?:actual|now\b|current)|今年|本[月周期季]|实际|目前"
)
_PERIOD = re.compile(
    r"(?:19|20)\d\d(?:[-/]\d\d){0,2}|(?<![a-z])[qhw]\d{1,8}+(?!\d)|\d\d:\d\d|\d\d?月"
    rf"|(?<![a-z])(?:{'|'.join(MONTHS)}){MONTH_ENDING}"
)
_DIGITS = re.compile(r"[-\d.,]+")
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
def dimension(name: str) -> Dimension:
    """What kind of number a field holds, if its name tells."""
    if _PERCENT_FIELD.search(name):
        return "percent"
    if currencies(name):
        return "money"
    found = {MEASURES[term] for term in terms(name) if term in MEASURES}
    return "percent" if "percent" in found else "money" if "money" in found else "count" if found else ""


def may_be_a_count(name: str) -> bool:
    """Whether a field such as "change" or "converted" may hold counts as well as percentages."""
    return not _PERCENT_FIELD.search(name) and not terms(name).isdisjoint({"growth", "conversion", "churn"})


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
    return next((term for term, _ in located_terms(found[1] or found[2])), "") if found else ""


def has_a_counter(text: str, end: int) -> bool:
    """Whether a Chinese measure word for things or people follows the number that ends here."""
    return bool(_COUNTER.match(text, end))


@lru_cache(4096)
def physical_unit(name: str) -> str:
    """The unit of time, size or weight in a field's name."""
    found = _PHYSICAL_UNIT.search(name)
    return found[0].lower() if found else ""


def is_an_average(name: str) -> bool:
    return bool(_AVERAGED.search(name))


def is_of_the_present(text: str) -> bool:
    return bool(_PRESENT.search(text.lower())) and not is_a_baseline(text)


def may_look_back(text: str) -> bool:
    """Whether a text has any word for a time, a target or a comparison."""
    text = text.lower()
    return bool(_BASELINE.search(text) or _PERIOD.search(text) or _LOOKS_BACK.search(text))


def mentions(text: str, time: tuple[int, ...]) -> bool:
    return bool(time) and any(set(time) <= set(period(found)) for found in _PERIOD.findall(text.lower()))


def is_a_baseline(name: str) -> bool:
    """Whether a field holds what others are measured against, such as a target or last month's value."""
    return bool(_BASELINE.search(name)) and "growth" not in terms(name)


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
