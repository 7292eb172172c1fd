"""Reading a JSON file into plain values, and wording its mistakes."""

import json
import re
from functools import partial
from pathlib import Path
from typing import Any

from mcprun.job.errors import JobError, Place
from mcprun.job.scalars import nested_over, read_written
from mcprun.job.yamlfile import DEEPEST, Document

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
_NO_CHARACTER = re.compile("[\0\ud800-\udfff]")


def syntax_problem(error: json.JSONDecodeError) -> str:
    fix = next(hint for start, hint in _HINTS.items() if re.match(start, error.doc[error.pos :]))
    return f"this is not valid JSON ({error.msg}); {fix}"


def parse_json(text: str, path: Path) -> Document:
    """Reads JSON, whose tabs and escapes YAML would refuse. Only a syntax error has a line."""
    place = Place(path)
    too_deep = JobError(place, f"the file goes past {DEEPEST} levels; make it smaller")
    try:
        value = read_written(text, object_pairs_hook=partial(_checked_mapping, place))
    except json.JSONDecodeError as error:
        raise JobError(Place(path, error.lineno), syntax_problem(error)) from None
    except RecursionError:
        raise too_deep from None
    if nested_over(DEEPEST, value):
        raise too_deep
    return Document(value, {(): place})


def _checked_mapping(place: Place, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Refuses a repeated key, which would hide the first, and text that no program could be given."""
    mapping: dict[str, Any] = {}
    for key, value in pairs:
        if _has_bad_escape([key, value]):
            problem = f'a "\\u" escape in {json.dumps(key)} stands for no character; remove it'
            raise JobError(place, problem)
        if key in mapping:
            raise JobError(place, f'"{key}" is set twice; remove or rename one')
        mapping[key] = value
    return mapping


def _has_bad_escape(value: Any) -> bool:
    if isinstance(value, list):
        return any(map(_has_bad_escape, value))
    return isinstance(value, str) and bool(_NO_CHARACTER.search(value))
