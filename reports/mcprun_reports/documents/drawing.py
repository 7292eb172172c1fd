"""SVG elements, and fitting text where there is no font to measure it with."""

import re
import unicodedata
from html import escape

SIZE, LEADING = 12, 15
INK, MUTED, GRID = "#1b2433", "#5b6677", "#e2e6ec"
# WeasyPrint takes a space after a comma for part of the name.
FONTS = "Helvetica Neue,Arial,Liberation Sans,PingFang SC,Microsoft YaHei,Noto Sans CJK SC,sans-serif"


def element(name: str, content: str = "", /, **attributes: str | float) -> str:
    """`content` is SVG already."""
    pairs = "".join(
        f' {key.replace("_", "-")}="{plain(value) if isinstance(value, str) else round(value, 1)}"'
        for key, value in attributes.items()
    )
    return f"<{name}{pairs}>{content}</{name}>"


def plain(text: str) -> str:
    """Escaped for Markdown too, which may read what is between the tags."""
    return re.sub(r"[\[\]`\\*_|]", lambda found: f"&#{ord(found[0])};", escape(text))


def text(words: str, x: float, y: float, anchor: str = "middle", fill: str = MUTED) -> str:
    """`y` is the middle of the line. The two renderers agree only on the baseline."""
    return element("text", plain(words), x=x, y=y + SIZE * 0.35, text_anchor=anchor, fill=fill)


def line(x1: float, y1: float, x2: float, y2: float, color: str) -> str:
    return element("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke=color)


def width_of(words: str) -> float:
    return SIZE * sum(map(_ems, words))


def _ems(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WF" or character in "mwMW%@…—":
        return 1
    return 0.32 if character in " .,:;'!|ijlftI" else 0.72 if character.isupper() else 0.58


def pieces(words: str) -> list[str]:
    """What a line may break between: words, and any two Chinese characters."""
    return re.findall(r"[\u2e80-\ud7ff] ?|[^\u2e80-\ud7ff ]+ ?", words)


def wrapped(words: str, room: float) -> list[str]:
    """The text as lines. A space is a better place to break than within a Chinese word."""
    lines = [""]
    for word in re.findall(r"\S+ ?", words):
        for piece in [word] if width_of(word.rstrip()) <= room else pieces(word):
            for part in [piece] if width_of(piece.rstrip()) <= room else piece:
                if lines[-1] and width_of((lines[-1] + part).rstrip()) > room:
                    lines.append("")
                lines[-1] += part
    return [one.strip() for one in lines if one.strip()]


def fitted(labels: list[str], room: float, most: int) -> tuple[list[list[str]], bool]:
    """Each label's lines, and whether all are whole. None is cut to `most` lines if two would then match."""
    whole = [wrapped(label, room) for label in labels]
    cut = [
        one if len(one) <= most else [*one[: most - 1], one[most - 1][:-1].rstrip() + "…"] for one in whole
    ]
    if len(set(map(tuple, cut))) < len(cut):
        return whole, True
    return cut, cut == whole
