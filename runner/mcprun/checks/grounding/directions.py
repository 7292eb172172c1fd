"""The English and Chinese words that say which way a figure goes, and what it is compared with."""

import re

from mcprun.checks.grounding.glossary import terms

OUTGOING = frozenset({"cost", "outflow", "cancel", "exit", "discharge", "withdraw", "unsubscribe", "churn"})
_LOWER_IS_BETTER = OUTGOING | {"time", "wait", "latency", "delay", "defect", "fail", "bounce", "downtime"}

_UP = (
    r"(?<!ate )(?<!made )(?<!akes )(?<!ake )(?<!king )(?<!took )(?<!ked )(?<!used )(?<!gned )\bup\b"
    r"|\b(?:grew|grow\w*+|rose|ris(?:e|es|en|ing)|increas\w++|gain\w*+|climb\w*+|jump\w*+|higher)\b"
    r"|增[长加产幅收]|净增|上[升涨调]|提[高升]|回升|攀升|延长|涨幅?"
)
_DOWN = (
    r"\b(?:down|fell|fall\w*+|drop\w*+|declin\w++|decreas\w++|shr[aiu]nk\w*+|slip\w*+|dip\w*+|lower|minus"
    r"|negative(?: growth)?)\b|负增长|增长率?[为是]?负|下[降滑跌调]|减[少产]|回落|净减|缩[减短]"
    r"|跌幅?|降[低幅]?"
)
_BEATS = r"exceed\w*+|beat\w*+|overt[ao]+k\w*+|surpass\w++|topp(?:ed|ing)"
_MORE = (
    rf"\b(?:more|above|ahead|over|{_BEATS}|over(?:spent|shot|ran)|out(?:sold|paced)|added|extra|longer"
    r"|dearer|profit|surplus|net inflow)\b"
    r"|(?<!最)[高多][出于]?|超[出过支额前]?|领先|净?赚|盈[利余]|顺差|净流入|贵|(?<![时最部队班增])长"
)
_LESS = (
    r"\b(?:less|fewer|below|behind|under|short|lost|loss|miss(?:ed|ing)|trail\w*+|lag\w*+|underspent|shed"
    r"|shorter|cheaper|deficit|shortfall|net outflow)\b"
    r"|(?<![最至])[低少]于?|[落滞]后|亏损?|逆差|净流出|便宜|节[省约]|(?<!最)短"
)

# These are searched for in lower case.
_MOVED = re.compile(
    rf"(?:(?P<down>{_DOWN})|{_UP})"
    r"(?:[ *:：(（了约为是达率近]|(?:(?: \w++){1,2}?|,)(?= by )"
    r"|\b(?:by|of|was|is|rate|about|around|roughly|nearly|over|just|only|an?|net|further|another)\b)*+$"
)
_MOVED_AFTER = re.compile(rf"\** ?的?(?:(?P<down>{_DOWN})|{_UP})(?! (?:from|by|to|on)| ?[了约至到]?[-+$\d])")
_COMPARED = re.compile(
    rf"(?:(?P<down>{_LESS})|{_MORE})"
    r"(?:(?: [^ ]++){0,4}? by | of |a net|about|目标|预算|计划|[了约花用等卖赚付收 *])*+$"
)
_COMPARED_AFTER = re.compile(
    rf"\**(?: (?!and|but|with|or)[a-z]++)?? (?:(?P<down>{_LESS}|lower|smaller)|{_MORE}|higher|larger|greater)"
)
_BOUNDS = {"over ", "under ", "above ", "below ", "超过", "超过了"}  # "over 12%" is no difference
_TIME = re.compile(r"\** ?(?:ms|s\b|sec|min|hour|day|week|毫?秒|分钟|个?小时|天)[a-z]*")
_PACE = re.compile(r"(?:(?P<down>improved|sped up|快)|slowed|慢)(?: by |[了约])?$")
_PACE_AFTER = re.compile(r" (?:(?P<down>faster|quicker|sooner)|slower)")
_IMPROVED = re.compile(r"improv|better|改善|好转")
_IMPROVED_BY = re.compile(r"(?:improvement of|improved(?:(?: \w++){0,2}?,? by)?) $")
_COMPARED_WITH = re.compile(
    rf"\b(?:than|above|below|behind|ahead of|short of|{_BEATS}|missed|(?:up|down) \S++ on|against|versus|vs)"
    r"\b\.?((?: (?!by\b)[^ ,;]++){1,4})"
    r"|(?:(?<![同环占])比|较|[高低多少]于|超[出过]|落后|领先) ?"
    r"([^\d多少高低增减上下，。；]{1,16}|[上下][^多少高低增减\d]{1,4})"
)
_NEGATIVE = re.compile(
    rf"{_DOWN}|{_LESS}|\b(?:(?:los|cut|sav|spen[dt]|cost|owe|out|over|wors|contract|reduc|weak|slid|plung"
    r"|tumbl)\w*+|paid|red|zero|off|eas(?:ed|ing)|early|faster|quicker|sank)\b"
    r"|[-−]\W?\d|[负减跌降缩省损缺退流失赤超快]|提前|零下|支出"
)
_CONDITION = re.compile(rf"(?P<down>{_DOWN}|{_LESS}|未达)|{_UP}|{_MORE}|\bpositive")
_END_POINT = re.compile(
    r"(?:(?P<down>\bfrom|[从由])|\bto|\bend\w* (?:on|at|with)|\bnow(?: has| at)?|[至到])[ *]*$"
)
_BALANCE = re.compile(r"\b(?:profit|los[st]|net|gain|surplus|deficit|added|clear)|[净赚亏盈]|[顺逆]差")
_MINUS = re.compile(r"\D{0,5}[-−]")
_REACH = 40  # characters on each side of a number


def direction(text: str, start: int, end: int) -> int:
    """1 or -1 where a number's sign, or a word next to it, says which way it goes. Otherwise 0."""
    if _MINUS.match(text, start, end):
        return -1
    if text[start - 1 : start] == "+":
        return 1
    before, after = _around(text, start, end)
    return _sign(_MOVED.search(before) or _MOVED_AFTER.match(after))


def comparison(text: str, start: int, end: int) -> int:
    """1 or -1 where a word such as "above" or "short" says which way a difference goes. Otherwise 0."""
    before, after = _around(text, start, end)
    if found := _COMPARED_AFTER.match(after) or _COMPARED.search(before):
        return 0 if found[0] in _BOUNDS else _sign(found)
    if time := _TIME.match(after):  # a time that is faster is lower
        return _sign(_PACE.search(before) or _PACE_AFTER.match(after, time.end()))
    if _IMPROVED_BY.search(before):
        return int(terms(text[max(start - 2 * _REACH, 0) : end + _REACH]).isdisjoint(_LOWER_IS_BETTER))
    return 0


def condition(text: str) -> int:
    """1 or -1 where a text says that something is above or below another. Otherwise 0."""
    return _sign(_CONDITION.search(text.lower()))


def end_point(words_before: str) -> int:
    """-1 for the value that a change starts from, 1 for the one that it ends at, and otherwise 0."""
    return _sign(_END_POINT.search(words_before.lower()))


def compared_words(text: str) -> str:
    """The words after one such as "than" or 比."""
    found = _COMPARED_WITH.search(text.lower())
    return found[1] or found[2] if found else ""


def is_negative(text: str) -> bool:
    """Whether a text has any word that could stand for a minus sign."""
    text = text.lower()
    return bool(_NEGATIVE.search(text) or (_IMPROVED.search(text) and terms(text) & _LOWER_IS_BETTER))


def is_a_balance(text: str) -> bool:
    """Whether a text speaks of a profit, a loss or a net amount."""
    return bool(_BALANCE.search(text.lower()))


def _around(text: str, start: int, end: int) -> tuple[str, str]:
    return text[max(start - _REACH, 0) : start].lower(), text[end : end + _REACH].lower()


def _sign(found: re.Match[str] | None) -> int:
    return 0 if not found else -1 if found["down"] else 1
