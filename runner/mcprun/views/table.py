"""Cases as a table: each row beside its answer, in CSV or JSON Lines."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from mcprun.job.outputs import csv_cell
from mcprun.job.scalars import from_json, to_json
from mcprun.store.rows import StoredCase

Cases = Callable[[], Iterable[StoredCase]]

BOM = "\ufeff"  # without it, Excel reads a CSV file in the system's code page
RESULTS = ("status", "answer", "output", "reason")
SPENDING = ("tool_calls", "model_calls", "input_tokens", "cached_tokens", "output_tokens", "cost", "seconds")


def table(cases: Cases, format: str, *, spending: bool = False) -> Iterator[str]:
    """For CSV the cases are read twice, since rows may differ in their columns."""
    own = ("case", "task", *RESULTS, *SPENDING) if spending else ("case", *RESULTS)
    if format == "jsonl":
        yield from (to_json(_record(case, own)) + "\n" for case in cases())
        return
    columns, any_output = dict[str, None](), False
    for case in cases():
        columns |= dict.fromkeys(_columns(case, own))
        any_output |= case.output is not None
    header = ["case", *columns, *(name for name in own[1:] if name != "output" or any_output)]
    yield _line(header)
    for case in cases():
        yield _line(map(_record(case, own).get, header))


def _record(case: StoredCase, own: tuple[str, ...]) -> dict[str, Any]:
    results = {name: getattr(case, name) for name in own[1:]}
    return {
        "case": case.id,
        **_columns(case, own),
        **results,
        "output": case.output and from_json(case.output),
    }


def _columns(case: StoredCase, taken: tuple[str, ...]) -> dict[str, Any]:
    row = case.case.row
    if not isinstance(row, dict):
        return {} if row is None else {"row": row}
    return {f"row.{name}" if name.casefold() in taken else name: value for name, value in row.items()}


def _line(values: Iterable[Any]) -> str:
    return ",".join(map(csv_cell, values)) + "\r\n"
