"""The files that a prompt includes. They are read once, as the job loads, and rendered from memory."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import jinja2
from jinja2 import nodes
from jinja2.loaders import split_template_path

from mcprun.errors import JobError, SourceLocation
from mcprun.parsing.files import read_text

_PARSER = jinja2.Environment()


class IncludeLoader(jinja2.BaseLoader):
    """Gives Jinja the texts that were read from one folder."""

    def __init__(self, folder: Path, texts: Mapping[str, str]) -> None:
        self._folder, self._texts = folder, texts

    def path(self, name: str) -> Path:
        """Raises `TemplateNotFound` for a name that leads out of the folder, as Jinja's own loader does."""
        return self._folder.joinpath(*split_template_path(name))

    def get_source(self, environment: jinja2.Environment, template: str) -> tuple[str, str, None]:
        if template not in self._texts:
            raise jinja2.TemplateNotFound(template)
        return self._texts[template], str(self.path(template)), None


def references(tree: nodes.Template) -> Iterator[tuple[nodes.Stmt, list[str] | None]]:
    """Each include, import and extends, with the names that it tries, or None if they are computed."""
    for node in tree.find_all(nodes.Stmt):
        if named := getattr(node, "template", None):
            choices = named.items if isinstance(named, nodes.List | nodes.Tuple) else [named]
            names = [one.value for one in choices if isinstance(one, nodes.Const) and type(one.value) is str]
            yield node, names if len(names) == len(choices) else None


def read_includes(source: str, place: SourceLocation) -> dict[str, str] | None:
    """The text of each file that a template includes, at any depth, or None if it names none.

    A file that is missing is left out, and reported when the template is compiled.
    """
    texts: dict[str, str] = {}
    loader, waiting = IncludeLoader(place.file.parent, texts), list(_included_names(source, place))
    if not waiting:
        return None
    for name, named_at in waiting:
        try:
            file = loader.path(name)
        except jinja2.TemplateNotFound:
            problem = f'"{name}" is outside {place.file.parent.absolute()}, from which this prompt includes'
            raise JobError(named_at, f"{problem}; move the file there, or link to it") from None
        if name not in texts and os.path.isfile(file):  # noqa: PTH113 (Path raises where a name is too long)
            texts[name] = read_text(file, named_at)
            waiting += _included_names(texts[name], SourceLocation(file, 1))
    return texts


def _included_names(source: str, place: SourceLocation) -> Iterator[tuple[str, SourceLocation]]:
    if "{%" not in source:
        return
    try:
        found = list(references(_PARSER.parse(source)))
    except (jinja2.TemplateSyntaxError, RecursionError, ValueError):
        return  # compiling it says what is wrong
    for node, names in found:
        at = replace(place, line=place.line + node.lineno - 1) if place.line else place
        if names is None:
            fix = 'to choose among files, write {% if … %}{% include "a.md" %}{% endif %}'
            raise JobError(at, f"a prompt includes files by fixed names, so that a run can keep them; {fix}")
        yield from ((name, at) for name in names)
