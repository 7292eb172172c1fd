"""Whether a case of a cheaper job did as well as the same row did with the job as it is."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from mcprun.agent.state import CaseState
from mcprun.checks.calls import read_data
from mcprun.checks.grounding import figures_added
from mcprun.events import Prompt
from mcprun.job.plan import Task
from mcprun.parsing.values import from_json
from mcprun.store.records import StoredCase

MAX_LABEL_WORDS = 3  # longer text is prose, which no model writes twice in the same words
_ANSWER_CHECKS = {"contains", "matches", "equals", "that", "judge"}
_WORD = re.compile(r"[一-鿿]{1,3}|\w+")


@dataclass(frozen=True)
class Outcome:
    """What came of one case."""

    case: StoredCase
    writes: list[tuple[str, Any]]  # the tool and the arguments of each that it asked for
    answer: Any  # None where `expect` checks it
    prompt: str
    values: frozenset[str]  # the text in the fields of its results

    @classmethod
    def of(cls, task: Task, case: StoredCase, state: CaseState) -> "Outcome":
        calls = (result.call for result in state.results if result.sent and result.call.write)
        writes = sorted(((call.label, call.args) for call in calls), key=lambda write: write[0])
        answer = from_json(case.output) if case.output else case.answer
        prompt = "\n".join(turn.text for turn in state.turns if isinstance(turn, Prompt))
        values: set[str] = set()
        for result in state.results:
            with suppress(ValueError, RecursionError):
                values.update(_names_in(read_data(result.data or result.text)))
        return cls(case, writes, None if _checks_answer(task) else answer, prompt, frozenset(values))

    def is_as_good_as(self, other: "Outcome") -> bool:
        if self.case.status != "ok" or [tool for tool, _ in self.writes] != [
            tool for tool, _ in other.writes
        ]:
            return False
        pairs = [(own, theirs) for (_, own), (_, theirs) in zip(self.writes, other.writes, strict=True)]
        if not all(other._is_matched_by(*pair) for pair in pairs):
            return False
        if isinstance(self.answer, str) and isinstance(other.answer, str) and other._facts(other.answer):
            return not other._facts(other.answer, but=self.answer)  # "5" says as much as "Total: 5"
        return other._is_matched_by(self.answer, other.answer)

    def _is_matched_by(self, new: Any, own: Any) -> bool:
        if isinstance(own, dict) and isinstance(new, dict):
            return own.keys() == new.keys() and all(self._is_matched_by(new[key], own[key]) for key in own)
        if isinstance(own, list) and isinstance(new, list):
            return len(own) == len(new) and all(map(self._is_matched_by, new, own))
        if not (isinstance(own, str) and isinstance(new, str)):
            return bool(own == new)
        words = _WORD.findall(own.casefold())
        if len(words) <= MAX_LABEL_WORDS or not re.search(r"\s|[一-鿿]", own):
            return words == _WORD.findall(new.casefold())
        return not self._facts(own, but=new)

    def _facts(self, text: str, but: str = "") -> list[str]:
        """The figures and the values from results that a text gives, and that the prompt and `but` do not."""
        known = f"{self.prompt}\n{but}"
        quoted, unknown = text.casefold(), known.casefold()
        names = (value for value in self.values if value in quoted and value not in unknown)
        asked = re.findall(r"\d+", self.prompt)  # also within an id such as #4, which is no figure there
        return [*(figure for figure in figures_added([text], [known]) if figure not in asked), *names]


def _names_in(data: Any) -> Iterator[str]:
    if isinstance(data, dict | list):
        for item in data.values() if isinstance(data, dict) else data:
            yield from _names_in(item)
    elif isinstance(data, str) and len(data.encode()) > 3 and not any(map(str.isdigit, data)):
        yield data.casefold()


def _checks_answer(task: Task) -> bool:
    return bool(task.spec.expect and task.spec.expect.model_fields_set & _ANSWER_CHECKS)


def what_is_compared(task: Task) -> str:
    if _checks_answer(task):
        return "A row passes if it ends ok, which includes its `expect`, and asks for the same writes."
    why = "Its `expect` does not check the answer" if task.expect else "It has no `expect`"
    return (
        f"{why}, so answers were compared with the job's own: a row passes if it ends ok, asks for the same "
        "writes, and gives the same labels, figures and values from results. Other wording is not compared."
    )


def passes(before: Sequence[Outcome], after: Sequence[Outcome]) -> tuple[bool, bool]:
    """Whether a row passes before and after a change: most samples do as well as the job usually does.

    A job that does not agree with itself on a row is not held to pass it.
    """

    def agrees(samples: Sequence[Outcome], reference: Outcome) -> bool:
        return 2 * sum(sample.is_as_good_as(reference) for sample in samples) > len(samples)

    usual = next((one for one in before if one.case.status == "ok" and agrees(before, one)), None)
    if usual:
        return True, agrees(after, usual)
    # Only a check on the answer can show that a row which failed is now right.
    return False, any(one.answer is None and not one.writes and agrees(after, one) for one in after)
