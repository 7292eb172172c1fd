"""Reading English and Chinese as terms, in which synonyms, translations and forms of a word are equal."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files

from anyascii import anyascii

_WORD = re.compile(r"[A-Z]?[a-z]++\d*+|[A-Z]++(?![a-z])\d*+|[A-Z]+(?=[A-Z][a-z])|[一-鿿]++")
_ENDING = re.compile(r"(?<=\w{3})(?:ies|ied|y|ings?|ed|es|e|(?<!s)s)$")
_DOUBLED = re.compile(r"([b-df-hj-np-tv-z])\1$")
_LONGEST_CHINESE = 5  # characters of a word in the glossary
_NO_MEANING = "-"
_NAME = re.compile(r"(?=([一-鿿]{2,3}))")
_SHORTEST_NAME = 5  # letters; a shorter one may well be an English word


@lru_cache(4096)
def terms(text: str) -> frozenset[str]:
    """The terms of a name or a phrase."""
    return frozenset(term for term, _ in located_terms(text))


@lru_cache(256)
def located_terms(text: str) -> tuple[tuple[str, int], ...]:
    """Each term of a text, with where its word starts."""
    found: list[tuple[str, int]] = []
    words = list(_WORD.finditer(text))
    while words:
        word = words.pop(0)
        if not word[0].isascii():
            found += _chinese_terms(word[0], word.start())
            continue
        stem = _stem(word[0].lower())
        if words and (pair := f"{stem}_{_stem(words[0][0].lower())}") in _meanings():
            stem = pair
            del words[0]
        found += ((term, word.start()) for term in _meanings().get(stem, [stem]) if len(term) > 1)
    return tuple(found)


def romanized(text: str) -> Iterator[tuple[str, int]]:
    """Each two or three Chinese characters as the term of a name in pinyin, with where they start."""
    for found in () if text.isascii() else _NAME.finditer(text):
        for name in {found[1][:2], found[1]}:
            if len(sound := anyascii(name).lower()) >= _SHORTEST_NAME:
                yield _stem(sound), found.start()


def is_translated(term: str) -> bool:
    """Whether the glossary has a term, so that it is recognized in the other language too."""
    return term in _meanings().get(_stem(term), ()) or "_" in term


def _chinese_terms(run: str, start: int) -> Iterator[tuple[str, int]]:
    """The longest known words, from the left. Between them, any two characters may be a word."""
    at, after_unknown = 0, False
    while at < len(run):
        pieces = (run[at : at + size] for size in range(_LONGEST_CHINESE, 0, -1))
        word = next(filter(_meanings().__contains__, pieces), "")
        if word:
            yield from ((term, start + at) for term in _meanings()[word] if term != _NO_MEANING)
        elif after_unknown:
            yield run[at - 1 : at + 1], start + at - 1
        at, after_unknown = at + max(len(word), 1), not word


@lru_cache(4096)
def _stem(word: str) -> str:
    return _DOUBLED.sub(r"\1", _ENDING.sub("", word))


@cache
def _meanings() -> dict[str, list[str]]:
    """The terms of each word of the glossary, by its stem."""
    meanings = defaultdict(list)
    for line in files(__package__).joinpath("glossary.txt").read_text("utf-8").splitlines():
        words = [] if line.startswith("#") else line.split()
        for word in words:
            meanings["_".join(map(_stem, word.split("_"))) if word.isascii() else word].append(words[0])
    return dict(meanings)
