"""Finding the figures in an answer that no tool result and no prompt holds."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator
from decimal import Decimal

from mcprun.agent.state import State
from mcprun.events import Prompted

_FIGURE = re.compile(r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|(?<![\w.])\.\d+")
_IN_SOURCE = re.compile(rf"(?:{_FIGURE.pattern})(?:[eE][-+]\d{{1,3}}(?!\d))?")
_JSON_ESCAPE = re.compile(r"\\u[0-9a-fA-F]{4}")  # 共128 is often written \u5171128
_LIST_NUMBER = re.compile(r"^[ \t>*#-]*\(?(\d{1,3})(?:[.)](?!\d)|、)(?=.*\w)", re.MULTILINE)


def figures(text: str) -> list[str]:
    """The plain decimal figures in a text, without their signs."""
    return _FIGURE.findall(text)


def unsourced(text: str, state: State, system: str = "", allow: Collection[str] = ()) -> list[str]:
    """The figures that the model wrote in this text with no source in its case, as it wrote them."""
    claimed = dict.fromkeys(figures(_without_numbering(text)))
    if not claimed:
        return []
    prompts = [turn for turn in state.turns if isinstance(turn, Prompted) and not turn.correction]
    told = {*_values([system, *(prompt.text for prompt in prompts)])}
    told -= {*_values(figure for prompt in prompts for figure in prompt.unsourced)}
    results = (result.text for result in state.results if result.outcome == "ok")
    known = sorted(told.union(_values([*allow, *results])))
    return [figure for figure in claimed if not _rounds_from(figure, known)]


def without(answer: str, doubtful: Collection[str]) -> str:
    """The answer with a harmless figure in place of each doubtful one."""
    return _FIGURE.sub(
        lambda found: str(int(not _value(found[0]))) if found[0] in doubtful else found[0], answer
    )


def brought_in(prompt: str, prompt_without: str) -> tuple[str, ...]:
    """The figures that a prompt holds only because other tasks' doubtful figures went into it."""
    anyway = set(_values([prompt_without]))
    return tuple(figure for figure in dict.fromkeys(figures(prompt)) if _value(figure) not in anyway)


def _value(figure: str) -> Decimal:
    return Decimal(figure.replace(",", ""))


def _without_numbering(text: str) -> str:
    """A list counts from 1. Any other number at the start of a line is a figure."""
    due = {1}

    def dropped(found: re.Match[str]) -> str:
        if int(found[1]) not in due:
            return found[0]
        due.add(int(found[1]) + 1)
        return ""

    return _LIST_NUMBER.sub(dropped, text)


def _values(texts: Iterable[str]) -> Iterator[Decimal]:
    for written in texts:
        text = _JSON_ESCAPE.sub(" ", written)
        for found in _IN_SOURCE.finditer(text):
            yield _value(found[0])
            # In a JSON list or a line of CSV, 12,345 may be two numbers.
            if "," in found[0] and text[found.start() - 1 : found.start()] in ("[", ",", "\n"):
                yield from map(Decimal, found[0].split(","))


def _rounds_from(figure: str, known: list[Decimal]) -> bool:
    value = _value(figure)
    margin = Decimal("0.5").scaleb(-len(figure.partition(".")[2]))
    at = bisect_left(known, value)
    return any(abs(near - value) <= margin for near in known[max(at - 1, 0) : at + 1])
