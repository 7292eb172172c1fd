"""Reading YAML, JSON and TOML files into plain values, with the line of each where it is known."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from mcprun.errors import JobError, SourceLocation
from mcprun.parsing.values import UnquotedScalar, is_nested_deeper, parse_json_as_text

# These count each alias as what it stands for.
MAX_VALUES = 2_000_000
MAX_CHARACTERS = 20_000_000
MAX_DEPTH = 50

KeyPath = tuple[str | int, ...]

_NULLS = {"", "~", "null", "Null", "NULL"}
_QUOTE_IT = 'put the value in quotes, as in prompt: "{{ row.name }}: how much?"'
_ODD_SPACE = "a full-width or no-break space stands here; type a plain one"
_FREE_TEXT = {"prompt", "system", "contains", "not_contains", "equals", "matches"}
_YAML_HINTS = {
    r"^[ -]*[A-Za-z_]+：": 'write ": " after the key, not the full-width "："',
    r"^[ -]*(\w+:)?[\u3000\xa0]": _ODD_SPACE,
    r"^\s*\t": "indent with spaces, not tabs",
    r"^\s*```": "remove the ``` lines around the file",
    r'"[^"]*\\[^"\\nt]': "in double quotes a backslash starts an escape; use single quotes",
    r"[{\[,][^\"']*\$\{": 'inside { } or [ ], put a variable in quotes: "${NAME}"',
    r"^[\s-]*\w+: +([{*&%@`]\S*\s.*}}|[^\"'{\[].*:( |$)|\"[^\"]*\" +\w)": _QUOTE_IT,
}

_JSON_HINTS = {  # by the text at which the parser stopped
    r"\\|u": 'write each "\\" twice',
    r"/[/*]|#": "JSON has no comments, so remove this one",
    r",?\s*[]}]": "remove any comma after the last item, and check the brackets",
    "```": "remove the ``` lines around the file",
    "['“”‘’]": 'put names and text in plain double quotes (")',
    "[，：\u3000\xa0]": "a full-width mark or an odd space stands here; type a plain one",
    "$": "it ends too soon",
    "": "check the commas, quotes and brackets",
}
_NO_CHARACTER = re.compile("[\0\ud800-\udfff]")


@dataclass
class Document:
    """A parsed file: its value, and where each part of it is written."""

    value: Any
    places: dict[KeyPath, SourceLocation]

    def place(self, *key_path: str | int) -> SourceLocation:
        """Where a value is written, or else the nearest value around it."""
        while key_path not in self.places:
            key_path = key_path[:-1]
        return self.places[key_path]

    def places_under(self, *address: str | int) -> dict[KeyPath, SourceLocation]:
        """The places of all that is within a value, by their addresses from there."""
        depth = len(address)
        within = (at for at in self.places if at[:depth] == address and at[depth:])
        return {at[depth:]: self.places[at] for at in within}

    def part(self, *address: str | int) -> "Document":
        """One value within it, as a document of its own. The value is shared, and the places are copied."""
        value = self.value
        for key in address:
            value = value[key]
        return Document(value, {(): self.place(*address)} | self.places_under(*address))

    def items(self, key: str) -> list["Document"]:
        """Each item of the list under a key, as `part` gives it, in one pass over the places."""
        parts = [Document(item, {(): self.place(key, n)}) for n, item in enumerate(self.value[key])]
        for (number, *at), place in self.places_under(key).items():
            if isinstance(number, int) and number < len(parts):
                parts[number].places[tuple(at)] = place
        return parts


def parse_yaml(text: str, path: Path) -> Document:
    try:
        return _YamlReader(text, path).document()
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, text.splitlines(), path) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, text.index(chr(int(error.character)))) + 1
        raise JobError(SourceLocation(path, line), "this line holds a control character; remove it") from None


def _syntax_error(error: yaml.MarkedYAMLError, lines: list[str], path: Path) -> JobError:
    # The parser often notices an error only on a later line than the one that holds it.
    marked = [min(mark.line, len(lines) - 1) for mark in (error.problem_mark, error.context_mark) if mark]
    for line in [*marked, max(marked[0] - 1, 0)]:
        for pattern, hint in _YAML_HINTS.items():
            if re.search(pattern, lines[line][:500]):
                return JobError(SourceLocation(path, line + 1), f"this is not valid YAML; {hint}")
    began = f" ({error.context} from line {marked[-1] + 1})" if len(set(marked)) > 1 else ""
    problem = f"this is not valid YAML: {error.problem}{began}; check the indentation, quotes and brackets"
    return JobError(SourceLocation(path, marked[0] + 1), problem)


class _Anchored(NamedTuple):
    value: Any
    values: int
    characters: int
    levels: int


class _YamlReader:
    def __init__(self, text: str, path: Path) -> None:
        self._events: Iterator[Any] = yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        self._lines, self._path = [*text.splitlines(), ""], path
        self._places: dict[KeyPath, SourceLocation] = {(): SourceLocation(path, 1)}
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

    def _place(self, event: Any) -> SourceLocation:
        return SourceLocation(self._path, event.start_mark.line + 1)

    def _check(self, event: Any, values: int, characters: int, levels: int) -> None:
        """Checks each key, value and alias as it is read, and counts it against the limits."""
        if "\0" in getattr(event, "value", ""):
            raise JobError(self._place(event), '"\\0" in double quotes is a NUL character; use single quotes')
        self._values += values
        self._characters += characters
        self._deepest = max(self._deepest, levels)
        if levels > MAX_DEPTH or self._values > MAX_VALUES or self._characters > MAX_CHARACTERS:
            limits = f"{MAX_DEPTH} levels, {MAX_VALUES:,} values or {MAX_CHARACTERS:,} characters"
            problem = f"the file goes past {limits}, with aliases spelled out; make it smaller"
            raise JobError(self._place(event), problem)

    def _value(self, event: Any, key_path: KeyPath) -> Any:
        if isinstance(event, yaml.AliasEvent):
            if (known := self._anchors.get(str(event.anchor))) is None:
                problem = f'no "&{event.anchor}" is defined above; if "*{event.anchor}" is text, quote it'
                raise JobError(self._place(event), problem)
            self._check(event, known.values, known.characters, len(key_path) + known.levels)
            return known.value
        if not event.anchor:
            return self._node(event, key_path)
        values, characters, deepest = self._values, self._characters, self._deepest
        self._deepest = 0
        value = self._node(event, key_path)
        self._anchors[event.anchor] = _Anchored(
            value, self._values - values, self._characters - characters, self._deepest - len(key_path)
        )
        self._deepest = max(self._deepest, deepest)
        return value

    def _node(self, event: Any, key_path: KeyPath) -> Any:
        self._check(event, 1, len(getattr(event, "value", "")), len(key_path))
        if event.tag and event.tag != "tag:yaml.org,2002:str":
            raise JobError(self._place(event), f'put "{event.tag}" in quotes; without them it is a YAML tag')
        if isinstance(event, yaml.ScalarEvent):
            return self._scalar(event, key_path)
        if isinstance(event, yaml.SequenceStartEvent):
            return self._sequence(key_path)
        return self._mapping(key_path)

    def _scalar(self, event: Any, key_path: KeyPath) -> str | None:
        if event.style in ("|", ">"):
            # A block's text starts on the line below its key; templates count their lines from there.
            self._places[(*key_path, "text")] = SourceLocation(self._path, event.start_mark.line + 2)
        if event.style or event.tag:
            return str(event.value)
        after = self._lines[event.end_mark.line][event.end_mark.column : event.end_mark.column + 12]
        if event.value and re.match(r" #\S" if _FREE_TEXT.intersection(key_path[-2:]) else r" #\d", after):
            fix = 'put the value in quotes, or if it is a comment, put a space after the "#"'
            raise JobError(self._place(event), f'YAML would drop the text from "{after[1:]}" on; {fix}')
        return None if event.value in _NULLS else UnquotedScalar(event.value)

    def _sequence(self, key_path: KeyPath) -> list[Any]:
        items: list[Any] = []
        while not isinstance(event := next(self._events), yaml.SequenceEndEvent):
            self._places[(*key_path, len(items))] = self._place(event)
            items.append(self._value(event, (*key_path, len(items))))
        return items

    def _mapping(self, key_path: KeyPath) -> dict[str, Any]:
        items: dict[str, Any] = {}
        while not isinstance(event := next(self._events), yaml.MappingEndEvent):
            place = self._place(event)
            if not isinstance(event, yaml.ScalarEvent):
                raise JobError(place, f'a value that starts with "{{{{" is read as a mapping; {_QUOTE_IT}')
            key = event.value
            self._check(event, 0, len(key), 0)
            if key[:1] in ("\u3000", "\xa0"):
                raise JobError(place, _ODD_SPACE)
            if key in items:
                first = self._places[(*key_path, key)].line
                raise JobError(place, f'"{key}" is already set on line {first}; remove or rename one')
            self._places[(*key_path, key)] = place
            items[key] = self._value(next(self._events), (*key_path, key))
        merged = items.pop("<<", [])
        bases = merged if isinstance(merged, list) else [merged]
        if not all(isinstance(base, dict) for base in bases):
            raise JobError(self._places[(*key_path, "<<")], '"<<" takes a mapping, as in <<: *defaults')
        return {key: value for base in (*reversed(bases), items) for key, value in base.items()}


def json_syntax_problem(error: json.JSONDecodeError) -> str:
    fix = next(hint for start, hint in _JSON_HINTS.items() if re.match(start, error.doc[error.pos :]))
    return f"this is not valid JSON ({error.msg}); {fix}"


def parse_json(text: str, path: Path) -> Document:
    """Reads JSON, with comments and trailing commas as editors allow them. Only a syntax error has a line."""
    import jsonc

    check = partial(_checked_mapping, SourceLocation(path))
    try:
        return _keyed_document(lambda: parse_json_as_text(text, jsonc.loads, object_pairs_hook=check), path)
    except json.JSONDecodeError as error:
        # The parser saw no comments, so its line may be too early.
        stopped_at = re.split(r"[\r\n,\]}]", error.doc[error.pos :], maxsplit=1)[0].strip()
        lines = enumerate(text.split("\n")[error.lineno - 1 :], error.lineno)
        line = next((number for number, written in lines if stopped_at in written), error.lineno)
        problem = json_syntax_problem(error)
        if stopped_at.startswith(("#", "/*")):
            problem = "this is not valid JSON; begin a comment with //, or put it between /* and */"
        raise JobError(SourceLocation(path, line), problem) from None


def parse_toml(text: str, path: Path) -> Document:
    """Reads TOML into the same values as JSON gives."""
    import tomllib

    def read() -> Any:
        as_json = json.dumps(tomllib.loads(text), default=str)
        return parse_json_as_text(as_json, object_pairs_hook=partial(_checked_mapping, SourceLocation(path)))

    try:
        return _keyed_document(read, path)
    except tomllib.TOMLDecodeError as error:
        problem, _, at = str(error).partition(" (at ")
        line = re.match(r"line (\d+)", at)
        fix = "check the quotes and brackets, and put a Windows path in single quotes"
        if text.lstrip().startswith("```"):
            fix = _JSON_HINTS["```"]
        place = SourceLocation(path, int(line[1]) if line else None)
        raise JobError(place, f"this is not valid TOML ({problem}); {fix}") from None


# By a file's suffix. Any other file is YAML.
PARSERS = {**dict.fromkeys((".json", ".jsonc", ".code-workspace"), parse_json), ".toml": parse_toml}


def _keyed_document(read: Callable[[], Any], path: Path) -> Document:
    """A document whose places are keys, for a parser that gives no lines."""
    too_deep = JobError(SourceLocation(path), f"the file goes past {MAX_DEPTH} levels; make it smaller")
    try:
        value = read()
    except RecursionError:
        raise too_deep from None
    if is_nested_deeper(MAX_DEPTH, value):
        raise too_deep
    return Document(value, {at: SourceLocation(path, key=".".join(at)) for at in _key_paths(value)})


def _key_paths(value: Any, *address: str) -> Iterator[tuple[str, ...]]:
    yield address
    for key, item in value.items() if isinstance(value, dict) else ():
        yield from _key_paths(item, *address, key)


def unique_keys(place: SourceLocation, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Makes a mapping of a JSON object. Refuses a repeated key, which would hide the first."""
    mapping: dict[str, Any] = {}
    for key, value in pairs:
        if key in mapping:
            raise JobError(place, f'"{key}" is set twice; remove or rename one')
        mapping[key] = value
    return mapping


def _checked_mapping(place: SourceLocation, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Like `unique_keys`, but also refuses text that no program could be given."""
    for key, value in pairs:
        if _has_bad_escape([key, value]):
            raise JobError(place, f'a "\\u" escape in {json.dumps(key)} stands for no character; remove it')
    return unique_keys(place, pairs)


def _has_bad_escape(value: Any) -> bool:
    if isinstance(value, list):
        return any(map(_has_bad_escape, value))
    return isinstance(value, str) and bool(_NO_CHARACTER.search(value))
