"""Reading YAML into plain values that remember their lines. A repeated key is an error."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from mcprun.job.errors import JobError, Place
from mcprun.job.scalars import Bare

# These count each alias as what it stands for.
MOST_VALUES = 2_000_000
MOST_CHARACTERS = 20_000_000
DEEPEST = 50

Address = tuple[str | int, ...]

_NULLS = {"", "~", "null", "Null", "NULL"}
_QUOTE_IT = 'put the value in quotes, as in prompt: "{{ row.name }}: how much?"'
_ODD_SPACE = "a full-width or no-break space stands here; type a plain one"
_FREE_TEXT = {"prompt", "system", "contains", "not_contains", "equals", "matches"}
_HINTS = {
    r"^[ -]*[A-Za-z_]+：": 'write ": " after the key, not the full-width "："',
    r"^[ -]*(\w+:)?[\u3000\xa0]": _ODD_SPACE,
    r"^\s*\t": "indent with spaces, not tabs",
    r"^\s*```": "remove the ``` lines around the file",
    r'"[^"]*\\[^"\\nt]': "in double quotes a backslash starts an escape; use single quotes",
    r"[{\[,][^\"']*\$\{": 'inside { } or [ ], put a variable in quotes: "${NAME}"',
    r"^[\s-]*\w+: +([{*&%@`]\S*\s.*}}|[^\"'{\[].*:( |$)|\"[^\"]*\" +\w)": _QUOTE_IT,
}


@dataclass
class Document:
    value: Any
    places: dict[Address, Place]

    def place(self, *address: str | int) -> Place:
        """Where a value is written, or else the nearest value around it."""
        while address not in self.places:
            address = address[:-1]
        return self.places[address]


def parse_yaml(text: str, path: Path) -> Document:
    try:
        return _Reader(text, path).document()
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, text.splitlines(), path) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, text.index(chr(int(error.character)))) + 1
        raise JobError(Place(path, line), "this line holds a control character; remove it") from None


def _syntax_error(error: yaml.MarkedYAMLError, lines: list[str], path: Path) -> JobError:
    # The parser often notices a mistake only on a later line than the one that holds it.
    suspects = [min(mark.line, len(lines) - 1) for mark in (error.problem_mark, error.context_mark) if mark]
    for line in [*suspects, max(suspects[0] - 1, 0)]:
        for pattern, hint in _HINTS.items():
            if re.search(pattern, lines[line][:500]):
                return JobError(Place(path, line + 1), f"this is not valid YAML; {hint}")
    began = f" ({error.context} from line {suspects[-1] + 1})" if len(set(suspects)) > 1 else ""
    problem = f"this is not valid YAML: {error.problem}{began}; check the indentation, quotes and brackets"
    return JobError(Place(path, suspects[0] + 1), problem)


class _Anchored(NamedTuple):
    value: Any
    values: int
    characters: int
    levels: int


class _Reader:
    def __init__(self, text: str, path: Path) -> None:
        self._events: Iterator[Any] = yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        self._lines, self._path = [*text.splitlines(), ""], path
        self._places: dict[Address, Place] = {(): Place(path, 1)}
        self._anchors: dict[str, _Anchored] = {}
        self._values = self._characters = self._deepest = 0

    def document(self) -> Document:
        value = None
        for event in self._events:
            if isinstance(event, yaml.NodeEvent):
                found = self._value(event, ())
                if value is not None and found is not None:
                    raise JobError(self._place(event), 'a second document starts here; remove the "---"')
                value = found if value is None else value
        return Document(value, self._places)

    def _place(self, event: Any) -> Place:
        return Place(self._path, event.start_mark.line + 1)

    def _count(self, event: Any, values: int, characters: int, levels: int) -> None:
        self._values += values
        self._characters += characters
        self._deepest = max(self._deepest, levels)
        if levels > DEEPEST or self._values > MOST_VALUES or self._characters > MOST_CHARACTERS:
            limits = f"{DEEPEST} levels, {MOST_VALUES:,} values or {MOST_CHARACTERS:,} characters"
            problem = f"the file goes past {limits}, with aliases spelled out; make it smaller"
            raise JobError(self._place(event), problem)

    def _value(self, event: Any, address: Address) -> Any:
        if isinstance(event, yaml.AliasEvent):
            if (known := self._anchors.get(str(event.anchor))) is None:
                problem = f'no "&{event.anchor}" is defined above; if "*{event.anchor}" is text, quote it'
                raise JobError(self._place(event), problem)
            self._count(event, known.values, known.characters, len(address) + known.levels)
            return known.value
        if not event.anchor:
            return self._written(event, address)
        values, characters, deepest = self._values, self._characters, self._deepest
        self._deepest = 0
        value = self._written(event, address)
        self._anchors[event.anchor] = _Anchored(
            value, self._values - values, self._characters - characters, self._deepest - len(address)
        )
        self._deepest = max(self._deepest, deepest)
        return value

    def _written(self, event: Any, address: Address) -> Any:
        self._count(event, 1, len(getattr(event, "value", "")), len(address))
        if event.tag and event.tag != "tag:yaml.org,2002:str":
            raise JobError(self._place(event), f'put "{event.tag}" in quotes; without them it is a YAML tag')
        if isinstance(event, yaml.ScalarEvent):
            return self._scalar(event, address)
        return (
            self._sequence(address) if isinstance(event, yaml.SequenceStartEvent) else self._mapping(address)
        )

    def _scalar(self, event: Any, address: Address) -> str | None:
        if event.style in ("|", ">"):
            # A block's text starts on the line below its key; templates count their lines from there.
            self._places[(*address, "text")] = Place(self._path, event.start_mark.line + 2)
        self._refuse_nul(event)
        if event.style or event.tag:
            return str(event.value)
        after = self._lines[event.end_mark.line][event.end_mark.column : event.end_mark.column + 12]
        if event.value and re.match(r" #\S" if _FREE_TEXT.intersection(address[-2:]) else r" #\d", after):
            fix = 'put the value in quotes, or if it is a comment, put a space after the "#"'
            raise JobError(self._place(event), f'YAML would drop the text from "{after[1:]}" on; {fix}')
        return None if event.value in _NULLS else Bare(event.value)

    def _refuse_nul(self, event: Any) -> None:
        if "\0" in event.value:
            raise JobError(self._place(event), '"\\0" in double quotes is a NUL character; use single quotes')

    def _sequence(self, address: Address) -> list[Any]:
        items: list[Any] = []
        while not isinstance(event := next(self._events), yaml.SequenceEndEvent):
            self._places[(*address, len(items))] = self._place(event)
            items.append(self._value(event, (*address, len(items))))
        return items

    def _mapping(self, address: Address) -> dict[str, Any]:
        items: dict[str, Any] = {}
        while not isinstance(event := next(self._events), yaml.MappingEndEvent):
            place = self._place(event)
            if not isinstance(event, yaml.ScalarEvent):
                raise JobError(place, f'a value that starts with "{{{{" is read as a mapping; {_QUOTE_IT}')
            key = event.value
            self._count(event, 0, len(key), 0)
            self._refuse_nul(event)
            if key[:1] in ("\u3000", "\xa0"):
                raise JobError(place, _ODD_SPACE)
            if key in items:
                first = self._places[(*address, key)].line
                raise JobError(place, f'"{key}" is already set on line {first}; remove or rename one')
            self._places[(*address, key)] = place
            items[key] = self._value(next(self._events), (*address, key))
        merged = items.pop("<<", [])
        bases = merged if isinstance(merged, list) else [merged]
        if not all(isinstance(base, dict) for base in bases):
            raise JobError(self._places[(*address, "<<")], '"<<" takes a mapping, as in <<: *defaults')
        return {key: value for base in (*reversed(bases), items) for key, value in base.items()}
