"""Finding the rows and columns of a table or a chart in a tool's result."""

from collections.abc import Iterable, Mapping
from typing import Any

Field = str | int  # a key, a position, or a path of those such as "calls.0.data.revenue"
Fields = Field | Iterable[Field] | Mapping[str, Field]


def rows_of(data: Any) -> list[Any]:
    """A mapping gives one row for each entry, with the fields `key` and `value`."""
    if isinstance(data, Mapping):
        return [{"key": key, "value": value} for key, value in data.items()]
    if isinstance(data, str) or not isinstance(data, Iterable):
        raise ValueError(f'"{str(data)[:60]}" has no rows; give a list or a mapping, such as calls[0].data')
    return list(data)


def headed(fields: Fields) -> dict[str, Field]:
    """Each field under its heading. One that has none is headed by its name."""
    if isinstance(fields, Mapping):
        return {str(heading): field for heading, field in fields.items()}
    listed = [fields] if isinstance(fields, str | int) else list(fields)
    short = {str(field).rpartition(".")[2]: field for field in listed}
    return short if len(short) == len(listed) else {str(field): field for field in listed}


def column(rows: list[Any], field: Field) -> list[Any]:
    """The field of each row, with null for a row that lacks it. It is an error if they all do."""
    values, errors = [], []
    for number, row in enumerate(rows, 1):
        try:
            values.append(_cell(row, field, number))
        except ValueError as error:
            values.append(None)
            errors.append(error)
    if errors and len(errors) == len(rows):
        raise errors[0]
    return values


def _cell(row: Any, field: Field, number: int) -> Any:
    if isinstance(row, Mapping) and field in row:  # a key may have a dot in it
        return row[field]
    for step in str(field).split("."):
        try:
            row = row[int(step)] if isinstance(row, list | tuple) else row[step]
        except (LookupError, TypeError, ValueError):
            names = ", ".join(map(str, list(row)[:20])) if isinstance(row, Mapping) else ""
            fix = f"choose from {names}" if names else "check the name"
            within = "" if step == str(field) else f' for "{field}"'
            raise ValueError(f'row {number} has no "{step}"{within}; {fix}') from None
    return row
