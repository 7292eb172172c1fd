"""A workbook's cell as text. Of a number's format it keeps what changes the meaning, and never rounds."""

import re
from datetime import datetime, time, timedelta
from functools import lru_cache

_ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-Fa-f])_")  # openpyxl leaves these as they are stored
_TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^][]*\]|.')
_LONG = 1e15  # a spreadsheet keeps 15 digits, and beyond them 0.1 + 0.2 has noise


def cell_text(cell: object, code: str) -> str:
    if isinstance(cell, str):
        text = _ESCAPED_CONTROL.sub(lambda found: chr(int(found[1], 16)), cell)
        return text.replace("\r\n", "\n").strip()
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, int | float):
        return _number(cell, code)
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(round(abs(cell.total_seconds())), 60)
        return f"{'-' if cell < timedelta() else ''}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    if isinstance(cell, datetime) and cell.time() == time():
        return str(cell.date())
    return str(cell)


def _number(number: float, code: str) -> str:
    if abs(number) >= _LONG:
        return f"{number:.15G}"  # as a CSV has it, where it is known for a rounded number
    if "%" in _tokens(code):
        return f"{number * 100:.15g}%"
    if _is_code(code) and number >= 0 and number == int(number):
        return _as_code(str(int(number)), code)
    return f"{number + 0:.15g}"


@lru_cache(256)
def _tokens(code: str) -> list[str]:
    """Of the part for positive numbers, without colours, locales and padding."""
    tokens = [token for token in _TOKEN.findall(code) if token[0] not in "[_*"]
    return tokens[: tokens.index(";")] if ";" in tokens else tokens


def _is_code(code: str) -> bool:
    """Such as 00000, 000-00-0000 or "INV-"0000."""
    tokens = _tokens(code)
    return tokens.count("0") > 1 and not {*".,?/@EeYyMmDdHhSs"}.intersection(tokens)


def _as_code(digits: str, code: str) -> str:
    # ZIP+4 is [<=99999]00000;00000-0000.
    if choice := re.fullmatch(r"\[<=(\d{1,15})\]([^;]*);([^;]*)", code):
        code = choice[2] if int(digits) <= int(choice[1]) else choice[3]
    tokens = _tokens(code)
    slots = [n for n, token in enumerate(tokens) if token in ("0", "#")]
    shown = [token.strip('"') if token[0] == '"' else token[-1] for token in tokens]
    for n in reversed(slots):
        taken = len(digits) if n == slots[0] else 1
        shown[n], digits = digits[-taken:] or tokens[n].strip("#"), digits[:-taken]
    return "".join(shown).strip() + digits
