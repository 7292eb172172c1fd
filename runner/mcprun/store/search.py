"""Which cases of a run fit some filters and words, as a condition in SQL.

It calls no Python function, so a long search does not hold the interpreter's lock.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

# What a case and its steps say, without the names of the fields in which they are stored.
_CARD = "printf('%s %s %s', id, reason, answer)"
_STEP = """printf(
    '%s %s %s %s %s',
    json_extract(data, '$.text'), json_extract(data, '$.reasoning'), json_extract(data, '$.reason'),
    coalesce(
        json_extract(data, '$.call.server') || '.' || json_extract(data, '$.call.tool'),
        json_extract(data, '$.call.name')
    ),
    json_extract(data, '$.call.args')
)"""


@dataclass(frozen=True, slots=True)
class CaseFilter:
    """What a case must have. Whatever is empty or None lets every case through."""

    status: str = ""
    task: str = ""
    tool: str = ""
    words: Sequence[str] = ()  # each is in its id, reason, answer or trace
    ids: Sequence[str] | None = None

    def condition(self) -> tuple[str, list[str]]:
        """The condition on a row of `cases`, and its values."""
        terms = {
            "status = ?": self.status,
            "task = ?": self.task,
            "instr(calls, ?)": self.tool and f"[{json.dumps(self.tool, ensure_ascii=False)},",
            "id IN (SELECT value FROM json_each(?))": "" if self.ids is None else json.dumps(self.ids),
        }
        clauses, values = [term for term in terms if terms[term]], list(filter(None, terms.values()))
        for patterns in map(_patterns, self.words):
            on_card, in_step = (
                " OR ".join([rf"{text} LIKE ? ESCAPE '\'"] * len(patterns)) for text in (_CARD, _STEP)
            )
            steps = "SELECT 1 FROM events WHERE events.run_id = cases.run_id AND case_id = cases.id"
            clauses.append(f"({on_card} OR EXISTS ({steps} AND ({in_step})))")
            values += patterns * 2
        return " AND ".join(clauses) or "TRUE", values


def _patterns(word: str) -> list[str]:
    """A word as it may be stored: plain or in JSON's escapes. `LIKE` ignores the case of ASCII alone."""
    cased = (word, word.lower(), word.upper(), word.capitalize())
    escaped = (re.sub(r"[^\0-\x7f]+", lambda found: json.dumps(found[0])[1:-1], one) for one in cased)
    forms = {form.encode().lower().decode() for form in (*cased, *escaped)}
    return ["%" + re.sub(r"[%_\\]", r"\\\g<0>", form) + "%" for form in sorted(forms)]
