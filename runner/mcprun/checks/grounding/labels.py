"""Finding the digits that label something and measure nothing: dates, times, names, ids and numbering.

Every pattern starts at the edge of a word or is of bounded length, so that the time stays linear.
"""

import re
from collections.abc import Iterator

CURRENCY_CODES = "USD|EUR|GBP|CHF|JPY|CNY|RMB|INR|CAD|AUD|BRL|SEK|NOK|DKK|PLN|HKD|SGD|Rs"
COUNTED = (  # what follows a count, and seldom a day, a year or an id
    r"(?: (?!(?:sales|results|figures|totals|revenues|earnings|numbers|levels|ships|contains|includes|shows"
    r"|remains|needs|belongs|costs|this|versus|plus|across)\b)(?:[a-z]{3,20}s|people|sold)\b"
    r"| ?[件个笔人台次条元单位家])"
)
_WHOLE = r"(?![\d%]|[.,]\d| ?[%€万亿]|[kKMB]\b| (?:[mb]illion|thousand|percent))"
_YEAR = rf"(?:19\d\d|20[0-4]\d){_WHOLE}"
_DAY = r"(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th|er)?"
_DAYS = rf"{_DAY}(?:(?: ?[-–] ?| to | and ){_DAY})?"
_MONTH = (
    r"(?:Jan(?:uary?)?|Feb(?:ruary?)?|Mar(?:ch)?|Apr(?:il)?|May|Ju[nl][eiy]?|Aug(?:ust)?|Sep(?:t|tember)?"
    r"|O[ck]t(?:ober)?|Nov(?:ember)?|De[cz](?:ember)?|März|Mai|janvier|février|mars|avril|mai|juin|juillet"
    r"|août|(?:sept|nov|déc|septi|novi|dici)embre|octobre|enero|febrero|marzo|abril|mayo|ju[nl]io|agosto"
    r"|octubre)(?![A-Za-z])"
)
_CLOCK = r"\d\d?:[0-5]\d(?::\d\d(?:\.\d{1,9})?)?(?:Z|[-+]\d\d:?\d\d(?!\d))?(?!\d|\.\d)"
_YEARS = rf"{_YEAR}(?:(?: ?[-–/] ?| to | and | vs\.? ){_YEAR}|[-–/]\d\d(?!\d))?"
_FROM_A_DIGIT = (
    rf"\d{{4}}[-/.]\d\d?[-/.]\d\d?(?:T{_CLOCK})?(?!\d)",
    r"\d\d?[/.]\d\d?[/.](?:\d{4}|\d\d)(?!\d)|24/7(?!\d)",
    rf"(?:0[1-9]/[0-3]\d|[0-3]\d/0[1-9]){_WHOLE}|20[1-3]\d vs\.? 20[1-3]\d{_WHOLE}(?!{COUNTED})",
    rf"(?:19|20)\d\d(?:[-/](?:0[1-9]|1[0-2]){_WHOLE}|[- ]?[QH][1-4]\b|-W\d\d|s\b| ?(?:年|财年))",
    rf"20[1-3]\d[-–/](?:20)?[1-3]\d{_WHOLE}(?!{COUNTED})|(?:0?[1-9]|1[0-2])/{_YEAR}",
    rf"{_CLOCK}|\d\d?(?:\.\d\d)? ?(?:[ap]\.m\.|[ap]m\b|[AP]M\b|o'clock|Uhr\b)",
    rf"{_DAYS}\.?(?: of | de |[ -]){_MONTH}(?:\.?(?:,? | de |-){_YEAR})?",
    r"\d\d?(?:[-–~至到]\d\d?)? ?(?:月|[日号]|季度)|\d\d?[点时](?:\d\d?分)?",
    r"\d++(?:st|nd|rd|th)\b|[1-4]\. Quartal",
    r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?=[0-9a-f]{7})(?!\d+e\d\d?\b)\d++[a-f][0-9a-f]*+\b",
    r"\d++(?![eEx]\d)[A-Za-z]++\d\w{4,}+|0x\w++|\d++(?:-\d++){2,}+|\d++_\w++",
)
_FROM_A_LETTER = (
    r"(?:https?://|www\.)[!#-&*-;=?-Z_a-z~]++",
    rf"{_MONTH}\.?(?: {_DAYS}(?:,? {_YEAR}|{_WHOLE}(?![:\w]|{COUNTED}))|(?:,? | de | of |-){_YEAR}| '\d\d)",
    rf"(?:[QH][1-4]|FY|Quartal|[Qq]uarter)(?: of |,? |[-/]){_YEARS}",
    r"(?i:in|since|during|until|through|year|fiscal|early|late|before|after|jahr|seit|en|©) "
    rf"{_YEARS}(?!{COUNTED})",
    rf"(?<!total )(?i:for|of|from|to|by|between|than|with|vs\.?) (?=20[1-3]){_YEARS}(?!{COUNTED})",
    rf"(?i:top|bottom|step|rank|ranked|no\.|platz) \d\d?{_WHOLE}",
    rf"(?i:week|kw|quarter|phase|tier|option|table|figure|section) \d\d?{_WHOLE}(?!{COUNTED})",
    r"(?i:version|release|python|node) \d++(?:\.\d++)++",
    rf"(?!(?:{CURRENCY_CODES}|x)-?\d)[A-Za-z][A-Za-z_]*+-?\d\w*+(?:-\w++|\.\d++)*+",
)
_LABEL = re.compile(
    rf"\b(?:(?=\d)(?<!\d\.)(?:{'|'.join(_FROM_A_DIGIT)})"
    # Most words have no digit near them, and this spares them the patterns.
    rf"|(?=[A-Za-z][^\d\"]{{0,14}}+\d|[A-Za-z_]++-?\d|http|www)(?:{'|'.join(_FROM_A_LETTER)}))"
    rf"|[#第前\[](?:(?<=#)\d\d?{_WHOLE}|(?<=第) ?\d++|(?<=\[)\^\d++\]"
    r"|(?<=前)(?<![目当之此以]前) ?\d\d?(?= ?[名位大个的款]))",
    re.ASCII,
)
_LIST_NUMBER = re.compile(
    r"^[ \t>*#-]*+[(（]?(\d{1,3})(?:[.)）](?!\d)|、|\ufe0f?\u20e3)(?=.*\w)"
    r"|(?<=[:;,：；，。] )\(?(\d\d?)[.)] (?=[^\W\d])|(?<=[:;：；，。 ])[(（](\d)[)）](?= ?[^\W\d])"
    r"|(?<=[：；。 ])(\d\d?)、(?=[^\W\d])|(?<=[：；。])(\d\d?)[.)）] ?(?=[^\W\d])",
    re.MULTILINE,
)
_MAY_NUMBER_A_LIST = re.compile(r"\d[.)）、\ufe0f\u20e3]")  # spares most texts the pattern above
_HEADING_NUMBER = re.compile(r"^#{1,6} (\d\d?(?:\.\d\d?)+)\.? (?=[A-Z])", re.MULTILINE)
_TABLE = re.compile(r"^(.*+)\n(?=[ :-]*+\|)[ |:-]++\n((?:[^|\n]*+\|.*+\n?)++)", re.MULTILINE)
_RANK_HEADERS = {"rank", "ranking", "rang", "platz", "排名", "序号", "名次"}
# These may also header a column of amounts, so their cells must count the rows.
_COUNTING_HEADERS = {"", "#", "no", "nr", "position", "row_number", "day", "week", "month", "quarter"}
_YEAR_HEADERS = {"year", "jahr", "年份"}
_RANK = re.compile(r"[ *]*+(\d{1,4})[ *.]*+")


def labels(text: str) -> list[tuple[int, int]]:
    """The spans of the labels, in order of their starts. They may overlap."""
    spans = [found.span() for found in _LABEL.finditer(text)]
    if "#" in text:
        spans += (found.span(1) for found in _HEADING_NUMBER.finditer(text))
    return sorted([*spans, *_numbering(text), *_rank_columns(text)])


def _numbering(text: str) -> Iterator[tuple[int, int]]:
    """The spans that number a list, which counts from 1. Any other number is a figure."""
    expected = {1}
    for found in _LIST_NUMBER.finditer(text) if _MAY_NUMBER_A_LIST.search(text) else ():
        group = found.lastindex or 0
        if int(found[group]) in expected:
            expected.add(int(found[group]) + 1)
            yield found.span(group)


def _rank_columns(text: str) -> Iterator[tuple[int, int]]:
    for table in _TABLE.finditer(text) if "|" in text else ():
        headers = [header.strip(" *.").lower() for header in table[1].split("|")]
        at = table.start(2)
        for row_number, row in enumerate(table[2].split("\n"), 1):
            start = at
            for header, cell in zip(headers, row.split("|"), strict=False):
                if (rank := _RANK.fullmatch(cell)) and _names_its_row(header, int(rank[1]), row_number):
                    yield start + rank.start(1), start + rank.end(1)
                start += len(cell) + 1
            at += len(row) + 1


def _names_its_row(header: str, cell: int, row_number: int) -> bool:
    if header in _YEAR_HEADERS:
        return 1900 <= cell < 2100
    return header in _RANK_HEADERS or (header in _COUNTING_HEADERS and cell == row_number)
