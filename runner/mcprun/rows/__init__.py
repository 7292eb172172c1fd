"""Reading files of rows, as people save them."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from mcprun.errors import SourceLocation

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
MAX_ROW_FILE_BYTES = 500_000_000  # bytes

Rows = Iterator[tuple[SourceLocation, object]]


@lru_cache(4096)  # each row asks about the same few columns
def normalize_column(column: str) -> str:
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", column).strip().casefold())


class Row(dict[str, Any]):
    """A row in which `order_id` also finds the column "Order ID"."""

    def __missing__(self, name: str) -> Any:
        for column, value in self.items():
            if isinstance(name, str) and normalize_column(column) == normalize_column(name):
                return value
        raise KeyError(name)

    def __contains__(self, name: object) -> bool:
        return super().__contains__(name) or (
            isinstance(name, str) and normalize_column(name) in map(normalize_column, self)
        )

    def get(self, name: str, default: Any = None) -> Any:
        return self[name] if name in self else default  # noqa: SIM401


def as_row(value: object) -> object:
    return Row(value) if isinstance(value, dict) else value
