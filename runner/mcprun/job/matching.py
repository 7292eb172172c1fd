"""Matching the cases of a task with those that it had in an earlier run."""

import json
import re
from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterable
from typing import NamedTuple

from mcprun.job.plan import Case
from mcprun.parsing.values import parse_json_as_text
from mcprun.rows import Row
from mcprun.secrets import REDACTED, hidden_parts

_WORD = re.compile(r"[a-z]+|\d+|\w")  # other scripts may have no spaces, so each letter counts


class _Candidate(NamedTuple):
    id: str
    key: str | None  # None where it is only the row's number
    content: str


def match_cases(
    new: Iterable[Case], old: Iterable[Case], written: Collection[str], *, keyed: tuple[bool, bool]
) -> dict[str, str]:
    """The id of the earlier case for each new one that has any: by key, else by content and occurrence.

    `written` are the earlier cases that wrote. `keyed` says whether the task has a `key`, now and then.
    """
    ours, theirs = [_candidate(case, keyed[0]) for case in new], [_candidate(case, keyed[1]) for case in old]
    by_key = {one.key: one.id for one in theirs if one.key is not None}
    found = {one.id: by_key[one.key] for one in ours if one.key in by_key}

    by_content = defaultdict[str, deque[str]](deque)
    taken = set(found.values())
    for one in theirs:
        if one.id not in taken:
            by_content[one.content].append(one.id)
    for one in ours:
        if one.id not in found and by_content.get(one.content):
            found[one.id] = by_content[one.content].popleft()

    taken = set(found.values())
    gone = [one for one in theirs if one.id in written and one.id not in taken]
    new_rows = [one for one in ours if one.id not in found]
    return found | _edited_rows(ours, theirs, found, gone) | _redacted_rows(new_rows, gone)


def has_key(case: Case, keyed: bool) -> bool:
    """Whether a case's key is more than its row's number. `keyed` says that its task has a `key`."""
    return keyed or (isinstance(row := case.row, Row) and "id" in row)


def _candidate(case: Case, keyed: bool) -> _Candidate:
    return _Candidate(case.id, case.key if has_key(case, keyed) else None, row_content(case))


def row_content(case: Case) -> str:
    """A case's row as text, in which the order of the columns does not count."""
    return json.dumps(parse_json_as_text(case.row_json or "null"), ensure_ascii=False, sort_keys=True)


def _edited_rows(
    new: list[_Candidate], old: list[_Candidate], matched: dict[str, str], gone: list[_Candidate]
) -> dict[str, str]:
    """Pair each unmatched row that has no key with a vanished one that wrote, if it may be an edit of that.

    It would otherwise pass for a new row, and the write would be sent again. The two must share a word that
    few rows have, or share any word and stand after or before the same row.
    """
    if not gone or len(matched) == len(new):
        return {}
    frequency = Counter(word for one in old for word in _words(one))
    old_places, new_places = _neighbours(old, {id: id for id in matched.values()}), _neighbours(new, matched)

    def clues(row: _Candidate, places: dict[str, list[str]]) -> list[tuple[str, str]]:
        words = sorted(_words(row), key=lambda word: (frequency[word], -len(word), word))
        rare = [("", word) for word in words if frequency[word] <= max(1, len(old) / 2)]
        return rare + [(place, word) for word in words for place in places[row.id]]

    holders = {clue: one for one in gone for clue in clues(one, old_places)}
    found = {}
    for one in new:
        suspects = [] if one.id in matched else map(holders.get, clues(one, new_places))
        if (edited := next(filter(None, suspects), None)) and None in (one.key, edited.key):
            found[one.id] = edited.id
    return found


def _neighbours(rows: list[_Candidate], matched: dict[str, str]) -> dict[str, list[str]]:
    """For each unmatched row, the nearest matched rows above and below it, by their earlier ids."""
    found = defaultdict[str, list[str]](list)
    for side, ordered in ("after", rows), ("before", rows[::-1]):
        nearest = ""
        for row in ordered:
            if row.id in matched:
                nearest = matched[row.id]
            else:
                found[row.id].append(f"{side} {nearest}")
    return found


def _redacted_rows(new: list[_Candidate], gone: list[_Candidate]) -> dict[str, str]:
    """Pair rows with those that wrote and that an earlier version stored as, say, `ann@[redacted]`."""
    redacted = [one for one in gone if REDACTED in one.content]
    return {one.id: old.id for old in redacted for one in new if hidden_parts(old.content, one.content)}


def _words(row: _Candidate) -> set[str]:
    cells = json.loads(row.content)
    return set(_WORD.findall(str(list(cells.values()) if isinstance(cells, dict) else cells).casefold()))
