"""The words that announce a kind of formula, such as "total", "average" or "占"."""

import re
from decimal import Decimal

from propcache import cached_property

from mcprun.checks.grounding.claims import Claim

_TOTAL = r"total|\ball\b|overall|altogether|across|whole|[总共合全]|累计|整体"
_CUES = {
    name: re.compile(words)
    for name, words in {
        "total": rf"{_TOTAL}|\bsum|together|combined",
        "whole": _TOTAL,
        "count": r"total|\ball\b|\bof\b|among|across|[总共中]",
        "mean": r"average|\bmean|\bavg|\bper\b|\beach\b|apiece|\ba (?:day|week|month|year|head)"
        r"|均|每|单[价产]|亩产",
        "median": r"median|中位",
        "least": r"lowest|least|smallest|\bmin|worst|cheapest|fewest|rang(?:e|ing)|trough|quietest"
        r"|最[低少小差]|低谷",
        "greatest": r"highest|greatest|largest|biggest|\bmost|\bmax|best|\btop|peak|rang(?:e|ing)"
        r"|busiest|最[高多大好]|峰",
        "difference": r"more|less|fewer|than|\bby\b|gap|differ|ahead|behind|\bnet|left|leav|remain|point"
        r"|short|\bover\b|under|\brest\b|other|extra|miss|need|idle|unused|spare|empty|vacan|\bsav|profit|clear"
        r"|[比较多少差超高低剩余净缺空闲未省需]|不[及合]|其他|毛利|利润",
        "rest": r"other|\brest\b|remain|exclud|apart from|without|left|leav|其[他余它]|[除剩]",
        "share": r"% of|share|account|represent|ma[dk]es? up|contribut|占|贡献",
        "rate": r"% of|\bof the|rate|ratio|margin|conver|occupan|utili[sz]|cover|attain|[率占]",
        "margin": r"margin|drop|\blos[est]|not\b|discount|unused|idle|vacan|no-show|on.time|yield"
        r"|利润?率|流失|折扣|[未不空缺爽]|准[时点]|良[品率]|合格",
        "change": r"change|growth|more|less|fewer|than|above|below|ahead|behind|lift|\bover\b|under"
        r"|[比较高低多少超]|增[长幅]",
        "return": r"(?:per|each|every) (?:\$1|dollar|euro|pound|yuan)|每[1一]?[美欧]?元",
        "multiple": r"\d ?(?:times|[x×倍])",
        "yearly": r"\barr\b|annual|yearly|(?:a|per) year|年化|每年",
        "fahrenheit": r"\d ?°f",
        "product": r"total|worth|cost|value|comes? to|[总共合]|价值|金额",
    }.items()
}
_UNIT_WORDS = {  # a unit after a figure, and how many of other units make one of it
    re.compile(rf"\** ?(?:{words})(?![a-z])", re.IGNORECASE): [Decimal(one) for one in factors.split()]
    for words, factors in {
        "s|sec(?:ond)?s?|秒": "1000",
        "min(?:ute)?s?|分钟": "60 60000",
        "h|hrs?|hours?|个?小时": "60 3600",
        "days?|天": "24 86400",
        "years?|年": "12 365",
        "[kmgt]i?b": "1000 1024 1000000 1048576 1000000000 1073741824",
        "km|kg|t|tonnes?|tons?|[km]wh|lit(?:re|er)s?|公里|千米|公斤|千克|吨": "1000",
        "gwh": "1000 1000000",
        "mph|miles?|英里": "1.609344",
        "lbs?|pounds?|磅": "0.45359237",
    }.items()
}
_OF_THE = re.compile(r" *(?:Out o|O)f ")
_QUOTIENT = re.compile(r"\** ?(?:(?:weeks?|days?|months?) of|/|an? [a-z])")  # as in "4 weeks of stock"
_PART_OF = re.compile(r"\d (?:out )?of (?:the |its )?\W?\d|\d ?/ ?\d")


class Cues:
    """What the words near one figure lead one to expect."""

    def __init__(self, claim: Claim) -> None:
        self._claim, self._plain, self._known = claim, claim.answer.text.plain, dict[str, bool]()

    def __contains__(self, kind: str) -> bool:
        if kind not in self._known:
            claim = self._claim
            self._known[kind] = (
                kind in ("conversion", "condition")
                or (kind in ("share", "rate") and self._plain.endswith(("(", "（"), 0, claim.number.start))
                or (kind in ("share", "rate") and bool(_PART_OF.search(claim.sentence)))
                or (kind in ("change", "difference") and bool(claim.comparison))
                or (kind == "mean" and bool(_QUOTIENT.match(self._plain, claim.number.end)))
                or (kind == "rate" and bool(_OF_THE.match(claim.sentence)))
                or bool(_CUES[kind].search(f"{claim.clause} {claim.header or ''}".lower()))
            )
        return self._known[kind]

    @cached_property
    def factors(self) -> list[Decimal]:
        """What a number in another unit is divided by to give one in the figure's."""
        end = self._claim.number.end
        return next((factors for unit, factors in _UNIT_WORDS.items() if unit.match(self._plain, end)), [])
