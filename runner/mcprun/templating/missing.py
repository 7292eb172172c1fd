"""What a template sees in place of a result that a case does not have."""

from typing import NoReturn

import jinja2

from mcprun.errors import MissingResultError


class MissingValue(jinja2.ChainableUndefined, jinja2.StrictUndefined):
    """A missing result, or any part of one. It takes a default, and any other use raises `problem`."""

    __slots__ = ("problem",)

    def __init__(self, problem: str) -> None:
        super().__init__(problem, exc=MissingResultError)  # type: ignore[arg-type]
        self.problem = problem

    def __repr__(self) -> NoReturn:  # which is how Python prints a list's items
        raise MissingResultError(self.problem)


class MissingResult(MissingValue):
    """A result that a case does not have. A template may also test it: it is false, none and empty."""

    __slots__ = ()

    def __bool__(self) -> bool:  # type: ignore[override]
        return False

    def __eq__(self, other: object) -> bool:  # type: ignore[override]
        if other not in ("", None, []):
            raise MissingResultError(self.problem)
        return True

    def __hash__(self) -> NoReturn:
        raise MissingResultError(self.problem)

    def __ne__(self, other: object) -> bool:  # type: ignore[override]
        return not self == other

    def __getitem__(self, _: object) -> MissingValue:  # type: ignore[override]
        return MissingValue(self.problem)

    def __getattr__(self, name: str) -> MissingValue:
        super().__getattr__(name)  # raises for the names of Python's protocols
        return self[name]


def refuse_missing(value: object) -> None:
    if isinstance(value, MissingValue):
        raise MissingResultError(value.problem)
