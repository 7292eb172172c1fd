"""Finding the figures in an answer that no tool result and no prompt holds."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator
from decimal import Decimal

from mcprun.agent.state import State
from mcprun.events import Prompted

_FIGURE = re.compile(r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|(?<![\w.])\.\d+")
_LIST_NUMBER = re.compile(r"^[ \t>*#-]*\(?\d{1,3}(?:[.)](?!\d)|、)(?=.*\S)", re.MULTILINE)


def figures(text: str) -> list[str]:
    """The plain decimal figures in a text, without their signs."""
    return _FIGURE.findall(text)


def unsourced(state: State, system: str = "", allow: Collection[str] = ()) -> list[str]:
    """The answer's figures that have no source, as the answer writes them."""
    claimed = dict.fromkeys(figures(_LIST_NUMBER.sub("", state.answer or "")))
    if not claimed:
        return []
    prompts = [turn for turn in state.turns if isinstance(turn, Prompted)]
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


def _values(texts: Iterable[str]) -> Iterator[Decimal]:
    for text in texts:
        for figure in set(figures(text)):
            yield _value(figure)
            if "," in figure:  # in JSON or CSV, 12,345 may be two numbers
                yield from map(Decimal, figure.split(","))


def _rounds_from(figure: str, known: list[Decimal]) -> bool:
    value = _value(figure)
    margin = Decimal("0.5").scaleb(-len(figure.partition(".")[2]))
    at = bisect_left(known, value)
    return any(abs(near - value) <= margin for near in known[max(at - 1, 0) : at + 1])
