"""Reading JSON into plain values that remember their lines, and wording its mistakes."""

import json
import re
from pathlib import Path

from mcprun.job.errors import JobError, Place
from mcprun.job.scalars import read_written
from mcprun.job.yamlfile import DEEPEST, Address, Document

_HINTS = {  # by the text at which the parser stopped
    r"\\|u": 'write each "\\" twice',
    r"/[/*]|#": "JSON has no comments, so remove this one",
    r",?\s*[]}]": "remove any comma after the last item, and check the brackets",
    "```": "remove the ``` lines around the file",
    "['“”‘’]": 'put names and text in plain double quotes (")',
    "[，：\u3000\xa0]": "a full-width mark or an odd space stands here; type a plain one",
    "$": "it ends too soon",
    "": "check the commas, quotes and brackets",
}
_TOKEN = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|[][{},:\n]')


def syntax_problem(error: json.JSONDecodeError) -> str:
    fix = next(hint for start, hint in _HINTS.items() if re.match(start, error.doc[error.pos :]))
    return f"this is not valid JSON ({error.msg}); {fix}"


def parse_json(text: str, path: Path) -> Document:
    """YAML would refuse JSON's tabs and some of its escapes. A number keeps its spelling."""
    try:
        value = read_written(text)
    except json.JSONDecodeError as error:
        raise JobError(Place(path, error.lineno), syntax_problem(error)) from None
    except RecursionError:
        value = None  # _places says where
    return Document(value, _places(text, path))


def _places(text: str, path: Path) -> dict[Address, Place]:
    """The line of each key, which `json` does not tell. It would also let a repeated key hide the first."""
    places: dict[Address, Place] = {(): Place(path, 1)}
    address: list[str | int] = []
    line, string = 1, ""
    for token in _TOKEN.findall(text):
        if token == "\n":
            line += 1
        elif token in ("{", "["):
            address.append("" if token == "{" else 0)
            if len(address) > DEEPEST:
                raise JobError(Place(path, line), f"the file goes past {DEEPEST} levels; make it smaller")
        elif token in ("}", "]"):
            address.pop()
        elif token == ":":
            address[-1] = string
            if first := places.get(tuple(address)):
                problem = f'"{string}" is already set on line {first.line}; remove or rename one'
                raise JobError(Place(path, line), problem)
            places[tuple(address)] = Place(path, line)
        elif token != ",":
            string = json.loads(token)
            if re.search("[\0\ud800-\udfff]", string):
                raise JobError(Place(path, line), 'a "\\u" escape here stands for no character; remove it')
        elif isinstance(address[-1], int):
            address[-1] += 1
    return places
