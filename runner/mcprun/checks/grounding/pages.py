"""Joining a table that comes in several results: page by page, or with one call for each row."""

import re
from collections.abc import Callable

from propcache import cached_property

from mcprun.checks.grounding.claims import Claim
from mcprun.checks.grounding.numbers import ParsedText
from mcprun.checks.grounding.tables import Row, Table

_WORD = re.compile(r"[^\W\d]+")
_MAX_WORDS = 16  # of a table's fields that are sought in a text before it is parsed

Origin = tuple[int | None, int]  # a text's event, and where in that event's text it begins


class Pages:
    """The tables of some texts that have the same fields. A text is parsed only if it has their words."""

    def __init__(self, texts: dict[Origin, str], parse: Callable[[Origin], ParsedText]) -> None:
        self._texts, self._parse = texts, parse
        self._holders: dict[frozenset[str], list[Origin]] = {}
        self._joined: dict[frozenset[str], Table | None] = {}
        self._origins: dict[Table, list[Origin]] = {}
        self._is_unique: dict[str, bool] = {}

    def table_for(self, claim: Claim, row: Row) -> Table:
        """The table in which to weigh a match. The other pages are not read if they could change nothing."""
        if not self._may_be_a_page(row.table) or self._is_plainly_named(claim, row):
            return row.table
        return self.joined(row.table) or row.table

    def joined(self, page: Table) -> Table | None:
        """The table that it is a page of, if another text has one with its fields."""
        fields = page.fields
        if fields not in self._joined:
            tables = ((at, one) for at in self._holding(fields) for one in self._parse(at).layout.tables)
            pages = {one: at for at, one in tables if one.fields == fields}
            origins = list({self._texts[at]: at for at in pages.values()}.values())
            self._joined[fields] = table = Table.joined(list(pages)) if len(origins) > 1 else None
            if table:
                self._origins[table] = origins
        table = self._joined[fields]
        return table if table and page in table.pages else None

    def origins(self, joined: Table) -> list[Origin]:
        """The texts that a table was joined from. Of equal ones, only one."""
        return self._origins[joined]

    def _may_be_a_page(self, table: Table) -> bool:
        return len(self._texts) > 1 and len(self._holding(table.fields)) > 1

    def _holding(self, fields: frozenset[str]) -> list[Origin]:
        """The texts that may have these fields."""
        if fields not in self._holders:
            words = _WORD.findall(" ".join(sorted(fields)))[:_MAX_WORDS]
            texts = self._texts.items() if words else ()
            self._holders[fields] = [at for at, text in texts if all(_may_hold(text, one) for one in words)]
        return self._holders[fields]

    def _is_plainly_named(self, claim: Claim, row: Row) -> bool:
        """Whether the figure's clause spells out a label of the row that stands nowhere else in the texts."""
        clause = claim.clause.lower()
        for label in filter(clause.__contains__, (cell.text.lower() for cell in row.labels)):
            if label not in self._is_unique:
                self._is_unique[label] = self._all_text.count(label) == 1
            if self._is_unique[label] and label in claim.subjects(row.table, claim.clause):
                return True
        return False

    @cached_property
    def _all_text(self) -> str:
        return "\n".join(self._parse(at).plain for at in self._texts).lower()


def _may_hold(text: str, word: str) -> bool:
    return word in text or (not word.isascii() and "\\u" in text)
